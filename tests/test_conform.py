"""`conform` passes a right program, and reads each planted mistake as one bug."""

import json
import os
import sys
from functools import cache
from itertools import chain
from pathlib import Path

import pytest

import mistakes
from adapters import adapter_for
from engines import compile_typescript, python_engine
from helpers import FOURTEEN, ROOT, rules_from, run
from test_docs import FENCE
from test_vectors import made
from yoromeki import api
from yoromeki.conformance.cases import DEFAULT_GAMES, case_parts, put_cases
from yoromeki.conformance.faults import Fault
from yoromeki.conformance.replies import Case
from yoromeki.conformance.testing import Conformance
from yoromeki.messages import Text


class Silent:
    """Stands for a program, so that one set of cases serves many mistakes."""

    def __init__(self):
        self.replies, self.timed_out = {}, None

    def send(self, requests):
        assert not any({"expect", "rules", "why"} & {*request} for request in requests)

    def wait(self):
        pass


@cache
def cases_of(name):
    rules = api.load("standard", FOURTEEN, {"jokers": 1}) if name == "fourteen" else api.load(name)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("yoromeki.conformance.cases.vector_parts", lambda system, language: [made(name)[0]])
        parts = case_parts(rules.system, DEFAULT_GAMES, seed=0)
    return rules, put_cases(rules.system, Silent(), chain(*parts))


@cache
def right_answer(name):
    return python_engine(cases_of(name)[0].system).answer


@pytest.fixture
def simple_vectors(monkeypatch):
    """Made once for the tests that run `conform simple`."""
    monkeypatch.setattr(
        "yoromeki.conformance.cases.vector_parts", lambda system, language: [made("simple")[0]]
    )


def report(name, answer, require=()):
    rules, cases = cases_of(name)
    return Conformance(rules.adapter(), [(case, answer(case.request)) for case in cases], require)


def blames(result):
    return [group["rules"] for group in result.to_json()["groups"]]


def test_the_independent_referee_passes():
    result = report("fourteen", mistakes.Right().answer, ["game", "bid", "score"])
    assert result.verdict == "passed", result.text()
    assert all(counts["passed"] > 15 for counts in result.to_json()["asks"].values())


@pytest.mark.parametrize("program", mistakes.IN_THE_REFEREE, ids=lambda one: one.__name__)
def test_a_mistake_in_the_referee_is_one_bug(program):
    result = report("fourteen", program().answer)
    assert [program.blamed in rules for rules in blames(result)] == [True], result.text()
    assert result.text("ja") != result.text("en")


@pytest.mark.parametrize(("house", "mistake", "rule"), mistakes.IN_HOUSES)
@pytest.mark.slow
def test_a_mistake_of_a_real_program_is_one_bug(house, mistake, rule):
    result = report(house, mistakes.with_wrong_winner(right_answer(house), mistake))
    assert [rule in rules for rules in blames(result)] == [True], result.text()


def test_two_mistakes_are_two_bugs():
    class Both(mistakes.SameTwoAtFirst, mistakes.NoRevolution):
        pass

    assert sorted(blames(report("fourteen", Both().answer))) == [["opening_no_same_two"], ["revolution"]]


def test_whole_games_alone_lead_to_the_rule():
    program = mistakes.NoJokerCall()
    result = report("fourteen", lambda one: program.answer(one) if one["ask"] == "game" else {"skip": True})
    assert blames(result) == [["club_three_calls_joker"]]
    assert "♣3" in result.text() and "is illegal" in result.text()


def test_a_hang_fails_even_where_the_rules_have_no_answer():
    rules = api.load("as_told", ["yoromeki"])
    request = {"ask": "winner", "trump": "D", "trick": 2, "cards": ["SA", "HQ", "S2", "S3", "S4"]}
    case, hang = Case(request, rules.answer(request)), Fault("timeout", Text("conform.timeout", seconds=1))
    assert Conformance(rules.adapter(), [(case, {"winner": 1})], []).skipped == 1
    assert "no answer (conflict)" in Conformance(rules.adapter(), [(case, hang)], []).text()


def test_random_cases_are_made_where_a_request_names_nearly_every_card():
    rules = rules_from(
        'ruleset "" extends standard rule own: suspends speculation when holder(♠A) == napoleon'
    )
    cases = list(case_parts(rules.system, 2, seed=0)[-1])
    assert sum("dealt_4" in case.request and "winner" in case.expect for case in cases) >= 10


def test_the_crash_after_a_led_joker_is_met():
    _, cases = cases_of("quiet_ends")
    tables = [
        case.request["table"] for case in cases if case.request.get("trick") == 1 and "table" in case.request
    ]
    assert any(len(table) == 2 and table[0] == "JK" for table in tables)


@pytest.mark.parametrize(
    ("ask", "spoil"),
    [
        ("winner", lambda value: str(value)),
        ("winner", lambda value: bool(value)),
        ("winner", lambda value: value - 4),
        ("legal", lambda value: value + value),
        ("legal", lambda value: " ".join(value)),
        ("legal", lambda value: [[card] for card in value]),
        ("allowed", int),
        ("outcome", lambda value: {"name": value}),
        ("points", lambda value: None),
    ],
)
def test_a_reply_of_the_wrong_form_fails(ask, spoil):
    def answer(request):
        reply = right_answer("quiet_ends")(request)
        return reply | {ask: spoil(reply[ask])} if ask in reply else {"skip": True}

    result = report("quiet_ends", answer)
    assert not result.passed and {one["kind"] for one in result.to_json()["failures"]} == {"malformed"}
    assert "wrong form" in result.text()


@pytest.mark.parametrize(
    ("asks", "flags", "status"),
    [
        ("", ["--require", "game,score"], 0),
        ("winner", [], 0),
        ("winner", ["--require", "legal"], 2),
        ("none", [], 2),
    ],
)
def test_exit_status(tmp_path, simple_vectors, asks, flags, status):
    program = adapter_for(tmp_path, api.load("simple"), asks)
    result = run("conform", "simple", "--json", "--games", 1, *flags, "--", *program)
    data = json.loads(result.out)
    assert (result.status, data["failed"], data["failures"]) == (status, 0, [])
    assert (data["passed"] > 0, data["skipped"] > 0) == (asks != "none", asks != "")


def test_a_crash_and_an_error_are_failures_and_the_rest_is_tested(tmp_path, simple_vectors):
    adapter_for(tmp_path, api.load("simple"))
    (tmp_path / "frail.py").write_text("""
import json, sys, engine
for line in sys.stdin:
    request = json.loads(line)
    assert request["ask"] != "legal", "no hands here"
    print(json.dumps(engine.answer(request | {"game": 1})), flush=True)
""")
    result = api.load("simple").conform([sys.executable, str(tmp_path / "frail.py")], games=1)
    data = result.to_json()
    assert [(group["kind"], group["ask"]) for group in sorted(data["groups"], key=str)] == [
        ("crash", "legal"),
        ("error", "game"),
    ]
    assert data["asks"]["winner"]["passed"] > 20 and data["unasked"] > 20
    assert data["failed"] == len(data["failures"])
    assert all(
        {"request", "expect", "got", "rules"} <= {*one} and "error" in one["got"] for one in data["failures"]
    )
    assert "AssertionError: no hands here" in result.text()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "name the program"),
        (["--", "./no such program"], "cannot start `./no such program`"),
        (["--require", "winer", "--", "x"], "`winner`"),
        (["--recorded", "a", "--", "x"], "not both"),
        (["--recorded", "absent.jsonl"], "absent.jsonl"),
        (["--timeout", "nan", "--", "x"], "`--timeout`"),
    ],
)
def test_bad_usage(arguments, words):
    result = run("conform", "simple", *arguments)
    assert (result.status, result.out) == (2, "") and words in result.err


RECORDING = """{"ask":"winner","trump":"ハート","trick":3,"cards":["♥5","ＳＡ","HQ","HJ","H3"],"winner":1}

｛“ＡＳＫ”：“Legal”，“trump”：“H”，“trick”：９，“table”：［“D4”］，“hand”：［“D9”，“C2”］，“legal”：［“C2”，“ダイヤの9”］｝
{"ask":"outcome","bid":13,"points":14,"skip":true}
""".replace("♥", "H")


@pytest.mark.parametrize(("encoding", "ending"), [("utf-8-sig", "\r\n"), ("utf-16", "\r"), ("cp932", "\n")])
def test_a_recording_as_people_save_it(tmp_path, encoding, ending):
    path = tmp_path / "回答 1.jsonl"
    path.write_bytes(RECORDING.replace("\n", ending).encode(encoding))
    result = run("conform", "standard", "--json", "--recorded", path)
    data = json.loads(result.out)
    assert (result.status, data["passed"], data["failed"], data["skipped"]) == (1, 1, 1, 1)
    (failure,) = data["failures"]
    assert (failure["line"], failure["expect"], failure["rules"][0]) == (3, {"legal": ["D9"]}, "follow_suit")
    assert "may play ♦9 ♣2" in run("conform", "standard", "--recorded", path).out


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('{"ask": "winner", oops}', "not valid JSON"),
        ("[]", "must be an object"),
        ('{"ask": ["winner"], "winner": 1}', "`ask` must be"),
        ('{"ask": "outcome", "bid": 13, "points": 14}', "no reply"),
        ('{"ask": "outcome", "bid": 13, "points": 14, "outcome": NaN}', "not valid JSON"),
        (
            '{"ask": "legal", "trump": "H", "trick": 1, "table": [], "hand": ["JK"], "legal": []}',
            "not in the deck",
        ),
    ],
)
def test_a_bad_line_of_a_recording_is_named(tmp_path, line, words):
    path = tmp_path / "answers.jsonl"
    path.write_text(RECORDING + line, encoding="utf-8")
    result = run("conform", "standard", "--recorded", path)
    assert result.status == 2 and words in result.err and "answers.jsonl:5:" in result.err


@pytest.mark.skipif("YOROMEKI_PEERS" not in os.environ, reason="YOROMEKI_PEERS names no recordings")
@pytest.mark.parametrize("house", ["low_joker", "hunting_jacks", "spade_call", "quiet_ends"])
def test_recordings_of_real_programs(house):
    result = api.load(house).conform(Path(os.environ["YOROMEKI_PEERS"], f"{house}.jsonl"))
    assert blames(result) == ([["follow_suit"]] if house == "quiet_ends" else [])
    assert all(one["request"]["table"][0] == "C3" for one in result.to_json()["failures"])
    assert result.passed > 2000 and not result.skipped


def test_the_guides_javascript_adapter(tmp_path, simple_vectors):
    blocks = {
        name: text for _, name, text in FENCE.findall((ROOT / "docs/app-authors.md").read_text("utf-8"))
    }
    assert max(len(blocks[name].splitlines()) for name in ("adapter.py", "adapter.mjs")) <= 10
    rules = api.load("simple")
    compile_typescript(tmp_path, {"engine": rules.engine("typescript")}, strict=False)
    (tmp_path / "adapter.mjs").write_text(blocks["adapter.mjs"])
    (tmp_path / "app.mjs").write_text("""import { answer } from "./engine.js";
        export const trickWinner = (cards, trump) =>
          answer({ ask: "winner", trump, trick: 2, cards }).winner;""")
    assert (
        rules.conform(["node", str(tmp_path / "adapter.mjs")], require=["winner"], games=2).verdict
        == "passed"
    )
