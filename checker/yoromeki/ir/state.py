"""The variables that the language's built-in values read. A phase adds those that are its alone."""

from collections.abc import Iterable
from typing import NamedTuple

from yoromeki import limits
from yoromeki.cards import NO_SUIT, each_card
from yoromeki.ir import expr as x
from yoromeki.ir.expr import EMPTY, FALSE, Expr
from yoromeki.ir.sayings import highest_code
from yoromeki.model.definitions import Announcement, Key
from yoromeki.model.vocabulary import NOBODY, Outcome, PhaseName, Speaker, has_bids

UNFINISHED = -1
REDEAL = max(Outcome) + 1


class Shape(NamedTuple):
    """What is fixed for one system. The deck and the point cards may still depend on open options."""

    players: int
    hand_size: int
    phases: tuple[PhaseName | Announcement, ...]
    deck: Expr
    point_cards: Expr
    worths: tuple[Expr, ...]  # the cards that are worth at least one point, at least two, and so on

    @property
    def has_bids(self) -> bool:
        return has_bids(self.phases)

    @property
    def all_points(self) -> Expr:
        return x.total(map(x.count, self.worths))

    @property
    def is_weighted(self) -> bool:
        """Points are not simply point cards."""
        return self.worths != (self.point_cards,)

    def is_a_total(self, points: Expr) -> Expr:
        """Some of the point cards are worth just that much together."""
        if not self.is_weighted:
            return x.TRUE
        totals = [x.TRUE]
        for card in map(x.card_set, each_card(self.point_cards.mask)):
            worth, more = points_in(card, self.worths), totals + [FALSE] * len(self.worths)
            for value in range(max(worth.low, 1), worth.high + 1):
                for total, holds in enumerate(totals):
                    more[total + value] = x.or_(more[total + value], x.and_(holds, x.is_(worth, value)))
            totals = more[: len(totals) + worth.high]
        return x.select(points, totals, FALSE)

    def most_points(self, cards: Expr) -> Expr:
        """In that many cards."""
        return x.multiply(cards, x.number(len(self.worths)))

    @property
    def kitty_size(self) -> Expr:
        return x.maximum(x.subtract(x.count(self.deck), x.number(self.players * self.hand_size)), x.ZERO)


def points_in(held: Expr, worths: Iterable[Expr]) -> Expr:
    return x.total(x.count(x.intersection(held, level)) for level in worths)


class Spoken(NamedTuple):
    """The variables of one announcement. Each holds a code of `sayings`."""

    announcement: Announcement
    name: str  # its own among the declarations
    codes: list[Expr]  # one for each seat if all speak, or else one
    saying: Expr  # of the move


class State:
    def __init__(self, shape: Shape, names: dict[Key, str]) -> None:
        """`names` gives each declaration that the game may have a name of its own."""
        announcements = [one for one in shape.phases if isinstance(one, Announcement)]
        declarations = {
            key: name for key, name in names.items() if all(key is not one.key for one in announcements)
        }
        self.shape = shape
        self.initial: dict[Expr, Expr] = {}  # of every variable but the deal's
        self.history: list[Expr] = []  # counts over the past and snapshots, which the rules call for
        seats, deck, points = range(shape.players), shape.deck.mask, shape.all_points.high
        last_seat = shape.players - 1

        self.dealt = [x.set_variable(f"dealt_{seat}", deck) for seat in seats]
        self.kitty = x.set_variable("kitty", deck)
        self.stock = self._add(x.set_variable("stock", deck), self.kitty)  # the kitty, while it lies there
        self.hands = [self._add(x.set_variable(f"hand_{seat}", deck), self.dealt[seat]) for seat in seats]
        self.turn = self.integer("turn", 0, last_seat, last_seat)

        self.passed = [self.flag(f"passed_{seat}") for seat in seats]
        self.passes = self.integer("passes", 0, limits.AUCTION_COUNT)
        self.passes_in_a_row = self.integer("passes_in_a_row", 0, limits.AUCTION_COUNT)
        self.bids_made = self.integer("bids_made", 0, limits.AUCTION_COUNT)
        # During the auction these three hold the standing bid.
        self.napoleon = self.integer("napoleon", NOBODY, last_seat)
        self.bid = self.integer("bid", 0, max(points, 1))
        self.trump = self.integer("trump", 0, NO_SUIT, NO_SUIT)

        self.called = self.cards("called", single=True)
        self.adjutant = self.integer("adjutant", NOBODY, last_seat)
        self.discards = self.cards("discards")
        self.discarded_points = self.integer("discarded_points", 0, points)

        self.trick_number = self.integer("trick_number", 1, shape.hand_size + 1)
        self.leader = self.integer("leader", 0, last_seat)
        self.backward = self.flag("backward")
        self.position = self.integer("position", 0, shape.players)  # how many cards are on the table
        self.table = [self.cards(f"table_{place}", single=True) for place in seats]
        self.named_suit = self.integer("named_suit", 0, NO_SUIT, NO_SUIT)
        self.played = self.cards("played")
        # Counters beside the sets, since counting over sets stalls a solver.
        self.points_taken = [self.integer(f"points_taken_{seat}", 0, points) for seat in seats]
        self.takers = [self.integer(f"taker_{n + 1}", NOBODY, last_seat) for n in range(shape.hand_size)]
        named = declarations.items()
        self.declared = {key: [self.flag(f"declared_{name}_{seat}") for seat in seats] for key, name in named}
        self.declared_now = {key: self.flag(f"in_trick_{name}") for key, name in declarations.items()}
        self.said = {one.key: self._said(one, names[one.key]) for one in announcements}
        self.ending = self.integer("ending", UNFINISHED, REDEAL)
        self.taken = [x.set_variable(f"taken_{seat}", deck) for seat in seats]  # kept only if rules read them
        self.first_copies: dict[Expr, Expr] = {}  # of a variable that a later phase rewrites: its first value
        # What the players are shown. A phase puts a variable here if some rule speaks of it.
        self.kitty_shown, self.discards_shown, self.face_down = FALSE, EMPTY, EMPTY
        self.discards_told = x.number(NOBODY)

        self.hand_on_turn = x.select(self.turn, self.hands, EMPTY)
        self.hand = x.set_variable("hand", deck)  # stands for it, where the seat does not matter

        # What a move says. A pass is an offer of 0 with no trump, and volunteering an offer of 1.
        self.offer = x.integer("offer", 0, self.bid.high if shape.has_bids else 1)
        self.offer_trump = x.integer("offer_trump", 0, NO_SUIT)
        self.card = x.set_variable("card", deck, single=True)
        self.naming = x.integer("naming", 0, NO_SUIT)
        self.declaring = {key: x.flag(f"declaring_{name}") for key, name in declarations.items()}

    def _add(self, variable: Expr, initial: Expr) -> Expr:
        self.initial[variable] = initial
        return variable

    def integer(self, name: str, low: int, high: int, initial: int | None = None) -> Expr:
        return self._add(x.integer(name, int(low), int(high)), x.number(low if initial is None else initial))

    def _said(self, announcement: Announcement, name: str) -> Spoken:
        kind, speaker = announcement.kind, announcement.speaker
        most, name = (
            highest_code(kind, self.shape.players, self.shape.all_points.high),
            f"{name}_{kind}_{speaker}",
        )
        speakers = self.seats if speaker is Speaker.PLAYERS else [0]
        codes = [self.integer(f"said_{name}_{seat}", 0, most) for seat in speakers]
        return Spoken(announcement, name, codes, x.integer(f"saying_{name}", 0, most))

    def remembering(self, variable: Expr, initial: Expr | None = None) -> Expr:
        """Adds a history variable."""
        if variable not in self.initial:
            self.history.append(self._add(variable, initial or x.constant(variable.kind, variable.low)))
        return variable

    def flag(self, name: str) -> Expr:
        return self._add(x.flag(name), FALSE)

    def cards(self, name: str, *, single: bool = False) -> Expr:
        return self._add(x.set_variable(name, self.shape.deck.mask, single=single), EMPTY)

    @property
    def seats(self) -> range:
        return range(self.shape.players)

    @property
    def trick(self) -> Expr:
        return x.union(*self.table)

    @property
    def zones(self) -> list[Expr]:
        """Each card of the deck is in just one of them."""
        return [*self.hands, self.stock, self.discards, *self.table, self.played]

    @property
    def declared_flags(self) -> list[Expr]:
        return [flag for by_seat in self.declared.values() for flag in by_seat]

    @property
    def said_codes(self) -> list[Expr]:
        return [code for one in self.said.values() for code in one.codes]

    def points_in(self, held: Expr) -> Expr:
        return points_in(held, self.shape.worths)

    def after(self, seat: Expr, steps: int = 1) -> Expr:
        """That many seats up."""
        players = self.shape.players
        return x.select(seat, [x.number((one + steps) % players) for one in self.seats], x.number(NOBODY))

    def seat_at(self, place: int) -> Expr:
        """Who plays this card of the trick."""
        return x.if_(self.backward, self.after(self.leader, -place), self.after(self.leader, place))

    def played_by(self, card: Expr) -> Expr:
        """Who played the first of these cards to the trick."""
        seat = x.number(NOBODY)
        for place in reversed(self.seats):
            seat = x.if_(x.meets(self.table[place], card), self.seat_at(place), seat)
        return seat

    def holder(self, held: Expr) -> Expr:
        """Who was dealt all of these cards."""
        seat = x.number(NOBODY)
        for one in reversed(self.seats):
            seat = x.if_(x.and_(x.some(held), x.within(held, self.dealt[one])), x.number(one), seat)
        return seat

    @property
    def points_left(self) -> Expr:
        gone = x.total([*self.points_taken, self.discarded_points])
        return x.maximum(x.subtract(self.shape.all_points, gone), x.ZERO)

    @property
    def is_offer(self) -> Expr:
        """Whether `offer` and `offer_trump` spell a move at all."""
        no_trump = x.is_(self.offer_trump, NO_SUIT)
        if not self.shape.has_bids:
            return no_trump
        return x.and_(x.at_most(self.offer, self.shape.all_points), x.implies(x.is_(self.offer, 0), no_trump))
