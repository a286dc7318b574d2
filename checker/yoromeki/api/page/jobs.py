"""One proof, comparison or build, as plain values that can be sent to another process."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from yoromeki import api
from yoromeki.api.page.plain import Plain, PlainReport
from yoromeki.api.page.scenes import place, question_view
from yoromeki.api.page.views import errors_view
from yoromeki.check.findings import Caution, Finding
from yoromeki.check.lints import overruled
from yoromeki.diagnostics import InputError, refusal
from yoromeki.flow.system import System
from yoromeki.limits import deep
from yoromeki.messages import Text
from yoromeki.model.choices import choose
from yoromeki.model.load import load_shipped
from yoromeki.protocol.adapter import Json
from yoromeki.settle.draft import Draft
from yoromeki.settle.questions import carried_over, closing_question, games_of, question_of
from yoromeki.settle.workspace import Shelf, Workspace
from yoromeki.solve.budget import Meter, OutOfTime
from yoromeki.solve.prover import Prover

KINDS = ("check", "compare", "preview", "book", "sheet", "python", "typescript", "vectors", "house")
# Trying a question's answers takes a moment, and the player sees one question at a time.
_MOST_ASKED = 6


class Job(NamedTuple):
    kind: str
    place: Shelf | Workspace
    text: str
    language: str
    games: Sequence[object] = ()  # of the last proof's findings
    house: str = ""  # the shipped one to compare with,
    other: tuple[Shelf | Workspace, str] | None = None  # or one of the player's
    answers: object = None  # of an interview, to make a house of

    def draft(self) -> Draft:
        return self.place.draft(self.text, self.language)

    def other_system(self) -> System:
        try:
            if self.other:
                return self.other[0].draft(self.other[1], self.language).system
        except InputError:
            raise refusal("web.other_unreadable") from None
        house = load_shipped(self.house)
        return System(house, choose(house.model))

    @deep()
    def run(self, seconds: float) -> Json:
        draft, language = self.draft(), self.language
        try:
            if self.kind == "house":
                from yoromeki.api.page.interview import house_view

                return house_view(self.answers, language)
            rules = api.Rules(draft.loaded, draft.choice)
            if self.kind == "check":
                return _verdict(draft, rules, self.games, seconds)
            if self.kind == "compare":
                from yoromeki.api.page.comparing import comparison_view

                other = self.other_system()
                return comparison_view(
                    rules.diff(api.Rules(other.loaded, other.choice), timeout=seconds), language
                )
            report = rules.check(timeout=seconds)
            if self.kind == "preview":
                from yoromeki.rulebook import rulebook

                return {
                    "book": rulebook(rules.system, PlainReport(**vars(report)), "html", language, sheet=False)
                }
            name, text = _download(rules, self.kind, language)
            return {"name": name, "text": text}
        except api.NotProved:
            return {"errors": [{"message": Text("web.prove_first").say(language)}]}
        except InputError as error:
            return errors_view(error, draft.text, language)


def _verdict(draft: Draft, rules: api.Rules, games: Sequence[object], seconds: float) -> Json:
    """After an answer, the games of the other findings may show at once that more is to be settled."""
    plain = Plain(draft.language, draft.model)
    if findings := carried_over(draft, games):
        cautions: list[Caution] = []
        with suppress(OutOfTime):
            cautions += overruled(Prover(draft.system, Meter(seconds)))
        found = _questions(draft, findings)
    elif (report := rules.check(timeout=seconds)).findings:
        cautions, found = report.warnings, _questions(draft, report.findings)
    else:
        cautions = report.warnings
        found = {"verdict": report.verdict, "lines": plain.lines(replace(report, warnings=[]).lines())}
        closing = filter(None, (closing_question(draft, one) for one in report.open[:_MOST_ASKED]))
        found |= {"closing": [question_view(draft, one) for one in closing]} if report.open else {}
    return found | {
        "warnings": [
            {
                "words": plain(one.message),
                "details": [*map(plain, one.details)],
                **place(one.span, draft.text),
            }
            for one in cautions
        ]
    }


def _questions(draft: Draft, findings: list[Finding]) -> Json:
    questions = [question_view(draft, question_of(draft, one)) for one in findings[:_MOST_ASKED]]
    found = {"verdict": "findings", "count": len(findings)}
    return found | {"questions": questions, "games": games_of(findings)}


def _download(rules: api.Rules, kind: str, language: str) -> tuple[str, str]:
    match kind:
        case "book":
            return f"rulebook.{language}.html", rules.rulebook("html", language)
        case "sheet":
            return f"sheet.{language}.html", rules.rulebook("html", language, sheet=True)
        case "python":
            return "engine.py", rules.engine("python", language)
        case "typescript":
            return "engine.ts", rules.engine("typescript", language)
    from yoromeki.vectors.harness import VECTOR_FILES, vector_lines

    return VECTOR_FILES[0], vector_lines(rules.vectors(language))
