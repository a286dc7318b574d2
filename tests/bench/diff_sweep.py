"""Compares the catalogue with each of its options switched on, and the shipped rule sets with one another.

    python tests/bench/diff_sweep.py [NAME ...]

Prints each verdict with its CPU time and what is left open, and exits 1 if one is `undecided`.
Names pick some of the pairs.
"""

import sys
import time
from itertools import combinations

from yoromeki import api

SHIPPED = ["as_told", "standard", "simple", "low_joker", "hunting_jacks", "spade_call", "quiet_ends"]


def with_and_without(key, model):
    """The option on top of what it needs, against what it needs."""
    use, settings = [], {}
    for need, *_ in model.options[key].needs:
        if need.comparison:
            settings[need.key.name] = need.value
        else:
            inner_use, inner_settings = with_and_without(need.key, model)
            use += [*inner_use, need.key.name]
            settings = inner_settings | settings
    return use, settings


def pairs():
    model = api.load("catalogue").loaded.model
    for key in model.options:
        use, settings = with_and_without(key, model)
        yield key.name, ("catalogue", use, settings), ("catalogue", [*use, key.name], settings)
    for name, value in (("players", 4), ("jokers", 1), ("minimum_bid", 13)):
        yield name, ("standard",), ("catalogue", [], {name: value})
    yield "catalogue", ("standard",), ("catalogue",)
    for one, other in combinations(SHIPPED, 2):
        yield f"{one}:{other}", (one,), (other,)


def main(wanted):
    undecided = False
    for name, a, b in pairs():
        if not wanted or name in wanted:
            start = time.process_time()
            found = api.load(*a).diff(api.load(*b))
            counts = f"{len(found.differences)} shown, {len(found.beyond)} beyond, {len(found.open)} open"
            print(
                f"{name:32} {found.verdict:10} {counts:32} {time.process_time() - start:5.1f} s", flush=True
            )
            for one in found.open:
                print(f"    {one.words()}")
            undecided = undecided or found.verdict == "undecided"
    return int(undecided)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
