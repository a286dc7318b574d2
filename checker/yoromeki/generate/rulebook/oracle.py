"""Asks z3 many small questions about the same few expressions."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from yoromeki.core import expr as x
from yoromeki.core.expr import FALSE, TRUE, Expr
from yoromeki.core.program import Core
from yoromeki.core.state import At
from yoromeki.play.evaluate import Position
from yoromeki.play.game import Game
from yoromeki.proof.explorer import Explorer, NoGame, Sought
from yoromeki.proof.solver import Clock

T = TypeVar("T")


class Oracle:
    """Its positions are a superset of the real ones at one step, so only its "no" is a proof.

    Each landmark is given a variable at the start. z3 would otherwise encode it again for every question.
    """

    def __init__(self, core: Core, at: At, landmarks: Iterable[Expr]) -> None:
        self._at = at
        names = {
            one: _variable(one, f"landmark {index}")
            for index, one in enumerate(dict.fromkeys(landmarks))
            if one.args
        }
        self._short = x.Substitution(names).apply
        definitions = [x.equal(variable, one) for one, variable in names.items()]
        # A time limit would make the book depend on the machine's load.
        self._explorer = Explorer(core, Clock(math.inf), lambda at: definitions)

    def sketch(self, *conditions: Expr) -> Callable[[Expr], int] | None:
        """The value of any expression in one position that meets the conditions."""
        position = self._explorer.plainest_sketch(self._at, [*map(self._short, conditions)], ())
        return (lambda expr: position.of(self._short(expr))) if position else None

    def possible(self, conditions: Mapping[T, Expr]) -> list[T]:
        """Those that are not proved impossible. Of a step that no game reaches, that would say nothing."""
        pending = {key: one for key, one in conditions.items() if one is not FALSE and one is not TRUE}
        while pending and (value := self.sketch(x.or_(*pending.values()))):
            rest = {key: one for key, one in pending.items() if not value(one)}
            assert len(rest) < len(pending)
            pending = rest
        if pending and not self.sketch():
            pending = {}
        return [key for key, one in conditions.items() if one is not FALSE and key not in pending]

    def game(
        self,
        condition: Expr,
        wishes: Sequence[Expr],
        accept: Callable[[Game, Position], Game | None],
        kept: Sequence[Expr],
    ) -> Game | None:
        """A real game that meets the condition. It has z3's values for the `kept` variables."""
        position = self._explorer.plainest_sketch(
            self._at, [self._short(condition)], [*map(self._short, wishes)]
        )
        if not position:
            return None
        same = x.and_(*(x.is_(one, position.of(one)) for one in kept))
        game = self._explorer.find_quickly(Sought(self._at, same, accept))
        return None if isinstance(game, NoGame) or not game.position.of(condition) else game


def _variable(like: Expr, name: str) -> Expr:
    return x.set_variable(name, like.mask) if like.kind == "set" else x.renamed(like, name)
