"""Rulebooks and table sheets.

`survey`, `tricks`, `ladder` and `scores` find out what is true of a house. `chapters` and `telling`
put it into prose. `book` arranges that as `blocks`, which have no language or format yet,
and `html` and `markdown` write the blocks out.
"""

from typing import Literal

from yoromeki.check.reporting import Report
from yoromeki.flow.system import System
from yoromeki.messages import LANGUAGES
from yoromeki.rulebook.book import book_of, sheet_of
from yoromeki.rulebook.house import House
from yoromeki.rulebook.html import as_html
from yoromeki.rulebook.markdown import as_markdown

_WRITERS = {"html": as_html, "markdown": as_markdown}
_SUFFIXES = {"html": "html", "markdown": "md"}


def rulebook(
    system: System, report: Report, format: Literal["html", "markdown"], language: str, *, sheet: bool = False
) -> str:
    """A report that is not proved makes a draft, which prints what the check left open."""
    house = House(system, report)
    return _WRITERS[format](sheet_of(house) if sheet else book_of(house), language)


def rulebook_files(system: System, report: Report) -> dict[str, str]:
    """The book and the sheet in each language and format, by file name."""
    house = House(system, report)
    return {
        f"{stem}.{language}.{_SUFFIXES[format]}": write(document, language)
        for stem, document in (("rulebook", book_of(house)), ("sheet", sheet_of(house)))
        for language in LANGUAGES
        for format, write in _WRITERS.items()
    }
