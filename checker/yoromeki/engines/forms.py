"""How each expression is computed: by its own operator, or by indexing where the system chains its `if`s."""

from collections.abc import Mapping
from typing import NamedTuple

from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import Expr

_LONGEST_TABLE = 32
_MOST_OPERANDS = 16

Lists = Mapping[str, tuple[Expr, ...]]


class Form(NamedTuple):
    """An operator of the system, `item` of the list `name`, or `lookup` in `values` by a number or a card."""

    op: str
    args: tuple[Expr, ...] = ()
    name: str = ""
    values: tuple[int, ...] = ()


class Forms:
    def __init__(self, lists: Lists) -> None:
        """`lists` are the variables that are kept side by side."""
        self._lists = {members: name for name, members in lists.items()}
        listed = ((name, *pair) for name, members in lists.items() for pair in enumerate(members))
        self._forms = {member: Form("item", (x.number(place),), name) for name, place, member in listed}
        self._pivots: dict[Expr, tuple[Expr | None, int]] = {}

    def item(self, members: tuple[Expr, ...], index: Expr) -> Expr:
        """A variable that stands for the member at this index."""
        name = self._lists[members]
        variable = x.renamed(members[0], f"{name} {len(self._forms)}")
        self._forms[variable] = Form("item", (index,), name)
        return variable

    def symbol(self, name: str, value: int) -> Expr:
        """A number that is written as the name of a constant."""
        variable = x.integer(name, value, value)
        self._forms[variable] = Form("local", name=name)
        return variable

    def __getitem__(self, expr: Expr) -> Form:
        if expr not in self._forms:
            self._forms[expr] = self._lookup(expr) or self._select(expr) or _plain(expr)
        return self._forms[expr]

    def _pivot(self, expr: Expr) -> tuple[Expr | None, int]:
        """The one card or small number that decides the expression, and about how many `if`s lie between."""
        if expr not in self._pivots:
            below = [self._pivot(arg) for arg in expr.args if arg.op != "const"]
            pivots = {pivot for pivot, _ in below}
            if len(pivots) == 1 and None not in pivots:
                self._pivots[expr] = (pivots.pop(), max(ifs for _, ifs in below) + (expr.op == "if"))
            else:
                small = expr.kind == "int" and expr.high - expr.low < _LONGEST_TABLE
                self._pivots[expr] = (expr if small or (expr.kind == "set" and expr.high == 1) else None, 0)
        return self._pivots[expr]

    def _lookup(self, expr: Expr) -> Form | None:
        pivot, ifs = self._pivot(expr)
        if pivot is None or ifs < 2:
            return None
        if pivot.kind == "set":  # by its bit length
            index, cases = pivot, [0, *(1 << place & pivot.mask for place in range(pivot.mask.bit_length()))]
        else:
            shift = x.subtract if pivot.low > 0 else x.add
            index, cases = shift(pivot, x.number(abs(pivot.low))), [*range(pivot.low, pivot.high + 1)]
        return Form("lookup", (index,), values=tuple(int(Position({pivot: one}).of(expr)) for one in cases))

    def _select(self, expr: Expr) -> Form | None:
        if expr.op != "if" or expr.args[0].op != "equal":
            return None
        index = expr.args[0].args[0]
        if index.kind != "int" or index.low != 0 or index.high >= _LONGEST_TABLE:
            return None
        chosen = []
        for place in range(index.high + 1):
            if expr.op == "if" and expr.args[0] is x.is_(index, place):
                chosen.append(expr.args[1])
                expr = expr.args[2]
            else:
                chosen.append(expr)
        name = self._lists.get(tuple(chosen))
        return Form("item", (index,), name) if name else None


def _plain(expr: Expr) -> Form:
    if len(expr.args) > _MOST_OPERANDS:
        # Compilers recurse along a chain of operators, so a long one is split.
        half = len(expr.args) // 2
        build = x.BUILDERS[expr.op]
        return Form(expr.op, (build(*expr.args[:half]), build(*expr.args[half:])))
    return Form(expr.op, expr.args)
