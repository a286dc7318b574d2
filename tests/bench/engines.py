"""Random whole games a second in each engine, beside OpenSpiel's hearts driven from Python.

Run: pip install ".[test,bench]" && npm ci --prefix tests/node && python tests/bench/engines.py
Each figure is the median of several rounds in CPU time, and the contestants take turns in each round.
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
from yoromeki.generate.engines import engine_source

ROUNDS = 5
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


def main():
    cores = {
        "simple": api.load("simple").core,
        "standard": api.load("standard").core,
        "fourteen_options": api.load("standard", FOURTEEN, {"jokers": 2}).core,
    }
    engines = {name: python_engine(core) for name, core in cores.items()}
    hearts, rates = [], {(name, target): [] for name in cores for target in TARGETS}
    with tempfile.TemporaryDirectory() as folder:
        compile_typescript(
            Path(folder), {name: engine_source(core, "typescript", "en") for name, core in cores.items()}
        )
        for _ in range(ROUNDS):
            hearts.append(hearts_rate())
            for name in cores:
                rates[name, "python"].append(python_rate(engines[name]))
                rates[name, "typescript"].append(
                    float(call("node", NODE / "rate.js", Path(folder, f"{name}.js"), NODE_GAMES))
                )
    print(f"{'OpenSpiel hearts':30}{statistics.median(hearts):10,.0f} games/s")
    met = True
    for (name, target), found in rates.items():
        ratio = statistics.median(found) / statistics.median(hearts)
        met &= ratio >= TARGETS[target]
        rate = f"{f'{name}, {target}':30}{statistics.median(found):10,.0f} games/s"
        print(f"{rate} {ratio:6.2f}x (target {TARGETS[target]}x)")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
