"""Parses a rule file. After an error it starts again at the next statement, so one run reports several."""

from yoromeki import cards, limits
from yoromeki.diagnostics import Problems, Source, Span
from yoromeki.spelling import fold_in_place
from yoromeki.syntax import tree
from yoromeki.syntax.builder import Builder
from yoromeki.syntax.grammar import END, Parser, Token, grammar, token
from yoromeki.syntax.mistakes import STATEMENT_STARTS, starts_line, syntax_error

_ONLY_IN_OPTIONS = ("RBRACE", "REQUIRES", "EXCLUDES")


def parse(source: Source, words_so_far: int = 0) -> tree.File:
    """`words_so_far` is what the files that extend this one have used of the limit on words."""
    tokens = _tokens(source, limits.WORDS.most - words_so_far)
    problems, builder = Problems(), Builder(source)
    position, start = 0, "file"
    while position < len(tokens):
        parser, resumed = Parser(start, builder), position
        with problems:
            while position < len(tokens) and parser.take(tokens[position]):
                position += 1
            # Starting again inside an option loses sight of its braces.
            if position < len(tokens) and (start == "file" or tokens[position].type not in _ONLY_IN_OPTIONS):
                accepted = grammar().accepted_after(start, tokens[resumed:position])
                raise syntax_error(source, tokens, position, accepted)
        position = _next_statement(
            source, tokens, position if start == "file" else max(position, resumed + 1)
        )
        start = "fragment"
    problems.finish()
    header, *statements = parser.result
    return tree.File(header, tuple(statements), len(tokens) - 1)


def _tokens(source: Source, most: int) -> list[Token]:
    tokens: list[Token] = []
    for one in grammar().tokens(fold_in_place(source.text)):
        if one.type == "WORD" and cards.parse_card(one):
            one.type = "CARD"
        elif one.type == "WORD" and cards.parse_suit(one) is not None:
            one.type = "SUIT"
        tokens.append(one)
        if len(tokens) > most:
            raise limits.WORDS.refusal(Span(source, one.start, one.end))
    return [*tokens, token(END, "", tokens[-1].end if tokens else 0)]


def _next_statement(source: Source, tokens: list[Token], position: int) -> int:
    for index in range(position, len(tokens)):
        if tokens[index].type in STATEMENT_STARTS and starts_line(source, tokens, index):
            return index
    return len(tokens)
