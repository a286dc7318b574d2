"""Proofs that a rule or an option never does anything."""

from collections.abc import Callable

from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, Say
from yoromeki.ir.expr import FALSE, Expr, Substitution
from yoromeki.model.definitions import Key, Rule
from yoromeki.solve.prover import Prover

# With more rules or options than this, each is looked at less closely, and may get no warning.
FEW = 12


def stands(ask: Ask, say: Say) -> Expr:
    return say.stands


def applies(ask: Ask, say: Say) -> Expr:
    return say.applies


def never(provers: list[Prover], rules: list[Rule], happens: Callable[[Ask, Say], Expr]) -> list[Rule]:
    """Those of the rules to which that happens in no real game."""
    idle = dict.fromkeys(rules)
    for prover, step in ((one, step) for one in provers if idle for step in one.system.transitions.values()):
        here: dict[Rule, Expr] = {}
        for ask, when in step.asked.items():
            for say in (say for say in ask.says if say.rule in idle):
                chance = x.and_(when, happens(ask, say))
                here[say.rule] = x.or_(here.get(say.rule, FALSE), chance)
        for rule in (rule for rule in rules if rule in here and rule in idle):
            closely = not rule.span.source.shipped and len(rules) <= FEW
            if prover.may(step.at, here[rule], history=closely):
                del idle[rule]
    return list(idle)


def matters(
    provers: list[Prover], option: Key, *, closely: bool, known: Callable[[Expr], Expr] = lambda one: one
) -> bool:
    """`known` puts in what has been proved of the state."""
    model = provers[0].system.model
    owners = [one.option for one in (*model.assignments, *model.promises, *model.waivers)]
    if model.options[option].brings or option in owners or any(note.option is option for note in model.notes):
        return True
    for prover in provers:
        system, shape = prover.system, prover.system.state.shape
        if option not in system.setup.variables:
            return True
        switch = system.setup.variables[option]
        off = Substitution({switch: FALSE})
        for step in system.transitions.values():
            calm = [step.calm, off.apply(step.calm)]
            changed = x.or_(*(x.not_(x.equal(one, off.apply(one))) for one in step.effects))
            differs = [
                x.not_(x.equal(one, off.apply(one)))
                for one in (step.calm, shape.deck, shape.point_cards, step.guard)
            ]
            differs[-1] = x.and_(*calm, x.or_(differs[-1], x.and_(step.guard, changed)))
            differs += (x.not_(x.equal(one.reached, off.apply(one.reached))) for one in step.possibilities)
            differing = known(x.or_(*differs))
            if differing is not FALSE and (not closely or prover.may(step.at, switch, differing)):
                return True
    return False
