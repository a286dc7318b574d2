"""The terminal: its language, its colours, and what it can print."""

import codecs
import errno
import io
import json
import locale
import math
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from typing import TYPE_CHECKING, Protocol, TextIO

import click

from yoromeki.api import Rules
from yoromeki.api.words import LANGUAGES, Line, Speakable, Text, fold, render
from yoromeki.cli import interrupts
from yoromeki.cli.progress import Progress

if TYPE_CHECKING:
    from yoromeki.api.settling import Report

_COLOURS = {"good": "green", "bad": "red", "caution": "yellow"}
_GRACE = 2.0  # seconds in which a proof that has run out of time may say what is left open
_STAND_INS = dict(zip("♠♥♦♣…→−—×“”", (*"SHDC", "...", "->", "-", "-", "x", '"', '"'), strict=True))

language = "en"
is_language_asked = False
_progress = Progress()


class OutputLost(Exception):
    """Standard output takes no more. Click would answer an `OSError` itself, with the status for findings."""

    def __init__(self, error: OSError) -> None:
        self.cause = error.strerror or error
        # Windows reports a pipe with no reader as an invalid argument.
        self.is_closed_pipe = isinstance(error, ConnectionError) or (
            sys.platform == "win32" and error.errno == errno.EINVAL
        )


@contextmanager
def writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputLost(error) from error


def put(text: str, *, end: str = "\n", flush: bool = False) -> None:
    with _progress.hidden(), writing():
        print(text, end=end, flush=flush)


def flush() -> None:
    put("", end="", flush=True)


def aside(text: str, *, end: str = "\n") -> None:
    """To standard error. If that fails there is nowhere left to say so, and the status still tells."""
    with suppress(OSError):
        print(text, end=end, file=sys.stderr, flush=True)


def start(arguments: list[str]) -> None:
    """The language is needed before the arguments are parsed, since help and usage errors speak it too."""
    global language, is_language_asked
    interrupts.started = time.monotonic()
    own = arguments[: arguments.index("--")] if "--" in arguments else arguments
    asked = [after for before, after in pairwise(own) if before == "--lang"]
    asked += [argument.removeprefix("--lang=") for argument in own if argument.startswith("--lang=")]
    known = [fold(one) for one in asked if fold(one) in LANGUAGES]
    language, is_language_asked = known[-1] if known else _of_locale(), bool(known)
    codecs.register_error("yoromeki", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="yoromeki")
    if sys.platform == "win32" and (sys.stdout.isatty() or sys.stderr.isatty()):
        from colorama import just_fix_windows_console

        just_fix_windows_console()


def _of_locale() -> str:
    names = (os.environ.get(variable) for variable in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), None) or locale.getlocale()[0] or ""
    printable = "あ".encode(sys.stdout.encoding or "utf-8", "ignore")
    return "ja" if name.lower().startswith("ja") and printable else "en"


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    from rich.cells import cell_len

    # As many question marks as the character is wide, so that carets still line up.
    missing = error.object[error.start : error.end]
    return "".join(_STAND_INS.get(char) or "?" * cell_len(char) for char in missing), error.end


def _painter(stream: TextIO) -> Callable[[str, str], str]:
    if not stream.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return lambda text, tone: text
    return lambda text, tone: (
        click.style(text, fg=_COLOURS.get(tone), bold=tone in ("good", "bad", "heading"), dim=tone == "quiet")
        if tone
        else text
    )


def show(lines: Iterable[Line]) -> None:
    put(render(lines, language, _painter(sys.stdout)))


def show_json(data: object, *, indent: int | None = 2) -> None:
    """ASCII only, so that the bytes are the same on every console."""
    put(json.dumps(data, indent=indent), flush=True)


class Result(Protocol):
    def lines(self) -> Iterable[Line]: ...
    def to_json(self, language: str) -> object: ...


def show_result(result: Result, *, as_json: bool) -> None:
    if as_json:
        show_json(result.to_json(language))
    else:
        show(result.lines())


def complain(words: Speakable) -> None:
    paint = _painter(sys.stderr)
    first_words = Text("words.error", message="").say(language)
    for line in words.say(language).split("\n"):
        aside(paint(line, "bad" if line.startswith(first_words) else ""))


def typed(prompt: Text) -> str | None:
    """None where the player has had enough, or there is no more input."""
    put(prompt.say(language), end="", flush=True)
    try:
        line = sys.stdin.readline()
    except UnicodeDecodeError:
        line = "\ufffd"
    if not line or fold(line) in ("q", "quit"):
        return None
    if not sys.stdin.isatty():
        show([Line(line.strip())])
    return fold(line)


@contextmanager
def working(label: str, timeout: float = math.inf) -> Iterator[None]:
    with _progress.showing(Text(f"commands.{label}").say(language)), interrupts.within(timeout + _GRACE):
        yield


def checked(rules: Rules, timeout: float, *, all_options: bool = False) -> "Report":
    with _progress.showing(Text("commands.proving").say(language)):
        return rules.check(all_options=all_options, timeout=timeout, progress=_progress.reach)
