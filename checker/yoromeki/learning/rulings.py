"""Writes a learned order of trick rules as rulings, only for the rules that can meet in a trick."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from yoromeki.check.fixes import unused_name
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Say, differ
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import FALSE
from yoromeki.learning.knowledge import Combination, new_solver
from yoromeki.learning.learner import Learner
from yoromeki.messages import Series, Text
from yoromeki.model.definitions import Key, Rule
from yoromeki.model.order import rules_above
from yoromeki.protocol.adapter import Json
from yoromeki.rulebook.words import title_of
from yoromeki.settle import writing
from yoromeki.settle.causes import GUESS, causes_of, marked
from yoromeki.settle.draft import Draft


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
            marked(statement, [*causes, *[GUESS] * (not all(map(self._is_sure, tricks)))])
        )

    def _drop(self, say: Say, order: list[Say]) -> bool:
        """A rule that has sunk below all that it meets is one that the table does not play."""
        draft, rule = self.draft, say.rule
        above = rules_above(draft.model, draft.choice.options)
        risen = [one for one in order[: order.index(say)] if rule.key in above[one.rule.key]]
        shown = next(filter(None, (self._beats(one, say) for one in risen)), None)
        if not shown or any(self._beats(say, one) for one in order if one is not say):
            return False
        drop = writing.dropping(draft.model, rule)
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
        """Over those placed so far. No priority can lift a rule over one above it, but a copy can."""
        draft, rule = self.draft, say.rule
        above, names = rules_above(draft.model, draft.choice.options), draft.model.names["rule"]
        keys = {one: names[name] for one, name in self._placed.items()}
        met = [one for one in keys if self._beats(say, one)]
        self._placed[say] = rule.name
        if not (beaten := [one for one in met if rule.key not in above[keys[one]]]):
            return
        is_copied = any(keys[one] in above[rule.key] for one in beaten)
        beaten = met if is_copied else beaten
        tops = [one for one in beaten if not any(keys[other] in above[keys[one]] for other in beaten)]
        rules, lower = [one.rule for one in tops], [keys[one] for one in tops]
        name, claim = (
            unused_name(draft.model, f"{rule.name}_first"),
            [f"{rule.name} overrides {writing.names(lower)}"],
        )
        if is_copied:
            claim = [
                *_copy(rule, lower, [one.rule for key, one in self._says.items() if key in above[rule.key]])
            ]
            self._placed[say] = name
        copies = (f"rule {keys[one].name}" for one in tops if keys[one].name != one.rule.name)
        causes = [*causes_of(draft, (rule, *rules), copied=is_copied), *copies]
        self._add(_statement(name, rule, rules, claim), causes, (self._beats(say, one) for one in tops))
        self.stated[:0] = (Precedence(rule, one) for one in rules)


def _copy(rule: Rule, lower: list[Key], higher: list[Rule]) -> Iterator[str]:
    assert rule.claim.subject
    yield f"{writing.code(rule.claim.subject)} wins when {rule.name} applies"
    yield f"overrides {writing.names(lower)}"
    if bars := [one for one in higher if one.claim.form == "cannot_win"]:
        yield f"yields to {writing.names(bars)}"


def _statement(name: str, rule: Rule, lower: list[Rule], claim: list[str]) -> str:
    title = Text("settle.title_first", rule=title_of(rule)).say("ja")
    sentence = Text(
        "settle.comes_first", higher=writing.called(rule), lower=Series(map(writing.called, lower))
    )
    return writing.statement(f"ruling {name} {writing.string(title)}", sentence, *claim)
