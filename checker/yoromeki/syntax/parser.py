"""Parses a rule file. After an error it starts again at the next statement, so one run reports several."""

from itertools import islice

from lark import Token, UnexpectedToken

from yoromeki import limits
from yoromeki.diagnostics import Problems, Source, Span
from yoromeki.fences import refuse_text_outside
from yoromeki.syntax import tree
from yoromeki.syntax.grammar import END, grammar, tokens_of
from yoromeki.syntax.mistakes import STATEMENT_STARTS, starts_line, syntax_error

_ONLY_IN_OPTIONS = ("RBRACE", "REQUIRES", "EXCLUDES")


def parse(source: Source, words_so_far: int = 0) -> tree.File:
    """`words_so_far` is what the files that extend this one have used of the limit on words."""
    refuse_text_outside(source)
    tokens, problems = _tokens(source, limits.WORDS.most - words_so_far), Problems()
    position, start = 0, "file"
    while position < len(tokens):
        parser, resumed = grammar().parse_interactive(start=start), position
        with problems:
            try:
                while position < len(tokens):
                    result = parser.feed_token(tokens[position])
                    position += 1
            except UnexpectedToken:
                # Starting again inside an option loses sight of its braces.
                if start == "file" or tokens[position].type not in _ONLY_IN_OPTIONS:
                    accepted = accepted_after(start, tokens[resumed:position])
                    raise syntax_error(tokens, position, accepted) from None
        position = _next_statement(tokens, position if start == "file" else max(position, resumed + 1))
        start = "fragment"
    problems.finish()
    header, *statements = result
    return tree.File(header, tuple(statements), len(tokens) - 1)


def _tokens(source: Source, most: int) -> list[Token]:
    tokens = list(islice(tokens_of(source), most + 1))
    if len(tokens) > most:
        raise limits.WORDS.refusal(tokens[-1].value)
    end, place = Token(END, ""), tokens[-1].value.end if tokens else 0
    end.value = Span(source, place, place)
    return [*tokens, end]


def accepted_after(start: str, tokens: list[Token]) -> set[str]:
    """The parser that failed cannot tell: it has closed some rules on seeing the wrong token."""
    parser = grammar().parse_interactive("", start)
    for token in tokens:
        parser.feed_token(token)
    return set(parser.accepts())


def _next_statement(tokens: list[Token], position: int) -> int:
    for index in range(position, len(tokens)):
        if tokens[index].type in STATEMENT_STARTS and starts_line(tokens, index):
            return index
    return len(tokens)
