"""Asks z3 whether a cell of the score table is the same in every game, whatever else the rules read."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from yoromeki.flow.history import Tier
from yoromeki.flow.queries import Queries
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position, Values
from yoromeki.ir.expr import TRUE, ZERO, Expr
from yoromeki.model.vocabulary import NOBODY
from yoromeki.rulebook.oracle import EFFORT
from yoromeki.rulebook.survey import Survey
from yoromeki.solve.budget import Meter, OutOfEffort
from yoromeki.solve.solver import Solver, TooHard

_IN_ALL = 20_000_000  # effort, after which each further cell is left open

Column = tuple[str, str]  # whether Napoleon has an adjutant, and whose score it holds
OUTCOME: Column = ("", "")


class Endings:
    def __init__(
        self, survey: Survey, assumed: Mapping[Expr, Expr], queries: Queries, scores: Sequence[Expr]
    ) -> None:
        self._survey, self._system, self._assumed = survey, survey.system, assumed
        s, outcome, score = self._system.state, queries["outcome"], queries["score"]
        seat, alone = x.integer("scored seat", 0, s.shape.players - 1), x.is_(s.adjutant, NOBODY)
        is_napoleon, is_adjutant = x.equal(seat, s.napoleon), x.equal(seat, s.adjutant)
        self._is = {"": TRUE, "alone": alone, "pair": x.not_(alone), "napoleon": is_napoleon}
        self._is |= {"adjutant": is_adjutant, "other": x.not_(x.or_(is_napoleon, is_adjutant))}
        scored = x.and_(score.outputs[0], x.not_(score.trouble))
        self._outcome = (x.not_(outcome.trouble), outcome.outputs[0])
        self._score = (scored, x.if_(scored, x.select(seat, scores, ZERO), ZERO))
        self._read = x.variables(*self._outcome, *self._score)
        self._seat, self._seats, self._meter = seat, s.seats, Meter()
        self._seen: dict[int, list[Values]] = {}  # by the total

    @cached_property
    def _solver(self) -> Solver:
        """Of the invariants that count cards, it gets only those about the sets that the rules read."""
        flow, at = self._system.flow, self._system.flow.asked_at["outcome"]
        every = flow.invariants(at, Tier.SIZES)
        unread = {one for one in x.variables(*every) if one.kind == "set"}.difference(self._read)
        facts = [*self._survey.facts(at), *(one for one in every if unread.isdisjoint(x.variables(one)))]
        return Solver([*facts, *(x.equal(*pair) for pair in self._assumed.items())], self._meter)

    @cached_property
    def _of_contract(self) -> Expr:
        """The facts that another bid or trump may make false."""
        contract = {self._system.state.bid, self._system.state.trump}
        return x.and_(*(one for one in self._solver.facts if contract.intersection(x.variables(one))))

    def fixed(self, row: Values, column: Column) -> tuple[int, ...] | None:
        """Whether the cell has a value, and which. None if that may vary."""
        cell, points = self._outcome if column == OUTCOME else self._score, self._system.queries.points
        # An ending found for another contract, or for another seat, often does for this one too.
        seen, fits = self._seen.setdefault(row[points], []), x.and_(*(self._is[one] for one in column))
        positions = (Position(one | row | {self._seat: seat}) for one in seen for seat in self._seats)
        values = set()
        for one in positions:
            if (
                one.of(fits)
                and (value := tuple(map(one.of, cell))) not in values
                and one.of(self._of_contract)
            ):
                values.add(value)
                if len(values) > 1:
                    return None
        here = [*(x.is_(*pair) for pair in row.items()), fits]
        with self._meter.allowing(_IN_ALL - self._meter.spent), suppress(TooHard, OutOfEffort):
            # A total that no game has still gets its row.
            for given in ([*here, x.equal(points, self._system.flow.result.points)], here):
                if first := self._solver.solve(*given, effort=EFFORT):
                    same = (x.equal(one, x.constant(one.kind, first.of(one))) for one in cell)
                    if not (other := self._solver.solve(*given, x.not_(x.and_(*same)), effort=EFFORT)):
                        return tuple(map(first.of, cell))
                    read = {*self._read, *x.variables(self._of_contract, *self._is.values())}
                    seen += [{one: found.of(one) for one in read} for found in (first, other)]
                    break
        return None
