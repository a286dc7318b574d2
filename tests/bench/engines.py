"""Random whole games a second in each engine, beside OpenSpiel's hearts driven from Python.

Run: pip install ".[test,bench]" && npm ci --prefix tests/node && python tests/bench/engines.py
Each figure is the median of several rounds in CPU time. A machine's speed drifts, so each rate of an
engine is compared with the mean of those of hearts just before and after it.
"""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import pyspiel

sys.path.insert(0, str(Path(__file__).parent.parent))

from engines import NODE, call, compile_typescript, python_engine
from helpers import FOURTEEN
from yoromeki import api
from yoromeki.engines import engine_source

ROUNDS = 7
GAMES = 1_500
NODE_GAMES = 100_000
TARGETS = {"python": 0.4, "typescript": 5}


def hearts_rate():
    """Chance in hearts is uniform, so it is played by `legal_actions`, which is the quicker way."""
    rules, choice, start = pyspiel.load_game("hearts"), random.Random(0).choice, time.process_time()
    for _ in range(GAMES):
        state = rules.new_initial_state()
        while actions := state.legal_actions():
            state.apply_action(choice(actions))
        state.returns()
    return GAMES / (time.process_time() - start)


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
        hearts = [hearts_rate()]
        for _ in range(ROUNDS):
            for (name, target), found in rounds.items():
                rate = python_rate(engines[name]) if target == "python" else node_rate(Path(folder, name))
                hearts.append(hearts_rate())
                found.append((rate, rate / statistics.mean(hearts[-2:])))
    print(f"{'OpenSpiel hearts':30}{statistics.median(hearts):10,.0f} games/s")
    met = True
    for (name, target), found in rounds.items():
        rate, ratio = map(statistics.median, zip(*found, strict=True))
        met &= ratio >= TARGETS[target]
        print(f"{f'{name}, {target}':30}{rate:10,.0f} games/s {ratio:6.2f}x (target {TARGETS[target]}x)")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
