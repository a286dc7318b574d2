"""The product of two rule sets: the driver's variables hold the position, and the shadow reads them."""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import replace
from functools import cached_property

from yoromeki.flow.moves import Parameter
from yoromeki.flow.system import System
from yoromeki.flow.transitions import AT, OVER, Location, Transition
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Check, differ
from yoromeki.ir.evaluate import Position, Values
from yoromeki.ir.expr import FALSE, TRUE, Expr, Substitution
from yoromeki.runtime.game import Table


def variables_of(system: System) -> dict[str, Expr]:
    s = system.state
    moves = [one for step in system.transitions.values() for one in step.said]
    return {one.name: one for one in (*s.dealt, s.kitty, *s.initial, *moves)}


class Side:
    """One of the two. `shared` rewrites its expressions over the product's variables."""

    def __init__(self, system: System, meanings: dict[Expr, Expr]) -> None:
        self.system, self.flow, self.state = system, system.flow, system.state
        self.transitions = system.transitions
        self.shared: Callable[[Expr], Expr] = Substitution(meanings).apply if meanings else lambda expr: expr
        self.has_bids = self.state.shape.has_bids

    @cached_property
    def table(self) -> Table:
        return Table(self.system)

    @cached_property
    def unwatched(self) -> Table:
        return Table.unwatched(self.system)

    def reading(self, first: Substitution) -> "Side":
        """The same side, with some of its own variables given values."""
        side = copy(self)
        side.shared = lambda expr: self.shared(first.apply(expr))
        return side

    def after(self, at: Location, variable: Expr) -> Expr:
        return self.shared(self.transitions[at].updates.get(variable, variable))

    def is_silent(self, at: Location) -> bool:
        """A phase starts there with no move and no question, as by picking up the kitty."""
        is_plain = at != OVER and not self.flow.announced_at(at)
        return is_plain and next(iter(self.flow.phase_at[at].questions.items())) == (at, ())

    def targets(self, at: Location) -> dict[Location, Expr]:
        """What follows a silent step counts in its place."""
        found: dict[Location, Expr] = {}
        for target, when in self.transitions[at].targets.items():
            for one, also in (self.targets(target) if self.is_silent(target) else {target: TRUE}).items():
                found[one] = x.or_(found.get(one, FALSE), x.and_(self.shared(when), also))
        return found

    def view(self, at: Location, position: Position) -> Values:
        """The state in this side's own variables, with no move."""
        s = self.state
        values = {one: position.of(self.shared(one)) for one in (*s.dealt, s.kitty, *s.initial)}
        return values | {AT: self.flow.locations.index(at)}

    def parameters(self, at: Location, said: Mapping[str, int]) -> Values:
        """A move that is told by its parameters' names. One that is left out is zero."""
        return {one: said.get(one.name, 0) for one in self.transitions[at].said}


def said_in(position: Position, step: Transition) -> dict[str, int]:
    """As much of a move as the position has."""
    return {one.name: position.of(one) for one in step.said if position.has(one)}


class Product:
    """Both have the same players, hand size and deck. Variables are matched by name, never by identity.

    What a player can see is kept once, and `parts` says when a step would leave it unequal. What may
    differ unseen (history variables, and the points where the point cards differ) is kept twice.
    """

    def __init__(self, a: System, b: System, *, swapped: bool = False) -> None:
        """The driver is `a`, unless they are `swapped`."""
        self.swapped = swapped
        driver, shadow = (b, a) if swapped else (a, b)
        self.driver, self.state = Side(driver, {}), driver.state
        self._by_name, theirs = variables_of(driver), variables_of(shadow)
        self.private = {one: x.renamed(one, f"{one.name} of the other") for one in self._unshared(shadow)}
        self.shadow = Side(shadow, {one: self._meaning(one) for one in theirs.values()})
        self.sides = (self.driver, self.shadow)
        phase = driver.flow.phase_at
        silent = [at for at in driver.transitions if self.driver.is_silent(at)]
        exits = [(at, *exit) for at in silent for exit in driver.transitions[at].targets.items()]
        idle = [*silent, *(one for at, one, when in exits if when is FALSE and phase.get(one) is phase[at])]
        self.common = [at for at in driver.transitions if at in shadow.transitions and at not in idle]
        s = self.state
        declaring = (*s.declaring.values(), *s.declared_now.values(), *s.declared_flags)
        self._never_set = [one for one in declaring if one.name not in theirs]

    def _unshared(self, shadow: System) -> list[Expr]:
        ours, s = self.state.shape, shadow.state
        unmatched = (one for one in s.initial if one.kind != "bool" and one.name not in self._by_name)
        # Where cards can change piles, the piles are there for all to see.
        history = (one for one in s.history if one not in s.taken or "seizes" not in shadow.flow.asked_at)
        unshared = [*history, *unmatched]
        if ours.worths != s.shape.worths:
            unshared += [*s.points_taken, s.discarded_points]
        if ("discard" in self.driver.flow.asked_at) != ("discard" in shadow.flow.asked_at):
            unshared += [s.stock, s.discards, s.discarded_points]
        # Two players follow one another whichever way play runs.
        return unshared + [s.backward] * (ours.players == 2)

    def _meaning(self, variable: Expr) -> Expr:
        if variable in self.private:
            return self.private[variable]
        if (twin := self._by_name.get(variable.name)) is None:
            return FALSE if variable.kind == "bool" else variable  # of a move that the driver never makes
        # A bid that the shadow cannot count is not allowed there, so this changes no game that both play.
        return x.minimum(twin, x.number(variable.high)) if variable.kind == "int" else twin

    @cached_property
    def shadow_spells(self) -> Expr:
        """Whether the driver's offer is a move of the shadow's game at all."""
        alike = self.driver.has_bids == self.shadow.has_bids
        return x.at_most(self.state.offer, x.number(self.shadow.state.offer.high if alike else 0))

    def shadow_allows(self, at: Location) -> Expr:
        said = self.driver.transitions[at].said
        spelt = self.shadow_spells if self.state.offer in said else TRUE
        unknown = (x.not_(flag) for flag in self._never_set if flag in said)
        return x.and_(spelt, self.shadow.shared(self.shadow.transitions[at].guard), *unknown)

    def branches(self, at: Location) -> Expr:
        """The two go on to different locations."""
        ours, theirs = (side.targets(at) for side in self.sides)
        return x.or_(*(x.and_(when, x.not_(theirs.get(target, FALSE))) for target, when in ours.items()))

    def partner_known(self, at: Location) -> list[Expr]:
        """For each seat: the adjutant is known to it on one side only."""
        if self.driver.flow.asked_at.get("partner_known") != at:
            return []
        seats = map(x.number, self.state.seats)
        return [
            differ(*((one.shared(one.flow.sight(seat).adjutant),) for one in self.sides)) for seat in seats
        ]

    def parts(self, at: Location) -> Expr:
        """Taking the step leaves the two in different positions, or with different results."""
        driver, shadow = self.sides
        results = (tuple(map(one.shared, one.transitions[at].results)) for one in self.sides)
        found = [self.branches(at), differ(*results), *self.partner_known(at)]
        for theirs in (one for one in shadow.state.initial if one not in self.private):
            ours = self._by_name.get(theirs.name)
            if ours and (ours in driver.transitions[at].updates or theirs in shadow.transitions[at].updates):
                found.append(differ((driver.after(at, ours),), (shadow.after(at, theirs),)))
        return x.or_(*found)

    @cached_property
    def following(self) -> System:
        """The driver's games, with the shadow's own variables kept beside them."""
        steps = {}
        for at, step in self.driver.transitions.items():
            written = self.shadow.transitions[at].updates if at in self.shadow.transitions else {}
            own = {new: self.shadow.after(at, old) for old, new in self.private.items() if old in written}
            steps[at] = replace(step, updates=step.updates | own, possibilities=[])
        return self._system_of(steps)

    @cached_property
    def lockstep(self) -> System:
        """The games that both play alike. Each ends, unfinished, where they part."""
        steps = self.following.transitions
        return self._system_of(steps | {at: self._together(steps[at]) for at in self.common})

    @cached_property
    def lockstep_table(self) -> Table:
        return Table.unwatched(self.lockstep)

    def _together(self, step: Transition) -> Transition:
        at, shadow = step.at, self.shadow
        calm = shadow.shared(shadow.transitions[at].calm)
        also_calm = TRUE if calm is step.calm else calm
        guard = x.and_(step.guard, self.shadow_allows(at), also_calm, x.not_(self.parts(at)))
        updates = {one: value for one, value in step.updates.items() if one not in self._never_set}
        step = replace(step, guard=guard, updates=updates, checks=[*map(self._narrowed, step.checks)])
        if step.moves:
            step.moves, (first, *rest) = copy(step.moves), step.parameters
            among = x.intersection(first.among, shadow.shared(shadow.transitions[at].legal))
            step.moves.parameters = (Parameter(first.variable, among), *rest)
        else:
            onward = {to: x.and_(guard, step.calm, if_) for to, if_ in step.targets.items() if to != OVER}
            step.targets = onward | {OVER: x.not_(x.or_(*onward.values()))}
        return step

    def _narrowed(self, check: Check) -> Check:
        """The invariants about a past declaration are read from its asking, which must speak for both."""
        if check.ask.declaration not in self.state.declaring:
            return check
        assert check.ask.declaration
        flag, shadow = self.state.declaring[check.ask.declaration], self.shadow
        keys = (key for key, one in shadow.state.declaring.items() if one.name == flag.name)
        theirs = (shadow.shared(shadow.flow.ask("declare", None, key).answer[0]) for key in keys)
        ask = copy(check.ask)
        ask.answer = (x.and_(ask.answer[0], *theirs),)
        return Check(ask, check.when)

    def _system_of(self, steps: dict[Location, Transition]) -> System:
        driver, shadow = self.driver.system, self.shadow.system
        system = System(driver.loaded, driver.choice, hearing=driver.setup.hearing)
        system.flow.transitions = steps
        system.state.initial |= self.state.initial
        for old, new in self.private.items():
            system.state.initial[new] = self.shadow.shared(shadow.state.initial[old])
        system.state.history += [
            *self.state.history,
            *filter(None, map(self.private.get, shadow.state.history)),
        ]
        # The two may share a count's node, so the shadow's goes under a copy of it.
        counters = shadow.lowerer.counters.items()
        theirs = {count._replace(node=copy(count.node)): self.private[one] for count, one in counters}
        system.lowerer.counters |= driver.lowerer.counters | theirs
        return system
