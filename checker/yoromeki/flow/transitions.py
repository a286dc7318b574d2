"""What a back end steps through: a control-flow automaton over the state's variables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from yoromeki.flow.moves import Moves, Parameter
from yoromeki.ir import compiler
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, Check
from yoromeki.ir.compiler import Routine
from yoromeki.ir.expr import EMPTY, TRUE, Expr
from yoromeki.model.definitions import Promise

Location = str
OVER: Location = "over"
# In a game's values: the place of its location among the flow's. No expression of the rules reads it.
AT = x.integer("at", 0, 255)


class Possibility(NamedTuple):
    """A `possible` promise."""

    promise: Promise
    active: Expr
    reached: Expr


class Transfer(NamedTuple):
    """`card`, or else every card, leaves the sources for the target. Each zone has its condition."""

    sources: Mapping[Expr, Expr]
    targets: Mapping[Expr, Expr]
    card: Expr | None


@dataclass(eq=False)
class Transition:
    """Its checks come first, in order, and a trouble stops the game. Then all updates happen at once.

    One with `moves` waits for a move that meets its guard. One without runs by itself.
    """

    at: Location
    moves: Moves | None = None
    guard: Expr = TRUE
    updates: dict[Expr, Expr] = field(default_factory=dict)
    targets: dict[Location, Expr] = field(default_factory=dict)  # just one of their conditions holds
    transfers: list[Transfer] = field(default_factory=list)
    results: tuple[Expr, ...] = ()  # what the players learn from it, beyond its updates
    asked: dict[Ask, Expr] = field(default_factory=dict)  # the checks, and each `applies` that they read
    checks: list[Check] = field(default_factory=list)
    possibilities: list[Possibility] = field(default_factory=list)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.moves.parameters if self.moves else ()

    @property
    def said(self) -> list[Expr]:
        """The variables that a move gives values to."""
        return [one.variable for one in self.parameters]

    @property
    def legal(self) -> Expr:
        """The cards that the move may be made with."""
        return self.parameters[0].among if self.moves else EMPTY

    @property
    def calm(self) -> Expr:
        """No trouble shows."""
        return x.not_(x.or_(*(check.trouble for check in self.checks)))

    @property
    def effects(self) -> list[Expr]:
        """All that comes of taking it."""
        return [*self.updates.values(), *self.targets.values(), *self.results]

    def branch(self, condition: Expr, then: Location, otherwise: Location) -> None:
        self.targets = {then: condition, otherwise: x.not_(condition)}

    def next(self, locations: Sequence[Location]) -> Expr:
        """The place among these of the location that follows."""
        *others, last = self.targets
        following = x.number(locations.index(last))
        for at in reversed(others):
            following = x.if_(self.targets[at], x.number(locations.index(at)), following)
        return following

    @cached_property
    def allows(self) -> Routine[int]:
        return compiler.value_of(self.guard)


class Result(NamedTuple):
    """Read from the state of a game that was played to its end."""

    points: Expr
    has_scores: Expr
    scores: tuple[Expr, ...]
