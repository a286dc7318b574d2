"""Parses a rule file. After an error it starts again at the next statement, so one run reports several."""

from yoromeki import cards, limits
from yoromeki.diagnostics import Problems, Source, Span
from yoromeki.spelling import fold_in_place
from yoromeki.syntax import tree
from yoromeki.syntax.builder import Builder
from yoromeki.syntax.grammar import END, Parser, Token, grammar, token

_STATEMENT_STARTS = frozenset(
    "USE SET OPTION RULE RULING REPLACE LET SETTING QUESTION DECLARATION".split()
    + "DROP ALWAYS POSSIBLE WAIVE NOTE EXAMPLE".split()
)
_BEFORE_A_NAME = ("IF", "DROP", "RULE", "RULING", "OPTION", "LET", "SETTING", "QUESTION", "NOTE")
_ONLY_IN_OPTIONS = ("RBRACE", "REQUIRES", "EXCLUDES")


def reserved_words() -> frozenset[str]:
    return frozenset(grammar().keywords)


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
                from yoromeki.syntax.mistakes import syntax_error

                raise syntax_error(source, tokens, position, parser.accepted(), _STATEMENT_STARTS)
        position = _next_statement(tokens, position if start == "file" else max(position, resumed + 1))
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


def _next_statement(tokens: list[Token], position: int) -> int:
    """Where to start again. A keyword that stands where a name belongs starts nothing."""
    for index in range(position, len(tokens)):
        if tokens[index].type in _STATEMENT_STARTS and tokens[index - 1].type not in _BEFORE_A_NAME:
            return index
    return len(tokens)
