"""Game records, to and from JSON."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from yoromeki import cards, fields
from yoromeki.cards import NO_SUIT
from yoromeki.diagnostics import refusal
from yoromeki.flow.system import System
from yoromeki.ir.state import At, State
from yoromeki.messages import quoted
from yoromeki.model.definitions import Key, Model
from yoromeki.model.names import lookup
from yoromeki.model.vocabulary import Phase
from yoromeki.runtime.game import Game, Step
from yoromeki.spelling import fold

FORMAT = 1
OFFERS = ("bid", "pass", "volunteer")
KIND_AT = {At.CHOOSE: "chosen", At.CALL: "call", At.DISCARD: "discard", At.PLAY: "play"}
KINDS = (*OFFERS, *KIND_AT.values())


class Move(NamedTuple):
    kind: str
    seat: int  # for `chosen`, the seat that chance picked
    points: int = 0  # of a bid
    suit: int = NO_SUIT  # the trump of a bid, or the suit named with a card
    cards: tuple[int, ...] = ()
    declare: tuple[Key, ...] = ()

    def to_json(self) -> dict[str, Any]:
        if self.kind == "chosen":
            return {"chosen": self.seat}
        said: dict[str, Any] = {"seat": self.seat, self.kind: True}
        if self.kind == "bid":
            return said | {"bid": self.points, "trump": cards.suit_code(self.suit)}
        if self.cards:
            codes = [cards.code(card) for card in self.cards]
            said[self.kind] = codes if self.kind == "discard" else codes[0]
        if self.suit != NO_SUIT:
            said["named_suit"] = cards.suit_code(self.suit)
        if names := [key.name for key in self.declare]:
            said["declare"] = names if len(names) > 1 else names[0]
        return said


class Record(NamedTuple):
    hands: tuple[int, ...]
    kitty: int
    moves: tuple[Move, ...]

    def up_to(self, index: int | None) -> "Record":
        """With the moves before that one."""
        return self._replace(moves=self.moves[:index])

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "hands": [cards.codes(hand) for hand in self.hands],
            "kitty": cards.codes(self.kitty),
            "moves": [move.to_json() for move in self.moves],
        }


def read_record(data: object, system: System) -> Record:
    record = fields.an_object(data, "game")
    if (found := fields.a_number(record.get("format", FORMAT), "format")) != FORMAT:
        raise refusal("records.format", found=found, known=FORMAT)
    hands, kitty = read_deal(record, system)
    return Record(hands, kitty, read_moves(fields.required(record, "moves"), "moves", system.model))


def read_deal(record: dict[str, Any], system: System) -> tuple[tuple[int, ...], int]:
    shape = system.state.shape
    listed = fields.a_list(fields.required(record, "hands"), "hands")
    if len(listed) != shape.players:
        raise refusal("records.players", found=len(listed), wanted=shape.players)
    hands = [fields.some_cards(hand, f"hands[{seat}]") for seat, hand in enumerate(listed)]
    kitty = fields.some_cards(record.get("kitty", []), "kitty")
    for seat, hand in enumerate(hands):
        if len(hand) != shape.hand_size:
            raise refusal("records.hand_size", seat=seat, found=len(hand), wanted=shape.hand_size)
    present = fields.distinct_in_deck((card for held in (*hands, kitty) for card in held), shape.deck.value)
    if missing := shape.deck.value & ~present:
        raise refusal("records.cards_missing", cards=cards.show_cards(missing))
    return tuple(map(sum, hands)), sum(kitty)


def read_moves(data: object, place: str, model: Model) -> tuple[Move, ...]:
    return tuple(
        read_move(move, f"{place}[{index}]", model) for index, move in enumerate(fields.a_list(data, place))
    )


def read_move(data: object, place: str, model: Model) -> Move:
    move = fields.an_object(data, place)
    kinds = [kind for kind in KINDS if move.get(kind) is not None and move[kind] is not False]
    if len(kinds) != 1:
        raise refusal("records.one_kind", place=place, kinds=quoted(KINDS, alternatives=True))
    kind, here = kinds[0], f"{place}.{kinds[0]}"
    if kind == "chosen":
        return Move(kind, fields.a_number(move[kind], here))
    seat = fields.a_number(fields.required(move, "seat", place), f"{place}.seat")
    result = Move(kind, seat, declare=read_declarations(move.get("declare"), f"{place}.declare", model))
    if kind in ("pass", "volunteer"):
        if move[kind] is not True:
            raise fields.wrong(here, move[kind], "true")
        return result
    if kind == "bid":
        trump = fields.a_suit(fields.required(move, "trump", place), f"{place}.trump")
        return result._replace(points=fields.a_number(move[kind], here), suit=trump)
    held = fields.some_cards(move[kind], here) if kind == "discard" else [fields.a_card(move[kind], here)]
    if kind == "play" and move.get("named_suit") is not None:
        result = result._replace(suit=fields.a_suit(move["named_suit"], f"{place}.named_suit"))
    return result._replace(cards=tuple(held))


def read_declarations(data: object, place: str, model: Model) -> tuple[Key, ...]:
    names = [] if data is None else data if isinstance(data, list) else [data]
    if not all(isinstance(name, str) for name in names):
        raise fields.wrong(place, data, "names")
    return tuple(lookup(model.names, "declaration", fold(str(name))) for name in names)


def moves_of(history: Iterable[Step], state: State) -> list[Move]:
    moves: list[Move] = []
    for taken in history:
        if taken.transition.parameters:
            move = move_of(taken, state)
            if move.kind == "discard" and moves[-1].kind == "discard":
                move = move._replace(cards=moves.pop().cards + move.cards)
            moves.append(move)
    return moves


def move_of(taken: Step, state: State) -> Move:
    at, value = taken.transition.at, taken.position.of
    if at is At.CHOOSE:
        return Move("chosen", value(state.chosen))
    seat = value(state.turn)
    if at is At.BID:
        if value(state.offer) and Phase.AUCTION in state.shape.phases:
            return Move("bid", seat, value(state.offer), value(state.offer_trump))
        return Move("volunteer" if value(state.offer) else "pass", seat)
    move = Move(KIND_AT[at], seat, cards=(value(state.card),))
    if at is not At.PLAY:
        return move
    named = NO_SUIT if value(state.position) else value(taken.transition.updates[state.named_suit])
    return move._replace(
        suit=named, declare=tuple(key for key, flag in state.declaring.items() if value(flag))
    )


def record_of(game: Game) -> Record:
    state = game.state
    hands = tuple(game.values[dealt] for dealt in state.dealt)
    return Record(hands, game.values[state.kitty], tuple(moves_of(game.history, state)))
