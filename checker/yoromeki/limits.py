"""How large an input may be. Each limit is far above real use, and `docs/limits.md` lists them."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from yoromeki.diagnostics import InputError, LimitError, Problem, Span
from yoromeki.messages import Text


class Limit(NamedTuple):
    name: str
    most: int

    def refusal(self, span: Span | None = None) -> InputError:
        words = Text("errors.limit", what=Text(f"limits.{self.name}"), most=f"{self.most:,}")
        return LimitError(Problem(words, span))

    def enforce(self, amount: int, span: Span | None = None) -> None:
        if amount > self.most:
            raise self.refusal(span)


FILE_BYTES = Limit("file_bytes", 500_000)
WORDS = Limit("words", 40_000)
NESTING = Limit("nesting", 100)
EXPANDED_NESTING = Limit("expanded_nesting", 2_000)
RULES = Limit("rules", 1_100)
OPTIONS = Limit("options", 350)
SETTINGS = Limit("settings", 110)
VARIED_VALUES = Limit("varied_values", 100)
DECLARATIONS = Limit("declarations", 12)
ANNOUNCEMENTS = Limit("announcements", 20)
COUNTS = Limit("counts", 55)
EXTENDS_DEPTH = Limit("extends_depth", 20)
PLAYERS = Limit("players", 10)
DECK = Limit("deck", 55)
INTEGER = Limit("integer", 1_000_000_000)
SUM = Limit("sum", 1_000_000)
CORE_SIZE = Limit("core_size", 120_000)
# Not a refusal: counts of bids and passes stop rising here, which keeps the game's state finite.
AUCTION_COUNT = 255
NUMBER_SAID = 99  # the most that can be announced, or told of the discards
WORTH = 20  # of one card

_FRAMES = 50_000
_lock, _earlier = threading.Lock(), list[int]()


@contextmanager
def deep() -> Iterator[None]:
    """Python's recursion limit is lower than the limits above need. The last call to end puts it back."""
    with _lock:
        _earlier.append(sys.getrecursionlimit())
        sys.setrecursionlimit(max(_earlier[-1], _FRAMES))
    try:
        yield
    finally:
        with _lock:
            sys.setrecursionlimit(_earlier.pop())
