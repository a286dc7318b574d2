"""Places in a user's text, and what is wrong there."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from yoromeki.messages import Speakable, Text
from yoromeki.spelling import closest, fold_in_place, is_invisible, lined

_MOST_SHOWN = 20
_WIDEST_EXCERPT = 120
# Passes over quoted text and comments. A NUL stands for each invisible character.
_SPLIT_WORD = r'"(?:\\.|[^"\\])*+"?|[“「『][^”」』]*+|#.*|((?<=[\w♠-♧])\0++(?=\w)|(?<=[-<>=!])\0++(?=[=>]))'


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    text: str
    path: Path | None = None
    shipped: bool = False

    @cached_property
    def lined(self) -> str:
        """The text in which to look for lines."""
        return lined(self.text)


class Span(NamedTuple):
    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.source.lined.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.source.lined.rfind("\n", 0, self.start)

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def to(self, last: "Span") -> "Span":
        return Span(self.source, self.start, last.end)

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}"


class Problem(NamedTuple):
    message: Speakable
    span: Span | None = None
    help: Speakable | None = None

    def say(self, language: str) -> str:
        lines = [Text("words.error", message=self.message).say(language)]
        if self.span:
            lines += [f"  --> {self.span}:{self.span.column}", *_excerpt(self.span)]
        if self.help:
            lines.append("  " + Text("words.help", help=self.help).say(language))
        return "\n".join(map(printable, lines))


class InputError(Exception):
    """The user's input is at fault. Any other exception is the product's."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def say(self, language: str) -> str:
        shown = [problem.say(language) for problem in self.problems[:_MOST_SHOWN]]
        if len(self.problems) > _MOST_SHOWN:
            shown.append(Text("words.more_errors").say(language))
        return "\n\n".join(shown)

    def __str__(self) -> str:
        return self.say("en")


class LimitError(InputError):
    """Ends the run at once: going on to look for more errors would be slow."""


def refusal(
    key: str, span: Span | None = None, help: Speakable | None = None, **fields: object
) -> InputError:
    return InputError(Problem(Text(key, **fields), span, help))


def suggestion(word: str, known: Iterable[str]) -> Text | None:
    meant = closest(word, known)
    return Text("words.did_you_mean", name=meant) if meant else None


def invisible(source: Source, offset: int) -> Problem:
    character = source.text[offset]
    words = Text("errors.invisible", code=f"U+{ord(character):04X}", name=unicodedata.name(character, "?"))
    return Problem(words, Span(source, offset, offset + 1), Text("errors.invisible_help"))


def at_its_root(problem: Problem) -> Problem:
    """Where an invisible character cuts a word in two, any other message about that line would mislead."""
    if not (span := problem.span):
        return problem
    start = span.start - span.column + 1
    line = span.source.lined[start:].partition("\n")[0]
    if line.isascii():
        return problem
    pairs = zip(line, fold_in_place(line), strict=True)
    marked = "".join("\0" if folded == " " and is_invisible(typed) else folded for typed, folded in pairs)
    cuts = (start + found.start(1) for found in re.finditer(_SPLIT_WORD, marked) if found[1])
    return next((invisible(span.source, cut) for cut in cuts if span.source.text[cut] != "\0"), problem)


class Problems:
    """Gathers errors, so that one run reports several. Each `with` block may fail on its own."""

    def __init__(self) -> None:
        self._found: list[Problem] = []

    def __enter__(self) -> None:
        if len(self._found) > _MOST_SHOWN:
            self.finish()

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if not isinstance(error, InputError) or isinstance(error, LimitError):
            return False
        self._found += error.problems
        return True

    def finish(self) -> None:
        if self._found:
            found = map(at_its_root, self._found)
            distinct = {(problem.span, problem.message.say("en")): problem for problem in found}
            raise InputError(*sorted(distinct.values(), key=_position))


def _position(problem: Problem) -> tuple[str, int]:
    return (problem.span.source.name, problem.span.start) if problem.span else ("", 0)


def printable(text: str) -> str:
    """A user's text with nothing left in it that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join("?" if unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") else char for char in text)


def _excerpt(span: Span) -> list[str]:
    from rich.cells import cell_len

    text = span.source.lined
    line_start = span.start - span.column + 1
    line_end = text.find("\n", span.start) % (len(text) + 1)
    is_long = line_end - line_start > _WIDEST_EXCERPT
    first = max(line_start, span.start - _WIDEST_EXCERPT // 2) if is_long else line_start
    last = min(line_end, first + _WIDEST_EXCERPT)
    cuts = pairwise((first, span.start, min(span.end, last), last))
    before, marked, after = (printable(text[start:end].replace("\t", "    ")) for start, end in cuts)
    number = str(span.line)
    return [
        f"  {number} | {before}{marked}{after}".rstrip(),
        f"  {' ' * len(number)} | {' ' * cell_len(before)}{'^' * max(1, cell_len(marked))}",
    ]
