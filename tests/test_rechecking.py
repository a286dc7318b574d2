"""A check after an edit asks z3 only what the edit changed, and reports what a cold check does."""

import pytest

from helpers import rules_from
from yoromeki.solve import prover
from yoromeki.solve.solver import Solver

CLUB = """ruleset "Club" extends standard
use yoromeki, same_two, joker_second
set jokers = 1
rule doyomeki: ♦Q wins when trump_jack in trick overrides trump_jack yields to joker_second
"""
EDITS = {
    "another card": (CLUB.replace("♦Q", "♦K"), "proved"),
    "a priority less": (CLUB.replace(" yields to joker_second", ""), "findings"),
    "a dead rule": (CLUB.replace("in trick", "in trick and trick_number > 10"), "proved"),
    "a ban that leaves no lead": (
        CLUB + "rule ban: must not play ♥ when leading overrides any_card",
        "findings",
    ),
    "another deck": (CLUB.replace("jokers = 1", "jokers = 2"), None),
}


def checked(text, *, after=None):
    prover._verdict.cache_clear()
    if after:
        rules_from(after).check()
    return rules_from(text).check()


@pytest.mark.parametrize("edit", EDITS)
def test_the_report_is_that_of_a_cold_check(edit):
    text, verdict = EDITS[edit]
    for before, now in ((CLUB, text), (text, CLUB)):
        warm, cold = checked(now, after=before), checked(now)
        assert warm.to_json() == cold.to_json()
        assert len(warm.obligations) == len(cold.obligations)
        assert warm.verdict == ("proved" if now is CLUB else verdict or cold.verdict)


def test_only_what_was_edited_is_proved_again(monkeypatch):
    asked, solve = [], Solver.solve
    monkeypatch.setattr(Solver, "solve", lambda *given, **named: asked.append(1) or solve(*given, **named))
    counts = []
    prover._verdict.cache_clear()
    for text in (CLUB, CLUB, EDITS["another card"][0]):
        asked.clear()
        assert rules_from(text).check().verdict == "proved"
        counts.append(len(asked))
    cold, unchanged, edited = counts
    assert unchanged == 0
    assert 0 < edited < cold / 2
