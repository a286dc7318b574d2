"""Runs one script of requests and games on the interpreter and on the generated engines."""

import json
import random
import shutil
import subprocess
import sys
import types
from pathlib import Path

from engine_scripts import Author, comparable, in_order
from helpers import require
from yoromeki.engines import engine_source

NODE = Path(__file__).parent / "node"
TSC = NODE / "node_modules" / "typescript" / "bin" / "tsc"


def python_engine(system, language="en"):
    module = types.ModuleType("engine")
    exec(compile(engine_source(system, "python", language), "engine.py", "exec"), module.__dict__)
    return module


def call(*command, **how):
    done = subprocess.run([*map(str, command)], capture_output=True, encoding="utf-8", timeout=300, **how)
    assert done.returncode == 0, (done.stdout + done.stderr)[:4000]
    return done.stdout


def compile_typescript(folder, sources, strict=True):
    """Leaves NAME.js in the folder for each source. Checking the types takes most of the time."""
    require(shutil.which("node") and TSC.exists(), "Node, or TypeScript (`npm ci` in tests/node),")
    (folder / "package.json").write_text('{"type": "module"}')
    for name, source in sources.items():
        (folder / f"{name}.ts").write_text(source, encoding="utf-8")
    flags = "--target es2020 --module es2020 --lib es2020 --isolatedModules --skipLibCheck".split()
    flags += ["--strict", "--erasableSyntaxOnly"] if strict else ["--noCheck"]
    call("node", TSC, *flags, *(f"{name}.ts" for name in sources), cwd=folder)


def run_typescript(folder, systems, scripts, language="en", strict=True):
    """Each script's outcome on the engine of the system with the same name."""
    sources = {name: engine_source(system, "typescript", language) for name, system in systems.items()}
    compile_typescript(folder, sources, strict)
    return json.loads(call("node", NODE / "script.js", folder, input=json.dumps(scripts)))


def run_python(engine, script):
    """Does what node/script.js does."""
    games = [_play(engine, **game) for game in script["games"]]
    return json.loads(json.dumps({"replies": [*map(engine.answer, script["requests"])], "games": games}))


def _play(engine, seed, moves):
    game, turns = engine.Game.from_seed(seed), []
    for index, move in enumerate(moves):
        if index % 7 == 0:
            game = engine.Game.from_record(json.loads(json.dumps(game.to_record())))
        legal, before = game.legal_moves(), game
        game = game.copy()
        turn = {"turn": game.turn, "due": game.due, "legal": legal, "refused": None}
        try:
            game.apply(next((one for one in legal if one == move), move))
        except engine.IllegalMove as error:
            turn["refused"] = sorted(error.rules)
        # Seen in the game that was copied, which the move must not have reached.
        turns.append(turn | {"view": before.view(index % engine.PLAYERS)})
    return {"turns": turns, "record": game.to_record(), "result": game.result(), "left": game.legal_moves()}


def agree(folder, systems, games=1, positions=12, language="en", strict=True):
    """Returns what the interpreter made of each system's script."""
    scripts, expected, outcomes = {}, {}, {}
    for name, system in systems.items():
        engine = python_engine(system, language)
        scripts[name], expected[name] = Author(system, random.Random(name)).script(engine, games, positions)
        outcomes[name] = run_python(engine, scripts[name])
    in_node = run_typescript(folder, systems, scripts, language, strict)
    for name, script in scripts.items():
        for target, got in (("python", outcomes[name]), ("typescript", in_node[name])):
            for request, reply, right in zip(
                script["requests"], got["replies"], expected[name]["replies"], strict=True
            ):
                assert comparable(reply) == comparable(right), (name, target, request)
            for game, right in zip(got["games"], expected[name]["games"], strict=True):
                for turn, right_turn in zip(game["turns"], right["turns"], strict=True):
                    assert turn | {"legal": in_order(turn["legal"])} == right_turn, (name, target)
                assert game | {"turns": None} == right | {"turns": None}, (name, target)
        # The order of the legal moves too, so that a seeded bot plays one game in both.
        assert outcomes[name]["games"] == in_node[name]["games"], name
    return expected


def type_check(folder, systems):
    for name, system in systems.items():
        (folder / f"engine_{name}.py").write_text(engine_source(system, "python", "en"), encoding="utf-8")
    flags = ["--strict", "--python-version", "3.10", "--cache-dir", folder.parent / "mypy"]
    call(sys.executable, "-m", "mypy", *flags, *folder.glob("*.py"), cwd=folder)
