"""Scripts written for the first release still run: its API, commands, reports and routes. See released.py."""

import io
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from helpers import run
from released import STORED, keys_of, rules_of, stored
from yoromeki import api

RELEASED = stored("interfaces.json")
HOUSE = STORED / "rules" / "tiny.yoro"
BUILT = RELEASED["built"]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for path in (HOUSE, *STORED.glob("record*")):
        shutil.copy(path, tmp_path)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    """The command line of an adapter that plays `tiny`."""
    path = tmp_path_factory.mktemp("adapter") / "engine.py"
    path.write_text(rules_of("tiny").engine(), encoding="utf-8")
    return [sys.executable, str(path)]


def assert_has_released_keys(name, *replies):
    assert RELEASED["keys"][name] and set(RELEASED["keys"][name]) - keys_of(list(replies)) == set()


def assert_result(result, verdict):
    assert (
        result.verdict == result.to_json()["verdict"] == result.to_json(language="ja")["verdict"] == verdict
    )
    assert result.text() == result.text(language="en") != result.text("ja")
    assert json.loads(json.dumps(result.to_json("en")))["format"] == 1


def test_api_load_and_answer():
    request = {"ask": "winner", "trump": "C", "trick": 3, "cards": ["H5", "SA", "HQ", "JK", "H3"]}
    for rules in (
        api.load("standard", ["yoromeki"], {"jokers": 1}),
        api.load(rules="standard", use=("yoromeki",), settings={"jokers": 1}),
    ):
        assert isinstance(rules, api.Rules) and rules.answer(request) == {"winner": 2}
    for rules in (api.load(HOUSE), api.load(str(HOUSE), use=(), settings=None)):
        english, japanese = (
            rules.answer({"ask": "winner"}),
            rules.answer(request={"ask": "winner"}, language="ja"),
        )
        assert english == rules.answer({"ask": "winner"}, "en") and english["error"] != japanese["error"]


def test_api_check():
    proved, open_options = api.load(HOUSE).check(), api.load(HOUSE).check(all_options=True, timeout=120)
    undecided = api.load("standard").check(timeout=0)
    for result, verdict in ((proved, "proved"), (open_options, "findings"), (undecided, "undecided")):
        assert_result(result, verdict)
    assert_has_released_keys("check", proved.to_json(), open_options.to_json(), undecided.to_json())
    assert json.loads(run("check", HOUSE, "--json").out) == proved.to_json()


def test_api_diff():
    rules = rules_of("tiny")
    results = [rules.diff(rules), rules.diff(other=api.load(HOUSE, ["king"]), timeout=120)]
    results.append(api.load("standard").diff(api.load("standard", ["yoromeki"]), timeout=0))
    for result, verdict in zip(results, ("same", "different", "undecided"), strict=True):
        assert_result(result, verdict)
    assert_has_released_keys("diff", *(result.to_json() for result in results))


def test_api_conform(program):
    rules = rules_of("tiny")
    passed = rules.conform(program=program, require=["winner", "legal"], timeout=60, games=2, seed=3)
    failed = api.load("standard").conform(Path("recording_1.jsonl"))
    assert_result(passed, "passed")
    assert_result(failed, "failed")
    assert_has_released_keys("conform", passed.to_json(), failed.to_json())
    report = failed.to_json()
    assert {key: report[key] for key in RELEASED["recording"]} == RELEASED["recording"]
    assert sorted((one["line"], one["kind"]) for one in report["failures"]) == [(7, "wrong"), (8, "error")]


def test_api_identify(program):
    found = api.load(HOUSE).identify(program=program, timeout=60)
    Path("other.yoro").write_text(
        'ruleset "x" extends tiny rule r: ♥A wins overrides highest_of_suit', encoding="utf-8"
    )
    unmatched = api.load("other.yoro").identify(program)
    assert_result(found, "identified")
    assert_result(unmatched, "no_match")
    assert_has_released_keys("identify", found.to_json(), unmatched.to_json())


def test_api_builds():
    rules = rules_of("tiny")
    assert rules.engine() == rules.engine("python", "en") != rules.engine(target="python", language="ja")
    assert "export" in rules.engine(target="typescript")
    book = rules.rulebook()
    assert "<html" in book and book == rules.rulebook(format="html", language="en", sheet=False, draft=False)
    assert "<html" not in rules.rulebook("markdown", "ja") and book != rules.rulebook(sheet=True)
    assert all(one.keys() >= {"id", "ask", "expect", "rules", "why"} for one in rules.vectors(language="ja"))
    files = rules.artifacts(language="en")
    assert files.keys() >= set(BUILT) and files["engine.py"] == rules.engine()


def test_api_exceptions():
    with pytest.raises(api.InputError) as refused:
        api.load("standard", use=["no_such_option"])
    assert "no_such_option" in refused.value.say("en") != refused.value.say(language="ja")
    unproved = api.load(HOUSE, ["rival"])
    for build in (unproved.engine, unproved.rulebook, unproved.vectors, unproved.artifacts):
        with pytest.raises(api.NotProved) as caught:
            build()
        assert_result(caught.value.report, "findings")
    assert "<html" in unproved.rulebook(draft=True)


CHOICE = "tiny.yoro --use idle --set spare=1"
# Each with its exit status, and the files that it writes or a text that it prints.
COMMANDS = [
    ("--version", 0, "yoromeki"),
    ("init", 0, ["house.yoro"]),
    ("init ours.yoro", 0, ["ours.yoro"]),
    ("list", 0, "quiet_ends"),
    ("list standard queen --use yoromeki --set jokers=1 --search hearts", 0, "yoromeki"),
    (f"check {CHOICE} --all-options --all-findings --json --timeout 120 --emit-smt smt", 1, ["smt"]),
    ("check tiny.yoro --use rival", 1, "conflict"),
    ("check nowhere.yoro", 2, ""),
    ("check standard --timeout 0", 3, "undecided"),
    (f"build {CHOICE} --output out --timeout 120", 0, [f"out/{name}" for name in BUILT]),
    ("build tiny.yoro --use rival -o out", 1, "conflict"),
    ("judge standard --use yoromeki --trump H --trick 3 H5 SA HQ HJ H3", 0, "`yoromeki`"),
    (
        "judge standard --use joker_calls_suit --set jokers=1 --named-suit C JK --hand H4 C3",
        0,
        "`follow_suit`",
    ),
    (
        "judge catalogue --use called_card_wins --trump H --called D3 --given seat=2 D5 D3 D4 D6 D7",
        0,
        "called",
    ),
    ("replay standard --use joker_calls_suit,adjutant_betrayal --set jokers=1 record_1.json", 0, "-8"),
    (f"answer {CHOICE}", 0, '"skip"'),
    (f"settle {CHOICE} --timeout 120", 0, "proved"),
    (f"diff tiny.yoro {CHOICE} --use-b king --set-b spare=0 --json --timeout 120", 1, '"different"'),
    (f"docs {CHOICE} --format markdown --sheet --output sheet.txt --timeout 120", 0, ["sheet.txt"]),
    ("docs tiny.yoro --use rival --draft -o book.html", 1, ["book.html"]),
    (f"engine {CHOICE} --target typescript --output engine.ts --timeout 120", 0, ["engine.ts"]),
    ("engine tiny.yoro --target python -o engine.py", 0, ["engine.py"]),
    (f"vectors {CHOICE} -o first.jsonl --output vectors.jsonl --timeout 120", 0, ["vectors.jsonl"]),
    ("conform standard --use same_two --set jokers=0 --recorded recording_1.jsonl --json", 1, '"failed"'),
    ("conform tiny.yoro --require winner,legal --games 1 --seed 5 --timeout 60 -- PROGRAM", 0, "passed"),
    (
        "identify tiny.yoro --use idle --set spare=1 -o a --output b.yoro --timeout 60 --json -- PROGRAM",
        0,
        ["b.yoro"],
    ),
]
WEB = f"web {CHOICE} --port 0 --no-browser --timeout 120"


@pytest.mark.parametrize(("line", "status", "gives"), COMMANDS, ids=[line[:40] for line, *_ in COMMANDS])
def test_command(line, status, gives, program, monkeypatch):
    requests = io.BufferedReader(io.BytesIO(b'{"ask": "weather"}\n'))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(requests))
    result = run(*shlex.split(line.replace("PROGRAM", shlex.join(program))))
    assert result.status == status, result
    assert gives in result.out if isinstance(gives, str) else all(Path(name).exists() for name in gives)


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_each_released_flag_is_tried_here(command):
    lines = [line.split() for line in (WEB, *(line for line, *_ in COMMANDS))]
    assert {command, *RELEASED["flags"][command]} <= {
        word for words in lines if words[0] == command for word in words
    }
    for flag in ("-h", "--help"):
        assert run(command, "--lang", "ja", flag).status == 0


@pytest.fixture
def fetch():
    command = [sys.executable, "-m", "yoromeki", *WEB.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:

        def fetch(path, body=None, method=None):
            data = None if body is None else json.dumps(body).encode()
            request = Request(address + path, data, {"Content-Type": "application/json"}, method=method)
            with build_opener(ProxyHandler({})).open(request, timeout=120) as response:
                return json.load(response) if path.startswith("/api/") else response.read().decode()

        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            yield fetch
        finally:
            server.terminate()


def test_routes(fetch):
    script = re.search(r"static/[\w.]+\.js", fetch("/"))[0]
    assert fetch(f"/{script}")
    file = fetch("/api/file")
    text = file["text"] + "use rival\n"
    edit = {"do": "switch", "name": "king", "on": True}
    replies = {
        "texts": fetch("/api/texts"),
        "file": file,
        "save": fetch("/api/file", file | {"text": text}, "PUT"),
        "rules": fetch("/api/rules?lang=ja", {"text": text, "edit": edit}),
        "error": fetch("/api/rules", {"text": text + "rule"}),
        "judge": fetch("/api/judge", {"text": text, "trick": {"cards": ["HK", "HA"]}}),
        "check": fetch("/api/job", {"kind": "check", "text": text}),
        "engine": fetch("/api/job", {"kind": "python", "text": file["text"]}),
    }
    assert_has_released_keys("routes", replies)
    assert Path("tiny.yoro").read_text(encoding="utf-8") == text
    assert (replies["judge"]["winner"], replies["check"]["verdict"]) == (1, "findings")
    fetch("/api/job", {"kind": "preview", "text": file["text"]})
    assert "<html" in fetch("/preview")
