"""The catalogue: every rule is there, does something, is proved alone, and plays as it reads."""

import re
from dataclasses import replace
from itertools import pairwise

import pytest

from catalogue_games import (
    CATALOGUE,
    MODEL,
    REDEAL,
    UNFINISHED,
    House,
    bid,
    deal,
    house,
    opening,
    passes,
    points_in,
    taken_by,
    won_auction,
)
from yoromeki.api import Rules
from yoromeki.diagnostics import InputError
from yoromeki.model.choices import choose, example_choice, with_needs
from yoromeki.model.definitions import Assignment
from yoromeki.model.order import rules_above
from yoromeki.runtime.examples import run_examples
from yoromeki.runtime.game import Table
from yoromeki.runtime.records import read_record
from yoromeki.runtime.replay import replay

OPTIONS = {key.name: option for key, option in MODEL.options.items() if key not in MODEL.parent.options}
SETTINGS = {key.name: setting for key, setting in MODEL.settings.items()}
JAPANESE = re.compile("[ぁ-ヿ一-鿿]")


def with_examples(*examples):
    return CATALOGUE._replace(model=replace(MODEL, examples=examples))


def prose_of(entry):
    """An option with no sentence of its own has its main rule's."""
    return entry.prose if entry.prose.en else MODEL.versions[MODEL.names["rule"][entry.name]][0].prose


def number_of(entry):
    return int(re.compile(r".*# no\. (\d+)").match(entry.span.source.text, entry.span.start)[1])


def test_every_number_is_there_and_only_variants_share_one():
    numbers = [number_of(entry) for entry in (*OPTIONS.values(), *SETTINGS.values())]
    assert set(numbers) == set(range(1, 81)) - {54}  # three players are a value of no. 1
    assert {number for number in numbers if numbers.count(number) > 1} == {25, 32, 41, 44, 45, 47, 77}


def test_options_exclude_their_variants_and_nothing_else():
    for one in OPTIONS.values():
        rivals = {*one.excludes, *(key for key, other in MODEL.options.items() if one.key in other.excludes)}
        variants = {other.key for other in OPTIONS.values() if number_of(other) == number_of(one)}
        assert rivals == variants - {one.key}


def test_everything_has_a_japanese_name_and_both_sentences():
    own = [one for one in (*MODEL.rules, *MODEL.lets) if one.level == len(MODEL.parent.lineage)]
    stated = [(one, one.prose) for one in own if not one.name.startswith("drop ")]
    for one, prose in stated + [(one, prose_of(one)) for one in (*OPTIONS.values(), *SETTINGS.values())]:
        assert JAPANESE.search(one.prose.title) and JAPANESE.search(prose.ja), one.name
        assert prose.en, one.name


def test_examples_pass():
    assert run_examples(CATALOGUE) == (len(MODEL.examples), [])


def fails(example):
    try:
        return bool(run_examples(with_examples(example))[1])
    except InputError:  # it speaks of a card, a seat or a declaration that is gone
        return True


@pytest.mark.parametrize("name", OPTIONS)
def test_an_example_fails_without_the_option(name):
    option = OPTIONS[name]

    def with_only_the_needs(example):
        choice = example_choice(MODEL, example)
        settings = tuple(
            Assignment(key, example.span, example.prose, option.level, None, True, value)
            for key, value in choice.settings.items()
        )
        return example._replace(option=None, use=tuple(choice.options - {option.key}), assignments=settings)

    assert any(fails(with_only_the_needs(one)) for one in MODEL.examples if one.option is option.key)


@pytest.mark.parametrize("name", SETTINGS)
def test_an_example_fails_without_the_setting(name):
    setting_it = [one for one in MODEL.examples if name in [each.name for each in one.assignments]]
    assert any(fails(one._replace(assignments=())) for one in setting_it if not one.option)


def test_options_that_are_off_add_no_priority():
    standard = rules_above(MODEL.parent, frozenset())
    catalogue = rules_above(MODEL, frozenset())
    assert {key: catalogue[key] & standard.keys() for key in standard} == standard


def report_on(*use, **settings):
    """Under these options and what they require."""
    chosen = choose(MODEL, use, settings)
    return Rules(with_examples(), with_needs(MODEL, chosen, ())).check()


@pytest.mark.parametrize("name", OPTIONS)
def test_option_is_proved_alone(name):
    assert report_on(name).verdict == "proved"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("players", count) for count in (3, 4, 5, 6, 7)),
        ("jokers", 3),
        ("minimum_bid", 8),
        ("minimum_bid", 15),
    ],
)
def test_setting_is_proved_alone(name, value):
    assert report_on(**{name: value}).verdict == "proved"


@pytest.mark.parametrize("players", [4, 6])
def test_flat_stakes_sum_to_zero_only_with_five(players):
    (finding,) = report_on("flat_stakes", players=players).findings
    assert (finding.kind, finding.rules) == ("broken", ["scores_sum_to_zero"])
    house, game = House(*finding.use, **finding.settings), finding.record.to_json()
    (trouble,) = replay(Table(house.system), read_record(game, house.system)).game.troubles
    assert (trouble.kind, [one.name for one in trouble.named]) == ("broken", ["scores_sum_to_zero"])
    assert sum(house.answer(game)["scores"]) != 0


def test_a_clash_between_two_rules_is_found():
    (finding,) = report_on("joker_beats_speculation", "yoromeki").findings
    assert (finding.kind, set(finding.rules)) == ("conflict", {"joker_beats_speculation", "yoromeki"})


# Whole games


def test_a_poor_hand_is_a_redeal_before_any_move():
    seen = set()
    for seed in range(40):
        cards = deal(seed)
        poorest = min(map(points_in, cards["hands"]))
        assert house("poor_hand_redeal").answer(cards, []) == (REDEAL if poorest <= 1 else UNFINISHED)
        assert house("poor_hand_redeal").answer(cards, passes(0)) == (
            {"illegal": 0} if poorest <= 1 else UNFINISHED
        )
        seen.add(poorest)
    assert seen >= {1, 2}


def test_bidding_again_after_a_pass():
    again, call = house("bid_after_pass"), {"seat": 0, "call": "SA"}
    auction = [*passes(0), bid(1, 13), *passes(2, 3, 4), bid(0, 14), *passes(1, 2, 3, 4)]
    assert again.answer(deal(), [*auction, call]) == UNFINISHED
    assert again.answer(deal(), [*auction[:-1], call]) == {"illegal": 9}
    assert again.answer(deal(), [*auction, bid(0, 15)]) == {"illegal": 10}
    assert again.answer(deal(), [*passes(0, 1, 2, 3), bid(4, 13), bid(0, 14)]) == UNFINISHED
    assert again.answer(deal(), passes(0, 1, 2, 3, 4)) == REDEAL
    assert house().answer(deal(), auction) == {"illegal": 5}


@pytest.mark.parametrize(
    ("option", "settings", "napoleon", "count", "stake"),
    [("ace_holder_must_play", {}, 3, 13, 3), ("first_speaker_must_play", {"minimum_bid": 13}, 0, 12, 1)],
)
def test_a_forced_contract_is_no_move(option, settings, napoleon, count, stake):
    forced, cards = house(option, **settings), deal(seat3=["SA"], seat2=["SJ"])
    rest = [{"seat": napoleon, "call": "SJ"}, {"seat": napoleon, "discard": cards["kitty"]}]
    moves, tricks = forced.play_out(cards, passes(0, 1, 2, 3, 4) + rest)
    reply = forced.answer(cards, moves)
    assert reply["points"] == taken_by({napoleon, 2}, tricks)
    assert reply["scores"][2] == (stake if reply["points"] >= count else -stake)
    assert all(trick.taker == 2 for trick in tricks if "SJ" in trick.cards and "SA" not in trick.cards)


def test_nobody_is_forced_by_an_ace_in_the_kitty():
    assert house("ace_holder_must_play").answer(deal(kitty=["SA"]), passes(0, 1, 2, 3, 4)) == REDEAL


def test_the_first_speaker_may_pass_only_later():
    must = house("first_speaker_must_bid")
    assert must.answer(deal(), passes(0)) == {"illegal": 0}
    assert must.answer(deal(), [bid(0, 13), bid(1, 14), *passes(2, 3, 4, 0)]) == UNFINISHED


def test_a_discarded_card_called_after_the_exchange_leaves_napoleon_alone():
    late, cards = house("call_after_exchange"), deal()
    exchange = [{"seat": 0, "discard": cards["kitty"]}, {"seat": 0, "call": cards["kitty"][0]}]
    moves, _ = late.play_out(cards, won_auction() + exchange)
    assert sorted(map(abs, late.answer(cards, moves)["scores"])) == [3, 3, 3, 3, 12]
    assert late.answer(cards, opening(cards)) == {"illegal": 5}


def test_napoleon_may_not_call_what_he_holds():
    cards = deal(seat0=["SA"], kitty=["HJ", "C2"])
    own, in_kitty = ({"seat": 0, "call": card} for card in ("SA", "HJ"))
    assert house("no_own_call").answer(cards, [*won_auction(), own]) == {"illegal": 5}
    assert house("no_own_call").answer(cards, [*won_auction(), in_kitty]) == UNFINISHED
    keeping = [*won_auction(), {"seat": 0, "discard": ["SA", "C2"]}]
    assert house("no_own_call", "call_after_exchange").answer(cards, [*keeping, in_kitty]) == {"illegal": 6}
    assert house("no_own_call", "call_after_exchange").answer(cards, [*keeping, own]) == UNFINISHED


def test_who_gets_the_discards():
    first_takers = set()
    for seed in range(8):
        cards = deal(seed, kitty=["DK", "DQ"])
        moves, tricks = house().play_out(cards, opening(cards), seed)
        first_takers.add(ours := tricks[0].taker in (0, 2))
        shares = {"discards_to_first_trick": 2 * ours, "discards_to_napoleon": 2, "discards_to_nobody": 0}
        for option, share in shares.items():
            assert house(option).answer(cards, moves)["points"] == taken_by({0, 2}, tricks) + share
    assert first_takers == {True, False}


def test_the_player_after_napoleon_leads():
    cards = deal()
    leads = [[*opening(cards), {"seat": seat, "play": cards["hands"][seat][0]}] for seat in (0, 1)]
    assert [house("next_player_leads").answer(cards, moves) for moves in leads] == [
        {"illegal": 7},
        UNFINISHED,
    ]


def test_plain_jacks_reverse_play_from_the_next_trick():
    jacks_in_a_trick = set()
    for seed in range(12):
        cards, step = deal(seed), 1
        moves, tricks = house("jacks_reverse_play").play_out(cards, opening(cards), seed)
        assert house("jacks_reverse_play").answer(cards, moves)["points"] == taken_by({0, 2}, tricks)
        for trick in tricks:
            assert all((one + step) % 5 == other for one, other in pairwise(trick.seats))
            jacks_in_a_trick.add(plain := len({"SJ", "CJ"} & set(trick.cards)))
            step *= (-1) ** plain
            assert "SA" not in trick.cards or trick.taker == trick.seats[trick.cards.index("SA")]
    assert jacks_in_a_trick == {0, 1, 2}


def test_adjutant_go():
    hearts, spades, diamonds, clubs = ([suit + rank for rank in "2345"] for suit in "HSDC")
    cards = deal(
        seat0=[*hearts, "D6", "S6"],
        seat1=["H6", "D7", "S7"],
        seat2=["SA", *spades, *clubs, "D8"],
        seat3=["H7", *diamonds],
        seat4=["H8"],
    )

    def after(*played, go=(0,), start=None):
        plays = [
            {"seat": seat, "play": card} | ({"declare": "adjutant_go"} if seat in go else {})
            for seat, card in enumerate(played)
        ]
        return house("adjutant_go").answer(cards, (start or opening(cards)) + plays)

    assert after("H2", "H6", "SA") == after("H2", "H6", "C2", go=()) == UNFINISHED
    assert after("H2", "H6", "C2") == after("S6", "S7", "S2") == {"illegal": 9}
    assert after("D6", "D7", "D8") == UNFINISHED
    assert after("H2", "H6", go=(1,)) == {"illegal": 8}
    alone = [*won_auction(), {"seat": 0, "call": "H3"}, {"seat": 0, "discard": cards["kitty"]}]
    assert (after("H3", start=alone), after("H2", start=alone)) == (UNFINISHED, {"illegal": 7})


def possible_winners(use, cards, count, tricks, traitor):
    """Who could still win after these tricks, whoever takes the rest and whether or not someone betrays."""
    gone = [card for trick in tricks for card in trick.cards]
    left = 20 - points_in(gone) - points_in(cards["kitty"])
    side = {0, 2} - ({traitor} if traitor is not None and "C10" in gone else set())
    sides = [side]
    for option, seat, needed in (("adjutant_betrayal", 2, {"C10"}), ("napoleon_betrayal", 0, {"C10", "JK"})):
        if option in use and needed <= set(cards["hands"][seat]) - set(gone):
            sides.append(side - {seat})
    owners = {"discards_to_first_trick": tricks[0].taker, "discards_to_napoleon": 0}
    owner = next((owners[option] for option in use if option in owners), None)
    all_wins = "no_revolution" in use or (count == 20 and "triumph" in use)
    return {
        "napoleon" if total >= count and (total < 20 or all_wins) else "allies"
        for side in sides
        for start in [taken_by(side, tricks) + points_in(cards["kitty"]) * (owner in side)]
        for total in range(start, start + left + 1)
    }


@pytest.mark.parametrize(
    ("use", "bids"),
    [
        ((), (8, 13)),
        (("no_revolution",), (8, 13)),
        (("triumph",), (20,)),
        (("all_points_always_lose",), (8, 20)),
        (("discards_to_nobody",), (8, 13)),
        (("adjutant_betrayal", "discards_to_first_trick"), (8, 9)),
        (("napoleon_betrayal", "discards_to_napoleon"), (8, 9)),
    ],
)
def test_play_stops_exactly_when_the_result_is_settled(use, bids):
    settings = {"minimum_bid": 8, "jokers": 1}
    to_the_end, stopping = house(*use, **settings), house(*use, "stop_when_settled", **settings)
    for seed in range(16):
        count, traitor = bids[seed % len(bids)], 2 if "adjutant_betrayal" in use and seed % 3 == 0 else None
        ten = ["C10", "JK"]
        cards = deal(
            seed,
            jokers=1,
            seat0=["SA", "HA", "HK", "HQ", "H10", *(ten if "napoleon_betrayal" in use else [])],
            seat2=["HJ", "DJ", "DA", "CA", *([] if "napoleon_betrayal" in use else ten)],
            kitty=["D2", "D3", "D4"] if seed % 4 < 2 else ["DK", "DQ"],
        )

        def betrayal(seat, card, traitor=traitor):
            return {"declare": "adjutant_betrayal"} if (seat, card) == (traitor, "C10") else {}

        moves, tricks = to_the_end.play_out(cards, opening(cards, count), seed, betrayal)
        open_after = [possible_winners(use, cards, count, tricks[: n + 1], traitor) for n in range(9)]
        end = next((t.end for t, who in zip(tricks, open_after, strict=False) if len(who) == 1), len(moves))
        result = to_the_end.answer(cards, moves)
        assert stopping.answer(cards, moves[:end])["outcome"] == result["outcome"]
        assert stopping.answer(cards, moves) == ({"illegal": end} if end < len(moves) else result)


def test_a_possible_revolution_keeps_play_going():
    cards = deal(seat0="SA HJ DJ HA HK HQ H10 H9 H8 H7".split(), kitty=["D2", "D3"])
    moves, tricks = house(minimum_bid=8).play_out(cards, opening(cards, 8))
    made, all_taken = (
        next(t.end for n, t in enumerate(tricks) if taken_by({0}, tricks[: n + 1]) >= goal)
        for goal in (8, 20)
    )
    assert made < all_taken
    assert house("stop_when_settled", minimum_bid=8).answer(cards, moves[:made]) == UNFINISHED
    assert house("stop_when_settled", minimum_bid=8).answer(cards, moves[:all_taken])["outcome"] == "allies"
    at_once = house("stop_when_settled", "no_revolution", minimum_bid=8)
    assert at_once.answer(cards, moves[:made])["outcome"] == "napoleon"
