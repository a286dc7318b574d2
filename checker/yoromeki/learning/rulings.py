"""Writes a learned order of trick rules as rulings, only for the rules that can meet in a trick."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from yoromeki.check.fixes import unused_name
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Say, differ
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import FALSE
from yoromeki.learning.knowledge import Combination, new_solver
from yoromeki.learning.learner import Learner
from yoromeki.messages import Series, Text
from yoromeki.model.definitions import Rule
from yoromeki.model.order import rules_above
from yoromeki.model.titles import title_of
from yoromeki.protocol.adapter import Json
from yoromeki.settle import writing
from yoromeki.settle.causes import GUESS, causes_of, marked
from yoromeki.settle.draft import Draft
from yoromeki.settle.writing import called


class Precedence(NamedTuple):
    higher: Rule
    lower: Rule


class Ranker:
    """Adds to `draft`, which has the house's switches."""

    def __init__(
        self, draft: Draft, learner: Learner, house: Combination, is_sure: Callable[[Json], bool]
    ) -> None:
        assert learner.order
        self.draft, self._is_sure, self._questions = draft, is_sure, learner.questions
        self._fixed, self._solver = x.fixing(house), new_solver(learner.questions.well_formed("winner"))
        says = learner.system.flow.ask("winner").says
        self._says = {say.rule.key: say for say in says if self._fixed(say.applies) is not FALSE}
        self.stated: list[Precedence] = []  # from the top
        self._above = cache(lambda text: rules_above(self.draft.model, self.draft.choice.options))
        self.dropped: list[Rule] = []
        order = [self._says[key] for key in learner.order.under(house) if key in self._says]
        self._placed: dict[Say, str] = {}  # each with the rule that speaks for it: itself, or its copy
        for say in reversed([say for say in order if not self._drop(say, order)]):
            self._place(say)

    def _beats(self, say: Say, other: Say) -> Position | None:
        """A trick in which it does."""
        return self._solver.solve(
            self._fixed(x.and_(say.stands, other.applies, differ(say.answer, other.answer)))
        )

    def _add(self, statement: str, causes: Iterable[str], shown: Iterable[Position | None]) -> None:
        tricks = (
            self._questions.request("winner", self._questions.values_in("winner", one))
            for one in shown
            if one
        )
        self.draft = self.draft.adding(
            marked(
                statement, [*causes, *[GUESS[self.draft.language]] * (not all(map(self._is_sure, tricks)))]
            )
        )

    def _drop(self, say: Say, order: list[Say]) -> bool:
        """A rule that has sunk so far that it decides no trick is one that the table does not play."""
        draft, rule = self.draft, say.rule
        above = rules_above(draft.model, draft.choice.options)
        risen = [one for one in order[: order.index(say)] if rule.key in above[one.rule.key]]
        shown = next(filter(None, (self._beats(one, say) for one in risen)), None)
        others = [one for one in order if one is not say]
        alone = x.and_(say.stands, *(x.not_(one.applies) for one in others))
        if (
            not shown
            or any(self._beats(say, one) for one in others)
            or self._solver.solve(self._fixed(alone))
        ):
            return False
        drop = writing.dropping(draft, rule)
        before, after = (
            [
                (one.rule.name, one.applies)
                for one in side.system.flow.ask("winner").says
                if one.rule.name != rule.name
            ]
            for side in (draft, draft.adding(drop))
        )
        if before == after:  # else another rule rests on it
            self._add(drop, causes_of(draft, [rule]), [shown])
            self.dropped.append(rule)
        return before == after

    def _place(self, say: Say) -> None:
        """Over those placed so far. No priority can lift a rule over one above it, but a copy can.

        A ruling names one lower rule, so that switching a rule off takes no other's place with it. A copy
        stays whatever becomes of those below it, since without it the files' order would quietly be back.
        """
        rule, met = say.rule, [one for one in self._placed if self._beats(say, one)]
        self._placed[say] = rule.name
        if any(self._is_above(self._placed[one], rule.name) for one in met):
            tops = self._highest({one: one.rule.name for one in met})
            bars = [one.rule for one in self._says.values() if self._is_above(one.rule.name, rule.name)]
            claim = _copy(rule, [one.rule for one in tops], bars)
            self._placed[say] = self._state(say, tops, claim, causes_of(self.draft, [rule], copied=True))
        for one in self._highest({one: self._placed[one] for one in met}):
            higher, lower = self._placed[say], self._placed[one]
            if not self._is_above(higher, lower):
                copies = (f"rule {self._placed[it]}" for it in (say, one) if self._placed[it] != it.rule.name)
                causes = [*causes_of(self.draft, (rule, one.rule)), *copies]
                self._state(say, [one], [f"{higher} overrides {lower}"], causes)

    def _is_above(self, higher: str, lower: str) -> bool:
        """By name, since each reading of the file has keys of its own."""
        names = self.draft.model.names["rule"]
        return names[higher] in self._above(self.draft.text)[names[lower]]

    def _highest(self, names: dict[Say, str]) -> list[Say]:
        return [
            one for one in names if not any(self._is_above(other, names[one]) for other in names.values())
        ]

    def _state(self, say: Say, lower: list[Say], claim: Iterable[str], causes: Iterable[str]) -> str:
        """Gives the new ruling's name."""
        rule, rules, name = say.rule, [one.rule for one in lower], f"{say.rule.name}_first"
        title = Text("settle.title_first", rule=title_of(rule))
        sentence = Text("settle.comes_first", higher=called(rule), lower=Series(map(called, rules)))
        ruling = writing.ruling(self.draft, name, title, "\n  ".join(claim), sentence=sentence)
        name = unused_name(self.draft.model, name)
        self._add(ruling, causes, (self._beats(say, one) for one in lower))
        self.stated[:0] = [Precedence(rule, one) for one in rules if (rule, one) not in self.stated]
        return name


def _copy(rule: Rule, lower: list[Rule], higher: list[Rule]) -> Iterator[str]:
    assert rule.claim.subject
    yield f"{writing.code(rule.claim.subject)} wins when {rule.name} applies"
    yield f"overrides {writing.names(lower)}"
    if bars := [one for one in higher if one.claim.form == "cannot_win"]:
        yield f"yields to {writing.names(bars)}"
