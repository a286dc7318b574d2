"""The commands' messages as a player is to read them: display names, seats from 1, and no code."""

import copy
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from yoromeki.check.reporting import Report, report_lines
from yoromeki.messages import Series, Text, catalogue, spoken
from yoromeki.model.definitions import WINNABLE, Definition, Model
from yoromeki.model.titles import Name, title_of
from yoromeki.protocol.adapter import Json
from yoromeki.report.page import Line
from yoromeki.report.wording import Code, Named

_NAME_FIELD = re.compile(r"`\{(\w+)\}`")
# The word by which a program, or the manual, knows a verdict or a finding.
_CODE_WORD = re.compile(
    r"（[a-z]+）|^(?:conflict|tie|gap|stuck|broken|unwinnable|proved|undecided|same|different): "
)
_BESIDE_A_QUOTE = re.compile(r"(?<=」) |(?<!:) (?=「)")


class Plain:
    def __init__(self, language: str, *models: Model, sides: Mapping[str, str] = {}) -> None:
        """`sides` names the rule sets of a comparison."""
        self.language, self._sides = language, sides
        self._titles: dict[str, Name] = {}
        for model in models[::-1]:
            values: Iterable[Definition] = (
                *model.lets,
                *model.questions,
                *model.promises,
                *model.declarations,
            )
            named = (*values, *model.settings.values(), *model.options.values(), *model.rules)
            self._titles |= {
                one.name: title_of(one) for one in named if one.prose.title or one.name not in self._titles
            }

    def __call__(self, words: object) -> str:
        match words:
            case Text():
                return self._text(words)
            case Series():
                reworded = copy.copy(words)
                reworded.things = tuple(map(self, words.things))
                return reworded.say(self.language)
            case Named():
                return self._title(words.name)
            case Code():
                return Text("web.as_in_the_file").say(self.language)
            case str() if re.fullmatch(r"`\w+`", words):
                return self._title(words[1:-1])
        return spoken(words, self.language)

    def lines(self, lines: Iterable[Line]) -> list[Json]:
        return [{"words": self(one.words), "indent": one.indent, "tone": one.tone} for one in lines]

    def _title(self, name: str) -> str:
        quoted = Text("settle.quoted", title=self._titles.get(name, Name(name)))
        return (Text("settle.winnable") if name == WINNABLE.name else quoted).say(self.language)

    def _text(self, text: Text) -> str:
        area, entry = text.key.split(".", 1)
        template = catalogue("plain").get(f"{area}_{entry}", catalogue(area)[entry])[self.language]
        fields = {name: self(value) for name, value in text.fields.items()}
        fields |= {name: self._title(fields[name]) for name in _NAME_FIELD.findall(template)}
        for name in {"seat", "seats"} & fields.keys():
            fields[name] = re.sub(r"\d+", lambda seat: str(int(seat[0]) + 1), fields[name])
        if "side" in fields:
            fields["side"] = self._sides.get(fields["side"], fields["side"])
        said = _CODE_WORD.sub("", _NAME_FIELD.sub(r"{\1}", template)).format(**fields)
        return _BESIDE_A_QUOTE.sub("", said) if self.language == "ja" else said


class _Reworded(NamedTuple):
    words: object
    model: Model

    def say(self, language: str) -> str:
        return Plain(language, self.model)(self.words)


class PlainReport(Report):
    """For the draft of a rulebook. The page asks questions where the command offers lines to add."""

    def lines(self, *, everything: bool = False) -> Iterator[Line]:
        report = replace(self, findings=[replace(one, help=()) for one in self.findings])
        lines = (one for one in report_lines(report, everything=everything) if one.words)
        return (one._replace(words=_Reworded(one.words, self.model)) for one in lines)
