"""Short and odd texts in each encoding are read as they were typed, and damage is named by its line."""

import io
import json

import pytest

from helpers import run
from yoromeki import api

JAPANESE = ["cp932", "euc_jp"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F) if chr(code) != '"'}
TEXTS = [
    *(
        (text, JAPANESE + UNICODE)
        for text in (
            "札",
            "あ",
            "宣言",
            "場合",
            "秘密",
            "一緒",
            "のどれか",
            "再宣言",
            "残り札",
            "競り上げ",
            "最初の人はパス禁止",
            "plain",
        )
    ),
    ("ﾊｰﾄ", ["cp932", *UNICODE]),
    *((text, UNICODE) for text in ("Café", "♠️♥️♦️♣️" * 9, "🃏", "\ufffd", "coding: cp932 é", "+-" * 40)),
]


def replies(data, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
    return [json.loads(line) for line in run("answer", "simple").out.splitlines()]


@pytest.mark.parametrize(("title", "encodings"), TEXTS, ids=range(len(TEXTS)))
def test_a_rule_file_of_one_line(title, encodings, tmp_path):
    for encoding in encodings:
        (tmp_path / "house.yoro").write_bytes(f'ruleset "x" extends "{title}"'.encode(encoding))
        with pytest.raises(api.InputError) as refused:
            api.load(tmp_path / "house.yoro")
        assert f"`{title}`" in refused.value.say("en"), encoding


@pytest.mark.parametrize(("name", "encodings"), TEXTS, ids=range(len(TEXTS)))
def test_requests(name, encodings, monkeypatch):
    line = f'{{"ask": "outcome", "points": 11, "id": "{name}"}}\r\n'
    for encoding in encodings:
        assert replies((line * 2).encode(encoding), monkeypatch) == [{"id": name, "outcome": "napoleon"}] * 2


@pytest.mark.parametrize("encoding", JAPANESE + UNICODE)
def test_a_request_in_full_width(encoding, monkeypatch):
    line = '{"ask":"legal","table":["H5"],"hand":["H4","SA"]}\n'.translate(FULL_WIDTH)
    assert replies(line.encode(encoding), monkeypatch) == [{"legal": ["H4"]}]


@pytest.mark.parametrize("encoding", [*JAPANESE, "utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_character_cut_in_half_is_named_by_its_line(encoding, tmp_path):
    whole = '# うちのルール\r\nruleset "金曜の会" extends simple\r\n\r\n# よろめきは使わない'.encode(encoding)
    (tmp_path / "house.yoro").write_bytes(whole[:-1])
    status, _, error = run("check", tmp_path / "house.yoro")
    assert status == 2 and "from line 4 on" in error


def test_a_damaged_request_spoils_no_other(monkeypatch):
    line = '{"ask": "outcome", "points": 11, "id": "よろめき"}\n'.encode()
    damaged, whole = replies(line.replace("き".encode(), "き".encode()[:2]) + line, monkeypatch)
    assert "not text" in damaged["error"] and whole == {"id": "よろめき", "outcome": "napoleon"}
