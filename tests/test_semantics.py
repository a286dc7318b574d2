"""Random rule files, held against the second definition of the language. `bench/trust.py` runs 400."""

from collections import Counter
from contextlib import suppress
from itertools import product

import pytest

from semantics.nesting import CONSTRUCTS, nestings
from semantics.rule_files import random_files
from semantics.trial import files_for, opened, trial
from yoromeki import api
from yoromeki.lowering.scope import View

FLOORS = {"proved": 3, "findings": 2, "cells": 20} | dict.fromkeys(
    ("game", "bid", "legal", "winner", "outcome", "score", "warning dead_rule", "warning shadowed_rule"), 10
)


@pytest.mark.parametrize("first", [0, pytest.param(16, marks=pytest.mark.slow)])
def test_all_that_is_said_is_true(first):
    trials = {seed: trial(files_for(seed)) for seed in range(first, first + 16)}
    assert {seed: one.disagreements for seed, one in trials.items() if one.disagreements} == {}
    tally = sum((one.tally for one in trials.values()), Counter())
    assert tally["judged"] >= 15
    assert {name: tally[name] for name, floor in FLOORS.items() if tally[name] < floor} == {}


def test_the_files_nest_every_construct_in_every_other():
    met = set()
    for seed in range(400):
        with suppress(api.InputError):
            met |= nestings(opened(random_files(seed)).model)
    # The auction may read nothing of play.
    barred = set(product(["count of bids", "forced contract"], ["count of tricks", "early stop"]))
    assert set(product(CONSTRUCTS, repeat=2)) - met == barred


def test_a_fault_in_the_lowering_is_found(monkeypatch):
    """Here, a question that the game has asked is read anew from the present position."""
    monkeypatch.setattr(View, "recalling", lambda self, *arguments, **keywords: self)
    assert any(trial(files_for(seed), "wrong game").disagreements for seed in range(100))
