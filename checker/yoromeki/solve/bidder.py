"""Steers an auction, or a round of volunteering, towards a scene."""

import heapq
from collections.abc import Callable, Iterator
from itertools import chain, count
from random import Random

from yoromeki.cards import NO_SUIT
from yoromeki.flow.system import System
from yoromeki.flow.transitions import Location
from yoromeki.ir.evaluate import Values
from yoromeki.model.vocabulary import NOBODY
from yoromeki.runtime.game import Game

_MOST_SEARCHED = 400
_LONGEST_CONTEST = 60  # steps


class Bidder:
    """The plain way is that Napoleon bids once and the others pass. `search` finds the other ways."""

    def __init__(self, system: System, at: Location, scene: Values, rng: Random) -> None:
        self._state, self._turn = system.state, system.flow.asking("bid")
        self._at, self._scene, self._rng = at, scene, rng
        self._counters = system.lowerer.counters_of("count_bids", "count_passes")
        s = self._state
        self._napoleon = scene.get(s.napoleon, NOBODY) if scene.get(s.bids_made, 1) else NOBODY
        bid, trump = (s.first_copies.get(one, one) for one in (s.bid, s.trump))
        self._trump = scene.get(trump, scene.get(s.trump, NO_SUIT))
        self._count = scene.get(bid, scene.get(s.bid))
        self._is_loose = bid is not s.bid and bid not in scene  # the contract may be put right later
        self._is_goal = not system.flow.is_contracted(at)
        self._found: dict[int, Values] = {}  # by how many steps come before each

    def _offer(self, amount: int, trump: int) -> Values:
        return {self._state.offer: amount, self._state.offer_trump: trump}

    def _bids(self, trump: int) -> Iterator[Values]:
        return (self._offer(amount, trump) for amount in range(1, self._state.offer.high + 1))

    def _wanted(self) -> Iterator[Values]:
        if self._count is None:
            return self._bids(self._trump)
        lower = range(self._count, 0, -1) if self._is_loose else ()
        others = (self._offer(amount, trump) for amount in lower for trump in range(NO_SUIT + 1))
        return chain([self._offer(self._count or 1, self._trump)], others)

    def _stands(self, values: Values) -> bool:
        s = self._state
        planned = values[s.trump] == self._trump and self._count in (None, values[s.bid])
        return values[s.napoleon] == self._napoleon and (planned or self._is_loose)

    def moves(self, game: Game, rivalry: float = 0) -> Iterator[Values]:
        """To try in turn. `rivalry` is how often a lower bid is made before Napoleon's."""
        s, rng, stands = self._state, self._rng, self._napoleon != NOBODY and self._stands(game.values)
        if len(game.trail) in self._found:
            yield self._found[len(game.trail)]
        if rivalry and not stands and len(game.trail) < _LONGEST_CONTEST and rng.random() < rivalry:
            lower = range(1, self._count or s.offer.high + 1)
            offers = [(one + 2 * rng.random(), one, trump) for one in lower for trump in range(NO_SUIT + 1)]
            yield from (self._offer(*one[1:]) for one in sorted(offers))
        if game.turn == self._napoleon and not stands:
            yield from self._wanted()
        yield self._offer(0, NO_SUIT)
        yield from (move for trump in range(NO_SUIT + 1) for move in self._bids(trump))

    def search(self, dealt: Game, holds: Callable[[Values], object]) -> None:
        """Best first, through passes and the lowest bids, unless the plain way will do."""
        s, scene, order, bid = self._state, self._scene, count(), self._turn.at
        spoken = [*self._turn.updates, *([s.turn] if self._is_goal else [])]
        spoken = [one for one in spoken if self._is_goal or one not in s.first_copies]
        free = (s.napoleon, s.trump, s.turn, s.first_copies.get(s.trump))
        goals = {}  # z3 gives each a value, but the least and the most that will do say more
        for one in (one for one in spoken if one in scene and one not in free):
            fitting = [n for n in range(min(one.high, _LONGEST_CONTEST) + 1) if holds(scene | {one: n})]
            goals[one] = min(fitting, default=scene[one]), max(fitting, default=scene[one])

        # A trump that z3 picked at will may leave no room for the bids that the goal counts.
        is_counted = not goals.keys().isdisjoint(self._counters)
        any_trump = is_counted and all(holds(scene | {s.trump: one}) for one in range(NO_SUIT))

        def will_do(game: Game, since: int) -> bool:
            if self._is_goal:
                states = [game.values_at(index) for index in game.visits(self._at) if index >= since]
                states = [one for one in states if self._at != bid or one[s.turn] == scene[s.turn]]
            else:
                picked = game.values | ({} if s.shape.has_bids else {s.napoleon: scene[s.napoleon]})
                agrees = picked[s.napoleon] == scene[s.napoleon] and (
                    picked[s.trump] == self._trump or any_trump
                )
                states = [picked] if agrees and game.at != bid and not game.stopped else []
            return any(holds(scene | {one: state[one] for one in spoken}) for state in states)

        def distance(game: Game) -> int:
            """Counts only grow, so to pass a goal is worse than to fall short of it."""
            now = game.values
            return sum(max(low - now[one], 3 * (now[one] - high), 0) for one, (low, high) in goals.items())

        plain = dealt.copy()
        while plain.at == bid and len(plain.trail) < _LONGEST_CONTEST:
            if not any(map(plain.make, self.moves(plain))):
                break
        frontier = [] if dealt.at != bid or will_do(plain, 0) else [(0, 0, 0, dealt)]
        seen = set()
        for _ in range(_MOST_SEARCHED):
            if not frontier:
                return
            game = heapq.heappop(frontier)[-1]
            lowest = [next(filter(game.allows, self._bids(trump)), None) for trump in range(NO_SUIT, -1, -1)]
            for move in filter(None, (self._offer(0, NO_SUIT), *lowest, next(self._wanted()))):
                if not (after := game.copy()).make(move):
                    continue
                if will_do(after, len(game.trail) + 1):
                    made = ((index, one) for index, one in enumerate(after.trail) if s.offer in one)
                    self._found = {at: self._offer(one[s.offer], one[s.offer_trump]) for at, one in made}
                    return
                identity = tuple(after.values[one] for one in (s.turn, *spoken))
                if after.at == bid and identity not in seen:
                    seen.add(identity)
                    heapq.heappush(frontier, (distance(after), -after.values[s.passes], next(order), after))
