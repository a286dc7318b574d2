"""Small edits to a rule file, which leave its comments and layout alone."""

import re
from bisect import bisect_left
from dataclasses import replace
from typing import NamedTuple

from yoromeki.diagnostics import Span
from yoromeki.settle.draft import Draft
from yoromeki.spelling import LINE_BREAK, lined
from yoromeki.syntax import tree
from yoromeki.syntax.grammar import words_of
from yoromeki.syntax.parser import parse

_REST_OF_LINE = re.compile(r"[^\S\n]*(?:[#＃].*)?$", re.MULTILINE)


class Statement(NamedTuple):
    what: tree.Member | tree.Option
    start: int
    end: int

    @property
    def items(self) -> list[tuple[tree.Name, Span]]:
        """Of a `use`, a `set` or a `drop option`: each name, with all that is said of it."""
        match self.what:
            case tree.Use(names) | tree.Drop(_, names, True):
                return [(name, name.span) for name in names]
            case tree.Set(assignments):
                return [(name, name.span.to(number.span)) for name, number in assignments]
        return []


class Layout:
    """Where each statement outside an option starts and ends."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.file = parse(draft.source)
        self._tokens = list(words_of(draft.source))
        firsts = [self._first_token(one) for one in self.file.statements]
        ends = [self._tokens[first - 1].end for first in (*firsts, len(self._tokens))]
        self.header_end = ends[0]
        spans = zip(self.file.statements, firsts, ends[1:], strict=True)
        self.statements = [Statement(one, self._tokens[first].start, end) for one, first, end in spans]

    def _index(self, offset: int) -> int:
        return bisect_left(self._tokens, offset, key=lambda token: token.start)

    def _first_token(self, statement: tree.Member | tree.Option) -> int:
        match statement:
            case tree.Use((name, *_)) | tree.Set(((name, _), *_)):
                return self._index(name.span.start) - 1
            case tree.Drop(span, _, of_options):
                return self._index(span.start) - 1 - of_options
            case tree.Example(span):
                return self._index(span.start) - 1
        assert not isinstance(statement, tree.Use | tree.Set)
        return self._index(statement.name.span.start) - 1 - getattr(statement, "replaces", False)

    def at(self, offset: int) -> Statement | None:
        return next((one for one in self.statements if one.start <= offset < one.end), None)

    def without_item(self, statement: Statement, item: Span) -> Draft:
        first, after = self._index(item.start), self._index(item.end)
        if len(statement.items) == 1:
            doomed = self._tokens[self._index(statement.start) : after]
        elif item.end < statement.end:
            doomed = self._tokens[first : after + 1]
        else:
            doomed = self._tokens[first - 1 : after]
        draft = self._draft
        for token in reversed(doomed):
            draft = cut(draft, token.start, token.end)
        return draft

    def with_line(self, line: str, after: int = 0) -> Draft:
        """With a `use`, `set` or `drop option` beside those that there are, or else below the header."""
        last = max([after, *(one.end for one in self.statements if one.items)])
        rest = _REST_OF_LINE.match(lined(self._draft.text), last or self.header_end)
        place = rest.end() if rest else last or self.header_end
        return self._draft.spliced(place, place, ("\n" if last else "\n\n") + line)


def cut(draft: Draft, start: int, end: int) -> Draft:
    """Takes the spaces that it leaves over with it, and the line too if nothing else is on it."""
    text = lined(draft.text)
    line_start = text.rfind("\n", 0, start) + 1
    before, after = text[line_start:start], text[end:].partition("\n")[0]
    if not (before + after).strip():
        return draft.spliced(line_start, end + len(after) + 1)
    if not after.strip():
        return draft.spliced(line_start + len(before.rstrip()), end + len(after))
    spaces = len(after) - len(after.lstrip())
    return draft.spliced(start, end + (spaces if not before or before[-1].isspace() else 0))


def set_aside(draft: Draft, start: int, end: int, first: str = "# ", further: str = "# ") -> Draft:
    """Makes a comment of this part, so that it is out of the rules and yet not lost."""
    text, ends_line = draft.text, _REST_OF_LINE.match(lined(draft.text), end)
    comment = first + LINE_BREAK.sub(rf"\g<0>{further}", text[start:end]) + ("" if ends_line else "\n")
    return replace(draft, text=text[:start] + comment + text[end:])


def without_block(draft: Draft, start: int, end: int) -> Draft:
    """The blank line above it goes too."""
    text = lined(draft.text)
    above_is_blank = text.endswith("\n\n", 0, start) and text.startswith("\n", end)
    return draft.spliced(start - 2, end) if above_is_blank else cut(draft, start, end)
