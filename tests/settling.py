"""Settles rule files with random answers, for the tests and for the sweep in bench/."""

import random
from typing import NamedTuple

from yoromeki import api
from yoromeki.diagnostics import Source
from yoromeki.settle.draft import Draft
from yoromeki.settle.questions import carried_over, games_of, question_of
from yoromeki.settle.switching import switched, with_setting

MOST_ANSWERS = 80


class Outcome(NamedTuple):
    verdict: str
    answers: int
    without_example: list[str]
    draft: Draft


def draft_of(text, **fields):
    return Draft(text, lambda text: Source("house.yoro", text), **fields)


def report_of(draft):
    return api.Rules(draft.loaded, draft.choice).check()


def random_house(chance, parent, share):
    """Each option is switched on with this chance."""
    draft = draft_of(f'ruleset "Random" extends {parent}\n')
    for key, setting in list(draft.model.settings.items()):
        if setting.varied:
            draft = with_setting(draft, key.name, chance.randint(setting.low, setting.high))
    names = [key.name for key in draft.model.options if chance.random() < share]
    for name in chance.sample(names, len(names)):
        draft = switched(draft, name, on=True)
    return draft


def settle_at_random(draft, chance, only_priorities=False):
    """Takes the findings in any order and gives any answer. No answer may break an example."""
    answers, without_example = 0, []
    while (report := report_of(draft)).findings:
        findings = report.findings
        while findings:
            finding = findings.pop(chance.randrange(len(findings)))
            question = question_of(draft, finding)
            assert question.answers, f"{finding.headline} has no answer in\n{draft.text}"
            ranks = [one for one in question.answers if "_exception" not in one.draft.text]
            answer = chance.choice((only_priorities and ranks) or question.answers)
            assert not answer.draft.failures, answer.draft.text
            if len(answer.draft.model.examples) == len(draft.model.examples):
                without_example.append(answer.words.say("en"))
            draft, answers = answer.draft, answers + 1
            assert answers <= MOST_ANSWERS, draft.text
            findings = carried_over(draft, games_of(findings))
    return Outcome(report.verdict, answers, without_example, draft)


def settle_seed(seed, parent="as_told", share=0.5):
    chance = random.Random(seed)
    return settle_at_random(random_house(chance, parent, share), chance)
