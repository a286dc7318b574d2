"""Everything that a player reads, in English and Japanese. The texts are in the TOML files here."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Protocol

LANGUAGES = ("en", "ja")


class Speakable(Protocol):
    def say(self, language: str) -> str: ...


@cache
def catalogue(area: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((Path(__file__).parent / f"{area}.toml").read_text(encoding="utf-8"))


def spoken(thing: object, language: str) -> str:
    return str(thing.say(language) if hasattr(thing, "say") else thing)


class Text:
    """A message whose language is chosen later. Its key is `file.entry`."""

    def __init__(self, key: str, /, **fields: object) -> None:
        self.key = key
        self.fields = fields

    def say(self, language: str) -> str:
        area, entry = self.key.split(".", 1)
        fields = {name: spoken(value, language) for name, value in self.fields.items()}
        return catalogue(area)[entry][language].format(**fields)

    def __str__(self) -> str:
        return self.say("en")


class Series:
    """Several things in one phrase: `a, b and c`, `a, b or c`, or plain `a, b, c`."""

    def __init__(
        self,
        things: Iterable[object],
        *,
        alternatives: bool = False,
        plain: bool = False,
        comma: str = "words.comma",
    ) -> None:
        self.things = tuple(things)
        self.alternatives, self.plain, self._comma = alternatives, plain, comma

    def say(self, language: str) -> str:
        words = [spoken(thing, language) for thing in self.things]
        comma = Text(self._comma).say(language)
        if len(words) < 2 or self.plain:
            return comma.join(words)
        head = comma.join(words[:-1])
        return Text("words.or" if self.alternatives else "words.and", head=head, last=words[-1]).say(language)


def quoted(names: Iterable[str], *, alternatives: bool = False) -> Series:
    return Series((f"`{name}`" for name in names), alternatives=alternatives)
