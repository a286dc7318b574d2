"""Two rule sets over one game: the driver's variables hold the position, and the shadow reads them."""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import replace
from functools import cached_property

from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, differ
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import FALSE, TRUE, Expr, Substitution
from yoromeki.ir.state import At
from yoromeki.ir.transitions import Check, Transition
from yoromeki.lowering.scope import Scope
from yoromeki.model.definitions import GAME_QUESTIONS, Key, Let
from yoromeki.model.vocabulary import Phase
from yoromeki.runtime.game import Table


def game_let(system: System, name: str) -> Let:
    """The statement that gives one of the values which the game itself reads."""
    holding = system.setup.in_force(system.model.values[system.model.game_value(name)])
    return next(let for let, holds in reversed(holding) if holds is not FALSE)


def _variables(system: System) -> list[Expr]:
    s, steps = system.state, system.steps
    moves = [one.variable for step in steps.values() for one in step.parameters]
    return [*s.dealt, s.kitty, *s.initial, *dict.fromkeys([*moves, s.chosen])]


class Side:
    """One of the two. `shared` rewrites its expressions over the pairing's variables."""

    def __init__(self, system: System, meanings: dict[Expr, Expr]) -> None:
        self.system, self.state, self.steps = system, system.state, system.steps
        self.shared: Callable[[Expr], Expr] = Substitution(meanings).apply if meanings else lambda expr: expr
        self.has_auction = Phase.AUCTION in self.state.shape.phases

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

    def ask(self, question: str, scope: Scope | None = None, declaration: Key | None = None) -> Ask:
        """An asking that the flow has made already."""
        with self.system.lowerer.demands.gathered():
            return self.system.lowerer.rules.ask(GAME_QUESTIONS[question], scope or Scope(), declaration)

    def after(self, at: At, variable: Expr) -> Expr:
        return self.shared(self.steps[at].updates.get(variable, variable))

    def next_step(self, at: At) -> Expr:
        """Picking up the kitty is no move and asks nothing, so what follows it counts instead."""
        following = self.after(at, self.state.at)
        if At.TAKE_KITTY not in self.steps:
            return following
        return x.if_(x.is_(following, At.TAKE_KITTY), self.after(At.TAKE_KITTY, self.state.at), following)

    def view(self, position: Position) -> Position:
        """The state in this side's own variables, with no move."""
        s = self.state
        return Position({one: position.of(self.shared(one)) for one in (*s.dealt, s.kitty, *s.initial)})

    def parameters(self, at: At, said: Mapping[str, int]) -> dict[Expr, int]:
        """A move that is told by its parameters' names. One that is left out is zero."""
        return {one.variable: said.get(one.variable.name, 0) for one in self.steps[at].parameters}


def said_in(position: Position, step: Transition) -> dict[str, int]:
    """As much of a move as the position has."""
    known = [one.variable for one in step.parameters if position.has(one.variable)]
    return {one.name: position.of(one) for one in known}


class Pairing:
    """Both have the same players, hand size and deck. Variables are matched by name, never by identity.

    What a player can see is kept once, and `parts` says when a step would leave it unequal. What may
    differ unseen (counts over the past, and the points where the point cards differ) is kept twice.
    """

    def __init__(self, a: System, b: System, *, swapped: bool = False) -> None:
        """The driver is `a`, unless they are `swapped`."""
        self.swapped = swapped
        driver, shadow = (b, a) if swapped else (a, b)
        self.driver = Side(driver, {})
        self.state = self.driver.state
        self._by_name = {one.name: one for one in _variables(driver)}
        theirs = _variables(shadow)  # lowers the flow, which finds the counts
        self.private = {one: x.renamed(one, f"{one.name} of the other") for one in self._unshared(shadow)}
        self.shadow = Side(shadow, {one: self._meaning(one) for one in theirs})
        self.sides = (self.driver, self.shadow)
        idle = (At.TAKE_KITTY,) if self.state.shape.kitty_size.high else (At.TAKE_KITTY, At.DISCARD)
        self.common_steps = [at for at in driver.steps if at in shadow.steps and at not in idle]
        names = {one.name for one in theirs}
        # Declarations that the shadow lacks, and the flags that they set.
        self._never_set = [one for one in _variables(driver) if one.kind == "bool" and one.name not in names]

    def _unshared(self, shadow: System) -> list[Expr]:
        ours, theirs = self.state.shape, shadow.state.shape
        unshared = list(shadow.lowerer.tallies.values())
        if ours.point_cards is not theirs.point_cards:
            unshared += [*shadow.state.points_taken, shadow.state.discarded_points]
        if (Phase.EXCHANGE in ours.phases) != (Phase.EXCHANGE in theirs.phases):
            unshared += [shadow.state.discards, shadow.state.discarded_points]
        return unshared

    def _meaning(self, variable: Expr) -> Expr:
        if variable in self.private:
            return self.private[variable]
        if (twin := self._by_name.get(variable.name)) is None:
            assert variable.kind == "bool", "only a declaration can be the shadow's alone"
            return FALSE
        # A bid that the shadow cannot count is not allowed there, so this changes no game that both play.
        return x.minimum(twin, x.number(variable.high)) if variable.kind == "int" else twin

    @cached_property
    def shadow_spells(self) -> Expr:
        """Whether the driver's offer is a move of the shadow's game at all."""
        alike = self.driver.has_auction == self.shadow.has_auction
        return x.at_most(self.state.offer, x.number(self.shadow.state.offer.high if alike else 0))

    def shadow_allows(self, at: At) -> Expr:
        guard = self.shadow.shared(self.shadow.steps[at].guard)
        if at is At.BID:
            return x.and_(self.shadow_spells, guard)
        unknown = [flag for flag in self.state.declaring.values() if flag in self._never_set]
        return x.and_(guard, *map(x.not_, unknown if at is At.PLAY else ()))

    def parts(self, at: At) -> Expr:
        """Taking the step leaves the two in different positions, or with different results."""
        s, (driver, shadow) = self.state, self.sides
        found = [differ((driver.next_step(at),), (shadow.next_step(at),))]
        for theirs in shadow.state.initial:
            ours = self._by_name.get(theirs.name)
            # Two players follow one another whichever way play runs.
            if (
                not ours
                or theirs in self.private
                or ours is s.at
                or (ours is s.backward and len(s.seats) == 2)
            ):
                continue
            if ours in driver.steps[at].updates or theirs in shadow.steps[at].updates:
                matters = x.is_(driver.next_step(at), At.BID) if (at, ours) == (At.REVIEW, s.turn) else TRUE
                found.append(x.and_(matters, differ((driver.after(at, ours),), (shadow.after(at, theirs),))))
        if at is At.RESULT:
            results = [(side, side.system.flow.result) for side in self.sides]
            one, other = (tuple(map(side.shared, (r.points, r.has_scores, *r.scores))) for side, r in results)
            found.append(differ(one, other))
        return x.or_(*found)

    @cached_property
    def following(self) -> System:
        """The driver's games, with the shadow's own counters kept beside them."""
        steps = {}
        for at, step in self.driver.steps.items():
            written = self.shadow.steps[at].updates if at in self.shadow.steps else {}
            counters = {
                new: self.shadow.after(at, old) for old, new in self.private.items() if old in written
            }
            steps[at] = replace(step, updates=step.updates | counters, goals=[])
        return self._system_of(steps)

    @cached_property
    def lockstep(self) -> System:
        """The games that both play alike. Each ends, unfinished, where they part."""
        steps = dict(self.following.steps)
        steps |= {at: self._together(steps[at]) for at in self.common_steps}
        return self._system_of(steps)

    @cached_property
    def lockstep_table(self) -> Table:
        return Table.unwatched(self.lockstep)

    def _together(self, step: Transition) -> Transition:
        s, at, shadow = self.state, step.at, self.shadow
        calm = shadow.shared(shadow.steps[at].calm)
        conditions = (self.shadow_allows(at), TRUE if calm is step.calm else calm, x.not_(self.parts(at)))
        guard = x.and_(step.guard, *conditions)
        updates = {one: value for one, value in step.updates.items() if one not in self._never_set}
        if not step.parameters:
            updates[s.at] = x.if_(x.and_(guard, step.calm), updates[s.at], x.number(At.OVER))
        parameters = tuple(
            ours._replace(among=x.intersection(ours.among, shadow.shared(theirs)))
            if ours.among and (theirs := shadow.steps[at].parameters[0].among)
            else ours
            for ours in step.parameters
        )
        return Transition(at, parameters, guard, updates, [self._narrowed(check) for check in step.checks])

    def _narrowed(self, check: Check) -> Check:
        """The facts about a past declaration are read from its asking, which must speak for both."""
        if not check.ask.declaration:
            return check
        flag, shadow = self.state.declaring[check.ask.declaration], self.shadow
        asks = [
            shadow.ask("declare", Scope(shadow.state.turn), key)
            for key, one in shadow.state.declaring.items()
            if one.name == flag.name
        ]
        ask = copy(check.ask)
        ask.answer = (x.and_(ask.answer[0], *(shadow.shared(one.answer[0]) for one in asks)),)
        return Check(ask, check.when)

    def _system_of(self, steps: dict[At, Transition]) -> System:
        driver, shadow = self.driver.system, self.shadow.system
        system = System(driver.loaded, driver.choice)
        system.lowerer, system.flow = copy(driver.lowerer), copy(driver.flow)
        system.lowerer.state = copy(self.state)
        system.state.initial = self.state.initial | {
            new: shadow.state.initial[old] for old, new in self.private.items()
        }
        # The two may share a count's node, so the shadow's goes under a copy of it.
        system.lowerer.tallies = driver.lowerer.tallies | {
            (copy(node), seat): self.private[one] for (node, seat), one in shadow.lowerer.tallies.items()
        }
        system.flow.steps = steps
        return system
