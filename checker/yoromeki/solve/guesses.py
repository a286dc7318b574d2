"""Candidate invariants over counts of the past. Games refute most of them, and Houdini proves what it can."""

from collections.abc import Container, Iterable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import chain, combinations, islice, permutations, product, repeat
from random import Random

from yoromeki.cards import NO_SUIT
from yoromeki.flow.history import Proved, size
from yoromeki.flow.system import System
from yoromeki.flow.transitions import Location
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position, Values
from yoromeki.ir.expr import ONE, ZERO, Expr
from yoromeki.ir.state import State
from yoromeki.model.vocabulary import Side
from yoromeki.runtime.game import Table
from yoromeki.runtime.random_play import random_game

_GAMES = 30
_MOST_STEADY = 100
_FEW_CARDS = 4  # z3 can count no more than about so many


Guess = Expr | tuple[Expr, ...]  # or several, of which each implies the next


def surviving(table: Table, guesses: Iterable[Guess], chosen: Values, at: Container[Location]) -> list[Expr]:
    """Those that hold there in some random games. Of several, the first that does."""
    chains = [one if isinstance(one, tuple) else (one,) for one in guesses]
    kept, rng = {one for one in chain(*chains) if one.op != "const"}, Random(0)
    for _ in range(_GAMES if kept else 0):
        for step, position in random_game(table, rng, chosen).history:
            kept = set(filter(position.of, kept)) if step.at in at else kept
    return list(dict.fromkeys(one for some in chains for one in islice(filter(kept.__contains__, some), 1)))


def guesses_for(table: Table, goal: Expr, chosen: Values) -> Proved:
    """About the counts that the goal reads."""
    system, flow, read = table.system, table.system.flow, set(x.variables(goal))
    review, between = flow.asked_at["all_pass"], flow.asked_at["play_over"]
    in_auction = [review, flow.asked_at["bid"]]
    in_play = [at for at in system.transitions if at in flow.graph.after[between]]
    bids = surviving(table, _about_bids(table, read, chosen), chosen, [review])
    tricks = surviving(table, _about_tricks(system, goal), chosen, [between])
    return dict.fromkeys(in_auction * bool(bids), bids) | dict.fromkeys(in_play * bool(tricks), tricks)


def _families(system: System, read: Container[Expr], *kinds: str) -> list[list[Expr]]:
    """Each count's counters: one, or one for each seat."""
    found: dict[object, list[Expr]] = {}
    for (node, _, without), counter in system.lowerer.counters.items():
        found.setdefault((node, without), []).extend([counter] * (node.op in kinds))
    return [family for family in found.values() if any(one in read for one in family)]


def _parts_of(whole: Expr, counts: Sequence[Expr]) -> Iterator[Expr]:
    """One may count what another does, or its opposite, or all together may make up the whole."""
    for one, other in product(counts, (*counts, ZERO)):
        yield from (x.at_most(one, other), x.at_most(other, one))
    for parts in (*combinations(counts, 1), *combinations(counts, 2), counts):
        yield from (x.at_most(x.total(parts), whole), x.at_most(whole, x.total(parts)))


def _worth(counts: Sequence[Expr], points: Sequence[Expr], most: Expr) -> Iterator[Guess]:
    """A trick holds only so many points, and may need one to count. The first points are the most."""
    for count, some in product(counts, points):
        limits = (count, x.multiply(count, most))
        yield tuple(x.at_most(one, limit) for limit in limits for one in (points[0], some))
        yield x.at_most(count, some), x.at_most(count, points[0])


def _about_tricks(system: System, goal: Expr) -> Iterator[Guess]:
    read = set(x.variables(goal))
    s, step, players = system.state, system.flow.asking("winner"), x.number(system.state.shape.players)
    families = _families(system, read, "count_tricks", "sum_tricks")
    finished, most = x.subtract(s.trick_number, ONE), s.shape.most_points(players)
    hiding_the_winner = x.Substitution({system.flow.ask("winner").answer[0]: s.card}).apply
    totals = [x.total(family) for family in families]
    yield from _parts_of(finished, totals)
    for counter in (family[0] for family in families if not family[1:]):
        # What turns only on the lead is known a trick ahead.
        if set(s.table).isdisjoint(x.variables(ahead := step.updates[counter])):
            for other in (ZERO, *totals):
                yield x.at_most(ahead, other), x.at_most(ahead, x.add(other, ONE))
                yield x.less(other, ahead), x.at_most(other, ahead)
    for seat in s.seats:
        own = [family[seat] for family in families if family[1:]]
        won = x.total(x.one_if(x.is_(taker, seat)) for taker in s.takers)
        reads_takers = not read.isdisjoint([*s.takers, *s.taken])
        yield from _parts_of(won if reads_takers else finished, own) if own else ()
        for named in _sets_met(s, goal, s.dealt):  # some cards always bring their holder something
            gone = x.intersection(x.intersection(s.played, s.dealt[seat]), named)
            gains = [*own, *[won] * reads_takers, *read & {s.points_taken[seat]}]
            yield from (x.implies(x.some(gone), x.less(ZERO, one)) for one in gains)
        for one, other in permutations(own, 2):  # whoever takes a trick leads to the next
            yield x.at_most(x.add(one, x.one_if(x.is_(s.leader, seat))), x.add(other, ONE))
        if s.points_taken[seat] in read:
            yield from _worth([*own, *[won] * reads_takers], [s.points_taken[seat]], most)
    if not read.isdisjoint(s.points_taken):
        counts = [family[0] for family in families if not family[1:]]
        groups = _groups(system)
        shares = [x.total(map(x.if_, one, s.points_taken, repeat(ZERO))) for one in groups]
        yield from _worth(counts, [s.points_in(s.played), *shares], most)
        for count, group in product(counts, groups):  # where every trick counts, only these may have points
            empty = (
                x.or_(is_in, x.is_(points, 0)) for is_in, points in zip(group, s.points_taken, strict=True)
            )
            yield x.or_(x.less(count, finished), x.and_(*empty))
    for family, total in zip(families, totals, strict=True):
        yield from _steady(family, total, finished, s.shape.hand_size)
        for named in _sets_met(s, hiding_the_winner(step.updates[family[0]]), [s.trick, s.card, *s.table]):
            gone = x.intersection(s.played, named)
            yield from (x.or_(x.some(gone), x.is_(total, 0)), x.implies(x.some(gone), x.less(ZERO, total)))
            if gone.high <= _FEW_CARDS:
                yield from (x.at_most(total, x.count(gone)), x.at_most(x.count(gone), total))
            elif not family[1:] and total.high == s.shape.hand_size:
                yield from _shared_out(s, total, named)


def _shared_out(state: State, tricks: Expr, named: Expr) -> Iterator[Guess]:
    """Each of these tricks may hold so many of the cards, or of all the others, and no other trick any."""
    s, each = state, [x.multiply(tricks, x.number(cards + 1)) for cards in reversed(state.seats)]
    for some in (named, x.minus(x.card_set(s.shape.deck.mask), named)):
        gone = size(x.intersection(s.played, some))
        yield x.at_most(gone, each[0])
        yield tuple(x.at_most(cards, gone) for cards in each)


def _groups(system: System) -> list[list[Expr]]:
    """Whether each seat is on one side, on the other, and Napoleon's."""
    s, scope = system.state, system.flow.scope(system.flow.asked_at["winner"])
    sides = [system.flow.ask("side", scope._replace(player=x.number(seat))).answer[0] for seat in s.seats]
    return [
        *([x.is_(one, side) for one in sides] for side in Side),
        [x.is_(s.napoleon, one) for one in s.seats],
    ]


def _steady(family: Sequence[Expr], total: Expr, finished: Expr, tricks: int) -> Iterator[Expr]:
    """A sum grows by no more than its greatest term, and the seats' terms may always add up alike."""
    if (low := family[0].low // tricks, high := family[0].high // tricks) != (0, 1):
        for one in family:
            yield from (
                x.at_most(x.multiply(finished, x.number(low)), one),
                x.at_most(one, x.multiply(finished, x.number(high))),
            )
        each = range(max(low, -_MOST_STEADY), min(high * len(family), _MOST_STEADY) + 1)
        yield from (x.equal(total, x.multiply(finished, x.number(amount))) for amount in each)


def _sets_met(state: State, within: Expr, shown: Container[Expr]) -> list[Expr]:
    """Those in which it looks for the cards `shown`, and which stay the same from trick to trick."""
    lasting = {state.trump, state.called}
    pairs = (one.args for one in x.walk([within]) if one.op in ("intersection", "minus", "equal"))
    others = [other for pair in pairs for one, other in (pair, pair[::-1]) if one in shown]
    return [one for one in dict.fromkeys(others) if lasting.issuperset(x.variables(one))]


def _about_bids(table: Table, read: set[Expr], chosen: Values) -> Iterator[Expr]:
    system, s = table.system, table.system.state
    bids, passes = (_families(system, read, kind) for kind in ("count_bids", "count_passes"))
    if not (bids or passes or read & {s.bids_made, s.passes}):
        return
    for families, whole in ((bids, s.bids_made), (passes, s.passes)):
        # Where the whole has stopped rising, nothing is said of its parts.
        related = _parts_of(whole, [x.total(family) for family in families])
        yield from (x.or_(x.is_(whole, whole.high), one) for one in related)
        for seat in s.seats:
            own = [family[seat] for family in families if family[1:]]
            yield from (x.at_most(one, other) for one, other in permutations(own, 2))
            is_last = x.one_if(x.is_(s.napoleon, seat))
            yield from (x.or_(x.is_(s.bids_made, 0), x.at_most(is_last, one)) for one in own)
            in_turns = (x.at_most(x.add(one, one), x.add(whole, is_last)) for one in (*own, x.total(own)))
            yield from (x.or_(x.is_(whole, whole.high), one) for one in in_turns)
    rounds = x.add(x.multiply(s.bids_made, x.number(s.shape.players - 1)), s.passes_in_a_row)
    yield x.or_(x.is_(s.bids_made, s.bids_made.high), x.at_most(s.passes, rounds))
    yield from _ceilings(table, [s.bids_made, *chain(*bids)], chosen)


def _ceilings(table: Table, counters: Sequence[Expr], chosen: Values) -> Iterator[Expr]:
    """If bids rise, no count is past the longest chain of them that leads up to the standing one."""
    s, step, rng = table.system.state, table.system.flow.asking("bid"), Random(0)
    games = (random_game(table, rng, chosen) for _ in range(_GAMES))
    if not (start := next((game.values_at(index) for game in games for index in game.visits(step.at)), None)):
        return
    moves = {
        one: start | {s.offer: one[0], s.offer_trump: one[1]}
        for one in product(range(1, s.offer.high + 1), range(NO_SUIT + 1))
    }
    standing = {
        one: {s.bid: one[0], s.trump: one[1], s.bids_made: 1, s.napoleon: s.seats[-1]} for one in moves
    }
    below = {
        one: [other for other in moves if step.allows.run(moves[one] | standing[other])] for one in moves
    }
    made = {one for one in moves if below[one] or step.allows.run(moves[one])}
    try:
        rising = [
            *TopologicalSorter({one: made.intersection(below[one]) for one in sorted(made)}).static_order()
        ]
    except CycleError:
        return
    for counter in counters:
        longest: dict[tuple[int, int], int] = {}
        for one in rising:
            adds = max(Position(moves[one] | {s.turn: seat}).of(step.updates[counter]) for seat in s.seats)
            longest[one] = adds + max((longest.get(other, 0) for other in below[one]), default=0)
        rows = (
            [x.number(longest.get((count, trump), 0)) for trump in range(NO_SUIT + 1)]
            for count in range(s.bid.high + 1)
        )
        yield x.at_most(counter, x.select(s.bid, [x.select(s.trump, row, ZERO) for row in rows], ZERO))
