"""Holds all that the product says of one rule set against the definition."""

import traceback
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from semantics.examples import case_holds
from semantics.house import files_choice, open_choices
from semantics.replies import judge_replies
from semantics.rule_files import RuleFiles, random_files
from semantics.score_table import judge_table
from semantics.truth import NoTruthError, Truths
from semantics.verdicts import covered_choices, faults_of, judge_report
from yoromeki import api
from yoromeki.model.load import load

TIMEOUT = 60
TABLE = ["wrong rows", "wrong cell"]
REPLIES = [f"wrong {ask}" for ask in ("field", "game", "view", "bid", "legal", "winner", "outcome", "score")]


class Trial(NamedTuple):
    tally: Counter  # what was compared
    disagreements: dict  # the first of each kind


def save(files, folder):
    folder.mkdir(parents=True, exist_ok=True)
    if files.parent:
        (folder / "base.yoro").write_text(files.parent, encoding="utf-8")
    (folder / "house.yoro").write_text(files.house, encoding="utf-8")
    return folder / "house.yoro"


def opened(files, opener=load):
    with TemporaryDirectory() as folder:
        return opener(save(files, Path(folder)))


def extending_plain(text):
    parent = Path(__file__).with_name("plain.yoro").read_text(encoding="utf-8")
    return RuleFiles(f'ruleset "Tiny" extends base\n{text}', parent)


def files_for(seed):
    """A random example holds half the time, which would leave too few files proved. So most are put right."""
    files, rng = random_files(seed), Random(seed)
    try:
        loaded = opened(files)
    except api.InputError:
        return files
    lines = files.house.split("\n")
    for example in loaded.model.examples:
        holds, number = case_holds(loaded, example, example.cases[0]), example.span.line - 1
        if not holds and rng.random() < 0.85:
            lines[number] = "" if holds is None else lines[number].replace("-> ", "-> not ")
    return files._replace(house="\n".join(filter(None, lines)))


def trial(files, sought=None):
    """With a kind of disagreement `sought`, it does no more than it takes to find one."""
    tally, disagreements = Counter(), {}
    try:
        for kind, detail in _judge(files, tally, sought):
            disagreements.setdefault(kind, detail)
            if kind == sought:
                break
    except api.InputError:
        return Trial(Counter({"refused": 1}), disagreements)
    except NoTruthError as error:
        return Trial(Counter({f"not judged: {error}": 1}), disagreements)
    except Exception:
        disagreements["crash"] = traceback.format_exc(limit=-2)
    return Trial(tally, disagreements)


def _judge(files, tally, sought):
    truths, rules = Truths(opened(files)), opened(files, api.load)
    model = truths.loaded.model
    truth = truths[files_choice(model)]
    if sought in (None, *REPLIES) and not truth.house.is_defined_twice:
        yield from judge_replies(rules, truth, Random(0), tally)
    if sought in REPLIES:
        return
    for all_options in [False, True][: 1 + (len(open_choices(model)) > 1)]:
        report = rules.check(all_options=all_options, timeout=TIMEOUT).to_json()
        yield from judge_report(report, truths, all_options)
        tally.update(f"finding {one['kind']}" for one in report["findings"])
        tally.update(f"warning {one['kind']}" for one in report["warnings"])
        if report["verdict"] == "proved" and not all_options and sought in (None, *TABLE):
            yield from judge_table(rules.rulebook("markdown"), truth, truths.loaded, tally)
    tally.update(["judged", report["verdict"]])
    if report["verdict"] == "undecided":
        kinds = sorted({one["kind"] or "out of time" for one in report["open"]})
        unwon = any(truths[one].unwinnable for one in covered_choices(model, all_options))
        real = (
            "trouble"
            if faults_of(truths, all_options)
            else "a bid that no game wins"
            if unwon
            else "no trouble"
        )
        tally[f"undecided: {', '.join(kinds)} left open, and in truth {real}"] += 1
