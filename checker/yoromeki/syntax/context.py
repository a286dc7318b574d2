"""What a place in a text is for, told from the words round it, so that the text need not parse."""

import re
from bisect import bisect_left, bisect_right
from itertools import islice

from lark import UnexpectedToken

from yoromeki import limits
from yoromeki.diagnostics import InputError, Source, Span
from yoromeki.syntax.grammar import keywords, tokens_of
from yoromeki.syntax.mistakes import STATEMENT_STARTS, starts_line
from yoromeki.syntax.parser import accepted_after

_NAMES = ("WORD", "CARD", "SUIT")
# What the names after each word are.
_AFTER = {"extends": "parent", "may": "verb", "must": "verb", "declare": "declaration", "let": "value"}
_AFTER |= dict.fromkeys(("use", "excludes", "option"), "option") | {"requires": "need", "question": "value"}
_AFTER |= dict.fromkeys(("overrides", "to", "suspends", "drop", "without", "rule", "ruling"), "rule")
_AFTER |= dict.fromkeys(("set", "setting"), "setting") | {"declaration": "declaration"}
_AFTER |= dict.fromkeys(("waive", "always", "possible"), "promise")
_TAKES_A_LIST = ("use", "excludes", "option", "requires", "overrides", "to", "suspends", "drop", "set")
_IN_A_LIST = (*_NAMES, "STRING", "COMMA", "OR", "EQUAL", "COMPARE", "MINUS", "INTEGER")
_AFTER_A_CLAIM = STATEMENT_STARTS | {"EN", "JA", "SOURCE", "DEFAULT", "OVERRIDES", "YIELDS", "RBRACE"}


class Words:
    """The words, signs and strings of a text. Each is known by its index."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._tokens = tokens = list(islice(tokens_of(source), limits.WORDS.most))
        self.spans: list[Span] = [token.value for token in tokens]
        self._starts = [
            index
            for index, token in enumerate(tokens)
            if token.type in (*STATEMENT_STARTS, "RBRACE") and starts_line(tokens, index)
        ]

    def text(self, index: int) -> str:
        """Folded, and empty beyond either end."""
        return str(self._tokens[index]) if 0 <= index < len(self._tokens) else ""

    def _kind(self, index: int) -> str:
        return self._tokens[index].type if self.text(index) else ""

    def is_name(self, index: int) -> bool:
        return self._kind(index) in _NAMES

    def is_string(self, index: int) -> bool:
        return self._kind(index) == "STRING"

    def is_word(self, index: int) -> bool:
        return self.is_name(index) or self.text(index) in keywords()

    def count_before(self, offset: int) -> int:
        return bisect_left(self.spans, offset, key=lambda span: span.start)

    def at(self, offset: int) -> int | None:
        """A cursor just after a word is on it too."""
        index = self.count_before(offset + 1) - 1
        if not self.is_word(index) and self.is_word(index - 1) and self.spans[index - 1].end == offset:
            return index - 1
        return index if index >= 0 and offset <= self.spans[index].end else None

    def is_in_prose(self, offset: int) -> bool:
        """In a string, even one that is not closed yet, or in a comment."""
        last = self.count_before(offset) - 1
        end = self.spans[last].end if last >= 0 else 0
        if self._kind(last) == "STRAY" and offset <= end:
            return True
        if offset < end:
            return self.is_string(last)
        return bool(re.search("[#＃]", self.source.lined[end:offset].rpartition("\n")[2]))

    @property
    def header_end(self) -> int:
        named = next((index + 1 for index in (2, 3) if self.text(index) == "extends"), 1)
        return self.spans[named].end if named < len(self.spans) else len(self.source.text)

    @property
    def parent(self) -> Span | None:
        return next(
            (self.spans[at] for at in (3, 4) if self.text(at) and self.text(at - 1) == "extends"), None
        )

    def _first_of_statement(self, index: int) -> int:
        """Zero in the header."""
        number = bisect_right(self._starts, index)
        return self._starts[number - 1] if number else 0

    def keyword_of(self, index: int) -> int:
        """The word that says which kind of statement this one is in."""
        first = self._first_of_statement(index)
        return first + (self.text(first) == "replace")

    def statement_before(self, offset: int) -> tuple[int, int] | None:
        """The one that an error here is about. At the start of a statement, the last one is unfinished."""
        index = self.count_before(offset)
        if self._kind(index) == "RBRACE" and not any(self._kind(at) == "LBRACE" for at in range(index)):
            return self.spans[index].start, self.spans[index].end
        if not (first := self._first_of_statement(index - 1)):
            return None
        after = next((at for at in self._starts if at > first), len(self.spans))
        return self.spans[first + (self._kind(first) == "RBRACE" and first + 1 < after)].start, self.spans[
            after - 1
        ].end

    def claim_end(self, start: int) -> int:
        index = self.count_before(start) + 1
        while self.text(index) and (self._kind(index) not in _AFTER_A_CLAIM or self.text(index - 1) == "if"):
            index += 1
        return self.spans[index - 1].end

    def role(self, index: int) -> str:
        """What a name would be here: a namespace, `parent`, `verb`, `need`, or nothing in an expression."""
        before = index - 1
        if self.text(before) == "not" and self.text(before - 1) in ("may", "must"):
            return "verb"
        if self._kind(before) in ("COMMA", "OR"):
            while self._kind(before) in _IN_A_LIST:
                before -= 1
            return _AFTER[self.text(before)] if self.text(before) in _TAKES_A_LIST else ""
        starts_claim = self._kind(before) in ("COLON", "STRING", "DEFAULT")
        if self.text(index + 1) == "applies" or (starts_claim and self.text(index + 1) == "overrides"):
            return "rule"
        return _AFTER.get(self.text(before), "")

    def fitting(self, index: int) -> tuple[list[str], bool]:
        """The reserved words that may stand here, and whether a name may. After an error, anything may."""
        first = self._first_of_statement(index - 1)
        tokens = self._tokens[first + (self._kind(first) == "RBRACE") : index]
        try:
            accepted = accepted_after("fragment" if first else "file", tokens)
        except (UnexpectedToken, InputError):
            return [*keywords()], True
        return [word for word, kind in keywords().items() if kind in accepted], "WORD" in accepted
