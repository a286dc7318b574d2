"""Finds an auction that ends, or stands, as a plan wants it."""

import heapq
from collections.abc import Iterator
from itertools import count

from yoromeki.cards import NO_SUIT
from yoromeki.ir.expr import Expr
from yoromeki.ir.state import At, State
from yoromeki.runtime.game import Game
from yoromeki.solve.plan import Plan

Move = dict[Expr, int]
_LONGEST_AUCTION = 80
_MOST_SEARCHED = 400


class Auctioneer:
    """First the plain way: Napoleon bids once, and the others pass. Then a search, nearest states first."""

    def __init__(self, plan: Plan, state: State) -> None:
        self._plan, self._state = plan, state
        self._found: list[Move] | None = None

    def conduct(self, dealt: Game) -> Game | None:
        """The game after the auction, if any way to end it was found."""
        game = self._after(dealt, self._found or [])
        if self._found is None and not (game and self._will_do(game)):
            self._found = self._search(dealt)
            return self._after(dealt, self._found)
        return game

    def _after(self, dealt: Game, moves: list[Move]) -> Game | None:
        """These moves as far as they are legal with this deal, and plain ones from there on."""
        game, script = dealt.copy(), iter(moves)
        for _ in range(_LONGEST_AUCTION + len(moves)):
            if game.at is not At.BID:
                return game
            scripted = next(script, None)
            move = scripted if scripted and game.allows(scripted) else self._plain_move(game)
            if not move:
                return None
            game.make(move)
        return None

    def _move(self, amount: int, trump: int) -> Move:
        return {self._state.offer: amount, self._state.offer_trump: trump}

    def _bids(self, trump: int) -> Iterator[Move]:
        return (self._move(amount, trump) for amount in range(1, self._state.offer.high + 1))

    def _plain_move(self, game: Game) -> Move | None:
        s, plan = self._state, self._plan
        standing = game.values[s.napoleon] == plan.napoleon
        moves = []
        if game.turn == plan.napoleon and plan.offer and not standing:
            moves = [
                *(() if plan.bid_matters else self._bids(plan.trump)),
                self._move(plan.offer, plan.trump),
            ]
        moves += [
            self._move(0, NO_SUIT),
            *(move for trump in range(NO_SUIT + 1) for move in self._bids(trump)),
        ]
        return next(filter(game.allows, moves), None)

    def _will_do(self, game: Game) -> bool:
        s, plan = self._state, self._plan
        if plan.at in (At.REVIEW, At.BID):
            return False  # a game that gets there never comes back from its move
        as_planned = (game.values[s.napoleon], game.values[s.trump]) == (plan.napoleon, plan.trump)
        return game.at is At.CHOOSE or (as_planned and bool(game.position.of(plan.auction)))

    def _distance(self, game: Game) -> int:
        """Counts only grow, so to pass a goal is worse than to fall short of it."""
        s, values = self._state, game.values
        counts = (pair for pair in self._plan.auction_goals.items() if pair[0] not in (s.napoleon, s.trump))
        return sum(max(goal - values[one], 3 * (values[one] - goal)) for one, goal in counts)

    def _search(self, dealt: Game) -> list[Move]:
        s, plan, order = self._state, self._plan, count()
        remembered = [s.turn, s.bid, s.trump, s.napoleon, *s.passed, *s.volunteered, *plan.auction_goals]
        frontier: list[tuple[int, int, Game, list[Move]]] = [(0, 0, dealt, [])]
        seen = set()
        for _ in range(_MOST_SEARCHED if dealt.at is At.BID else 0):
            if not frontier:
                break
            *_, game, moves = heapq.heappop(frontier)
            lowest = [next(filter(game.allows, self._bids(trump)), None) for trump in range(NO_SUIT, -1, -1)]
            for move in filter(None, (self._move(0, NO_SUIT), *lowest, self._move(plan.offer, plan.trump))):
                if not game.allows(move):
                    continue
                after = game.copy()
                after.make(move)
                if after.at is not At.BID:
                    if self._will_do(after):
                        return [*moves, move]
                elif (identity := tuple(after.values[one] for one in remembered)) not in seen:
                    seen.add(identity)
                    heapq.heappush(frontier, (self._distance(after), next(order), after, [*moves, move]))
        return []
