"""The deal, which may be void. Every game starts here."""

from collections.abc import Iterator, Mapping

from yoromeki.flow import promises
from yoromeki.flow.history import Invariants, Past, Tier, by_suit, size
from yoromeki.flow.phase import Phase
from yoromeki.flow.transitions import OVER, Location
from yoromeki.ir import expr as x
from yoromeki.ir.expr import EMPTY, FALSE, Expr
from yoromeki.ir.state import REDEAL, State
from yoromeki.lowering.scope import View

DEAL = "deal"


def as_dealt(state: State, variable: Expr) -> Expr:
    return state.dealt[state.hands.index(variable)] if variable in state.hands else variable


def conserved(state: State) -> Iterator[Expr]:
    """No suit loses or gains a card. It follows from where each card is, but z3 cannot count so far."""
    for parts in ([*state.dealt, state.kitty], state.zones):
        for wanted, *shares in zip(*map(by_suit, (state.shape.deck, *parts)), strict=True):
            yield x.equal(wanted, x.total(shares))


class Deal(Phase):
    name = "deal"
    questions = {DEAL: ("void_deal",)}
    extras = {DEAL: ("worth",)}

    def build(self, onward: Location) -> None:
        s = self.state
        with self.step(DEAL) as step:
            for ask in promises.rival_replacements(self.lowerer.setup):
                self.fail(ask)
            if self.hears("worth"):
                self.lowerer.worth_asks()
            void = self.read("void_deal")
            step.branch(void, OVER, onward)
            step.updates = {s.ending: x.if_(void, x.number(REDEAL), s.ending)}

    def view_after(self) -> View:
        return self.view.recalling(self.questions[DEAL], lambda variable: as_dealt(self.state, variable))

    def shows(self, seat: Expr) -> Expr:
        return x.select(seat, self.state.dealt, EMPTY)

    def secrets(self, seat: Expr, seen: Expr) -> Mapping[Expr, Expr]:
        return {self.state.kitty: FALSE}

    def invariants(self, past: Past) -> Iterator[Invariants]:
        s, settled = self.state, past.graph.settled(past.at)
        for tier, plain in ((Tier.BASIC, True), (Tier.HISTORY, False)):
            pairs = (pair for pair in settled.items() if plain != bool(pair[1].args))
            yield Invariants(tier, [x.equal(*pair) for pair in pairs])
        dealt = self._shared_out([*s.dealt, s.kitty])
        yield Invariants(Tier.RECENT if past.at == DEAL else Tier.HISTORY, dealt)
        if past.at != DEAL:
            yield Invariants(Tier.BASIC, self._no_rivals(past))
            yield Invariants(Tier.HISTORY, self._stood(past))
        if not all(zone in settled for zone in s.zones):
            yield Invariants(Tier.HISTORY, self._shared_out(s.zones))
        yield Invariants(Tier.SIZES, self._sizes(settled))
        yield Invariants(Tier.SIZES, conserved(s))

    def _no_rivals(self, past: Past) -> Iterator[Expr]:
        """Those troubles turn on the options alone."""
        checks = past.graph.transitions[DEAL].checks
        yield x.not_(x.or_(*(one.trouble for one in checks if not one.ask.answer)))

    def _stood(self, past: Past) -> Iterator[Expr]:
        yield past.visit("deal", DEAL).went(to=past.graph.after[DEAL] - {OVER})

    def _shared_out(self, parts: list[Expr]) -> Iterator[Expr]:
        yield from x.disjoint(parts)
        yield x.equal(x.union(*parts), self.state.shape.deck)

    def _sizes(self, settled: Mapping[Expr, Expr]) -> Iterator[Expr]:
        s = self.state
        yield from (x.is_(size(hand), s.shape.hand_size) for hand in s.dealt)
        yield from (x.is_(size(hand), s.shape.hand_size) for hand in s.hands if hand in settled)
        yield x.equal(size(s.kitty), s.shape.kitty_size)
        unmoved = (one for one in (s.stock, s.discards) if settled.get(one) is s.kitty)
        yield from (x.equal(size(one), size(s.kitty)) for one in unmoved)
        yield x.equal(s.discarded_points, s.points_in(s.discards))
