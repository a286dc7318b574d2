"""From a trick that z3 has sketched to a legal game that ends with it."""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import Expr
from yoromeki.ir.state import At
from yoromeki.rulebook.oracle import unhurried
from yoromeki.runtime.game import Game, Table
from yoromeki.runtime.records import Record, record_of
from yoromeki.runtime.replay import replay
from yoromeki.solve.guide import Guide
from yoromeki.solve.plan import plan_for
from yoromeki.solve.search import Explorer, NoGame, Sought

_ATTEMPTS = 12


class Reached(NamedTuple):
    record: Record
    position: Position  # with the record's last trick on the table


class Reacher:
    def __init__(self, system: System, *, is_proved: bool) -> None:
        self._system, self._explorer = system, Explorer(system, unhurried())
        # Only in a draft can a game meet a trouble on its way.
        self._referee = self._explorer.table if is_proved else Table(system)

    def reach(self, sketch: Position, condition: Expr, wishes: Sequence[Expr]) -> Reached | NoGame:
        """The explorer knows more of what a game can reach, but takes several times as long."""
        if reached := self._play_to(sketch, x.and_(condition, *wishes)):
            return reached
        return self._explorer.find_quickly(
            Sought(At.TRICK, condition, partial(self._confirmed, condition), wishes)
        )

    def _play_to(self, sketch: Position, condition: Expr) -> Reached | None:
        found: list[Reached] = []
        trick = [(one, sketch.of(one)) for one in self._system.state.table]

        def on_arrival(game: Game) -> None:
            is_there = game.at is At.TRICK and all(game.values[one] == card for one, card in trick)
            if is_there and (reached := self._confirmed(condition, game, game.position)):
                found.append(reached)

        plan = plan_for(self._system, At.TRICK, condition, sketch, whole_deal=False)
        guide = Guide(self._explorer.table, plan, on_arrival, Random(0))
        for _ in range(_ATTEMPTS):
            guide.attempt()
            if found:
                return found[0]
        return None

    def _confirmed(self, condition: Expr, game: Game, position: Position) -> Reached | None:
        """Guided play takes liberties, so what counts is a replay from the deal."""
        if not position.of(condition):
            return None
        result = replay(self._referee, record_of(game))
        tricks = result.game.tricks
        is_whole = result.illegal is None and len(tricks) == position.of(self._system.state.trick_number)
        return Reached(result.record, tricks[-1]) if is_whole and tricks[-1].of(condition) else None
