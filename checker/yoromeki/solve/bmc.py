"""Whole games for z3: the play of every trick, from any opening that the facts allow."""

from collections.abc import Iterator
from typing import NamedTuple

from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.expr import FALSE, TRUE, Expr, Substitution
from yoromeki.ir.state import At


class Frame(NamedTuple):
    """One visit to a step. `then` rewrites the system's variables as they are at that visit."""

    at: At
    trick: int
    reached: Expr
    then: Substitution
    plays: tuple[dict[Expr, Expr], ...]  # the parameters of each card played before it


def frames(system: System) -> Iterator[Frame]:
    """Every visit that a game can make after the opening. The result may follow any trick."""
    s = system.state
    written = {variable for at, step in system.steps.items() if at < At.OPEN for variable in step.updates}
    values = {variable: variable if variable in written else first for variable, first in s.initial.items()}
    reached = TRUE
    plays: tuple[dict[Expr, Expr], ...] = ()

    def visit(at: At, trick: int) -> Frame:
        nonlocal values, reached, plays
        step = system.steps[at]
        move = {
            one.variable: x.renamed(one.variable, f"move {len(plays)} {one.variable.name}")
            for one in step.parameters
        }
        then = Substitution(values | move)
        arrived = TRUE if at is At.OPEN else x.is_(values[s.at], at)
        frame = Frame(at, trick, x.and_(reached, arrived), then, plays)
        if at is not At.RESULT:
            reached = x.and_(frame.reached, then.apply(step.calm), then.apply(step.guard))
            values = values | {variable: then.apply(value) for variable, value in step.updates.items()}
            plays += (move,) if move else ()
        return frame

    visit(At.OPEN, 0)
    for trick in range(1, s.shape.hand_size + 2):
        yield visit(At.BETWEEN, trick)
        if (result := visit(At.RESULT, trick)).reached is not FALSE:
            yield result
        if trick <= s.shape.hand_size:
            for at in (*[At.PLAY] * s.shape.players, At.TRICK):
                yield visit(at, trick)
