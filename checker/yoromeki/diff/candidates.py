"""Candidate invariants that relate the two sides' counts and directions."""

from collections.abc import Iterator
from itertools import combinations, permutations

from yoromeki.diff.product import Product, Side
from yoromeki.flow.history import Proved
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.expr import ONE, TRUE, ZERO, Expr, Substitution
from yoromeki.solve.guesses import surviving


def _relations(system: System) -> Iterator[Expr]:
    """One side may count what the other counts too, or its opposite, or what the game counts anyway."""
    s = system.state
    taken = [x.total(x.one_if(x.is_(taker, seat)) for taker in s.takers) for seat in s.seats]
    known = {"count_bids": [s.bids_made], "count_tricks": [x.subtract(s.trick_number, ONE), *taken]}
    known |= {"count_passes": [s.passes], "sum_tricks": [s.points_in(s.played), *s.points_taken]}
    yield from (x.not_(s.backward), x.or_(s.backward, x.is_(s.trick_number, 1)))
    for kind, built_in in known.items():
        counters = system.lowerer.counters_of(kind)
        yield from (x.equal(one, other) for one in counters for other in (ZERO, *built_in))
        yield from (x.at_most(one, other) for one, other in permutations(counters, 2))
        for one, other in combinations(counters, 2):
            yield x.equal(x.add(one, other), built_in[0])
            yield x.equal(x.minimum(x.add(one, other), x.number(one.high)), built_in[0])


def _beginnings(side: Side) -> Iterator[Expr]:
    """Whether a count has begun may show in the cards played, or in the standing bid."""
    s, bid = side.state, side.flow.asking("bid")
    now = {s.trick: s.played, bid.guard: TRUE, s.offer: s.bid, s.offer_trump: s.trump}
    for counter in side.system.lowerer.counters.values():
        step = next(one for one in side.transitions.values() if counter in one.updates)
        counts = x.less(ZERO, Substitution(now | {counter: ZERO}).apply(step.updates[counter]))
        begun = x.less(ZERO, s.bids_made) if step is bid else TRUE
        yield side.shared(x.equal(x.less(ZERO, counter), x.and_(begun, counts)))
        yield side.shared(x.at_most(counter, ONE))


def _points(product: Product) -> Iterator[Expr]:
    """Where the two count points differently, one may always count at least as many."""
    ours, theirs = (
        [*map(side.shared, (*side.state.points_taken, side.state.discarded_points))] for side in product.sides
    )
    for one, other in zip(ours, theirs, strict=True):
        yield from (x.at_most(one, other), x.at_most(other, one))


def candidates(product: Product) -> Proved:
    """They are many, and a few games refute most of them more quickly than z3."""
    guesses = [
        *_points(product),
        *_relations(product.lockstep),
        *(one for side in product.sides for one in _beginnings(side)),
    ]
    steps = product.lockstep.transitions
    silent = [at for at, step in steps.items() if not step.moves]
    return dict.fromkeys(steps, surviving(product.lockstep_table, guesses, {}, silent))
