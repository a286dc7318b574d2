"""Runs one script of requests and games on the interpreter and on the generated engines."""

import json
import os
import random
import shutil
import subprocess
import sys
import types
from pathlib import Path

from engine_scripts import Author, comparable, in_order
from helpers import require
from yoromeki.engines import engine_source, engine_sources

NODE = Path(__file__).parent / "node"
SCRIPT = Path(__file__).parent / "c" / "script.c"
WARNINGS = ["-Wall", "-Wextra", "-Werror", "-pedantic"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
TSC = NODE / "node_modules" / "typescript" / "bin" / "tsc"


def python_engine(system, language="en", source=None):
    module = types.ModuleType("engine")
    exec(compile(source or engine_source(system, "python", language), "engine.py", "exec"), module.__dict__)
    return module


def call(*command, **how):
    done = subprocess.run([*map(str, command)], capture_output=True, encoding="utf-8", timeout=300, **how)
    assert done.returncode == 0, done.stderr[:4000] or done.stdout[:4000]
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


def compile_c(folder, source, main, *flags, compiler="cc"):
    """Returns the program that `main` makes with the engine."""
    require(shutil.which(compiler) and os.name == "posix", "A compiler for C and C++")
    (folder / "engine.h").write_text(source, encoding="utf-8")
    language = ["-x", "c", "-std=c99"] if compiler == "cc" else ["-x", "c++", "-std=c++11"]
    call(compiler, *language, *WARNINGS, *flags, "-I", folder, main, "-o", folder / "program")
    return folder / "program"


def run_c(folder, source, script, sanitized):
    lines = [f"R{json.dumps(request)}" for request in script["requests"]]
    for game in script["games"]:
        lines += [f"S{game['seed']}", *(f"M{json.dumps(move)}" for move in game["moves"]), "E"]
    program = compile_c(folder, source, SCRIPT, *SANITIZERS * sanitized)
    said = map(json.loads, call(program, input="\n".join(lines) + "\n").splitlines())
    replies, games = [next(said) for _ in script["requests"]], []
    for game in script["games"]:
        turns = [next(said) for _ in game["moves"]]
        turns = [turn | {"refused": turn["refused"] and sorted(turn["refused"])} for turn in turns]
        games.append({"turns": turns, **next(said)})
    return {"replies": replies, "games": games}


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
        turn = {"turn": game.turn, "due": game.due, "winning": game.winning, "legal": legal, "refused": None}
        try:
            game.apply(next((one for one in legal if one == move), move))
        except engine.IllegalMove as error:
            turn["refused"] = sorted(error.rules)
        # Seen in the game that was copied, which the move must not have reached.
        turns.append(turn | {"view": (view := before.view(index % engine.PLAYERS))})
        if index % 11 == 3:
            turns[-1]["fitted"] = engine.Game.from_view(json.loads(json.dumps(view)), index).to_record()
            assert engine.Game.from_record(turns[-1]["fitted"]).view(view["seat"]) == view
    return {"turns": turns, "record": game.to_record(), "result": game.result(), "left": game.legal_moves()}


def _comparable_turn(turn):
    """The interpreter has no order of moves, and deals no game to a view."""
    view = turn["view"] | {"legal_moves": in_order(turn["view"]["legal_moves"])}
    return {field: turn[field] for field in turn if field != "fitted"} | {
        "legal": in_order(turn["legal"]),
        "view": view,
    }


def agree(folder, systems, games=1, positions=12, language="en", strict=True):
    """Returns what the interpreter made of each system's script. With `strict`, C has its sanitizers."""
    scripts, expected, in_typescript, outcomes = {}, {}, {}, {}
    for name, system in systems.items():
        in_python, in_typescript[name], in_c = engine_sources(system, ["python", "typescript", "c"], language)
        engine = python_engine(system, source=in_python)
        scripts[name], expected[name] = Author(system, random.Random(name)).script(engine, games, positions)
        outcomes[name] = {
            "python": run_python(engine, scripts[name]),
            "c": run_c(folder, in_c, scripts[name], strict),
        }
    compile_typescript(folder, in_typescript, strict)
    in_node = json.loads(call("node", NODE / "script.js", folder, input=json.dumps(scripts)))
    for name, script in scripts.items():
        for target, got in (outcomes[name] | {"typescript": in_node[name]}).items():
            for request, reply, right in zip(
                script["requests"], got["replies"], expected[name]["replies"], strict=True
            ):
                assert comparable(reply) == comparable(right), (name, target, request)
            for game, right in zip(got["games"], expected[name]["games"], strict=True):
                for turn, right_turn in zip(game["turns"], right["turns"], strict=True):
                    assert _comparable_turn(turn) == right_turn, (name, target)
                assert game | {"turns": None} == right | {"turns": None}, (name, target)
            # The order of the moves and the fitted games too, so that a seeded bot plays one game in all.
            assert got["games"] == outcomes[name]["python"]["games"], (name, target)
    return expected


def type_check(folder, systems):
    for name, system in systems.items():
        (folder / f"engine_{name}.py").write_text(engine_source(system, "python", "en"), encoding="utf-8")
    flags = ["--strict", "--python-version", "3.10", "--cache-dir", folder.parent / "mypy"]
    call(sys.executable, "-m", "mypy", *flags, *folder.glob("*.py"), cwd=folder)
