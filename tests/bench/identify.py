"""Identifies generated engines of random combinations, and prints the questions and CPU time that each took.

Run: python tests/bench/identify.py RULES FIRST_SEED COUNT [ASK,ASK]
It fails if an option or setting is named wrongly.
"""

import random
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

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
        cost = f"{found['questions']} questions, {time.process_time() - start:.1f} s"
        unknown = found["unknown"] + found["unknown_settings"]
        print(f"seed {seed}: {found['verdict']}, {cost}, wrong {mistakes}, unknown {unknown}", flush=True)
    return int(bool(wrong))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
