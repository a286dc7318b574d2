"""What a check reports."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from yoromeki.diagnostics import Span
from yoromeki.flow.system import System
from yoromeki.messages import Speakable, spoken
from yoromeki.model.choices import Choice, base_value
from yoromeki.model.definitions import Definition, Key, Model
from yoromeki.report.observation import Words
from yoromeki.report.wording import label
from yoromeki.runtime.records import Record
from yoromeki.runtime.troubles import Trouble

FORMAT = 1


def span_json(span: Span) -> dict[str, Any]:
    return {"file": span.source.name, "line": span.line, "column": span.column}


def chosen_options(model: Model, choice: Choice) -> list[str]:
    return [key.name for key in model.options if key in choice.options and model.is_visible(key)]


def chosen_settings(model: Model, choice: Choice) -> dict[str, int]:
    """Those that differ from their defaults, or from what a file sets."""
    plain = Choice(frozenset(), {})
    values = {key: base_value(model, choice, key) for key in model.settings if model.is_visible(key)}
    usual = {key: {model.settings[key].default, base_value(model, plain, key)} for key in values}
    return {key.name: value for key, value in values.items() if usual[key] != {value}}


def choice_json(model: Model, choice: Choice) -> dict[str, Any]:
    return {"use": chosen_options(model, choice), "set": chosen_settings(model, choice)}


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
    details: tuple[Words, ...] = ()  # why, or a position that shows it
    help: Speakable | None = None
    record: Record | None = None  # of the game that has that position

    def to_json(self, language: str) -> dict[str, Any]:
        where, message = span_json(self.span), self.message.say(language)
        result: dict[str, Any] = {
            "kind": self.kind,
            "rules": list(self.names),
            "span": where,
            "message": message,
        }
        result |= {"details": [spoken(one, language) for one in self.details]} if self.details else {}
        return result | ({"game": self.record.to_json()} if self.record else {})


class Open(NamedTuple):
    """Neither proved nor shown in a game."""

    question: Key
    kind: str | None = None
    named: tuple[Definition, ...] = ()
    fix: str | None = None  # a line that closes it

    def to_json(self) -> dict[str, Any]:
        rules = [one.name for one in self.named]
        return {"question": self.question.name, "kind": self.kind, "rules": rules, "fix": self.fix}
