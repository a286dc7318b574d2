"""What a check reports."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from yoromeki.diagnostics import Span
from yoromeki.files import MARK
from yoromeki.flow.system import System
from yoromeki.limits import deep
from yoromeki.messages import Speakable
from yoromeki.model.choices import Choice, base_value
from yoromeki.model.definitions import Definition, Key, Model
from yoromeki.report.page import Line, render
from yoromeki.report.wording import Words, label
from yoromeki.runtime.records import Record
from yoromeki.runtime.troubles import Trouble
from yoromeki.solve.search import Obligation
from yoromeki.solve.smt import unsatisfiable

FORMAT = 1


def span_json(span: Span) -> dict[str, Any]:
    return {"file": span.source.name, "line": span.line, "column": span.column}


def chosen_options(model: Model, choice: Choice) -> list[str]:
    return [key.name for key in model.options if key in choice.options and model.is_visible(key)]


def chosen_settings(model: Model, choice: Choice) -> dict[str, int]:
    """Those that differ from their defaults, or from what a file sets."""
    plain = Choice(frozenset(), {})
    values = {key: base_value(model, choice, key) for key in model.settings if model.is_visible(key)}
    return {
        key.name: value
        for key, value in values.items()
        if value != model.settings[key].default or value != base_value(model, plain, key)
    }


@dataclass(frozen=True)
class Finding:
    kind: str
    question: str
    named: tuple[Definition, ...]
    span: Span
    system: System  # with every option and setting fixed
    headline: Speakable
    scene: tuple[Words, ...]
    charges: tuple[tuple[Words, Span], ...]
    record: Record | None = None
    trouble: Trouble | None = None  # as a replay of the record meets it
    help: tuple[Words, ...] = ()
    fix: str | None = None  # the line that the help offers first

    @property
    def rules(self) -> list[str]:
        rivals = bool(self.trouble) and self.question == "definition"
        return [label(one) if rivals else one.name for one in self.named]

    @property
    def use(self) -> list[str]:
        return chosen_options(self.system.model, self.system.choice)

    @property
    def settings(self) -> dict[str, int]:
        return chosen_settings(self.system.model, self.system.choice)

    def to_json(self, language: str) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "question": self.question,
            "rules": self.rules,
            "use": self.use,
            "set": self.settings,
            "span": span_json(self.span),
            "spans": [span_json(one.span) for one in self.named],
            "message": self.headline.say(language),
            "fix": self.fix,
            "game": self.record.to_json() if self.record else None,
        }


class Caution(NamedTuple):
    """A warning: consistent, but surely not meant."""

    kind: str
    names: tuple[str, ...]
    span: Span
    message: Speakable

    def to_json(self, language: str) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "rules": list(self.names),
            "span": span_json(self.span),
            "message": self.message.say(language),
        }


class Open(NamedTuple):
    """Neither proved nor shown in a game."""

    question: Key
    kind: str | None = None
    named: tuple[Definition, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {"question": self.question.name, "kind": self.kind, "rules": [one.name for one in self.named]}


@dataclass
class Report:
    model: Model
    choice: Choice
    combinations: int = 0
    findings: list[Finding] = field(default_factory=list)
    warnings: list[Caution] = field(default_factory=list)
    open: list[Open] = field(default_factory=list)
    questions: dict[Key, None] = field(default_factory=dict)  # those that the game asks, in order
    promises: Mapping[Key, None] = field(default_factory=dict)
    examples: int = 0
    obligations: list[Obligation] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        return "findings" if self.findings else "undecided" if self.open else "proved"

    def lines(self, *, everything: bool = False) -> Iterator[Line]:
        from yoromeki.check.reporting import report_lines

        return report_lines(self, everything=everything)

    def text(self, language: str = "en") -> str:
        return render(self.lines(everything=True), language)

    def smt_files(self) -> dict[str, str]:
        """Each question that z3 answered with "no such position", as a script for any solver."""
        return {
            f"{index:04}_{one.at.name.lower()}.smt2": unsatisfiable(
                one.assertions, f"{MARK}. Step: {one.at.name.lower()}."
            )
            for index, one in enumerate(self.obligations, 1)
        }

    @deep()
    def to_json(self, language: str = "en") -> dict[str, Any]:
        result = {
            "format": FORMAT,
            "verdict": self.verdict,
            "combinations": self.combinations,
            "use": chosen_options(self.model, self.choice),
            "set": chosen_settings(self.model, self.choice),
            "findings": [finding.to_json(language) for finding in self.findings],
            "warnings": [warning.to_json(language) for warning in self.warnings],
            "open": [one.to_json() for one in self.open],
        }
        if self.verdict == "proved":
            result["proved"] = {
                "questions": [key.name for key in self.questions],
                "promises": [key.name for key in self.promises],
                "examples": self.examples,
            }
        return result
