"""One proof, comparison or build, as plain values that can be sent to another process."""

from dataclasses import replace
from typing import NamedTuple

from yoromeki import api
from yoromeki.api.page.views import errors_view
from yoromeki.check.findings import Finding
from yoromeki.diagnostics import InputError
from yoromeki.limits import deep
from yoromeki.messages import Text
from yoromeki.model.choices import choose
from yoromeki.model.load import load_shipped
from yoromeki.protocol.adapter import Json
from yoromeki.settle.draft import Draft
from yoromeki.settle.questions import carried_over, games_of, question_of
from yoromeki.settle.scenes import lines_view, place, question_view
from yoromeki.settle.workspace import Workspace

KINDS = ("check", "compare", "preview", "book", "sheet", "python", "typescript", "vectors")
# Trying a question's answers takes a moment, and the player sees one question at a time.
_MOST_ASKED = 6


class Job(NamedTuple):
    kind: str
    workspace: Workspace
    text: str
    language: str
    games: list[object]  # of the last proof's findings
    house: str  # to compare with

    @deep()
    def run(self, seconds: float) -> Json:
        draft = self.workspace.draft(self.text, language := self.language)
        try:
            rules = api.Rules(draft.loaded, draft.choice)
            if self.kind == "check":
                return _verdict(draft, rules, self.games, seconds)
            if self.kind == "compare":
                house = load_shipped(self.house)
                comparison = rules.diff(api.Rules(house, choose(house.model)), timeout=seconds)
                return {"verdict": comparison.verdict, "lines": lines_view(comparison.lines(), language)}
            rules.check(timeout=seconds)
            if self.kind == "preview":
                return {"book": rules.rulebook("html", language, draft=True)}
            name, text = _download(rules, self.kind, language)
            return {"name": name, "text": text}
        except api.NotProved:
            return {"errors": [{"message": Text("web.prove_first").say(language)}]}
        except InputError as error:
            return errors_view(error, draft.text, language)


def _verdict(draft: Draft, rules: api.Rules, games: list[object], seconds: float) -> Json:
    """After an answer, the games of the other findings may show at once that more is to be settled."""
    if findings := carried_over(draft, games):
        return _questions(draft, findings)
    report, language = rules.check(timeout=seconds), draft.language
    warnings = [
        {"words": one.message.say(language), **place(one.span, draft.text)} for one in report.warnings
    ]
    if report.findings:
        return _questions(draft, report.findings) | {"warnings": warnings}
    lines = lines_view(replace(report, warnings=[]).lines(), language)
    return {"verdict": report.verdict, "lines": lines, "warnings": warnings}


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
    from yoromeki.vectors.harness import VECTORS_FILE, vector_lines

    return VECTORS_FILE, vector_lines(rules.vectors(language))
