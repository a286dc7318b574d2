"""Identifies generated engines of random combinations, and prints the questions and CPU time that each took.

Run: python tests/bench/identify.py RULES FIRST_SEED COUNT [ASK,ASK]
It fails if an option or setting is named wrongly. With every kind of request answered, it shows what was left unknown.
"""

import random
import sys
import tempfile
import time
from pathlib import Path

sys.path[0] = str(Path(__file__).parent.parent)

from adapters import adapter_for, misnamed, random_rules
from yoromeki import api


def main(name, first, count, asks=""):
    wrong = 0
    for seed in range(int(first), int(first) + int(count)):
        truth = random_rules(name, random.Random(seed))
        with tempfile.TemporaryDirectory() as folder:
            program, start = adapter_for(Path(folder), truth, asks=asks), time.process_time()
            found = api.load(name).identify(program).to_json()
        mistakes = misnamed(found, truth)
        wrong += bool(mistakes) or found["verdict"] != "identified"
        print(
            f"seed {seed}: {found['verdict']}, {len(truth.choice.options)} options, {found['questions']} questions, "
            f"{time.process_time() - start:.1f} s, wrong {mistakes}, unknown {found['unknown'] + found['unknown_settings']}",
            flush=True,
        )
    return int(bool(wrong))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
