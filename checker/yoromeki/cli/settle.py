"""`settle`."""

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from yoromeki import api, cards
from yoromeki.check.findings import Finding
from yoromeki.cli import console
from yoromeki.cli.arguments import (
    EXIT,
    choice_options,
    command,
    parsed_options,
    parsed_settings,
    timeout_option,
)
from yoromeki.diagnostics import Source, refusal
from yoromeki.messages import Text
from yoromeki.report.page import Line
from yoromeki.settle.draft import Draft
from yoromeki.settle.questions import Answer, Question, carried_over, games_of, new_lines, question_of
from yoromeki.settle.rule_file import ChangedOnDisk, RuleFile
from yoromeki.spelling import fold

# A program that types the same wrong answer for ever must not keep this running.
_MOST_TRIES = 100


class _Stop(Exception):
    """The player has had enough, or there is no more input."""


@command("settle")
@click.argument("file")
@choice_options
@timeout_option
def settle_command(file: str, use: tuple[str, ...], settings: tuple[str, ...], timeout: float) -> int:
    path, options, values = Path(file), tuple(parsed_options(use)), parsed_settings(settings)
    if api.load(file, options, values).loaded.model.source.shipped:
        raise refusal("settle.shipped", None, Text("settle.shipped_help", name=file), name=file)
    while True:
        saved = RuleFile.read(path)
        draft = Draft(
            saved.text,
            lambda text: Source(file, text, path),
            console.language,
            saved.encoding,
            options,
            values,
        )
        with console.proving() as progress:
            report = api.Rules(draft.loaded, draft.choice).check(timeout=timeout, progress=progress)
        try:
            if not _went_through(saved, draft, report.findings):
                console.show(report.lines())
                return EXIT[report.verdict]
        except ChangedOnDisk:
            console.show([Line(Text("settle.changed", file=file), tone="caution"), Line()])
        except _Stop:
            console.show([Line(), Line(Text("settle.stopped", file=file))])
            return EXIT["findings"]


def _went_through(saved: RuleFile, draft: Draft, findings: list[Finding]) -> bool:
    """Saves each answer as it is given. Tells whether there was any."""
    answered = False
    while findings:
        question, findings = question_of(draft, findings[0]), findings[1:]
        if not question.answers:
            continue
        console.show(_question_lines(question))
        answer = _chosen(question)
        saved = saved.saved(answer.draft.text)
        written = (Line(line, 2 if line else 0, "quiet") for line in new_lines(draft, answer.draft))
        console.show([Line(Text("settle.saved", file=saved.path), tone="good"), *written, Line()])
        draft, answered = answer.draft, True
        findings = carried_over(draft, games_of(findings))
    return answered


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


def _chosen(question: Question) -> Answer:
    """By its number, or by the card that it lets win or be played."""
    answers = question.answers
    for _ in range(_MOST_TRIES):
        print(Text("settle.prompt", most=len(answers)).say(console.language), end="", flush=True)
        try:
            line = sys.stdin.readline()
        except UnicodeDecodeError:
            line = "?"
        typed = fold(line)
        if not line or typed in ("q", "quit"):
            break
        if not sys.stdin.isatty():
            console.show([Line(line.strip())])
        numbered = {str(number): answer for number, answer in enumerate(answers, 1)}
        card = cards.parse_card(typed) or 0
        exact = [one for one in answers if card and one.cards == card]
        among = [one for one in answers if one.cards & card]
        if answer := numbered.get(typed) or next(iter(exact or (among if len(among) == 1 else [])), None):
            return answer
        console.show([Line(Text("settle.not_an_answer", most=len(answers)), tone="caution")])
    raise _Stop
