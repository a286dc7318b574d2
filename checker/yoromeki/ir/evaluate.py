"""The value of an expression. Booleans are 0 and 1, and a card set is its bits."""

import operator
from collections.abc import Callable, Iterable, Mapping

from yoromeki import cards
from yoromeki.ir.expr import Expr, Substitution, constant

Values = dict[Expr, int]

UNARY: dict[str, Callable[[int], int]] = {
    "not": operator.not_,
    "some": bool,
    "several": lambda held: bool(held & held - 1),
    "count": int.bit_count,
    "highest": cards.highest,
    "lowest": cards.lowest,
}
BINARY: dict[str, Callable[[int, int], int]] = {
    "equal": operator.eq,
    "less": operator.lt,
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.floordiv,
    "remainder": operator.mod,
    "minimum": min,
    "maximum": max,
    "intersection": operator.and_,
    "minus": lambda left, right: left & ~right,
}


class Position:
    """Values for the variables, and so for every expression. Each is computed once."""

    __slots__ = ("_known",)

    def __init__(self, values: Mapping[Expr, int]) -> None:
        self._known = dict(values)

    def given(self, more: Mapping[Expr, int]) -> "Position":
        """With values for variables that had none."""
        position = Position(self._known)
        position._known.update(more)
        return position

    def fixing(self, variables: Iterable[Expr]) -> Substitution:
        """Puts these variables' values in their place."""
        return Substitution({one: constant(one.kind, self.of(one)) for one in variables})

    def has(self, variable: Expr) -> bool:
        return variable in self._known

    def lookup(self, variable: Expr) -> int:
        raise LookupError(variable.name)

    def of(self, expr: Expr) -> int:
        op = expr.op
        if op == "const":
            return expr.mask if expr.kind == "set" else expr.low
        value = self._known.get(expr)
        if value is not None:
            return value
        args = expr.args
        if op == "if":
            value = self.of(args[1] if self.of(args[0]) else args[2])
        elif op in BINARY:
            value = BINARY[op](self.of(args[0]), self.of(args[1]))
        elif op in UNARY:
            value = UNARY[op](self.of(args[0]))
        elif op == "and":
            for arg in args:
                if not (value := self.of(arg)):
                    break
        elif op == "or":
            for arg in args:
                if value := self.of(arg):
                    break
        elif op == "union":
            value = 0
            for arg in args:
                value |= self.of(arg)
        else:
            value = self.lookup(expr)
        assert value is not None
        self._known[expr] = value
        return value
