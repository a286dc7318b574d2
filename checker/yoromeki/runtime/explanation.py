"""Why a question got its answer. Whatever names the rules behind an answer takes them from here."""

from collections.abc import Iterable
from typing import NamedTuple

from yoromeki.ir.asks import Ask, Check, LegalAsk, Say
from yoromeki.ir.evaluate import Position
from yoromeki.model.definitions import GAME_QUESTIONS, Rule


class Explanation(NamedTuple):
    ask: Ask
    position: Position

    @property
    def standing(self) -> list[Say]:
        return [say for say in self.ask.says if self.position.of(say.stands)]

    @property
    def deciding(self) -> list[Say]:
        """Those that give the answer. A bar on winning gives none."""
        return [say for say in self.standing if say.rule.claim.form != "cannot_win"]

    @property
    def rules(self) -> list[Rule]:
        return [say.rule for say in self.deciding]

    @property
    def passed_over(self) -> list[Say]:
        """The others that apply."""
        deciding = self.deciding
        return [say for say in self.ask.says if say not in deciding and self.position.of(say.applies)]

    @property
    def suspensions(self) -> list[Rule]:
        return [one for one, holds in self.ask.blamed if isinstance(one, Rule) and self.position.of(holds)]

    def about_move(self, card: int, *, allowing: bool) -> list[Rule]:
        """The rules that allow, or that forbid, this card or else the position's own move."""
        if not isinstance(self.ask, LegalAsk):
            return []
        move = card if self.ask.moves.kind == "set" else 1
        return [say.rule for say in self.ask.says if self.position.of(say.standing[not allowing]) & move]


def explain(checks: Iterable[Check], position: Position, question: str | None = None) -> list[Explanation]:
    """Each asking that falls due in the position, of that question of the game or of any."""
    asked = (one for one in checks if question is None or one.ask.question is GAME_QUESTIONS[question])
    return [Explanation(ask, position) for ask, when in asked if position.of(when)]
