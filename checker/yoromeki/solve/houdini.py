"""Houdini: candidates are dropped until the rest hold after every step, given that they held before it."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import cache

from yoromeki.flow.history import Proved, Tier
from yoromeki.flow.system import System
from yoromeki.flow.transitions import Transition
from yoromeki.ir import expr as x
from yoromeki.ir.expr import FALSE, TRUE, Expr, Substitution
from yoromeki.solve.solver import Obligation, Solver, TooHard

_TOGETHER, _ALONE = 4_000, 24_000  # conflicts


def houdini(
    system: System, candidates: Proved, new_solver: Callable[[Iterable[Expr]], Solver]
) -> tuple[Proved, list[Obligation]]:
    """Those that hold whenever a game stands at their location, and the queries that prove it."""
    s, flow, kept = system.state, system.flow, dict(candidates)
    first, initially = flow.locations[0], Substitution(s.initial)
    kept[first] = [one for one in kept.get(first, ()) if initially.apply(one) is TRUE]
    bearing = {*x.variables(*(one for some in kept.values() for one in some)), *s.zones, s.trick_number}
    if not bearing.isdisjoint(s.dealt):  # then it matters whose hand each card of the trick came from
        bearing |= {*s.dealt, s.kitty, s.napoleon, s.leader, s.backward}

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
        return _counted_apart(prover(step)[1].apply(candidate), set(s.zones))

    edges = [(step, at) for step in system.transitions.values() for at in step.targets if kept.get(at)]
    pending, proofs = dict.fromkeys(edges), {}
    while pending:
        del pending[edge := next(iter(pending))]
        step, target = edge
        held = {TRUE, *kept.get(step.at, ())}
        doubtful = {one: then for one in kept[target] if (then := after(step, one)) not in held}
        taken, solver = (*kept.get(step.at, ()), step.guard, step.calm, step.targets[target]), prover(step)[0]
        if failing := _failing(solver, taken, doubtful):
            kept[target] = [one for one in kept[target] if one not in failing]
            pending = {edge: None, **pending, **{one: None for one in edges if one[0].at == target}}
        else:
            proofs[edge] = x.and_(*taken, x.not_(x.and_(*doubtful.values())))
    asked = ((step, denial) for (step, _), denial in proofs.items() if denial is not FALSE)
    obligations = [Obligation(step.at, (*prover(step)[0].facts, denial)) for step, denial in asked]
    return kept, obligations


def _counted_apart(claim: Expr, zones: Container[Expr]) -> Expr:
    """No card is in two zones, so their cards can be counted zone by zone. z3 could not find that out."""

    def parts(held: Expr) -> list[Expr]:
        if held.op == "union":
            whole = [one for one in x.walk([held]) if one.op != "union"]
            return whole if all(one in zones for one in whole) else [held]
        if held.op in ("intersection", "minus"):
            return [x.BUILDERS[held.op](part, held.args[1]) for part in parts(held.args[0])]
        return [held]

    counts = (one for one in x.walk([claim]) if one.op == "count")
    return Substitution({one: x.total(map(x.count, parts(*one.args))) for one in counts}).apply(claim)


def _failing(solver: Solver, given: Sequence[Expr], claims: Mapping[Expr, Expr]) -> list[Expr]:
    """Some that do not follow, or are too hard for z3. It finds sums easier one at a time."""
    groups, hard = [list(claims)], list[Expr]()
    while groups:
        group = groups.pop()
        denial = x.not_(x.and_(*map(claims.__getitem__, group)))
        try:
            if position := solver.solve(*given, denial, effort=_TOGETHER if group[1:] else _ALONE):
                return [*hard, *(one for one, claim in claims.items() if not position.of(claim))]
        except TooHard:
            groups += [[one] for one in group] if group[1:] else []
            hard += [] if group[1:] else group
    return hard
