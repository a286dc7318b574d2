"""Runs every mutant of some rule sets against their vectors. Exits 1 if one lives that may differ.

python tests/bench/mutation.py [RULES...]     `fourteen` is standard with 14 options and a joker
"""

import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from helpers import FOURTEEN
from mutants import fate, mutants
from yoromeki import api
from yoromeki.vectors import vectors

SETS = ("fourteen", "standard", "simple", "low_joker", "hunting_jacks", "spade_call", "quiet_ends")
FATES = ("killed", "same", "refused", "undecided", "survived")


def main(names):
    print("| rule set | vectors | mutants | " + " | ".join(FATES) + " |\n" + "|---" * (3 + len(FATES)) + "|")
    alive = 0
    for name in names:
        system = (
            api.load("standard", FOURTEEN, {"jokers": 1}) if name == "fourteen" else api.load(name)
        ).system
        lines, fates = vectors(system, "en"), Counter()
        for mutant in mutants(system):
            found = fate(system, lines, mutant)
            fates[found] += 1
            if found in ("undecided", "survived"):
                alive += 1
                print(f"{name}: {found}: {mutant}", file=sys.stderr, flush=True)
        row = [name, len(lines), fates.total(), *(fates[one] for one in FATES)]
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    return int(alive > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or SETS))
