"""Settles one argument at the table: who takes this trick, or what may be played to it."""

from collections.abc import Iterator
from typing import NamedTuple

from yoromeki.cards import show_cards
from yoromeki.flow.system import System
from yoromeki.ir.asks import Ask, Say
from yoromeki.messages import Text, quoted
from yoromeki.model.definitions import WINNER
from yoromeki.protocol.adapter import Consultation
from yoromeki.report import wording
from yoromeki.report.observation import Words, observe
from yoromeki.report.page import Line
from yoromeki.report.wording import Named, sentence, trouble_lines
from yoromeki.runtime.explanation import Explanation


class Judgement(NamedTuple):
    system: System
    consultation: Consultation

    @property
    def main_ask(self) -> Ask:
        return self.consultation.query.checks[-1].ask

    def lines(self) -> Iterator[Line]:
        position, ask = self.consultation.position, self.main_ask
        if self.consultation.troubles:
            yield from trouble_lines(self.system, self.consultation.troubles)
            return
        yield Line(observe(self.system, position).trick())
        yield from self._trick(ask) if ask.question is WINNER else self._hand(ask)
        for rule in Explanation(ask, position).suspensions:
            in_force = {say.rule.key for say in ask.says}
            names = quoted(key.name for key in rule.claim.targets if key in in_force)
            yield Line(Text("commands.suspended", rule=Named(rule), names=names), 2, place=rule.span)

    def _says(self, ask: Ask, say: Say) -> Words:
        return wording.say_words(self.system, ask, say, self.consultation.position)

    def _trick(self, ask: Ask) -> Iterator[Line]:
        position = self.consultation.position
        why = Explanation(ask, position)
        for say in why.deciding:
            yield Line(self._says(ask, say), tone="good", place=say.rule.span)
            yield sentence(self.system, say.rule, 2)
        for say in sorted(why.passed_over, key=lambda say: self.system.rank_of(say.rule.key)):
            key = "commands.over" if say.rule.claim.form == "wins" else "position.cannot_win"
            if key == "commands.over" and position.of(say.answer[0]) == position.of(ask.answer[0]):
                key = "commands.agrees"
            cards = show_cards(position.of(say.answer[0]))
            yield Line(Text(key, rule=Named(say.rule), cards=cards), 2, place=say.rule.span)

    def _hand(self, ask: Ask) -> Iterator[Line]:
        position = self.consultation.position
        legal = position.of(ask.answer[0])
        yield Line(Text("position.hand", cards=show_cards(position.of(self.system.state.hand))))
        yield Line(Text("commands.may_play", cards=show_cards(legal)), tone="good")
        for say in Explanation(ask, position).standing:
            yield Line(self._says(ask, say), 2, place=say.rule.span)
            yield sentence(self.system, say.rule, 4)
        for say in ask.says:
            if not say.rule.claim.if_possible and (freed := position.of(say.answer[1]) & legal):
                words = Text("commands.over_ban", rule=Named(say.rule), cards=show_cards(freed))
                yield Line(words, 2, place=say.rule.span)
