"""What a back end steps through."""

from dataclasses import dataclass, field
from typing import NamedTuple

from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask
from yoromeki.ir.expr import TRUE, Expr
from yoromeki.ir.state import At
from yoromeki.model.definitions import Promise


class Check(NamedTuple):
    """A question that falls due. If it speaks of a move's parameters, it is asked for every such move."""

    ask: Ask
    when: Expr

    @property
    def trouble(self) -> Expr:
        return x.and_(self.when, self.ask.trouble)


class Parameter(NamedTuple):
    variable: Expr
    among: Expr | None = None  # for a card: the legal ones


class Goal(NamedTuple):
    """A `possible` promise."""

    promise: Promise
    active: Expr
    reached: Expr


@dataclass
class Transition:
    """Its checks come first, in order, and a trouble stops the game. Then all updates happen at once.

    A step with parameters waits for a move that meets its guard. One without runs by itself.
    """

    at: At
    parameters: tuple[Parameter, ...] = ()
    guard: Expr = TRUE
    updates: dict[Expr, Expr] = field(default_factory=dict)
    checks: list[Check] = field(default_factory=list)
    goals: list[Goal] = field(default_factory=list)

    @property
    def calm(self) -> Expr:
        """No trouble shows."""
        return x.not_(x.or_(*(check.trouble for check in self.checks)))


class Result(NamedTuple):
    """Read from the state of a game that was played to its end."""

    points: Expr
    has_scores: Expr
    scores: tuple[Expr, ...]
