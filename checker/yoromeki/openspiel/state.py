"""A state of OpenSpiel: chance deals one card at a time, and then the engine's game begins."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import pyspiel

from yoromeki.cards import CODES
from yoromeki.openspiel.actions import Actions

LONGEST_GAME = 1024  # moves. Rules may let an auction go on for ever, and OpenSpiel needs an end.
_MORE_SEEDS = 8
REGISTERED: dict[str, Actions] = {}  # by the game's name


class _Progress:
    """OpenSpiel copies and pickles a state's attributes. This one does both cheaply."""

    def __init__(self, name: str, dealt: tuple[int, ...] = (), record: object = None) -> None:
        self.name, self.actions, self.dealt = name, REGISTERED[name], dealt
        self.game = self.actions.engine.Game.from_record(record) if record else None

    def __deepcopy__(self, memo: object) -> "_Progress":
        twin = _Progress(self.name, self.dealt)
        twin.game = self.game and self.game.copy()
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return _Progress, (self.name, self.dealt, self.game and self.game.to_record())

    def hand(self, seat: int) -> list[str]:
        size = self.actions.engine.HAND_SIZE
        return [CODES[card] for card in sorted(self.dealt[seat * size : (seat + 1) * size])]

    @property
    def undealt(self) -> list[int]:
        return sorted({*self.actions.engine.IN_DECK} - {*self.dealt})

    def deal(self, card: int) -> None:
        engine = self.actions.engine
        self.dealt += (card,)
        if len(self.dealt) == engine.PLAYERS * engine.HAND_SIZE:
            hands = [*map(self.hand, range(engine.PLAYERS))]
            self.game = engine.Game.from_deal(hands, [CODES[one] for one in self.undealt])


class State(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: pyspiel.Game, name: str) -> None:
        super().__init__(game)
        self._progress = _Progress(name)

    def view(self, seat: int) -> dict[str, Any]:
        """The engine's. While the cards are dealt, it has only `seat` and `hand`."""
        game = self._progress.game
        return game.view(seat) if game else {"seat": seat, "hand": self._progress.hand(seat)}

    def is_terminal(self) -> bool:
        game = self._progress.game
        return bool(game and (not game.due or len(game._acts) >= LONGEST_GAME))

    def current_player(self) -> int:
        game = self._progress.game
        if self.is_terminal():
            return int(pyspiel.PlayerId.TERMINAL)
        return int(pyspiel.PlayerId.CHANCE if not game or game.turn is None else game.turn)

    def _legal_actions(self, player: int) -> list[int]:
        game = self._progress.game
        return (
            sorted(map(self._progress.actions.number, game.legal_moves())) if game else self._progress.undealt
        )

    def chance_outcomes(self) -> list[tuple[int, float]]:
        outcomes = self._legal_actions(pyspiel.PlayerId.CHANCE)
        return [(one, 1 / len(outcomes)) for one in outcomes]

    def _move(self, player: int, action: int) -> Any:
        game, actions = self._progress.game, self._progress.actions
        if player >= 0:
            return actions.move(action, player)
        return (
            next((move for move in game.legal_moves() if actions.number(move) == action), action)
            if game
            else action
        )

    def _apply_action(self, action: int) -> None:
        if game := self._progress.game:
            game.apply(self._move(self.current_player(), action))
        elif action in self._progress.undealt:
            self._progress.deal(action)
        else:
            raise ValueError(f"card {action} cannot be dealt")

    def _action_to_string(self, player: int, action: int) -> str:
        is_dealing = player < 0 and not self._progress.game and action < len(CODES)
        return CODES[action] if is_dealing else json.dumps(self._move(player, action))

    def returns(self) -> list[float]:
        """The scores; or where the rules have none, 1 for the side that won and -1 for the other."""
        game = self._progress.game
        result = game.result() if game else {}
        if result.get("scores") is not None:
            return [*map(float, result["scores"])]
        if result.get("outcome") not in ("napoleon", "allies"):
            return [0.0] * int(self.num_players())
        return [0.0 if not side else 1.0 if side == result["outcome"] else -1.0 for side in result["sides"]]

    def _fitted(self, player: int, uniform: Callable[[], float]) -> Any:
        """The view is of a real game, so a search that fails is worth another seed."""
        engine, view = self._progress.actions.engine, self.view(player)
        for _ in range(_MORE_SEEDS):
            with suppress(engine.BadInput):
                return engine.Game.from_view(view, int(uniform() * 0xFFFFFFFF))
        return engine.Game.from_view(view, int(uniform() * 0xFFFFFFFF))

    def resample_from_infostate(self, player: int, uniform: Callable[[], float]) -> "State":
        progress, actions, state = self._progress, self._progress.actions, self.get_game().new_initial_state()
        if progress.game:
            fitted = self._fitted(player, uniform)
            history = [CODES.index(code) for hand in fitted.to_record()["hands"] for code in hand]
            history += map(actions.number, fitted._acts)
        else:
            own = [CODES.index(code) for code in progress.hand(player)]
            others = sorted({*actions.engine.IN_DECK} - {*own}, key=lambda _: uniform())
            seats = (place // actions.engine.HAND_SIZE for place in range(len(progress.dealt)))
            history = [(own if seat == player else others).pop() for seat in seats]
        for action in history:
            state.apply_action(action)
        assert isinstance(state, State)
        return state

    def __str__(self) -> str:
        game = self._progress.game
        return json.dumps(game.to_record() if game else [CODES[card] for card in self._progress.dealt])
