"""Referees a recorded game."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from yoromeki import cards
from yoromeki.cards import NO_SUIT
from yoromeki.ir.asks import LegalAsk
from yoromeki.ir.expr import Expr
from yoromeki.ir.state import REDEAL, UNFINISHED, At
from yoromeki.messages import Text
from yoromeki.model.definitions import GAME_QUESTIONS, Rule
from yoromeki.model.vocabulary import Outcome, Phase
from yoromeki.runtime.game import Game, Table
from yoromeki.runtime.records import KIND_AT, Move, Record

ENDINGS: dict[int, str] = {
    Outcome.NAPOLEON_WINS: "napoleon",
    Outcome.ALLIES_WIN: "allies",
    Outcome.DRAW: "draw",
    REDEAL: "redeal",
    UNFINISHED: "unfinished",
}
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
        before = game.copy()
        if objection := attempt(game, move):
            return Replay(record, before, index, objection)
    return Replay(record, game)


def due(game: Game) -> tuple[str, ...]:
    """The kinds of move that the game waits for."""
    if game.at is At.BID:
        return ("bid" if Phase.AUCTION in game.state.shape.phases else "volunteer", "pass")
    return (KIND_AT[game.at],) if game.at in KIND_AT else ()


def attempt(game: Game, move: Move) -> Objection | None:
    """Makes the move, unless something speaks against it."""
    if objection := _out_of_place(game, move):
        return objection
    wanted = game.values[game.state.to_discard]
    miscount = Objection(Text("replay.discard_count", found=len(move.cards), wanted=wanted))
    if move.kind == "discard" and len(move.cards) > wanted:
        return miscount
    for card in move.cards or ([] if move.kind == "discard" else [0]):
        parameters = parameters_of(game, move, card)
        if not game.allows(parameters):
            return _objection(game, move, parameters)
        game.make(parameters)
        if game.troubles:
            return None
    # A short discard is a whole move only where it stops at a trouble.
    return miscount if game.at is At.DISCARD and move.kind == "discard" else None


def _out_of_place(game: Game, move: Move) -> Objection | None:
    state = game.state
    if game.at is At.OVER:
        return Objection(Text("replay.game_over"))
    if move.kind not in due(game):
        return Objection(Text("replay.wrong_kind", due=Text(f"replay.due_{due(game)[0]}")))
    if move.kind == "chosen":
        return None if move.seat in state.seats else Objection(Text("replay.no_volunteer", seat=move.seat))
    if move.seat != game.turn:
        return Objection(Text("replay.wrong_seat", seat=game.turn))
    if move.kind == "bid" and not 1 <= move.points <= state.shape.all_points.value:
        return Objection(Text("replay.bid_range", most=state.shape.all_points.value))
    for card in move.cards:
        if not card & state.shape.deck.value:
            return Objection(Text("records.not_in_deck", card=cards.show_card(card)))
    for key in move.declare:
        if move.kind != "play" or key not in state.declaring or move.declare.count(key) > 1:
            return Objection(Text("replay.no_such_declaration", name=key.name))
    return None


def parameters_of(game: Game, move: Move, card: int = 0) -> dict[Expr, int]:
    state = game.state
    if move.kind == "chosen":
        return {state.chosen: move.seat}
    if game.at is At.BID:
        return {state.offer: move.points or int(move.kind == "volunteer"), state.offer_trump: move.suit}
    declaring = {flag: int(key in move.declare) for key, flag in state.declaring.items()}
    return {state.card: card, state.naming: move.suit, **declaring}


def _objection(game: Game, move: Move, parameters: Mapping[Expr, int]) -> Objection:
    state, card = game.state, parameters.get(game.state.card, 0)
    if move.kind == "chosen":
        return Objection(Text("replay.no_volunteer", seat=move.seat))
    if move.kind in ("play", "discard") and not card & game.values[state.hands[game.turn]]:
        return Objection(Text("replay.not_held", card=cards.show_card(card)))
    position = game.position.given(parameters)
    for ask in (check.ask for check in game.transition.checks if position.of(check.when)):
        if isinstance(ask, LegalAsk):
            this_move = card if ask.moves.kind == "set" else 1
            if rules := tuple(say.rule for say in ask.says if position.of(say.standing[1]) & this_move):
                return Objection(Text("replay.forbidden"), rules)
    assert move.suit == NO_SUIT, "a move that no rule forbids can only lack its suit"
    naming = [
        check.ask for check in game.transition.checks if check.ask.question is GAME_QUESTIONS["names_suit"]
    ]
    return Objection(
        Text("replay.name_a_suit"),
        tuple(say.rule for ask in naming for say in ask.says if position.of(say.stands)),
    )
