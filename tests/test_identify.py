"""`identify` names what a program's answers show, and guesses nothing."""

import json
import random
import sys

import pytest

from adapters import adapter_for, misnamed, random_rules
from helpers import ROOT, rules_from, run
from test_docs import FENCE
from yoromeki import api
from yoromeki.conformance.replies import ASKS
from yoromeki.conformance.sampling import Sampler
from yoromeki.flow.system import System
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import constants
from yoromeki.learning.knowledge import Knowledge
from yoromeki.learning.particles import Particles
from yoromeki.learning.symbolic_replies import SymbolicAdapter, said_in
from yoromeki.learning.tables import all_open
from yoromeki.protocol.requests import game_request
from yoromeki.runtime.game import Table
from yoromeki.runtime.random_play import random_game
from yoromeki.runtime.records import record_of


def identified(name, program, *flags):
    result = run("identify", name, "--json", *flags, "--", *program)
    assert result.status in (0, 1), result.err
    found = json.loads(result.out)
    assert (found["verdict"] == "identified") == (result.status == 0) == (not found["contradictions"])
    return found


def test_random_options_are_told_in_few_questions_and_written(tmp_path, briefly):
    truth, path = random_rules("standard", random.Random(0)), tmp_path / "found.yoro"
    found = identified("standard", adapter_for(tmp_path, truth), "-o", path)
    assert (found["verdict"], found["unknown"], found["unknown_settings"]) == ("identified", [], [])
    assert not misnamed(found, truth) and len(found["use"]) > 5 and found["questions"] < 60
    written = api.load(path)
    assert written.check().verdict == "proved"
    assert {key.name for key in written.choice.options} == {*found["use"]}
    assert "already there" in run("identify", "standard", "-o", path, "--", "x").err


def test_tricks_alone_leave_the_rest_unknown(tmp_path, briefly):
    use = ["yoromeki", "joker_second_on_lead", "plain_ends", "triumph", "no_trump"]
    truth = api.load("standard", use, {"jokers": 1, "minimum_bid": 13})
    found = identified("standard", adapter_for(tmp_path, truth, "winner"))
    assert (found["use"], found["set"]) == (["joker_second_on_lead", "plain_ends", "yoromeki"], {"jokers": 1})
    assert {"triumph", "no_trump", "adjutant_betrayal", "club_three_calls_joker"} <= {*found["unknown"]}
    assert found["unknown_settings"] == ["minimum_bid"] and "same_two" not in found["unknown"]


def test_a_house_is_found_in_the_catalogue(tmp_path, briefly):
    truth = api.load("hunting_jacks")
    found = identified("catalogue", adapter_for(tmp_path, truth, "winner,legal,outcome"))
    assert found["verdict"] == "identified" and not misnamed(found, truth)
    assert {"hunting_jack", "low_jacks", "jacks_beat_yoromeki", "no_same_two_in_trumps"} <= {*found["use"]}
    assert found["set"] == {"players": 4, "jokers": 0}


def test_a_program_that_takes_any_card_does_not_show_its_deck(tmp_path, briefly):
    adapter_for(tmp_path, api.load("standard", ["same_two"], {"jokers": 2}))
    (tmp_path / "easy.py").write_text("""
import json, sys, engine
for line in sys.stdin:
    request = json.loads(line.replace('"JK3"', '"DK"'))
    print(json.dumps(engine.answer(request if request["ask"] == "winner" else request | {"ask": ""})))
""")
    found = identified("standard", [sys.executable, tmp_path / "easy.py"])
    assert found["use"] == ["same_two"] and "jokers" in found["unknown_settings"]


def test_a_program_that_takes_a_joker_for_a_king_may_have_none(tmp_path, briefly):
    blocks = {
        name: text for _, name, text in FENCE.findall((ROOT / "docs/app-authors.md").read_text("utf-8"))
    }
    (tmp_path / "app.py").write_text(blocks["app.py"].replace('[cards.index("SA") :]', ""))
    (tmp_path / "adapter.py").write_text(blocks["adapter.py"])
    found = identified("standard", [sys.executable, tmp_path / "adapter.py"])
    assert (found["verdict"], found["use"], found["set"]) == ("identified", ["yoromeki"], {})
    assert "joker_calls_trump" in found["unknown"] and "joker_second" not in found["unknown"]


def test_where_nothing_fits_the_nearest_is_shown(tmp_path, briefly):
    truth = api.load("catalogue", ["doyomeki", "same_two", "yoromeki", "triumph"], {"minimum_bid": 12})
    result = api.load("standard").identify(adapter_for(tmp_path, truth, "winner,legal,bid,outcome,score"))
    found = result.to_json()
    assert (found["verdict"], found["use"]) == ("no_match", ["same_two", "triumph", "yoromeki"])
    assert found["set"] == {"jokers": 0, "minimum_bid": 12}
    assert {one["request"]["cards"][one["got"]["winner"]] for one in found["contradictions"]} == {"DQ"}
    assert "the program:  ♦Q wins" in result.text() and "♦Q の勝ち" in result.text("ja")


OWN = """ruleset "Ours" extends simple
setting お守り: 1 to 4, default 1
option 大富豪 { rule low: ♣2 wins when trick_number == value_of(お守り) + 4 overrides speculation }
"""


def test_a_file_of_ones_own_is_extended_from_where_the_result_is_saved(tmp_path, briefly):
    parent, path = tmp_path / "私の ルール.yoro", tmp_path / "out" / "found.yoro"
    parent.write_text(OWN, encoding="utf-8")
    found = identified(parent, adapter_for(tmp_path, rules_from(OWN, ["大富豪"], {"お守り": 3})), "-o", path)
    assert (found["use"], found["set"]) == (["大富豪"], {"お守り": 3})
    trick = {"ask": "winner", "trump": "NT", "trick": 7, "cards": ["SA", "C2", "S3", "S4"]}
    assert api.load(path).answer(trick) == {"winner": 1}


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import sys; sys.exit('no such app')", "no such app"),
        ("import time; time.sleep(60)", "no reply within"),
        (
            "import json\nfor line in open(0): print(json.dumps(json.loads(line) | {'skip': True}))",
            "no kind",
        ),
    ],
)
def test_a_program_that_answers_nothing_is_not_identified(source, words):
    result = run(
        "identify",
        "simple",
        "--timeout",
        1 if "sleep" in source else 60,
        "--",
        sys.executable,
        "-S",
        "-c",
        source,
    )
    assert (result.status, result.out) == (2, "") and words in result.err


@pytest.mark.parametrize("seed", range(3))
def test_forecasts_agree_with_the_interpreter(seed):
    rng, rules = (
        random.Random(seed),
        api.load("catalogue", settings={"players": 4 + seed, "jokers": 1 + seed}),
    )
    system = rng.choice(System(rules.loaded, all_open(rules.loaded, rules.choice)).by_shape())
    knowledge, symbolic = Knowledge(system), SymbolicAdapter(system)
    one, other = map(Particles(knowledge, rng).particle, (0, 1))
    judge, player = (api.Rules(rules.loaded, system.setup.fixing(values)) for values in (one, other))
    compared = set()
    for playing in (judge, judge, player):
        game, sampler = random_game(Table.unwatched(playing.system), rng), Sampler(playing.system, rng)
        record = record_of(game)
        for request in [
            game_request(record),
            *sampler.games(record),
            *sampler.bids(record),
            *(one for one in sampler.positions(game) if one["ask"] in ASKS),
        ]:
            known = {variable: one[variable] for variable in rng.sample(knowledge.variables, len(one) // 2)}
            foreseen = symbolic.of(request, constants(known)).under(Position(one))
            if "error" not in (reply := judge.answer(request)) and (foreseen or playing is judge):
                assert foreseen == said_in(request, reply), request
                compared.add(request["ask"])
    assert {"game", "bid", "legal"} <= compared
