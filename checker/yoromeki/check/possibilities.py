"""Promises that something can happen. `possible` needs a replayed game under every combination of options."""

from contextlib import suppress

from yoromeki.cards import each_card
from yoromeki.check.findings import Finding
from yoromeki.check.witness import Referee
from yoromeki.flow.invariants import Facts
from yoromeki.flow.promises import is_kept
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import Expr, Substitution
from yoromeki.ir.state import At
from yoromeki.ir.transitions import Goal, Transition
from yoromeki.messages import Text
from yoromeki.model.definitions import WINNABLE
from yoromeki.report.wording import promise_words
from yoromeki.runtime.game import Game
from yoromeki.solve import plainness
from yoromeki.solve.search import Explorer, NoGame, Sought
from yoromeki.solve.solver import OutOfTime, Solver


def examine(explorer: Explorer, referee: Referee, step: Transition, goal: Goal) -> Finding | NoGame | None:
    """A finding if some combination has no such game, `UNKNOWN` if that stays open, and else nothing."""
    system = explorer.system
    variables = list(system.setup.variables.values())
    uncovered = Solver([*system.setup.constraints, goal.active], explorer.clock)

    def accept(game: Game, _: Position) -> Expr | None:
        replayed = referee.replay(game)
        visits = [taken.position for taken in replayed.game.history if taken.transition.at is step.at]
        fixed = [one for one in replayed.game.system.steps[step.at].goals if one.promise is goal.promise]
        if replayed.illegal is None and any(position.of(one.reached) for one in fixed for position in visits):
            return _also_legal_under(game, x.and_(step.calm, goal.reached))
        return None

    # Each game found serves every combination under which it goes just the same way.
    while next_one := uncovered.prefer([], plainness.few_options(system)):
        values = {variable: next_one[0].of(variable) for variable in variables}
        this_one = x.and_(*(x.is_(variable, value) for variable, value in values.items()))
        result = explorer.find(Sought(step.at, x.and_(this_one, step.calm, goal.reached), accept))
        if result is NoGame.UNKNOWN:
            return result
        if result is NoGame.IMPOSSIBLE:
            return _broken(System(system.loaded, system.setup.fixing(values)), goal)
        uncovered.assume([x.not_(x.or_(result, this_one))])
    return None


def every_bid_has_an_ending(explorer: Explorer) -> bool:
    """Where the outcome reads more than the bid and the points: each contract has some end that wins it."""
    system, s = explorer.system, explorer.system.state
    if not (winnable := system.flow.winnable_ending):
        return True
    contract = [s.bid, s.trump, *system.setup.variables.values()]
    doubtful = [is_kept(system.setup, WINNABLE), system.steps[At.CONTRACT].calm]
    history = x.and_(*Facts(system, At.RESULT).history())
    with suppress(OutOfTime):
        while made := explorer.sketch(At.CONTRACT, *doubtful):
            ending = explorer.sketch(
                At.RESULT, winnable, history, *(x.is_(one, made.of(one)) for one in contract)
            )
            if not ending:
                return False
            rest = [one for one in x.variables(winnable) if one not in contract]
            doubtful.append(x.not_(ending.fixing(rest).apply(winnable)))
        return True
    return False


def _also_legal_under(game: Game, arrival: Expr) -> Expr:
    """The combinations under which every step of this game is calm, legal and ends in the same state."""
    s = game.state
    if not game.system.choice.open:
        return x.TRUE
    conditions = [x.is_(one, game.position.of(one)) for one in (s.shape.deck, s.shape.point_cards)]
    state = [*s.dealt, s.kitty, *s.initial]
    for step, position in game.history:
        before = position.fixing(state)
        moves = [one.variable for one in step.parameters]
        move = position.fixing(moves)
        conditions.append(_for_every_move(before.apply(step.calm), moves))
        conditions.append(move.apply(before.apply(step.guard)))
        conditions += [
            x.is_(move.apply(before.apply(value)), position.of(value)) for value in step.updates.values()
        ]
    at_the_end = game.position.fixing(state)
    return x.and_(*conditions, at_the_end.apply(arrival))


def _for_every_move(condition: Expr, parameters: list[Expr]) -> Expr:
    for parameter in parameters:
        if parameter in x.variables(condition):
            values = (
                each_card(parameter.mask)
                if parameter.kind == "set"
                else range(parameter.low, parameter.high + 1)
            )
            condition = x.and_(
                *(
                    Substitution({parameter: x.constant(parameter.kind, value)}).apply(condition)
                    for value in values
                )
            )
    return condition


def _broken(system: System, goal: Goal) -> Finding:
    promise = goal.promise
    charges = ((promise_words(promise), promise.span),)
    return Finding(
        "broken", "promise", (promise,), promise.span, system, Text("findings.broken_possible"), (), charges
    )
