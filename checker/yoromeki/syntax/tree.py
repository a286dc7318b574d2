"""A rule file as it was written. No name is resolved yet."""

from typing import NamedTuple

from yoromeki.diagnostics import Span


class Name(NamedTuple):
    text: str  # folded
    span: Span


class Number(NamedTuple):
    value: int
    span: Span


class Term(NamedTuple):
    """An expression. `form` is an operator or a kind of leaf, and `word` is the name in it, if any."""

    form: str
    span: Span
    parts: tuple["Term", ...] = ()
    word: Name | None = None
    depth: int = 1


class Prose(NamedTuple):
    title: str = ""
    en: str = ""
    ja: str = ""
    source: str = ""
    english_title: str = ""  # where two are given
    is_default: bool = False  # it goes without saying

    def only(self, language: str) -> str:
        return (self.ja if language == "ja" else self.en).strip()

    def say(self, language: str) -> str:
        """The sentence in this language, or else in the other."""
        return (self.ja or self.en) if language == "ja" else (self.en or self.ja)

    @property
    def texts(self) -> tuple[str, ...]:
        return self.title, self.english_title, self.en, self.ja, self.source


class Claim(NamedTuple):
    """What a rule says: wins, cannot_win, answer, may, must, must_not, suspends, priority or drop."""

    form: str
    span: Span
    topic: Name | None = None  # the question, the verb, or the higher rule of a priority
    subject: Term | None = None
    condition: Term | None = None
    targets: tuple[Name, ...] = ()
    if_possible: bool = False


class Rule(NamedTuple):
    name: Name
    prose: Prose
    claim: Claim
    overrides: tuple[Name, ...]
    yields_to: tuple[Name, ...]
    is_ruling: bool
    replaces: bool


class Let(NamedTuple):
    name: Name
    prose: Prose
    value: Term
    replaces: bool


class Setting(NamedTuple):
    name: Name
    prose: Prose
    low: Number
    high: Number
    default: Number
    varied: bool
    replaces: bool


class Question(NamedTuple):
    name: Name
    prose: Prose
    type: Name


class Announced(NamedTuple):
    kind: Name | None
    speaker: Name
    relation: Name | None
    phase: Name | None


class Declaration(NamedTuple):
    name: Name
    prose: Prose
    announced: Announced | None


class Promise(NamedTuple):
    name: Name
    prose: Prose
    always: bool
    condition: Term


class Waive(NamedTuple):
    name: Name
    prose: Prose


class Note(NamedTuple):
    name: Name
    prose: Prose
    question: Name | None


class Use(NamedTuple):
    options: tuple[Name, ...]


class Set(NamedTuple):
    assignments: tuple[tuple[Name, Number | Term], ...]  # a term is refused once names are known


class Drop(NamedTuple):
    span: Span
    targets: tuple[Name, ...]
    of_options: bool


class Given(NamedTuple):
    name: Name
    values: tuple[Term, ...]


class Case(NamedTuple):
    span: Span
    givens: tuple[Given, ...]
    table: tuple[Term, ...]
    expected: Term


class Example(NamedTuple):
    span: Span
    prose: Prose
    choices: tuple[Use | Set, ...]
    cases: tuple[Case, ...]


class Need(NamedTuple):
    """An option, or a setting compared with a number."""

    name: Name
    comparison: str
    value: int


class Requires(NamedTuple):
    needs: tuple[tuple[Need, ...], ...]  # each holds alternatives


class Excludes(NamedTuple):
    options: tuple[Name, ...]


Member = Use | Set | Rule | Let | Setting | Question | Declaration | Drop | Promise | Waive | Note | Example


class Option(NamedTuple):
    name: Name
    prose: Prose
    needs: tuple[tuple[Need, ...], ...]
    excludes: tuple[Name, ...]
    members: tuple[Member, ...]


class Header(NamedTuple):
    span: Span
    prose: Prose
    parent: Name | None
    japanese_title: str


class File(NamedTuple):
    header: Header
    statements: tuple[Member | Option, ...]
    words: int
