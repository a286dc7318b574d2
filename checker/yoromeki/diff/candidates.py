"""Guesses about the counters and the auction, cut down to those that every step of both games keeps."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, permutations
from random import Random

from yoromeki.diff.product import Pairing, Side
from yoromeki.flow.invariants import Facts
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.expr import FALSE, ONE, TRUE, ZERO, Expr, Substitution
from yoromeki.ir.state import At
from yoromeki.runtime.random_play import random_game
from yoromeki.solve.solver import Clock, Solver

_GAMES = 20


def _counter_guesses(system: System) -> Iterator[Expr]:
    """One side may count what the other counts too, or its opposite, or what the game counts anyway."""
    s = system.state
    taken = [x.total(x.one_if(x.is_(taker, seat)) for taker in s.takers) for seat in s.seats]
    known = {"count_bids": [s.bids_made], "count_tricks": [x.subtract(s.trick_number, ONE), *taken]}
    for kind, built_in in known.items():
        counters = [one for (node, _), one in system.lowerer.tallies.items() if node.op == kind]
        yield from (x.equal(one, other) for one in counters for other in (ZERO, *built_in))
        yield from (x.at_most(one, other) for one, other in permutations(counters, 2))
        for one, other in combinations(counters, 2):
            yield x.equal(x.add(one, other), built_in[0])
            yield x.equal(x.minimum(x.add(one, other), x.number(one.high)), built_in[0])


def _once_guesses(side: Side) -> Iterator[Expr]:
    """Whether a count has begun may show in the cards played, or in the standing bid."""
    s = side.state
    now = {s.trick: s.played, side.steps[At.BID].guard: TRUE, s.offer: s.bid, s.offer_trump: s.trump}
    for (node, _), counter in side.system.lowerer.tallies.items():
        at, begun = (At.BID, x.less(ZERO, s.bids_made)) if node.op == "count_bids" else (At.TRICK, TRUE)
        counts = x.less(ZERO, Substitution(now | {counter: ZERO}).apply(side.steps[at].updates[counter]))
        yield side.shared(x.equal(x.less(ZERO, counter), x.and_(begun, counts)))
        yield side.shared(x.at_most(counter, ONE))


def _auction_guesses(system: System) -> Iterator[Expr]:
    """How the passes, the turn and the standing bidder hang together under the usual kinds of auction."""
    s, no_bid = system.state, x.is_(system.state.bids_made, 0)
    players = x.number(s.shape.players)
    guesses = [
        x.equal(x.total(map(x.one_if, s.passed)), s.passes),
        x.not_(x.select(s.napoleon, s.passed, FALSE)),
        x.at_most(s.passes_in_a_row, players),
        x.or_(no_bid, x.less(s.passes_in_a_row, players)),
        *(
            x.implies(no_bid, x.equal(one, x.less(x.number(seat), s.passes)))
            for seat, one in enumerate(s.passed)
        ),
    ]
    yield from guesses
    since = x.add(s.napoleon, s.passes_in_a_row)
    for at, ahead in ((At.REVIEW, 0), (At.BID, 1)):
        here = [
            x.equal(s.turn, x.remainder(x.add(since, x.number(ahead)), players)),
            x.or_(x.not_(no_bid), x.equal(s.turn, x.remainder(x.add(since, x.number(ahead)), players))),
            x.less(x.add(s.passes_in_a_row, x.one_if(x.not_(no_bid))), players),
            x.not_(x.select(s.turn, s.passed, FALSE)),
            x.not_(x.equal(s.turn, s.napoleon)),
        ]
        # Everyone between the standing bidder and the player on turn has passed.
        distance = x.remainder(x.subtract(s.turn, s.napoleon), players)
        for seat, passed in enumerate(s.passed):
            gap = x.remainder(x.subtract(x.number(seat), s.napoleon), players)
            between = x.and_(x.less(ZERO, gap), x.at_most(x.add(gap, x.number(ahead)), distance))
            here.append(x.or_(no_bid, x.implies(between, passed)))
        yield from (x.implies(x.is_(s.at, at), guess) for guess in here)


def _plausible(pairing: Pairing, clock: Clock) -> list[Expr]:
    """The guesses that hold at the deal. Those about counts are many, and a few games refute most of them."""
    system = pairing.lockstep
    counting = [
        *_counter_guesses(system),
        *(guess for side in pairing.sides for guess in _once_guesses(side)),
    ]
    rng = Random(0)
    for _ in range(_GAMES if counting else 0):
        clock.check()
        for step, position in random_game(pairing.lockstep_table, rng).history:
            if step.at in (At.REVIEW, At.BETWEEN):
                counting = [one for one in counting if position.of(one)]
    at_the_deal = Substitution(system.state.initial)
    return [one for one in (*counting, *_auction_guesses(system)) if at_the_deal.apply(one) is TRUE]


def _facts(system: System, at: At) -> list[Expr]:
    """Only those that bear on the guesses, since the rest would slow the solver down."""
    s, facts = system.state, Facts(system, at)
    bearing = {s.trick_number, s.played, *s.hands, *s.table, *s.takers, *system.lowerer.tallies.values()}
    if at is not At.TRICK:
        return [*facts.basic(), *(facts.recent() if at < At.CONTRACT else ())]
    return [*facts.basic(), *(one for one in facts.history() if bearing.issuperset(x.variables(one)))]


def invariants(pairing: Pairing, clock: Clock) -> Callable[[At], Sequence[Expr]]:
    """For each step, the guesses that hold at the deal and that no step can break while all hold."""
    system, s, guesses = pairing.lockstep, pairing.state, _plausible(pairing, clock)
    before = {at: Substitution({s.at: x.number(at)}) for at in system.steps}
    after = {at: Substitution(step.updates) for at, step in system.steps.items()}
    solvers: dict[At, Solver] = {}

    def broken_by(at: At) -> list[Expr]:
        held, step = [before[at].apply(one) for one in guesses], system.steps[at]
        then = {one: after[at].apply(one) for one in guesses}
        doubtful = {one: value for one, value in then.items() if value is not TRUE and value not in held}
        if not doubtful:
            return []
        if at not in solvers:
            solvers[at] = Solver([*_facts(system, at), step.guard, step.calm], clock)
        position = solvers[at].solve(x.and_(*held), x.not_(x.and_(*doubtful.values())))
        broken = [one for one, value in doubtful.items() if position and not position.of(value)]
        assert broken or not position
        return broken

    settled = False
    while not settled:
        settled = True
        for at in system.steps:
            while broken := broken_by(at):
                guesses, settled = [one for one in guesses if one not in broken], False
    return lambda at: [before[at].apply(one) for one in guesses]
