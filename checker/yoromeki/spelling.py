"""The many ways in which people type one thing."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_FULL_WIDTH = {code: chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F) if chr(code) not in "＂＼"}
_UPPER_CASE = {code: chr(code).lower() for code in range(ord("A"), ord("Z") + 1)}
_SPACES = dict.fromkeys([*map(ord, "\t\x1a\xa0\u1680\u202f\u205f\u3000"), *range(0x2000, 0x200B)], " ")
# Unicode's default-ignorable characters and its blanks, each range by its first and last.
_UNSEEN = "ad 34f 61c 115f-1160 17b4-17b5 180b-180f 200b-200f 202a-202e 2060-206f 2800 3164 fe00-fe0f feff"
_UNSEEN += " ffa0 fff9-fffc 1bca0-1bca3 1d173-1d17a e0001 e0020-e007f e0100-e01ef"
_RANGES = [[int(code, 16) for code in one.split("-")] for one in _UNSEEN.split()]
_INVISIBLE = dict.fromkeys(code for ends in _RANGES for code in range(ends[0], ends[-1] + 1))
# In a file they part words, as a space does. The grammar takes these three as part of a word.
_SPACES |= dict.fromkeys(_INVISIBLE.keys() - {0x34F, 0xFE0E, 0xFE0F}, " ")
# Editors show these as line breaks. They may stand inside quotes, so a text keeps them as typed.
_RARE_BREAKS = "\v\f\x85\u2028\u2029"
LINE_BREAK = re.compile(f"[\n{_RARE_BREAKS}]")
_RARE_BREAK = re.compile(f"[{_RARE_BREAKS}]")
_PUNCTUATION = {ord(typed): meant for typed, meant in zip("、､−–—‐", ",,----", strict=True)}
_HIRAGANA = {code: code + 0x60 for code in range(0x3041, 0x3097)}
_FOLDED = _FULL_WIDTH | _UPPER_CASE | _SPACES | _PUNCTUATION


def fold_in_place(text: str, rare_break: str = " ") -> str:
    """Lower case, half width and plain spaces, with every character at its old offset."""
    folded = _RARE_BREAK.sub(rare_break, text.translate(_FOLDED))
    # A Japanese keyboard types the long-vowel mark for a hyphen. After katakana it is part of the word.
    return re.sub("(?<![ァ-ヶ])ー>", "->", folded) if "ー>" in folded else folded


def fold(word: str) -> str:
    """The form in which names are compared."""
    return _fold(str(word))  # A Lark token is a string whose equality can change, which corrupts a cache.


@lru_cache(maxsize=4096)
def _fold(word: str) -> str:
    return unicodedata.normalize("NFKC", fold_in_place(word.translate(_INVISIBLE))).lower().strip()


def is_invisible(character: str) -> bool:
    return ord(character) in _INVISIBLE


def lined(text: str) -> str:
    """With a line feed wherever an editor breaks the line, and every character at its old offset."""
    return _RARE_BREAK.sub("\n", text)


def without_comments(code: str) -> str:
    """Rule text that holds no quoted string, on one line."""
    return " ".join(re.sub("[#＃].*", "", lined(code)).split())


def is_japanese(text: str) -> bool:
    return any(char.isalpha() and unicodedata.east_asian_width(char) in "WH" for char in text)


def in_katakana(text: str) -> str:
    return text.translate(_HIRAGANA)


def closest(word: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """The known name that was probably meant."""
    import difflib

    names = {in_katakana(name[:100]): name for name in sorted(known)}
    matches = difflib.get_close_matches(in_katakana(word[:100]), names, n=1, cutoff=likeness)
    return names[matches[0]] if matches else None
