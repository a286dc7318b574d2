"""`diff` on whole rule sets. tests/bench/diff_sweep.py tries every rule of the catalogue."""

import json
import re
from math import comb

import pytest

from helpers import FOURTEEN, ROOT, golden, rules_from, run
from yoromeki import api
from yoromeki.diff import aspects, compare

GOLDEN = ROOT / "tests" / "golden" / "diff"


@pytest.fixture(autouse=True)
def few_games(monkeypatch):
    monkeypatch.setattr("yoromeki.diff.shares.GAMES_A_SIDE", 15)


def house(text="", use=(), settings=None):
    return rules_from(f'ruleset "House" extends standard\n{text}', use, settings)


def pairs_of(comparison):
    """Each difference's question and rules, once both sides' replies to its game have borne it out."""
    found = []
    for one in comparison.to_json()["differences"]:
        assert_parts(
            one, *(api.Rules(system.loaded, system.choice) for system in (comparison.a, comparison.b))
        )
        found.append((one["question"], *one["rules"]))
    assert not comparison.open and len(set(found)) == len(found)
    return set(found)


def assert_parts(difference, *sides):
    moves = difference["game"]["moves"]

    def replies(count):
        game = difference["game"] | {"moves": moves[:count]}
        return [rules.answer({"ask": "game", "game": game}) for rules in sides]

    assert not moves or all("illegal" not in reply for reply in replies(len(moves) - 1))
    if difference["question"] in ("winner", "suit_led") and replies(None)[0] == replies(None)[1]:
        plays = [move for move in moves if "play" in move]
        trump = [move["trump"] for move in moves if "bid" in move][-1]
        ask = {
            "ask": "winner",
            "trump": trump,
            "trick": len(plays) // 5,
            "cards": [one["play"] for one in plays[-5:]],
        }
        assert len({rules.answer(ask)["winner"] for rules in sides}) == 2
    else:
        assert replies(None)[0] != replies(None)[1]


def standalone(*names):
    """The shipped files as one, with no `extends`, and with other names for some rules."""
    texts = [(ROOT / "spec" / f"{name}.yoro").read_text(encoding="utf-8") for name in names]
    text = texts[0] + "".join(
        re.sub(r'(?m)^ruleset .*\n(\s+(en|ja|source|").*\n)*', "", one) for one in texts[1:]
    )
    return re.sub(
        r"\b(any_card|follow_suit|highest_of_suit|bid_made|revolution|the_allies)\b", r"our_\1", text
    )


def top(condition):
    return f"rule ours: ♦2 wins when {condition} overrides speculation"


def ban(condition):
    return f"rule ours: must not bid when {condition} overrides any_bid"


def test_the_catalogue_with_nothing_on_is_standard():
    result = run("diff", "standard", "catalogue", "--use", ",".join(FOURTEEN), "--set", "jokers=1", "--json")
    assert (result.status, json.loads(result.out)["verdict"]) == (0, "same")


def test_a_file_that_extends_nothing_is_the_same_under_other_names():
    assert api.load("simple").diff(rules_from(standalone("simple_as_told", "simple"))).verdict == "same"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("", "replace rule count_then_suit: bid_strength is 100 * bid + 2 * suit_rank - 7"),
        (
            "",
            "replace rule last_bidder_left: auction_over is true when passes + min(bids_made, 1) >= players",
        ),
        ("", ban("player == standing_bidder")),
        ("", "replace rule follow_suit: must play following_cards if possible"),
        ("", "replace rule revolution: outcome is allies_win when allies_points == 0"),
        ("", "replace rule discards_to_allies: discards_count_for is none"),
        ("", "declaration never_allowed"),
        (top("count(tricks where true) == 4"), top("trick_number == 5")),
        (top("count(tricks where ♠A in trick) > 0"), top("♠A in played")),
        (
            top("count(tricks where taker == napoleon) > 2"),
            top("tricks_played - count(tricks where taker != napoleon) > 2"),
        ),
        (ban("count(bids where bid >= 15) > 0"), ban("standing_bid >= 15")),
        (
            "replace let players = 4 replace let hand_size = 13",
            "replace let players = 4 replace let hand_size = 13 "
            "replace let phases = [auction, exchange, call, play]",
        ),
    ],
)
def test_rules_that_say_the_same_in_other_words_are_proved_the_same(one, other):
    assert house(one).diff(house(other)).verdict == "same"


def test_counts_in_the_same_place_of_two_files_are_not_taken_for_one():
    one, other = (house(top(f"count(tricks where {card} in trick) > 0")) for card in ("♠A", "♠K"))
    assert compare(one.system, other.system, 60, quick=True).verdict == "different"


@pytest.mark.parametrize(
    ("use", "added", "wanted"),
    [
        ([], "yoromeki", [("winner", "speculation", "yoromeki")]),
        (
            ["yoromeki", "yoromeki_gaeshi"],
            "yoromeki_gaeshi_gaeshi",
            [("winner", "yoromeki_gaeshi", "yoromeki_gaeshi_gaeshi")],
        ),
        (
            [],
            "same_two",
            [("winner", "highest_trump", "same_two"), ("winner", "highest_of_suit", "same_two")],
        ),
        # The triumph itself follows a bid that only one side allows.
        ([], "triumph", [("bid", "top_bid", "any_bid")]),
        ([], "poor_hand_redeal", [("void_deal", "every_deal_stands", "poor_hand_redeal")]),
        (
            [],
            "bid_after_pass",
            [("auction_over", "last_bidder_left", "auction_goes_round"), ("sits_out", "pass_is_final")],
        ),
        ([], "call_after_exchange", [("phases", "phases", "phases")]),
        ([], "no_own_call", [("call", "any_call", "no_own_call")]),
        ([], "discards_to_napoleon", [("discards_count_for", "discards_to_allies", "discards_to_napoleon")]),
        ([], "next_player_leads", [("first_leader", "napoleon_leads", "next_player_leads")]),
        ([], "jacks_reverse_play", [("direction", "seat_order", "jacks_reverse_play")]),
        ([], "adjutant_betrayal", [("declare", "adjutant_betrayal")]),
        ([], "no_revolution", [("outcome", "revolution", "no_revolution")]),
        ([], "stop_when_settled", [("play_over", "play_to_the_end", "stop_when_settled")]),
        (
            [],
            "flat_stakes",
            [("score", rule, "flat_stakes") for rule in ("ally_score", "pair_score", "lone_score")],
        ),
        ([], "joker_calls_suit", [("names_suit", "joker_names_suit")]),
        ([], "joker_calls_trump", [("suit_led", "next_card_sets_suit", "joker_calls_trump")]),
        (
            [],
            "opening_trump_ban",
            [
                ("bid", "any_bid", "no_one_suit_bid"),
                ("discard", "any_discard", "keep_a_lead"),
                ("play", "any_card", "opening_trump_ban"),
            ],
        ),
    ],
)
def test_each_difference_is_listed_once_with_a_game_that_bears_it_out(use, added, wanted):
    settings = {"jokers": int("joker" in added)}
    one, other = (api.load("catalogue", options, settings) for options in (use, [*use, added]))
    assert pairs_of(one.diff(other, timeout=60)) == set(wanted)


def test_a_difference_that_takes_a_long_auction_is_found():
    thrice = house(ban("count(bids where bidder == player) >= 3"))
    assert pairs_of(thrice.diff(house())) == {("bid", "ours", "any_bid")}


def test_the_two_orders_mirror_one_another():
    one, other = api.load("catalogue", ["sixteen_point_cards"]), api.load("standard")
    for a, b in ((one, other), (other, one)):
        (difference,) = compare(a.system, b.system, 60, quick=True).to_json()["differences"]
        assert_parts(difference, a, b)
        assert difference["a" if b is one else "b"]["rules"] == ["any_bid"]


def test_a_trouble_on_one_side_is_a_difference():
    report = api.load("as_told", ["yoromeki"]).diff(api.load("standard", ["yoromeki"])).to_json()
    found = {
        (one["question"], one["a"]["trouble"], frozenset(one["a"]["rules"])) for one in report["differences"]
    }
    assert {
        ("all_pass", "gap", frozenset()),
        ("winner", "conflict", frozenset({"yoromeki", "speculation"})),
    } <= found
    assert not any(one["b"]["trouble"] for one in report["differences"])


def test_the_same_trouble_on_both_sides_is_none():
    rewritten = (
        'ruleset "R" extends as_told use yoromeki replace rule yoromeki: queens & ♥ wins when ♠A in trick'
    )
    assert api.load("as_told", ["yoromeki"]).diff(rules_from(rewritten)).verdict == "same"


def test_what_only_follows_a_difference_has_no_game():
    comparison = api.load("standard").diff(api.load("catalogue", ["next_player_leads", "same_two"]))
    assert pairs_of(comparison) == {("first_leader", "napoleon_leads", "next_player_leads")}
    assert ["highest_of_suit", "same_two"] in [one.rules for one in comparison.beyond]
    assert not any(one.record for one in comparison.beyond)


def test_houses_that_deal_differently_still_have_their_rules_compared():
    report = api.load("hunting_jacks").diff(api.load("low_joker")).to_json()
    assert [(one["question"], one["game"]) for one in report["differences"]] == [
        ("players", None),
        ("hand_size", None),
        ("deck", None),
    ]
    assert "stop_when_settled" in {rule for one in report["beyond"] for rule in one["rules"]}


@pytest.mark.parametrize("order", [1, -1])
def test_no_rule_is_shown_in_a_position_that_its_side_cannot_have(order):
    """`simple` has no bid, so `standard` would win its games with a few points, for a stake below zero."""
    one, other = [house("", ["yoromeki", "same_two"]), api.load("simple")][::order]
    shown = {line["question"] for line in one.diff(other).to_json()["beyond"]}
    assert shown and not shown & {"outcome", "score", "discards_count_for"}


def test_shares_are_near_the_truth_and_sorted(monkeypatch):
    monkeypatch.setattr("yoromeki.diff.shares.GAMES_A_SIDE", 500)
    void = "replace rule every_deal_stands: void_deal is count(dealt of first_speaker & ♠) > 3"
    found = house(f"{void} {ban('bid == 19')}").diff(house()).differences
    assert [one.question for one in found] == ["void_deal", "bid"]
    chance = sum(comb(13, held) * comb(39, 10 - held) for held in range(4, 11)) / comb(52, 10)
    assert found[0].share == pytest.approx(chance, abs=0.04) and found[0].share > found[1].share > 0


def test_a_difference_that_no_aspect_accounts_for_is_never_the_same(monkeypatch):
    monkeypatch.setattr(aspects._Maker, "trick", lambda self: [])
    comparison = house().diff(house(use=["yoromeki"]))
    assert (comparison.verdict, comparison.to_json()["open"]) == (
        "undecided",
        [{"question": "winner", "rules": []}],
    )


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize(
    ("name", "arguments", "status"),
    [
        ("same", "standard catalogue", 0),
        ("undecided", "standard standard --use-b yoromeki --timeout 0", 3),
        (
            "different",
            "as_told catalogue --use-b poor_hand_redeal,same_two,discards_to_napoleon",
            1,
        ),
        ("deck", "standard catalogue --set-b jokers=1 --use-b no_own_call", 1),
    ],
)
def test_what_a_player_reads(name, arguments, status, language):
    result = run("diff", *arguments.split(), lang=language)
    assert (result.status, result.err) == (status, "")
    # The shipped files' line numbers are not what is tested here.
    golden(GOLDEN / f"{name}.{language}.txt", re.sub(r"\.yoro:\d+", ".yoro", result.out))


def test_flags_go_to_both_sides_or_to_the_second():
    flags = [
        "--use",
        "no_trump",
        "--set",
        "minimum_bid=12",
        "--use-b",
        "triumph",
        "--set-b",
        "minimum_bid=13",
    ]
    report = json.loads(run("diff", "standard", "standard", *flags, "--json", "--timeout", "0").out)
    assert (report["a"]["use"], report["a"]["set"]) == (["no_trump"], {"minimum_bid": 12})
    assert (report["b"]["use"], report["b"]["set"]) == (["no_trump", "triumph"], {"minimum_bid": 13})


@pytest.mark.parametrize("arguments", ["standard", "standard nowhere.yoro", "standard simple --use yoromeki"])
def test_bad_input_is_refused(arguments):
    result = run("diff", *arguments.split())
    assert (result.status, result.out) == (2, "") and result.err.startswith("error")
