"""Runs every mutant of some rule sets against their vectors. Exits 1 if one lives that may differ.

python tests/bench/mutation.py [RULES...]

`fourteen` is standard with 14 options and a joker. `RULES:OPTION` is what that option changes, and `RULES:`
is each of the file's own options in turn.
"""

import os
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from mutants import fate, subjects
from yoromeki.limits import deep
from yoromeki.vectors import vectors

SETS = "fourteen standard simple low_joker hunting_jacks spade_call quiet_ends".split()
SETS += ["catalogue:", "mighty", "mighty:", "taiwan", "taiwan:"]
FATES = ("killed", "same", "refused", "undecided", "survived")


@deep()
def main(names):
    print("| rule set | mutants | " + " | ".join(FATES) + " |\n" + "|---" * (2 + len(FATES)) + "|")
    alive = 0
    for name in names:
        fates = Counter()
        for title, system, some in subjects(name):
            lines = vectors(system, "en", all_kinds=True)
            for mutant in some:
                found = fate(system, lines, mutant, seconds=float(os.environ.get("SECONDS_EACH", 20)))
                fates[found] += 1
                if found in ("undecided", "survived"):
                    alive += 1
                    print(f"{title}: {found}: {mutant}", file=sys.stderr, flush=True)
        print(
            "| " + " | ".join(map(str, [name, fates.total(), *(fates[one] for one in FATES)])) + " |",
            flush=True,
        )
    return int(alive > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or SETS))
