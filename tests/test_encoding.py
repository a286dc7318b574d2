"""z3 sees the same game as the interpreter and the referee, and assumes only what real games have."""

from functools import cache
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from yoromeki.flow.invariants import Facts

import referee
from helpers import rules_from
from yoromeki import api, cards
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.state import At
from yoromeki.model.choices import opened
from yoromeki.runtime.game import Game, Table
from yoromeki.runtime.random_play import random_game
from yoromeki.runtime.records import read_record
from yoromeki.runtime.replay import ENDINGS, parameters_of
from yoromeki.solve.houdini import auction_invariants
from yoromeki.solve.solver import Clock, Solver

FOREVER = 1e6


def pinned(values):
    return [x.is_(variable, value) for variable, value in values.items()]


def forced(solver, values, terms):
    """What z3 makes of the terms, having shown that it can make nothing else of them."""
    position = Position(values)
    claims = x.and_(*(x.is_(term, position.of(term)) for term in terms))
    assert solver.solve(*pinned(values), claims)
    assert not solver.solve(*pinned(values), x.not_(claims))
    return [position.of(term) for term in terms]


A, B = x.integer("a", -40, 70), x.integer("b", -128, 127)
UP, DOWN = x.integer("up", 1, 9), x.integer("down", -9, -1)
S, T = (x.set_variable(name, cards.EVERY_CARD) for name in "st")
OPERATIONS = [
    *(build(A, B) for build in (x.add, x.subtract, x.multiply, x.minimum, x.maximum, x.equal, x.less)),
    *(build(left, right) for build in (x.divide, x.remainder) for left in (A, B) for right in (UP, DOWN)),
    *(build(S) for build in (x.some, x.several, x.count, x.highest, x.lowest)),
    *(build(S, T) for build in (x.union, x.intersection, x.minus, x.equal)),
    x.if_(x.less(A, B), x.multiply(B, B), DOWN),
]
one_card = st.integers(0, len(cards.CODES) - 1).map(lambda index: 1 << index)
some_cards = st.integers(0, cards.EVERY_CARD) | st.sets(one_card, max_size=3).map(sum)


def test_each_operation():
    # Declaring each result once spares z3 building every circuit again for every example.
    results = [x.renamed(term, f"result {index}") for index, term in enumerate(OPERATIONS)]
    solver = Solver(map(x.equal, results, OPERATIONS), Clock(FOREVER))
    numbers = {one: st.integers(one.low, one.high) for one in (A, B, UP, DOWN)}

    @settings(max_examples=200)
    @given(st.fixed_dictionaries(numbers | {S: some_cards, T: some_cards}))
    def agree(values):
        found = solver.solve(*pinned(values))
        assert [*map(found.of, results)] == [*map(Position(values).of, OPERATIONS)]

    agree()


@cache
def open_standard():
    rules = api.load("standard")
    return System(rules.loaded, opened(rules.loaded.model, rules.choice))


@st.composite
def houses(draw):
    use, jokers = set(), draw(st.integers(0, 2))
    for name in draw(st.lists(st.sampled_from(referee.OPTIONS), max_size=30)):
        use |= {name} if referee.valid(use | {name}, jokers) else set()
    return use, jokers


def test_whole_games_under_any_options():
    """One formula with the options as variables, as `--all-options` has it."""
    system = open_standard()
    s, table = system.state, Table(system)
    solvers = {at: Solver(system.setup.constraints, Clock(FOREVER)) for at in system.steps}

    @settings(max_examples=8)
    @given(houses(), st.randoms(use_true_random=True))
    def agree(house, rng):
        use, jokers = house
        rules = referee.Referee(use, jokers)
        played = rules.random_game(rng)
        assume(len(played["moves"]) > 20)
        record = read_record(played, api.load("standard", use, {"jokers": jokers}).system)
        chosen = {
            variable: key.name in use if key.kind == "option" else jokers
            for key, variable in system.setup.variables.items()
        }
        game = Game(table, record.hands, record.kitty, chosen).run()
        for move in record.moves:
            for card in move.cards or [0]:
                game.make(parameters_of(game, move, card))
        for step, position in [*rng.sample(game.history, 12), game.history[-1]]:
            terms = [step.calm, step.guard, *step.updates.values()]
            values = {one: position.of(one) for one in x.variables(*terms)}
            assert forced(solvers[step.at], values, terms)[:2] == [True, True]
        terms = [s.ending, system.flow.result.points, *system.flow.result.scores]
        values = {one: game.values[one] for one in x.variables(*terms)}
        ending, points, *scores = forced(solvers[At.RESULT], values, terms)
        reply = {"outcome": ENDINGS[ending], "points": points, "scores": scores}
        assert reply == rules.answer({"ask": "game", "game": played})

    agree()


def test_positions_under_any_options():
    system = open_standard()
    s, queries, solver = system.state, system.queries, Solver(system.setup.constraints, Clock(FOREVER))

    @settings(max_examples=120)
    @given(houses(), st.data())
    def agree(house, data):
        use, jokers = house
        rules = referee.Referee(use, jokers)
        likely = [*rules.jokers, "SA", "HQ", "HK", "HA", "C3", "H2", "H5", *(suit + "J" for suit in "SHDC")]
        card = st.sampled_from(likely) | st.sampled_from(rules.deck)
        held = data.draw(st.lists(card, min_size=8, max_size=8, unique=True))
        trump, named = data.draw(st.sampled_from(rules.trumps)), data.draw(st.sampled_from("SHDC"))
        trick, size = data.draw(st.integers(1, 10)), data.draw(st.integers(0, 5))
        bits = [*map(cards.parse_card, held)]
        values = {
            **{
                one: key.name in use if key.kind == "option" else jokers
                for key, one in system.setup.variables.items()
            },
            **dict(zip(s.table, [*bits[:size], *[0] * 5], strict=False)),
            s.trump: cards.parse_trump(trump),
            s.named_suit: cards.parse_suit(named),
            s.trick_number: trick,
            s.position: size,
            queries.hand: sum(bits[5:]),
        }
        if size == 5:
            (place,) = forced(solver, values, queries["winner"].outputs)
            assert held[place] == rules.winning_card(trump, trick, held[:5], named)
        else:
            (legal,) = forced(solver, values, queries["legal"].outputs)
            assert set(cards.codes(legal)) == set(rules.legal(trump, trick, held[:size], held[5:], named))

    agree()


@pytest.mark.parametrize(
    "text",
    [
        "extends simple",
        """extends catalogue set jokers = 1
        use opening_trump_ban, joker_calls_suit, adjutant_betrayal, napoleon_betrayal, adjutant_go
        use first_speaker_must_play, jacks_reverse_play, no_trumps_in_first_trick""",
        """extends catalogue set players = 7, jokers = 2
        use call_after_exchange, no_own_call, bid_after_pass, next_player_leads, discards_to_nobody
        rule sated: play_over is true when count(tricks where taker == napoleon) == 2
          overrides play_to_the_end
        rule once: must not bid when count(bids where bidder == player) == 2 overrides any_bid""",
    ],
)
def test_every_fact_holds_in_real_games(text):
    """Some values of the ghosts must make all the facts true of each state that a game passes through."""
    system, clock, rng = rules_from(f'ruleset "" {text}').system, Clock(FOREVER), Random(0)
    s, table = system.state, Table(system)
    invariants, first, _ = auction_invariants(system, clock, None)
    visits = [taken for _ in range(25) for taken in random_game(table, rng).history]
    for at in system.steps:
        facts = Facts(system, at, invariants)
        solver = Solver(
            [*facts.basic(), *facts.history(), *facts.sizes(), *facts.own_hand_size()], clock, first
        )
        here = [position for step, position in visits if step.at is at]
        for position in rng.sample(here, min(len(here), 8 if at > At.OPEN else 3)):
            assert solver.solve(
                *pinned({one: position.of(one) for one in (*s.dealt, s.kitty, *s.initial)})
            ), at
