"""`conform` misses no fallback and no part of a condition, and blames the rule that is wrong."""

import sys
from functools import cache
from random import Random

import pytest

from helpers import rules_from
from mutants import Program, at_fault, blame, mutants, request_of
from yoromeki import api
from yoromeki.conformance.cases import put_cases
from yoromeki.conformance.program import Program as Running
from yoromeki.conformance.replies import Case
from yoromeki.conformance.testing import Conformance
from yoromeki.protocol.adapter import Adapter
from yoromeki.vectors import vectors

THIN = """ruleset "Thin" extends standard
set jokers = 1
rule thin_hand:
  void_deal is true when any(players where count(dealt & point_cards) - count(dealt & jokers) <= 0 {})
  overrides every_deal_stands
"""
LONE_JACK = "or (dealt & point_cards) == ♥J"
SHY = "rule shy: must not play trumps if possible when trick_number == 1\n"
RIP = """declaration rip
rule may_rip: may declare rip when leading and card == ♣3 and trick_number > 1 overrides no_declarations
rule weak: ♠A cannot win when declared_in_trick(rip) overrides speculation
"""


@cache
def made():
    system = rules_from(THIN.format(LONE_JACK) + SHY + RIP).system
    return system, vectors(system, "en", all_kinds=True)


@cache
def house():
    system, lines = made()
    return system, [Case({"id": one["id"], **request_of(one)}, one["expect"], one["rules"]) for one in lines]


def report_on(answer, asks=None):
    system, cases = house()
    wanted = (case for case in cases if not asks or case.request["ask"] in asks)
    return Conformance(Adapter(system), [(case, answer(dict(case.request))) for case in wanted], [])


def program(text):
    return Program(rules_from(text).system, watching=False).answer


def blamed(report):
    return [group["rules"] for group in report.to_json()["groups"]]


def test_a_forgotten_fallback():
    right = Adapter(house()[0]).answer

    def forgetful(request):
        is_all_trumps = request["trick"] == 1 and all(card[0] == request["trump"] for card in request["hand"])
        return {"legal": []} if is_all_trumps else right(request)

    assert blamed(report_on(forgetful, ["legal"])) == [["shy"]]


@pytest.mark.parametrize("seat", range(5))
def test_a_redeal_that_overlooks_one_seat(seat):
    careless = THIN.format(LONE_JACK + ")").replace("where ", f"where player != seat({seat}) and (")
    assert blamed(report_on(program(careless + SHY + RIP), ["deal"])) == [["thin_hand"]]


def test_a_rule_that_gives_way_is_blamed_and_not_the_one_that_it_narrows():
    text = 'ruleset "x" extends standard\nrule thrifty: must not discard point_cards if possible'
    system, at_first_only = rules_from(text).system, program(text + " when count(discards) == 0")
    lines = (one for one in vectors(system, "en", all_kinds=True) if one["ask"] == "discard")
    cases = [Case({"id": one["id"], **request_of(one)}, one["expect"], one["rules"]) for one in lines]
    report = Conformance(Adapter(system), [(one, at_first_only(dict(one.request))) for one in cases], [])
    assert blamed(report) == [["thrifty"]]


@pytest.mark.parametrize("ask", ["deal", "game"])
def test_half_of_a_condition_for_a_redeal(ask):
    report = report_on(program(THIN.format("") + SHY + RIP), [ask])
    assert blamed(report) == [["thin_hand"]]
    assert "♥J" in next(line for line in report.text().splitlines() if "points 1:" in line)


@pytest.mark.parametrize("ask", ["deal", "game"])
def test_a_redeal_of_the_programs_own_is_blamed_on_the_deal_and_shows_the_poor_hand(ask):
    report = report_on(
        program(THIN.format("or count(dealt & ♠) == 0 or count(dealt & point_cards) < 2") + SHY + RIP), [ask]
    )
    assert {"every_deal_stands", "thin_hand"} >= {*blamed(report)[0]}
    assert report.text().count(", points ") >= 5


def test_backward_play_is_blamed_on_the_order_of_the_seats():
    backward = "rule turning: direction is backward when trick_number == 3 overrides seat_order"
    assert blamed(report_on(program(THIN.format(LONE_JACK) + SHY + RIP + backward), ["legal", "game"])) == [
        ["seat_order"]
    ]


def test_a_rule_that_is_applied_too_widely_is_named_with_its_slip():
    report = report_on(program(THIN.format(LONE_JACK) + SHY.replace("== 1", "<= 2") + RIP), ["legal"])
    assert blamed(report) == [["shy"]] and "a slip at `trick_number == 1` in `shy`" in report.text()


def test_a_program_with_no_card_for_a_void_hand_is_blamed_on_following_suit():
    right = Adapter(house()[0]).answer

    def strict(request):
        led = request["table"][0][0] if request["table"] else "J"
        is_void = led in "SHDC" and all(card[0] != led for card in request["hand"])
        return {"legal": []} if is_void else right(request)

    assert blamed(report_on(strict, ["legal"]))[0] == ["follow_suit"]


def report_between(right, wrong, ask):
    system = rules_from(f'ruleset "Right" extends standard\n{right}').system
    answer = program(f'ruleset "Wrong" extends standard\n{wrong}')
    lines = (one for one in vectors(system, "en") if one["ask"] == ask)
    cases = (Case({"id": one["id"], **request_of(one)}, one["expect"], one["rules"]) for one in lines)
    return Conformance(Adapter(system), [(case, answer(dict(case.request))) for case in cases], [])


def test_two_rules_in_the_wrong_order_are_both_named():
    two = "rule queen: ♦Q wins overrides {}\nrule king: ♦K wins overrides {}\n"
    top = "yoromeki_gaeshi_gaeshi"
    report = report_between(two.format("king", top), two.format(top, "queen"), "winner")
    assert [sorted(rules) for rules in blamed(report)] == [["king", "queen"]]
    assert "changed places in priority" in report.text()


def test_a_dropped_rule_that_the_program_keeps_is_named():
    report = report_between("drop speculation", "", "winner")
    assert blamed(report) == [["speculation"]] and "did not drop `speculation`" in report.text()


def test_a_game_names_a_bar_that_decides_one_of_its_tricks():
    deciding = [one for one in made()[1] if one["why"].startswith("`weak` decides")]
    assert deciding and all("weak" in one["rules"] for one in deciding)


@pytest.mark.slow
def test_a_sample_of_the_mutants_is_blamed_rightly():
    system, cases = house()
    own = [
        one for one in mutants(system) if one.about in ("shy", "may_rip", "bid_higher", "trump_jack", "stake")
    ]
    reports = [(one, blame(system, cases[::2], one)) for one in Random(0).sample(own, 6)]
    named = [bool(at_fault(system, one) & {*groups[0]}) for one, groups in reports if groups]
    assert len(named) >= 4 and all(named)


@pytest.mark.parametrize(
    "otherwise", ["raise KeyError", "continue", "reply = {'error': 'what?'}", "reply = {'winner': 0}"]
)
def test_a_program_that_knows_only_the_first_kinds_still_passes(tmp_path, otherwise):
    (tmp_path / "old.py").write_text(f"""import json, sys
for line in sys.stdin:
    request = json.loads(line)
    reply = {{'outcome': 'draw'}}
    if request['ask'] != 'outcome':
        {otherwise}
    print(json.dumps({{'id': request['id'], **reply}}), flush=True)""")
    system, cases = house()
    with Running([sys.executable, "-S", str(tmp_path / "old.py")], 10, 5) as running:
        sent = put_cases(system, running, cases, ["outcome", "deal"])
    skipped = {case.request["ask"] for case in sent if running.replies[case.request["id"]] == {"skip": True}}
    assert skipped == {"deal"} and api.load("simple").answer({"ask": "discard"}) == {"skip": True}
