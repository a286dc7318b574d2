"""Writes a learned order of trick rules as rulings, only for the rules that can meet in a trick."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from yoromeki.check.fixes import unused_name
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Say, differ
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


def with_order(
    draft: Draft, learner: Learner, house: Combination, is_guess: Callable[[Json], bool]
) -> tuple[Draft, list[Precedence]]:
    """From the bottom up. No priority can lift a rule over one above it, so there a copy of it does."""
    fixed, order, questions = x.fixing(house), learner.order, learner.questions
    assert order
    says = {
        say.rule.key: say for say in learner.system.flow.ask("winner").says if fixed(say.applies) is not FALSE
    }
    solver = new_solver(questions.well_formed("winner"))
    placed: dict[Say, Key] = {}  # each with the rule that speaks for it: itself, or its copy
    stated: list[Precedence] = []
    for say in (says[key] for key in reversed(order.under(house)) if key in says):
        rule, above = say.rule, rules_above(draft.model, draft.choice.options)
        meetings = {
            one: fixed(x.and_(say.stands, one.applies, differ(say.answer, one.answer))) for one in placed
        }
        met = [one for one in placed if solver.solve(meetings[one])]
        placed[say] = rule.key
        if not (beaten := [one for one in met if rule.key not in above[placed[one]]]):
            continue
        is_copied = any(placed[one] in above[rule.key] for one in beaten)
        beaten = met if is_copied else beaten
        tops = [one for one in beaten if not any(placed[other] in above[placed[one]] for other in beaten)]
        rules, keys = [one.rule for one in tops], [placed[one] for one in tops]
        tricks = filter(None, (solver.solve(meetings[one]) for one in tops))
        name = unused_name(draft.model, f"{rule.name}_first")
        claim = [f"{rule.name} overrides {writing.names(keys)}"]
        if is_copied:
            claim = [
                *_copy(rule, keys, [one.rule for one in says.values() if one.rule.key in above[rule.key]])
            ]
        causes = [*causes_of(draft, (rule, *rules), copied=is_copied)]
        causes += (f"rule {key.name}" for key in keys if key.level == len(draft.model.lineage) - 1)
        causes += [GUESS] * any(
            is_guess(questions.request("winner", questions.values_in("winner", one))) for one in tricks
        )
        draft = draft.adding(marked(_statement(name, rule, rules, claim), causes))
        placed[say] = draft.model.names["rule"][name] if is_copied else rule.key
        # Each reading of the file has keys of its own.
        placed = {one: draft.model.names["rule"].get(key.name, key) for one, key in placed.items()}
        stated += (Precedence(rule, one) for one in rules)
    return draft, stated[::-1]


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
