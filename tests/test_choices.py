"""Choices outside card play, views, piles and worth, in whole games and through each tool."""

import json
from random import Random

import pytest

from catalogue_games import (
    REDEAL,
    UNFINISHED,
    bid,
    deal,
    house,
    opening,
    passes,
    points_in,
    taken_by,
    won_auction,
)
from helpers import rules_from, run
from settling import draft_of, report_of, settle_at_random
from yoromeki import api
from yoromeki.ir import expr as x
from yoromeki.settle.questions import question_of


def say(seat, name, value=None):
    return ({} if seat is None else {"seat": seat}) | {"say": name, "value": value}


def contract(count, trump):
    return {"bid": count, "trump": trump}


def view(rules, cards, moves, seat):
    return rules.answer(cards, moves, viewer=seat)["view"]


def test_a_redeal_is_the_holders_to_claim():
    cards, claimed = (
        deal(seat1="S2 S3 S4 S5 S6 H2 H3 H4 H5 HK".split(), seat0=["SA", "SK"]),
        house("claimed_redeal"),
    )
    declined = [say(seat, "claim_redeal", False) for seat in range(5)]
    assert claimed.answer(cards, [declined[0], say(1, "claim_redeal", True)]) == REDEAL
    assert claimed.answer(cards, [say(0, "claim_redeal", True)]) == {"illegal": 0}
    assert claimed.answer(cards, [*declined, *won_auction()]) == UNFINISHED


def test_the_second_auction_is_held_over_an_open_kitty():
    cards, twice = deal(), passes(0, 1, 2, 3, 4) * 2
    again, higher = house("second_auction"), house("second_auction", "higher_second_auction")
    assert [again.answer(cards, twice[:count]) for count in (5, 9, 10)] == [UNFINISHED, UNFINISHED, REDEAL]
    assert view(again, cards, twice[:4], 3)["kitty"] is None
    assert sorted(view(again, cards, twice[:5], 3)["kitty"]) == sorted(cards["kitty"])
    assert view(house("two_rounds_of_passes"), cards, twice[:5], 3)["kitty"] is None
    called = [*twice[:6], bid(1, 11), *passes(2, 3, 4), {"seat": 1, "call": "SA"}]
    assert (again.answer(cards, called), higher.answer(cards, called)) == (UNFINISHED, {"illegal": 6})


def test_the_trump_named_after_the_auction_takes_tricks():
    late, cards = house("trump_after_auction"), deal(seat3=["DJ"], seat2=["SA"])
    auction = [bid(0, 13, "NT"), *passes(1, 2, 3, 4)]
    assert late.answer(cards, won_auction()) == {"illegal": 0}
    for wrong in (None, contract(14, "D"), contract(13, "NT")):
        assert late.answer(cards, [*auction, say(0, "name_trump", wrong)]) == {"illegal": 5}
    moves, _ = late.play_out(cards, [*auction, say(0, "name_trump", contract(13, "D")), *opening(cards)[5:]])
    assert late.answer(cards, moves) == house().answer(cards, [bid(0, 13, "D"), *moves[1:5], *moves[6:]])


@pytest.mark.parametrize(("count", "trump"), [(14, "H"), (15, "S")])
def test_an_amended_contract_is_the_one_that_is_played_and_scored(count, trump):
    amending, cards = house("amend_contract"), deal()
    assert amending.answer(cards, [*opening(cards), say(0, "amend", contract(count - 1, trump))]) == {
        "illegal": 7
    }
    moves, _ = amending.play_out(cards, [*opening(cards), say(0, "amend", contract(count, trump))])
    assert amending.answer(cards, moves) == house().answer(
        cards, [bid(0, count, trump), *moves[1:7], *moves[8:]]
    )


def test_what_the_others_learn_of_the_discards():
    cards = deal(kitty=["DK", "C2"])
    seen = {
        use: [
            view(house(*use.split()), cards, opening(cards), 1)[f"discards{field}"]
            for field in ("", "_shown", "_told")
        ]
        for use in ("", "open_point_discards", "discarded_points_told")
    }
    assert seen == {
        "": [None, [], None],
        "open_point_discards": [None, ["DK"], None],
        "discarded_points_told": [None, [], 1],
    }


def test_a_card_played_face_down_does_not_give_the_adjutant_away():
    cards = deal(seat0=["H2"], seat1=["H3"], seat2="SA S2 S3 S4 S5 S6 S7 S8 S9 S10".split())
    moves = [*opening(cards), *({"seat": seat, "play": card} for seat, card in enumerate(["H2", "H3", "SA"]))]
    hidden, own = (view(house("face_down_discards"), cards, moves, seat) for seat in (3, 2))
    assert (hidden["table"], hidden["adjutant_known"], hidden["adjutant"]) == (["H2", "H3", "?"], False, None)
    assert own["table"] == ["H2", "H3", "SA"]
    assert view(house(), cards, moves, 3)["adjutant"] == 2


def test_aces_are_worth_two_and_tens_nothing():
    for seed in range(4):
        moves, tricks = house("aces_worth_two").play_out(cards := deal(seed), opening(cards), seed)
        ours = [card[1:] for trick in tricks if trick.taker in (0, 2) for card in trick.cards]
        assert house("aces_worth_two").answer(cards, moves)["points"] == sum(map(ours.count, "AAKQJ"))


def test_a_joker_that_follows_moves_one_point_card():
    stealing, gains = house("joker_steals", jokers=1), set()
    for seed in range(12):
        moves, tricks = stealing.play_out(cards := deal(seed, jokers=1, seat3=["JK"]), opening(cards), seed)
        index, trick = next(pair for pair in enumerate(tricks) if "JK" in pair[1].cards)
        is_robbed = (
            trick.cards[0] != "JK" and trick.taker in (0, 2) and taken_by({trick.taker}, tricks[: index + 1])
        )
        gains.add(lost := int(bool(is_robbed)))
        assert stealing.answer(cards, moves)["points"] == taken_by({0, 2}, tricks) - lost
    assert gains == {0, 1}


def test_the_number_given_with_the_deal_doubles_the_stake():
    moves, _ = house().play_out(cards := deal(), opening(cards))
    plain = house().answer(cards, moves)["scores"]
    for redeals in (0, 1, 3):
        scores = house("redeals_double").answer(cards, [say(None, "redeals", redeals), *moves])["scores"]
        assert scores == [score << redeals for score in plain]


def test_play_stops_at_the_bid():
    cards = deal(seat0="SA HJ DJ HA HK HQ H10 H9 H8 H7".split(), kitty=["D2", "D3"])
    moves, tricks = house().play_out(cards, opening(cards))
    end = next(trick.end for count, trick in enumerate(tricks, 1) if taken_by({0}, tricks[:count]) >= 13)
    assert points_in([move.get("play", "JK") for move in moves[end:]])
    assert house("stop_at_the_bid").answer(cards, moves[:end])["outcome"] == "napoleon"
    assert house("stop_at_the_bid").answer(cards, moves[: end - 5]) == UNFINISHED


def test_a_contract_below_the_lowest_bid_has_a_stake():
    forced, cards = house("ace_holder_must_play", minimum_bid=15), deal(seat3=["SA"], seat2=["SJ"])
    rest = [{"seat": 3, "call": "SJ"}, {"seat": 3, "discard": cards["kitty"]}]
    reply = forced.answer(cards, forced.play_out(cards, passes(0, 1, 2, 3, 4) + rest)[0])
    assert reply["scores"][2] == (1 if reply["outcome"] == "napoleon" else -1)


BLOCKED = """ruleset "Blocked" extends standard
declaration shout
rule ask: must declare shout when card == ♣2 {when} overrides no_declarations
rule hush: must not declare shout when card == ♣2 overrides ask
"""


def test_a_card_that_no_declaration_fits_is_only_illegal_while_another_is_legal():
    assert rules_from(BLOCKED.format(when="and count(legal_cards) > 1")).check().verdict == "proved"
    (finding,) = rules_from(BLOCKED.format(when="")).check().findings
    assert (finding.kind, finding.question) == ("stuck", "declare")


PARTNERS = {
    "a named player": "declaration friend of player for napoleon after call "
    "rule any_friend: may declare friend rule named: partner is said(friend)",
    "the first trick's winner": "rule first: partner is trick_taker(1)",
    "nobody": "rule nobody: partner is none",
}


@pytest.mark.parametrize(("name", "scoring"), [*zip(PARTNERS, (4, "first", None), strict=True)])
def test_the_score_follows_the_partner(name, scoring):
    rules, cards = rules_from(f'ruleset "Partners" extends standard {PARTNERS[name]}'), deal(1)
    moves, tricks = house().play_out(cards, opening(cards), 1)
    moves[6:6] = [say(0, "friend", 4)] * (scoring == 4)
    side = {0, tricks[0].taker if scoring == "first" else scoring} - {None}
    reply = rules.answer({"ask": "game", "game": cards | {"moves": moves}})
    assert reply["points"] == taken_by(side, tricks) and len(side) == 1 + (scoring is not None)
    assert {seat for seat, score in enumerate(reply["scores"]) if score * reply["scores"][0] > 0} == side


UNSETTLED = {
    "conflict of a choice": "declaration double for players before play rule a: may declare double "
    "rule b: must not declare double when player == napoleon",
    "stuck in a choice": "declaration raise of contract for napoleon after exchange "
    "rule a: must not bid when bid < 18 overrides any_bid "
    "rule b: may declare raise when bid == standing_bid + 1",
    "partner": "rule a: partner is trick_taker(1) rule b: partner is holder(♠K)",
    "worth": "rule a: worth is 1 when card in aces rule b: worth is 2 when card == ♠A",
    "seizes": "rule a: seizes is ♠A when player == napoleon rule b: seizes is ♥A when player == taker",
    "face_down": "rule a: face_down is true when card in aces rule b: face_down is false when card in ♠",
    "suits_to_name": "set jokers = 1 use joker_calls_suit rule a: suits_to_name is cards(trump) & ♥",
    "final_contract": "rule a: final_contract is contract(napoleon, bid + 2, trump)",
    "skipped": "rule a: skipped is true when bid > 15 rule b: skipped is false when trump == ♠",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", UNSETTLED)
def test_a_trouble_is_shown_replayed_and_settled(name, tmp_path):
    (path := tmp_path / "house.yoro").write_text(
        text := f'ruleset "Open" extends standard\n{UNSETTLED[name]}\n', "utf-8"
    )
    finding = api.load(path).check().to_json()["findings"][0]
    (tmp_path / "game.json").write_text(json.dumps(finding["game"]))
    replayed = run("replay", path, tmp_path / "game.json")
    assert replayed.status == 1 and finding["message"] in replayed.out
    assert settle_at_random(draft_of(text), Random(0)).verdict == "proved"


DIFFERENT = """sixteen_point_cards aces_worth_two claimed_redeal second_auction trump_after_auction
    amend_contract open_point_discards discarded_points_told face_down_discards redeals_double
    joker_steals""".split()


@pytest.mark.parametrize("name", DIFFERENT)
def test_diff_leaves_nothing_open(name):
    result = run(
        "diff",
        "catalogue",
        "catalogue",
        "--set",
        "jokers=1",
        "--use-b",
        name,
        "--json",
    )
    report = json.loads(result.out)
    assert (report["verdict"], report["open"]) == ("different", [])


@pytest.mark.parametrize(
    ("lines", "unwinnable"),
    [
        ("rule w: worth is 2", {39}),
        ("rule w: worth is if card in aces then 5 else 0", {16, 17, 18, 19}),
        (
            "rule w: worth is 2 replace rule bid_made: "
            "outcome is napoleon_wins when points >= bid or alone and points > 38",
            {39},
        ),
        ("rule w: worth is 2 when card in aces", set()),
    ],
)
def test_a_bid_is_won_only_by_a_total_that_the_cards_can_make(lines, unwinnable):
    findings = rules_from(f'ruleset "" extends standard {lines}').check().findings
    bids = {
        move.points
        for one in findings
        if one.kind == "unwinnable"
        for move in one.record.moves
        if move.points
    }
    assert bool(bids) == bool(unwinnable) and max(bids, default=None) in (unwinnable or {None})


def test_a_ruling_on_a_cards_worth_gets_an_example_of_that_card():
    draft = draft_of(
        'ruleset "" extends standard rule w: worth is 2 when card in aces rule v: worth is 0 when card in ♣'
    )
    answers = question_of(draft, report_of(draft).findings[0]).answers
    assert [one.draft.text.splitlines()[-1].strip() for one in answers] == [
        f"card ♣A -> worth == {n}" for n in (0, 2)
    ]


def test_the_called_card_does_not_give_away_a_partner_that_unseen_cards_pick():
    rules = rules_from(
        'ruleset "" extends standard rule second: partner is holder(♦K) when called in dealt of napoleon'
    )
    s = rules.system.state
    known = rules.system.flow.sight(x.number(1)).adjutant
    assert s.adjutant not in x.variables(known) and s.ending in x.variables(known)


@pytest.mark.parametrize(
    ("name", "use", "more"),
    [
        ("catalogue", ["claimed_redeal"], "yoromeki"),
        pytest.param("mighty", [], "rich_hand_redeal", marks=pytest.mark.slow),
    ],
)
def test_houses_that_share_a_choice_are_compared(name, use, more):
    assert api.load(name, use).diff(api.load(name, [*use, more])).verdict == "different"


@pytest.mark.slow
def test_a_count_of_passes_is_the_same_as_itself():
    assert (
        api.load("catalogue", ["two_rounds_of_passes"])
        .diff(api.load("catalogue", ["two_rounds_of_passes"]))
        .verdict
        == "same"
    )
