"""The stored rule files use the whole language as it was released. The product has no part in this."""

import re
from collections import defaultdict

import lark
import pytest

from released import STORED, stored

FILES = [STORED / "format_1.yoro", *sorted((STORED / "rules").glob("*.yoro"))]
SUIT = "[♠♥♦♣shdc]"


def classified(word):
    if re.fullmatch(f"{SUIT}(10|[2-9jqka])|jk[23]?|joker", word):
        return word.update("CARD")
    return word.update("SUIT") if re.fullmatch(f"{SUIT}|hearts", word) else word


class Words(lark.lexer.BasicLexer):
    __future_interface__ = True

    def __init__(self, conf):
        conf.skip_validation = True  # which takes seconds
        super().__init__(conf)

    def next_token(self, *state):
        token = super().next_token(*state)
        return classified(token) if token.type == "WORD" else token


@pytest.fixture(scope="module")
def parser():
    grammar = (STORED / "grammar_1.lark").read_text(encoding="utf-8")
    return lark.Lark(grammar, parser="lalr", lexer=Words, start="file")


def parts_of(rules):
    """Each symbol that a construct can have, and each that it can lack."""
    forms = defaultdict(list)
    for rule in rules:
        forms[str(rule.alias or rule.origin.name)].append({symbol.name for symbol in rule.expansion})
    return {name: (set.union(*symbols), set.intersection(*symbols)) for name, symbols in forms.items()}


def test_each_construct_is_used_with_and_without_each_of_its_parts(parser):
    used = set()
    for path in FILES:
        reading = parser.parse_interactive(path.read_text(encoding="utf-8").lower())
        reading.parser_state.parse_conf.callbacks = {
            rule: lambda _, rule=rule: used.add(rule) for rule in parser.rules
        }
        reading.resume_parse()
    assert parts_of(used) == parts_of(parser.rules)


def test_each_sign_and_each_built_in_name_is_used(parser):
    words = {
        token
        for path in FILES
        for token in parser.parse_interactive(path.read_text(encoding="utf-8").lower()).iter_parse()
    }
    wanted = {word for table in stored("words_1.json").values() for word in table}
    wanted |= {"count", "any", "every", "sum", "players", "bids", "tricks", "every_bid_can_be_won"}
    wanted |= set("== != <= >= < > ≠ ≤ ≥ ≦ ≧ * / % × ÷ -> → ⇒".split())
    assert len(wanted) > 140 and wanted - set(map(str, words)) == set()
