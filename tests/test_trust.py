"""Looks for a false `proved`, from outside the encoder."""

from dataclasses import replace

import cvc5
import pytest

from helpers import FOURTEEN, rules_from, run
from yoromeki import api
from yoromeki.model.choices import with_needs
from yoromeki.model.definitions import Rule
from yoromeki.model.order import rules_above
from yoromeki.runtime.game import Table
from yoromeki.runtime.records import read_record
from yoromeki.runtime.replay import replay


def assert_replays(rules, finding):
    chosen = api.Rules(rules.loaded, finding.system.choice).system
    result = replay(Table(chosen), read_record(finding.to_json("en")["game"], chosen))
    assert result.illegal is None
    assert finding.kind in [trouble.kind for trouble in result.game.troubles]


STANDARD = api.load("standard")
MODEL = replace(STANDARD.loaded.model, examples=())
RULINGS = [rule for rule in MODEL.rules if rule.is_ruling and rule.claim.form != "priority"]
SAFEGUARDS = [rule for rule in MODEL.rules if rule.name in ("no_one_suit_bid", "keep_a_lead")]
# These follow from other lines, by way of rules that may be off. They stay because a reader looks for them.
SAID_AGAIN = ("speculation>trump_jack", "reverse_jack>highest_trump", "club_three_calls_joker>any_card")
# Without these the game is another one, and as unambiguous. Their examples notice.
MATTERS_OF_TASTE = ("triumph_lifts_top_bid", "plain_ends_no_yoromeki")


def without(line):
    if isinstance(line, Rule):
        return replace(MODEL, rules=tuple(one if one is not line else idle(one) for one in MODEL.rules))
    return replace(MODEL, priorities=tuple(one for one in MODEL.priorities if one is not line))


def idle(rule):
    """Still there for other lines to name, but saying nothing of its own."""
    if rule.replaces:
        return replace(rule, claim=next(one.claim for one in MODEL.rules if one.key is rule.key))
    if rule.claim.form == "drop":
        return replace(rule, claim=rule.claim._replace(targets=()))
    (never,) = rules_from('ruleset "" extends simple always never: false').loaded.model.promises[-1:]
    return replace(rule, claim=rule.claim._replace(condition=never.condition))


def name_of(line):
    return line.name if isinstance(line, Rule) else f"{line.higher.name}>{line.lower.name}"


@pytest.mark.parametrize("line", [*MODEL.priorities, *RULINGS, *SAFEGUARDS], ids=name_of)
@pytest.mark.slow
def test_no_line_of_standard_goes_unmissed(line):
    loaded = STANDARD.loaded._replace(model=without(line))
    if name_of(line) in SAID_AGAIN:
        assert rules_above(loaded.model) == rules_above(MODEL)
    elif name_of(line) in MATTERS_OF_TASTE:
        with_examples = replace(loaded.model, examples=STANDARD.loaded.model.examples)
        assert api.Rules(loaded._replace(model=with_examples), STANDARD.choice).check().verdict == "findings"
    else:
        options = [] if isinstance(line, Rule) else [key.option for key in line[:2] if key.option]
        rules = api.Rules(loaded, with_needs(loaded.model, STANDARD.choice, options))
        report = rules.check()
        if report.verdict != "findings":
            report = api.Rules(loaded, STANDARD.choice).check(all_options=True)
        assert report.verdict == "findings"
        assert_replays(rules, report.findings[0])


def cvc5_says(path):
    terms = cvc5.TermManager()
    solver = cvc5.Solver(terms)
    solver.setOption("bitblast", "eager")
    parser = cvc5.InputParser(solver)
    parser.setFileInput(cvc5.InputLanguage.SMT_LIB_2_6, str(path))
    said = ""
    while not (command := parser.nextCommand()).isNull():
        said += command.invoke(solver, parser.getSymbolManager())
    return said.strip()


@pytest.mark.parametrize(
    "choice",
    [
        ["simple"],
        ["standard", "--all-options"],
        ["standard", "--set=jokers=1", f"--use={','.join(FOURTEEN)}"],
    ],
)
def test_cvc5_confirms_the_obligations(choice, tmp_path):
    assert run("check", *choice, "--emit-smt", tmp_path).status == 0
    scripts = sorted(tmp_path.glob("*.smt2"))
    assert {"play", "trick", "result"} <= {path.stem.partition("_")[2] for path in scripts}
    assert {cvc5_says(path) for path in scripts} == {"unsat"}
    # Without the trouble itself, which comes last, the facts can all hold: nothing was proved for nothing.
    for path in scripts:
        facts, _, trouble = path.read_text(encoding="utf-8").rpartition("(assert ")
        assert trouble.endswith("(check-sat)\n")
        path.write_text(facts + "(check-sat)\n", encoding="utf-8")
        assert cvc5_says(path) == "sat"
