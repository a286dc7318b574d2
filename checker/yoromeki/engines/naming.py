"""Identifiers, comments and literals in generated code. A user's text never becomes anything but text."""

import keyword
import re
from collections.abc import Callable, Container
from string import ascii_lowercase

from yoromeki.model.definitions import Definition
from yoromeki.reading import Reader

_SCRIPT_WORDS = """
    any arguments async await boolean break case catch class const constructor continue debugger declare
    default delete do else enum eval export extends false finally for function if implements import in
    instanceof interface let new null number package private protected public return static super switch
    this throw true try typeof undefined var void while with yield
"""
# With C++'s, and the macros in lower case that compilers and system headers define.
_C_WORDS = """
    alignas alignof and_eq asm assert auto bitand bitor bool char char8_t char16_t char32_t co_await
    co_return co_yield compl complex concept const_cast consteval constexpr constinit decltype double
    dynamic_cast errno explicit extern far float friend goto hyper i386 imaginary inline int int64_t linux
    long major minor mutable namespace near noexcept noreturn not_eq nullptr operator or_eq pascal register
    reinterpret_cast requires restrict short signed sizeof small static_assert static_cast stderr stdin
    stdout struct sun template thread_local typedef typeid typename typeof_unqual union unix unsigned
    using virtual volatile wchar_t xor xor_eq
"""
_USED_BY_FUNCTIONS = "s m given values rules min max copy"
RESERVED = frozenset([*keyword.kwlist, *f"{_SCRIPT_WORDS} {_C_WORDS} {_USED_BY_FUNCTIONS}".split()])
_LONGEST = 64
_NOT_PLAIN, _NOT_JAPANESE = re.compile("[^a-z0-9]+"), re.compile("[^a-z0-9ぁ-ゖァ-ヺー一-鿕]+")


class Namer:
    """Gives each identifier once."""

    def __init__(self, reserved: Container[str] = RESERVED, spelt: Callable[[str], str] = str) -> None:
        self._reserved, self._spelt, self._taken = reserved, spelt, set[str]()
        self._counts: dict[str, int] = {}

    def fresh(self, *wishes: str) -> str:
        """The first that is free, or else the last with letters after it."""
        name = next(filter(self._is_free, map(self._spelt, wishes)), None)
        while not name or not self._is_free(name):
            count = self._counts[wishes[-1]] = self._counts.get(wishes[-1], 0) + 1
            name = self._spelt(f"{wishes[-1]}_{_letters(count)}")
        self._taken.add(name)
        return name

    def _is_free(self, name: str) -> bool:
        return name not in self._taken and name not in self._reserved


def _letters(count: int) -> str:
    more, last = divmod(count, len(ascii_lowercase))
    return (_letters(more - 1) if more else "") + ascii_lowercase[last]


def identifier(name: str, *, japanese: bool = False) -> str:
    """As much of the name as can stand in one."""
    plain = (_NOT_JAPANESE if japanese else _NOT_PLAIN).sub("_", name)[:_LONGEST].strip("_")
    return plain if plain and not plain[0].isdigit() else f"own_{plain}".rstrip("_")


def one_line(text: str) -> str:
    """For a comment, which must not end early, nor end a `<script>` that the file is put in."""
    flat = "".join(char if char.isprintable() or char == "\u3000" else " " for char in text)
    return re.sub("<(?=[/!])", "< ", flat).strip()


def literal(text: str, escape_astral: Callable[[int], str]) -> str:
    def spelt(char: str) -> str:
        if char in '"\\':
            return "\\" + char
        if char.isprintable() and char != "<":
            return char
        return f"\\u{ord(char):04x}" if ord(char) <= 0xFFFF else escape_astral(ord(char))

    return '"' + "".join(map(spelt, text)) + '"'


def sentence(reader: Reader, definition: Definition, language: str) -> str:
    return reader.sentence(definition).say(language) or definition.prose.title


def remark(reader: Reader, definition: Definition, language: str) -> str:
    """It starts with a backtick, so no tool takes the comment for a directive."""
    return one_line(f"`{definition.name}`: {sentence(reader, definition, language)}").removesuffix(":")
