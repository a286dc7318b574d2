"""One suite, run on the interpreter and on both engines.

YOROMEKI_THOROUGH=1 gives each catalogue rule an engine of its own, and has `tsc --strict` check those too.
"""

import json
import os
import random
import sys
from itertools import chain, zip_longest

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

import referee
from engine_views import TRUMPS
from engines import agree, call, python_engine, type_check
from helpers import FOURTEEN, rules_from
from yoromeki import api
from yoromeki.engines import engine_source
from yoromeki.flow.system import System
from yoromeki.model.choices import choose, validate, with_needs
from yoromeki.model.load import load, shipped
from yoromeki.reading import Reader

THOROUGH = bool(os.environ.get("YOROMEKI_THOROUGH"))


def replies(expected):
    return list(chain.from_iterable(one["replies"] for one in expected.values()))


def random_options(rng):
    while True:
        use, jokers = {one for one in referee.OPTIONS if rng.random() < 0.5}, rng.randrange(3)
        if referee.valid(use, jokers):
            return sorted(use), jokers


def test_base_sets_and_houses(tmp_path):
    houses = [name for name, path in shipped().items() if path.parent.name == "houses"]
    systems = {name: api.load(name).system for name in ("simple", "standard", *houses)}
    systems["fourteen"] = api.load("standard", FOURTEEN, {"jokers": 2}).system
    type_check(tmp_path, {name: systems[name] for name in ("simple", "fourteen")})
    for seed in range(2):
        use, jokers = random_options(random.Random(seed))
        systems[f"random_{seed}"] = api.load("standard", use, {"jokers": jokers}).system
    expected = agree(tmp_path, systems, games=2, positions=40)
    assert len(houses) >= 4
    refusals = {
        rule
        for one in expected.values()
        for game in one["games"]
        for turn in game["turns"]
        for rule in turn["refused"] or ()
    }
    assert {"follow_suit", "bid_higher", "no_declarations"} <= refusals
    answered = {field for reply in replies(expected) for field in reply}
    assert {"winner", "legal", "outcome", "scores", "allowed", "illegal", "error", "skip"} <= answered


def catalogue_choices(model):
    """Each option and each extreme setting, in the order of play."""
    for key, setting in model.settings.items():
        values = (
            range(setting.low, setting.high + 1) if key.name == "players" else (setting.low, setting.high)
        )
        if model.is_visible(key):
            yield from (([], {key.name: value}) for value in values if value != setting.default)
    yield from (([key], {}) for key in model.options if key not in model.parent.options)


@pytest.mark.slow
def test_each_catalogue_rule(tmp_path):
    """To halve the time, each shares its engine with one from a distant part of the game."""
    loaded = load("catalogue")
    model, choices = loaded.model, list(catalogue_choices(loaded.model))
    half = len(choices) if THOROUGH else (len(choices) + 1) // 2
    systems = {}
    for (early, settings), (late, _) in zip_longest(choices[:half], choices[half:], fillvalue=([], {})):
        name = "_".join(
            [*(f"{name}_{value}" for name, value in settings.items()), *(key.name for key in early + late)]
        )
        systems[name] = System(
            loaded, validate(model, with_needs(model, choose(model, (), settings), early + late))
        )
    assert set().union(*(system.choice.options for system in systems.values())) >= {*model.options} - {
        *model.parent.options
    }
    agree(tmp_path, systems, positions=16, strict=THOROUGH)


@pytest.mark.parametrize(("target", "sign"), [("python", "#"), ("typescript", "//")])
def test_the_source_says_where_it_came_from(target, sign):
    rules = api.load("quiet_ends")
    lines = [line.strip() for line in engine_source(rules.system, target, "ja").splitlines()]
    header = "\n".join(lines[:6])
    assert all(
        words in header for words in ("初回と最終回が静かな卓", "catalogue.yoro", "plain_ends", "players = 4")
    )
    active = rules.system.lowerer.rules.active
    for rule in (
        rule for group in rules.system.model.answering.values() for rule in group if active(rule).low
    ):
        # This house has four players, and never asks for a declaration.
        if rule.claim.question.name != "declare" and rule.name != "pair_against_one":
            assert f"{sign} `{rule.name}`: {Reader(rules.system).sentence(rule).say('ja')}" in lines
    assert not any("{lowest_bid}" in line for line in lines)


def test_the_python_engine_speaks_the_protocol(tmp_path):
    rules, path = api.load("simple"), tmp_path / "engine.py"
    path.write_text(rules.engine(), encoding="utf-8")
    trick = {"id": 1, "ask": "winner", "trump": "NT", "trick": 2, "cards": ["H4", "♠A", "H9", "H2"]}
    requests = [
        trick,
        trick | {"cards": ["H4"]},
        trick | {"cards": "H4"},
        {"ask": "winner"},
        {"ask": "what"},
        [],
    ]
    lines = "\r\n\n".join([*(json.dumps(one, ensure_ascii=False) for one in requests), "{oops"])
    *replies, last = map(json.loads, call(sys.executable, "-I", "-S", path, input=lines).splitlines())
    assert replies == [*map(rules.adapter().answer, requests)]
    assert replies[0] == {"id": 1, "winner": 1} and "not valid JSON" in last["error"]


UNSETTLED = """
ruleset "Unsettled" extends standard
rule silent: must not pass when standing_bid == 12 or standing_bid >= 19 overrides any_pass
rule eager: may bid when bid == 13 and standing_bid == 14
rule no_black: must not play ♠ + ♣ when trick_number == 1 overrides any_card, follow_suit
"""


def test_where_the_rules_fail_the_kind_is_named(tmp_path):
    systems = {
        "as_told": api.load("as_told", ["yoromeki", "joker_second"], {"jokers": 2}).system,
        "unsettled": rules_from(UNSETTLED).system,
    }
    expected = agree(tmp_path, systems, games=0, positions=150, strict=False)
    assert {reply.get("kind") for reply in replies(expected)} == {None, "conflict", "tie", "gap", "stuck"}


def scoring(expression, before=""):
    return rules_from(f"""
        ruleset "Scoring" extends standard
        set jokers = 2
        {before}
        rule odd_score: score is {expression} overrides ally_score, pair_score, lone_score
        waive scores_sum_to_zero: en "The scores show values."
    """).system


def chain_of_definitions(length):
    lets = [
        f"let v{n + 1} = if v{n} % 3 == {n % 3} then (v{n} + bid) % 1009 else (v{n} * 7 + v{n}) % 997"
        for n in range(length)
    ]
    return scoring(f"v{length}", "\n".join(["let v0 = points", *lets]))


def random_term(rng, kind, depth):
    leaves = {
        "N": ["bid", "points", "points_taken", "trick_number", "(0 - 3)", "2"],
        "C": ["played", "dealt", "kitty", "discards", "called", "jokers", "jacks", "trumps", "♥ + ♣2", "♣Q"],
        "T": ["alone", "player == napoleon", "has_passed", "trump == ♦"],
    }
    forms = {
        "N": "N + N|N - N|N * (N % 5)|N / (N % 3 + 1)|N % (-4)|min(N, N)|max(N, N)|count(C)"
        "|if T then N else N",
        "C": "C + C|C - C|C & C|highest(C)|lowest(C)|if T then C else C|C otherwise C"
        "|cards(suit(highest(C)))",
        "T": "T and T|T or T|not T|N < N|N == N|C == C|C in C|all C in C|count(C) > 1|T == T",
    }
    if depth <= 0:
        return f"({rng.choice(leaves[kind])})"
    form = rng.choice(forms[kind].split("|"))
    return (
        "("
        + "".join(
            random_term(rng, one, depth - rng.choice([1, 1, 2])) if one in forms else one for one in form
        )
        + ")"
    )


TALLIES = """
ruleset "Tallies" extends standard
replace let phases = [auction, play]
rule twice: must not bid when count(bids where bidder == player) >= 2 overrides any_bid
rule by_length: must not bid when count(hand & trumps) + 13 < bid overrides any_bid
rule by_count: must not bid when count(hand & some_jokers(bid % 4)) > 0 overrides any_bid
rule hot: lowest(trick & ♦) wins when count(tricks where taker == leader) > 1 overrides speculation
set jokers = 1
"""


# Most cards have several ways to be played, which an engine remembers by situation.
SPEECHES = """
ruleset "Speeches" extends standard
set jokers = 2
use joker_calls_suit
declaration boast
declaration sigh
rule boasting: may declare boast when count(hand & cards(suit(card))) > 1 overrides no_declarations
rule sighing: may declare sigh when trick_number % 2 == 0 or card in jokers overrides no_declarations
"""


@pytest.mark.slow
def test_unusual_expressions(tmp_path):
    rng = random.Random(0)
    systems = {
        "division": scoring("(points - 9) / (bid + 1) * 100 + (9 - points) / (-1 - bid)"),
        "remainder": scoring("(points - 9) % (bid + 1) * 100 + (9 - points) % (-1 - bid) * (bid - 10)"),
        "chain": chain_of_definitions(60),
        "tallies": rules_from(TALLIES).system,
        "speeches": rules_from(SPEECHES).system,
    }
    for index in range(2):
        systems[f"random_{index}"] = scoring(" + ".join(random_term(rng, "N", 4) for _ in range(12)))
    type_check(tmp_path, {name: systems[name] for name in ("tallies", "random_0")})
    agree(tmp_path, systems, games=2, positions=60)
    request = {"ask": "score", "bid": 3, "points": 2, "napoleon": 0, "adjutant": None}
    assert python_engine(systems["division"]).answer(request)["scores"][0] == -2 * 100 - 2
    assert python_engine(systems["remainder"]).answer(request)["scores"][0] == 1 * 100 + -1 * -7


@pytest.mark.parametrize("target", ["python", "typescript"])
def test_a_chain_of_definitions_stays_linear(target):
    short, middle, long = (len(engine_source(chain_of_definitions(n), target, "en")) for n in (20, 40, 60))
    assert 0 < long - middle < 1.2 * (middle - short)


NASTY = r"""</script><!-- */ \"\"\" ''' ` ${1} {found} \\ coding: latin-1 type: ignore @ts-expect-error"""
NASTY += " \u2028 throw 1; \u2029 raise \x85 \u202e \x0c \U000e0001 🃏 \\\\"
NAMES = (
    "class None s m given count equal type mypy constructor __proto__ よろめき２ t1 hand_lo min var".split()
)


def test_names_and_sentences_stay_text(tmp_path):
    lines = [f'ruleset "{NASTY}" extends standard']
    for index, name in enumerate(NAMES):
        rank = cards_of_rank = "twos threes fours fives".split()[index % 4]
        if name not in ("None", "count", "min", "s"):
            lines.append(f'let {name} "{NASTY}" = {cards_of_rank} & hand en "{NASTY}"')
            rank = name
        if name != "None":
            lines += [
                f'declaration {name} "{NASTY}"' * (index in (0, 10, 11)),
                f"rule say_{index}: may declare {name} when leading overrides no_declarations"
                * (index in (0, 10, 11)),
                f'rule {name} "{NASTY}": en "{NASTY}" ja "{NASTY}"',
                f"  must not play {rank} when trick_number == {index % 9 + 1} and count(hand - {rank}) > 0",
                "  and leading overrides any_card",
            ]
    system = rules_from("\n".join(lines)).system
    type_check(tmp_path, {"nasty": system})
    (expected,) = agree(tmp_path, {"nasty": system}, games=3, language="ja").values()
    assert {"__proto__", "よろめき2"} & {
        name for game in expected["games"] for turn in game["turns"] for name in turn["refused"] or ()
    } or any("declare" in move for game in expected["games"] for move in game["record"]["moves"])
    said = system.model.versions[system.model.names["rule"]["class"]][0].prose.en
    assert "</script>" in said and "\u2028" in said
    assert python_engine(system).RULES["class"] == said
    shown = "import('./nasty.js').then((engine) => process.stdout.write(engine.RULES.get('class')))"
    assert call("node", "-e", shown, cwd=tmp_path) == said
    for target in ("python", "typescript"):
        source = engine_source(system, target, "en")
        assert "</script" not in source and source.replace("\n", "").isprintable()


@st.composite
def positions(draw, rules):
    likely = [*rules.jokers, "SA", "HQ", "HK", "HA", "C3", "H2", "H5", "H9", *(suit + "J" for suit in "SHDC")]
    held = draw(
        st.lists(st.sampled_from(likely) | st.sampled_from(rules.deck), min_size=8, max_size=8, unique=True)
    )
    trump, size = draw(st.sampled_from(rules.trumps)), draw(st.integers(0, 4))
    context = {
        "trump": trump,
        "trick": draw(st.integers(1, 10)),
        "named_suit": draw(st.sampled_from(TRUMPS[:4])),
    }
    contract = {"bid": draw(st.integers(11, rules.top_bid)), "points": draw(st.integers(0, 20))}
    return [
        {"ask": "winner", "cards": held[:5], **context},
        {"ask": "legal", "table": held[:size], "hand": held[5:], **context},
        {"ask": "outcome", **contract},
        {"ask": "score", "napoleon": 1, "adjutant": draw(st.sampled_from([None, 0, 4])), **contract},
    ]


@st.composite
def games(draw, rules):
    record = rules.random_game(random.Random(draw(st.integers(0, 2**32))))
    moves = record["moves"]
    place = draw(st.integers(0, len(moves) - 1))
    wrong = dict(moves[draw(st.just(place) | st.integers(0, len(moves) - 1))])
    changes = {
        "seat": st.integers(0, rules.players - 1),
        "play": st.sampled_from(record["hands"][wrong.get("seat", 0)]),
        "call": st.sampled_from(rules.deck),
        "bid": st.integers(9, 21),
    }
    for field in [field for field in changes if field in wrong and draw(st.booleans())]:
        wrong[field] = draw(changes[field])
    spoilt = record | {"moves": [*moves[:place], wrong, *moves[place + 1 :]]}
    return [{"ask": "game", "game": one} for one in (record, spoilt)]


@pytest.mark.parametrize("seed", range(6))
def test_the_referee_agrees(seed):
    use, jokers = random_options(random.Random(100 + seed))
    rules = referee.Referee(use, jokers) if seed else referee.SimpleReferee()
    product = api.load("standard", use, {"jokers": jokers}) if seed else api.load("simple")
    engine = python_engine(product.system)

    @hypothesis_settings(max_examples=20)
    @given(games(rules), st.lists(positions(rules), min_size=3, max_size=3) if seed else st.just([]))
    def check(whole_games, some_positions):
        for request in chain(whole_games, *some_positions):
            right = rules.answer(request)
            if right.get("legal") == []:  # only trumps under the opening ban, which no game reaches
                assert engine.answer(request)["kind"] == product.answer(request)["kind"] == "stuck"
            else:
                assert engine.answer(request) == product.answer(request) == right

    check()
