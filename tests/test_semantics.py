"""Random rule files, held against the second definition of the language. `bench/trust.py` runs 400."""

from collections import Counter
from contextlib import suppress
from itertools import product

import pytest

from semantics.nesting import BUILT_INS, CONSTRUCTS, nestings, words
from semantics.rule_files import random_files
from semantics.samples import judge_samples
from semantics.trial import extending_plain, files_for, opened, trial
from yoromeki import api
from yoromeki.lowering.scope import View
from yoromeki.model.choices import with_needs
from yoromeki.model.vocabulary import ANNOUNCED_TYPES, QUESTIONS, TALLIES, Speaker, Type

FLOORS = {"proved": 3, "findings": 2, "cells": 20} | dict.fromkeys(
    (
        "game",
        "view",
        "bid",
        "legal",
        "winner",
        "outcome",
        "score",
        "warning dead_rule",
        "warning shadowed_rule",
    ),
    10,
)


@pytest.mark.parametrize("first", [0, pytest.param(16, marks=pytest.mark.slow)])
def test_all_that_is_said_is_true(first):
    trials = {seed: trial(files_for(seed)) for seed in range(first, first + 16)}
    assert {seed: one.disagreements for seed, one in trials.items() if one.disagreements} == {}
    tally = sum((one.tally for one in trials.values()), Counter())
    assert tally["judged"] >= 15
    assert {name: tally[name] for name, floor in FLOORS.items() if tally[name] < floor} == {}


def test_the_files_use_every_word_and_nest_every_construct_in_every_other():
    met, used = set(), set()
    for seed in range(400):
        with suppress(api.InputError):
            met |= nestings(model := opened(random_files(seed)).model)
            used |= words(model)
    of_examples = {name for name, one in BUILT_INS.items() if "example" in one.needs}
    choices = {*product(ANNOUNCED_TYPES.values(), Speaker), *product([Type.TRUTH], Speaker)}
    napoleons_alone = {(Type.CONTRACT, Speaker.PLAYERS), (Type.CONTRACT, Speaker.TABLE)}
    assert {*BUILT_INS, *QUESTIONS, *TALLIES, *choices} - of_examples - used == napoleons_alone
    # The auction may read nothing of play.
    barred = set(product(["count of bids", "forced contract"], ["count of tricks", "early stop"]))
    assert set(product(CONSTRUCTS, repeat=2)) - met == barred


def test_a_fault_in_the_lowering_is_found(monkeypatch):
    """Here, a question that the game has asked is read anew from the present position."""
    monkeypatch.setattr(View, "recalling", lambda self, *arguments, **keywords: self)
    assert any(trial(files_for(seed), "wrong game").disagreements for seed in range(22, 122))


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
    "an example's total counts without `points`": 'example "one": allies_points 1 -> allies_points == 0',
    "worth can build on itself": """
        rule more: worth is (points_in(card) without more) + 1
        always plain: points_in(♠A) == 1""",
    "a card that is not in the deck is worth nothing": """
        replace let point_cards = aces + kings
        always four: points_in(aces) == 4""",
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


@pytest.mark.parametrize("value", ["deck", "point_cards"])
def test_worth_cannot_decide_what_it_rests_on(value):
    with pytest.raises(api.InputError, match="points_in"):
        opened(extending_plain(f"replace let {value} = if points_in(♠A) > 0 then ♠ else ♥"), api.load)


def test_a_declaration_leaves_a_player_stuck_only_if_it_blocks_each_card():
    def found(condition):
        text = f"{PLAYED['one card is blocked by a declaration']} and {condition}"
        report = opened(extending_plain(text), api.load).check().to_json()
        return report["verdict"], [(one["kind"], one["question"]) for one in report["findings"]]

    assert found("true") == ("proved", [])
    assert found("true or card in legal_cards") == ("findings", [("stuck", "declare")])


@pytest.mark.parametrize("corner", PLAYED)
def test_games_that_few_random_files_have(corner):
    result = trial(extending_plain(PLAYED[corner]), "wrong game")
    assert not result.disagreements
    assert result.tally["game"] > 40


# Catalogue rules 54 to 80, in as few houses as they go together in.
HOUSES = [
    """claimed_redeal aces_worth_two second_auction higher_second_auction amend_contract open_point_discards
    face_down_discards opening_two_ban joker_names_own_colour last_joker_names_nothing joker_steals
    sweep_loses_double redeals_double""",
    """two_rounds_of_passes lowest_bid_by_players trump_after_auction discarded_points_told three_may_refuse
    joker_is_trump joker_under_jacks clean_triumph allies_sweep_double""",
    "joker_frees_suit extra_joker allies_revolution stop_at_the_bid",
]
OPTIONS = {
    "mighty": """no_trump_counts_more last_trick_friend friend_must_have_bid rich_hand_redeal points_less_ten
    four_players""",
    "taiwan": "count_alone napoleon_leads discards_raise_contract",
    "catalogue": " ".join(HOUSES),
}
TOGETHER = [
    ("mighty", "", {}),
    ("taiwan", OPTIONS["taiwan"], {}),
    ("catalogue", HOUSES[0], {"jokers": 2}),
    ("catalogue", HOUSES[1], {"players": 3, "highest_bid": 17}),
    ("catalogue", HOUSES[2], {"players": 7}),
]


def assert_games_agree(name, options, settings, games):
    rules, tally = api.load(name, settings=settings), Counter()
    model = rules.loaded.model
    choice = with_needs(model, rules.choice, [model.names["option"][one] for one in options.split()])
    assert list(judge_samples(api.Rules(rules.loaded, choice), games, tally)) == []
    assert tally["played out"] == games


@pytest.mark.parametrize(("name", "options", "settings"), TOGETHER, ids=range(len(TOGETHER)))
@pytest.mark.parametrize("games", [1, pytest.param(10, marks=pytest.mark.slow)])
def test_shipped_rules_play_as_defined(name, options, settings, games):
    assert_games_agree(name, options, settings, games)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "option"), [(name, one) for name in OPTIONS for one in OPTIONS[name].split()]
)
def test_each_option_plays_as_defined(name, option):
    assert_games_agree(name, option, {}, 2)
