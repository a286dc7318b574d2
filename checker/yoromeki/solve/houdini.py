"""Houdini: candidates are dropped until the rest hold after every step, given that they held before it."""

from collections.abc import Callable, Iterable
from functools import cache

from yoromeki.flow.history import Proved, Tier
from yoromeki.flow.system import System
from yoromeki.flow.transitions import Transition
from yoromeki.ir import expr as x
from yoromeki.ir.expr import FALSE, TRUE, Expr, Substitution
from yoromeki.solve.solver import Obligation, Solver


def houdini(
    system: System, candidates: Proved, new_solver: Callable[[Iterable[Expr]], Solver]
) -> tuple[Proved, list[Obligation]]:
    """Those that hold whenever a game stands at their location, and the queries that prove it."""
    s, flow, kept = system.state, system.flow, dict(candidates)
    first, initially = flow.locations[0], Substitution(s.initial)
    kept[first] = [one for one in kept.get(first, ()) if initially.apply(one) is TRUE]
    bearing = {*x.variables(*(one for some in kept.values() for one in some)), *s.zones, s.trick_number}

    @cache
    def prover(step: Transition) -> tuple[Solver, Substitution]:
        """In play, the invariants that do not bear on the candidates would only slow z3 down."""
        facts = flow.invariants(step.at, Tier.BASIC if flow.is_contracted(step.at) else Tier.RECENT)
        if step.transfers and not step.moves:
            history = flow.invariants(step.at, Tier.HISTORY)
            facts += (one for one in history if bearing.issuperset(x.variables(one)))
        return new_solver([*system.setup.constraints, *facts]), Substitution(step.updates)

    @cache
    def after(step: Transition, candidate: Expr) -> Expr:
        return prover(step)[1].apply(candidate)

    edges = [(step, at) for step in system.transitions.values() for at in step.targets if kept.get(at)]
    pending, proofs = dict.fromkeys(edges), {}
    while pending:
        del pending[edge := next(iter(pending))]
        step, target = edge
        held = {TRUE, *kept.get(step.at, ())}
        doubtful = {one: then for one in kept[target] if (then := after(step, one)) not in held}
        taken = x.and_(*kept.get(step.at, ()), step.guard, step.calm, step.targets[target])
        denial, solver = x.and_(taken, x.not_(x.and_(*doubtful.values()))), prover(step)[0]
        if position := solver.solve(denial):
            kept[target] = [one for one in kept[target] if position.of(doubtful.get(one, TRUE))]
            pending = {edge: None, **pending, **{one: None for one in edges if one[0].at == target}}
        else:
            proofs[edge] = denial
    asked = ((step, denial) for (step, _), denial in proofs.items() if denial is not FALSE)
    obligations = [Obligation(step.at, (*prover(step)[0].facts, denial)) for step, denial in asked]
    return kept, obligations
