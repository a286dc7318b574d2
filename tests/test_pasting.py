"""Text from a chat gives the clean result, or a message that names what came with it."""

import io
import json
import sys
import unicodedata

import pytest

from helpers import ROOT, rules_from, run
from yoromeki.api import InputError
from yoromeki.api.page import Editor
from yoromeki.check.findings import chosen_options
from yoromeki.spelling import fold

HEADER = 'ruleset "T" extends standard\n'
HOUSE = HEADER + "use yoromeki, same_two"
RECORD = (ROOT / "tests" / "stored" / "record_1.json").read_text(encoding="utf-8").strip()
REPLAY = "replay standard --use joker_calls_suit,adjutant_betrayal --set jokers=1".split()
FENCES = ["```\n{}\n```\n", "```yoro\n{}\n```", "\n ~~~~ json:a.txt \n{}\n ~~~~\n\n", "```{}```"]
FENCES += ["```text\n{}", "{}\n```\n", "\u200b｀｀｀\n{}\n｀｀｀"]
INVISIBLE = "\xad\u200b\u200c\u200d\u200e\u202a\u2060\u2066\ufeff\u180e\u3164\U000e0100"


def options(text, use=()):
    rules = rules_from(text, use)
    return chosen_options(rules.loaded.model, rules.choice)


def error(text):
    with pytest.raises(InputError) as caught:
        rules_from(text)
    return str(caught.value)


@pytest.mark.parametrize("fence", FENCES)
def test_a_fence_changes_nothing(fence, tmp_path):
    assert options(fence.format(HOUSE)) == options(HOUSE)
    (tmp_path / "clean").write_text(RECORD, encoding="utf-8")
    (tmp_path / "fenced").write_text(fence.format(RECORD), encoding="utf-8")
    assert run(*REPLAY, tmp_path / "fenced") == run(*REPLAY, tmp_path / "clean")._replace(status=0)


def test_a_fence_round_a_recording_or_requests(tmp_path, monkeypatch):
    line = json.dumps({"ask": "outcome", "bid": 13, "points": 13, "outcome": "napoleon"})
    fenced = f"```jsonl\n{line}\n```\n".encode()
    (tmp_path / "answers").write_bytes(fenced)
    assert run("conform", "standard", "--recorded", tmp_path / "answers").status == 0
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(fenced))))
    assert run("answer", "standard").out == '{"outcome": "napoleon"}\n'


def test_what_only_looks_like_a_fence_is_left_alone():
    rules = rules_from('ruleset "```\u2028~~~" extends standard\n# ```\nuse yoromeki # ~~~')
    assert rules.loaded.model.title == "```\u2028~~~"


def test_an_error_in_a_fence_is_at_its_place():
    assert "house.yoro:3:5" in error(f"```yoro\n{HEADER}use nothing\n```")


@pytest.mark.parametrize(
    "text", ["Here it is:\n```\n{}\n```", "```\n{}\n```\nuse triumph", "どうぞ\n~~~\n{}"]
)
def test_text_outside_a_fence_is_named(text):
    assert "outside the Markdown code fence" in error(text.format(HOUSE))


def test_settle_writes_inside_the_fence_what_it_would_write_without(tmp_path, monkeypatch):
    def settled(fence):
        (path := tmp_path / "house.yoro").write_text(fence.format(text), encoding="utf-8")
        monkeypatch.setattr("sys.stdin", io.StringIO("1\nq\n"))
        run("settle", path)
        return path.read_text(encoding="utf-8")

    text = HEADER + "drop all_pass_redeal\n"
    plain = settled("{}")
    assert len(plain) > len(text) and settled("```yoro\n{}```\n") == f"```yoro\n{plain}```\n"


def test_the_page_edits_inside_the_fence():
    def edited(text):
        edit = {"do": "wins", "title": "Queen", "card": "DQ", "with": ["SA"]}
        return Editor().rules({"text": text, "edit": edit}, "en")["text"]

    assert edited(f"```\n{HEADER}```\n") == f"```\n{edited(HEADER)}```\n"


@pytest.mark.parametrize("character", INVISIBLE, ids=ascii)
def test_an_invisible_character(character):
    for line in ("use same|_two", "u|se same_two", "rule a|b: SA wins", "let a = ♠|A", "let a = 1 <|= 2"):
        assert unicodedata.name(character) in error(HEADER + line.replace("|", character))
    assert options(f"{character}{HEADER}use {character}same_two{character}") == ["same_two"]
    assert options(HEADER, [f"same{character}_two"]) == ["same_two"]
    assert "`nothing`" in error(f'{HEADER}rule a "a{character}b": nothing wins # a{character}b')


def test_no_character_that_only_formats_counts_in_a_name():
    formatting = (chr(code) for code in range(sys.maxunicode) if unicodedata.category(chr(code)) == "Cf")
    shown = ("ARABIC", "SYRIAC", "KAITHI", "EGYPTIAN")  # signs that have a shape
    assert [one for one in formatting if fold(one) and not unicodedata.name(one).startswith(shown)] == []


def test_an_invisible_character_in_a_record(tmp_path):
    (path := tmp_path / "game.json").write_text(
        RECORD.replace('"S', '"S\xad').replace(":", ":\u2060"), "utf-8"
    )
    assert run(*REPLAY, path).status == 0
    path.write_text(RECORD.replace("true", "tr\u200bue"), "utf-8")
    assert "ZERO WIDTH SPACE" in run(*REPLAY, path).err


@pytest.mark.parametrize("pair", ['"”', '"“', "“」", '"」', '「"', "「』", "『」", "「”", '"＂'])
@pytest.mark.parametrize("rest", [": SA wins", ' "二": SA wins'])
def test_mismatched_quotes_are_named(pair, rest):
    said = error(f"{HEADER}rule a {pair[0]}One{pair[1]}{rest}")
    assert f"opens with `{pair[0]}` but closes with `{pair[1]}`" in said


def test_quotes_inside_a_text_are_not_taken_for_its_end():
    assert "no closing quote" in error(f'{HEADER}rule a "The “big” 「one」: SA wins')


@pytest.mark.parametrize("dot", ["・", " ・ ", "・ ", "･", " · "])
def test_a_dot_between_options(dot):
    assert "does not part" in error(f"{HEADER}use よろめき{dot}same_two")
    assert options(HEADER, [f"よろめき{dot}same_two"]) == options(HOUSE)


def test_a_dot_in_a_name_is_part_of_it():
    text = HEADER + "option 甲・乙 {}\nsetting 丙・丁: 0 to 1, default 0"
    assert options(text + "\nuse 甲・乙") == ["甲・乙"]
    assert options(text, ["same_two・甲・乙"]) == ["same_two", "甲・乙"]
    assert run("list", "standard", "--set", "jokers=1・jokers=1").status == 0
