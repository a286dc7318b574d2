"""How each expression is computed: by its own operator, or by indexing where the system chains its `if`s."""

from collections.abc import Mapping
from typing import NamedTuple

from yoromeki.engines.functions import Functions
from yoromeki.engines.specialise import selection
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import Expr

_SHORTEST_TABLE = 6
_MOST_OPERANDS = 16
_TABLES = ("cards_of", "suit_of_card", "same_colour")

Lists = Mapping[str, tuple[Expr, ...]]


class Form(NamedTuple):
    """An operator of the system, or one of these:

    `item` of the list `name`; `lookup` in `values` by a number or a card; the `symbol` `name`;
    the value `given` at a place; `otherwise`; and `call`, with only the arguments that are written.
    """

    op: str
    args: tuple[Expr, ...] = ()
    name: str = ""
    values: tuple[int, ...] = ()


class Forms:
    def __init__(self, lists: Lists, functions: Functions) -> None:
        """`lists` are the variables that are kept side by side."""
        self._lists, self._functions = {members: name for name, members in lists.items()}, functions
        listed = ((name, *pair) for name, members in lists.items() for pair in enumerate(members))
        self._forms = {member: Form("item", (x.number(place),), name) for name, place, member in listed}

    def _standing_for(self, like: Expr, form: Form) -> Expr:
        variable = x.renamed(like, f"{like.name} {len(self._forms)}")
        self._forms[variable] = form
        return variable

    def item(self, members: tuple[Expr, ...], index: Expr) -> Expr:
        """A variable that stands for the member at this index."""
        return self._standing_for(members[0], Form("item", (index,), self._lists[members]))

    def given(self, variable: Expr, place: int) -> Expr:
        return self._standing_for(variable, Form("given", values=(place,)))

    def symbol(self, name: str, value: int) -> Expr:
        """A number that is written as the name of a constant."""
        variable = x.integer(name, value, value)
        self._forms[variable] = Form("symbol", name=name)
        return variable

    def __getitem__(self, expr: Expr) -> Form:
        if expr not in self._forms:
            self._forms[expr] = self._call(expr) if expr.op == "call" else self._select(expr) or _plain(expr)
        return self._forms[expr]

    def _call(self, call: Expr) -> Form:
        function, arguments = self._functions[call], self._functions.arguments(call)
        label = function.label
        if label.definition or label.question or label.name not in _TABLES or not arguments:
            return Form("call", arguments)
        (by,) = function.parameters
        cases = [0, *(1 << place for place in range(by.mask.bit_length()))] if by.mask else range(by.high + 1)
        values = tuple(int(Position({by: one}).of(function.body)) for one in cases)
        return Form("lookup", arguments, label.name, values)

    def _select(self, expr: Expr) -> Form | None:
        if not (found := selection(expr)):
            return None
        index, chosen = found
        if len(set(chosen)) >= _SHORTEST_TABLE and all(one.op == "const" for one in chosen):
            return Form("lookup", (index,), "by_code", tuple(one.value for one in chosen))
        name = self._lists.get(tuple(chosen))
        return Form("item", (index,), name) if name else None


def _plain(expr: Expr) -> Form:
    if expr.op == "if" and expr.kind == "set" and expr.args[0] is x.some(expr.args[1]):
        return Form("otherwise", expr.args[1:])
    if len(expr.args) > _MOST_OPERANDS:
        # Compilers recurse along a chain of operators, so a long one is split.
        half = len(expr.args) // 2
        build = x.BUILDERS[expr.op]
        return Form(expr.op, (build(*expr.args[:half]), build(*expr.args[half:])))
    return Form(expr.op, expr.args)
