"""Expressions as Python functions, for those that are evaluated again and again."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Generic, TypeVar

from yoromeki import cards
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position, Values
from yoromeki.ir.expr import Expr

T = TypeVar("T")
_Ending = Callable[[list[str]], str]  # the last line of a function, from the code of its results

_INTERPRETED = 24  # calls. Compiling costs about as much.
_DEEPEST = 40  # Python's parser limits nesting
_CHAINS = {"and": " and ", "or": " or ", "union": " | "}
_FORMS = {
    "not": "not {0}",
    "if": "{1} if {0} else {2}",
    "some": "{0} != 0",
    "several": "{0}.bit_count() > 1",
    "count": "{0}.bit_count()",
    "highest": "highest({0})",
    "lowest": "lowest({0})",
    "equal": "{0} == {1}",
    "less": "{0} < {1}",
    "add": "{0} + {1}",
    "subtract": "{0} - {1}",
    "multiply": "{0} * {1}",
    "divide": "{0} // {1}",
    "remainder": "{0} % {1}",
    "minimum": "{0} if {0} < {1} else {1}",
    "maximum": "{1} if {0} < {1} else {0}",
    "intersection": "{0} & {1}",
    "minus": "{0} & ~{1}",
}
_FUNCTIONS = {pick.__name__: lru_cache(4096)(pick) for pick in (cards.highest, cards.lowest)}


def _function(roots: Sequence[Expr], ending: _Ending, given: object = None) -> Any:
    """Its source holds numbers and made-up names only, never a user's text."""
    order = list(x.walk(roots))
    uses = Counter(roots)
    for expr in order:
        uses.update(expr.args * (2 if expr.op in ("minimum", "maximum") else 1))
    scope: dict[str, Any] = {**_FUNCTIONS, "given": given}
    code: dict[Expr, str] = {}
    depth: dict[Expr, int] = {}
    lines = ["def function(v):"]
    for index, expr in enumerate(order):
        parts = [code[arg] for arg in expr.args]
        if expr.op == "const":
            text = str(expr.value)
        elif expr.op == "var":
            scope[f"k{index}"], text = expr, f"v[k{index}]"
        else:
            text = _CHAINS[expr.op].join(parts) if expr.op in _CHAINS else _FORMS[expr.op].format(*parts)
        code[expr], depth[expr] = f"({text})", 1 + max([depth[arg] for arg in expr.args], default=0)
        if expr.op != "const" and (uses[expr] > 1 or depth[expr] > _DEEPEST):
            lines.append(f" e{index} = {text}")
            code[expr], depth[expr] = f"e{index}", 0
    exec("\n".join([*lines, " " + ending([code[root] for root in roots])]), scope)
    return scope["function"]


class Routine(Generic[T]):
    """`run` interprets at first, and is compiled once that pays. It needs a value for every variable."""

    run: Callable[[Values], T]

    def __init__(
        self, interpret: Callable[[Values], T], roots: Sequence[Expr], ending: _Ending, given: object = None
    ) -> None:
        calls = 0

        def warming(values: Values) -> T:
            nonlocal calls
            if (calls := calls + 1) == _INTERPRETED:
                self.run = _function(roots, ending, given)
            return interpret(values)

        self.run = warming


def value_of(root: Expr) -> Routine[int]:
    return Routine(lambda values: Position(values).of(root), [root], lambda codes: f"return {codes[0]}")


def values_of(roots: Sequence[Expr]) -> Routine[tuple[int, ...]]:
    def ending(codes: list[str]) -> str:
        return f"return ({''.join(code + ',' for code in codes)})"

    return Routine(lambda values: tuple(map(Position(values).of, roots)), roots, ending)


def assigning(updates: Mapping[Expr, Expr]) -> Routine[Values]:
    """Gives a copy of its argument in which each key has the value of its expression."""

    def interpret(values: Values) -> Values:
        return values | dict(zip(updates, map(Position(values).of, updates.values()), strict=True))

    def ending(codes: list[str]) -> str:
        stores = [f"w[given[{index}]] = {code}" for index, code in enumerate(codes)]
        return "; ".join(["w = v.copy()", *stores, "return w"])

    return Routine(interpret, list(updates.values()), ending, tuple(updates))


def working_out(roots: Iterable[Expr]) -> Routine[Values]:
    """Adds the roots' values, so that a position made from the result need not compute them."""
    return assigning({root: root for root in roots if root.args})
