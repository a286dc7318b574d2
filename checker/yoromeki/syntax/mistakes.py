"""Words a syntax error: what was expected, and what was probably meant."""

import re
from collections.abc import Iterable

from lark import Token

from yoromeki import cards
from yoromeki.diagnostics import InputError, Span, invisible, refusal
from yoromeki.messages import Series, Text
from yoromeki.spelling import closest, is_invisible
from yoromeki.syntax.grammar import END, keywords, literals

STATEMENT_STARTS = frozenset(
    "USE SET OPTION RULE RULING REPLACE LET SETTING QUESTION DECLARATION".split()
    + "DROP ALWAYS POSSIBLE WAIVE NOTE EXAMPLE".split()
)
_PROSE = frozenset(("EN", "JA", "SOURCE", "DEFAULT"))
_VALUE_STARTS = frozenset("WORD CARD SUIT INTEGER NONE TRUE FALSE LPAR OPEN_LIST MINUS NOT ALL IF".split())
# Ways to make an expression longer. They fit almost everywhere, so naming them would hide what is missing.
_CONTINUATIONS = frozenset(
    "AND OR IN NOT COMPARE OTHERWISE PLUS MINUS TIMES AMPERSAND OF WITHOUT APPLIES LPAR".split()
)
_DESCRIBED = ("WORD", "CARD", "SUIT", "INTEGER", "STRING", "COMPARE")
_LINE_STARTS = "overrides yields must may suspends source requires excludes example rule use set".split()
_OPENING_QUOTES = '"“”＂「｢『'
_STRAY_HELP = {"?": "errors.lost_sign_help", ".": "errors.file_name_help"}
_STRAY_HELP |= dict.fromkeys("'‘’`", "errors.single_quote_help")
_DOTS = "・･·•"
_STRAY_HELP |= dict.fromkeys(_DOTS, "errors.dot_help")
# Passes over pairs of quotes inside a text. An apostrophe is taken for a quote only at the end of the line.
_LONE_QUOTE = r"""\\.|「[^「」]*」|『[^『』]*』|“[^“”]*”|(["“”＂」｣』〟〞″»]|['’](?=[\s:：]*$))"""


def syntax_error(tokens: list[Token], position: int, accepted: set[str]) -> InputError:
    token, span = tokens[position], tokens[position].value
    if mismatch := _mismatched_quotes(tokens, position):
        return mismatch
    if token.type == "STRAY":
        return _stray(span._replace(end=span.start + 1), token)
    if "RULESET" in accepted:
        return refusal("errors.no_header", span, Text("errors.no_header_help"))
    if token.type == "WORD" and "CARD" in accepted - _names_in(accepted) and cards.looks_like_card(token):
        return refusal("errors.unknown_card", span, Text("errors.unknown_card_help"), card=span.text)
    if "RBRACE" in accepted and token.type in (END, "OPTION"):
        opening = next(one for one in reversed(tokens[:position]) if one.type == "LBRACE")
        return refusal("errors.unclosed_option", opening.value)
    # One more piece may always follow a sentence.
    missing = accepted - {"STRING"} if tokens[position - 1].type == "STRING" else accepted
    expected = Series(_described(missing), alternatives=True)
    if token.type == END:
        return refusal("errors.ends_early", span, expected=expected)
    help = _help(tokens, position, accepted, starts_line(tokens, position))
    return refusal("errors.unexpected", span, help, expected=expected, found=span.text[:40])


def _names_in(accepted: set[str]) -> set[str]:
    """Where a name may stand, so may one that spells a card or a suit."""
    return {"CARD", "SUIT"} if "WORD" in accepted else set()


def _mismatched_quotes(tokens: list[Token], position: int) -> InputError | None:
    """Such a text runs on to the next quote of its own kind, so the parser trips somewhere else."""
    first = last = position
    while not starts_line(tokens, first):
        first -= 1
    while tokens[last].type not in ("STRAY", END) and not starts_line(tokens, last + 1):
        last += 1
    if tokens[last].type != "STRAY" or tokens[last][0] not in f"{_OPENING_QUOTES}」｣』":
        return None
    for span in (one.value for one in tokens[first : last + 1] if one and one[0] in _OPENING_QUOTES):
        inside = span.text[1:] if span is tokens[last].value else span.text[1:-1]
        if lone := next((found for found in re.finditer(_LONE_QUOTE, inside) if found[1]), None):
            whole = span._replace(end=span.start + 1 + lone.end())
            help = Text("errors.mismatched_quotes_help")
            return refusal("errors.mismatched_quotes", whole, help, opening=span.text[0], closing=lone[1])
    return None


def _stray(span: Span, rest_of_line: str) -> InputError:
    if is_invisible(span.text):
        return InputError(invisible(span.source, span.start))
    if span.text in _OPENING_QUOTES:
        return refusal("errors.unclosed_string", span, Text("errors.unclosed_string_help"))
    help = Text(_STRAY_HELP[rest_of_line[0]]) if rest_of_line[0] in _STRAY_HELP else None
    return refusal("errors.stray", span, help, character=span.text, code=f"U+{ord(span.text):04X}")


def starts_line(tokens: list[Token], position: int) -> bool:
    """Line breaks carry no meaning, but they tell what the writer had in mind."""
    before, span = tokens[position - 1].value, tokens[position].value
    return not position or "\n" in span.source.lined[before.end : span.start]


def _help(tokens: list[Token], position: int, accepted: set[str], on_new_line: bool) -> Text | None:
    token, before = tokens[position], tokens[position - 1]
    fitting = [word for word, kind in keywords().items() if kind in accepted]
    rule_is_whole = {"YIELDS", "RULE"} <= accepted
    if token.type == "WORD" and (token[0] in _DOTS or before[-1] in _DOTS):
        return Text("errors.dot_help")
    if token.type in ("EQUAL", "IS") and "COMPARE" in accepted:
        return Text("errors.single_equals_help")
    if token.type == "EQUAL" and before.type == "WORD" and starts_line(tokens, position - 1):
        return Text("errors.bare_equals_help", name=str(before))
    if token.type == "WORD" and on_new_line and "LET" in accepted and tokens[position + 1].type == "EQUAL":
        return Text("errors.bare_equals_help", name=str(token))
    if token.type == "IF" and "WHEN" in accepted:
        return Text("words.did_you_mean", name="when")
    if token.type == "SUIT" and before.end_pos == token.start_pos and cards.parse_card(token + before):
        return Text("words.did_you_mean", name=(token + before).upper())
    if token.type == "STRING" and before.type == "WORD" and "APPLIES" in accepted:
        return Text("errors.sentence_help")
    if token in keywords() and "WORD" in accepted and not accepted & {"INTEGER", "WHEN"} and not on_new_line:
        return Text("errors.reserved_help", word=str(token))
    if token.isalpha() and token.type not in STATEMENT_STARTS and (word := _misspelt(token, fitting)):
        return Text("words.did_you_mean", name=word)
    if token.type == "WORD" and "COMMA" in accepted and not on_new_line:
        return Text("errors.comma_help")
    if rule_is_whole and on_new_line and token.type in ("CARD", "MUST", "MAY", "SUSPENDS"):
        return Text("errors.one_claim_help")
    # A misspelt keyword reads as a name, so the parser trips only on what follows it.
    for earlier in reversed(tokens[max(0, position - 2) : position]):
        if earlier.type == "WORD" and (word := _misspelt(earlier, _LINE_STARTS)):
            return Text("errors.misspelt_help", word=str(earlier), meant=word)
    return None


def _misspelt(word: str, known: Iterable[str]) -> str | None:
    return closest(word, known, 0.7) if len(word) > 2 else None


def _described(accepted: set[str]) -> Iterable[object]:
    """What may come next, in a player's words."""
    rest = (accepted - _PROSE - {END}) or accepted
    groups = []
    if rest & {"AMPERSAND", "AND"}:
        rest -= _CONTINUATIONS
    if {"MAY", "MUST"} <= rest:
        groups.append("claim")
        rest -= _VALUE_STARTS | {"MAY", "MUST", "SUSPENDS", "DROP", "OVERRIDES", "YIELDS"}
    if {"WORD", "INTEGER", "LPAR"} <= rest:
        groups.append("value")
        rest -= _VALUE_STARTS
    rest -= _names_in(rest)
    rest -= {"MINUS"} if "INTEGER" in rest else set()
    groups += [name.lower() for name in _DESCRIBED if name in rest]
    if {"RULE", "LET"} <= rest:
        groups.append("statement")
        rest -= STATEMENT_STARTS
    texts = literals() | {"ARROW": "->", "YIELDS": "yields to", "CANNOT": "cannot win"}
    words = sorted(f"`{texts[name]}`" for name in rest if name not in _DESCRIBED)
    return [*words, *(Text(f"errors.expected_{group}") for group in groups)]
