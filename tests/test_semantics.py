"""Random rule files, held against the second definition of the language. `bench/trust.py` runs 400."""

from collections import Counter
from contextlib import suppress
from itertools import product

import pytest

from semantics.nesting import CONSTRUCTS, nestings
from semantics.rule_files import random_files
from semantics.trial import extending_plain, files_for, opened, trial
from yoromeki import api
from yoromeki.lowering.scope import View

FLOORS = {"proved": 3, "findings": 2, "cells": 20} | dict.fromkeys(
    ("game", "bid", "legal", "winner", "outcome", "score", "warning dead_rule", "warning shadowed_rule"), 10
)


@pytest.mark.parametrize("first", [0, pytest.param(16, marks=pytest.mark.slow)])
def test_all_that_is_said_is_true(first):
    trials = {seed: trial(files_for(seed)) for seed in range(first, first + 16)}
    assert {seed: one.disagreements for seed, one in trials.items() if one.disagreements} == {}
    tally = sum((one.tally for one in trials.values()), Counter())
    assert tally["judged"] >= 15
    assert {name: tally[name] for name, floor in FLOORS.items() if tally[name] < floor} == {}


def test_the_files_nest_every_construct_in_every_other():
    met = set()
    for seed in range(400):
        with suppress(api.InputError):
            met |= nestings(opened(random_files(seed)).model)
    # The auction may read nothing of play.
    barred = set(product(["count of bids", "forced contract"], ["count of tricks", "early stop"]))
    assert set(product(CONSTRUCTS, repeat=2)) - met == barred


def test_a_fault_in_the_lowering_is_found(monkeypatch):
    """Here, a question that the game has asked is read anew from the present position."""
    monkeypatch.setattr(View, "recalling", lambda self, *arguments, **keywords: self)
    assert any(trial(files_for(seed), "wrong game").disagreements for seed in range(100))


RAISE = """declaration {0} of contract for napoleon after exchange
rule raising: may declare {0} when bid == standing_bid + 1 and trump == ♠
"""
BROKEN = {
    "a sum tells the contract from the auction's bid": RAISE.format("raise")
    + "always unraised: sum(if bid == standing_bid then 0 else 1 for tricks) == 0",
    "a sum tells an answer of the past from the present": """
        replace rule dealt_as_is: void_deal is ♥2 not in hand of first_speaker
        always alike: sum(if void_deal == (♥2 not in hand of first_speaker) then 0 else 1 for tricks) == 0""",
    "a choice is named like a step of the game": RAISE.format("terms")
    + """rule kept: final_contract is contract(napoleon, bid, trump)
        always unraised: bid == standing_bid""",
    "worth can be left out": """
        rule double: worth is 2 when card == ♠A
        always doubled: (points_in(♠A) without double) == 2""",
}
PLAYED = {
    "a skipped speaker has said nothing": """
        declaration agree for players after auction
        rule agreeing: may declare agree
        rule no_need: skipped is player == napoleon
        rule refused: deal_ends is not said(agree)""",
    "the table is nobody in a count": """
        declaration luck for table after auction
        rule lucky: may declare luck when count(bids where bidder == player) == 0
        rule sure: must declare luck when count(passes where bidder == player) > 0""",
    "a choice stands next to the phase that it names": """
        declaration a_second for napoleon before exchange
        declaration b_first for napoleon after auction
        rule second: may declare a_second when said(b_first)
        rule first: may declare b_first""",
    "one card is blocked by a declaration": """
        declaration shout
        rule quiet: must not declare shout overrides loud
        rule loud: must declare shout when card == ♠K and leading and trick_number == 1""",
}


@pytest.mark.parametrize("corner", BROKEN)
def test_a_promise_is_seen_to_break(corner):
    report = opened(extending_plain(BROKEN[corner]), api.load).check().to_json()
    assert [one["kind"] for one in report["findings"]] == ["broken"]


@pytest.mark.parametrize("corner", PLAYED)
def test_games_that_few_random_files_have(corner):
    result = trial(extending_plain(PLAYED[corner]), "wrong game")
    assert not result.disagreements
    assert result.tally["game"] > 40
