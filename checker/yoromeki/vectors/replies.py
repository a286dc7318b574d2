"""The adapter, made quick for requests that come from games already played."""

from collections.abc import Callable, Mapping
from functools import cached_property

from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import Expr
from yoromeki.ir.state import At
from yoromeki.protocol.adapter import Adapter, Consultation, Json
from yoromeki.protocol.deciding import deciding_rules, read_in_deciding
from yoromeki.runtime.game import Game
from yoromeki.runtime.records import Move
from yoromeki.runtime.replay import Replay
from yoromeki.vectors.quick import QuickGame, Values, compiled, working_out


class Replies(Adapter):
    """Where a trouble shows, which it may in rules that are not proved, the adapter itself answers."""

    def __init__(self, system: System) -> None:
        super().__init__(system)
        self._queries: dict[str, tuple[Expr, Callable[[Values], Values]]] = {}
        self._consulted: Consultation | None = None
        self._known: Replay | None = None

    def about(self, request: Json, known: Replay | None) -> Json:
        """`known` is the game of a `game` request, or the auction so far and the move of a `bid` request."""
        self._consulted, self._known = None, known if known and self._is_calm(known.game) else None
        return {"expect": self.answer(request), "rules": deciding_rules(self, request)}

    @cached_property
    def _troubles(self) -> dict[int, Callable[[Values], int]]:
        return {
            at: compiled(x.or_(*(one.trouble for one in step.checks if one.ask.question.kind != "promise")))
            for at, step in self.system.steps.items()
        }

    def _is_calm(self, game: Game) -> bool:
        assert isinstance(game, QuickGame)
        s = game.state
        visits = list(game.trail)
        if not game.stopped:
            visits.append(
                {one.variable: one.variable.low for one in game.transition.parameters} | game.values
            )
        return not any(self._troubles[values[s.at]](values) for values in visits)

    def consult(self, request: Json, scene: Mapping[Expr, int] | None = None) -> Consultation:
        if not self._consulted:
            ask = request["ask"]
            query = self.system.queries[ask]
            if ask not in self._queries:
                trouble = x.or_(*(check.trouble for check in query.checks))
                self._queries[ask] = (
                    trouble,
                    working_out([trouble, *query.outputs, *read_in_deciding(self.system, ask)]),
                )
            trouble, work_out = self._queries[ask]
            position = Position(work_out({one.variable: self._read(one, request) for one in query.inputs}))
            self._consulted = (
                super().consult(request, scene) if position.of(trouble) else Consultation(query, position, [])
            )
        return self._consulted

    def replayed(self, request: Json) -> Replay:
        return self._known or super().replayed(request)

    def _bid(self, request: Json) -> Json:
        return {"allowed": self._known.illegal is None} if self._known else super()._bid(request)

    def proposal(self, request: Json) -> tuple[Game, Move]:
        if not (known := self._known):
            return super().proposal(request)
        assert isinstance(known.game, QuickGame)
        game = known.game
        before = game.rewound(game.visits(At.BID)[-1]) if known.illegal is None else game.copy()
        return before, known.record.moves[-1]
