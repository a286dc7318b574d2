"""Compares `check` with playing out every game of random rules: python tests/bench/trust.py FIRST COUNT"""

import sys
from collections import Counter
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parent.parent))

from helpers import rules_from
from tiny_games import rule_set, true_verdict

first, count = map(int, sys.argv[1:])
outcomes = Counter()
for seed in range(first, first + count):
    text = rule_set(Random(seed))
    rules = rules_from(text)
    truth, verdict = true_verdict(rules), rules.check(all_options=True, timeout=30).verdict
    outcomes[truth, verdict] += 1
    if truth != verdict:
        print(f"seed {seed}: the truth is {truth}, and check says {verdict}", flush=True)
for (truth, verdict), amount in sorted(outcomes.items()):
    print(f"truth {truth:9} check {verdict:10} {amount}")
sys.exit(any(verdict not in (truth, "undecided") for truth, verdict in outcomes))
