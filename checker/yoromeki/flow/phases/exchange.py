"""Napoleon picks up the kitty, and discards as many cards, one at a time."""

from collections.abc import Iterator, Mapping
from random import Random

from yoromeki import cards
from yoromeki.flow.history import Invariants, Past, Tier, recorded, size
from yoromeki.flow.moves import HandMoves, Kind, Move
from yoromeki.flow.phase import Phase, at_index
from yoromeki.flow.phases.opening import napoleon_dealt, napoleon_holding
from yoromeki.flow.transitions import Location
from yoromeki.ir import expr as x
from yoromeki.ir.asks import only_if
from yoromeki.ir.evaluate import Values
from yoromeki.ir.expr import EMPTY, ONE, TRUE, ZERO, Expr
from yoromeki.ir.state import State
from yoromeki.lowering.lowerer import Lowerer
from yoromeki.lowering.scope import View

TAKE_KITTY = "take_kitty"
DISCARD = "discard"


def napoleons_hand(state: State, past: Past) -> Expr:
    """Before he has played a card."""
    dealt = napoleon_dealt(state, past)
    return x.minus(x.union(dealt, state.kitty), state.discards) if past.has_left(TAKE_KITTY) else dealt


def discarded(state: State, index: int) -> Expr:
    """The history variable for that discard."""
    return recorded(f"discard {index}", state.card)


def _one_of_two_stays(guard: Expr, card: Expr) -> Iterator[Expr]:
    """True of any set, but a solver would find it out anew for each pair of cards."""
    for term in x.walk([guard]):
        if term.op == "several":
            yield x.implies(term, x.some(x.minus(term.args[0], card)))


class _Discards(HandMoves):
    def mistakes(self, right: Move, values: Values, legal: int, rng: Random) -> Iterator[tuple[str, Move]]:
        yield from super().mistakes(right, values, legal, rng)
        spare = cards.any_card(values[self.state.hands[right.seat]] & ~sum(right.cards), rng)
        yield "too_few_discards", right._replace(cards=right.cards[1:])
        yield "too_many_discards", right._replace(cards=(*right.cards, spare))


class Exchange(Phase):
    name = "exchange"
    questions = {TAKE_KITTY: (), DISCARD: ("discard",)}
    extras = {TAKE_KITTY: ("kitty_shown",)}
    kinds = (Kind("discard", "cards"),)

    def __init__(self, lowerer: Lowerer, view: View) -> None:
        super().__init__(lowerer, view)
        self._to_discard = self.state.integer("to_discard", 0, self.state.shape.kitty_size.high)

    def build(self, onward: Location) -> None:
        s, left = self.state, self._to_discard
        on_turn = at_index(s.hands, s.turn)
        with self.step(TAKE_KITTY) as step:
            step.branch(x.is_(s.shape.kitty_size, 0), onward, DISCARD)
            step.updates = {left: s.shape.kitty_size, **self.turning_up_the_kitty()}
            self.transfer(step, {s.stock: TRUE}, on_turn)
        with self.step(DISCARD) as step:
            legal = self.read("discard")
            step.moves, step.guard = _Discards(s, self.kinds[0], legal), x.meets(s.card, legal)
            step.moves.steps = left
            step.branch(x.less(ONE, left), DISCARD, onward)
            step.updates = {left: x.subtract(left, ONE)}
            self.transfer(step, on_turn, {s.discards: TRUE}, s.card, credit={s.discarded_points: TRUE})

    def _hands(self, discards: Expr) -> dict[Expr, Expr]:
        s = self.state
        kept = (x.minus(x.union(dealt, s.kitty), discards) for dealt in s.dealt)
        return {s.hands[n]: x.if_(x.is_(s.napoleon, n), own, s.dealt[n]) for n, own in enumerate(kept)}

    def leaves(self) -> Mapping[Expr, Expr]:
        return self._hands(self.state.discards) | {self.state.stock: EMPTY, self._to_discard: ZERO}

    def _has_picked_up(self, seat: Expr) -> Expr:
        s = self.state
        return x.and_(x.equal(seat, s.napoleon), x.or_(x.less(ZERO, self._to_discard), x.some(s.discards)))

    def shows(self, seat: Expr) -> Expr:
        return only_if(self._has_picked_up(seat), self.state.kitty)

    def secrets(self, seat: Expr, seen: Expr) -> Mapping[Expr, Expr]:
        return dict.fromkeys((self.state.kitty, self.state.discards), self._has_picked_up(seat))

    def invariants(self, past: Past) -> Iterator[Invariants]:
        s, left = self.state, self._to_discard
        if past.at == TAKE_KITTY:
            return
        waits = past.graph.transitions[past.at].moves
        yield Invariants(Tier.RECENT if waits else Tier.HISTORY, self._discards(past))
        yield Invariants(Tier.SIZES, [x.equal(x.add(size(s.discards), left), s.shape.kitty_size)])
        if past.at == DISCARD:
            hand, full = s.hand_on_turn, x.number(s.shape.hand_size)
            basic = [x.less(ZERO, left), x.at_most(left, s.shape.kitty_size), x.not_(x.some(s.stock))]
            basic += [x.some(hand), x.several(hand), x.within(hand, s.shape.deck)]
            yield Invariants(Tier.BASIC, basic)
            yield Invariants(Tier.RECENT, [x.equal(hand, napoleons_hand(s, past))])
            yield Invariants(Tier.HISTORY, (x.equal(*pair) for pair in self._hands(s.discards).items()))
            yield Invariants(Tier.SIZES, [x.equal(size(hand), x.add(full, left))], [s.turn])
            others = (x.or_(x.is_(s.turn, seat), x.equal(size(s.hands[seat]), full)) for seat in s.seats)
            yield Invariants(Tier.SIZES, others)

    def _discards(self, past: Past) -> Iterator[Expr]:
        """Each was legal from the hand that the earlier ones had left."""
        s, size = self.state, self.state.shape.kitty_size
        done_then = x.subtract(size, self._to_discard)
        done = done_then if past.at == DISCARD else size
        hand, so_far, points = x.union(napoleon_dealt(s, past), s.kitty), EMPTY, ZERO
        for index in range(size.high):
            made, card = x.less(x.number(index), done), discarded(s, index)
            known = self._hands(so_far) | {s.discards: so_far} | napoleon_holding(s, hand)
            its_turn = x.is_(done_then, index)
            visit = past.visit(f"discard {index}", DISCARD, known, when=its_turn, provided=made)
            yield visit.went()
            yield from _one_of_two_stays(visit.then.apply(visit.transition.guard), card)
            card = only_if(made, card)
            hand, so_far = x.minus(hand, card), x.union(so_far, card)
            points = x.add(points, s.points_in(card))
        yield x.and_(x.equal(s.discards, so_far), x.equal(s.discarded_points, points))
