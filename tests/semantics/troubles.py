"""What stops a game."""

from typing import NamedTuple


class Trouble(NamedTuple):
    kind: str  # conflict, tie, gap, stuck or broken
    about: str  # the question or the promise
    count: tuple | None = None  # the count whose condition was being asked


class TroubleError(Exception):
    def __init__(self, troubles):
        super().__init__(troubles)
        self.troubles = frozenset(troubles)


def trouble(kind, about):
    return TroubleError([Trouble(kind, about)])


def each(work, items):
    """Does the work for every item. None comes before another, so the troubles of all of them show."""
    results, troubles = [], set()
    for item in items:
        try:
            results.append(work(item))
        except TroubleError as error:
            troubles |= error.troubles
    if troubles:
        raise TroubleError(troubles)
    return results


def together(*works):
    return each(lambda work: work(), works)
