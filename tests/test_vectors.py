"""The vectors are right, reachable, wide and strong."""

import json
import os
import subprocess
import sys
from collections import Counter
from functools import cache
from itertools import combinations
from random import Random

import pytest

from helpers import FOURTEEN, rules_from
from mutants import fate, mutants, request_of
from referee import Referee, SimpleReferee
from yoromeki import api
from yoromeki import vectors as generator
from yoromeki.flow.phases.result import RESULT
from yoromeki.flow.phases.trick_invariants import PLAY, TRICK
from yoromeki.protocol.adapter import Adapter
from yoromeki.protocol.deciding import deciding_rules
from yoromeki.protocol.requests import Requests, request_id
from yoromeki.runtime.game import Table
from yoromeki.runtime.records import read_record, record_of
from yoromeki.runtime.replay import replay
from yoromeki.solve.search import Reached, Search

# Its rules read the call, the deal, the past and declarations, and chance would never meet some of them.
ODD = """ruleset "Odd" extends catalogue
set players = 4
use called_card_wins, jacks_reverse_play, adjutant_go, ace_holder_must_play, poor_hand_redeal
use call_after_exchange
rule four_sevens:
  ♦7 wins when all sevens in trick and trick_number == 6 and trump == ♣
  yields to reverse_jack  overrides heir
rule heir:
  ♦4 wins when all ♦A + ♦K in played and ♦5 in discards  overrides third_ruff
rule third_ruff:
  ♥3 wins when count(tricks where winner in trumps) == 2  overrides gift
rule gift:
  ♣6 wins when all ♣2 + ♥2 in kitty  overrides highest_trump
"""
REFEREES = {"fourteen": Referee(FOURTEEN, jokers=1), "simple": SimpleReferee()}
LEAST_COMPARED = {
    "fourteen": {"winner": 500, "legal": 150, "game": 20, "bid": 50, "outcome": 30, "score": 50},
    "simple": {"winner": 50, "legal": 30, "game": 10},
}
OTHERS = ("hunting_jacks", "quiet_ends", "odd")


@cache
def core_of(name):
    if name == "odd":
        return rules_from(ODD).system
    return (api.load("standard", FOURTEEN, {"jokers": 1}) if name == "fourteen" else api.load(name)).system


@cache
def made(name):
    """The vectors, and for each id the game that is said to reach it."""
    cases = [case for part in generator.case_parts(core_of(name)) for case in part]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(generator, "case_parts", lambda system: [cases])
        vectors = generator.vectors(core_of(name), "en")
    assert len(vectors) > 300, "the tests that go through them would pass on none"
    return vectors, {request_id(case.request): case.game for case in cases}


def asking(name, ask):
    return [vector for vector in made(name)[0] if vector["ask"] == ask]


def in_any_order(reply):
    return reply | ({"legal": sorted(reply["legal"])} if "legal" in reply else {})


@pytest.mark.parametrize("name", REFEREES)
def test_the_referee_expects_the_same(name):
    compared = Counter()
    for vector in made(name)[0]:
        reply = REFEREES[name].answer(vector)
        assert reply.get("skip") or in_any_order(reply) == in_any_order(vector["expect"]), vector
        compared[vector["ask"]] += not reply.get("skip")
    assert compared >= Counter(LEAST_COMPARED[name]) and compared.total() >= 0.7 * len(made(name)[0])


@pytest.mark.parametrize("name", [*REFEREES, *OTHERS])
def test_the_adapter_expects_the_same_by_the_same_rules(name):
    adapter = Adapter(core_of(name))
    for vector in made(name)[0][:: 3 if name in REFEREES else 7]:
        request = json.loads(json.dumps(request_of(vector)))
        assert vector["id"] == request_id(request)
        assert adapter.answer(request) == vector["expect"] and "error" not in vector["expect"], vector
        assert deciding_rules(adapter, request) == vector["rules"], vector


def positions_met(referee, record):
    """What the referee could be asked at each moment of the record, whose every move it must accept."""
    game = referee.start(record["hands"], record["kitty"])
    for move in [*record["moves"], None]:
        trick = {"trump": game.trump, "trick": game.trick, "named_suit": game.named}
        if game.phase == "speak":
            yield {"bids": list(game.bids), "hand": sorted(game.hands[game.turn])}
        if game.phase == "play":
            yield trick | {"table": list(game.table), "hand": sorted(game.hands[game.turn])}
            if move and len(game.table) == referee.players - 1:
                yield trick | {"cards": [*game.table, move["play"]]}
        assert not move or game.apply(move)
    if game.phase == "over":
        result = {"bid": game.bid or 0, "points": game.result()["points"]}
        yield result
        if game.traitor is None:
            yield result | {"napoleon": game.napoleon, "adjutant": game.adjutant}


@pytest.mark.parametrize("name", REFEREES)
def test_the_referee_plays_a_game_to_every_position(name):
    vectors, games = made(name)
    for vector in (one for one in vectors if one["ask"] != "game"):
        position = {
            field: value for field, value in request_of(vector).items() if field not in ("ask", "move")
        }
        position |= {"hand": sorted(position["hand"])} if "hand" in position else {}
        assert position in positions_met(REFEREES[name], record_of(games[vector["id"]]).to_json()), vector


@pytest.mark.parametrize("name", OTHERS)
def test_the_interpreter_plays_a_game_to_the_positions(name):
    (vectors, games), system = made(name), core_of(name)
    steps = {"winner": TRICK, "legal": PLAY, "outcome": RESULT, "score": RESULT}
    table, requests = Table(system, lambda check: False), Requests(system)
    for vector in [one for one in vectors if one["ask"] in steps][::8]:
        result = replay(table, read_record(record_of(games[vector["id"]]).to_json(), system))
        moments = [
            *result.game.history,
            *([] if result.game.stopped else [(result.game.transition, result.game.position)]),
        ]
        met = (requests.about(vector["ask"], at) for step, at in moments if step.at == steps[vector["ask"]])
        assert result.illegal is None and any(request_of(vector).items() <= one.items() for one in met), (
            vector
        )


def test_every_game_that_the_search_gives_is_legal(monkeypatch):
    """With these options, what a card may follow turns on the trump, which misleads the planner."""
    system = api.load("catalogue", ["opening_trump_ban", "reverse_jack_is_trump"], {"jokers": 1}).system
    reach, games = Search.reach, []

    def noting(*arguments):
        games.extend([found.game] if isinstance(found := reach(*arguments), Reached) else [])
        return found

    monkeypatch.setattr(Search, "reach", noting)
    generator.vectors(system, "en")
    table = Table(system)
    results = [replay(table, read_record(record_of(game).to_json(), system)) for game in games]
    assert len(results) > 500 and not any(one.illegal is not None or one.game.troubles for one in results)


def test_a_house_of_the_first_release_needs_no_view():
    """Its author's test file is never rewritten, and demands every field of `expect`."""
    assert "partner_known" in core_of("fourteen").flow.asked_at
    assert not any("view" in vector["expect"] for vector in made("fourteen")[0])


def test_the_set_is_small_enough_to_check_in():
    vectors = made("fourteen")[0]
    assert 1700 <= len(vectors) == len({vector["id"] for vector in vectors}) <= 2300
    assert len(generator.vector_lines(vectors).encode()) < 1_000_000


def test_each_rule_decides_under_each_trump_and_at_both_ends():
    plain = {"joker_second", "highest_trump", "highest_of_suit", "same_two"}
    special = {
        "speculation",
        "trump_jack",
        "reverse_jack",
        "yoromeki",
        "yoromeki_gaeshi",
        "yoromeki_gaeshi_gaeshi",
    }
    tricks = {1: plain - {"same_two"}, 2: plain | special, 10: plain}
    wanted = {
        (rule, trump, trick)
        for trick in tricks
        for rule in tricks[trick]
        for trump in ("S", "H", "D", "C", "NT")
    }
    wanted = {
        one
        for one in wanted
        if not (one[1] == "NT" and one[0] in ("trump_jack", "reverse_jack", "highest_trump"))
    }
    shown = {(one["rules"][0], one["trump"], one["trick"]) for one in asking("fourteen", "winner")}
    assert wanted <= shown
    named = {rule for vector in made("fourteen")[0] for rule in vector["rules"]}
    assert named >= {*FOURTEEN, "follow_suit", "keep_a_lead", "no_one_suit_bid", "no_lone_betrayal"}


def test_each_two_strong_cards_meet_in_both_orders():
    orders = set()
    for vector in (one for one in asking("fourteen", "winner") if 1 < one["trick"] < 10):
        trump = vector["trump"]
        reverse = {"S": "C", "C": "S", "H": "D", "D": "H"}.get(trump, "")
        roles = {"JK": "joker", "SA": "speculation", trump + "J": "trump jack", reverse + "J": "reverse jack"}
        roles |= {"HQ": "queen"} if "SA" in vector["cards"] else {}
        orders |= set(combinations([roles[card] for card in vector["cards"] if card in roles], 2))
    assert len(orders) == 5 * 4


def test_bids_and_totals_are_shown_on_both_sides_of_each_boundary():
    opening = {
        (one["move"].get("bid"), one["move"].get("trump"))
        for one in asking("fourteen", "bid")
        if not one["bids"]
    }
    assert opening >= {(count, trump) for count in (10, 11, 20) for trump in ("S", "H", "D", "C", "NT")}
    totals = {(one["bid"], one["points"]) for one in asking("fourteen", "outcome")}
    assert totals >= {(bid, points) for bid in range(11, 21) for points in (bid - 1, bid, 19, 20)}


def test_whole_games_have_the_rare_endings():
    games = asking("fourteen", "game")
    endings = {rule for one in games if "points" in one["expect"] for rule in one["rules"]}
    assert endings >= {"revolution", "triumph", "adjutant_betrayal", "napoleon_betrayal", "lone_score"}
    assert {one["expect"].get("outcome") for one in games} == {
        "napoleon",
        "allies",
        "redeal",
        "unfinished",
        None,
    }
    assert {"outcome": "draw", "points": 10, "scores": None} in [
        one["expect"] for one in asking("simple", "game")
    ]


def test_each_kind_of_move_is_shown_illegal():
    def kinds(name):
        games = [one for one in asking(name, "game") if "illegal" in one["expect"]]
        return {field for one in games for field in one["game"]["moves"][one["expect"]["illegal"]]}

    assert kinds("fourteen") >= {"bid", "pass", "call", "discard", "play", "declare"}
    assert kinds("simple") >= {"volunteer", "chosen", "call", "play"}
    forbidding = {
        rule for one in asking("fourteen", "game") if "illegal" in one["expect"] for rule in one["rules"]
    }
    assert forbidding >= {"follow_suit", "bid_higher", "keep_a_lead", "joker_names_suit", "no_declarations"}


def test_rules_that_no_sampling_would_meet_are_shown():
    named = Counter(rule for vector in made("odd")[0] for rule in vector["rules"])
    assert named.keys() >= {
        "four_sevens",
        "heir",
        "third_ruff",
        "gift",
        "called_card_wins",
        "adjutant_go",
        "poor_hand_redeal",
        "called_card_comes_out",
    }
    forced = [one["game"]["moves"] for one in asking("odd", "game") if "points" in one["expect"]]
    assert any(all("bid" not in move for move in moves) for moves in forced)
    assert not any("declared_in_trick" in vector for vector in made("odd")[0])


def suits(codes):
    return {code[0] for code in codes}


def has(vector, *codes):
    return set(codes) <= set(vector["cards"])


REVERSE = {"S": "CJ", "C": "SJ", "H": "DJ", "D": "HJ"}
PARTNER = {"SJ": "HJ", "HJ": "SJ", "CJ": "DJ", "DJ": "CJ"}


def wrong_hunter(vector):
    """The jack of the other colour that is not the reverse jack's partner."""
    return PARTNER[vector["trump"] + "J"]


# The mistakes of the public programs: the house, the ask, the rule that is right, and where it goes wrong.
MISTAKES = {
    "the speculation survives the queen beside the trump jack": (
        "hunting_jacks", "winner", "jacks_beat_yoromeki", lambda v: has(v, "SA", "HQ", v["trump"] + "J")),
    "the reverse jack is not hunted": (
        "hunting_jacks", "winner", "hunting_jack", lambda v: has(v, REVERSE[v["trump"]])),
    "the wrong jack hunts": (
        "hunting_jacks", "winner", "reverse_jack", lambda v: has(v, wrong_hunter(v))),
    "the speculation is plain in the first trick": (
        "hunting_jacks", "winner", "speculation", lambda v: v["trick"] == 1 and v["cards"][0][0] != "S"),
    "the reverse jack beats same-two": (
        "quiet_ends", "winner", "same_two_over_reverse_jack", lambda v: "JK" not in v["cards"]),
    "the ace of trumps beats a led joker": (
        "quiet_ends", "winner", "joker_between_jacks", lambda v: has(v, v["trump"] + "A")),
    "same-two without a 2": (
        "quiet_ends", "winner", "highest_of_suit",
        lambda v: 1 < v["trick"] < 12 and len(suits(v["cards"])) == 1 and v["expect"]["winner"] != 3),
    "no suit is led after a joker in the first trick": (
        "quiet_ends", "legal", "follow_suit", lambda v: v["trick"] == 1 and v["table"][0] == "JK"),
    "a led three of clubs frees a hand with no joker": (
        "quiet_ends", "legal", "follow_suit",
        lambda v: v["table"][0] == "C3" and 1 < v["trick"] < 12 and len(suits(v["hand"])) > 1),
}  # fmt: skip


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_of_the_public_programs_is_exposed(mistake):
    house, ask, rule, strikes = MISTAKES[mistake]
    assert any(one["rules"][:1] == [rule] and strikes(one) for one in asking(house, ask))


@pytest.mark.parametrize(("name", "size"), [("fourteen", 30), ("simple", 12), ("quiet_ends", 10)])
def test_a_sample_of_the_mutants_is_killed(name, size):
    system = core_of(name)
    sample = Random(0).sample(list(mutants(system)), size)
    fates = {str(mutant): fate(system, made(name)[0], mutant) for mutant in sample}
    assert {one: found for one, found in fates.items() if found not in ("killed", "same", "refused")} == {}
    assert list(fates.values()).count("killed") > size // 2


def test_a_mutant_survives_vectors_that_miss_it():
    system = core_of("simple")
    (mutant,) = (one for one in mutants(system) if str(one) == "drop: no_calling_speculation: dropped")
    assert fate(system, asking("simple", "winner"), mutant) == "survived"


def test_the_language_changes_only_the_why():
    english, japanese = made("simple")[0], generator.vectors(core_of("simple"), "ja")
    assert [one | {"why": ""} for one in english] == [one | {"why": ""} for one in japanese]
    assert all(one["why"].endswith("。") for one in japanese)


def test_another_process_makes_the_same_bytes():
    script = (
        "import sys; from yoromeki import api; from yoromeki.vectors import *;"
        "system = api.load('standard', sys.argv[1:], {'jokers': 1}).system;"
        "sys.stdout.buffer.write(vector_lines(vectors(system, 'en')).encode())"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    done = subprocess.run(
        [sys.executable, "-c", script, *FOURTEEN], capture_output=True, env=environment, check=True
    )
    assert done.stdout.decode() == generator.vector_lines(made("fourteen")[0])


def test_an_id_is_the_same_in_every_release():
    request = {"ask": "outcome", "points": 14, "bid": 13}
    assert request_id(request) == "10329dfe2ca421fe"


TINY = """ruleset "Tiny" extends simple
replace let players = 2
replace let hand_size = {size}
replace let deck = aces + kings
"""


@pytest.mark.parametrize(
    "text",
    [
        'ruleset "Unsettled" extends simple_as_told',
        'ruleset "Silent" extends simple\nreplace rule any_volunteer: must not volunteer',
        'ruleset "Void" extends simple\nreplace rule every_deal_stands: void_deal is true',
        TINY.format(size=1),
        TINY.format(size=4) + "replace let phases = [volunteering, play]",
    ],
    ids=["not proved", "nobody may volunteer", "never played", "one trick", "no call"],
)
def test_unusual_rules_get_right_vectors(text):
    rules = rules_from(text)
    vectors = generator.vectors(rules.system, "en")
    right = [one for one in vectors if "error" not in one["expect"]]
    assert right and all(rules.answer(request_of(one)) == one["expect"] for one in right)
