"""Settles a rule file one question at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from yoromeki.api import Rules, load
from yoromeki.cards import parse_card
from yoromeki.check.reporting import Report as Report
from yoromeki.diagnostics import Source, refusal
from yoromeki.messages import Text
from yoromeki.report.page import Line
from yoromeki.settle.draft import Draft
from yoromeki.settle.questions import (
    Answer,
    Question,
    carried_over,
    closing_question,
    games_of,
    new_lines,
    question_of,
)
from yoromeki.settle.rule_file import ChangedOnDisk, RuleFile

# A program that types the same wrong answer for ever must not keep this running.
_MOST_TRIES = 100


def settle(
    file: str,
    use: Sequence[str],
    settings: Mapping[str, int],
    language: str,
    check: Callable[[Rules], Report],
    show: Callable[[list[Line]], None],
    ask: Callable[[Text], str | None],
) -> Report | None:
    """Saves each answer as it is given. Gives the last check's report, or none if `ask` gave no answer."""
    if load(file, use, settings).loaded.model.source.shipped:
        raise refusal("settle.shipped", None, Text("settle.shipped_help", name=file), name=file)
    path = Path(file)
    while True:
        saved = RuleFile.read(path)
        source = partial(Source, file, path=path)
        draft = first = Draft(saved.text, source, language, saved.encoding, (*use,), settings)
        report = check(Rules(draft.loaded, draft.choice))
        findings = report.findings
        closing = next(
            filter(None, (closing_question(draft, one) for one in report.open if not findings)), None
        )
        try:
            while findings or closing:
                question, findings, closing = closing or question_of(draft, findings[0]), findings[1:], None
                if not question.answers:
                    continue
                show([*_question_lines(question)])
                if not (answer := _chosen(question.answers, show, ask)):
                    return None
                saved = saved.saved(answer.draft.text)
                written = (Line(line, 2 if line else 0, "quiet") for line in new_lines(draft, answer.draft))
                show([Line(Text("settle.saved", file=path), tone="good"), *written, Line()])
                draft, findings = answer.draft, carried_over(answer.draft, games_of(findings))
            if draft is first:
                return report
        except ChangedOnDisk:
            show([Line(Text("settle.changed", file=file), tone="caution"), Line()])


def _question_lines(question: Question) -> Iterator[Line]:
    finding = question.finding
    yield Line(finding.headline, tone="bad")
    yield from (Line(words, 2) for words in finding.scene)
    yield from (Line(words, 2, place=span) for words, span in finding.charges)
    yield Line()
    yield Line(question.words, tone="heading")
    for number, answer in enumerate(question.answers, 1):
        key = "settle.answer_with_reason" if answer.reason else "settle.answer"
        yield Line(Text(key, number=number, words=answer.words, reason=answer.reason), 2)


def _chosen(
    answers: list[Answer], show: Callable[[list[Line]], None], ask: Callable[[Text], str | None]
) -> Answer | None:
    """By its number, or by the card that it lets win or be played."""
    numbered = {str(number): answer for number, answer in enumerate(answers, 1)}
    for _ in range(_MOST_TRIES):
        if (typed := ask(Text("settle.prompt", most=len(answers)))) is None:
            break
        card = parse_card(typed) or 0
        exact = [one for one in answers if card and one.cards == card]
        among = [one for one in answers if one.cards & card]
        if answer := numbered.get(typed) or next(iter(exact or (among if len(among) == 1 else [])), None):
            return answer
        show([Line(Text("settle.not_an_answer", most=len(answers)), tone="caution")])
    return None
