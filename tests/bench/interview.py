"""Interviews the shipped houses and random mixtures: python tests/bench/interview.py [FIRST_SEED COUNT]

An odd seed shuffles all of a mixture's trick rules. An even one gives its clashes random priorities.
Exits 1 if a target is missed.
"""

import gc
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from helpers import rules_from
from tables import agreement, mixture, settings_of
from yoromeki import api
from yoromeki.learning.examining import sparing_most
from yoromeki.learning.house import Writer
from yoromeki.learning.interview import Answer, Interview
from yoromeki.learning.symbolic_replies import said_in
from yoromeki.limits import deep

HOUSES = ("standard", "hunting_jacks", "low_joker", "quiet_ends", "spade_call")
TRICKS = 5000


def interviewed(name, truth):
    interview, waits = Interview(api.load("catalogue").loaded, settings_of(truth)), []
    given, clashes = [], []
    while True:
        started = time.perf_counter()
        while clash := interview.contradiction(answers := sparing_most(given, clashes)):
            clashes.append(clash)
        request = interview.question(answers)
        waits.append(time.perf_counter() - started)
        if not request:
            break
        reply = truth.answer(request)
        given.append(Answer(request, None if "error" in reply else said_in(request, reply)))
    house = Writer(interview, answers, is_finished=True).house("Found", "en")
    tricks, agreed = (
        sum(one.request["ask"] == "winner" for one in answers),
        agreement(truth, rules_from(house.text), TRICKS),
    )
    counts = f"{tricks:2} tricks of {len(answers):2} questions, {len(house.text.splitlines()):2} lines"
    print(
        f"{name:14} {counts}, {agreed:7.2%}, {house.report.verdict}, wait {max(waits):.2f} s",
        flush=True,
    )
    return tricks, agreed * (house.report.verdict == "proved"), waits


@deep()
def main(first=0, count=60):
    gc.set_threshold(100_000)
    results = [interviewed(name, api.load(name)) for name in HOUSES if not first]
    results += [interviewed(f"seed {seed}", mixture(seed, seed % 2)) for seed in range(first, first + count)]
    tricks, agreed, waits = zip(*results, strict=True)
    waits = [wait for some in waits for wait in some]
    print(f"trick questions: median {statistics.median(tricks)}, worst {max(tricks)}")
    print(f"agreement: worst {min(agreed):.2%}, complete in {agreed.count(1)} of {len(agreed)}")
    print(f"seconds to the next question: median {statistics.median(waits):.2f}, worst {max(waits):.2f}")
    return statistics.median(tricks) > 30 or max(tricks) > 60 or min(agreed) < 0.995 or max(waits) > 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
