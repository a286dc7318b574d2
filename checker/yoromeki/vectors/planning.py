"""Plans the tricks of a game first, and deals the cards to fit.

Until the deal is made, a seat is taken to hold every card that is not placed yet. What may be played from
that hand may mostly be played from the real one. The plan is only a guess until it has been played.
"""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from yoromeki import cards
from yoromeki.cards import NO_SUIT
from yoromeki.ir.state import At
from yoromeki.vectors.opening import any_card, shuffled
from yoromeki.vectors.quick import QuickTable, Values

_TRIES = 10


class Play(NamedTuple):
    card: int
    naming: int


class Share(NamedTuple):
    seats: list[int]
    points: int


class Planner:
    def __init__(
        self, table: QuickTable, rng: Random, values: Values, held: Sequence[int], kitty: int
    ) -> None:
        """`values` is the state before the first trick, and `held` what each seat must be dealt."""
        self._state, self._steps, self._rng = table.system.state, table.steps, rng
        self.values = self._steps[At.BETWEEN].after(values)
        self.plays: list[Play] = []
        self._hands, self._kitty = list(held), kitty
        self._pool = self._state.shape.deck.value & ~sum(held) & ~kitty
        self.due = 0  # cards to get played, where there is a choice
        self._gone = 0
        self._kept = [0] * len(held)  # for the scene, so not to be played before it
        self._unwanted = [0] * len(held)  # beside which a planned card could not be played

    @property
    def in_play(self) -> bool:
        return self.values[self._state.at] == At.PLAY

    def keep(self, seat: int, kept: int) -> bool:
        if kept & ~(self._pool | self._hands[seat]):
            return False
        self._hands[seat] |= kept
        self._kept[seat] |= kept
        self._pool &= ~kept
        return self._hands[seat].bit_count() <= self._state.shape.hand_size

    def order(self, leader: int, backward: int) -> list[int]:
        players = self._state.shape.players
        return [(leader + (-place if backward else place)) % players for place in range(players)]

    def _could_hold(self, seat: int, pool: int) -> int:
        room = self._hands[seat].bit_count() < self._state.shape.hand_size
        return self._hands[seat] & ~self._gone | (pool if room else 0)

    def _legal(self, values: Values, seat: int, hand: int) -> int:
        s = self._state
        values[s.turn], values[s.hands[seat]] = seat, hand
        return self._steps[At.PLAY].legal(values)

    def _lay(self, values: Values, place: int, card: int, naming: int) -> None:
        s = self._state
        if place:
            values[s.table[place]], values[s.position] = card, place + 1
        else:
            move = {s.card: card, s.naming: naming, **dict.fromkeys(s.declaring.values(), 0)}
            values |= self._steps[At.PLAY].after(values | move)

    def _trick(self, seats: list[int], naming: int, wished: Sequence[int]) -> tuple[list[int], Values] | None:
        """Each place gets a legal card among its wished ones. With them comes the state after the trick."""
        values, pool, table = self.values.copy(), self._pool, []
        for place, seat in enumerate(seats):
            options = (
                self._legal(values, seat, self._could_hold(seat, pool)) & ~self._kept[seat] & wished[place]
            )
            if not options:
                return None
            # A card that this seat alone can play must not be left over.
            own = options & self._hands[seat] if place else 0
            table.append(any_card(options & self.due or own or options, self._rng))
            pool &= ~table[-1]
            self._lay(values, place, table[-1], naming)
        return table, self._steps[At.TRICK].after(values)

    def trick(self, takers: Sequence[int], welcome: Callable[[Values], bool], lead: int = 0) -> bool:
        """Plans a trick for one of these seats that ends in a welcome state, led from `lead` if it can."""
        s, rng = self._state, self._rng
        seats = self.order(self.values[s.leader], self.values[s.backward])
        for attempt in range(_TRIES):
            wished = [
                lead | self.due if lead and not attempt else cards.EVERY_CARD,
                *[cards.EVERY_CARD] * len(seats),
            ]
            naming = int(rng.random() * NO_SUIT)
            found = self._trick(seats, naming, wished)
            if found and found[1][s.leader] not in takers:
                table, one, other = found[0], seats.index(found[1][s.leader]), seats.index(rng.choice(takers))
                table[one], table[other] = table[other], table[one]
                found = self._trick(seats, naming, table)
            if not found or found[1][s.leader] not in takers:
                continue
            (table, after), gone = found, self._gone | sum(found[0])
            after.update(zip(s.hands, [hand & ~gone for hand in self._hands], strict=True))
            if welcome(after := self._steps[At.BETWEEN].after(after)):
                for seat, card in zip(seats, table, strict=True):
                    self._hands[seat] |= card
                    self.plays.append(Play(card, naming))
                self.values, self._gone, self._pool = after, gone, self._pool & ~gone
                return True
        return False

    def share_out(self, shares: Sequence[Share], tricks: int) -> bool:
        """The smaller shares are filled first, which leaves the largest to take whatever comes last.

        The last share is for all other seats, and gets the points that are left where play stops early.
        """
        s = self._state

        def owed(values: Values) -> list[int]:
            return [points - sum([values[s.points_taken[one]] for one in seats]) for seats, points in shares]

        def welcome(values: Values) -> bool:
            left = owed(values)
            return min(left) >= 0 and (values[s.at] == At.PLAY or not any(left[:-1]))

        while self.in_play and self.values[s.trick_number] <= tricks:
            turns = sorted(
                zip(owed(self.values), shares, strict=True), key=lambda pair: (not pair[0], pair[0])
            )
            if not any(self.trick(share.seats, welcome) for _, share in turns):
                return False
        return True

    def scene(self, seats: list[int], table: Sequence[int], naming: int, known: Values) -> bool:
        """Plans these cards, and notes what their players must then not hold."""
        values = self.values | known
        for place, (seat, card) in enumerate(zip(seats, table, strict=False)):
            hand = self._could_hold(seat, self._pool)
            while not card & (legal := self._legal(values, seat, hand)):
                if not legal & self._pool:
                    return False
                self._unwanted[seat] |= legal & self._pool
                hand &= ~self._unwanted[seat]
            self.plays.append(Play(card, naming))
            self._lay(values, place, card, naming)
        return True

    def deal(self) -> tuple[list[int], int] | None:
        """The hands after the exchange, and the cards that are left over."""
        s, rng, hands, kitty = self._state, self._rng, self._hands, self._kitty
        size, awkward = s.shape.hand_size, 0
        for unwanted in self._unwanted:
            awkward |= unwanted & self._pool
        for card in shuffled(awkward, rng):
            seats = [
                one for one in s.seats if hands[one].bit_count() < size and not card & self._unwanted[one]
            ]
            if seats:
                hands[seats[int(rng.random() * len(seats))]] |= card
            else:
                kitty |= card
        free = shuffled(self._pool & ~awkward, rng)
        for seat in s.seats:
            room = size - hands[seat].bit_count()
            if room > len(free):
                return None
            hands[seat] |= sum(free[:room])
            del free[:room]
        return hands, kitty | sum(free)
