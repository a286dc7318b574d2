"""Text for a reader, before its language and its colours are chosen."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from yoromeki.diagnostics import Span, printable
from yoromeki.limits import deep
from yoromeki.messages import spoken


class Line(NamedTuple):
    words: object = ""
    indent: int = 0
    tone: str = ""  # good, bad, caution, heading or quiet
    place: Span | None = None  # shown in a column to the right


@deep()
def render(
    lines: Iterable[Line], language: str, paint: Callable[[str, str], str] = lambda text, tone: text
) -> str:
    from rich.cells import cell_len

    rendered = []
    for block in _blocks(lines):
        texts = [" " * line.indent + printable(spoken(line.words, language)) for line in block]
        placed = (text for text, line in zip(texts, block, strict=True) if line.place)
        column = max(map(cell_len, placed), default=0)
        for text, line in zip(texts, block, strict=True):
            gap = " " * (column - cell_len(text) + 3)
            place = gap + paint(printable(str(line.place)), "quiet") if line.place else ""
            rendered.append(paint(text, line.tone) + place)
    return "\n".join(rendered)


def _blocks(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Places line up within a paragraph."""
    block: list[Line] = []
    for line in lines:
        block.append(line)
        if line.words == "":
            yield block
            block = []
    yield block
