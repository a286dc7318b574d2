"""A program that uses an engine of the first release works with a fresh one. See released.py."""

import hashlib
import json
import shutil
import subprocess
import types

import pytest

from helpers import ROOT, require
from released import HOUSES, exchanges_of, plain, rules_of

NODE = ROOT / "tests" / "node"
SCRIPTS = {
    name: {
        "requests": [request for request, _ in exchanges_of(name)],
        "records": [one["game"] for one in house["records"]],
        "seeds": [one["seed"] for one in house["seeded"]],
    }
    for name, house in HOUSES.items()
    if house["seeded"]
}
VIEW = """seat turn due hand hand_sizes kitty discards napoleon bid trump called adjutant_known adjutant trick
    leader table named_suit takers points_taken moves""".split()


def play(engine, seed):
    deal, turns = engine.Game.from_seed(seed).to_record(), []
    game = engine.Game.from_deal(deal["hands"], deal["kitty"])
    while moves := game.legal_moves():
        turns.append([game.turn, game.due, moves])
        game = engine.Game.from_record(game.copy().to_record())
        game.apply(moves[(seed + 7 * len(turns)) % len(moves)])
    return {"record": game.to_record(), "result": game.result(), "turns": turns, "view": game.view(0)}


def replay(engine, record):
    try:
        return engine.Game.from_record(record).result()
    except engine.IllegalMove as error:
        return {"illegal": error.index, "rules": error.rules}
    except engine.BadInput as error:
        return {"error": str(error)}


def used_in_python(name):
    engine, script = types.ModuleType("engine"), SCRIPTS[name]
    exec(rules_of(name).engine("python"), engine.__dict__)
    uses = {
        "players": engine.PLAYERS,
        "rules": dict(engine.RULES),
        "replies": [engine.answer(request) for request in script["requests"]],
        "replays": [replay(engine, record) for record in script["records"]],
        "games": [play(engine, seed) for seed in script["seeds"]],
    }
    return json.loads(json.dumps(uses))


def used_in_typescript(folder):
    tsc = NODE / "node_modules" / "typescript" / "bin" / "tsc"
    require(shutil.which("node") and tsc.exists(), "Node, or TypeScript (`npm ci` in tests/node),")
    (folder / "package.json").write_text('{"type": "module"}')
    for name in SCRIPTS:
        (folder / f"{name}.ts").write_text(rules_of(name).engine("typescript"), encoding="utf-8")
    flags = "--target es2020 --module es2020 --lib es2020 --noCheck".split()
    subprocess.run(["node", tsc, *flags, *(f"{name}.ts" for name in SCRIPTS)], cwd=folder, check=True)
    command = ["node", NODE / "released.js", folder]
    return json.loads(subprocess.check_output(command, input=json.dumps(SCRIPTS).encode(), timeout=120))


@pytest.fixture(scope="module", params=["python", "typescript"])
def uses(request, tmp_path_factory):
    if request.param == "python":
        return {name: used_in_python(name) for name in SCRIPTS}
    return used_in_typescript(tmp_path_factory.mktemp("engines"))


@pytest.mark.parametrize("name", SCRIPTS)
def test_the_replies_are_the_same(uses, name):
    assert [*map(plain, uses[name]["replies"])] == [plain(reply) for _, reply in exchanges_of(name)]


@pytest.mark.parametrize("name", SCRIPTS)
def test_records_end_the_same(uses, name):
    for ending, record in zip(uses[name]["replays"], HOUSES[name]["records"], strict=True):
        shown = {key: value for key, value in ending.items() if key not in ("rules", "sides")}
        assert plain(shown) == record["expect"], record["what"]


def test_a_refusal_names_its_rule(uses):
    endings = zip(HOUSES["club"]["records"], uses["club"]["replays"], strict=True)
    rules = {record["what"]: ending.get("rules") for record, ending in endings}
    assert rules["a bid that is too low"] == ["bid_at_least_minimum"] and rules["a pass out of turn"] == []
    assert uses["no_parent"]["rules"]["ruff"] == "A diamond ruffs."


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_seed_deals_the_same_cards_and_the_moves_come_in_the_same_order(uses, name):
    for game, released in zip(uses[name]["games"], HOUSES[name]["seeded"], strict=True):
        assert game["record"] == released["record"]
        assert {field: game["result"][field] for field in game["result"] if field != "sides"} == released[
            "result"
        ]
        turns = json.dumps(game["turns"], sort_keys=True).encode()
        assert hashlib.sha256(turns).hexdigest()[:16] == released["turns"]
        assert game["view"].keys() >= set(VIEW) and uses[name]["players"] == len(game["record"]["hands"])
