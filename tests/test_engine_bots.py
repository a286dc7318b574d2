"""What an app or a bot needs of an engine, and that its rules can be read."""

import ctypes
import json
import re
import shutil
from collections import Counter
from random import Random

import pytest

from catalogue_games import PACK, deal, won_auction
from engines import call, compile_c, python_engine
from helpers import FOURTEEN, posix_only, rules_from
from yoromeki import api
from yoromeki.engines import engine_source, engine_sources

RANKS = "2 3 4 5 6 7 8 9 10 J Q K A".split()


def engine_of(*arguments):
    return python_engine(api.load(*arguments).system)


def test_each_rule_that_turns_on_the_game_is_a_small_function_with_no_numbered_name():
    system = api.load("standard", FOURTEEN, {"jokers": 1}).system
    for source in engine_sources(system, ["python", "typescript", "c"], "en"):
        rules = source[source.index("--- The deal ---") : source.index("--- What the driver needs")]
        code = re.sub("(#|//) .*", "", rules)
        for name in (
            "rule_yoromeki_gaeshi",
            "rule_follow_suit",
            "rule_keep_a_lead",
            "trump_jack",
            "winner",
            "score",
        ):
            assert re.search(rf"(def|function|YORO_OWN \w+) (yoro)?_{name}\(", code), name
        assert not re.findall(r"\b[A-Za-z_]+\d+\b|0x\w+", code)
        assert (
            max(
                one.strip().count("\n")
                for one in re.split(r"\n\n+", code)
                if re.match(r"\s*.* (yoro)?_rule_", one)
            )
            < 12
        )


def test_discards_that_go_to_a_player_are_counted_by_those_who_saw_them():
    rows = [[suit + rank for rank in RANKS[:10]] for suit in "SCHD"]
    last = [suit + rank for suit in "SCH" for rank in RANKS[10:]] + ["DQ"]
    game = engine_of("catalogue", ["discards_to_first_trick"]).Game.from_deal([*rows, last], ["DK", "DA"])
    plays = [{"seat": seat, "play": card} for seat, card in enumerate(["S2", "C10", "H2", "D2", "SQ"])]
    for move in [*won_auction(), {"seat": 0, "call": "CJ"}, {"seat": 0, "discard": ["DK", "DA"]}, *plays]:
        game.apply(move)
        assert game.winning == {"S2": 0, "C10": 0, "H2": 2, "D2": 2}.get(move.get("play"))
    assert [game.view(seat)["points_taken"] for seat in (0, 1)] == [[0, 0, 4, 0, 0], [0, 0, 2, 0, 0]]
    (trick,) = game.view(3)["tricks"]
    assert (trick["taker"], trick["rules"]) == (2, ["highest_trump"])


def test_the_deck_and_what_its_cards_are_worth():
    game = engine_of("catalogue", ["aces_worth_two"], {"jokers": 1}).Game
    assert game.deck() == [*PACK, "JK"]
    assert game.point_cards() == {suit + rank: 1 + (rank == "A") for suit in "SHDC" for rank in "JQKA"}


def test_unseen_cards_are_dealt_evenly_to_those_who_may_hold_them():
    engine = engine_of("standard")
    spades = [f"S{rank}" for rank in RANKS]
    game = engine.Game.from_deal(**deal(seat0=spades[:10], seat1=[f"D{rank}" for rank in RANKS[:10]]))
    for move in [*won_auction(), {"seat": 0, "call": "CA"}]:
        game.apply(move)
    game.apply({"seat": 0, "discard": ["S2", "S3"]})
    game.apply({"seat": 0, "play": "S4"})
    game.apply({"seat": 1, "play": "D2"})
    view = game.view(0)
    card = next(one for one in spades[10:] if one not in view["hand"])
    deals = (engine.Game.from_view(view, seed).to_record()["hands"] for seed in range(150))
    holders = Counter(next(seat for seat, hand in enumerate(hands) if card in hand) for hands in deals)
    assert holders.keys() == {2, 3, 4} and min(holders.values()) > 30


def test_nothing_is_concluded_from_a_card_that_is_only_guessed():
    blind = rules_from("""ruleset "x" extends standard
        rule dark: face_down is true
        rule told: discards_told is count(discards & trumps)""")
    engine, rng = python_engine(blind.system), Random(0)
    for seed in range(12):
        game = engine.Game.from_seed(seed)
        while (moves := game.legal_moves()) and len(game.view(0)["tricks"]) < 7:
            game.apply(rng.choice(moves))
        for seat in range(5):
            assert engine.Game.from_view(game.view(seat), seed).view(seat) == game.view(seat)


def test_a_move_that_few_hands_allow_is_given_such_a_hand():
    rich = ["SA", "SK", "SQ", "HA", "HK", "HQ", "DJ", "D10", "CJ", "C10"]
    only_rich = rules_from("""ruleset "x" extends standard
        rule rich: must not bid when count(hand & point_cards) < 10 overrides any_bid""")
    engine = python_engine(only_rich.system)
    game = engine.Game.from_deal(**deal(seat0=rich))
    game.apply(won_auction()[0])
    assert {*engine.Game.from_view(game.view(1)).to_record()["hands"][0]} <= {*engine.Game.point_cards()}


@pytest.mark.parametrize(
    "change",
    [
        {"bid": 3},
        {"hand": ["SA"]},
        {"hand_sizes": [10] * 4},
        {"seat": 9},
        {"moves": [{"seat": 9, "play": "?"}]},
    ],
)
def test_a_view_that_no_game_has_is_refused(change):
    engine = engine_of("standard")
    with pytest.raises(engine.BadInput):
        engine.Game.from_view(engine.Game.from_seed(0).view(0) | change)


@posix_only
def test_the_header_is_an_adapter_in_cpp_and_a_library_in_c(tmp_path):
    rules = api.load("standard", ["joker_calls_suit"], {"jokers": 1})
    source, header = engine_source(rules.system, "c", "ja"), tmp_path / "engine.h"
    assert not re.search(r"\b(malloc|calloc|realloc|alloca|free)\(", source)
    program = compile_c(tmp_path, source, header, "-DYOROMEKI_ADAPTER", compiler="c++")
    trick = {
        "id": "一",
        "ask": "winner",
        "trump": "ハート",
        "trick": 2,
        "cards": ["H4", "♠A", "H9", "H2", "D3"],
    }
    lines = ["\ufeff" + json.dumps(trick, ensure_ascii=False), "", "{oops", "[" * 9999, "x" * 600_000]
    first, *others = map(json.loads, call(program, input="\r\n".join(lines)).splitlines())
    assert first == {"id": "一", "winner": 1} and [[*one] for one in others] == [["error"]] * 3
    built = compile_c(tmp_path, source, header, "-DYOROMEKI_EXPORT", "-shared", "-fPIC")
    library = ctypes.CDLL(str(shutil.copy(built, tmp_path / "engine.so")))
    game, text = (ctypes.create_string_buffer(size) for size in (library.yoro_game_size(), 4000))
    library.yoro_from_seed(game, 5)
    twin, rng = python_engine(rules.system).Game.from_seed(5), Random(0)
    while moves := twin.legal_moves():
        twin.apply(move := rng.choice(moves))
        assert library.yoro_apply_json(game, json.dumps(move).encode(), None) & 1
    assert library.yoro_record_json(game, text, 8) == library.yoro_record_json(game, text, len(text))
    assert json.loads(text.value) == twin.to_record()
