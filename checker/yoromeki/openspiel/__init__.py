"""Proved rules as a game of OpenSpiel, played by their Python engine. It needs the extra `openspiel`."""

import hashlib
from collections.abc import Mapping
from types import ModuleType

import pyspiel

from yoromeki.engines import engine_source
from yoromeki.flow.system import System
from yoromeki.openspiel.actions import Actions
from yoromeki.openspiel.observing import Observer
from yoromeki.openspiel.state import LONGEST_GAME, REGISTERED, State


def game_of(system: System) -> pyspiel.Game:
    """Its name comes from the rules, so another process that has made it can read its serialised states."""
    source = engine_source(system, "python", "en")
    name = f"yoromeki_{hashlib.sha256(source.encode()).hexdigest()[:12]}"
    if name not in REGISTERED:
        engine = ModuleType(name)
        exec(compile(source, name, "exec"), vars(engine))
        REGISTERED[name] = Actions(engine)
        _register(name, system)
    return pyspiel.load_game(name)


def _register(name: str, system: System) -> None:
    actions, kinds, scores = REGISTERED[name], pyspiel.GameType, system.flow.result.scores
    kind = kinds(
        short_name=name,
        long_name=system.model.name.say("en"),
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=len(scores),
        min_num_players=len(scores),
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
    )
    sizes = pyspiel.GameInfo(
        num_distinct_actions=actions.count,
        max_chance_outcomes=actions.most_by_chance,
        num_players=len(scores),
        min_utility=min(-1, *(score.low for score in scores)),
        max_utility=max(1, *(score.high for score in scores)),
        utility_sum=None,
        max_game_length=LONGEST_GAME,
    )

    class Game(pyspiel.Game):  # type: ignore[misc]
        def __init__(self, parameters: Mapping[str, object] | None = None) -> None:
            super().__init__(kind, sizes, parameters or {})

        def new_initial_state(self) -> State:
            return State(self, name)

        def make_py_observer(
            self, wanted: pyspiel.IIGObservationType | None = None, parameters: object = None
        ) -> Observer:
            if wanted and not (
                wanted.public_info and wanted.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
            ):
                raise ValueError("only the view of one player can be observed")
            return Observer(actions.engine, has_tensor=not (wanted and wanted.perfect_recall))

    pyspiel.register_game(kind, Game)
