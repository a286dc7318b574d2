"""Who has won, and the scores. Every game that is played out ends here."""

from yoromeki.flow.phase import Phase
from yoromeki.flow.transitions import Location
from yoromeki.ir import expr as x
from yoromeki.ir.expr import TRUE
from yoromeki.lowering import builtins
from yoromeki.lowering.scope import Scope
from yoromeki.model.definitions import GAME_QUESTIONS
from yoromeki.model.vocabulary import Side

RESULT = "result"


class Scoring(Phase):
    name = "result"
    questions = {RESULT: ("outcome", "score")}

    def scope(self, at: Location) -> Scope:
        return Scope(None, self.view)

    def build(self, onward: Location) -> None:
        s, rules, scope = self.state, self.lowerer.rules, self.scope(RESULT)
        with self.step(RESULT) as step:
            points = builtins.points_of(rules, Side.NAPOLEON_SIDE, scope)
            step.targets, step.updates = {onward: TRUE}, {s.ending: self.read("outcome", scope)}
            scopes = (Scope(x.number(seat), self.view) for seat in s.seats)
            scores = [rules.read(GAME_QUESTIONS["score"], scope) for scope in scopes]
            step.results = (points, x.or_(*(score[0] for score in scores)), *(score[1] for score in scores))
