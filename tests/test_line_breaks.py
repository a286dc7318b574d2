"""Whatever an editor shows as a line break ends a comment and counts as a line, and may stand in quotes."""

import json
import re
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from helpers import run
from yoromeki import api

RARE = ["\v", "\f", "\x85", "\u2028", "\u2029"]
HEAD = 'ruleset "x" extends standard\n'
TRICK = {"ask": "winner", "trump": "C", "trick": 3, "cards": ["H5", "SA", "HQ", "H9", "H3"]}
each_break = pytest.mark.parametrize("end", RARE, ids=lambda end: f"U+{ord(end):04X}")


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def house(text):
    Path("house.yoro").write_bytes(text.encode())
    return "house.yoro"


@each_break
@pytest.mark.parametrize("sign", "#＃")
def test_it_ends_a_comment(sign, end):
    assert api.load(house(f"{HEAD}{sign} memo{end}use yoromeki")).answer(TRICK) == {"winner": 2}
    assert api.load(house(f"{HEAD}{sign} memo use yoromeki")).answer(TRICK) == {"winner": 1}


@each_break
@pytest.mark.parametrize("quotes", ['""', "“”", "「」", "『』"])
def test_it_stays_in_a_string(quotes, end):
    title = f"one # two{end}use yoromeki"
    rules = api.load(house(f"ruleset {quotes[0]}{title}{quotes[1]} extends standard"))
    assert (
        rules.answer(TRICK) == {"winner": 1} and rules.diff(rules, timeout=0).to_json()["a"]["title"] == title
    )


@each_break
def test_errors_are_placed_and_worded_as_with_line_feeds(end):
    text = f"{HEAD}# memo\nrule a:\n  ♥Q wins when ? # why\nrule b: ♥K wins\n  ♥A wins\nlet c = (1\nuse"
    plain = run("check", house(text))
    assert re.findall(r"house.yoro:(\d+:\d+)", plain.err) == ["4:16", "6:3", "8:1", "8:4"]
    assert run("check", house(text.replace("\n", end))) == plain


@each_break
def test_one_in_a_string_counts_as_a_line(end):
    error = run("check", house(f'{HEAD}note a: en "one{end}two" use nothing')).err
    assert '--> house.yoro:3:10\n  3 | two" use nothing\n    |          ^^^^^^^\n' in error


@each_break
def test_damage_is_placed_by_the_same_lines(end):
    Path("house.yoro").write_bytes(f"# よろめき{end}# \x1c よろめき".encode()[:-1])
    assert "from line 2 on" in run("check", "house.yoro").err


@each_break
def test_a_fix_keeps_the_code_after_a_comment(end):
    text = f'ruleset "x" extends simple\nrule a: kings # and{end}+ queens wins overrides speculation'
    (finding,) = api.load(house(text)).check().to_json()["findings"]
    assert "first(kings + queens) wins" in finding["fix"] and finding["span"]["line"] == 2


def test_settle_shows_and_adds_only_its_own_lines():
    text = '# ours\u2028ruleset "x" extends simple_as_told\u2028rule a: all_pass is redeal\u2028# last'
    command = [sys.executable, "-m", "yoromeki", "--lang", "en", "settle", house(text)]
    done = subprocess.run(command, input=b"1\n", capture_output=True, timeout=120)
    assert done.returncode == 0 and b"ruling" in done.stdout and b"# ours" not in done.stdout
    assert Path("house.yoro").read_bytes().decode().startswith(text + "\n\nruling")


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    """The text that the workbench makes of one edit."""
    command = [sys.executable, "-m", "yoromeki", "web", "standard", "--port", "0", "--no-browser"]
    folder = tmp_path_factory.mktemp("workbench")
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", cwd=folder) as server:

        def edited(text, edit):
            body = json.dumps({"text": text, "edit": edit}).encode()
            request = Request(f"{address}/api/rules", body, {"Content-Type": "application/json"})
            with build_opener(ProxyHandler({})).open(request, timeout=120) as response:
                reply = json.load(response)
            assert reply["errors"] == []
            return reply["text"]

        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            yield edited
        finally:
            server.terminate()


ON, OFF = ({"do": "switch", "name": "yoromeki", "on": on} for on in (True, False))
SIMPLE = {"do": "house", "house": "simple"}
# Each `|` is the line break.
EDITS = [
    ("# a|use yoromeki|# b|use same_two", OFF, "# a|# b|use same_two"),
    ("use same_two, yoromeki  |# b", OFF, "use same_two|# b"),
    (
        "use same_two # a|rule b: drop revolution",
        ON,
        "use same_two # a\nuse yoromeki|rule b: drop revolution",
    ),
    ("rule a:|  drop revolution|let b = 1", SIMPLE, "#~off rule a:|#~      drop revolution|let b = 1"),
    ('rule a: en "one|two" drop revolution\n', SIMPLE, '#~off rule a: en "one|#~    two" drop revolution\n'),
    ("let a = 1||rule b: drop revolution|# c", {"do": "remove", "start": len(HEAD) + 11}, "let a = 1|# c"),
]


@each_break
def test_the_workbench_edits_line_by_line(edited, end):
    for before, edit, after in EDITS:
        assert edited(HEAD + before.replace("|", end), edit).partition("\n")[2] == after.replace("|", end)


def test_no_generated_comment_is_ended_by_one():
    sentence = "".join(f"{end}broken!" for end in RARE)
    rules = api.load(
        house(
            f'ruleset "{sentence}" extends simple\nrule a: en "{sentence}" may play ♠2 overrides follow_suit'
        )
    )
    for target in ("python", "typescript"):
        source = rules.engine(target)
        assert "broken!" in source and not set(RARE) & set(source)
