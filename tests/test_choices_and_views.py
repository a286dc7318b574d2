"""Choices and views in the vectors, `conform`, `replay` and the books."""

import json
import shutil
import subprocess
import sys
from functools import cache
from random import Random

import pytest

from engines import python_engine
from helpers import require, rules_from, run
from mutants import mutants, request_of
from rulebooks import Audit, book, catalogue_with, exceptions
from test_schemas import errors
from test_sister_games import NO_CLAIMS, called, contract, exchanged, mighty, say
from test_vector_files import NODE_STUB, PYTHON_STUB
from yoromeki import api
from yoromeki.conformance.replies import Case
from yoromeki.conformance.testing import Conformance
from yoromeki.flow.system import System
from yoromeki.protocol.adapter import Adapter
from yoromeki.protocol.deciding import deciding_rules
from yoromeki.runtime.game import Table
from yoromeki.vectors import vector_files
from yoromeki.vectors.superset import contracts_of


@cache
def vectors_of(name):
    return api.load(name).vectors()


def request_for(table, **more):
    return {"ask": "game", "game": table.record, **more}


def test_contracts_are_found_behind_a_choice():
    offers = contracts_of(Table.unwatched(api.load("mighty").system), Random(0)).offers
    assert offers == [(count, trump) for count in range(13, 21) for trump in range(5)]


@pytest.mark.slow
def test_the_vectors_of_mighty_show_the_price_of_a_change_and_the_called_joker():
    system, vectors = api.load("mighty").system, vectors_of("mighty")
    games = [one for one in vectors if one["ask"] == "game"]
    assert [message for one in games for message in errors("vector", one)] == []
    engine = python_engine(system)
    assert all(engine.answer(request_of(one)) == one["expect"] for one in vectors)
    parts = ("called_joker_comes_out", "joker_has_no_power", "change_at_the_top", "raise")
    changed = [System(system.loaded._replace(model=one.model), system.choice) for one in mutants(system)
               if one.about in parts and one.kind == "part"]  # fmt: skip
    changed += [api.load("mighty", (), {"change_costs": cost}).system for cost in (0, 1)]
    assert len(changed) > 12
    for adapter in map(Adapter, changed):
        assert any(adapter.answer(request_of(one)) != one["expect"] for one in [*games[::-1], *vectors])


def seen(view):
    """How `conform taiwan` judges a program that shows seat 2 this, just after the call."""
    adapter, request = api.load("taiwan").adapter(), request_for(called(), viewer=2)
    right = adapter.answer(request)
    reply = {"outcome": "unfinished"} | ({"view": right["view"] | view} if view is not None else {})
    return Conformance(adapter, [(Case(request, right), reply)], ["game"])


def test_conform_judges_a_view():
    assert seen({"kitty": ["CJ", "♥8", "D10", "C10"], "mood": "glum"}).verdict == "passed"
    hidden = seen({"kitty": None})
    assert (
        hidden.to_json()["groups"][0]["rules"] == ["open_kitty"] and errors("conform", hidden.to_json()) == []
    )
    assert "shown too much or too little" in hidden.text() and '{"kitty":null}' in hidden.text()
    assert "discards_told" not in hidden.text()
    for odd in ({"adjutant_known": 0}, {"adjutant": False}, {"discards_shown": "SA"}, {"table": None}):
        assert [one["kind"] for one in seen(odd).to_json()["failures"]] == ["malformed"]


def test_a_program_without_views_is_judged_on_the_rest():
    result = seen(None)
    assert (result.verdict, result.views_missing) == ("passed", 1) and "was not tested" in result.text()
    adapter, request = api.load("taiwan").adapter(), request_for(called(), viewer=2)
    wrong = Conformance(adapter, [(Case(request, adapter.answer(request)), {"illegal": 6})], [])
    assert wrong.verdict == "failed" and "move 6 is illegal" in wrong.text()


@pytest.mark.parametrize(("adjutant", "status"), [(None, 0), (1, 1)])
def test_a_recorded_view_is_judged(tmp_path, adjutant, status):
    line = request_for(called(), viewer=2) | called().reply(viewer=2)
    line["view"]["adjutant"] = adjutant
    assert errors("recording", line) == [] and errors("recording", line | {"view": {"table": ["?"]}})
    (tmp_path / "said.jsonl").write_text(json.dumps(line))
    assert run("conform", "taiwan", "--recorded", tmp_path / "said.jsonl").status == status


HARNESSES = {
    "test_vectors.py": (
        PYTHON_STUB,
        "    return json.loads({})\n",
        [sys.executable, "-m", "pytest", "--disable-plugin-autoload"],
    ),
    "vectors.test.mjs": (NODE_STUB, "  return JSON.parse({});\n", ["node", "--test"]),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", HARNESSES)
def test_the_test_files_judge_a_view_only_if_there_is_one(tmp_path, name):
    stub, body, command = HARNESSES[name]
    require(shutil.which(command[0]), "Node")
    right = called().reply(viewer=2)
    vector = {"id": "1", **request_for(called(), viewer=2), "expect": right, "rules": [], "why": "A view."}
    plain = {"id": "2", **request_for(called()), "expect": called().reply(), "rules": [], "why": "A game."}
    files = vector_files(api.load("taiwan").system, "en", [vector, plain])
    (tmp_path / "vectors.jsonl").write_text(files["vectors.jsonl"], encoding="utf-8")
    shuffled = dict(reversed(right["view"].items())) | {"kitty": right["view"]["kitty"][::-1], "hand": []}
    for view, status in ((None, 0), (shuffled, 0), (right["view"] | {"adjutant": 1}, 1)):
        reply = json.dumps(json.dumps(right | {"view": view}))
        (tmp_path / name).write_text(files[name].replace(stub, body.format(reply)), encoding="utf-8")
        assert (
            subprocess.run([*command, name], cwd=tmp_path, capture_output=True, timeout=60).returncode
            == status
        )


def replayed(folder, table):
    assert errors("record", table.record) == []
    (folder / "game.json").write_text(json.dumps(table.record))
    return run("replay", "mighty", folder / "game.json")


def test_a_choice_that_no_rule_allows_is_told_with_those_that_might(tmp_path):
    table = exchanged().then(say("amend", contract(15, "S")))
    status, out, _ = replayed(tmp_path, table)
    assert status == 1 and "15 ♠: no rule allows it" in out and "`change_trump`" in out
    assert "adjutant" not in out
    assert {*deciding_rules(table.adapter, request_for(table))} == {
        "raise",
        "change_trump",
        "change_at_the_top",
    }
    out_of_turn = replayed(tmp_path, mighty().then(NO_CLAIMS[1])).out
    assert "it is seat 0's turn" in out_of_turn and "poor_hand" not in out_of_turn


def test_a_book_says_nothing_that_the_new_rules_make_false():
    text = book(catalogue_with("trump_after_auction", "joker_steals", "redeals_double")).one("main").text
    standard = book(rules_from('ruleset "Plain" extends standard')).one("main").text
    for words in ("as the trump suit.", "keeps its point cards, and leads", "that its players took"):
        assert words in standard and words not in text
    assert "unless a rule moves them" in text and "It assumes that “Number of redeals” is 0." in text


@pytest.mark.slow
def test_the_sister_books_are_true():
    korean, taiwanese = (Audit(api.load(name)) for name in ("mighty", "taiwan"))
    korean.run()
    taiwanese.run()
    page = korean.page
    assert (
        not exceptions(page.one("#r-first_winner_is_friend"))
        and "“No adjutant” was not" in page.one("main").text
    )
    assert not exceptions(taiwanese.page.one("#r-joker_is_forced"))
