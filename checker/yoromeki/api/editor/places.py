"""A stretch of a file, as plain values that can be sent to another process."""

from pathlib import Path
from typing import NamedTuple

from yoromeki.diagnostics import Span


class Place(NamedTuple):
    path: Path | None  # none for the file that is being typed
    text: str  # all of that file
    start: int
    end: int


def place_of(span: Span, own: Path | None) -> Place:
    path = span.source.path
    return Place(None if path == own else path, span.source.text, span.start, span.end)
