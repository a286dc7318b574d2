"""A local search over whole games, for goals that turn on many tricks or bids at once.

A plan says in which order each seat plays its cards, and what is bid. Small changes to it are kept unless
they lead away from the goal.
"""

from collections.abc import Iterator
from itertools import chain, cycle, islice
from random import Random
from typing import NamedTuple

from yoromeki.cards import JOKERS, NO_SUIT, SUIT_CARDS, shuffled, suit_of
from yoromeki.flow.transitions import Location
from yoromeki.ir import compiler
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position, Values
from yoromeki.ir.expr import ONE, Expr
from yoromeki.runtime.game import Game, Table
from yoromeki.runtime.random_play import random_moves
from yoromeki.solve.budget import Meter
from yoromeki.solve.distance import distance

_GAME = 5_000  # effort: about as long as z3 takes for so much
_PATIENCE = 300  # games with no gain, after which it starts afresh
_MOST_OFFERED = 20  # games at the goal. If the caller wants none, they meet some other trouble first.
_SLIP = 0.1  # how often a change is kept that costs one step
_FAR = 1 << 60
_FINE = 16  # steps within one step of the distance
_WEIGHT = x.integer("weight of a count", 1, 6)
_MOST_STEPS = 1_000


class Offer(NamedTuple):
    trump: int | None  # none for the weakest bid there is
    jump: int  # above the lowest count that is legal


class Plan(NamedTuple):
    cards: list[int]  # trick by trick and seat by seat, and then the kitty
    auction: list[Offer | None]  # turn by turn. After these, all pass.
    seed: int  # for every other choice


class Climber:
    def __init__(self, table: Table, at: Location, condition: Expr, chosen: Values, rng: Random) -> None:
        self._table, self._state, self._at, self._chosen, self._rng = (
            table,
            table.system.state,
            at,
            chosen,
            rng,
        )
        flow, s, value = table.system.flow, self._state, Position(chosen).of
        self._counts = frozenset([*table.system.lowerer.counters.values(), *s.takers])
        self._distance = compiler.value_of(distance(condition, self._weight))
        self._unknown = {one: one.low for one in x.variables(condition)}
        self._before = {one for one in flow.locations if one == at or at in flow.graph.after[one]}
        self._deck, self._points = value(s.shape.deck), value(s.shape.point_cards)
        self._players, self._dealt = s.shape.players, s.shape.players * s.shape.hand_size
        self._bid = flow.asked_at["bid"]
        read = set(self._unknown)
        counts = (s.bids_made, s.passes, *table.system.lowerer.counters_of("count_bids", "count_passes"))
        in_play = s.trick_number not in flow.graph.settled(at)
        self._on_bids = 0.5 if not read.isdisjoint(counts) or not in_play else 0.1
        self._taking, lowerer = flow.asked_at["winner"], table.system.lowerer
        self._misses = {}
        for (node, seat, without), counter in [*lowerer.counters.items()]:
            if node.op == "count_tricks" and counter in read:
                scope = flow.scope(self._taking)._replace(
                    player=None if seat is None else x.number(seat), without=without
                )
                with lowerer.demands.gathered():
                    self._misses[counter] = compiler.value_of(
                        distance(lowerer.one(node.args[0], scope), lambda _: ONE)
                    )
        self.walk, self._offered = self._steps(), 0
        self.steps = 0  # of all the games that it has played

    def _weight(self, inequality: Expr) -> Expr:
        """A trick may bring many points, so with even weights none is given up for a count's sake."""
        return ONE if self._counts.isdisjoint(x.variables(inequality)) else _WEIGHT

    def games(self, meter: Meter, effort: float) -> Iterator[Game]:
        """Those that come to the goal. It goes on from where it last stopped."""
        for _ in range(int(effort // _GAME)):
            if self._offered == _MOST_OFFERED:
                return
            meter.check()
            meter.spent += _GAME
            if game := next(self.walk):
                self._offered += 1
                yield game

    def _steps(self) -> Iterator[Game | None]:
        best = level = since = 0
        plan, starts, weights = None, cycle(range(3)), cycle((_WEIGHT.high, _WEIGHT.low))
        while True:
            if not plan or since > _PATIENCE:
                plan, best, level, since = self._fresh(next(starts)), _FAR, _FAR, 0
                self._unknown[_WEIGHT] = next(weights)
            game, played = self._play(self._changed(plan))
            far, self.steps = self._how_far(game), self.steps + len(game.trail) + 1
            slip = _FINE if far % _FINE == level % _FINE == _FINE - 1 else 1
            if far <= level + slip * (self._rng.random() < _SLIP and level <= best):
                plan, level = played, far
            best, since = (far, 0) if far < best else (best, since + 1)
            yield None if far else game

    def _how_far(self, game: Game) -> int:
        """Of games that are as far, the better has a trick that nearly starts a count that is needed."""
        visits = (self._unknown | game.values_at(index) for index in game.visits(self._at))
        nearest = min(visits, key=self._distance.run, default=None)
        if not nearest or not (far := self._distance.run(nearest)):
            return 0 if nearest else _FAR
        misses: list[int] = []
        for counter, miss in self._misses.items():
            if not nearest[counter] and self._distance.run(nearest | {counter: 1}) < far:
                misses += (
                    miss.run(self._unknown | game.values_at(index)) for index in game.visits(self._taking)
                )
        return far * _FINE + min([*misses, _FINE - 1])

    def _fresh(self, kind: int) -> Plan:
        """Tricks of one suit with the point cards together, hands of one suit, or tricks of one suit."""
        rng, suits = self._rng, self._rng.sample([*SUIT_CARDS, JOKERS], len(SUIT_CARDS) + 1)
        cards = [card for suit in suits for card in shuffled(suit & self._deck, rng)]
        if kind == 0:
            cards.sort(key=lambda card: not card & self._points)
        if kind == 1:
            size = self._state.shape.hand_size
            by_seat = [cards[seat * size + trick] for trick in range(size) for seat in range(self._players)]
            cards[: self._dealt] = by_seat
        return Plan(cards, [Offer(None, 0)], rng.getrandbits(32))

    def _changed(self, plan: Plan) -> Plan:
        rng, cards, auction, players = self._rng, plan.cards[:], plan.auction[:], self._players
        dice = rng.random()
        if rng.random() < self._on_bids:
            place, offer = rng.randint(0, len(auction)), self._some_offer()
            auction[place : place + (dice < 0.6)] = [offer] * (not 0.5 < dice < 0.6)
        elif dice < 0.07:
            return plan._replace(seed=rng.getrandbits(32))
        elif dice < 0.15:
            one, other = (rng.randrange(0, self._dealt, players) for _ in range(2))
            cards[one : one + players] = plan.cards[other : other + players]
            cards[other : other + players] = plan.cards[one : one + players]
        else:
            one = rng.randrange(len(cards))
            in_trick = range(one - one % players, min(one - one % players + players, len(cards)))
            in_suit = [place for place, card in enumerate(cards) if card & suit_of(cards[one])]
            in_hand = range(one % players, self._dealt, players)
            other = rng.choice(rng.choice([in_trick, in_suit, in_suit, in_hand, range(len(cards))]))
            cards[one], cards[other] = cards[other], cards[one]
        return Plan(cards, auction, plan.seed)

    def _some_offer(self) -> Offer | None:
        rng, dice = self._rng, self._rng.random()
        trump = None if dice < 0.55 else rng.randrange(NO_SUIT + 1)
        return None if dice < 0.25 else Offer(trump, rng.randrange(self._state.offer.high) * (dice > 0.85))

    def _play(self, plan: Plan) -> tuple[Game, Plan]:
        """A seat plays the first of its cards that it may. The plan that comes back has them as played."""
        s, players, rng = self._state, self._players, Random(plan.seed)
        hands, kitty = (
            [plan.cards[seat : self._dealt : players] for seat in s.seats],
            plan.cards[self._dealt :],
        )
        game, turns = self._table.deal([*map(sum, hands)], sum(kitty), self._chosen), 0
        played: list[list[int]] = [[] for _ in hands]
        while not game.stopped and game.at in self._before and len(game.trail) < _MOST_STEPS:
            moves, seat, wished = game.transition.moves, game.turn, list[Values]()
            assert moves
            if game.at == self._bid:
                wished = [*islice(self._offers(game, [*plan.auction[turns : turns + 1], None][0]), 1)]
                turns += 1
            elif game.transition.transfers:
                legal = game.legal
                card = next((one for one in (kitty if moves.steps else hands[seat]) if one & legal), 0)
                wished = [*islice(moves.candidates(game.values, card, rng, bold=True), 1)]
            if not any(map(game.make, wished)) and not any(
                map(game.make, random_moves(game, rng, bold=True))
            ):
                break
            if (card := game.trail[-1].get(s.card, 0) if not wished else wished[0].get(s.card, 0)) in hands[
                seat
            ]:
                hands[seat].remove(card)
                played[seat].append(card)
        in_order = zip(*(done + left for done, left in zip(played, hands, strict=True)), strict=True)
        return game, Plan([*chain(*in_order), *kitty], plan.auction[:turns], plan.seed)

    def _offers(self, game: Game, offer: Offer | None) -> Iterator[Values]:
        s, values = self._state, game.values
        trumps = range(NO_SUIT + 1) if not offer or offer.trump is None else [offer.trump]
        for count in range(max(values[s.bid], 1), s.offer.high + 1) if offer else ():
            if legal := [
                one for one in ({s.offer: count, s.offer_trump: n} for n in trumps) if game.allows(one)
            ]:
                over = [
                    {s.bid: count, s.trump: one[s.offer_trump], s.bids_made: 1, s.napoleon: game.turn}
                    for one in legal
                ]
                room = [sum(game.allows(one | standing) for one in legal) for standing in over]
                assert offer
                yield legal[room.index(max(room))] | {s.offer: min(count + offer.jump, s.offer.high)}
        yield {s.offer: 0, s.offer_trump: NO_SUIT}
