"""z3 sees the same game as the interpreter and the referee."""

import random
from functools import cache

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import referee
from yoromeki import api, cards
from yoromeki.flow.phases.result import RESULT
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.sums import factored_total
from yoromeki.model.choices import opened
from yoromeki.runtime.game import Table
from yoromeki.runtime.records import read_record
from yoromeki.runtime.replay import ENDINGS
from yoromeki.solve.budget import Meter
from yoromeki.solve.solver import Solver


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
    solver = Solver(map(x.equal, results, OPERATIONS), Meter())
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
    solvers = {at: Solver(system.setup.constraints, Meter()) for at in system.transitions}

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
        game = table.deal(record.hands, record.kitty, chosen)
        for move in record.moves:
            assert all(map(game.make, game.transition.moves.spelling(move)))
        for step, position in [*rng.sample(game.history, 12), game.history[-1]]:
            terms = [step.calm, step.guard, *step.updates.values()]
            values = {one: position.of(one) for one in x.variables(*terms)}
            assert forced(solvers[step.at], values, terms)[:2] == [True, True]
        terms = [s.ending, system.flow.result.points, *system.flow.result.scores]
        values = {one: game.values[one] for one in x.variables(*terms)}
        ending, points, *scores = forced(solvers[RESULT], values, terms)
        reply = {"outcome": ENDINGS[ending], "points": points, "scores": scores}
        assert reply == rules.answer({"ask": "game", "game": played})

    agree()


def test_positions_under_any_options():
    system = open_standard()
    s, queries, solver = system.state, system.queries, Solver(system.setup.constraints, Meter())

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
            s.hand: sum(bits[5:]),
        }
        if size == 5:
            (place,) = forced(solver, values, queries["winner"].outputs)
            assert held[place] == rules.winning_card(trump, trick, held[:5], named)
        else:
            (legal,) = forced(solver, values, queries["legal"].outputs)
            assert set(cards.codes(legal)) == set(rules.legal(trump, trick, held[:size], held[5:], named))

    agree()


@pytest.mark.parametrize("seed", range(30))
def test_taking_factors_out_of_a_sum_keeps_its_value(seed):
    rng, flags = random.Random(seed), [x.flag(f"doubled {n}") for n in range(3)]
    factor, own = x.integer("factor", -2, 3), [x.integer(f"score {seat}", -3, 3) for seat in range(3)]
    terms = own
    for flag in flags:
        by, odd = rng.choice([factor, x.number(2)]), rng.choice([None, None, *own])
        doubled = [one if base is odd else x.multiply(by, one) for base, one in zip(own, terms, strict=True)]
        terms = [x.if_(x.not_(flag), *pair) for pair in zip(terms, doubled, strict=True)]
    factored, plain = factored_total(terms), x.total(terms)
    assert odd or factored is not plain
    for _ in range(40):
        position = Position({one: rng.randint(one.low, one.high) for one in (factor, *flags, *own)})
        assert position.of(factored) == position.of(plain)


def test_factors_come_out_of_many_doublings_in_a_row():
    terms = own = [x.integer(f"score {seat}", -3, 3) for seat in range(3)]
    for index in range(8):
        terms = [x.if_(x.flag(f"doubled {index}"), x.multiply(x.number(2), one), one) for one in terms]
    sums = [
        {one for one in x.walk([total]) if one.op == "add"} for total in (factored_total(terms), x.total(own))
    ]
    assert sums[0] == sums[1]
