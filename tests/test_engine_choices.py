"""Engines for rules with moves of their own, and for rules that show and hide."""

import pytest

from engines import agree, python_engine, type_check
from helpers import rules_from
from yoromeki import api
from yoromeki.engines import engine_source

SHOWING = """claimed_redeal second_auction trump_after_auction amend_contract open_point_discards
    discarded_points_told face_down_discards aces_worth_two joker_steals joker_calls_suit
    joker_names_own_colour redeals_double adjutant_betrayal""".split()
MIGHTY = "no_trump_counts_more last_trick_friend friend_must_have_bid rich_hand_redeal four_players".split()
TAIWAN = "count_alone napoleon_leads discards_raise_contract".split()


def turns_of(expected):
    return [turn for game in expected["games"] for turn in game["turns"]]


def said_in(expected):
    moves = (move for game in expected["games"] for move in game["record"]["moves"])
    return {move["say"] for move in moves if "say" in move and move["value"] not in (None, False)}


def test_the_sister_games_and_a_house_that_shows_and_hides(tmp_path):
    systems = {name: api.load(name).system for name in ("mighty", "taiwan")}
    systems["showing"] = api.load("catalogue", SHOWING, {"jokers": 2, "players": 3}).system
    type_check(tmp_path, {name: systems[name] for name in ("mighty", "showing")})
    expected = agree(tmp_path, systems, games=5)
    assert {"amend", "no_friend", "first_trick_friend", "named_friend"} <= said_in(expected["mighty"])
    assert {"redeals", "name_trump", "amend"} <= said_in(expected["showing"])
    views = [turn["view"] for turn in turns_of(expected["showing"])]
    assert any("?" in view["table"] for view in views)
    assert any(view["kitty"] and view["due"] == "bid" for view in views)
    assert any(view["discards_shown"] and view["discards_told"] and not view["discards"] for view in views)
    assert any(
        turn["view"]["kitty"] and not turn["view"]["discards"] for turn in turns_of(expected["taiwan"])
    )


@pytest.mark.slow
def test_the_options_of_the_sister_games(tmp_path):
    systems = {
        "mighty": api.load("mighty", MIGHTY, {"change_costs": 0}).system,
        "taiwan": api.load("taiwan", TAIWAN).system,
        "showing": api.load("catalogue", SHOWING, {"jokers": 2}).system,
    }
    type_check(tmp_path, systems)
    expected = agree(tmp_path, systems, games=6)
    assert "last_trick_friend" in said_in(expected["mighty"]) and "name_trump" in said_in(expected["taiwan"])


NASTY = (
    r"""</script><!-- */ \"\"\" ''' ` ${1} {found} \\ type: ignore @ts-expect-error""" + " \u2028 throw 1;"
)
# Each kind of value from each kind of speaker, under names that a target or the driver has a use for.
CHOICES = f"""
ruleset "Choices" extends standard
declaration __proto__ "{NASTY}" of suit for table before auction: en "{NASTY}"
declaration class "{NASTY}" of card for players before auction
declaration よろめき２ "{NASTY}" of number for players after auction
declaration constructor of player for players after call
declaration say of card for napoleon after exchange
declaration announcement_0 of contract for napoleon after exchange
declaration value for table before play
declaration never_asked of number for napoleon
rule a: may declare __proto__ when said(__proto__) != ♣
rule b: may declare class when said(class) in hand
rule c "{NASTY}": en "{NASTY}" must declare よろめき２ when said(よろめき２) <= count(hand & ♠) + 1
rule d: may declare constructor when said(constructor) != player
rule e: may declare say when said(say) in discards
rule f: may declare announcement_0 when bid == standing_bid
rule g: may declare value
rule h: must not bid when trump == said(__proto__) and said(class) in aces + kings overrides any_bid
rule i: said(say) + highest(cards(said(__proto__))) wins when said(value) overrides speculation
rule j: must not play said(class) if possible when trick_number < said(よろめき２)
"""


def test_each_kind_of_choice_under_any_name(tmp_path):
    system = rules_from(CHOICES).system
    type_check(tmp_path, {"choices": system})
    (expected,) = agree(tmp_path, {"choices": system}, games=4, language="ja").values()
    assert {"__proto__", "class", "よろめき2", "constructor", "announcement_0"} <= said_in(expected)
    for target in ("python", "typescript"):
        source = engine_source(system, target, "en")
        assert "</script" not in source and source.replace("\n", "").isprintable()


def test_a_listed_contract_cannot_be_changed():
    game = python_engine(api.load("taiwan", ["count_alone"]).system).Game.from_seed(1)
    game.apply({"seat": 0, "bid": 9, "trump": "NT"})
    for seat in range(1, 5):
        game.apply({"seat": seat, "pass": True})
    spades = game.legal_moves()[1]
    with pytest.raises(TypeError):
        spades["value"]["bid"] = 16
    assert game.legal_moves()[1] == {"seat": 0, "say": "name_trump", "value": {"bid": 9, "trump": "S"}}
