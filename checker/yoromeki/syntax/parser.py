"""Parses a rule file, and words its syntax errors."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from lark import Token, Tree, UnexpectedCharacters, UnexpectedToken
from lark.exceptions import VisitError

from yoromeki import cards, limits
from yoromeki.diagnostics import InputError, Problems, Source, Span, refusal, suggestion
from yoromeki.messages import Series, Text
from yoromeki.spelling import fold_in_place
from yoromeki.syntax import tables, tree
from yoromeki.syntax.builder import Builder

_STATEMENT_STARTS = frozenset(
    "USE SET OPTION RULE RULING REPLACE LET SETTING QUESTION DECLARATION".split()
    + "DROP ALWAYS POSSIBLE WAIVE NOTE EXAMPLE".split()
)
_VALUE_STARTS = frozenset("WORD CARD SUIT INTEGER NONE TRUE FALSE LPAR OPEN_LIST MINUS NOT ALL IF".split())
# Ways to make an expression longer. They fit almost everywhere, so naming them would hide what is missing.
_CONTINUATIONS = frozenset(
    "AND OR IN NOT COMPARE OTHERWISE PLUS MINUS TIMES AMPERSAND OF WITHOUT APPLIES LPAR".split()
)
_DESCRIBED = ("WORD", "CARD", "SUIT", "INTEGER", "STRING", "COMPARE")
_LINE_STARTS = (
    "overrides",
    "yields",
    "must",
    "may",
    "suspends",
    "source",
    "requires",
    "excludes",
    "example",
    "rule",
)
_MOST_STRAYS = 20
_OPENING_QUOTES = '"“”＂「｢『'


@cache
def reserved_words() -> frozenset[str]:
    return frozenset(
        terminal.pattern.value for terminal in tables.parser().terminals if terminal.pattern.value.isalpha()
    )


def parse(source: Source) -> tree.File:
    tokens = _tokens(source)
    problems = Problems()
    position = 0
    start = "file"
    while True:
        parser = tables.parser().parse_interactive(start=start)
        resumed = position
        try:
            while tokens[position].type != "$END":
                parser.feed_token(tokens[position])
                position += 1
            parsed = parser.feed_token(tokens[position])
            break
        except UnexpectedToken:
            inside_option = start == "fragment" and tokens[position].type in (
                "RBRACE",
                "REQUIRES",
                "EXCLUDES",
            )
            if not inside_option:
                with problems:
                    raise _syntax_error(source, tokens, position, _accepted(parser)) from None
            position = _next_statement(tokens, position if start == "file" else max(position, resumed + 1))
            start = "fragment"
    problems.finish()
    return _build(source, parsed)


def _accepted(parser: Any) -> set[str]:
    return set(parser.accepts())


def _build(source: Source, parsed: Tree[Token]) -> tree.File:
    problems = Problems()
    builder = Builder(source)
    built: list[Any] = []
    for statement in parsed.children:
        with problems:
            try:
                built.append(builder.transform(statement))  # type: ignore[arg-type]
            except VisitError as error:
                raise error.orig_exc from None
    problems.finish()
    return tree.File(built[0], tuple(built[1:]))


def _tokens(source: Source) -> list[Token]:
    text = fold_in_place(source.text)
    tokens: list[Token] = []
    offset = strays = 0
    while strays <= _MOST_STRAYS:
        try:
            reader = tables.parser().parse_interactive(" " * offset + text[offset:], "file")
            for token in reader.lexer_thread.lex(None):  # type: ignore[no-untyped-call]
                tokens.append(_classified(token))
                limits.WORDS.enforce(len(tokens), _span(source, token))
            break
        except UnexpectedCharacters as error:
            at = error.pos_in_stream or 0
            tokens.append(Token("STRAY", text[at], at, end_pos=at + 1))
            offset = text.find("\n", at) % (len(text) + 1)
            strays += 1
    end = (tokens[-1].end_pos or 0) if tokens else 0
    return [*tokens, Token("$END", "", end, end_pos=end)]


def _classified(token: Token) -> Token:
    if token.type == "WORD" and cards.parse_card(token):
        token.type = "CARD"
    elif token.type == "WORD" and cards.parse_suit(token) is not None:
        token.type = "SUIT"
    return token


def _span(source: Source, token: Token) -> Span:
    return Span(source, token.start_pos or 0, token.end_pos or 0)


def _next_statement(tokens: list[Token], position: int) -> int:
    """Where to start again. A keyword that stands where a name belongs starts nothing."""
    for index in range(position, len(tokens) - 1):
        before = tokens[index - 1].type if index else ""
        misplaced = before in ("IF", "DROP", "RULE", "RULING", "OPTION", "LET", "SETTING", "QUESTION")
        if tokens[index].type in _STATEMENT_STARTS and not misplaced:
            return index
    return len(tokens) - 1


def _syntax_error(source: Source, tokens: list[Token], position: int, accepted: set[str]) -> InputError:
    token = tokens[position]
    span = _span(source, token)
    if token.type == "STRAY":
        if token in _OPENING_QUOTES:
            return refusal("errors.unclosed_string", span, Text("errors.unclosed_string_help"))
        return refusal("errors.stray", span, character=span.text, code=f"U+{ord(span.text):04X}")
    if "RULESET" in accepted:
        return refusal("errors.no_header", span, Text("errors.no_header_help"))
    expected = Series(_described(accepted), alternatives=True)
    if token.type == "$END":
        return refusal("errors.ends_early", span, expected=expected)
    help = _syntax_help(tokens, position, accepted)
    return refusal("errors.unexpected", span, help, expected=expected, found=span.text[:40])


def _syntax_help(tokens: list[Token], position: int, accepted: set[str]) -> Text | None:
    token = tokens[position]
    if token.type == "EQUAL" and "COMPARE" in accepted:
        return Text("errors.single_equals_help")
    if token in reserved_words() and "WORD" in accepted and not accepted & {"INTEGER", "WHEN"}:
        return Text("errors.reserved_help", word=str(token))
    if token.type == "WORD":
        keywords = (_spelling(name) for name in accepted if name not in (*_DESCRIBED, "$END"))
        if meant := suggestion(token, filter(str.isalpha, keywords)):
            return meant
    # A misspelt keyword reads as a name, so the parser trips only on what follows it.
    for earlier in reversed(tokens[max(0, position - 2) : position]):
        if earlier.type == "WORD" and (meant := suggestion(earlier, _LINE_STARTS)):
            return Text("errors.misspelt_help", word=str(earlier), meant=meant.fields["name"])
    return None


def _spelling(terminal: str) -> str:
    return "->" if terminal == "ARROW" else tables.parser().get_terminal(terminal).pattern.value


def _described(accepted: set[str]) -> Iterable[object]:
    """What may come next, in a player's words."""
    rest = set(accepted)
    groups = []
    if "AMPERSAND" in rest:
        rest -= _CONTINUATIONS
    if {"MAY", "MUST"} <= rest:
        groups.append("claim")
        rest -= _VALUE_STARTS | {"MAY", "MUST", "SUSPENDS", "DROP"}
    if {"WORD", "INTEGER", "LPAR"} <= rest:
        groups.append("value")
        rest -= _VALUE_STARTS
    if "WORD" in rest:
        rest -= {"CARD", "SUIT"}
    if "INTEGER" in rest:
        rest -= {"MINUS"}
    groups += [name.lower() for name in _DESCRIBED if name in rest]
    if {"RULE", "LET"} <= rest:
        groups.append("statement")
        rest -= _STATEMENT_STARTS
    words = sorted(f"`{_spelling(name)}`" for name in rest if name not in (*_DESCRIBED, "$END"))
    return [*words, *(Text(f"errors.expected_{group}") for group in groups)]
