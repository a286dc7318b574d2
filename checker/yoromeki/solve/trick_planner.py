"""Plans the tricks of a game first, so that the cards can be dealt to fit.

Until the deal is made, a seat is taken to hold every card that it still could. What may be played from
that hand may mostly be played from the real one. The plan is only a guess until it has been played.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from yoromeki.cards import EVERY_CARD, NO_SUIT, any_card, each_card
from yoromeki.flow.phases.trick_invariants import PARTNER
from yoromeki.flow.phases.tricks import BETWEEN, OPEN, PLAY, TRICK
from yoromeki.flow.transitions import AT
from yoromeki.ir.evaluate import Values
from yoromeki.ir.expr import Expr
from yoromeki.runtime.game import Table
from yoromeki.solve.lazy_deal import LazyDeal

_TRIES = 40
_PLAIN_TRIES = 8  # after these, a seat may turn out to lack the cards that it would have had to play
_MISS = 5  # the distance for each thing that is simply not as wanted


class Play(NamedTuple):
    card: int
    naming: int
    declaring: int = 0  # a bit for each declaration


@dataclass
class Aims:
    """What the tricks before the scene are to bring about."""

    tricks: int
    may_stop: bool  # whether play may end before that many
    kept: list[int]  # for each seat: cards not to play in them
    lead: int = 0  # for the first of them
    due: int = 0  # cards to play in them
    points: int = 0  # the point cards
    takers: dict[int, int] = field(default_factory=dict)  # by trick
    shares: list[tuple[list[int], int]] = field(default_factory=list)  # seats, and the points that they take
    counters: dict[Expr, int] = field(default_factory=dict)
    declarations: list[tuple[int, int, Expr]] = field(default_factory=list)  # a seat, a bit, and its flag
    backward: int | None = None


class _Planned(NamedTuple):
    values: Values
    deal: LazyDeal
    plays: list[Play]


class TrickPlanner:
    def __init__(self, table: Table, rng: Random, opened: Values, deal: LazyDeal) -> None:
        """`opened` is the state as play is about to begin."""
        locations, self._state, self._rng = table.system.flow.locations, table.system.state, rng
        routines = (table.routines[locations.index(at)] for at in (OPEN, BETWEEN, PLAY, TRICK))
        self._open, self._between, self._play, self._take = routines
        self._partner = [table.routines[place] for place, at in enumerate(locations) if at == PARTNER]
        self._playing, self._turn = locations.index(PLAY), table.system.transitions[PLAY]
        self._legal = self._turn.parameters[0].legal
        self.values, self.deal = self._between.run(self._open.run(opened)), deal
        self.plays: list[Play] = []

    def order(self, leader: int, backward: int) -> list[int]:
        players = self._state.shape.players
        return [(leader + (-place if backward else place)) % players for place in range(players)]

    def _options(self, values: Values, deal: LazyDeal, seat: int) -> int:
        s = self._state
        values[s.turn], values[s.hands[seat]] = seat, deal.could_hold(seat) & ~values[s.played]
        return self._legal.run(values)

    def _make_way(self, values: Values, deal: LazyDeal, seat: int, card: int) -> bool:
        """Gives the seat this card, and denies it those beside which that may not be played."""
        if not deal.place(seat, card):
            return False
        while not card & (legal := self._options(values, deal, seat)):
            if not legal & deal.pool:
                return False
            deal.unwanted[seat] |= legal & deal.pool
        return True

    def _spelt(self, play: Play) -> Values:
        s = self._state
        flags = {flag: play.declaring >> index & 1 for index, flag in enumerate(s.declaring.values())}
        return {s.card: play.card, s.naming: play.naming, **flags}

    def _lay(self, values: Values, place: int, play: Play) -> None:
        s = self._state
        if place and not play.declaring:
            values[s.table[place]], values[s.position] = play.card, place + 1
        else:
            values |= self._play.run(values | self._spelt(play))

    def _declaring(self, values: Values, deal: LazyDeal, seat: int, among: int, aims: Aims) -> Play | None:
        s = self._state
        for bit in (bit for one, bit, flag in aims.declarations if one == seat and not values[flag]):
            for card in each_card(among):
                play, hand = Play(card, 0, bit), deal.piles[seat] & ~values[s.played] | card
                if self._turn.allows.run(values | self._spelt(play) | {s.hands[seat]: hand}):
                    return play
        return None

    def _trick(self, seats: list[int], wished: Sequence[int], aims: Aims, *, freely: bool) -> _Planned | None:
        """Each place gets a legal card, one of its wished ones if it can."""
        s, rng, values, deal, plays = self._state, self._rng, self.values.copy(), self.deal.copy(), []
        for place, seat in enumerate(seats):
            legal = self._options(values, deal, seat) & ~aims.kept[seat]
            options = values[s.hands[seat]] & ~aims.kept[seat] if freely and rng.random() < 0.4 else legal
            play = self._declaring(values, deal, seat, options, aims) if aims.declarations else None
            options = options & wished[place] or options
            # A card that this seat alone can play must not be left over.
            own = options & deal.piles[seat] if place else 0
            best = options & aims.due or own or options
            play = play or Play(any_card(best, rng), int(rng.random() * NO_SUIT))
            if play.card & legal:
                deal.place(seat, play.card)
            elif not (play.card and self._make_way(values, deal, seat, play.card) and deal.is_feasible()):
                return None
            plays.append(play)
            self._lay(values, place, play)
        for routine in (self._take, *self._partner):
            values = routine.run(values)
        values.update(zip(s.hands, [pile & ~values[s.played] for pile in deal.piles], strict=False))
        return _Planned(values, deal, plays)

    def _owed(self, values: Values, aims: Aims) -> list[int]:
        taken = self._state.points_taken
        return [points - sum([values[taken[seat]] for seat in seats]) for seats, points in aims.shares]

    def _distance(self, values: Values, aims: Aims) -> int:
        """How far the finished tricks have led away from the aims."""
        s = self._state
        done, due, stopped = values[s.trick_number] - 1, aims.tricks, values[AT] != self._playing
        misses = sum([values[s.takers[n - 1]] != seat for n, seat in aims.takers.items() if n <= done])
        misses += stopped and done < due and not aims.may_stop
        misses += done == due and aims.backward not in (None, values[s.backward])
        distance = max(0, aims.due.bit_count() * done // due - (aims.due & values[s.played]).bit_count())
        distance += sum([not values[flag] for *_, flag in aims.declarations]) * bool(done)
        for counter, goal in aims.counters.items():
            # The last tricks leave no choice, so the goal is best met before them.
            by_now = min(goal, goal * done // max(due - 2, 1))
            distance += max(4 * (values[counter] - goal), by_now - values[counter], 0)
        for index, owed in enumerate(self._owed(values, aims), 1):
            # The last share gets whatever is left where play stops early.
            is_late = (stopped and index < len(aims.shares)) or (done == due and not stopped)
            distance += 4 * (abs(owed) if is_late else max(-owed, 0))
        return distance + _MISS * misses

    def _takers(self, aims: Aims, attempt: int) -> Sequence[int]:
        """The smaller shares are filled first, which leaves the largest to take whatever comes last."""
        s = self._state
        if (trick := self.values[s.trick_number]) in aims.takers:
            return [aims.takers[trick]]
        owed = zip(self._owed(self.values, aims), aims.shares, strict=True)
        turns = sorted(owed, key=lambda one: (one[0] <= 0, one[0]))
        return turns[attempt // _PLAIN_TRIES % len(turns)][1][0] if turns else s.seats

    def _wishes(self, aims: Aims, attempt: int) -> list[int]:
        s, rng, left = self._state, self._rng, aims.tricks + 1 - self.values[self._state.trick_number]
        wished = [EVERY_CARD] * len(s.seats)
        if aims.shares and aims.tricks < s.shape.hand_size:
            richness = sum(self._owed(self.values, aims)) / left / len(s.seats)
            wished = [aims.points if rng.random() < richness else ~aims.points for _ in s.seats]
        elif aims.lead and not attempt and left == aims.tricks:
            wished[0] = aims.lead | aims.due
        return wished

    def earlier_tricks(self, aims: Aims) -> bool:
        """Says whether they all could be planned, and none has taken a turn that the scene cannot survive."""
        s, rng = self._state, self._rng
        while self.values[AT] == self._playing and self.values[s.trick_number] <= aims.tricks:
            seats = self.order(self.values[s.leader], self.values[s.backward])
            before = self._distance(self.values, aims)
            best: tuple[int, _Planned] | None = None
            for attempt in range(_TRIES):
                takers, freely = self._takers(aims, attempt), attempt >= _PLAIN_TRIES
                found = self._trick(seats, self._wishes(aims, attempt), aims, freely=freely)
                if found and found.values[s.leader] not in takers:
                    table = [play.card for play in found.plays]
                    one, other = seats.index(found.values[s.leader]), seats.index(rng.choice(takers))
                    table[one], table[other] = table[other], table[one]
                    found = self._trick(seats, table, aims, freely=freely) or found
                if found:
                    found = found._replace(values=self._between.run(found.values))
                    distance = self._distance(found.values, aims) + (found.values[s.leader] not in takers)
                    best = best if best and best[0] <= distance else (distance, found)
                    if distance <= before:
                        break
            if not best:
                return False
            self.values, self.deal = best[1][:2]
            self.plays += best[1].plays
        return aims.may_stop or self.values[s.trick_number] > aims.tricks

    def scene(self, seats: Sequence[int], plays: Sequence[Play], known: Values) -> bool:
        """Plans these cards, in a trick of which that much is known."""
        values = self.values | known
        for place, (seat, play) in enumerate(zip(seats, plays, strict=False)):
            if not self._make_way(values, self.deal, seat, play.card):
                return False
            self._lay(values, place, play)
        self.plays += plays
        return True
