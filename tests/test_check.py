"""What `check` finds, what it proves, and how it says so."""

import json
import os
import signal
import subprocess
import sys
import time
from functools import cache
from itertools import product

import pytest

import referee
from helpers import FOURTEEN, ROOT, golden, rules_from, run
from yoromeki import api
from yoromeki.messages import LANGUAGES
from yoromeki.model.load import shipped

FINDINGS = ROOT / "tests" / "findings"
CASES = sorted(path.stem for path in FINDINGS.glob("*.yoro"))


def house(lines, parent="standard"):
    return rules_from(f'ruleset "A house" extends {parent}\n{lines}')


def replayed(rules, finding, folder):
    """As a user would: the finding's game, under the finding's options."""
    (folder / "game.json").write_text(json.dumps(finding["game"]))
    choice = [f"--use={name}" for name in finding["use"]]
    choice += [f"--set={name}={value}" for name, value in finding["set"].items()]
    result = run("replay", rules, *choice, folder / "game.json")
    assert result.status == 1
    assert finding["message"] in result.out
    assert all(name in result.out for name in finding["rules"])


@pytest.mark.parametrize("name", CASES)
def test_report(name, tmp_path, monkeypatch):
    monkeypatch.chdir(FINDINGS)
    report = api.load(f"{name}.yoro").check()
    for language in LANGUAGES:
        golden(FINDINGS / f"{name}.{language}.txt", report.text(language) + "\n")
    for finding in report.to_json()["findings"]:
        assert (finding["game"] is None) == (name in ("broken_example", "broken_possible"))
        if finding["game"] and name != "never_won":  # that no ending wins is more than one game can show
            replayed(f"{name}.yoro", finding, tmp_path)


@pytest.mark.parametrize(
    ("name", "claim"),
    [
        ("conflict", None),
        ("conflict_of_moves", None),
        ("conflict_if_possible", None),
        ("gap", None),
        ("unwinnable", None),
        ("never_won", None),
        ("broken_always", None),
        ("tie", "sevens wins"),
        ("stuck", "must not play jokers when leading and trick_number == 1"),
    ],
)
def test_the_line_on_offer_settles_it(name, claim):
    text = (FINDINGS / f"{name}.yoro").read_text(encoding="utf-8").partition("\nexample")[0]
    fix = rules_from(text).check().findings[0].fix
    assert rules_from(text.replace(claim, fix) if claim else f"{text}\n{fix}").check().verdict == "proved"


def test_the_programs_of_the_fixed_syntax():
    def findings(name):
        return [(one.kind, set(one.rules)) for one in api.load(FINDINGS / f"{name}.yoro").check().findings]

    assert run("check", FINDINGS / "proved.yoro").status == 0
    assert findings("conflict") == [
        ("conflict", {"doyomeki", one}) for one in ("joker_second", "speculation")
    ]
    assert findings("stuck") == [("stuck", {"no_opening_joker", "opening_trump_ban"})]


@cache
def with_all_options(name):
    result = run("check", name, "--all-options", "--json")
    return result.status, json.loads(result.out)


def test_every_combination_of_standard_is_proved():
    status, report = with_all_options("standard")
    valid = sum(
        referee.valid({name for name, on in zip(referee.OPTIONS, switches, strict=True) if on}, jokers)
        for jokers in range(3)
        for switches in product((False, True), repeat=len(referee.OPTIONS))
    )
    assert (status, report["verdict"], report["warnings"]) == (0, "proved", [])
    assert report["combinations"] == valid == 28_032


@pytest.mark.parametrize(
    ("name", "kind", "question", "rule", "use", "jokers"),
    [
        ("as_told", "conflict", "winner", "speculation", "yoromeki", 0),
        ("as_told", "tie", "winner", "joker_second", "joker_second", 2),
        ("as_told", "conflict", "winner", "suit_caller_is_weak", "joker_second joker_calls_suit", 1),
        ("as_told", "gap", "suit_led", "first_card_sets_suit", "", 1),
        ("as_told", "gap", "winner", "suit_caller_is_weak", "joker_calls_suit", 1),
        ("as_told", "conflict", "play", "follow_suit", "club_three_calls_joker", 1),
        ("as_told", "gap", "all_pass", "last_bidder_left", "", 0),
        ("as_told", "unwinnable", "promise", "revolution", "", 0),
        ("as_told", "broken", "promise", "each_side_has_a_player", "napoleon_betrayal", 1),
        ("simple_as_told", "gap", "outcome", "napoleon_has_more", "", 0),
        ("simple_as_told", "gap", "all_pass", None, "", 0),
    ],
)
def test_what_the_telling_leaves_open(name, kind, question, rule, use, jokers):
    status, report = with_all_options(name)
    found = [
        one
        for one in report["findings"]
        if (one["kind"], one["question"], one["use"]) == (kind, question, use.split())
        and (not rule or rule in one["rules"])
    ]
    assert (status, report["open"]) == (1, [])
    assert [one["set"].get("jokers", 0) for one in found] == [jokers]


@pytest.mark.parametrize(
    "name", ["as_told", "simple_as_told", pytest.param("catalogue", marks=pytest.mark.slow)]
)
def test_each_cause_is_reported_once_with_a_real_game(name, tmp_path):
    findings = with_all_options(name)[1]["findings"]
    causes = [(one["kind"], one["question"], str(one["spans"])) for one in findings]
    assert len(set(causes)) == len(causes) > 1
    assert not any({"same_two", "yoromeki"} <= set(one["rules"]) for one in findings)
    assert name == "catalogue" or not any(one["kind"] == "stuck" for one in findings)
    for finding in findings:
        replayed(name, finding, tmp_path)
    if name == "catalogue":
        clashes = [set(one["use"]) for one in findings]
        assert min(map(len, clashes)) == 2
        assert {"opening_trump_ban", "opening_joker_ban"} in clashes
        assert {"opening_trump_ban", "next_player_leads"} in clashes
        assert {"discards_to_napoleon", "discards_to_nobody"} in clashes


def test_many_findings_are_summed_up_by_option():
    options = "\n".join(f"option o{n} {{ rule r{n}: first_leader is seat({n % 5}) }}" for n in range(9))
    report = house(f"drop napoleon_leads\n{options}", "simple").check(all_options=True)
    shown = [line.words for line in report.lines() if line.tone == "bad"]
    assert len(report.findings) > 25 > 6 == len(shown)
    assert any("o3" in str(line.words) and "o4, o5" in str(line.words) for line in report.lines())


@pytest.mark.parametrize("name", [name for name in shipped() if "as_told" not in name])
def test_shipped_sets_are_proved_without_a_warning(name):
    """Read as a user's own file, since only those are looked at for warnings."""
    report = rules_from(shipped()[name].read_text(encoding="utf-8")).check()
    assert (report.verdict, report.warnings) == ("proved", [])


@pytest.mark.parametrize("safeguard", ["no_one_suit_bid", "keep_a_lead"])
def test_the_opening_lead_needs_both_safeguards(safeguard):
    (finding,) = house(f"use opening_trump_ban drop {safeguard}").check().findings
    assert (finding.kind, finding.rules) == ("stuck", ["opening_trump_ban"])


def test_a_betrayal_is_reached_past_other_troubles():
    report = api.load("as_told", FOURTEEN, {"jokers": 1}).check()
    assert report.open == []
    assert ["each_side_has_a_player"] in [one.rules for one in report.findings]


def test_a_rule_that_is_idle_only_by_choice_gets_no_warning():
    lines = (
        "rule a: ♦7 wins when jokers in trick overrides speculation rule b: may pass when minimum_bid == 12"
    )
    assert house(lines).check().warnings == []


@pytest.mark.parametrize(
    ("verdict", "lines"),
    [
        ("findings", "rule r: ♦7 wins when ♠A in played and ♥A in played and ♦A not in played"),
        ("findings", "rule r: ♦7 wins when ♠A in discards and ♥A in kitty"),
        ("findings", "rule r: ♦7 wins when count(tricks where taker == napoleon) == 7"),
        ("findings", "rule r: side is napoleon_side when bids_made == 12"),
        (
            "findings",
            "rule r: first_leader is after(napoleon) when bid <= 12 and "
            + " and ".join(
                f"(any(bids where bidder == player and trump == {one}) of napoleon)" for one in "♠♥♦♣"
            ),
        ),
        ("findings", "rule r: outcome is draw when points == 20 and alone"),
        ("findings", "rule r: outcome is draw when every(players where points_taken == 4)"),
        (
            "findings",
            "rule r: must not play hand when trick_number == 9 and all hand in aces overrides follow_suit",
        ),
        (
            "proved",
            "rule r: must not play hand when trick_number == 5 and all hand in aces overrides follow_suit",
        ),
        ("proved", "rule r: ♦7 wins when ♦7 in played"),
        ("proved", "rule r: ♥7 wins when ♠A in (legal_cards of leader) overrides speculation"),
        (
            "findings",
            """drop top_bid replace rule revolution:
            outcome is allies_win when points_taken of napoleon + points_taken of adjutant == 20""",
        ),
        ("proved", "rule r: outcome is draw when bid < 11"),
        ("proved", "rule r: outcome is draw when passes > 4"),
        ("proved", "rule r: outcome is allies_win when alone and points < 15 overrides bid_made"),
        pytest.param("proved", "always p: count(tricks where ♠A in trick) <= 1", marks=pytest.mark.slow),
        (
            "proved",
            "use yoromeki, yoromeki_gaeshi, yoromeki_gaeshi_gaeshi possible p: ♠A in trick and winner == ♥A",
        ),
    ],
)
def test_rare_and_impossible_positions(verdict, lines):
    assert house(lines).check().verdict == verdict


def test_a_replacement_that_is_off_adds_no_priority():
    lines = """rule dq: ♦Q wins when trump_jack in trick overrides trump_jack
    option mighty { replace rule dq: ♦Q wins overrides speculation }"""
    assert [one.rules for one in house(lines).check().findings] == [["dq", "speculation"]]
    assert house(f"{lines} use mighty").check().verdict == "proved"


@pytest.mark.parametrize(
    "lines",
    [
        "setting n: 0 to 2, default 0, varied option a { set n = 1 } option b { set n = 2 }",
        """option c { let top = ♥7 } option a { replace let top = ♥8 } option b { replace let top = ♥9 }
        rule t: top wins overrides speculation""",
    ],
)
def test_rival_options_are_found_among_all_options(lines):
    (finding,) = house(lines, "simple").check(all_options=True).findings
    assert (finding.kind, finding.use) == ("conflict", ["a", "b"])


def test_a_count_asks_nothing_while_its_rule_is_off():
    lines = """option a { question lucky: card rule l: lucky is ♥7
    rule w: ♦7 cannot win when count(tricks where lucky in trick) > 20 }"""
    assert house(lines, "simple").check(all_options=True).verdict == "proved"


def test_an_ordinary_rule_makes_an_exception_to_if_possible():
    rules = house("rule spare: must not play jacks if possible rule but: may play ♥J overrides spare")
    request = {"ask": "legal", "trump": "C", "trick": 2, "table": [], "hand": ["HJ", "SJ", "H4"]}
    assert rules.answer(request) == {"legal": ["HJ", "H4"]}


def test_a_priority_cannot_be_left_out():
    with pytest.raises(api.InputError, match="only orders or drops"):
        house("let plain = winner without queen_topples_speculation")


@pytest.mark.parametrize(
    ("lines", "help"),
    [
        ("rule r: ♥ cannot win overrides speculation", "change `r`"),
        ("rule r: first_leader is adjutant overrides napoleon_leads", "change `r`"),
        (
            "replace rule all_pass_redeal: all_pass is contract(first_speaker, 20, ♠)",
            "change `all_pass_redeal`",
        ),
        ("rule r: must play ♠A when trick_number == 9", "add `overrides follow_suit`"),
    ],
)
def test_no_line_is_offered_that_would_do_nothing(lines, help):
    assert str(house(lines).check().findings[0].help[0]).startswith(help)


def test_out_of_time_is_undecided_and_builds_nothing(tmp_path):
    result = run("check", "standard", "--timeout", "0", "--json")
    report = json.loads(result.out)
    assert (result.status, report["verdict"]) == (3, "undecided")
    assert {"winner", "play", "score"} <= {one["question"] for one in report["open"]}
    assert run("build", "standard", "--timeout", "0", "-o", tmp_path / "out").status == 3
    assert run("build", "as_told", "-o", tmp_path / "out").status == 1
    assert not (tmp_path / "out").exists()


def yoromeki(*arguments, **environment):
    return subprocess.Popen(
        [sys.executable, "-m", "yoromeki", "--lang", "en", *arguments],
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


def test_the_same_input_gives_the_same_bytes():
    arguments = ["check", "as_told", "--json", "--set=jokers=1", f"--use={','.join(FOURTEEN)}"]
    runs = [yoromeki(*arguments, PYTHONHASHSEED=seed) for seed in "12"]
    assert {process.communicate()[0].decode() for process in runs} == {run(*arguments).out}


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
def test_ctrl_c_stops_a_running_proof():
    import psutil

    process = yoromeki("check", "catalogue", "--all-options")
    while psutil.Process(process.pid).cpu_times().user < 2:
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    out, err = process.communicate()
    assert (process.returncode, out) == (130, b"")
    assert b"Traceback" not in err


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("points != 0", "findings"),
        ("points != 20", "findings"),
        ("points <= 20", "proved"),
        ("points >= (points_taken of napoleon)", "proved"),
        ("points > (points_taken of napoleon)", "findings"),
    ],
)
def test_a_total_is_judged_at_its_bounds_and_by_its_parts(claim, verdict):
    assert house(f"always it_holds: {claim}").check().verdict == verdict
