"""Asks z3 whether a cell of the score table is the same in every game, whatever else the rules read."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

from yoromeki.flow.history import Tier
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Values
from yoromeki.ir.expr import TRUE, ZERO, Expr
from yoromeki.model.vocabulary import NOBODY
from yoromeki.rulebook.oracle import EFFORT
from yoromeki.rulebook.survey import Survey
from yoromeki.solve.budget import Meter
from yoromeki.solve.solver import Solver, TooHard

Column = tuple[str, str]  # whether Napoleon has an adjutant, and whose score it holds
OUTCOME: Column = ("", "")


class Endings:
    def __init__(self, survey: Survey, assumed: Mapping[Expr, Expr]) -> None:
        self._survey, self._system, self._assumed = survey, survey.system, assumed
        s, outcome, score = self._system.state, self._system.queries["outcome"], self._system.queries["score"]
        seat, alone = x.integer("scored seat", 0, s.shape.players - 1), x.is_(s.adjutant, NOBODY)
        is_napoleon, is_adjutant = x.equal(seat, s.napoleon), x.equal(seat, s.adjutant)
        self._is = {"": TRUE, "alone": alone, "pair": x.not_(alone), "napoleon": is_napoleon}
        self._is |= {"adjutant": is_adjutant, "other": x.not_(x.or_(is_napoleon, is_adjutant))}
        scored = x.and_(score.outputs[0], x.not_(score.trouble))
        self._outcome = (x.not_(outcome.trouble), outcome.outputs[0])
        self._score = (scored, x.if_(scored, x.select(seat, score.outputs[1:], ZERO), ZERO))
        self._read = x.variables(*self._outcome, *self._score)

    @cached_property
    def _solver(self) -> Solver:
        """Of the invariants that count cards, it gets only those about the sets that the rules read."""
        flow, at = self._system.flow, self._system.flow.asked_at["outcome"]
        every = flow.invariants(at, Tier.SIZES)
        unread = {one for one in x.variables(*every) if one.kind == "set"}.difference(self._read)
        facts = [*self._survey.facts(at), *(one for one in every if unread.isdisjoint(x.variables(one)))]
        return Solver([*facts, *(x.equal(*pair) for pair in self._assumed.items())], Meter())

    def fixed(self, row: Values, column: Column) -> tuple[int, ...] | None:
        """Whether the cell has a value, and which. None if that may vary."""
        cell, points = self._outcome if column == OUTCOME else self._score, self._system.queries.points
        here = [*(x.is_(*pair) for pair in row.items()), *(self._is[one] for one in column)]
        with suppress(TooHard):
            # A total that no game has still gets its row.
            for given in ([*here, x.equal(points, self._system.flow.result.points)], here):
                if first := self._solver.solve(*given, effort=EFFORT):
                    same = (x.equal(one, x.constant(one.kind, first.of(one))) for one in cell)
                    other = self._solver.solve(*given, x.not_(x.and_(*same)), effort=EFFORT)
                    return None if other else tuple(map(first.of, cell))
        return None
