"""Random whole games a second in each engine, beside OpenSpiel's hearts.

Python and TypeScript are compared with hearts driven from Python, and C with hearts in its own C++ rollouts.

Run: pip install ".[test,bench]" && npm ci --prefix tests/node && python tests/bench/engines.py
Each figure is the median of several rounds in CPU time. A machine's speed drifts, so each rate of an
engine is compared with the mean of those of hearts just before and after it.
"""

import random
import statistics
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

import pyspiel

sys.path.insert(0, str(Path(__file__).parent.parent))

from engines import NODE, SCRIPT, call, compile_c, compile_typescript, python_engine
from helpers import FOURTEEN
from yoromeki import api
from yoromeki.engines import engine_source

ROUNDS = int(sys.argv[1]) if sys.argv[1:] else 7
GAMES = 1_500
NODE_GAMES = 100_000
C_GAMES = 200_000
ROLLOUTS = 15_000
TARGETS = {"python": 0.4, "typescript": 5, "c": 3}


def hearts_rate():
    """Chance in hearts is uniform, so it is played by `legal_actions`, which is the quicker way."""
    rules, choice, start = pyspiel.load_game("hearts"), random.Random(0).choice, time.process_time()
    for _ in range(GAMES):
        state = rules.new_initial_state()
        while actions := state.legal_actions():
            state.apply_action(choice(actions))
        state.returns()
    return GAMES / (time.process_time() - start)


def rollout_rate():
    """The search must start after the deal, so hearts deals nothing, though an engine does."""
    rules = pyspiel.load_game("hearts")
    bot = pyspiel.MCTSBot(rules, pyspiel.RandomRolloutEvaluator(ROLLOUTS, 0), 2, 2, 100, False, 0, False)
    state = rules.new_initial_state()
    while state.is_chance_node():
        state.apply_action(random.choice(state.legal_actions()))
    start = time.process_time()
    return bot.mcts_search(state).explore_count * ROLLOUTS / (time.process_time() - start)


def python_rate(engine):
    """A redeal takes time and is not counted."""
    choice, whole, start = random.Random(0).choice, 0, time.process_time()
    for seed in range(GAMES):
        game = engine.Game.from_seed(seed)
        while moves := game.legal_moves():
            game.apply(choice(moves))
        whole += "points" in game.result()
    return whole / (time.process_time() - start)


def node_rate(engine):
    return float(call("node", NODE / "rate.js", engine.with_suffix(".js"), NODE_GAMES))


def main():
    systems = {
        "simple": api.load("simple").system,
        "standard": api.load("standard").system,
        "fourteen_options": api.load("standard", FOURTEEN, {"jokers": 2}).system,
    }
    engines = {name: python_engine(system) for name, system in systems.items()}
    rounds = {(name, target): [] for name in systems for target in TARGETS}
    with tempfile.TemporaryDirectory() as folder:
        compile_typescript(
            Path(folder),
            {name: engine_source(system, "typescript", "en") for name, system in systems.items()},
        )
        for name, system in systems.items():
            (own := Path(folder, f"c_{name}")).mkdir()
            compile_c(own, engine_source(system, "c", "en"), SCRIPT.with_name("rate.c"), "-O2")
        rates = {
            "python": lambda name: python_rate(engines[name]),
            "typescript": lambda name: node_rate(Path(folder, name)),
            "c": lambda name: float(call(Path(folder, f"c_{name}", "program"), C_GAMES).split()[0]),
        }
        hearts = {hearts_rate: [], rollout_rate: []}
        for _, target in product(range(ROUNDS), TARGETS):
            baseline = rollout_rate if target == "c" else hearts_rate
            hearts[baseline].append(baseline())
            for name in systems:
                rate = rates[target](name)
                hearts[baseline].append(baseline())
                rounds[name, target].append((rate, rate / statistics.mean(hearts[baseline][-2:])))
    for title, found in zip(("hearts from Python", "hearts in C++"), hearts.values(), strict=True):
        print(f"{title:30}{statistics.median(found):10,.0f} games/s")
    met = True
    for (name, target), found in rounds.items():
        rate, ratio = map(statistics.median, zip(*found, strict=True))
        goal = TARGETS[target] if target != "c" or name == "standard" else None
        met &= ratio >= (goal or 0)
        print(
            f"{f'{name}, {target}':30}{rate:10,.0f} games/s {ratio:6.2f}x" + f" (target {goal}x)" * bool(goal)
        )
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
