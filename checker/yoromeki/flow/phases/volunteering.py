"""Each player in turn volunteers or passes, and chance picks among several."""

from collections.abc import Iterator
from random import Random

from yoromeki.cards import NO_SUIT
from yoromeki.flow.history import Past, Visit
from yoromeki.flow.moves import Kind, Move, Moves, Parameter
from yoromeki.flow.phase import assigned, at_index
from yoromeki.flow.phases.opening import BID, CONTRACT, PASS, REVIEW, Opening
from yoromeki.flow.transitions import Location
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Values
from yoromeki.ir.expr import FALSE, ONE, TRUE, ZERO, Expr
from yoromeki.ir.state import State
from yoromeki.lowering.lowerer import Lowerer
from yoromeki.lowering.scope import View
from yoromeki.messages import Text
from yoromeki.model.vocabulary import NOBODY

CHOOSE = "choose"
_CHOSEN = Kind("chosen", "seat")


class _Picks(Moves):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.chosen = x.renamed(state.turn, "chosen")
        self.kinds, self.parameters = (_CHOSEN,), (Parameter(self.chosen),)

    def move(self, values: Values) -> Move:
        return Move(_CHOSEN, values[self.chosen])

    def spelling(self, move: Move) -> list[Values]:
        return [{self.chosen: move.seat}]

    def candidates(self, values: Values, legal: int, rng: Random, *, bold: bool = False) -> Iterator[Values]:
        return ({self.chosen: seat} for seat in rng.sample(self.state.seats, len(self.state.seats)))

    def objection(self, move: Move, values: Values) -> Text | None:
        return None if move.seat in self.state.seats else Text("replay.no_volunteer", seat=move.seat)

    def refusal(self, values: Values) -> tuple[Text, str]:
        return Text("replay.no_volunteer", seat=values[self.chosen]), ""

    def mistakes(self, right: Move, values: Values, legal: int, rng: Random) -> Iterator[tuple[str, Move]]:
        return (("not_a_volunteer", Move(_CHOSEN, seat)) for seat in self.state.seats)


class Volunteering(Opening):
    name = "volunteering"
    questions = {REVIEW: ("all_pass",), BID: ("bid",), CHOOSE: (), CONTRACT: ()}
    kinds = (Kind("volunteer", "true"), PASS, _CHOSEN)

    def __init__(self, lowerer: Lowerer, view: View) -> None:
        super().__init__(lowerer, view)
        self._volunteered = [self.state.flag(f"volunteered_{seat}") for seat in self.state.seats]

    def build(self, onward: Location) -> None:
        super().build(onward)
        s, volunteered, picks = self.state, self._volunteered, _Picks(self.state)
        offers = x.less(ZERO, s.offer)
        self.transitions[BID].updates |= assigned(at_index(volunteered, s.turn), lambda _: offers)
        with self.step(REVIEW) as step:
            all_spoke, several = x.and_(*map(x.or_, s.passed, volunteered)), x.less(ONE, s.bids_made)
            self.close(step, all_spoke, s.after(s.turn), {CHOOSE: several, CONTRACT: x.not_(several)})
        with self.step(CHOOSE) as step:
            step.moves, step.guard = picks, x.select(picks.chosen, volunteered, FALSE)
            step.targets, step.updates = {CONTRACT: TRUE}, {s.napoleon: picks.chosen}

    def standing_bidder(self) -> Expr:
        return self._last_of(self._volunteered)

    def _last_of(self, volunteered: list[Expr]) -> Expr:
        last = x.number(NOBODY)
        for seat, has in enumerate(volunteered):
            last = x.if_(has, x.number(seat), last)
        return last

    def reviewed(self, review: Visit, now: Location) -> Iterator[Expr]:
        s, then, several = self.state, review.then.apply, x.less(ONE, self.state.bids_made)
        if now == BID:
            yield review.went(s.turn, to=[BID])
            return
        yield review.went(s.bid, s.trump, to=[CHOOSE] if now == CHOOSE else [CHOOSE, CONTRACT])
        picked = x.select(s.napoleon, self._volunteered, FALSE)
        yield x.if_(several, picked, x.equal(s.napoleon, then(review.transition.updates[s.napoleon])))

    def throughout(self) -> list[Expr]:
        s, volunteered = self.state, self._volunteered
        turns = x.add(s.bids_made, s.passes)
        has_spoken = (x.less(x.number(seat), turns) for seat in s.seats)
        return [
            *super().throughout(),
            *(x.not_(x.and_(*pair)) for pair in zip(s.passed, volunteered, strict=True)),
            *map(x.equal, map(x.or_, s.passed, volunteered), has_spoken),
            x.equal(x.total(map(x.one_if, volunteered)), s.bids_made),
            x.equal(x.total(map(x.one_if, s.passed)), s.passes),
            x.equal(s.napoleon, self.standing_bidder()),
            x.and_(x.is_(s.bid, 0), x.is_(s.trump, NO_SUIT)),
        ]

    def spoken(self, past: Past) -> Iterator[Expr]:
        s, volunteered = self.state, self._volunteered
        if past.at in (REVIEW, BID):
            turn = s.turn if past.at == BID else s.after(s.turn)
            yield x.equal(turn, x.remainder(x.add(s.bids_made, s.passes), x.number(len(s.seats))))
        for seat in s.seats:
            known = {one: one for flags in (s.passed, volunteered) for one in flags[:seat]}
            known |= dict.fromkeys((*s.passed[seat:], *volunteered[seat:]), FALSE)
            known |= x.constants({s.turn: seat, s.offer_trump: NO_SUIT, s.bid: 0, s.trump: NO_SUIT})
            known |= {s.offer: x.one_if(volunteered[seat]), s.napoleon: self._last_of(volunteered[:seat])}
            known[s.bids_made] = x.total(map(x.one_if, volunteered[:seat]))
            known[s.passes] = x.total(map(x.one_if, s.passed[:seat]))
            spoke = x.or_(s.passed[seat], volunteered[seat])
            yield past.visit(f"turn {seat}", BID, known, when=x.is_(s.turn, seat), provided=spoke).went()
