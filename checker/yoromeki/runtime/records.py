"""Game records, to and from JSON."""

from collections.abc import Container, Iterator
from typing import Any, NamedTuple

from yoromeki import cards, fields
from yoromeki.diagnostics import refusal
from yoromeki.flow.flow import KINDS
from yoromeki.flow.moves import Move
from yoromeki.flow.system import System
from yoromeki.flow.transitions import AT
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import Expr
from yoromeki.ir.state import State
from yoromeki.messages import quoted
from yoromeki.model.definitions import Model
from yoromeki.runtime.game import Game

FORMAT = 1
WITH_ANNOUNCEMENTS = 2


class Record(NamedTuple):
    hands: tuple[int, ...]
    kitty: int
    moves: tuple[Move, ...]

    def up_to(self, index: int | None) -> "Record":
        """With the moves before that one."""
        return self._replace(moves=self.moves[:index])

    def to_json(self) -> dict[str, Any]:
        hands, moves = [*map(cards.codes, self.hands)], [move.to_json() for move in self.moves]
        version = WITH_ANNOUNCEMENTS if any(move.announcement for move in self.moves) else FORMAT
        return {"format": version, "hands": hands, "kitty": cards.codes(self.kitty), "moves": moves}


def read_record(data: object, system: System) -> Record:
    record = fields.an_object(data, "game")
    if (found := fields.a_number(record.get("format", FORMAT), "format")) not in (FORMAT, WITH_ANNOUNCEMENTS):
        raise refusal("records.format", found=found, known=WITH_ANNOUNCEMENTS)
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
    listed = enumerate(fields.a_list(data, place))
    return tuple(read_move(move, f"{place}[{index}]", model) for index, move in listed)


def read_move(data: object, place: str, model: Model) -> Move:
    move = fields.an_object(data, place)
    kinds = [kind for name, kind in KINDS.items() if move.get(name) is not None and move[name] is not False]
    if kinds[1:] == [KINDS["say"]]:  # in format 1, a field of that name was the author's own
        kinds.pop()
    if len(kinds) != 1:
        raise refusal("records.one_kind", place=place, kinds=quoted(KINDS, alternatives=True))
    return kinds[0].read(move, place, model)


def moves_of(game: Game, steps: int | None = None) -> list[Move]:
    """Of that many of its steps. A move may take several, as the discards do."""
    moves: list[Move] = []
    unfinished = False
    for values in game.trail[:steps]:
        if kind := game.table.transitions[values[AT]].moves:
            move = kind.move(values)
            moves.append(move._replace(cards=moves.pop().cards + move.cards) if unfinished else move)
            unfinished = kind.steps_left(values) > 1
    return moves


def first_steps(game: Game) -> list[int]:
    """How many steps come before each of its moves."""
    waiting = ((index, game.table.transitions[values[AT]].moves) for index, values in enumerate(game.trail))
    left = {index: moves.steps_left(game.trail[index]) for index, moves in waiting if moves}
    return [index for index in left if left.get(index - 1, 1) == 1]


def is_in_mid_move(game: Game) -> bool:
    last = game.table.transitions[game.trail[-1][AT]].moves if game.trail else None
    return bool(last and last.steps_left(game.trail[-1]) > 1)


def record_of(game: Game) -> Record:
    state = game.state
    hands = tuple(game.values[dealt] for dealt in state.dealt)
    return Record(hands, game.values[state.kitty], tuple(moves_of(game)))


def said_in_position(
    state: State, position: Position, among: Container[Expr] | None = None
) -> Iterator[Move]:
    """The announcements that have been made, as far as the position knows them."""
    napoleon = max(position.of(state.napoleon), 0) if position.has(state.napoleon) else 0
    for announcement, _, codes, _ in state.said.values():
        for seat, code in enumerate(codes):
            if (among is None or code in among) and position.has(code) and position.of(code):
                yield Move(
                    KINDS["say"],
                    seat if codes[1:] else napoleon,
                    position.of(code),
                    announcement=announcement,
                )
