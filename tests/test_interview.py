"""The interview learns a house's rules and their order, from a program or from what a person types."""

import io
import json
import sys

import pytest

from adapters import adapter_for
from helpers import rules_from, run
from tables import agreement, mixture, settings_of
from yoromeki import api
from yoromeki.api.page import BadRequest, Editor
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.learning.interview import Interview
from yoromeki.learning.polling import Poll
from yoromeki.learning.symbolic_replies import read_inputs

FIVE = {"players": 5, "jokers": 1, "minimum_bid": 13}
UPSIDE_DOWN = """ruleset "" extends standard
use same_two, yoromeki, joker_second, opening_trump_ban set jokers = 1
rule twos_on_top: twos wins when same_two applies overrides yoromeki
rule low_ace: trump_jack wins when trump_jack applies overrides speculation yields to yoromeki
"""


def flags(settings):
    return [f"--set={name}={value}" for name, value in settings.items()]


def logged(folder, rules, asks=""):
    """An adapter that writes down the kind of each request."""
    command = adapter_for(folder, rules, asks or "winner,legal,outcome,bid,score,game")
    source = (folder / "adapter.py").read_text()
    log = f"    print(request['ask'], file=open({str(folder / 'log')!r}, 'a'))\n    reply ="
    (folder / "adapter.py").write_text(source.replace("    reply =", log))
    return command, lambda: (folder / "log").read_text().split()


@pytest.mark.parametrize(
    "house",
    [
        "quiet_ends",
        3,
        *(
            pytest.param(one, marks=pytest.mark.slow)
            for one in ("low_joker", "spade_call", "hunting_jacks", 9)
        ),
    ],
)
def test_a_house_is_learned_in_few_questions(house, tmp_path):
    truth = api.load(house) if isinstance(house, str) else mixture(house, shuffled=True)
    command, log = logged(tmp_path, truth)
    result = run("interview", "-o", tmp_path / "found.yoro", *flags(settings_of(truth)), "--", *command)
    found = api.load(tmp_path / "found.yoro")
    assert result.status == 0 and found.check().verdict == "proved"
    assert log().count("winner") <= 30 and agreement(truth, found, 1500) >= 0.995
    assert "do not give" not in result.out and "# guess" not in result.out


def test_a_rule_that_a_table_does_not_play_is_dropped(tmp_path):
    truth, path = rules_from('ruleset "" extends standard drop reverse_jack'), tmp_path / "found.yoro"
    run("interview", "-o", path, *flags(FIVE | {"jokers": 0}), "--", *adapter_for(tmp_path, truth, "winner"))
    assert path.read_text("utf-8").count("ruling ") == 1 and "\n  drop reverse_jack\n" in path.read_text(
        "utf-8"
    )


@pytest.mark.slow
def test_the_last_resort_is_kept_when_another_rule_rises_over_it(tmp_path):
    truth, path = mixture(40, shuffled=False), tmp_path / "found.yoro"
    run("interview", "-o", path, *flags(settings_of(truth)), "--", *adapter_for(tmp_path, truth, "winner"))
    assert "drop " not in path.read_text("utf-8") and agreement(truth, api.load(path), 1500) == 1


@pytest.mark.parametrize("option", ["no_revolution", "sixteen_point_cards"])
@pytest.mark.parametrize("lowest", [13, 15])
@pytest.mark.slow
def test_who_won_tells_the_point_cards_from_the_revolution(option, lowest, tmp_path):
    truth, path = api.load("catalogue", [option], FIVE | {"minimum_bid": lowest}), tmp_path / "found.yoro"
    run("interview", "-o", path, *flags(settings_of(truth)), "--", *adapter_for(tmp_path, truth, "outcome"))
    assert api.load(path).choice.options == truth.choice.options


LENIENT = """
import json, sys, engine
for line in sys.stdin:
    request = json.loads(line.replace('"XK"', '"DK"'))
    is_ours = request["ask"] == "winner" and len(request["cards"]) == 5
    print(json.dumps(engine.answer(request) if is_ours else {"id": request["id"], "skip": True}), flush=True)
"""


@pytest.mark.slow
def test_a_program_may_skip_other_tables_and_take_cards_that_do_not_exist(tmp_path):
    adapter_for(tmp_path, api.load("standard", ["joker_second"], {"jokers": 1}))
    (tmp_path / "lenient.py").write_text(LENIENT)
    run("interview", "-o", path := tmp_path / "found.yoro", "--", sys.executable, tmp_path / "lenient.py")
    assert (
        "set players = 5\nset jokers = 1  # guess\n" in path.read_text()
        and "use joker_second\n" in path.read_text()
    )


@pytest.mark.slow
def test_switching_a_rule_off_leaves_the_learned_order_of_the_others(tmp_path):
    text = """ruleset "" extends catalogue use doyomeki, hunting_jack
    ruling r: doyomeki overrides hunting_jack
    rule top: highest(trumps) wins when highest_trump applies overrides speculation"""
    truth, path = rules_from(text), tmp_path / "found.yoro"
    run("interview", "-o", path, *flags(FIVE | {"jokers": 0}), "--", *adapter_for(tmp_path, truth, "winner"))
    truth = rules_from(text.replace("use doyomeki,", "use"))
    edit = {"do": "switch", "name": "doyomeki", "on": False}
    assert (
        agreement(
            truth,
            rules_from(Editor().rules({"text": path.read_text("utf-8"), "edit": edit}, "en")["text"]),
            500,
        )
        == 1
    )


@pytest.mark.slow
def test_a_clash_over_what_may_be_played_is_learned_either_way(tmp_path):
    hand = {"ask": "legal", "trump": "H", "trick": 1, "table": [], "hand": ["JK", "S4"], "called": "SA"}
    for index, order in enumerate(
        ("free_joker overrides opening_joker_ban", "opening_joker_ban overrides free_joker")
    ):
        text = (
            f'ruleset "" extends catalogue use free_joker, opening_joker_ban set jokers = 1 ruling r: {order}'
        )
        truth, path = rules_from(text), tmp_path / f"{index}.yoro"
        assert (
            run("interview", "-o", path, *flags(FIVE), "--", *adapter_for(tmp_path, truth, "legal")).status
            == 0
        )
        assert api.load(path).answer(hand) == truth.answer(hand)


def test_a_program_shows_its_table_and_a_kind_that_it_skips_is_asked_once(tmp_path):
    command, log = logged(
        tmp_path, api.load("catalogue", ["doyomeki"], {"players": 4, "jokers": 1}), "winner"
    )
    result = run("interview", "-o", tmp_path / "found.yoro", "--", *command)
    assert (
        all(log().count(ask) == 1 for ask in {*log()} - {"winner"}) and "`legal` and `outcome`" in result.out
    )
    lines = (tmp_path / "found.yoro").read_text().split("\n")
    assert lines[-5:] == [
        "set players = 4",
        "set jokers = 1",
        "set minimum_bid = 11  # guess",
        "use doyomeki",
        "",
    ]


def test_a_program_that_answers_nothing_gets_no_file(tmp_path):
    result = run(
        "interview",
        "-o",
        tmp_path / "x.yoro",
        *flags(FIVE),
        "--",
        *adapter_for(tmp_path, api.load("simple"), "bid"),
    )
    assert result.status == 2 and "no kind" in result.err and not (tmp_path / "x.yoro").exists()


def typing(text, path, monkeypatch, *more, lang="en"):
    monkeypatch.setattr(sys, "stdin", io.StringIO(text))
    return run("interview", "-o", path, *more, lang=lang)


def test_a_person_goes_back_does_not_know_and_stops_early(tmp_path, monkeypatch):
    result = typing(
        "9\n６人\nb\n５\n１枚\n？\nジョーカー\n?\nb\nq\n", path := tmp_path / "a.yoro", monkeypatch, lang="ja"
    )
    asked = [line for line in result.out.split("\n") if line.startswith("  1. ")]
    assert (
        result.status == 0
        and result.out.count("答えの中から入力してください") == 1
        and asked[1] == asked[3] != asked[2]
    )
    text = path.read_text(encoding="utf-8")
    assert "set 人数 = 5\nset ジョーカーの枚数 = 1\nset 最低宣言枚数 = 11  # 推測\nuse " in text
    assert text.rstrip().endswith("# 推測") and api.load(path).check().verdict == "proved"
    assert "already there" in typing("", path, monkeypatch).err


def test_one_who_knows_nothing_comes_to_an_end_with_the_standard_rules(tmp_path, monkeypatch):
    result = typing("?\n" * 40, path := tmp_path / "a.yoro", monkeypatch)
    assert result.status == 0 and result.out.count(": ?") < 20
    assert not api.load(path).choice.options and path.read_text().count("# guess") == 3


def trick(codes, trump="C"):
    return {
        "ask": "winner",
        "trump": trump,
        "trick": 3,
        "cards": codes.split(),
        "named_suit": None,
        "called": "D7",
    }


def test_answers_that_contradict_each_other_are_named_and_no_others():
    answers = [
        {"request": trick("D5 SA HQ D9 D3"), "picks": ["HQ"]},
        {"request": trick("D5 D2 D4 D9 D3"), "picks": ["D2"]},
        {"request": trick("D5 D6 D4 D9 CK"), "picks": []},
        {"request": trick("D6 SA HQ D8 D3"), "picks": ["SA"]},
    ]
    editor = Editor()
    assert editor.interview({"settings": FIVE, "answers": answers}, "ja")["at_odds"] == [0, 3]
    assert "question" in editor.interview({"settings": FIVE, "answers": answers[1:]}, "ja")
    alone = [*answers[:2], {"request": trick("D5 SA HQ D9 D3"), "picks": ["D3"]}]
    assert editor.interview({"settings": FIVE, "answers": alone}, "ja")["at_odds"] == [2]
    for request in ({}, {"ask": "game"}, trick("D5 XX"), trick("D5 SA HQ D9 D3") | {"trick": "x"}):
        with pytest.raises(BadRequest):
            editor.interview({"settings": FIVE, "answers": [{"request": request, "picks": ["D5"]}]}, "ja")


def test_particles_polls_and_circuits_agree_with_the_evaluator():
    learner = Interview(api.load("catalogue").loaded, FIVE | {"jokers": 2}).learner
    particles, system = learner.particles, learner.system
    for ask in ("winner", "legal", "outcome") * 15:
        request = learner.questions.request(ask, learner.questions.drawn(ask))
        values, forecast = read_inputs(system, request), learner.forecast(request)
        votes = Poll(particles, outputs := system.queries[ask].outputs).at(values).votes(outputs[0])
        fact = forecast.fits(forecast.under(Position(particles.particle(0))) or ())
        for index in range(12):
            position = Position(values | particles.particle(index))
            assert votes[position.of(outputs[0])] >> index & 1
            assert particles.where(fact) >> index & 1 == position.of(fact)
    assert all(
        learner.knowledge.one(*(x.is_(*pair) for pair in particles.particle(n).items())) for n in range(12)
    )


def test_identify_learns_an_order_that_is_not_shipped(tmp_path, briefly):
    truth, path = rules_from(UPSIDE_DOWN), tmp_path / "found.yoro"
    result = run("identify", "standard", "--json", "-o", path, "--", *adapter_for(tmp_path, truth))
    found = json.loads(result.out)
    assert found["verdict"] == "identified" and {*found["use"]} == {key.name for key in truth.choice.options}
    assert ["trump_jack", "speculation"] in found["order"]
    assert api.load(path).check().verdict == "proved" and api.load(path).diff(truth).verdict == "same"


@pytest.mark.slow
def test_the_file_that_identify_writes_proves_whatever_it_found(tmp_path, briefly):
    truth, path = api.load("standard", ["yoromeki", "joker_second"], {"jokers": 2}), tmp_path / "found.yoro"
    run("identify", "as_told", "-o", path, "--", *adapter_for(tmp_path, truth, "winner"))
    assert api.load(path).check().verdict == "proved" and agreement(truth, api.load(path), 500) == 1


@pytest.mark.slow
def test_what_identify_adds_for_the_proof_changes_as_little_as_it_can(tmp_path, briefly):
    path, program = (
        tmp_path / "found.yoro",
        [sys.executable, "-m", "yoromeki", "answer", "as_told", "--use=yoromeki"],
    )
    run("identify", "as_told", "--set=jokers=0", "-o", path, "--", *program)
    report, text = api.load(path).check(), path.read_text("utf-8")
    assert (report.verdict, report.warnings) == ("proved", [])
    assert "waive every_bid_can_be_won" in text and "may play otherwise" in text
