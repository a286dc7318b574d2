"""Runs one script of requests and games on the interpreter and on the generated engines."""

import json
import shutil
import subprocess
import types
from pathlib import Path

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
