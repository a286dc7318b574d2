"""Decides which expressions of a function get a local variable, and before which of its early returns.

A call or a large expression is written once, so a program is never much larger than its system.
"""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from yoromeki.engines.forms import Forms
from yoromeki.ir.expr import Expr, walk

_MOST_INDENTED = 6
_DEEPEST = 20  # brackets within brackets
_REPEATED = 7  # operands and operators that may be written twice


@dataclass(eq=False)
class Block:
    """It returns `value`; or else `value` is a test, and it has two blocks."""

    parent: "Block | None"
    depth: int
    locals: list[Expr] = field(default_factory=list)
    value: Expr | None = None
    then: "Block | None" = None
    otherwise: "Block | None" = None


def _around(one: Block, other: Block) -> Block:
    while one is not other:
        one, other = (one, other) if one.depth >= other.depth else (other, one)
        assert one.parent
        one = one.parent
    return one


class Schedule:
    def __init__(
        self, roots: Sequence[Expr], forms: Forms, named: Container[Expr], calls: Container[Expr]
    ) -> None:
        """`calls` are those that cost something."""
        self._forms, self._named, self._calls = forms, named, calls
        self._order = list(walk(roots, args=lambda expr: forms[expr].args))
        self._uses = Counter([*roots, *(arg for expr in self._order for arg in forms[expr].args)])
        self.top = Block(None, 0)
        self._written: list[tuple[Expr, Block]] = []

    def together(self, roots: Sequence[Expr]) -> Block:
        self._written += ((root, self.top) for root in roots)
        return self._placed()

    def returning(self, value: Expr, *, has_or: bool) -> Block:
        """With `has_or`, the language has an operator that gives the first set with any cards."""
        self._split(value, self.top, 0, has_or)
        return self._placed()

    def looping(self, body: Expr, variable: Expr) -> Block:
        """`then` is the loop's block. Calls that are the same in each round come before it."""
        self.top.then = Block(self.top, 1, value=body)
        self._written.append((body, self.top.then))
        varying = {variable}
        for expr in self._order:
            if not varying.isdisjoint(self._forms[expr].args):
                varying.add(expr)
            elif expr in self._calls:
                self._written.append((expr, self.top))
        return self._placed()

    def _split(self, value: Expr, block: Block, indent: int, has_or: bool) -> None:
        form = self._forms[value]
        is_first = form.op == "otherwise" and not has_or
        if (form.op == "if" or is_first) and self._uses[value] == 1 and indent < _MOST_INDENTED:
            block.value, block.then, block.otherwise = (
                form.args[0],
                *(Block(block, block.depth + 1) for _ in "ab"),
            )
            self._written.append((form.args[0], block))
            self._uses[form.args[0]] += is_first
            self._split(form.args[-2], block.then, indent + 1, has_or)
            self._split(form.args[-1], block.otherwise, indent, has_or)
        else:
            block.value = value
            self._written.append((value, block))

    def _placed(self) -> Block:
        kept, weights, depths = set[Expr](), dict[Expr, int](), dict[Expr, int]()
        for expr in self._order:
            args = self._forms[expr].args
            weights[expr] = 1 if expr in self._calls else 1 + sum(weights[arg] for arg in args)
            depths[expr] = 1 + max((depths[arg] for arg in args), default=0)
            is_shared = self._uses[expr] > 1 and (weights[expr] > _REPEATED or expr in self._named)
            if args and (is_shared or depths[expr] > _DEEPEST):
                kept.add(expr)
                weights[expr] = depths[expr] = 1
        homes: dict[Expr, Block] = {}
        times = Counter[Expr]()
        for expr, block in self._written:
            homes[expr], times[expr] = _around(homes.get(expr, block), block), times[expr] + 1
        for expr in (expr for expr in reversed(self._order) if expr in homes):
            if expr in kept or (expr in self._calls and times[expr] > 1):
                homes[expr].locals.insert(0, expr)
                times[expr] = 1
            for arg in self._forms[expr].args:
                homes[arg], times[arg] = (
                    _around(homes.get(arg, homes[expr]), homes[expr]),
                    times[arg] + times[expr],
                )
        return self.top
