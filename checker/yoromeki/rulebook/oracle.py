"""Asks z3 many small questions about conditions that are known beforehand."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TypeVar

from yoromeki.ir import expr as x
from yoromeki.ir.expr import FALSE, Expr
from yoromeki.solve.budget import Meter
from yoromeki.solve.solver import Solution, Solver, TooHard

T = TypeVar("T")
# In dead ends, about ten times what the hardest question about a real house takes.
EFFORT = 15_000


class Oracle:
    """The facts hold in a superset of the real positions, so only its "no" is a proof.

    Each condition gets a flag at the start. Told of them one by one, z3 would encode what they share again
    and again, and then spend seconds on finding that the copies agree.
    """

    def __init__(self, facts: Iterable[Expr], conditions: Iterable[Expr]) -> None:
        numbered = enumerate(dict.fromkeys(conditions))
        self._flags = {one: x.flag(f"condition {index}") if one.args else one for index, one in numbered}
        meanings = (x.equal(flag, one) for one, flag in self._flags.items())
        self._solver = Solver([*facts, *meanings], Meter()).for_examples()

    def solve(self, *conditions: Expr) -> Solution | None:
        """Raises `TooHard` where z3 gives up."""
        return self._solver.solve(*(self._flags[one] for one in conditions), effort=EFFORT)

    def prefer(self, needed: Sequence[Expr], wishes: Sequence[Expr]) -> Solution | None:
        return self._solver.prefer([self._flags[one] for one in needed], [self._flags[one] for one in wishes])


def possible(facts: Sequence[Expr], conditions: Mapping[T, Expr]) -> list[T]:
    """Those that are not proved impossible. Where nothing meets the facts, that would say nothing."""
    pending = dict.fromkeys(one for one in conditions.values() if one.op != "const")
    impossible = {FALSE}
    oracle = Oracle(facts, pending) if pending else None
    with suppress(TooHard):
        if oracle and not oracle.solve():
            pending = {}
    while oracle and pending:
        condition, _ = pending.popitem()
        with suppress(TooHard):
            if solution := oracle.solve(condition):
                pending = {one: None for one in pending if not solution.of(one)}
            else:
                impossible.add(condition)
    return [key for key, one in conditions.items() if one not in impossible]
