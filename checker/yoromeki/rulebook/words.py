"""The pieces of a sentence. Only the book's own messages are trusted; all else is escaped when written."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from yoromeki.cards import NO_SUIT, SUIT_SIGNS
from yoromeki.diagnostics import printable
from yoromeki.messages import Series, Text, spoken

_AREA = "rulebook."


def said(key: str, /, **fields: object) -> Text:
    return Text(_AREA + key, **fields)


class Link(NamedTuple):
    anchor: str
    words: object


class Code(NamedTuple):
    text: str


class Strong(NamedTuple):
    words: object


class Foreign(NamedTuple):
    """Words in one language, whatever the book's is."""

    words: object
    language: str


class Sentences:
    """One after another, spaced as the language spaces them."""

    def __init__(self, sentences: Iterable[object]) -> None:
        self.sentences = tuple(sentences)


def signed(score: int) -> str:
    return f"{score:+}".replace("-", "−") if score else "0"


def player_words(seat: int) -> object:
    return said("player", number=seat + 1)


def trump_words(trump: int) -> object:
    return said("no_trump") if trump == NO_SUIT else SUIT_SIGNS[trump]


class Speller(NamedTuple):
    """How one format writes each kind of piece."""

    language: str
    text: Callable[[str], str]
    code: Callable[[str], str]
    link: Callable[[str, str], str]
    strong: Callable[[str], str]

    def spell(self, words: object) -> str:
        match words:
            case Link():
                return self.link(words.anchor, self.spell(words.words))
            case Code():
                return self.code(one_line(words.text))
            case Strong():
                return self.strong(self.spell(words.words))
            case Foreign():
                return self._replace(language=words.language).spell(words.words)
            case Sentences():
                return said("gap").say(self.language).join(filter(None, map(self.spell, words.sentences)))
            case Series():
                things = map(self.spell, words.things)
                return Series(things, alternatives=words.alternatives, plain=words.plain).say(self.language)
            case Text() if words.key.startswith(_AREA):
                fields = {name: self.spell(value) for name, value in words.fields.items()}
                return Text(words.key, **fields).say(self.language)
        return self.text(one_line(spoken(words, self.language)))


def one_line(text: str) -> str:
    return printable(" ".join(text.splitlines()).replace("\t", " ")).strip()
