"""The four houses, against their programs' recordings and against a plain statement of their rules."""

import json
import os
import random
from functools import cache
from pathlib import Path

import pytest

from yoromeki import api

# Players, tricks and jokers.
HOUSES = {
    "low_joker": (5, 10, 1),
    "hunting_jacks": (4, 12, 0),
    "spade_call": (5, 10, 1),
    "quiet_ends": (4, 12, 1),
}
RANKS = "2 3 4 5 6 7 8 9 10 J Q K A".split()
PACK = [suit + rank for suit in "SHDC" for rank in RANKS]
SAME_COLOUR = dict(zip("SHDC", "CDHS", strict=True))
PARTNER = {"SJ": "HJ", "HJ": "SJ", "CJ": "DJ", "DJ": "CJ"}
SPECIAL = ["SA", "HQ", "S3", "C3", *PARTNER]

each_house = pytest.mark.parametrize("house", HOUSES)


rules = cache(api.load)


def ask(house, kind, **fields):
    return rules(house).answer({"ask": kind, **fields})


def is_quiet(house, request):
    return house == "quiet_ends" and request["trick"] in (1, 12)


def suit_led(house, request, table):
    if table[:1] == ["JK"] and not is_quiet(house, request):
        return request["named_suit"] if house == "spade_call" else request["trump"]
    return next((card[0] for card in table if card != "JK"), None)


def expected_winner(house, request):
    table, trump, later = request["cards"], request["trump"], request["trick"] > 1
    led = suit_led(house, request, table)
    ranks = ["J", *RANKS] if house == "hunting_jacks" else RANKS

    def highest(suit):
        return max((c for c in table if c[0] == suit), key=lambda c: ranks.index(c[1:]), default=None)

    jacks = [card for card in (trump + "J", SAME_COLOUR[trump] + "J") if card in table]
    queen = "SA" in table and "HQ" in table and "HQ"
    two = later and all(c[0] == led or (c == "JK" and house == "quiet_ends") for c in table) and led + "2"
    joker_led = table[0] == "JK" and "JK"
    order = {
        "low_joker": [queen, "SA", *jacks, two, highest(trump), joker_led],
        "hunting_jacks": [
            *([*jacks, queen] if queen else ["SA"]),
            len(jacks) == 1 and PARTNER[jacks[0]],
            *jacks,
            led != trump and two,
            later and highest(trump),
        ],
        "spade_call": [queen, "SA", "JK", *jacks, highest(trump), two],
        "quiet_ends": [queen, "SA", trump + "J", two, joker_led, *jacks, highest(trump)],
    }[house]
    order = [*([] if is_quiet(house, request) else order), highest(led)]
    return table.index(next(card for card in order if card in table))


def expected_legal(house, request):
    table, hand = request["table"], request["hand"]
    joker_is_called = {
        "spade_call": "S3" in table,
        "quiet_ends": table[:1] == ["C3"] and not is_quiet(house, request),
    }.get(house)
    if joker_is_called and "JK" in hand:
        return ["JK"]
    following = [card for card in hand if card[0] == suit_led(house, request, table)]
    free = ["JK"] if house == "low_joker" else []
    return [card for card in hand if not following or card in following + free]


def positions(house, amount):
    """Reachable or not, and rich in special cards and in tricks of one suit."""
    players, tricks, jokers = HOUSES[house]
    chance = random.Random(house)
    for _ in range(amount):
        suit, crowding = chance.choice("SHDC"), chance.choice([1, 1, 60])
        weights = {
            card: (8 if card in SPECIAL or card[1:] == "2" else 1) * (crowding if card[0] == suit else 1)
            for card in PACK
        } | dict.fromkeys(["JK"] * jokers, 12 * crowding)
        deck = sorted(weights, key=lambda card: chance.expovariate(weights[card]))
        shared = {"trump": chance.choice("SHDC"), "trick": chance.choice([1, 2, 7, tricks - 1, tricks])}
        shared["named_suit"] = chance.choice("SHDC") if house == "spade_call" and deck[0] == "JK" else None
        yield shared, deck, chance.randrange(players), chance.randint(1, tricks)


@each_house
def test_house_is_proved(house):
    report = rules(house).check()
    assert (report.verdict, report.warnings) == ("proved", [])
    assert report.examples >= 2


@each_house
def test_fresh_positions_follow_the_stated_rules(house):
    for shared, deck, played, held in positions(house, 1500):
        trick = shared | {"cards": deck[: HOUSES[house][0]]}
        assert ask(house, "winner", **trick) == {"winner": expected_winner(house, trick)}, trick
        turn = shared | {"table": deck[:played], "hand": deck[played : played + held]}
        assert ask(house, "legal", **turn) == {"legal": expected_legal(house, turn)}, turn


def shows_known_bug(house, line):
    """After a led ♣3, the program lets a hand with no joker ignore its clubs."""
    if house != "quiet_ends" or line["ask"] != "legal" or is_quiet(house, line):
        return False
    suits = {card[0] for card in line["hand"]}
    return line["table"][:1] == ["C3"] and "JK" not in line["hand"] and suits > {"C"}


@pytest.mark.skipif("YOROMEKI_PEERS" not in os.environ, reason="YOROMEKI_PEERS names no recordings")
@each_house
def test_recordings_differ_only_by_the_known_bug(house):
    text = (Path(os.environ["YOROMEKI_PEERS"]) / f"{house}.jsonl").read_text(encoding="utf-8")
    lines = [json.loads(line) for line in text.splitlines()]

    def agrees(line):
        kind = line["ask"]
        reply = rules(house).answer({field: line[field] for field in line if field != kind})
        return set(reply[kind]) == set(line[kind]) if kind == "legal" else reply[kind] == line[kind]

    mismatches = [line for line in lines if not agrees(line)]
    assert lines
    assert mismatches == [line for line in lines if shows_known_bug(house, line)]
    assert bool(mismatches) == (house == "quiet_ends")


def allowed(house, earlier, count, trump):
    bids = [{"seat": seat % HOUSES[house][0]} | move for seat, move in enumerate(earlier)]
    return ask(house, "bid", bids=bids, move={"bid": count, "trump": trump})["allowed"]


@pytest.mark.parametrize(
    ("house", "lowest", "top"),
    [("low_joker", 13, 19), ("hunting_jacks", 13, 20), ("spade_call", 11, 20), ("quiet_ends", 11, 20)],
)
def test_range_of_bids(house, lowest, top):
    assert [count for count in range(1, 21) if allowed(house, [], count, "S")] == [*range(lowest, top + 1)]
    assert not allowed(house, [], 15, "NT")


@each_house
def test_order_of_suits(house):
    assert allowed(house, [{"bid": 14, "trump": "H"}], 14, "D") == (house == "spade_call")


@each_house
def test_whether_a_pass_is_final(house):
    earlier = [{"pass": True}] * (HOUSES[house][0] - 1) + [{"bid": 14, "trump": "H"}]
    assert allowed(house, earlier, 15, "H") == (house != "hunting_jacks")


@each_house
def test_all_twenty(house):
    winner = "allies" if house == "quiet_ends" else "napoleon"
    for bid in (13, 20):
        assert ask(house, "outcome", bid=bid, points=20) == {"outcome": winner}


@pytest.mark.parametrize(
    ("house", "points", "adjutant", "scores"),
    [
        ("hunting_jacks", 14, 2, [240, -10, 120, -10]),
        ("hunting_jacks", 14, None, [240, -10, -10, -10]),
        ("hunting_jacks", 8, 2, [-50, 110, -25, 110]),
        ("low_joker", 14, 2, None),
        ("spade_call", 14, 2, None),
        ("quiet_ends", 14, 2, None),
    ],
)
def test_scores(house, points, adjutant, scores):
    assert ask(house, "score", bid=13, points=points, napoleon=0, adjutant=adjutant) == {"scores": scores}
