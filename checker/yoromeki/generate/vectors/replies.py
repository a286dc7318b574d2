"""The adapter, made quick for requests that come from games already played."""

from collections.abc import Callable, Mapping
from functools import cached_property

from yoromeki.core import expr as x
from yoromeki.core.expr import Expr
from yoromeki.core.program import Core
from yoromeki.core.state import At
from yoromeki.generate.vectors.quick import QuickGame, Values, compiled, working_out
from yoromeki.play.adapter import Adapter, Consultation, Json
from yoromeki.play.deciding import deciding_rules, read_in_deciding
from yoromeki.play.evaluate import Position
from yoromeki.play.game import Game
from yoromeki.play.records import Move
from yoromeki.play.replay import Replay


class Replies(Adapter):
    """Where a trouble shows, which it may in rules that are not proved, the adapter itself answers."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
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
            for at, step in self.core.steps.items()
        }

    def _is_calm(self, game: Game) -> bool:
        assert isinstance(game, QuickGame)
        s = game.state
        visits = list(game.trail)
        if not game.stopped:
            visits.append({one.variable: one.variable.low for one in game.step.parameters} | game.values)
        return not any(self._troubles[values[s.at]](values) for values in visits)

    def consult(self, request: Json, scene: Mapping[Expr, int] | None = None) -> Consultation:
        if not self._consulted:
            ask = request["ask"]
            query = self.core.queries[ask]
            if ask not in self._queries:
                trouble = x.or_(*(check.trouble for check in query.checks))
                self._queries[ask] = (
                    trouble,
                    working_out([trouble, *query.outputs, *read_in_deciding(self.core, ask)]),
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
