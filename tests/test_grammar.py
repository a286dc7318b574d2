"""The grammar is unambiguous, and the reference has all its words."""

import re
import subprocess
import sys

from helpers import ROOT
from yoromeki.model import vocabulary
from yoromeki.syntax.grammar import compiled, keywords

RESERVED = """all always and applies cannot declaration default drop else en example excludes extends false
    for if in is ja let may must none not note of option or otherwise overrides possible question replace
    requires rule ruleset ruling set setting source suspends then to true use varied waive when where win
    wins without yields""".split()


def test_the_grammar_is_unambiguous():
    """Strict Lark refuses a shift/reduce conflict, and two kinds of token that can match one text."""
    assert len(compiled(strict=True).rules) > 100


def test_no_word_is_newly_reserved():
    """One more would break each file that has it as a name."""
    assert sorted(keywords()) == RESERVED


def test_the_reference_has_every_word_of_the_language():
    page = (ROOT / "docs" / "language.md").read_text(encoding="utf-8")
    mentioned = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", page))))
    tables = "QUESTIONS VERBS GAME_VALUES CONSTANTS VALUES FUNCTIONS GIVENS ANSWER_TYPES".split()
    words = {*RESERVED, *(word for table in tables for word in getattr(vocabulary, table))}
    assert words - mentioned == set()


def test_a_word_means_the_same_however_many_were_read_before():
    """Lark's tokens are strings that change, and so must never be the keys of a cache."""
    program = """
from yoromeki.cards import parse_suit
from yoromeki.diagnostics import Source
from yoromeki.syntax.grammar import tokens_of
for _ in range(3000):
    words = tokens_of(Source("", "♠ ♥ ♥ ♦ ♣ ♠ ♦"))
    assert [*map(parse_suit, words)] == [0, 1, 1, 2, 3, 0, 2]
"""
    assert subprocess.run([sys.executable, "-X", "utf8", "-"], input=program.encode()).returncode == 0
