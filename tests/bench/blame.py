"""How often `conform` names the rule that was changed, over a seeded sample of mutants. Exits 1 below 95%.

python tests/bench/blame.py [MUTANTS_OF_EACH [RULES...]]     The names are those of mutation.py.

With SEED set to any word, the sample is another.
"""

import os
import sys
from collections import Counter
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parent.parent))

from mutants import at_fault, blame, subjects
from yoromeki.conformance.cases import DEFAULT_GAMES, case_parts
from yoromeki.diagnostics import InputError
from yoromeki.limits import deep

SETS = ("fourteen", "hunting_jacks", "mighty", "taiwan", "catalogue:")
OF_AN_OPTION = 20  # Each option gets that many times fewer.


@deep()
def main(size=40, *names):
    counts = Counter()
    for title, system, some in (one for name in names or SETS for one in subjects(name)):
        cases = {case.request["id"]: case for part in case_parts(system, DEFAULT_GAMES, 0) for case in part}
        left = max(int(size) // (OF_AN_OPTION if ":" in title else 1), 1)
        for mutant in Random(title + os.environ.get("SEED", "")).sample(some, len(some)):
            try:
                groups = blame(system, cases.values(), mutant) if left else []
            except InputError:
                continue
            if groups:
                named = [bool(at_fault(system, mutant) & set(rules)) for rules in groups]
                counts.update(failed=1, named=any(named), first=named[0], names=len(set().union(*groups)))
                left -= 1
                if not any(named):
                    print(f"{title}: {mutant}: blamed {groups}", file=sys.stderr, flush=True)
    named, first, names = (counts[one] / counts["failed"] for one in ("named", "first", "names"))
    print(f"{counts['failed']}: named {named:.1%}, by the first group {first:.1%}, {names:.2f} names each")
    return int(named < 0.95)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
