"""The terms in which an invariant speaks of the past."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import copy
from enum import IntEnum, auto
from typing import NamedTuple

from yoromeki.cards import JOKERS, SUIT_CARDS
from yoromeki.flow.transitions import OVER, Location, Transition
from yoromeki.ir import expr as x
from yoromeki.ir.expr import TRUE, Expr, Substitution

Proved = Mapping[Location, Sequence[Expr]]
Valuation = Mapping[Expr, Expr]


class Tier(IntEnum):
    """Each is dearer for a solver than the last. Any subset of the invariants is sound."""

    BASIC = auto()  # the position alone
    RECENT = auto()  # the moves that the next most often turns on
    HISTORY = auto()  # where every card is, and each move that still shows
    SIZES = auto()  # how many cards are where


class Invariants(NamedTuple):
    tier: Tier
    facts: Iterable[Expr]  # lazy, since most are never needed
    about: Collection[Expr] = ()  # a search for a goal that reads one of these takes them at any tier


def by_suit(held: Expr) -> list[Expr]:
    return [x.count(x.intersection(held, x.card_set(group))) for group in (*SUIT_CARDS, JOKERS)]


def size(held: Expr) -> Expr:
    """Suit by suit, which is how a solver can follow it."""
    return x.total(by_suit(held))


def recorded(visit: str, variable: Expr) -> Expr:
    """The history variable that holds its value at that visit. To a proof it is a Skolem constant."""
    return x.renamed(variable, f"{visit}: {variable.name}")


class Graph:
    """Which locations can follow which, whatever the rules say, and what is written on the way."""

    def __init__(
        self,
        initial: Valuation,
        transitions: Mapping[Location, Transition],
        left: Mapping[Location, Valuation],
    ) -> None:
        """`left` gives some variables' values once a location is behind for good."""
        self.initial, self.transitions, self._left = initial, transitions, left
        self.after: dict[Location, set[Location]] = {OVER: set()}
        self.after |= {at: set(one.targets) for at, one in transitions.items()}
        for through in transitions:
            for following in self.after.values():
                following |= self.after[through] if through in following else set()

    def precedes(self, at: Location, later: Location) -> bool:
        """No game comes back from there."""
        return later in self.after.get(at, ()) and at not in self.after[later]

    def written(self, since: Location, until: Location) -> set[Expr]:
        between = (at for at in (since, *self.after[since]) if until in self.after[at])
        return {variable for at in between for variable in self.transitions[at].updates}

    def settled(self, now: Location) -> dict[Expr, Expr]:
        """The variables whose values there follow from the location alone."""
        values = dict(self.initial)
        for at, transition in self.transitions.items():
            if now in self.after[at]:
                values = {one: value for one, value in values.items() if one not in transition.updates}
                values |= self._left.get(at, {}) if self.precedes(at, now) else {}
        return values


class Visit(NamedTuple):
    """The latest step at a location for which `when` held. There was one, `provided` that holds now.

    `known` gives expressions over the state then, by what they are equal to now.
    """

    name: str
    transition: Transition
    when: Expr
    provided: Expr
    known: Mapping[Expr, Expr]
    then: Substitution
    proved: Sequence[Expr]

    def went(self, *lasting: Expr, to: Iterable[Location] = ()) -> Expr:
        """It was legal and calm, led to one of these places, and gave these variables their values."""
        step, then = self.transition, self.then.apply
        kept = [x.equal(variable, then(step.updates[variable])) for variable in lasting]
        led = [step.targets[at] for at in to if at in step.targets] or [TRUE]
        held = map(then, (self.when, step.guard, step.calm, x.or_(*led), *self.proved))
        return x.implies(self.provided, x.and_(*held, *kept))


class Past:
    """The game so far, seen from the location `at`. `proved` is what Houdini has shown for these rules."""

    def __init__(self, graph: Graph, at: Location, proved: Proved) -> None:
        self.graph, self.at, self._proved = graph, at, proved
        self.copies: Mapping[Expr, tuple[Expr, Location]] = {}

    def before(self, copies: Mapping[Expr, tuple[Expr, Location]]) -> "Past":
        """For a phase whose variables have been rewritten since: each has a copy, as it was at a location."""
        past = copy(self)
        past.copies = copies
        return past

    def as_then(self) -> Callable[[Expr], Expr]:
        return Substitution({variable: old for variable, (old, _) in self.copies.items()}).apply

    def has_left(self, at: Location) -> bool:
        return self.graph.precedes(at, self.at)

    def alias(self, name: str, value: Expr) -> Expr:
        """A variable for a hand that matters whoever holds it. It spares a solver one proof for each seat."""
        return x.set_variable(name, value.mask)

    def visit(
        self,
        name: str,
        at: Location,
        known: Mapping[Expr, Expr] = {},
        *,
        when: Expr = TRUE,
        provided: Expr = TRUE,
    ) -> Visit:
        graph, step = self.graph, self.graph.transitions[at]
        changed = graph.written(at, self.at) | {one.variable for one in step.parameters}
        for variable, (_, rewriting) in self.copies.items():
            between = (one for one in (at, *graph.after[at]) if graph.precedes(one, rewriting))
            if not any(variable in graph.transitions[one].updates for one in between):
                changed.discard(variable)
        known = {one: one for one in graph.initial if one not in changed} | graph.settled(at) | dict(known)
        if self.copies:
            known = dict(zip(known, map(self.as_then(), known.values()), strict=True))
        then = Substitution({one: recorded(name, one) for one in changed if one not in known} | known)
        return Visit(name, step, when, provided, known, then, self._proved.get(at, ()))
