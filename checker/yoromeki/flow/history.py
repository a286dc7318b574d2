"""Looks back from one step of a game to an earlier one."""

from collections.abc import Mapping

from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.expr import Expr, Substitution
from yoromeki.ir.state import At


class Timeline:
    """What the past no longer shows is a "ghost": a fresh variable, of which only some value is right."""

    def __init__(self, system: System, now: At) -> None:
        self._state, self._steps, self._groups, self._now = (
            system.state,
            system.steps,
            system.flow.groups,
            now,
        )

    def _place(self, at: At) -> int:
        return next(index for index, group in enumerate(self._groups) if at in group)

    def comes_before(self, at: At, later: At) -> bool:
        return at in self._steps and self._place(at) < self._place(later)

    def is_past(self, at: At) -> bool:
        return self.comes_before(at, self._now)

    def _written(self, places: range) -> set[Expr]:
        steps = [self._steps[at] for place in places for at in self._groups[place] if at in self._steps]
        return {variable for step in steps for variable in step.updates}

    def untouched(self, at: At) -> dict[Expr, Expr]:
        """The variables that no step can have written before this one, with their first values."""
        place = self._place(at)
        written = self._written(range(place + (len(self._groups[place]) > 1)))
        return {variable: value for variable, value in self._state.initial.items() if variable not in written}

    def then(self, at: At, label: str, known: Mapping[Expr, Expr]) -> Substitution:
        """The state at an earlier step: `known`, or not yet written, or not written since, or a ghost."""
        since = self._written(range(self._place(at), len(self._groups)))
        changed = [one for one in self._state.initial if one in since]
        changed += [parameter.variable for parameter in self._steps[at].parameters]
        ghosts = {one: x.renamed(one, f"{label} {one.name}") for one in changed}
        return Substitution({**ghosts, **self.untouched(at), **known})

    def went(self, at: At, then: Substitution, *lasting: Expr) -> Expr:
        """The step was taken without trouble, and these variables still hold what it gave them."""
        step = self._steps[at]
        kept = [x.equal(variable, then.apply(step.updates[variable])) for variable in lasting]
        return x.and_(then.apply(step.guard), then.apply(step.calm), *kept)

    def led_to(self, at: At, then: Substitution, *targets: At) -> Expr:
        following = then.apply(self._steps[at].updates[self._state.at])
        return x.or_(*(x.is_(following, target) for target in targets))
