"""The parts of a rule set, with every name resolved and every expression typed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

from yoromeki.diagnostics import Source, Span
from yoromeki.model.vocabulary import (
    EVERY_BID_CAN_BE_WON,
    QUESTIONS,
    TALLIES,
    Facets,
    PhaseName,
    Speaker,
    Type,
)
from yoromeki.syntax.tree import Prose


@dataclass(frozen=True, eq=False)
class Key:
    """The identity of something named. Two files may use one name for two things."""

    kind: str  # rule, value, question, setting, option, declaration or promise
    name: str
    level: int = -1  # which file declares it: 0 is the first, and -1 the language itself
    option: "Key | None" = None  # the option that it is declared in
    number: int = 0  # among those of its kind that lack a display name in some language

    @property
    def is_built_in(self) -> bool:
        """A file may give its own question the name of one of the game's."""
        return self.level < 0

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}>"


GAME_QUESTIONS = {name: Key("question", name) for name in QUESTIONS}
WINNER = GAME_QUESTIONS["winner"]
WINNABLE = Key("promise", EVERY_BID_CAN_BE_WON)


@dataclass(frozen=True, eq=False)
class Node:
    """A typed expression."""

    op: str
    type: Type
    span: Span
    args: tuple["Node", ...] = ()
    key: Key | None = None
    value: int = 0

    def walk(self) -> Iterator["Node"]:
        yield self
        for argument in self.args:
            yield from argument.walk()


@dataclass(frozen=True, eq=False)
class Definition:
    """One statement about a key: its declaration, or a replacement of it."""

    key: Key
    span: Span
    prose: Prose
    level: int
    option: Key | None  # the option that the statement stands in
    replaces: bool

    @property
    def name(self) -> str:
        return self.key.name


class Claim(NamedTuple):
    form: str  # wins, cannot_win, answer, may, must, must_not, suspends, priority or drop
    question: Key | None = None
    verb: str = ""
    subject: Node | None = None
    condition: Node | None = None
    targets: tuple[Key, ...] = ()  # the rules it acts on, or the declaration it speaks of
    if_possible: bool = False


@dataclass(frozen=True, eq=False)
class Rule(Definition):
    claim: Claim
    is_ruling: bool


@dataclass(frozen=True, eq=False)
class Let(Definition):
    value: Node


@dataclass(frozen=True, eq=False)
class Setting(Definition):
    low: int
    high: int
    default: int
    varied: bool


@dataclass(frozen=True, eq=False)
class Assignment(Definition):
    value: int


@dataclass(frozen=True, eq=False)
class Promise(Definition):
    always: bool
    condition: Node


@dataclass(frozen=True, eq=False)
class Announcement(Definition):
    """A declaration that has a phase of its own."""

    kind: Type  # of its value. Without one, it is a yes or a no.
    speaker: Speaker
    beside: tuple[bool, PhaseName] | None  # after or before that phase, unless `phases` lists it


class Need(NamedTuple):
    key: Key  # an option, or a setting with a comparison
    comparison: str
    value: int


@dataclass(frozen=True, eq=False)
class Option(Definition):
    needs: tuple[tuple[Need, ...], ...]  # each holds alternatives
    excludes: tuple[Key, ...]
    brings: tuple[Key, ...]  # switched on by a `use` inside it


class Switch(NamedTuple):
    """A `use` or a `drop option` outside any option."""

    option: Key
    on: bool
    span: Span


class Priority(NamedTuple):
    higher: Key
    lower: Key
    span: Span
    option: Key | None = None  # a rule's own rank holds even while it is off, but not a replacement's


class Note(NamedTuple):
    name: str
    span: Span
    prose: Prose
    option: Key | None
    question: Key | None


class Case(NamedTuple):
    span: Span
    givens: tuple[tuple[str, int | Key, Span], ...]
    table: tuple[int, ...]
    expected: Node


class Example(NamedTuple):
    span: Span
    prose: Prose
    option: Key | None
    use: tuple[Key, ...]
    assignments: tuple[Assignment, ...]
    cases: tuple[Case, ...]


D = TypeVar("D", bound=Definition)


def current(definitions: Sequence[D]) -> list[D]:
    """Of the statements about one key, those that no later file has put aside for good."""
    settled = max((one.level for one in definitions if one.replaces and not one.option), default=-1)
    return [
        one
        for one in definitions
        if (one.level >= settled if one.replaces and not one.option else one.replaces or settled < 0)
    ]


def by_key(definitions: Sequence[D]) -> dict[Key, list[D]]:
    """The current statements about each key. Sorted by name, so that the order of lines never matters."""
    grouped: dict[Key, list[D]] = {}
    for one in sorted(definitions, key=lambda one: (one.name, one.level, getattr(one.option, "name", ""))):
        grouped.setdefault(one.key, []).append(one)
    return {key: current(group) for key, group in grouped.items()}


class Title(NamedTuple):
    en: str
    ja: str

    def say(self, language: str) -> str:
        return self.ja if language == "ja" else self.en


@dataclass(frozen=True, eq=False)
class Model:
    """A file together with all that it extends. Only the examples are the file's own."""

    source: Source
    span: Span
    prose: Prose
    parent: "Model | None"
    names: Mapping[str, Mapping[str, Key]]  # namespace -> name -> the nearest key
    types: Mapping[Key, Type]  # of values, questions and announcements
    rules: tuple[Rule, ...]
    lets: tuple[Let, ...]
    settings: Mapping[Key, Setting]
    assignments: tuple[Assignment, ...]
    options: Mapping[Key, Option]
    switches: tuple[Switch, ...]
    priorities: tuple[Priority, ...]
    questions: tuple[Definition, ...]
    declarations: tuple[Definition, ...]  # those that go with a card, and the announcements
    promises: tuple[Promise, ...]
    waivers: tuple[Definition, ...]
    notes: tuple[Note, ...]
    examples: tuple[Example, ...]
    japanese_title: str

    @property
    def title(self) -> str:
        return self.prose.title

    @property
    def name(self) -> "Title":
        return Title(self.title, self.japanese_title or self.title)

    @cached_property
    def lineage(self) -> tuple["Model", ...]:
        """From the first file to this one."""
        return (*self.parent.lineage, self) if self.parent else (self,)

    def game_value(self, name: str) -> Key:
        return self.lineage[0].names["value"][name]

    def is_visible(self, key: Key) -> bool:
        return self.names[key.kind].get(key.name) is key

    @cached_property
    def versions(self) -> dict[Key, list[Rule]]:
        return by_key(self.rules)

    @cached_property
    def announcements(self) -> dict[Key, Announcement]:
        return {one.key: one for one in self.declarations if isinstance(one, Announcement)}

    def phase_number(self, announcement: Key) -> int:
        return len(PhaseName) + [*self.announcements].index(announcement)

    def announced_by(self, claim: Claim) -> Announcement | None:
        """The announcement that a rule allows or forbids."""
        return self.announcements.get(claim.targets[0]) if claim.verb and claim.targets else None

    @cached_property
    def values(self) -> dict[Key, list[Let]]:
        return by_key(self.lets)

    def expressions(self) -> Iterator[tuple[Definition, Node]]:
        """Each that stands in a current rule, value or promise, whatever the order of the lines."""
        for rule in (rule for versions in self.versions.values() for rule in versions):
            yield from ((rule, node) for node in (rule.claim.subject, rule.claim.condition) if node)
        yield from ((let, let.value) for versions in self.values.values() for let in versions)
        for promise in sorted(self.promises, key=lambda one: (one.name, one.level)):
            yield promise, promise.condition

    @cached_property
    def count_names(self) -> dict[Node, str]:
        """Each count over bids or tricks goes by its definition's name, since requests give it as a field."""
        written = [(one.name, node) for one, node in self.expressions()]
        written += [("example", case.expected) for example in self.examples for case in example.cases]
        names: dict[Node, str] = {}
        so_far: Counter[str] = Counter()
        for owner, node in ((owner, part) for owner, whole in written for part in whole.walk()):
            if node.op in TALLIES:
                so_far[owner] += 1
                names[node] = f"{node.op}_{so_far[owner]}_in_{owner}"
        return names

    @cached_property
    def answering(self) -> dict[Key, list[Rule]]:
        """The rules of each question."""
        grouped: dict[Key, list[Rule]] = {}
        for rule in (rule for group in self.versions.values() for rule in group):
            if rule.claim.question:
                grouped.setdefault(rule.claim.question, []).append(rule)
        return grouped

    @cached_property
    def _acting(self) -> dict[tuple[str, Key], list[Rule]]:
        grouped: dict[tuple[str, Key], list[Rule]] = {}
        for rule in (rule for group in self.versions.values() for rule in group):
            for target in rule.claim.targets:
                grouped.setdefault((rule.claim.form, target), []).append(rule)
        return grouped

    def acting_on(self, target: Key, form: str) -> list[Rule]:
        """The rules that suspend, or that drop, this one."""
        return self._acting.get((form, target), [])

    def is_dropped_for_good(self, rule: Rule) -> bool:
        return any(not one.option and one.level >= rule.level for one in self.acting_on(rule.key, "drop"))

    @cached_property
    def just_above(self) -> dict[Key, list[Priority]]:
        grouped: dict[Key, list[Priority]] = {}
        for priority in sorted(self.priorities, key=lambda one: (one.higher.name, one.higher.level)):
            grouped.setdefault(priority.lower, []).append(priority)
        return grouped


class Analysis(NamedTuple):
    """What the definitions read from one another."""

    needs: Mapping[Node, Facets]  # of each promise's condition and each example's expectation
    # For a value, a setting or a file's own question: the game question that reads it.
    first_asked: Mapping[Key, str]
