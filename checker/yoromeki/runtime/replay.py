"""Referees a recorded game."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from yoromeki.flow.moves import Move, Moves
from yoromeki.flow.transitions import OVER
from yoromeki.ir.evaluate import Position, Values
from yoromeki.ir.state import REDEAL, UNFINISHED
from yoromeki.messages import Text
from yoromeki.model.definitions import Rule
from yoromeki.model.vocabulary import Outcome
from yoromeki.runtime.explanation import explain
from yoromeki.runtime.game import Game, Table
from yoromeki.runtime.records import Record

ENDINGS: dict[int, str] = {Outcome.NAPOLEON_WINS: "napoleon", Outcome.ALLIES_WIN: "allies"}
ENDINGS |= {Outcome.DRAW: "draw", REDEAL: "redeal", UNFINISHED: "unfinished"}
NO_RESULT = ("redeal", "unfinished")


class Objection(NamedTuple):
    reason: Text
    rules: tuple[Rule, ...] = ()


class Replay(NamedTuple):
    record: Record
    game: Game
    illegal: int | None = None  # the index of the first bad move
    objection: Objection | None = None

    @property
    def ending(self) -> str:
        return ENDINGS[self.game.values[self.game.state.ending]]

    @property
    def played_out(self) -> bool:
        return self.ending not in NO_RESULT

    @property
    def points(self) -> int:
        return self.game.position.of(self.game.system.flow.result.points)

    @property
    def scores(self) -> list[int] | None:
        result, value = self.game.system.flow.result, self.game.position.of
        return [value(score) for score in result.scores] if value(result.has_scores) else None

    @property
    def reply(self) -> dict[str, Any]:
        """To a `game` request, where no trouble shows."""
        if self.illegal is not None:
            return {"illegal": self.illegal}
        counted = {"points": self.points, "scores": self.scores} if self.played_out else {}
        return {"outcome": self.ending, **counted}


def replay(table: Table, record: Record) -> Replay:
    game = table.deal(record.hands, record.kitty)
    for index, move in enumerate(record.moves):
        if game.troubles:
            break
        steps = len(game.trail)
        if objection := attempt(game, move):
            return Replay(record, game.rewound(steps), index, objection)
    return Replay(record, game)


def attempt(game: Game, move: Move) -> Objection | None:
    """Makes the move, unless something speaks against it."""
    if game.at == OVER:
        return Objection(Text("replay.game_over"))
    moves = game.transition.moves
    assert moves
    if not moves.fits(move):
        return Objection(Text("replay.wrong_kind", due=moves.due()))
    if reason := moves.objection(move, game.values):
        return Objection(reason)
    steps, wanted = moves.spelling(move), moves.steps_left(game.values)
    for parameters in steps if len(steps) <= wanted else ():
        if not game.make(parameters):
            return _objection(game, moves, game.values | parameters)
        if game.troubles:  # only here is a short move a whole one
            return None
    miscount = len(steps) != wanted
    return Objection(Text("replay.discard_count", found=len(steps), wanted=wanted)) if miscount else None


def _objection(game: Game, moves: Moves, values: Values) -> Objection:
    checks, position = game.transition.checks, Position(values)
    for asked in explain(checks, position):
        if rules := asked.about_move(values.get(game.state.card, 0), allowing=False):
            return Objection(Text("replay.forbidden"), tuple(rules))
    reason, question = moves.refusal(values)
    behind = explain(checks, position, question) if question else []
    return Objection(reason, tuple(rule for asked in behind for rule in asked.rules))


def seizures(game: Game, position: Position, taker: int) -> Iterator[tuple[int, int, list[Rule]]]:
    """After that trick: each seat that gets cards from another's pile, the cards, and by which rules."""
    step, s = game.system.flow.asking("winner"), game.state
    for asked in explain(step.checks, position, "seizes"):
        seat = position.of(asked.ask.player or s.turn)
        had = position.of(s.taken[seat]) | position.of(s.trick) * (seat == taker)
        if gained := position.of(step.updates[s.taken[seat]]) & ~had:
            yield seat, gained, asked.rules
