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
from yoromeki.lowering.scope import Scope
from yoromeki.model.definitions import GAME_QUESTIONS
from yoromeki.model.dependencies import reads_unseen_cards
from yoromeki.model.vocabulary import NOBODY

BEFORE_CALL = "before_call"
CALL = "call"


class Call(Phase):
    name = "call"
    questions = {BEFORE_CALL: (), CALL: ("call",)}
    extras = {BEFORE_CALL: ("skipped",)}
    optional = (BEFORE_CALL,)
    kinds = (Kind("call", "card"),)

    def scope(self, at: Location) -> Scope:
        return self.in_this_phase() if at == BEFORE_CALL else super().scope(at)

    def build(self, onward: Location) -> None:
        s = self.state
        if BEFORE_CALL in self.questions:
            with self.step(BEFORE_CALL) as step:
                step.branch(self.read("skipped", self.scope(BEFORE_CALL)), onward, CALL)
        with self.step(CALL) as step:
            legal, holder = self.read("call"), s.holder(s.card)
            step.moves, step.guard = CardMoves(s, self.kinds[0], legal), x.meets(s.card, legal)
            adjutant = x.if_(x.equal(holder, s.napoleon), x.number(NOBODY), holder)
            step.targets, step.updates = {onward: TRUE}, {s.called: s.card, s.adjutant: adjutant}

    def secrets(self, seat: Expr, seen: Expr) -> Mapping[Expr, Expr]:
        s = self.state
        is_the_holder = x.equal(s.adjutant, s.first_copies.get(s.adjutant, s.adjutant))
        # Where unseen cards can pick another adjutant, to say that they have not would give them away.
        model, active = self.lowerer.model, self.lowerer.rules.active
        rules = model.answering.get(GAME_QUESTIONS["partner"], ())
        is_open = x.not_(x.or_(*(active(rule) for rule in rules if reads_unseen_cards(model, rule))))
        shows = x.and_(x.meets(s.called, seen), is_the_holder, is_open)
        return {s.adjutant: x.or_(shows, x.not_(x.is_(s.ending, UNFINISHED)))}

    def invariants(self, past: Past) -> Iterator[Invariants]:
        s = self.state
        if past.at in self.questions:
            yield Invariants(Tier.RECENT, [x.equal(s.hand_on_turn, napoleons_hand(s, past))])
            yield Invariants(Tier.SIZES, [x.is_(size(s.hand_on_turn), s.shape.hand_size)], [s.turn])
        else:
            yield Invariants(Tier.HISTORY, self._called(past), [s.called])
        if BEFORE_CALL in self.questions and past.at != BEFORE_CALL:
            yield Invariants(Tier.RECENT, self._skipped(past))

    def _called(self, past: Past) -> Iterator[Expr]:
        s = self.state
        known = {s.turn: x.maximum(s.napoleon, ZERO), s.card: s.called}
        is_made = x.some(s.called) if BEFORE_CALL in self.questions else TRUE
        yield past.visit("call", CALL, known, provided=is_made).went(s.adjutant)

    def _skipped(self, past: Past) -> Iterator[Expr]:
        s = self.state
        visit = past.visit("before the call", BEFORE_CALL, {s.turn: x.maximum(s.napoleon, ZERO)})
        is_made = TRUE if past.at == CALL else x.some(s.called)
        yield visit.went()
        yield x.equal(is_made, visit.then.apply(visit.transition.targets[CALL]))
        yield x.or_(is_made, x.is_(s.adjutant, NOBODY))
