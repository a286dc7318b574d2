"""Statements that do not fit the file's present choices. Each waits in its place, as a comment."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from yoromeki.diagnostics import InputError, Source
from yoromeki.settle.draft import Draft
from yoromeki.settle.editing import set_aside
from yoromeki.spelling import LINE_BREAK, lined
from yoromeki.syntax import tree
from yoromeki.syntax.parser import parse

_FIRST, _FURTHER = "#~off ", "#~    "
_RESTING = re.compile(rf"^[^\S\n]*({_FIRST}.*(?:\n#~(?!off ).*)*)", re.MULTILINE)
_PREFIX = re.compile(rf"(^|{LINE_BREAK.pattern})(?:{_FIRST}|#~ {{0,4}})")


class Resting(NamedTuple):
    what: tree.Member | tree.Option
    start: int
    end: int
    text: str  # as it was


def resting(draft: Draft) -> Iterator[Resting]:
    """A comment that only looks like one is passed over."""
    for found in _RESTING.finditer(lined(draft.text)):
        text = _PREFIX.sub(r"\1", draft.text[slice(*found.span(1))])
        try:
            statements = parse(Source("", f'ruleset ""\n{text}')).statements
        except InputError:
            continue
        if len(statements) == 1:
            yield Resting(statements[0], *found.span(1), text)


def at_rest(line: str) -> str:
    return _FIRST + line


def rested(draft: Draft, start: int, end: int) -> Draft:
    shares_its_line = lined(draft.text)[:start].rpartition("\n")[2].strip()
    return set_aside(draft, start, end, "\n" * bool(shares_its_line) + _FIRST, _FURTHER)


def woken(draft: Draft, *some: Resting) -> Draft:
    text = draft.text
    for one in sorted(some, key=lambda one: -one.start):
        text = text[: one.start] + one.text + text[one.end :]
    return replace(draft, text=text)
