"""Kinds of move: their JSON, their words, and how they spell a transition's parameters."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, Literal, NamedTuple

from yoromeki import cards, fields
from yoromeki.cards import NO_SUIT
from yoromeki.diagnostics import refusal
from yoromeki.ir import compiler
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Values
from yoromeki.ir.expr import EMPTY, Expr
from yoromeki.ir.sayings import TRUMPS, code_of, meaning
from yoromeki.ir.state import Spoken, State
from yoromeki.messages import Speakable, Text
from yoromeki.model.definitions import Announcement, Key, Model
from yoromeki.model.names import lookup
from yoromeki.model.vocabulary import NOBODY, Speaker, Type
from yoromeki.spelling import fold

Json = dict[str, Any]
_MOST_READ = 999  # a greater value is no move that could be illegal, but a malformed one


class Kind(NamedTuple):
    """In JSON, a move has its value under the kind's name. A move whose value is a seat is chance's."""

    name: str
    value: Literal["true", "count", "seat", "card", "cards", "value"]
    suit: str = ""  # the field of a suit that goes with it. A count needs one.

    def read(self, said: Json, place: str, model: Model) -> "Move":
        value, here = said[self.name], f"{place}.{self.name}"
        if self.value == "value":
            return _read_saying(self, said, place, model)
        if self.value == "seat":
            return Move(self, fields.a_number(value, here))
        seat = fields.a_number(fields.required(said, "seat", place), f"{place}.seat")
        move = Move(self, seat, declare=read_declarations(said.get("declare"), f"{place}.declare", model))
        if self.value == "true" and value is not True:
            raise fields.wrong(here, value, "true")
        if self.value in ("card", "cards"):
            held = fields.some_cards(value, here) if self.value == "cards" else [fields.a_card(value, here)]
            move = move._replace(cards=tuple(held))
        if self.value == "count" or (self.suit and said.get(self.suit) is not None):
            suit = fields.a_suit(fields.required(said, self.suit, place), f"{place}.{self.suit}")
            move = move._replace(suit=suit)
        return move._replace(points=fields.a_number(value, here)) if self.value == "count" else move


class Move(NamedTuple):
    kind: Kind
    seat: int  # for a move of chance, the seat that it picked
    points: int = 0  # of a bid, or the code of an announcement's value
    suit: int = NO_SUIT  # the trump of a bid, or the suit named with a card
    cards: tuple[int, ...] = ()
    declare: tuple[Key, ...] = ()
    announcement: Announcement | None = None

    @property
    def is_chance(self) -> bool:
        return self.kind.value == "seat" or bool(
            self.announcement and self.announcement.speaker is Speaker.TABLE
        )

    def to_json(self) -> Json:
        name, form, suit = self.kind
        if form == "seat":
            return {name: self.seat}
        if one := self.announcement:
            seat = {} if self.is_chance else {"seat": self.seat}
            return seat | {name: one.name, "value": saying_json(one.kind, self.points)}
        codes = [cards.code(card) for card in self.cards]
        value = codes[0] if form == "card" else codes if form == "cards" else form == "true" or self.points
        said: Json = {"seat": self.seat, name: value}
        if form == "count" or self.suit != NO_SUIT:
            said[suit] = cards.suit_code(self.suit)
        if names := [key.name for key in self.declare]:
            said["declare"] = names if len(names) > 1 else names[0]
        return said

    def words(self) -> Text:
        if one := self.announcement:
            key = (
                "table"
                if self.is_chance
                else "no"
                if not self.points
                else "yes"
                if one.kind is Type.TRUTH
                else "value"
            )
            return Text(
                f"replay.say_{key}", seat=self.seat, name=one.name, value=saying_words(one.kind, self.points)
            )
        shown = " ".join(map(cards.show_card, self.cards))
        bid = bid_words(self.points, self.suit)
        return Text(f"replay.move_{self.kind.name}", seat=self.seat, cards=shown, bid=bid)


def suit_words(suit: int) -> Speakable | str:
    return Text("words.none") if suit == NO_SUIT else cards.SUIT_SIGNS[suit]


def bid_words(count: int, trump: int) -> Text:
    key = "position.bid_no_trump" if trump == NO_SUIT else "position.bid"
    return Text(key, count=count, trump=suit_words(trump))


def _meaning(kind: Type, code: int) -> list[int]:
    return [term.value for term in meaning(kind, x.number(code))]


def spelt_codes(said: Spoken) -> list[int]:
    """Those that can be written as a move."""
    codes = range(said.saying.high + 1)
    return [
        code for code in codes if not code or said.announcement.kind is not Type.CONTRACT or code >= TRUMPS
    ]


def saying_json(kind: Type, code: int) -> object:
    value, *trump = _meaning(kind, code)
    if kind in (Type.TRUTH, Type.NUMBER):
        return bool(value) if kind is Type.TRUTH else value
    if not code or kind is Type.PLAYER:
        return value if code else None
    if kind is Type.CONTRACT:
        return {"bid": value, "trump": cards.suit_code(*trump)}
    return cards.code(value) if kind is Type.CARDS else cards.suit_code(value)


def saying_words(kind: Type, code: int) -> Speakable | str:
    value, *trump = _meaning(kind, code)
    if kind in (Type.TRUTH, Type.NUMBER):
        return str(value) if kind is Type.NUMBER else Text("words.yes" if value else "words.no")
    if not code or kind is Type.PLAYER:
        return Text("position.seat", seat=value) if code else Text("words.none")
    if kind is Type.CONTRACT:
        return bid_words(value, *trump)
    return cards.show_card(value) if kind is Type.CARDS else suit_words(value)


def _read_code(kind: Type, value: object, place: str) -> int:
    if value is None or value is False:
        return 0
    match kind:
        case Type.TRUTH if value is not True:
            raise fields.wrong(place, value, "truth")
        case Type.CONTRACT:
            said = fields.an_object(value, place)
            count = fields.a_number(fields.required(said, "bid", place), f"{place}.bid", (1, _MOST_READ))
            return code_of(
                kind, count, fields.a_suit(fields.required(said, "trump", place), f"{place}.trump")
            )
        case Type.CARDS | Type.SUIT:
            return code_of(kind, (fields.a_card if kind is Type.CARDS else fields.a_suit)(value, place))
    return 1 if kind is Type.TRUTH else code_of(kind, fields.a_number(value, place, (0, _MOST_READ)))


def _read_saying(kind: Kind, said: Json, place: str, model: Model) -> "Move":
    if not isinstance(name := said[kind.name], str):
        raise fields.wrong(f"{place}.{kind.name}", name, "name")
    if not (one := {one.name: one for one in model.announcements.values()}.get(fold(name))):
        lookup(model.names, "declaration", fold(name))
        raise refusal("records.not_said", name=name)
    has_seat = one.speaker is not Speaker.TABLE
    seat = fields.a_number(fields.required(said, "seat", place), f"{place}.seat") if has_seat else NOBODY
    code = _read_code(one.kind, fields.required(said, "value", place), f"{place}.value")
    return Move(kind, seat, code, announcement=one)


def read_declarations(data: object, place: str, model: Model) -> tuple[Key, ...]:
    names = [] if data is None else data if isinstance(data, list) else [data]
    if not all(isinstance(name, str) for name in names):
        raise fields.wrong(place, data, "names")
    return tuple(lookup(model.names, "declaration", fold(str(name))) for name in names)


class Parameter:
    def __init__(self, variable: Expr, among: Expr = EMPTY) -> None:
        """For a card, `among` is the legal ones."""
        self.variable, self.among, self.legal = variable, among, compiler.value_of(among)

    def domain(self, values: Values) -> Sequence[int]:
        if self.variable.kind == "set":
            return list(cards.each_card(self.legal.run(values)))
        return range(self.variable.low, self.variable.high + 1)


class Moves(ABC):
    """The moves that a transition waits for. `values` is always the state in which one is due."""

    kinds: tuple[Kind, ...]
    parameters: tuple[Parameter, ...]
    steps: Expr | None = None  # if one move takes several steps: the variable that counts them down

    def __init__(self, state: State) -> None:
        self.state = state

    def steps_left(self, values: Values) -> int:
        return values[self.steps] if self.steps else 1

    @abstractmethod
    def move(self, values: Values) -> Move:
        """The one that the parameters among these values spell."""

    @abstractmethod
    def spelling(self, move: Move) -> list[Values]:
        """The parameters for each of its steps."""

    @abstractmethod
    def candidates(self, values: Values, legal: int, rng: Random, *, bold: bool = False) -> Iterator[Values]:
        """Among them is a legal one if there is any. Only a `bold` player bids or declares unforced."""

    def fits(self, move: Move) -> bool:
        """Whether it is a move of this step at all."""
        return move.kind in self.kinds

    def due(self) -> Text:
        return Text(f"replay.due_{self.kinds[0].name}")

    def objection(self, move: Move, values: Values) -> Text | None:
        """What speaks against a move of one of these kinds, whatever the rules say."""
        if move.seat != (turn := values[self.state.turn]):
            return Text("replay.wrong_seat", seat=turn)
        return self.malformed(move)

    def malformed(self, move: Move) -> Text | None:
        """What would speak against it at any turn."""
        for card in move.cards:
            if not card & self.state.shape.deck.value:
                return Text("records.not_in_deck", card=cards.show_card(card))
        for key in move.declare:
            if not self.takes(key) or move.declare.count(key) > 1:
                return Text("replay.no_such_declaration", name=key.name)
        return None

    def takes(self, declaration: Key) -> bool:
        return False

    def refusal(self, values: Values) -> tuple[Text, str]:
        """Why a move is illegal that no rule forbids, and the question behind that, if any."""
        return Text("replay.forbidden"), ""

    def mistakes(self, right: Move, values: Values, legal: int, rng: Random) -> Iterator[tuple[str, Move]]:
        """Moves that a program may wrongly allow in the place of this one, each after its kind of mistake."""
        others = [seat for seat in self.state.seats if seat != right.seat]
        yield "out_of_turn", right._replace(seat=rng.choice(others))


class CardMoves(Moves):
    """The player on turn picks one of the legal cards."""

    def __init__(self, state: State, kind: Kind, legal: Expr) -> None:
        super().__init__(state)
        self.kinds, self.parameters = (kind,), (Parameter(state.card, legal),)

    def move(self, values: Values) -> Move:
        return Move(self.kinds[0], values[self.state.turn], cards=(values[self.state.card],))

    def spelling(self, move: Move) -> list[Values]:
        return [{self.state.card: card} for card in move.cards]

    def candidates(self, values: Values, legal: int, rng: Random, *, bold: bool = False) -> Iterator[Values]:
        while legal:
            legal ^= (card := cards.any_card(legal, rng))
            yield {self.state.card: card}


class HandMoves(CardMoves):
    """The card is one of his own."""

    def refusal(self, values: Values) -> tuple[Text, str]:
        return Text("replay.not_held", card=cards.show_card(values[self.state.card])), ""

    def mistakes(self, right: Move, values: Values, legal: int, rng: Random) -> Iterator[tuple[str, Move]]:
        s = self.state
        yield from super().mistakes(right, values, legal, rng)
        hand = values[s.hands[right.seat]]
        for label, among in (
            ("not_held", sum(values[one] for one in s.hands) - hand),
            ("already_played", values[s.played]),
            ("discarded", values[s.discards]),
            ("forbidden", hand & ~legal & ~sum(right.cards)),
        ):
            if among:
                yield label, right._replace(cards=(cards.any_card(among, rng), *right.cards[1:]), declare=())
