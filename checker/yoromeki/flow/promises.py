"""Troubles that are no question's: two replacements of one thing, a broken promise, a bid that cannot win."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations

from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask
from yoromeki.ir.expr import FALSE, ZERO, Expr
from yoromeki.lowering.lowerer import Lowerer
from yoromeki.lowering.scope import Scope
from yoromeki.lowering.setup import Setup
from yoromeki.model.choices import assignments_to
from yoromeki.model.definitions import GAME_QUESTIONS, WINNABLE, Assignment, Definition, Key
from yoromeki.model.vocabulary import Outcome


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


def unwinnable(lowerer: Lowerer) -> tuple[Ask, Expr | None]:
    """No point total wins the contract.

    A condition on anything that play has yet to decide is taken to go Napoleon's way, so a finding is
    always real. If there is one, the second result says of a game's end that Napoleon's side has won.
    """
    state, setup = lowerer.state, lowerer.setup
    all_points = state.shape.all_points
    points = x.integer("supposed_points", 0, all_points.high)
    scope = Scope().giving(
        points=points, allies_points=x.maximum(x.subtract(all_points, points), ZERO), points_left=ZERO
    )
    with lowerer.demands.gathered():
        outcome = lowerer.rules.ask(GAME_QUESTIONS["outcome"], scope)
    known = {points, state.bid, state.trump, *setup.variables.values()}
    guessed = False

    @cache
    def at_best(condition: Expr, wanted: bool) -> Expr:
        nonlocal guessed
        if known.issuperset(x.variables(condition)):
            return condition
        if condition.op in ("and", "or", "not"):
            inner = wanted != (condition.op == "not")
            return x.BUILDERS[condition.op](*[at_best(arg, inner) for arg in condition.args])
        guessed = True
        return x.truth(wanted)

    hopeful = at_best(_is_won(outcome), True)
    totals = [x.Substitution({points: x.number(total)}) for total in range(points.high + 1)]
    winnable = x.or_(*(each.apply(x.and_(x.at_most(points, all_points), hopeful)) for each in totals))
    hopeless = x.and_(is_kept(setup, WINNABLE), x.not_(winnable))
    with lowerer.demands.gathered():
        exactly = _is_won(lowerer.rules.ask(GAME_QUESTIONS["outcome"], Scope())) if guessed else None
    enough = x.Substitution({points: x.minimum(state.bid, all_points)})
    culprits = [(say.rule, enough.apply(at_best(say.stands, True))) for say in outcome.says]
    return Ask(WINNABLE, {"unwinnable": hopeless}, [*culprits]), exactly
