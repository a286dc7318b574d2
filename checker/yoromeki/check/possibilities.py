"""Promises that something can happen. `possible` needs a replayed game under every combination of options."""

from contextlib import suppress
from dataclasses import replace

from yoromeki.cards import each_card
from yoromeki.check.findings import Finding
from yoromeki.check.witness import Referee, finding_of
from yoromeki.flow.history import Tier
from yoromeki.flow.promises import is_kept
from yoromeki.flow.system import System
from yoromeki.flow.transitions import Possibility, Transition
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import Expr
from yoromeki.lowering.scope import Scope
from yoromeki.messages import Text
from yoromeki.model.definitions import GAME_QUESTIONS, WINNABLE
from yoromeki.report.observation import observe
from yoromeki.report.wording import Named, promise_words
from yoromeki.runtime.records import record_of
from yoromeki.runtime.troubles import Trouble
from yoromeki.solve import soft
from yoromeki.solve.budget import OutOfTime
from yoromeki.solve.search import EVERYTHING, Goal, NoGame, Reached, Search
from yoromeki.solve.solver import Solver


def examine(search: Search, referee: Referee, step: Transition, goal: Possibility) -> Finding | NoGame | None:
    """A finding if some combination has no such game, `UNKNOWN` if that stays open, and else nothing."""
    system = search.system
    variables = list(system.setup.variables.values())
    uncovered = Solver([*system.setup.constraints, goal.active], search.meter)

    def accept(reached: Reached) -> bool:
        replayed = referee.replay(reached)
        visits = [position for taken, position in replayed.game.history if taken.at == step.at]
        hopes = replayed.game.system.transitions[step.at].possibilities
        fixed = [one.reached for one in hopes if one.promise is goal.promise]
        return replayed.illegal is None and any(position.of(one) for one in fixed for position in visits)

    # Each game found serves every combination under which it goes just the same way.
    while next_one := uncovered.prefer([], soft.few_options(system)):
        values = {variable: next_one.of(variable) for variable in variables}
        this_one = x.and_(*(x.is_(variable, value) for variable, value in values.items()))
        result = search.reach(Goal(step.at, x.and_(this_one, step.calm, goal.reached), accept), EVERYTHING)
        if result is NoGame.UNREACHABLE:
            return _broken(System(system.loaded, system.setup.fixing(values)), goal)
        if isinstance(result, NoGame):
            return NoGame.UNKNOWN
        covered = _also_legal_under(result, x.and_(step.calm, goal.reached))
        uncovered.assume([x.not_(x.or_(covered, this_one))])
    return None


def bid_with_no_win(search: Search, referee: Referee) -> Finding | NoGame | None:
    """Where the outcome reads more than the bid and the points: a contract that no ending wins."""
    system, s = search.system, search.system.state
    if not (system.flow.winnable and (winnable := system.flow.winnable.ending)):
        return None
    contract = [s.bid, s.trump, *system.setup.variables.values()]
    agreed = next(step for step in system.transitions.values() if system.flow.winnable.ask in step.asked)
    doubtful, end = [is_kept(system.setup, WINNABLE), agreed.calm], system.flow.asked_at["outcome"]
    history = x.and_(*system.flow.invariants(end, Tier.HISTORY))
    with suppress(OutOfTime):
        while made := search.prover.allows(agreed.at, *doubtful):
            this_one = x.and_(*(x.is_(one, made.of(one)) for one in contract))
            if ending := search.prover.allows(end, winnable, history, this_one):
                rest = [one for one in x.variables(winnable) if one not in contract]
                doubtful.append(x.not_(ending.fixing(rest).apply(winnable)))
            elif (found := search.reach(Goal(agreed.at, this_one), EVERYTHING)) is NoGame.UNREACHABLE:
                doubtful.append(x.not_(this_one))
            else:
                return NoGame.UNKNOWN if isinstance(found, NoGame) else _never_won(referee, found)
        return None
    return NoGame.UNKNOWN


def _never_won(referee: Referee, reached: Reached) -> Finding | NoGame:
    result = referee.replay(reached)
    game, flow = result.game, result.game.system.flow
    if result.illegal is not None or not (visits := game.visits(flow.agreed_at)) or not flow.winnable:
        return NoGame.UNKNOWN
    trouble = Trouble("unwinnable", flow.winnable.ask, (), Position(game.values_at(visits[0])))
    finding = finding_of(game.system, trouble, record_of(game))
    deciding = game.system.lowerer.rules.live(game.system.model.answering[GAME_QUESTIONS["outcome"]], Scope())
    return replace(
        finding,
        headline=Text("findings.never_won"),
        scene=(*observe(game.system, trouble.position).parties(),),
        charges=tuple((Text("findings.says_who_wins", rule=Named(rule)), rule.span) for rule in deciding),
    )


def _also_legal_under(reached: Reached, arrival: Expr) -> Expr:
    """The combinations under which every step of this game is calm, legal and ends in the same state."""
    game, s = reached.game, reached.game.state
    if not game.system.choice.open:
        return x.TRUE
    conditions = [x.is_(one, game.position.of(one)) for one in (s.shape.deck, s.shape.point_cards)]
    state = [*s.dealt, s.kitty, *s.initial]
    for step, position in game.history[: reached.steps]:
        before = position.fixing(state)
        moves = [one.variable for one in step.parameters]
        move = position.fixing(moves)
        conditions.append(_for_every_move(before.apply(step.calm), moves))
        conditions.append(move.apply(before.apply(step.guard)))
        conditions += [x.is_(move.apply(before.apply(value)), position.of(value)) for value in step.effects]
    at_the_end = reached.position.fixing(state)
    return x.and_(*conditions, at_the_end.apply(arrival))


def _for_every_move(condition: Expr, parameters: list[Expr]) -> Expr:
    for parameter in parameters:
        if parameter in x.variables(condition):
            numbers = range(parameter.low, parameter.high + 1)
            values = each_card(parameter.mask) if parameter.kind == "set" else numbers
            condition = x.and_(*[x.fixing({parameter: value})(condition) for value in values])
    return condition


def _broken(system: System, goal: Possibility) -> Finding:
    promise = goal.promise
    charges = ((promise_words(system, promise), promise.span),)
    headline = Text("findings.broken_possible")
    return Finding("broken", "promise", (promise,), promise.span, system, headline, (), charges)
