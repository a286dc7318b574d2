"""Times whole commands against a C program that visits every trick: python tests/bench/speed.py [WORD...]

With words, only the jobs whose names hold one of them. Exits 1 if a job misses its target.
If YOROMEKI_RELEASED names a Python that has another release installed, the two take turns at each job.
"""

import compileall
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

import yoromeki  # noqa: E402
from helpers import FOURTEEN  # noqa: E402
from yoromeki import api, cards  # noqa: E402

BASELINE = Path(os.environ.get("YOROMEKI_BASELINE", HERE / "every_trick.c"))
PYTHONS = [sys.executable, *filter(None, [os.environ.get("YOROMEKI_RELEASED")])]
MOST_MEGABYTES = 500
EDITED = "load and check again after an edit"
RICH = ["--use", ",".join(FOURTEEN), "--set", "jokers=1"]


def once(command, status=0, folder="."):
    """Seconds on the clock, and megabytes at the peak."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=folder)
    _, ending, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(ending) == status, command
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def measure(arguments, status=0):
    """For each release, the median of up to nine runs, fewer for a long job, and the peak of memory."""
    runs = [[] for _ in PYTHONS]
    while len(runs[0]) < 9 and sum(seconds for seconds, _ in runs[0]) < 15:
        for index, python in enumerate(PYTHONS):
            os.makedirs(str(index), exist_ok=True)
            runs[index].append(once([python, "-m", "yoromeki", *arguments], status, str(index)))
    return [(statistics.median(one[0] for one in some), max(one[1] for one in some)) for some in runs]


def long_house(rules):
    """Each rule gives one card the trick when another is in it, and outranks the rule before it."""
    rng, lines = Random(0), ['ruleset "Long" extends standard']
    pairs = rng.sample([(a, b) for a in cards.CODES[:52] for b in cards.CODES[:52] if a != b], rules)
    for index, (winner, other) in enumerate(pairs):
        beaten = f"rule_{index - 1}" if index else "yoromeki_gaeshi_gaeshi"
        lines.append(f"rule rule_{index}: {winner} wins when {other} in trick overrides {beaten}")
    Path(f"long_{rules}.yoro").write_text("\n".join(lines))
    return f"../long_{rules}.yoro"


def after_an_edit():
    """Of the README's club, through the API. Each edit gives the trick to a card that none before it did."""
    readme = (HERE.parent.parent / "README.md").read_text(encoding="utf-8")
    club, times = "".join(re.findall(r"```yoro.*\n([^`]*)```", readme)), []
    for rank in "QK98765432":
        Path("club.yoro").write_text(club.replace("♦Q wins", f"♦{rank} wins"), encoding="utf-8")
        started = time.perf_counter()
        api.load("club.yoro").check()
        times.append(time.perf_counter() - started)
    return statistics.median(times[1:])


def jobs():
    """A name, a command, its exit status, what it is held against, and the most that the ratio may be."""
    adapter = ["--", sys.executable, "out/engine.py"]
    trick = ["--trump", "H", "--trick", "3", "H5", "SA", "HQ", "HJ", "H3"]
    five, seven = (["check", "catalogue", *RICH, "--set", f"players={players}"] for players in (5, 7))
    few, many = (["build", long_house(rules), "-o", f"out_{rules}"] for rules in (30, 300))
    return [
        ("check standard, 14 options", ["check", "standard", *RICH], 0, None, 0.04),
        ("check standard --all-options", ["check", "standard", "--all-options"], 0, None, 1 / 4),
        ("check as_told --all-options", ["check", "as_told", "--all-options"], 1, None, 1 / 2),
        ("check catalogue --all-options", ["check", "catalogue", "--all-options"], 1, None, 1),
        ("judge", ["judge", "standard", *trick], 0, None, 1 / 50),
        ("check, seven players against five", seven, 0, five, 2),
        ("check, 200 trick rules against 20", ["check", long_house(200)], 0, ["check", long_house(20)], 15),
        ("build, 300 trick rules against 30", many, 0, few, 10),
        ("build standard, 14 options, one core", ["build", "standard", *RICH, "-o", "out"], 0, None, 0.2),
        ("conform to that build's engine", ["conform", "standard", *RICH, *adapter], 0, None, 1 / 4),
    ]


def main(words):
    # An installed package has its byte code, and nothing else is kept between runs.
    compileall.compile_dir(Path(yoromeki.__file__).parent, quiet=1)
    subprocess.run(["cc", "-O3", "-march=native", BASELINE, "-o", "baseline"], check=True)
    baseline, _ = once(["./baseline"])
    print(f"baseline: {BASELINE.name}, {baseline:.1f} s")
    missed, cores = False, os.sched_getaffinity(0)
    if not words or any(word in EDITED for word in words):
        seconds = after_an_edit()
        missed = seconds / baseline > 0.005
        print(
            f"{EDITED:38}{seconds:6.2f} s  ratio {seconds / baseline:6.4f} target  0.005  {'MISSED' * missed}"
        )
    for name, arguments, status, other, most in jobs():
        if not words or any(word in name for word in words):
            os.sched_setaffinity(0, [min(cores)] if "one core" in name else cores)
            (seconds, memory), *released = measure(arguments, status)
            ratio = seconds / (measure(other)[0][0] if other else baseline)
            fine = ratio <= most and memory <= MOST_MEGABYTES
            missed |= not fine
            figures = f"{seconds:6.2f} s  ratio {ratio:6.3f}  target {most:6.3f}  {memory:4.0f} MB"
            figures += "".join(
                f"  {seconds / theirs:4.2f} of the release's {theirs:5.2f} s" for theirs, _ in released
            )
            print(f"{name:38}{figures}  {'ok' if fine else 'MISSED'}", flush=True)
    return missed


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    sys.exit(main(sys.argv[1:]))
