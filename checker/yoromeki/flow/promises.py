"""Troubles that are no question's: two replacements of one thing, a broken promise, a bid that cannot win."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import NamedTuple

from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask
from yoromeki.ir.expr import FALSE, TRUE, ZERO, Expr
from yoromeki.lowering.builtins import points_of
from yoromeki.lowering.lowerer import Lowerer
from yoromeki.lowering.scope import Scope
from yoromeki.lowering.setup import Setup
from yoromeki.model.choices import assignments_to
from yoromeki.model.definitions import GAME_QUESTIONS, WINNABLE, Assignment, Definition, Key
from yoromeki.model.vocabulary import NOBODY, TOTALS, Outcome, Side


def rival_replacements(setup: Setup) -> Iterator[Ask]:
    model = setup.model
    groups: list[list[Definition]] = [[*group] for group in model.versions.values()]
    groups += [[*group] for group in model.values.values()]
    groups += [[*assignments_to(model, setup.choice, key)] for key in model.settings]
    for group in groups:
        for (one, holds), (other, also) in combinations(setup.in_force(group), 2):
            agree = isinstance(one, Assignment) and isinstance(other, Assignment) and one.value == other.value
            # A value can be read while its option is off, and a rule cannot.
            both = x.and_(holds, also, setup.on(one.key.option if one.key.kind == "rule" else None))
            if one.replaces and other.replaces and not agree and both is not FALSE:
                yield Ask(one.key, {"conflict": both}, [(one, both), (other, both)])


def is_kept(setup: Setup, promise: Key) -> Expr:
    """The promise is made, and not waived."""
    waivers = [setup.on(waiver.option) for waiver in setup.model.waivers if waiver.key is promise]
    return x.and_(setup.on(promise.option), x.not_(x.or_(*waivers)))


def _is_won(outcome: Ask) -> Expr:
    """Where the outcome is itself in trouble, that trouble is the finding."""
    return x.or_(x.is_(outcome.answer[0], Outcome.NAPOLEON_WINS), outcome.trouble)


class Winnable(NamedTuple):
    ask: Ask  # in trouble where no way of sharing out the points wins the contract
    ending: Expr | None  # that Napoleon's side has won, where the outcome turns on more than that


def winnable(lowerer: Lowerer, at_the_end: Scope, stops_early: Expr) -> Winnable:
    """Whatever play has yet to decide is taken to go Napoleon's way, so a finding is always real."""
    state, setup, shape = lowerer.state, lowerer.setup, lowerer.state.shape
    totals = [x.integer(f"supposed {name}", 0, shape.all_points.high) for name in TOTALS]
    points, allies, left = totals

    def asked(question: str, scope: Scope) -> Ask:
        with lowerer.demands.gathered():
            return lowerer.rules.ask(GAME_QUESTIONS[question], scope)

    outcome = asked("outcome", at_the_end.giving(**dict(zip(TOTALS, totals, strict=True))))
    known = {*totals, state.bid, state.trump, *setup.variables.values()}
    guessed = False

    @cache
    def at_best(condition: Expr, wanted: bool = True) -> Expr:
        nonlocal guessed
        if known.issuperset(x.variables(condition)):
            return condition
        if condition.op in ("and", "or", "not"):
            inner = wanted != (condition.op == "not")
            return x.BUILDERS[condition.op](*[at_best(arg, inner) for arg in condition.args])
        guessed = True
        return x.truth(wanted)

    hopeful = at_best(_is_won(outcome))
    read = [one for one in (allies, left) if one in x.variables(hopeful)]
    ways = []
    if read:
        # Point cards may count for nobody: discarded, taken by a player on no side, or never played.
        sides = (asked("side", at_the_end._replace(player=x.number(seat))) for seat in state.seats)
        unsided = at_best(x.or_(*(x.is_(ask.answer[0], NOBODY) for ask in sides)))
        unclaimed = at_best(x.is_(asked("discards_count_for", at_the_end).answer[0], NOBODY))
        most_lost = x.if_(
            unsided, shape.all_points, x.if_(unclaimed, shape.most_points(shape.kitty_size), ZERO)
        )
        most_left = x.if_(at_best(stops_early), shape.all_points, ZERO)
        unread = x.add(most_lost, ZERO if left in read else most_left) if allies in read else shape.all_points
        rest = x.subtract(shape.all_points, x.total([points, *read]))
        ways = [x.at_most(rest, unread), x.at_most(left, most_left) if left in read else TRUE]
    ways += map(shape.is_a_total, (points, *read, x.total([points, *read])))
    hopeful = x.and_(x.at_most(x.total([points, *read]), shape.all_points), *ways, hopeful)
    for total in (points, *read):
        each = (x.Substitution({total: x.number(amount)}) for amount in range(total.high + 1))
        hopeful = x.or_(*(one.apply(hopeful) for one in each))
    made = x.minimum(state.bid, shape.all_points)
    others = x.maximum(x.subtract(shape.all_points, made), ZERO)
    enough = x.Substitution({points: made, allies: others, left: ZERO})
    culprits = [(say.rule, enough.apply(at_best(say.stands))) for say in outcome.says]
    ask = Ask(WINNABLE, {"unwinnable": x.and_(is_kept(setup, WINNABLE), x.not_(hopeful))}, [*culprits])
    if not guessed and not read:
        return Winnable(ask, None)
    with lowerer.demands.gathered():
        is_real = shape.is_a_total(points_of(lowerer.rules, Side.NAPOLEON_SIDE, at_the_end))
    return Winnable(ask, x.and_(_is_won(asked("outcome", at_the_end)), is_real))
