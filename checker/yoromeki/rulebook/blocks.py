"""A document before its language and its format are chosen. Each `object` is words: see `Speller`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from yoromeki.messages import Series
from yoromeki.rulebook.words import Link, Sentences, said


@dataclass(eq=False)
class Entry:
    """A rule, a value or a note, with all that must be read beside its sentence."""

    link: Link
    sentences: list[object]
    mark: Literal["", "ruling", "note"] = ""
    value: object = None
    reading: object = ""  # empty in a language in which it stands in for the sentence
    terms: list["Entry"] = field(default_factory=list)
    is_about_winning: bool = False
    beaten_by: list["Entry"] = field(default_factory=list)
    suspended_by: list["Entry"] = field(default_factory=list)
    clashes_with: list["Entry"] = field(default_factory=list)  # in a draft

    @property
    def heading(self) -> object:
        name = self.link.words
        return name if self.value is None else said("labelled", label=name, value=self.value)

    def exceptions(self, *, in_full: bool) -> Iterator[tuple[object, object]]:
        """Each line's label and words. In full, a suspension says when it holds."""
        named = {
            "clashes_with": self.clashes_with,
            "beaten_by" if self.is_about_winning else "excepted_by": self.beaten_by,
            "suspended_by": [] if in_full else self.suspended_by,
        }
        linked = {key: Series((one.link for one in some), plain=True) for key, some in named.items() if some}
        yield from ((said(key), links) for key, links in linked.items())
        for one in self.suspended_by if in_full else ():
            words = said("rule_and_sentence", rule=one.link, sentence=Sentences(one.sentences))
            yield said("suspended_by"), words


class Entries(NamedTuple):
    """Brief ones repeat an entry that stands in full elsewhere, and only name their exceptions."""

    entries: Sequence[Entry]
    brief: bool = False


class Paragraph(NamedTuple):
    words: object
    quiet: bool = False


class Items(NamedTuple):
    items: Sequence[tuple[object, object]]  # each with its label, or None
    numbered: bool = False


class Facts(NamedTuple):
    facts: Sequence[tuple[object, object]]


class Figure(NamedTuple):
    """A trick, in playing order."""

    title: object
    setting: object
    cards: Sequence[int]
    winner: int
    reason: object
    players: Sequence[object] = ()  # who played each card


class Figures(NamedTuple):
    figures: Sequence[Figure]


class Step(NamedTuple):
    """Part of a ladder, from its strongest card down. With `any_suit`, only the cards' ranks are meant."""

    column: int  # the same in every ladder that has such a step
    label: object
    cards: Sequence[int]
    any_suit: bool = False


class Ladders(NamedTuple):
    ladders: Sequence[tuple[object, Sequence[Step]]]  # each with its heading, or None
    columns: int


class Table(NamedTuple):
    """`groups` are headings above the columns' own, each with the number of columns that it spans."""

    style: Literal["numbers", "words"]
    columns: Sequence[object]
    rows: Sequence[Sequence[object]]
    groups: Sequence[tuple[object, int]] = ()


class Control(NamedTuple):
    """One of the judge's inputs. Its `kind` is buttons, list, or lists for several choices at once."""

    name: str
    label: object
    kind: str
    choices: Sequence[tuple[int, object]]
    start: int


class Judge(NamedTuple):
    script: str
    players: int
    deck: int
    controls: Sequence[Control]
    deciding: Sequence[Entry]  # in the order in which the script numbers them
    suspending: Sequence[Entry]


class Section(NamedTuple):
    anchor: str
    title: object
    blocks: Sequence["Block"]


Block = Section | Paragraph | Items | Facts | Entries | Figures | Ladders | Table | Judge


class Document(NamedTuple):
    kind: Literal["book", "sheet"]
    title: object
    opening: Sequence[Block]
    sections: Sequence[Section]
    is_draft: bool
