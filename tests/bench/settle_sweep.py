"""Settles random houses with random answers. Each must end proved, with every example holding.

python tests/bench/settle_sweep.py [--first 0] [--count 50] [--parent as_told] [--share 0.5]
"""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from settling import settle_seed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=50)
    parser.add_argument("--parent", default="as_told")
    parser.add_argument("--share", type=float, default=0.5, help="the chance that an option is on")
    arguments = parser.parse_args()
    outcomes = []
    for seed in range(arguments.first, arguments.first + arguments.count):
        outcome = settle_seed(seed, arguments.parent, arguments.share)
        print(seed, outcome.verdict, outcome.answers, "no example:", outcome.without_example, flush=True)
        if outcome.verdict != "proved":
            print(outcome.draft.text)
        outcomes.append(outcome)
    proved = sum(one.verdict == "proved" for one in outcomes)
    print(f"{proved} of {len(outcomes)} proved, after at most {max(one.answers for one in outcomes)} answers")
    return proved != len(outcomes)


if __name__ == "__main__":
    sys.exit(main())
