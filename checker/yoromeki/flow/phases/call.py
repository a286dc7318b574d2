"""Napoleon calls a card, and whoever was dealt it is his adjutant."""

from collections.abc import Iterator, Mapping

from yoromeki.flow.history import Invariants, Past, Tier, size
from yoromeki.flow.moves import CardMoves, Kind
from yoromeki.flow.phase import Phase
from yoromeki.flow.phases.exchange import napoleons_hand
from yoromeki.flow.transitions import Location
from yoromeki.ir import expr as x
from yoromeki.ir.expr import TRUE, ZERO, Expr
from yoromeki.ir.state import UNFINISHED
from yoromeki.model.vocabulary import NOBODY

CALL = "call"


class Call(Phase):
    name = "call"
    questions = {CALL: ("call",)}
    kinds = (Kind("call", "card"),)

    def build(self, onward: Location) -> None:
        s = self.state
        with self.step(CALL) as step:
            legal, holder = self.read("call"), s.holder(s.card)
            step.moves, step.guard = CardMoves(s, self.kinds[0], legal), x.meets(s.card, legal)
            adjutant = x.if_(x.equal(holder, s.napoleon), x.number(NOBODY), holder)
            step.targets, step.updates = {onward: TRUE}, {s.called: s.card, s.adjutant: adjutant}

    def secrets(self, seat: Expr, seen: Expr) -> Mapping[Expr, Expr]:
        s = self.state
        return {s.adjutant: x.or_(x.meets(s.called, seen), x.not_(x.is_(s.ending, UNFINISHED)))}

    def invariants(self, past: Past) -> Iterator[Invariants]:
        s = self.state
        if past.at == CALL:
            yield Invariants(Tier.RECENT, [x.equal(s.hand_on_turn, napoleons_hand(s, past))])
            yield Invariants(Tier.SIZES, [x.is_(size(s.hand_on_turn), s.shape.hand_size)], [s.turn])
        else:
            yield Invariants(Tier.HISTORY, self._called(past), [s.called])

    def _called(self, past: Past) -> Iterator[Expr]:
        s = self.state
        known = {s.turn: x.maximum(s.napoleon, ZERO), s.card: s.called}
        yield past.visit("call", CALL, known).went(s.adjutant)
