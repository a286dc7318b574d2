"""A moment of a game, with its whole history. Cards and suits are spelt as in JSON, and `none` is None."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

NO_CARDS = frozenset()
SUITS = "SHDC"
RANKS = "2 3 4 5 6 7 8 9 10 J Q K A".split()
JOKERS = ("JK", "JK2", "JK3")


class Bid(NamedTuple):
    """A volunteer and a pass both have the number 0 and no trump."""

    seat: int
    number: int = 0
    trump: str | None = None
    is_pass: bool = False

    @property
    def in_question(self):
        """While it is judged or counted, an offer to volunteer is a bid of 1."""
        return self if self.is_pass or self.number else self._replace(number=1)


class Play(NamedTuple):
    seat: int
    card: str
    named_suit: str | None = None
    declared: frozenset = frozenset()


class Say(NamedTuple):
    """A choice outside card play. The table has no seat, and to decline has no value."""

    seat: int | None
    choice: object
    value: object = None


class Trick(NamedTuple):
    end: "Position"  # with all its cards still on the table
    taker: int
    seized: tuple = ()  # the cards that then went to each seat's pile


@dataclass(frozen=True, eq=False)
class Position:
    dealt: tuple
    kitty: frozenset
    auction: tuple = ()  # each bid or pass, with the position in which it was made
    contract: Bid | None = None
    called: frozenset = NO_CARDS
    adjutant: int | None = None
    said: tuple = ()
    took_kitty: bool = False
    discards: frozenset = NO_CARDS
    tricks: tuple = ()
    leader: int | None = None
    table: tuple = ()
    kitty_shown: bool = False
    discards_shown: frozenset = NO_CARDS
    discards_told: int | None = None
    face_down: frozenset = NO_CARDS
    broken: frozenset = frozenset()  # the `always` promises broken so far
    asked: dict = field(default_factory=dict)  # the position at which a question's answer stays
    answers: dict = field(default_factory=dict, init=False)  # only to save time

    def but(self, **changes):
        return replace(self, **changes)

    def having_asked(self, *questions):
        return self.but(asked=self.asked | dict.fromkeys(questions, self))

    @property
    def bids(self):
        return [bid for bid, _ in self.auction if not bid.is_pass]

    @property
    def standing(self):
        return self.bids[-1] if self.bids else None

    @property
    def bids_made(self):
        return len(self.bids)

    @property
    def passers(self):
        return [bid.seat for bid, _ in self.auction if bid.is_pass]

    @property
    def passes(self):
        return len(self.passers)

    @property
    def passes_in_a_row(self):
        latest_first = [bid.is_pass for bid, _ in reversed(self.auction)]
        return [*latest_first, False].index(False)

    @property
    def terms(self):
        """The contract's number and trump, once there is one."""
        return self.contract and (self.contract.number, self.contract.trump)

    def with_partner(self, seat):
        return self.but(adjutant=None if seat == self.contract.seat else seat)

    def holder(self, cards):
        return next((seat for seat, dealt in enumerate(self.dealt) if cards and cards <= dealt), None)

    @property
    def plays(self):
        return [play for trick in self.tricks for play in trick.end.table] + list(self.table)

    def hand(self, seat):
        if seat is None:
            return NO_CARDS
        taken = self.kitty if self.took_kitty and seat == self.contract.seat else NO_CARDS
        return (self.dealt[seat] | taken) - self.discards - {play.card for play in self.plays}

    @property
    def trick(self):
        return frozenset(play.card for play in self.table)

    @property
    def named_suit(self):
        return self.table[0].named_suit if self.table else None

    @property
    def takers(self):
        return [trick.taker for trick in self.tricks]

    @property
    def played(self):
        return NO_CARDS.union(*(trick.end.trick for trick in self.tricks))

    def taken_by(self, seat):
        pile = NO_CARDS
        for trick in self.tricks:
            pile |= trick.end.trick if trick.taker == seat else NO_CARDS
            for other, cards in enumerate(trick.seized):
                pile = pile | cards if other == seat else pile - cards
        return pile

    def declared_by(self, seat):
        return {name for play in self.plays if play.seat == seat for name in play.declared}

    @property
    def declared_in_trick(self):
        return {name for play in self.table for name in play.declared}
