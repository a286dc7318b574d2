"""Lark's parser for the rule language, and the words into which it splits a text."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import lark
from lark import Lark, Token
from lark.lark import PostLex

from yoromeki import cards
from yoromeki.diagnostics import Source, Span
from yoromeki.fences import unfenced
from yoromeki.files import DATA
from yoromeki.spelling import fold_in_place
from yoromeki.syntax.builder import Builder
from yoromeki.syntax.cache import cached

GRAMMAR = DATA / "grammar" / "yoromeki.lark"
END = "$END"


class _CardsAndSuits(PostLex):
    always_accept = ("STRAY",)  # Lark would leave out a token that no rule has

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        for token in stream:
            if token.type == "WORD" and cards.parse_card(token):
                token.type = "CARD"
            elif token.type == "WORD" and cards.parse_suit(token) is not None:
                token.type = "SUIT"
            yield token


def compiled(*, strict: bool = False) -> Lark:
    return Lark(
        GRAMMAR.read_text(encoding="utf-8"),
        parser="lalr",
        lexer="basic",
        start=["file", "fragment"],
        postlex=_CardsAndSuits(),
        transformer=Builder(),
        strict=strict,
    )


@cache
def grammar() -> Lark:
    # This module is among the inputs because it holds Lark's options.
    return cached(compiled, lark.__version__.encode(), GRAMMAR.read_bytes(), Path(__file__).read_bytes())


@cache
def literals() -> dict[str, str]:
    """The text of each kind of token that has only one."""
    return {one.name: one.pattern.value for one in grammar().terminals if one.pattern.type == "str"}


def keywords() -> dict[str, str]:
    """Each reserved word, with its kind of token."""
    return {word: kind for kind, word in literals().items() if word.isalpha()}


def tokens_of(source: Source) -> Iterator[Token]:
    """Each is folded text, and its `value` is its `Span`."""
    folded = fold_in_place(unfenced(source.text), rare_break="\f")
    for token in grammar().parse_interactive(folded, "file").lexer_thread.lex(None):
        token.value = Span(source, token.start_pos, token.end_pos)
        yield token


def words_of(source: Source) -> Iterator[Span]:
    """Where each word, sign and string is, even in a text that does not parse."""
    return (token.value for token in tokens_of(source))
