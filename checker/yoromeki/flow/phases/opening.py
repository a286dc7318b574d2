"""What an auction and a round of volunteering share: turns to speak, and then a contract."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from random import Random

from yoromeki.cards import NO_SUIT, SUIT_CARDS
from yoromeki.flow.history import Invariants, Past, Tier, Visit, size
from yoromeki.flow.moves import Kind, Move, Moves, Parameter
from yoromeki.flow.phase import Phase, assigned, at_index
from yoromeki.flow.phases.deal import as_dealt
from yoromeki.flow.transitions import OVER, Location, Transition
from yoromeki.ir import expr as x
from yoromeki.ir.asks import only_if
from yoromeki.ir.evaluate import Values
from yoromeki.ir.expr import EMPTY, ONE, TRUE, ZERO, Expr, Substitution
from yoromeki.ir.state import REDEAL, State
from yoromeki.lowering import builtins
from yoromeki.lowering.lowerer import Lowerer
from yoromeki.lowering.scope import Scope, View
from yoromeki.messages import Text
from yoromeki.model.definitions import GAME_QUESTIONS
from yoromeki.model.vocabulary import NOBODY, PhaseName

REVIEW = "review"  # before each turn: is it over, and whose turn is it?
BID = "bid"
CONTRACT = "contract"
PASS = Kind("pass", "true")

_BOLD_ROUNDS = 3  # after these, everyone passes who may


def napoleon_dealt(state: State, past: Past) -> Expr:
    return past.alias("dealt to napoleon", x.select(state.napoleon, state.dealt, EMPTY))


def napoleon_holding(state: State, hand: Expr) -> dict[Expr, Expr]:
    """What is known of a visit at which it was his turn."""
    return {state.turn: x.maximum(state.napoleon, ZERO), state.hand_on_turn: hand}


class Offers(Moves):
    def __init__(self, state: State, kinds: tuple[Kind, ...]) -> None:
        super().__init__(state)
        self.kinds, self.parameters = kinds, (Parameter(state.offer), Parameter(state.offer_trump))

    def move(self, values: Values) -> Move:
        s, count = self.state, values[self.state.offer]
        kind = self.kinds[0] if count else PASS
        return Move(kind, values[s.turn], *((count, values[s.offer_trump]) if kind.suit else ()))

    def spelling(self, move: Move) -> list[Values]:
        return [{self.state.offer: move.points or int(move.kind != PASS), self.state.offer_trump: move.suit}]

    def malformed(self, move: Move) -> Text | None:
        most = self.state.shape.all_points.high
        if move.kind.suit and not 1 <= move.points <= most:
            return Text("replay.bid_range", most=most)
        return super().malformed(move)

    def candidates(self, values: Values, legal: int, rng: Random, *, bold: bool = False) -> Iterator[Values]:
        """Mostly a pass first, and then the low bids, in the bidder's long suits."""
        s = self.state
        passing, standing = {s.offer: 0, s.offer_trump: NO_SUIT}, values[s.bid]
        bold = bold and values[s.bids_made] + values[s.passes] < _BOLD_ROUNDS * len(s.seats)
        if not bold or rng.random() > (0.2 if standing else 0.5):
            yield passing
        hand = values[s.hands[values[s.turn]]]
        lengths = [*((hand & suit).bit_count() for suit in SUIT_CARDS), hand.bit_count() / NO_SUIT]
        trumps = sorted(range(NO_SUIT + 1), key=lambda trump: -lengths[trump] - 3 * rng.random())
        counts = range(1, s.offer.high + 1)
        start = rng.choice(counts) if rng.random() < 0.2 else standing
        for count in sorted(counts, key=lambda count: count < start):
            yield from ({s.offer: count, s.offer_trump: trump} for trump in trumps)
        yield passing

    def mistakes(self, right: Move, values: Values, legal: int, rng: Random) -> Iterator[tuple[str, Move]]:
        s, kind = self.state, self.kinds[0]
        yield from super().mistakes(right, values, legal, rng)
        passers = (seat for seat in s.seats if values[s.passed[seat]] and seat != right.seat)
        yield from (("after_passing", Move(PASS, seat)) for seat in passers)
        if kind.suit:
            yield "bid_too_high", Move(kind, right.seat, s.offer.high + 1, rng.randrange(NO_SUIT))
            for trump in range(NO_SUIT + 1) if values[s.bid] else ():
                yield "forbidden", Move(kind, right.seat, values[s.bid], trump)


class Opening(Phase):
    counts = {"count_bids": BID, "count_passes": BID}
    extras = {REVIEW: ("kitty_shown",)}

    def __init__(self, lowerer: Lowerer, view: View) -> None:
        super().__init__(lowerer, view)
        if self.hears("kitty_shown"):
            self.state.kitty_shown = self.state.flag("kitty_shown")

    @abstractmethod
    def standing_bidder(self) -> Expr:
        """Once it is over, and if anybody has offered."""

    def scope(self, at: Location) -> Scope:
        scope = super().scope(at)
        return builtins.offer_scope(self.state, scope) if at == BID else scope

    def counted(self, step: Transition, kind: str) -> Expr:
        is_bid = x.less(ZERO, self.state.offer)
        return x.and_(step.guard, is_bid if kind == "count_bids" else x.not_(is_bid))

    def shows(self, seat: Expr) -> Expr:
        return only_if(self.state.kitty_shown, self.state.kitty)

    def secrets(self, seat: Expr, seen: Expr) -> Mapping[Expr, Expr]:
        return {self.state.kitty: self.state.kitty_shown}

    @property
    def _has_exchange(self) -> bool:
        return PhaseName.EXCHANGE in self.state.shape.phases

    def build(self, onward: Location) -> None:
        s = self.state
        passing = x.is_(s.offer, 0)
        with self.step(BID) as step:
            step.moves, step.targets = Offers(s, self.kinds[:2]), {REVIEW: TRUE}
            with self.lowerer.demands.when(s.is_offer):
                step.guard = x.and_(s.is_offer, self.read("bid", self.scope(BID)))
            step.updates = {
                s.passes: x.add(s.passes, x.one_if(passing)),
                s.passes_in_a_row: x.if_(passing, x.add(s.passes_in_a_row, ONE), ZERO),
                s.bids_made: x.add(s.bids_made, x.one_if(x.not_(passing))),
                s.napoleon: x.if_(passing, s.napoleon, s.turn),
                **assigned(at_index(s.passed, s.turn), lambda old: x.or_(old, passing)),
            }
        with self.step(CONTRACT) as step:
            step.targets, step.updates = {onward: TRUE}, {s.turn: s.napoleon}
            if not self._has_exchange:
                self.transfer(step, {s.stock: TRUE}, {s.discards: TRUE}, credit={s.discarded_points: TRUE})

    def close(self, step: Transition, over: Expr, next_turn: Expr, onward: Mapping[Location, Expr]) -> None:
        """Ends it if it is over, with whatever follows when all have passed."""
        s = self.state
        all_passed = x.and_(over, x.is_(s.bids_made, 0))
        with self.lowerer.demands.when(all_passed):
            seat, count, trump = self.lowerer.rules.read(GAME_QUESTIONS["all_pass"], self.scope(REVIEW))
        redeal = x.and_(all_passed, x.is_(seat, NOBODY))
        step.targets = {BID: x.not_(over), OVER: redeal}
        step.targets |= {at: x.and_(over, x.not_(redeal), when) for at, when in onward.items()}
        forced = {s.napoleon: seat, s.bid: x.minimum(count, s.shape.all_points), s.trump: trump}
        step.updates = {s.turn: x.if_(over, s.turn, next_turn)}
        step.updates[s.ending] = x.if_(redeal, x.number(REDEAL), s.ending)
        step.updates |= {old: x.if_(all_passed, new, old) for old, new in forced.items()}
        step.updates |= self.turning_up_the_kitty()

    def _standing(self) -> dict[Expr, Expr]:
        """The last bid, over which a forced contract or chance's pick may have been written."""
        s, some = self.state, x.less(ZERO, self.state.bids_made)
        now = {s.napoleon: self.standing_bidder(), s.bid: s.bid, s.trump: s.trump}
        return {one: x.if_(some, value, s.initial[one]) for one, value in now.items()}

    def view_after(self) -> View:
        s = self.state

        @cache
        def standing(variable: Expr) -> Expr:
            """Where no contract is ever forced, a request need not say whether one was."""
            with self.lowerer.demands.gathered():
                never_forced = self.read("all_pass") is x.number(NOBODY)
            value = Substitution(s.first_copies).apply(self._standing()[variable])
            return Substitution({x.less(ZERO, s.bids_made): TRUE}).apply(value) if never_forced else value

        parts = {"bidder": s.napoleon, "bid": s.bid, "trump": s.trump}
        values = {f"standing_{name}": partial(standing, variable) for name, variable in parts.items()}
        questions = ("auction_over", "sits_out", "all_pass", "bid_strength")
        phases = s.shape.phases[s.shape.phases.index(PhaseName[self.name.upper()]) :]
        unsaid = {code for said in s.said.values() if said.announcement in phases for code in said.codes}
        return replace(self.view, values=values).recalling(
            questions, lambda one: ZERO if one in unsaid else as_dealt(s, one)
        )

    def leaves(self) -> Mapping[Expr, Expr]:
        return {} if self._has_exchange else {self.state.stock: EMPTY, self.state.discards: self.state.kitty}

    def invariants(self, past: Past) -> Iterator[Invariants]:
        s = self.state
        if past.has_left(REVIEW):
            contracted = [x.not_(x.is_(s.napoleon, NOBODY)), x.not_(x.equal(s.adjutant, s.napoleon))]
            yield Invariants(Tier.BASIC, [*contracted, x.at_most(s.bid, s.shape.all_points)])
        onward = next(iter(past.graph.transitions[CONTRACT].targets))
        if past.has_left(CONTRACT) and s.turn not in past.graph.written(onward, past.at):
            yield Invariants(Tier.BASIC, [x.equal(s.turn, s.napoleon)])
        yield Invariants(Tier.RECENT, self._so_far(past))
        dealt = x.equal(napoleon_dealt(s, past), x.select(s.napoleon, s.dealt, EMPTY))
        yield Invariants(Tier.HISTORY, [dealt])
        if past.at == BID:
            yield Invariants(Tier.SIZES, [x.is_(size(s.hand_on_turn), s.shape.hand_size)], [s.turn])

    def _so_far(self, past: Past) -> Iterator[Expr]:
        now = Substitution({})
        if past.at != REVIEW:
            rewritten = past.graph.transitions[REVIEW].updates if past.at != BID else {}
            spoken = {one: one for one in past.graph.transitions[BID].updates if one not in rewritten}
            review = past.visit("review", REVIEW, spoken | (self._standing() if past.at != BID else {}))
            yield from self.reviewed(review, past.at)
            now = now if past.at == BID else review.then
        yield from map(now.apply, self.throughout())
        yield from self.spoken(past)
        if past.has_left(CONTRACT):
            yield past.visit("contract", CONTRACT).went()

    def reviewed(self, review: Visit, now: Location) -> Iterator[Expr]:
        s = self.state
        contract = (s.napoleon, s.bid, s.trump)
        yield review.went(s.turn, to=[BID]) if now == BID else review.went(*contract, to=[CONTRACT])

    def throughout(self) -> list[Expr]:
        """What holds at every turn."""
        s = self.state
        no_bid, passers = x.is_(s.bids_made, 0), x.total(map(x.one_if, s.passed))
        no_contract = x.and_(x.is_(s.bid, 0), x.is_(s.trump, NO_SUIT))
        return [
            x.equal(no_bid, x.is_(s.napoleon, NOBODY)),
            x.implies(no_bid, x.and_(no_contract, x.equal(s.passes, s.passes_in_a_row))),
            x.at_most(s.bid, s.shape.all_points),
            x.at_most(s.passes_in_a_row, s.passes),
            x.at_most(passers, s.passes),
            x.equal(x.or_(*s.passed), x.less(ZERO, s.passes)),
            *(x.at_most(counter, s.bids_made) for counter in self.lowerer.counters_of("count_bids")),
            *(x.at_most(counter, s.passes) for counter in self.lowerer.counters_of("count_passes")),
        ]

    @abstractmethod
    def spoken(self, past: Past) -> Iterator[Expr]:
        """That what was said, and still shows, was legal."""
