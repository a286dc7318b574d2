"""Bounded model checking: the play of every trick, from any opening that the invariants allow."""

from collections.abc import Iterator
from typing import NamedTuple

from yoromeki.flow.phases.result import RESULT
from yoromeki.flow.phases.trick_invariants import PARTNER
from yoromeki.flow.phases.tricks import BETWEEN, OPEN, PLAY, TRICK
from yoromeki.flow.system import System
from yoromeki.flow.transitions import Location
from yoromeki.ir import expr as x
from yoromeki.ir.expr import FALSE, TRUE, Expr, Substitution


class Frame(NamedTuple):
    """One visit to a location. `then` rewrites the state's variables as they are at that visit."""

    at: Location
    reached: Expr
    then: Substitution
    plays: tuple[dict[Expr, Expr], ...]  # the parameters of each move before it


def frames(system: System, *, loosely: bool = False) -> Iterator[Frame]:
    """The first stands where the invariants are assumed. The result may follow any trick.

    Played `loosely`, any card of a hand may go. That is more games than are real, and far easier for z3.
    """
    s, settled = system.state, system.flow.graph.settled(OPEN)
    values = {one: one if settled.get(one, one).args else settled.get(one, one) for one in s.initial}
    reached = {OPEN: TRUE}
    plays: tuple[dict[Expr, Expr], ...] = ()
    trick = (*[PLAY] * s.shape.players, TRICK, *[PARTNER] * (PARTNER in system.transitions), BETWEEN)
    for at in (OPEN, BETWEEN, *trick * s.shape.hand_size):
        step = system.transitions[at]
        move = {one: x.renamed(one, f"move {len(plays)} {one.name}") for one in step.said}
        then = Substitution(values | move)
        yield Frame(at, reached[at], then, plays)
        held = x.meets(s.card, s.hand_on_turn)
        legal = [held] if loosely and step.moves else [step.calm, step.guard]
        taken = x.and_(reached[at], *map(then.apply, legal))
        reached = {target: x.and_(taken, then.apply(when)) for target, when in step.targets.items()}
        values = values | {variable: then.apply(value) for variable, value in step.updates.items()}
        plays += (move,) if move else ()
        if reached.get(RESULT, FALSE) is not FALSE:
            yield Frame(RESULT, reached[RESULT], Substitution(values), plays)
