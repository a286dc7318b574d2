"""Rules that count over a game get their true verdict, and what stays open comes with a line to close it."""

from random import Random

import pytest

from helpers import ROOT, golden, rules_from
from settling import draft_of, report_of, settle_at_random
from yoromeki import api
from yoromeki.messages import LANGUAGES
from yoromeki.runtime.game import Table
from yoromeki.runtime.replay import replay
from yoromeki.settle.questions import closing_question
from yoromeki.solve.search import NoGame, Search

COUNTING = sorted((ROOT / "tests" / "counting").glob("*.yoro"))
FINDINGS = ROOT / "tests" / "findings"
QUICK = ("four_bids_by_one", "points_add_up", "five_points_a_trick", "napoleon_rides_along")


@pytest.mark.parametrize(
    "path",
    [pytest.param(path, marks=[] if path.stem in QUICK else [pytest.mark.slow]) for path in COUNTING],
    ids=lambda path: path.stem,
)
def test_a_count_over_the_game_gets_its_true_verdict(path):
    truth = path.read_text(encoding="utf-8").split()[2].strip(".,:")
    report = (rules := api.load(path)).check()
    assert report.verdict == truth
    for finding in (one for one in report.findings if one.record):
        assert [one.kind for one in replay(Table(rules.system), finding.record).game.troubles] == [
            finding.kind
        ]


@pytest.fixture
def no_game_is_found(monkeypatch):
    monkeypatch.setattr(Search, "reach", lambda *_: NoGame.UNKNOWN)


OPEN = {
    "conflict": "rule queen: ♦Q wins when speculation in trick",
    "tie": "rule seven: sevens wins overrides speculation",
    "stuck": "rule shy: must not play hand - aces when leading overrides any_card",
    "gap": "replace rule bid_failed: outcome is allies_win when points < bid - 1",
    "broken": "always modest: bid < 15",
}


@pytest.mark.parametrize("kind", OPEN)
@pytest.mark.slow
def test_the_line_on_offer_closes_an_open_question(kind, no_game_is_found):
    text = f'ruleset "Open" extends standard\n{OPEN[kind]}\n'
    report = report_of(draft := draft_of(text))
    assert report.verdict == "undecided"
    one = next(one for one in report.open if one.kind == kind)
    assert one.fix in report.text("en") and one.fix in [each["fix"] for each in report.to_json()["open"]]
    answers = closing_question(draft, one).answers
    assert answers
    for answer in answers:
        assert one.to_json() not in report_of(answer.draft).to_json()["open"]
    for _ in range(12):
        if (report := report_of(draft)).open:
            draft = closing_question(draft, report.open[0]).answers[0].draft
    assert report.verdict == "proved"


def test_the_report(no_game_is_found):
    report = rules_from(f'ruleset "Open" extends standard\n{OPEN["gap"]}').check()
    for language in LANGUAGES:
        golden(FINDINGS / f"undecided.{language}.txt", report.text(language) + "\n")


@pytest.mark.parametrize("seed", range(3))
def test_a_bid_that_no_ending_wins_is_settled(seed):
    draft = draft_of((FINDINGS / "never_won.yoro").read_text(encoding="utf-8"))
    assert settle_at_random(draft, Random(seed))[:2] == ("proved", 1)


def test_the_lines_on_offer_go_together(no_game_is_found):
    text = 'ruleset "Open" extends standard\nrule even: outcome is draw when passes == 4\n'
    lines = [one.fix for one in rules_from(text).check().open if one.kind == "conflict"]
    assert len(lines) == 3 and rules_from(text + "\n".join(lines)).check().verdict == "proved"
