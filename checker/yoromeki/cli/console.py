"""The terminal: its language, its colours, and what it can print."""

import codecs
import io
import json
import locale
import os
import sys
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import TYPE_CHECKING, Protocol, TextIO

import click

from yoromeki.api import Rules
from yoromeki.api.words import LANGUAGES, Line, Speakable, Text, fold, render

if TYPE_CHECKING:
    from yoromeki.api.settling import Report

_COLOURS = {"good": "green", "bad": "red", "caution": "yellow"}
_STAND_INS = dict(zip("♠♥♦♣…→−—×“”", (*"SHDC", "...", "->", "-", "-", "x", '"', '"'), strict=True))

language = "en"


def start(arguments: list[str]) -> None:
    """The language is needed before the arguments are parsed, since help and usage errors speak it too."""
    global language
    own = arguments[: arguments.index("--")] if "--" in arguments else arguments
    asked = [after for before, after in pairwise(own) if before == "--lang"]
    asked += [argument.removeprefix("--lang=") for argument in own if argument.startswith("--lang=")]
    language = next((fold(one) for one in reversed(asked) if fold(one) in LANGUAGES), None) or _of_locale()
    codecs.register_error("yoromeki", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="yoromeki")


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
    print(render(lines, language, _painter(sys.stdout)))


def show_json(data: object, *, indent: int | None = 2) -> None:
    """ASCII only, so that the bytes are the same on every console."""
    print(json.dumps(data, indent=indent), flush=True)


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
        print(paint(line, "bad" if line.startswith(first_words) else ""), file=sys.stderr)


def typed(prompt: Text) -> str | None:
    """None where the player has had enough, or there is no more input."""
    print(prompt.say(language), end="", flush=True)
    try:
        line = sys.stdin.readline()
    except UnicodeDecodeError:
        line = "\ufffd"
    if not line or fold(line) in ("q", "quit"):
        return None
    if not sys.stdin.isatty():
        show([Line(line.strip())])
    return fold(line)


def checked(rules: Rules, timeout: float, *, all_options: bool = False) -> "Report":
    """Shows the share done meanwhile. Only a terminal sees that, and it leaves no trace."""
    if not sys.stderr.isatty():
        return rules.check(all_options=all_options, timeout=timeout)
    label = Text("commands.proving").say(language)

    def progress(share: float) -> None:
        print(f"\r{label} {share:4.0%}", end="", file=sys.stderr, flush=True)

    try:
        return rules.check(all_options=all_options, timeout=timeout, progress=progress)
    finally:
        print("\r" + " " * (2 * len(label) + 5), end="\r", file=sys.stderr, flush=True)
