"""Files and cards as people save and type them all give the same result."""

import json
import re

import pytest

from helpers import ROOT, rules_from, run
from yoromeki import api, cards
from yoromeki.files import decode
from yoromeki.runtime.examples import run_examples

FRIDAY = """# friday.yoro
ruleset "Friday club" extends standard

use yoromeki, same_two, joker_second
set jokers = 1

rule doyomeki "どよめき":
  en "The Queen: ＤＱ、 #1 -> wins."
  ja "表ジャックとダイヤのQが同じ場に出たら、ダイヤのQの勝ち。"
  DQ wins when trump_jack in trick and (trick_number >= 1)
  overrides trump_jack
  yields to joker_second

example "the queen topples the jack":
  trump H, trick 3: D5 HJ DQ D9 D3 -> DQ
"""
TRICK = {"ask": "winner", "trump": "H", "trick": 3, "cards": ["D5", "HJ", "DQ", "D9", "D3"]}
RECORD = (ROOT / "tests" / "stored" / "record_1.json").read_text(encoding="utf-8")
RECORD_RULES = "standard --use joker_calls_suit,adjutant_betrayal --set jokers=1".split()
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000}
JAPANESE_SUITS = dict(zip("SHDC", ["スペード", "ハート", "ダイヤ", "クラブ"], strict=True))


def outside_strings(change):
    return lambda text: re.sub(r'("[^"]*")|[^"]+', lambda found: found[1] or change(found[0]), text)


def cards_as(spell):
    return lambda text: re.sub(r"\b([SHDC])(10|[2-9JQKA])\b", lambda found: spell(*found.groups()), text)


def signs(shapes, joint=""):
    return cards_as(lambda suit, rank: shapes["SHDC".index(suit)] + joint + rank)


def quotes(opening, closing):
    return lambda text: re.sub(r'"([^"]*)"', rf"{opening}\1{closing}", text)


SPELLINGS = {
    "signs": signs("♠♥♦♣"),
    "white signs": signs("♤♡♢♧"),
    "emoji": signs("♠♥♦♣", "\ufe0f"),
    "full-width rank": cards_as(lambda suit, rank: "♠♥♦♣"["SHDC".index(suit)] + rank.translate(FULL_WIDTH)),
    "Japanese": cards_as(lambda suit, rank: f"{JAPANESE_SUITS[suit]}の{rank}"),
    "half-width kana": signs(["ｽﾍﾟｰﾄﾞ", "ﾊｰﾄ", "ﾀﾞｲﾔ", "ｸﾗﾌﾞ"], "の"),
    "lower case": cards_as(lambda suit, rank: (suit + rank).lower()),
}
ANY_FILE = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "tabs": outside_strings(lambda text: text.replace(" ", "\t")),
    "full width": outside_strings(lambda text: text.translate(FULL_WIDTH)),
    "Japanese commas": outside_strings(lambda text: text.replace(",", "、")),
    "curly quotes": quotes("“", "”"),
    "closing quotes": quotes("”", "”"),
    "corner brackets": quotes("「", "」"),
    "upper case": outside_strings(str.upper),
}
RULE_FILE = {
    **ANY_FILE,
    **{name: outside_strings(spell) for name, spell in SPELLINGS.items()},
    "arrow": outside_strings(lambda text: text.replace("->", "→").replace(">=", "≧")),
    "long vowel": outside_strings(lambda text: text.replace("->", "ー＞")),
    "one line": lambda text: " ".join(line for line in text.splitlines()[1:]),
    "Japanese names": lambda text: (
        text.replace("yoromeki, same_two,", "よろめき、「セイムツー」、")
        .replace("joker_second", "準スペキュレーション")
        .replace("trump_jack", "表ジャック")
        .replace("jokers", "ジョーカーの枚数")
    ),
}
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", "euc_jp"]


def assert_is_friday(rules):
    model = rules.loaded.model
    (rule,) = model.versions[model.names["rule"]["doyomeki"]]
    assert list(rule.prose[:3]) == re.findall(r'"([^"]*)"', FRIDAY)[1:4]
    assert {key.name for key in rules.choice.options} == {"yoromeki", "same_two", "joker_second"}
    assert run_examples(rules.loaded) == (1, [])
    assert rules.answer(TRICK | {"cards": ["D5", "HJ", "DQ", "JK", "D3"]}) == {"winner": 3}


@pytest.mark.parametrize("variant", RULE_FILE)
def test_rule_file_typed_another_way(variant, tmp_path):
    assert RULE_FILE[variant](FRIDAY) != FRIDAY
    (tmp_path / "friday.yoro").write_bytes(RULE_FILE[variant](FRIDAY).encode())
    assert_is_friday(api.load(tmp_path / "friday.yoro"))


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_rule_file_and_its_parent_in_each_encoding(encoding, tmp_path):
    folder = tmp_path / "金曜 の会"
    folder.mkdir()
    (folder / "金曜 Club.yoro").write_bytes(ANY_FILE["CRLF"](FRIDAY).encode(encoding))
    (folder / "子.yoro").write_bytes("ruleset 「子」 extends 「金曜 Club.yoro」".encode(encoding))
    assert_is_friday(api.load(folder / "子.yoro"))


def test_damaged_utf_8_is_not_taken_for_shift_jis():
    damaged = "# 1\n# よろめき".encode() + b"\x82\xa0"
    assert damaged.decode("cp932")
    with pytest.raises(api.InputError, match="line 2"):
        decode(damaged, "file")


def replayed(data, folder):
    (folder / "対局 1.json").write_bytes(data)
    return run("replay", *RECORD_RULES, folder / "対局 1.json")


RECORD_FILE = {
    **ANY_FILE,
    **SPELLINGS,
    "upper case": lambda text: re.sub(r'"\w+"', lambda found: found[0].upper(), text),
    "numbers as text": lambda text: re.sub(r"(?<=: )(\d+)", r'"\1"', text),
    "Japanese names": lambda text: text.replace("adjutant_betrayal", "裏切り").replace("JK", "ジョーカー"),
}


def test_record_typed_or_saved_another_way(tmp_path):
    plain = replayed(RECORD.encode(), tmp_path)
    assert plain.status == 0
    for name, variant in RECORD_FILE.items():
        assert variant(RECORD) != RECORD and replayed(variant(RECORD).encode(), tmp_path) == plain, name
    for encoding in ENCODINGS:
        assert replayed(SPELLINGS["Japanese"](RECORD).encode(encoding), tmp_path) == plain, encoding


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_card_in_each_spelling(spelling):
    spelt = [SPELLINGS[spelling](code) for code in cards.CODES]
    assert [cards.code(cards.parse_card(one)) for one in spelt] == list(cards.CODES)
    assert api.load("standard").answer(json.loads(SPELLINGS[spelling](json.dumps(TRICK)))) == {"winner": 1}


@pytest.mark.parametrize(
    "typed",
    [
        ["D5 HJ DQ D9 D3"],
        ["D5,HJ,", "DQ", "、D9、D3"],
        ["♦5♥️J♢Ｑ♦9♦3"],
        ["d5hjdqd9d3"],
        ["ダイヤの５　ハートのJ", "ダイヤのクイーン・Ｄ９", "[D3]"],
    ],
)
def test_cards_on_the_command_line(typed):
    plain = run("judge", "standard", "--trump", "H", "--trick", "3", *TRICK["cards"])
    assert run("judge", "ＳＴＡＮＤＡＲＤ", "--trump", "ハート", "--trick", "３", *typed) == plain


@pytest.mark.parametrize("typed", ["よろめき、セイムツー", "「よろめき」, ｾｲﾑﾂｰ", "YOROMEKI same_two"])
def test_options_on_the_command_line(typed):
    plain = run("list", "standard", "--use", "yoromeki,same_two", "--set", "jokers=1")
    assert plain.out.count("[x]") == 2
    assert run("list", "standard", "--use", typed, "--set", "ジョーカーの枚数 ＝ １") == plain


def test_every_shipped_option_can_be_named_in_japanese_without_quotes():
    options = api.load("catalogue").loaded.model.options
    titles = "、".join(option.prose.title for option in options.values())
    assert rules_from(f'ruleset "全部" extends catalogue use {titles}').choice.options == options.keys()
