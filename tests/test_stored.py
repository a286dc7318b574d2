"""Files as the first release wrote or read them. They are never edited: later releases must open them."""

import json
from pathlib import Path

from helpers import run
from yoromeki import api
from yoromeki.runtime.examples import run_examples

STORED = Path(__file__).parent / "stored"
RECORD = json.loads((STORED / "record_1.json").read_text(encoding="utf-8"))


def test_rule_file_of_format_1():
    rules = api.load(STORED / "format_1.yoro")
    assert run_examples(rules.loaded) == (2, [])
    reply = rules.answer({"ask": "game", "game": RECORD})
    assert reply == {"outcome": "allies", "points": 6, "scores": [4, 4, -16, 4, 4]}


def test_record_of_format_1():
    flags = "--use yoromeki,joker_calls_suit,adjutant_betrayal --set jokers=1".split()
    status, out, _ = run("replay", "standard", *flags, STORED / "record_1.json")
    assert status == 0 and "+2, +2, -8, +2, +2" in out
