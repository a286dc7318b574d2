"""Holds the product against the second definition of the language, on random rule files.

python tests/bench/trust.py [FIRST COUNT]    the sweep; by default 0 400
python tests/bench/trust.py SEED             that seed's file, cut down for each disagreement

With YOROMEKI_UNDECIDED=DIR, the sweep saves each undecided file in a folder of its own there.
"""

import gc
import os
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from semantics.shrink import shrunk
from semantics.trial import files_for, save, trial


def sweep(first=0, count=400):
    """A file that is refused, or that the definition does not judge, makes way for a further seed."""
    tally = Counter()
    for seed in range(first, first + 2 * count):
        result = trial(files := files_for(seed))
        if result.tally["undecided"] and (folder := os.environ.get("YOROMEKI_UNDECIDED")):
            save(files, Path(folder, str(seed)))
        tally += result.tally
        tally["with a disagreement"] += bool(result.disagreements)
        notes = [name for name in result.tally if name.startswith(("undecided:", "refused", "not judged"))]
        for note in (*notes, *(f"{kind}: {detail}" for kind, detail in result.disagreements.items())):
            print(f"seed {seed}: {note}", flush=True)
        if tally["judged"] == count:
            break
    for name, amount in sorted(tally.items()):
        print(f"{amount:7} {name}")
    return tally["with a disagreement"] or tally["judged"] < count


def show(seed):
    files = files_for(seed)
    kinds = trial(files).disagreements
    for kind in kinds:
        shorter, detail = shrunk(files, kind)
        print(f"# {kind}: {detail}\n{shorter}\n")
    if not kinds:
        print(files)
    return kinds


if __name__ == "__main__":
    gc.set_threshold(100_000)
    numbers = [*map(int, sys.argv[1:])]
    sys.exit(bool((show if len(numbers) == 1 else sweep)(*numbers)))
