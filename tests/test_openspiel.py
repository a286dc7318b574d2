"""Rules as games of OpenSpiel, under its own tests and its own bot."""

import json
from random import Random

import numpy
import pytest

from helpers import rules_from
from test_engine_choices import SHOWING
from yoromeki import api

pyspiel = pytest.importorskip("pyspiel")

SMALL = """
ruleset "Small" extends simple
replace let hand_size = 2
replace let deck = kings + aces
declaration luck of suit for table before volunteering
rule any_luck: may declare luck
"""


@pytest.mark.parametrize(
    "rules",
    [
        lambda: api.load("standard", ["adjutant_betrayal", "joker_calls_suit"], {"jokers": 1}),
        lambda: rules_from(SMALL),
        pytest.param(lambda: api.load("mighty"), marks=pytest.mark.slow),
        pytest.param(lambda: api.load("catalogue", SHOWING, {"jokers": 2}), marks=pytest.mark.slow),
    ],
    ids=["standard", "small", "mighty", "showing"],
)
def test_its_random_simulation_passes(rules):
    pyspiel.random_sim_test(rules().openspiel(), num_sims=2, serialize=True, verbose=False)


def test_its_bot_plays_a_whole_game():
    from open_spiel.python.algorithms import ismcts, mcts

    rules, rng = api.load("standard"), numpy.random.RandomState(0)
    game = rules.openspiel()
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 4, 8, random_state=rng)
    state = game.new_initial_state()
    while not state.is_terminal():
        state.apply_action(
            bot.step(state) if state.current_player() == 0 else rng.choice(state.legal_actions())
        )
    assert rules.answer({"ask": "game", "game": json.loads(str(state))})["scores"] == state.returns()


def test_a_state_drawn_again_looks_the_same_to_that_player_alone():
    state, rng, moved = api.load("standard").openspiel().new_initial_state(), Random(0), 0
    while not state.is_terminal():
        if state.move_number() % 9 == 0:
            other = state.resample_from_infostate(1, rng.random)
            assert other.information_state_string(1) == state.information_state_string(1)
            assert other.observation_tensor(1) == state.observation_tensor(1)
            assert len(other.history()) == len(state.history())
            moved += other.observation_tensor(2) != state.observation_tensor(2)
        state.apply_action(rng.choice(state.legal_actions()))
    assert moved >= 8


def test_rules_that_are_not_proved_make_no_game():
    with pytest.raises(api.NotProved):
        api.load("simple_as_told").openspiel()
