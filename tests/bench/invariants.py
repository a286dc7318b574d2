"""Proves the flow's invariants for one size of game, as the tests do for small ones.

python tests/bench/invariants.py [PLAYERS HAND_SIZE KITTY JOKERS]    by default 5 10 4 2
"""

import gc
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from helpers import rules_from
from induction import Induction, shown, skeleton, under_any_rules

gc.set_threshold(100_000)
*sizes, jokers = [*map(int, sys.argv[1:])] or (5, 10, 4, 2)
rules = rules_from(skeleton(*sizes, ["auction", "call", "exchange", "play"], jokers))
induction = Induction(under_any_rules(rules))
failures = [*induction.failures()]
for at, before, claim in failures:
    print(f"not proved at {at}, coming from {before}: {shown(claim)}")
print(f"{sum(map(len, induction.claims.at.values()))} claims, {len(failures)} not proved")
sys.exit(bool(failures))
