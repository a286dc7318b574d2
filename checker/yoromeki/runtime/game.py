"""Steps a transition system through one game."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from yoromeki.flow.system import System
from yoromeki.flow.transitions import AT, OVER, Location, Transition
from yoromeki.ir import compiler
from yoromeki.ir.asks import Check
from yoromeki.ir.evaluate import Position, Values
from yoromeki.ir.expr import Expr
from yoromeki.runtime.troubles import Inspector, Trouble


class Step(NamedTuple):
    """A transition that was taken, with the state before it and the move's parameters."""

    transition: Transition
    position: Position


class Table:
    """A system made ready for play. `watched` picks the checks whose troubles stop a game."""

    def __init__(self, system: System, watched: Callable[[Check], bool] = lambda check: True) -> None:
        self.system, self.transitions = system, [*system.transitions.values()]
        self.routines = system.flow.routines
        self.inspectors = [Inspector(filter(watched, one.checks), one.parameters) for one in self.transitions]
        self.waits = [one.moves is not None for one in self.transitions]
        self._starting = compiler.assigning(system.state.initial)

    @staticmethod
    def unwatched(system: System) -> "Table":
        """Its games look for no trouble, which saves most of their time."""
        return Table(system, lambda check: False)

    def start(self, hands: Sequence[int], kitty: int, chosen: Mapping[Expr, int] = {}) -> Values:
        """`chosen` gives the open options and settings their values, if there are any."""
        s = self.system.state
        return self._starting.run({AT: 0, s.kitty: kitty, **dict(zip(s.dealt, hands, strict=True)), **chosen})

    def deal(self, hands: Sequence[int], kitty: int, chosen: Mapping[Expr, int] = {}) -> "Game":
        return Game(self, [], self.start(hands, kitty, chosen))


class Game:
    """It stands where a move is due, a trouble shows or all is over. `trail` has the values at each step."""

    def __init__(self, table: Table, trail: list[Values], values: Values) -> None:
        self.table, self.system, self.state, self.trail = table, table.system, table.system.state, trail
        self.troubles: list[Trouble] = []
        self._history: list[Step] = []
        self._run(values)

    @property
    def at(self) -> Location:
        return self.system.flow.locations[self.values[AT]]

    @property
    def transition(self) -> Transition:
        return self.table.transitions[self.values[AT]]

    @property
    def turn(self) -> int:
        return self.values[self.state.turn]

    @property
    def stopped(self) -> bool:
        return bool(self.troubles) or self.at == OVER

    @property
    def position(self) -> Position:
        return Position(self.values)

    @property
    def legal(self) -> int:
        """The cards with which the move that is due may be made."""
        return self.transition.parameters[0].legal.run(self.values)

    @property
    def history(self) -> list[Step]:
        self._history += map(self.step, range(len(self._history), len(self.trail)))
        return self._history

    @property
    def steps(self) -> list[Step]:
        """Those taken, and the one that is due or in trouble."""
        return self.history + ([] if self.at == OVER else [Step(self.transition, self.position)])

    def step(self, index: int) -> Step:
        return Step(self.table.transitions[self.trail[index][AT]], Position(self.trail[index]))

    def visits(self, at: Location) -> list[int]:
        """How many steps came before each time that it stood there, the present included."""
        place = self.system.flow.locations.index(at)
        return [index for index, values in enumerate((*self.trail, self.values)) if values[AT] == place]

    def values_at(self, index: int) -> Values:
        return self.trail[index] if index < len(self.trail) else self.values

    def answering(self, question: str) -> list[Position]:
        """Where the game has asked that, and gone on."""
        step = self.system.flow.asking(question)
        return [position for transition, position in self.history if transition.at == step.at]

    def rewound(self, index: int) -> "Game":
        """A copy as that many steps left it."""
        values = self.values_at(index)
        game = Game(self.table, self.trail[:index], {one: values[one] for one in self.values})
        game._history = self._history[:index]
        return game

    def copy(self) -> "Game":
        return self.rewound(len(self.trail))

    def allows(self, move: Values) -> bool:
        return bool(self.transition.allows.run(self.values | move))

    def make(self, move: Values) -> bool:
        """Makes the move if it is legal. It has a value for each parameter."""
        values = self.values | move
        place = values[AT]
        if not self.table.transitions[place].allows.run(values):
            return False
        self.trail.append(values)
        values = self.table.routines[place].run(values)
        for parameter in move:
            del values[parameter]
        self._run(values)
        return True

    def _run(self, values: Values) -> None:
        table = self.table
        while (place := values[AT]) < len(table.waits):
            if table.inspectors[place].watches:
                self.troubles = table.inspectors[place].troubles(values)
            if table.waits[place] or self.troubles:
                break
            self.trail.append(values)
            values = table.routines[place].run(values)
        self.values = values
