"""The driver that steps a system through one game."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import NamedTuple

from yoromeki.flow.system import System
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import Expr
from yoromeki.ir.state import At
from yoromeki.ir.transitions import Check, Transition
from yoromeki.runtime.troubles import Inspector, Trouble


class Step(NamedTuple):
    """A step that was taken, with the state before it and the move's parameters."""

    transition: Transition
    position: Position


class Table:
    """A system made ready for play. `watched` picks the checks whose troubles stop a game."""

    def __init__(self, system: System, watched: Callable[[Check], bool] = lambda check: True) -> None:
        self.system = system
        self.inspectors = {
            at: Inspector(filter(watched, step.checks), step.parameters) for at, step in system.steps.items()
        }

    @staticmethod
    def unwatched(system: System) -> "Table":
        """Its games look for no trouble, which saves most of their time."""
        return Table(system, lambda check: False)

    def deal(self, hands: Sequence[int], kitty: int) -> "Game":
        return Game(self, hands, kitty).run()


class Game:
    def __init__(
        self, table: Table, hands: Sequence[int], kitty: int, chosen: Mapping[Expr, int] | None = None
    ) -> None:
        """`chosen` gives the system's open options and settings their values, if it has any."""
        self._table = table
        self.system, self.state = table.system, table.system.state
        deal = dict(zip(self.state.dealt, hands, strict=True)) | {self.state.kitty: kitty, **(chosen or {})}
        dealt = Position(deal)
        self.values = deal | {variable: dealt.of(value) for variable, value in self.state.initial.items()}
        self.position = Position(self.values)
        self.troubles: list[Trouble] = []
        self.history: list[Step] = []
        self.on_arrival: Callable[[Game], None] | None = None  # called at each step, before its checks

    @property
    def at(self) -> At:
        return At(self.values[self.state.at])

    @property
    def transition(self) -> Transition:
        return self.system.steps[self.at]

    @property
    def turn(self) -> int:
        return self.values[self.state.turn]

    @property
    def stopped(self) -> bool:
        return bool(self.troubles) or self.at is At.OVER

    @property
    def tricks(self) -> list[Position]:
        """The position in which each finished trick was taken."""
        return [position for step, position in self.history if step.at is At.TRICK]

    def copy(self) -> "Game":
        twin = copy(self)
        twin.history = list(self.history)
        return twin

    def assign(self, values: Mapping[Expr, int]) -> None:
        self.values = {**self.values, **values}
        self.position = Position(self.values)

    def run(self) -> "Game":
        """Goes on until a move is due, a trouble shows or the game is over."""
        while (at := self.at) is not At.OVER:
            if self.on_arrival:
                self.on_arrival(self)
            self.troubles = self._table.inspectors[at].troubles(self.position)
            if self.troubles or self.transition.parameters:
                break
            self._take(self.position)
        return self

    def allows(self, move: Mapping[Expr, int]) -> bool:
        return bool(self.position.given(move).of(self.transition.guard))

    def make(self, move: Mapping[Expr, int]) -> None:
        """The move has a value for each of the step's parameters. Its guard is the caller's to check."""
        self._take(self.position.given(move))
        self.run()

    def _take(self, position: Position) -> None:
        step = self.transition
        self.history.append(Step(step, position))
        self.assign({variable: position.of(value) for variable, value in step.updates.items()})
