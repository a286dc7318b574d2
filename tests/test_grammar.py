"""The grammar is unambiguous, its stored tables are fresh, and our driver reads files as Lark does."""

import re

import lark
import pytest

from helpers import ROOT
from yoromeki import cards
from yoromeki.model import vocabulary
from yoromeki.spelling import fold_in_place
from yoromeki.syntax import compiler
from yoromeki.syntax.grammar import END, TABLES, Parser, grammar, token

RULE_FILES = [*sorted((ROOT / "spec").rglob("*.yoro")), ROOT / "tests" / "stored" / "format_1.yoro"]
RESERVED = """all always and applies cannot declaration default drop else en example excludes extends false
    for if in is ja let may must none not note of option or otherwise overrides possible question replace
    requires rule ruleset ruling set setting source suspends then to true use varied waive when where win
    wins without yields""".split()


@pytest.fixture(scope="module")
def strict_lark():
    """It refuses a shift/reduce conflict, and two kinds of token that can match one text."""
    return compiler.lark_parser(strict=True)


class Trees:
    def __getattr__(self, name):
        return lambda *children: lark.Tree(name, list(children))


def kind_of(one):
    if one.type == "WORD" and cards.parse_card(one):
        return "CARD"
    return "SUIT" if one.type == "WORD" and cards.parse_suit(one) is not None else one.type


@pytest.mark.parametrize("path", RULE_FILES, ids=lambda path: path.stem)
def test_driver_builds_the_tree_that_lark_does(path, strict_lark):
    text = fold_in_place(path.read_text(encoding="utf-8"))
    theirs, ours = strict_lark.parse_interactive(text, "file"), Parser("file", Trees())
    for one in theirs.lexer_thread.lex(None):
        theirs.feed_token(one.update(kind_of(one)))
    for one in grammar().tokens(text):
        assert ours.take(token(kind_of(one), one, one.start))
    assert ours.take(token(END, "", len(text)))
    assert ours.result == theirs.feed_eof()


def test_stored_tables_are_fresh():
    fresh = compiler.stored_form() == TABLES.read_text(encoding="utf-8")
    assert fresh, "run python -m yoromeki.syntax.compiler"


def test_no_word_is_newly_reserved():
    """One more would break each file that has it as a name."""
    assert sorted(grammar().keywords) == RESERVED


def test_the_reference_has_every_word_of_the_language():
    page = (ROOT / "docs" / "language.md").read_text(encoding="utf-8")
    mentioned = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", page))))
    tables = "QUESTIONS VERBS GAME_VALUES CONSTANTS VALUES FUNCTIONS GIVENS ANSWER_TYPES".split()
    words = {*RESERVED, *(word for table in tables for word in getattr(vocabulary, table))}
    assert words - mentioned == set()
