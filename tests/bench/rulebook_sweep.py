"""Audits the rulebook of every catalogue option alone, and of random proved mixtures.

Usage: python tests/bench/rulebook_sweep.py [MIXTURES]
"""

import sys
import time
import traceback
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parent.parent))

from rulebooks import Audit, catalogue_with
from yoromeki.diagnostics import InputError


def audited(names, report=None, **settings):
    start = time.process_time()
    try:
        Audit(catalogue_with(*names, **settings), report).run()
    except AssertionError:
        traceback.print_exc()
        print("FAILED", *names, settings)
        return False
    print(f"{time.process_time() - start:5.1f} s ", *names, settings or "")
    return True


def mixtures(names, count):
    rng = Random(0)
    while count:
        chosen, players = rng.sample(names, 7), rng.randint(4, 7)
        try:
            report = catalogue_with(*chosen, players=players).check(timeout=10)
        except InputError:
            continue
        if report.verdict == "proved":
            count -= 1
            yield audited(chosen, report, players=players)


if __name__ == "__main__":
    options = [key.name for key in catalogue_with().loaded.model.options]
    results = mixtures(options, int(sys.argv[1])) if sys.argv[1:] else (audited([name]) for name in options)
    sys.exit(not all([*results]))
