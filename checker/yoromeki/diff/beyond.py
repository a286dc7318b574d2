"""Whether a position from one side's game is one that the other side can have too."""

from yoromeki.diff.product import variables_of
from yoromeki.diff.sightings import Sighting
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import Expr
from yoromeki.runtime.game import Table
from yoromeki.solve.budget import Meter
from yoromeki.solve.search import QUICK, Goal, Reached, Search


class Onlooker:
    """A rule set with its own players and cards. A position counts only once it has been played to it."""

    def __init__(self, system: System, meter: Meter) -> None:
        self._system, self._search = system, Search(system, meter, Table(system))

    def can_have(self, sighting: Sighting) -> bool:
        """As far as its rules read the position, or a reader is shown it."""
        shadow, at, s = sighting.product.shadow, sighting.aspect.at, self._system.state
        if shadow.transitions[at].results and len(shadow.state.seats) != len(s.seats):
            return False
        own = variables_of(self._system) | {s.hand.name: s.hand_on_turn}
        values = shadow.view(at, sighting.position)
        values[shadow.state.hand] = Position(values).of(shadow.state.hand_on_turn)
        pins = []
        for one in _telling(sighting):
            if one.name in own:
                pins.append(x.is_(own[one.name], values[one]))
            elif values[one] != one.low:
                return False
        return isinstance(self._search.reach(Goal(at, x.and_(*pins)), QUICK), Reached)


def _telling(sighting: Sighting) -> list[Expr]:
    shadow, voice = sighting.product.shadow, sighting.aspect.voices[1]
    s, flow, step = shadow.state, shadow.flow, shadow.transitions[sighting.aspect.at]
    read = [term for ask in (voice.ask, voice.effect) if ask for term in (*ask.answer, ask.trouble)]
    if step.at in (flow.asked_at["play"], flow.asked_at["winner"]):
        read += [s.trump, s.trick_number, s.position, *s.table, s.named_suit]
    elif not flow.is_contracted(step.at):
        read += [s.napoleon, s.bid, s.trump, *s.passed]
    else:
        read += [s.napoleon, s.bid, s.trump, s.adjutant, *step.results, *s.points_taken]
    read += [s.discarded_points, *s.declared_flags] if step.results else []
    local = x.Substitution({s.hand_on_turn: s.hand}).apply
    return [one for one in x.variables(*map(local, read)) if one not in step.said]
