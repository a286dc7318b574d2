"""What the possible answers to every kind of finding have in common."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from yoromeki.ir.asks import Say
from yoromeki.ir.expr import FALSE
from yoromeki.messages import Speakable, Text
from yoromeki.model.definitions import Key, Rule
from yoromeki.model.order import rules_above
from yoromeki.model.titles import title_of
from yoromeki.runtime.explanation import Explanation
from yoromeki.runtime.game import Game
from yoromeki.runtime.troubles import Trouble
from yoromeki.settle import writing
from yoromeki.settle.draft import Draft
from yoromeki.settle.moments import Moment


class Offer(NamedTuple):
    """An answer that has not been tried yet."""

    words: Speakable
    ways: Sequence[Draft]  # of writing it, from the smallest
    reason: Speakable | None = None
    winner: int = 0  # the card that must then take the trick
    moment: Moment | None = None  # the example to write, if it is not the finding's own position
    example: str | None = None  # or one that no moment of the game shows


class Dispute:
    """A trouble, in the game that reaches it."""

    def __init__(self, draft: Draft, game: Game, trouble: Trouble) -> None:
        self.draft, self.game, self.trouble = draft, game, trouble
        self.model, self.system, self.state = draft.model, game.system, game.state
        self.ask, self.value = trouble.ask, trouble.position.of
        self.standing = Explanation(self.ask, trouble.position).standing

    @cached_property
    def above(self) -> dict[Key, frozenset[Key]]:
        return rules_above(self.model, self.system.choice.options)

    @property
    def moment(self) -> Moment:
        ask, position = self.ask, self.trouble.position
        move = filter(position.has, self.game.transition.said)
        said = {variable: self.value(variable) for variable in move}
        player = self.value(ask.player) if ask.player else None
        declaration = ask.declaration.name if ask.declaration else None
        return Moment(len(self.game.history), ask.question.name, said, player, declaration, ask.card)

    def rules_of(self, question: str) -> list[Rule]:
        """Those that can be named, whether or not they are switched on."""
        found = (rules for key, rules in self.model.answering.items() if key.name == question)
        return [rule for rules in found for rule in rules if self.model.is_visible(rule.key)]

    def live(self, rules: Iterable[Rule]) -> list[Rule]:
        return [rule for rule in rules if self.system.lowerer.rules.active(rule) is not FALSE]

    def lowest(self, rules: Sequence[Rule]) -> list[Rule]:
        return [one for one in rules if not any(one.key in self.above[other.key] for other in rules)]

    def highest(self, rules: Sequence[Rule]) -> list[Rule]:
        return [one for one in rules if not any(other.key in self.above[one.key] for other in rules)]

    def priority(self, higher: Say, lower: Sequence[Say]) -> str:
        return writing.priority(self.draft, higher.rule, [say.rule for say in lower])

    def exception(self, chosen: Say, claim: str, *conditions: str) -> str:
        """A rule for just those positions in which the same rules stand as here.

        They are all in trouble now, so it changes nothing that was settled. And it is above every rule
        that stands in them, so each such ruling leaves fewer standing, and the questions come to an end.
        """
        over = [say.rule for say in self.standing]
        meeting = list(dict.fromkeys((*over, chosen.rule)))
        answering = self.live(self.rules_of(self.ask.question.name))
        higher = [rule for rule in answering if any(rule.key in self.above[one.key] for one in over)]
        higher = [rule for rule in higher if rule.claim.form != "cannot_win"]
        above_all = [rule for rule in higher if all(rule.key in self.above[one.key] for one in over)]
        unless = [rule for rule in higher if rule not in above_all and rule not in meeting]
        tests = [f"{rule.name} applies" for rule in meeting] + [f"not {rule.name} applies" for rule in unless]
        title = Text("settle.title_exception", rule=title_of(chosen.rule))
        claim += writing.when((*tests, *conditions))
        ranks = self.highest(over), self.lowest(above_all)
        return writing.ruling(self.draft, f"{chosen.rule.name}_exception", title, claim, *ranks)

    def fallback(self, claim: str, *, apart: bool = False) -> str:
        """A rule for where no other answers. It is below them all, or else kept `apart` by its condition."""
        name = self.ask.question.name
        answering = [rule for rule in self.rules_of(name) if rule.claim.form != "cannot_win"]
        head = (self.draft, f"{name}_otherwise", Text("settle.title_otherwise"))
        if not apart:
            sentence = writing.reading(self.draft, claim, "as_a_fallback" * bool(answering))
            return writing.ruling(*head, claim, (), self.lowest(answering), sentence)
        silent = dict.fromkeys(f"not {rule.name} applies" for rule in self.live(answering))
        return writing.ruling(*head, claim + writing.when(silent), [say.rule for say in self.standing])
