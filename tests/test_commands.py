"""`judge`, `replay`, `answer`, `list` and `init`, and the console that they print to."""

import json
import os
import re
import subprocess
import sys

import pytest

from helpers import ROOT, posix_only, run
from yoromeki import api
from yoromeki.messages import LANGUAGES

JUDGE = "judge standard --trump H --trick 3 H5 SA HQ HJ H3".split()
RECORD = json.loads((ROOT / "tests" / "stored" / "record_1.json").read_text(encoding="utf-8"))
RECORD_FLAGS = "--use joker_calls_suit,adjutant_betrayal --set jokers=1".split()
COMMAND = [sys.executable, "-m", "yoromeki"]
PLAIN = {
    name: value for name, value in os.environ.items() if not name.startswith(("LC_", "LANG", "NO_COLOR"))
}


def test_judge_names_the_winner_its_rule_and_the_rules_below():
    status, out, _ = run(*JUDGE, "--use", "yoromeki")
    assert status == 0 and "♥Q wins by `yoromeki`" in out
    assert re.findall(r"over `(\w+)`, which would give it to (\S+)", out) == [
        ("speculation", "♠A"),
        ("trump_jack", "♥J"),
    ]
    assert "ハートのQが勝ちます" in run(*JUDGE, "--use", "よろめき", lang="ja").out


def test_judge_shows_a_trouble():
    status, out, _ = run("judge", "as_told", *JUDGE[2:], "--use", "yoromeki")
    assert status == 1 and out.startswith("conflict:") and "`speculation`" in out and "`yoromeki`" in out


def test_judge_reads_the_named_suit():
    trick = (
        "judge standard --use joker_calls_suit --set jokers=1 --trump H JK D2 C3 S4 S5 --named-suit".split()
    )
    assert ["♦2 wins" in run(*trick, suit).out for suit in "DC"] == [True, False]


@pytest.mark.parametrize(
    "typed",
    [
        ["H5", "--hand", "H4 SA C3"],
        ["--hand", "H4,SA,C3", "H5"],
        ["H5", "--hand", "H4", "SA", "C3"],
        ["H5", "--hand", "H4,", "SA,", "C3"],
        ["--hand", "H4", "SA", "C3", "--trick", "3", "H5"],
        ["--hand", "H4", "SA", "C3", "--", "H5"],
        ["--hand", "H4", "--hand", "SA C3", "H5"],
        ["--hand=♥4♠A♣3", "H5"],
    ],
)
def test_judge_takes_a_hand_however_it_is_typed(typed):
    out = run("judge", "standard", "--trump", "H", "--trick", "3", *typed).out
    assert out.splitlines()[:3] == ["trump ♥, trick 3:   ♥5", "hand: ♠A ♥4 ♣3", "may be played: ♥4"]
    assert "`follow_suit`" in out


def test_judge_names_the_rule_that_an_exception_sets_aside():
    out = run(*"judge low_joker --trump S --trick 2 H5 --hand H4,JK,C3".split()).out
    assert "may be played: ♥4 JK" in out and "over `follow_suit`, which would forbid JK" in out


@pytest.mark.parametrize(
    ("rules", "moves", "status", "ending"),
    [
        ("standard", RECORD["moves"], 0, "the allies win by `bid_failed`"),
        ("standard", RECORD["moves"][:12], 0, "the game is not finished"),
        ("standard", [*RECORD["moves"][:10], {"seat": 3, "play": "H3"}], 1, "move 10, seat 3 plays ♥3"),
        ("standard", [{"seat": seat, "pass": True} for seat in range(5)], 0, "dealt again"),
        ("as_told", [{"seat": seat, "pass": True} for seat in range(5)], 1, "gap:"),
        ("standard", [{"seat": 0}], 2, "`moves[0]`"),
    ],
)
def test_replay(rules, moves, status, ending, tmp_path):
    (tmp_path / "game.json").write_text(json.dumps(RECORD | {"moves": moves}))
    result = run("replay", rules, *RECORD_FLAGS, tmp_path / "game.json")
    assert result.status == status and ending in (result.err if status == 2 else result.out)


def test_answer_replies_to_each_line_before_it_reads_the_next():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "--lang", "en", "answer", "standard"], **pipes) as process:

        def reply(line):
            process.stdin.write(line)
            process.stdin.flush()
            return json.loads(process.stdout.readline())

        request = '{"id": "Ａ", "ask": "legal", "table": ["ハートの5"], "hand": ["h4", "SA"]}\r\n'
        assert reply(b"\n" + request.encode("cp932")) == {"id": "Ａ", "legal": ["H4"]}
        assert "JSON" in reply(b"{\n")["error"]
        assert reply(b'{"id": 2, "ask": "weather"}\n') == {"id": 2, "skip": True}
        assert reply(b'{"ask": "outcome", "bid": 13}\n') == {"error": "the field `points` is needed"}
    assert process.returncode == 0


def test_answer_reads_utf_16():
    requests = '{"ask": "outcome", "bid": 13, "points": 13}\r\n'.replace("13}", "１３}") * 2
    done = subprocess.run(
        [*COMMAND, "answer", "standard"], input=requests.encode("utf-16"), capture_output=True
    )
    assert done.stdout == b'{"outcome": "napoleon"}\n' * 2


def listed(*arguments):
    return re.findall(r"^  (?:\[.\] )?(\w+)", run("list", *arguments).out, re.MULTILINE)


def test_list_shows_the_rule_sets():
    assert re.findall(r"^\w+$", run("list").out, re.MULTILINE) == list(api.loading.shipped())


def test_list_groups_by_phase():
    groups = [
        re.findall(r"^  (?:\[.\] )?(\w+)", one, re.M) for one in run("list", "catalogue").out.split("\n\n")
    ]
    members = "jokers bid_after_pass call_after_exchange free_joker club_speculation flat_stakes".split()
    assert [name in group for name, group in zip(members, groups[1:], strict=True)] == [True] * 6
    model = api.load("catalogue").loaded.model
    assert sum(map(len, groups)) == len(model.options) + len(model.settings)


@pytest.mark.parametrize("words", [["どよめき"], ["ドヨメキ"], ["--search", "QUEEN diamonds"], ["DQ"]])
def test_list_searches_in_either_language(words):
    found = listed("catalogue", *words)
    assert "doyomeki" in found and len(found) < 5


@pytest.mark.parametrize("language", LANGUAGES)
def test_init_writes_a_proved_file_and_replaces_none(language, tmp_path):
    path = tmp_path / "うちの 卓" / "house rules.yoro"
    assert run("init", path, lang=language).status == 0
    report = api.load(path).check()
    assert (report.verdict, report.warnings) == ("proved", [])
    path.write_text("mine")
    assert (run("init", path).status, path.read_text()) == (2, "mine")


@pytest.mark.parametrize(
    ("environment", "encoding", "shown"),
    [
        ({"LANG": "ja_JP.UTF-8"}, "utf-8", "♠A の勝ち"),
        ({"LANG": "ja_JP.SJIS"}, "cp932", "SA の勝ち"),
        ({"LANG": "ja_JP.UTF-8", "LC_ALL": "C"}, "cp1252", "SA wins"),
        ({"LANG": "ja_JP.UTF-8"}, "ascii", "SA wins"),
    ],
)
def test_output_suits_the_locale_and_the_console(environment, encoding, shown):
    environment = PLAIN | environment | {"PYTHONIOENCODING": encoding}
    out = subprocess.run([*COMMAND, *JUDGE], env=environment, capture_output=True, check=True).stdout
    assert shown in out.decode(encoding) and b"?" not in out and b"\x1b" not in out


@posix_only
@pytest.mark.parametrize(("environment", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(environment, coloured):
    screen, terminal = os.openpty()
    subprocess.run(
        [*COMMAND, *JUDGE], env=PLAIN | {"TERM": "xterm"} | environment, stdout=terminal, check=True
    )
    assert (b"\x1b[" in os.read(screen, 4096)) == coloured
    os.close(screen)
    os.close(terminal)


def test_judge_loads_no_heavy_library():
    done = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], *JUDGE], capture_output=True)
    modules = set(re.findall(r"\| +([\w.]+)$", done.stderr.decode(), re.MULTILINE))
    assert "click" in modules and not modules & {
        "z3",
        "charset_normalizer",
        "jinja2",
        "flask",
        "rich.console",
    }


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_command_has_its_help(language):
    commands = re.findall(r"^  ([a-z]+)  ", run("--help", lang=language).out, re.MULTILINE)
    assert len(commands) == 18
    for command in commands:
        status, out, _ = run(command, "--help", lang=language)
        assert status == 0 and f"yoromeki {command}" in out
