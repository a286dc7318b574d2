"""One proof, comparison or build, in a process of its own: a job on standard input, its result on output."""

import json
import sys
from dataclasses import replace

from yoromeki import api
from yoromeki.check.findings import Finding
from yoromeki.diagnostics import InputError
from yoromeki.limits import deep
from yoromeki.messages import Text
from yoromeki.model.choices import choose
from yoromeki.model.load import load_shipped
from yoromeki.protocol.adapter import Json
from yoromeki.settle.draft import Draft
from yoromeki.settle.questions import carried_over, games_of, question_of
from yoromeki.workbench.scenes import lines_view, question_view
from yoromeki.workbench.views import errors_view, place
from yoromeki.workbench.workspace import Workspace

# Trying a question's answers takes a moment, and the player sees one question at a time.
_MOST_ASKED = 6


def _verdict(draft: Draft, rules: api.Rules, job: Json) -> Json:
    """After an answer, the games of the other findings may show at once that more is to be settled."""
    if findings := carried_over(draft, job["games"]):
        return _questions(draft, findings)
    report, language = rules.check(timeout=job["seconds"]), draft.language
    warnings = [
        {"words": one.message.say(language), **place(one.span, draft.text)} for one in report.warnings
    ]
    if report.findings:
        return _questions(draft, report.findings) | {"warnings": warnings}
    lines = lines_view(replace(report, warnings=[]).lines(), language)
    return {"verdict": report.verdict, "lines": lines, "warnings": warnings}


def _questions(draft: Draft, findings: list[Finding]) -> Json:
    questions = [question_view(draft, question_of(draft, one)) for one in findings[:_MOST_ASKED]]
    return {
        "verdict": "findings",
        "count": len(findings),
        "questions": questions,
        "games": games_of(findings),
    }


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


@deep()
def work(job: Json) -> Json:
    draft = Workspace(*job["workspace"]).draft(job["text"], job["language"])
    try:
        rules = api.Rules(draft.loaded, draft.choice)
        if job["kind"] == "check":
            return _verdict(draft, rules, job)
        if job["kind"] == "compare":
            house = load_shipped(job["house"])
            comparison = rules.diff(api.Rules(house, choose(house.model)), timeout=job["seconds"])
            return {"verdict": comparison.verdict, "lines": lines_view(comparison.lines(), draft.language)}
        rules.check(timeout=job["seconds"])
        if job["kind"] == "preview":
            return {"book": rules.rulebook("html", draft.language, draft=True)}
        name, text = _download(rules, job["kind"], draft.language)
        return {"name": name, "text": text}
    except api.NotProved:
        return {"errors": [{"message": Text("web.prove_first").say(draft.language)}]}
    except InputError as error:
        return errors_view(error, draft.text, draft.language)


if __name__ == "__main__":
    print(json.dumps(work(json.loads(sys.stdin.buffer.read()))))
