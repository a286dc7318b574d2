"""What a comparison reports, as JSON and for a reader."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from yoromeki.check.findings import FORMAT, choice_json, span_json
from yoromeki.check.reporting import choice_words
from yoromeki.flow.system import System
from yoromeki.limits import deep
from yoromeki.messages import Text, quoted, spoken
from yoromeki.model.definitions import Definition
from yoromeki.model.vocabulary import GAME_VALUES, QUESTIONS
from yoromeki.report.observation import Words
from yoromeki.report.page import Line, render
from yoromeki.runtime.records import Record

_SIDES = ("A", "B")
_IN_ORDER = [*GAME_VALUES, *QUESTIONS]


def _topic(question: str) -> Text:
    if question in GAME_VALUES:
        return Text(f"diff.{question}")
    return Text(f"questions.{question}") if question in QUESTIONS else Text("diff.about", name=question)


class Statement(NamedTuple):
    words: Words
    rule: Definition | None = None


class Stance(NamedTuple):
    """One rule set's part in a difference."""

    rules: tuple[Definition, ...]
    trouble: str | None
    statements: tuple[Statement, ...]

    def to_json(self, language: str) -> dict[str, Any]:
        return {
            "rules": [one.name for one in self.rules],
            "spans": [span_json(one.span) for one in self.rules],
            "trouble": self.trouble,
            "says": [spoken(one.words, language) for one in self.statements],
        }


@dataclass(frozen=True)
class Difference:
    question: str
    scene: tuple[Words, ...]
    stances: tuple[Stance, Stance]
    record: Record | None
    share: float | None  # of the random games, if any were played

    @property
    def rules(self) -> list[str]:
        return [one.name for stance in self.stances for one in stance.rules]

    @property
    def place_in_play(self) -> int:
        return _IN_ORDER.index(self.question) if self.question in _IN_ORDER else len(_IN_ORDER)

    def to_json(self, language: str = "en") -> dict[str, Any]:
        return {
            "question": self.question,
            "rules": self.rules,
            "a": self.stances[0].to_json(language),
            "b": self.stances[1].to_json(language),
            "share": None if self.share is None else round(self.share, 4),
            "message": _topic(self.question).say(language),
            "position": [spoken(words, language) for words in self.scene],
            "game": self.record.to_json() if self.record else None,
        }

    def lines(self) -> Iterator[Line]:
        topic = _topic(self.question)
        if self.share is not None:
            key = "every_game" if self.share == 1 else "some_games" if self.share >= 0.01 else "few_games"
            topic = Text(f"diff.{key}", topic=topic, percent=min(round(100 * self.share), 99))
        yield Line(topic, tone="heading")
        yield from (Line(words, 2) for words in self.scene)
        for name, stance in zip(_SIDES, self.stances, strict=True):
            for index, (words, rule) in enumerate(stance.statements):
                said = Text("diff.more" if index else "diff.side", side=name, words=words)
                yield Line(said, 2, place=rule.span if rule else None)
        yield Line()


class Unsettled(NamedTuple):
    """Neither proved the same nor shown to differ. Without rules, it is all of the question."""

    question: str
    rules: tuple[tuple[Definition, ...], ...] = ()

    @property
    def names(self) -> list[str]:
        return [one.name for side in self.rules for one in side]

    def words(self) -> Words:
        topic = _topic(self.question)
        rules = quoted(dict.fromkeys(self.names))
        return Text("diff.open_rules", topic=topic, rules=rules) if self.names else topic


@dataclass(frozen=True)
class Comparison:
    a: System
    b: System
    differences: list[Difference]
    beyond: list[Difference]  # met by random play only after another difference, so no game shows both sides
    open: list[Unsettled]
    games: int  # how many were played at random

    @property
    def verdict(self) -> str:
        return "different" if self.differences else "undecided" if self.open else "same"

    @deep()
    def to_json(self, language: str = "en") -> dict[str, Any]:
        a, b = ({"title": one.model.title, **choice_json(one.model, one.choice)} for one in (self.a, self.b))
        return {
            "format": FORMAT,
            "verdict": self.verdict,
            "a": a,
            "b": b,
            "games": self.games,
            "differences": [one.to_json(language) for one in self.differences],
            "beyond": [one.to_json(language) for one in self.beyond],
            "open": [{"question": one.question, "rules": one.names} for one in self.open],
        }

    def text(self, language: str = "en") -> str:
        return render(self.lines(), language)

    def lines(self) -> Iterator[Line]:
        for name, system in zip(_SIDES, (self.a, self.b), strict=True):
            use, settings = choice_json(system.model, system.choice).values()
            key = "diff.title_with" if use or settings else "diff.title"
            yield Line(Text(key, side=name, title=system.model.name, choice=choice_words(use, settings)))
        yield Line()
        for difference in self.differences:
            yield from difference.lines()
        if self.beyond:
            yield from (Line(Text("diff.beyond"), tone="caution"), Line())
        for difference in self.beyond:
            yield from difference.lines()
        yield from self.closing()

    def closing(self) -> Iterator[Line]:
        if self.open:
            yield Line(Text("diff.left_open" if self.differences else "diff.undecided"), tone="caution")
            yield from (Line(one.words(), 2) for one in self.open)
            yield Line(Text("words.help", help=Text("diff.undecided_help")), 2)
        if self.differences:
            listed = len(self.differences)
            count = Text("diff.one" if listed == 1 else "diff.several", count=listed)
            more = Text("diff.and_beyond", verdict=count, count=len(self.beyond)) if self.beyond else count
            yield Line(more, tone="bad")
            if self.games:
                yield Line(Text("diff.sampled", count=self.games), 2, "quiet")
        elif not self.open:
            yield Line(Text("diff.same"), tone="good")
