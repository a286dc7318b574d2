"""The cards and numbers that a sentence names, in English or Japanese."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from yoromeki.cards import JOKERS, RANK_CARDS, RANKS, SUIT_CARDS, SUIT_SIGNS, parse_card

_UNITS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty""".split()
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth".split()
)
_NUMBERS = {word: place for words in (_UNITS, _ORDINALS) for place, word in enumerate(words, 1)}
_KANJI = "一二三四五六七八九"
_COURTS = {"jack": "J", "queen": "Q", "king": "K", "ace": "A"}
_COURTS |= {"ジャック": "J", "クイーン": "Q", "キング": "K", "エース": "A"}
_SUITS = [
    ("spade", "スペード", "♤"),
    ("heart", "ハート", "♡"),
    ("diamond", "ダイヤ", "♢"),
    ("club", "クラブ", "♧"),
]

_SUIT_JA = "|".join(
    word for words, sign in zip(_SUITS, SUIT_SIGNS, strict=True) for word in (*words[1:], sign)
)
_SUIT_EN = "|".join(words[0] for words in _SUITS)
_COURT_EN, _COURT_JA = "|".join([*_COURTS][:4]), "|".join([*_COURTS][4:])
_COUNTED = r"[0-9枚点人回倍組]|トリック| (?:card|point|trick|player|more)"
_RANK = rf"(?:10|[2-9])(?!{_COUNTED})|(?-i:[JQKA])(?![a-z])|{_COURT_JA}"
_RANK_EN = "|".join((_COURT_EN, "deuce", *_UNITS[1:10], "10", "[2-9]"))
_NUMERAL = rf"[0-9]+|[{_KANJI}十]+"
# Where two could start at one place, the first is meant.
_PATTERNS = (
    r"(?P<other>[0-9]+\.[0-9]+|[0-9]+(?:周目|枚目|回目|番)|same.two)",
    r"(?P<code>(?<![a-z])JK[23]?(?![a-z]))",
    rf"({_SUIT_JA})(?:モンド)?の?(?P<rank>{_RANK})",
    rf"\b({_SUIT_EN}) (?P<court_last>{_COURT_EN})\b",
    rf"\b({_RANK_EN}) of (?P<suit_last>{_SUIT_EN})s\b",
    rf"第(?P<nth>{_NUMERAL})トリック|(?P<nth_ja>{_NUMERAL})トリック目|(?P<first>最初のトリック)",
    rf"\b(?P<nth_en>{'|'.join(_ORDINALS)}|[0-9]+(?=st|nd|rd|th))(?:st|nd|rd|th)? trick",
    r"\btrick (?P<nth_after>[0-9]+)",
    r"(?P<joker>\bjokers?\b|ジョーカー)",
    rf"\b(?P<court>{_COURT_EN})s?\b",
    rf"(?P<court_ja>{_COURT_JA}|(?<![a-z0-9])(?-i:[JQK]|A(?![ -]))(?![a-z]))",
    rf"(?P<number>[0-9]+(?:,[0-9]{{3}})*|\b(?:{'|'.join(_UNITS)})\b|[{_KANJI}十]+(?=[枚点人倍]|トリック))",
)
_MENTION = re.compile("|".join(_PATTERNS), re.IGNORECASE | re.ASCII)
_YEARS = range(1900, 2100)


class Mention(NamedTuple):
    words: str
    cards: int = 0  # it names one of these
    number: int | None = None
    is_trick: bool = False  # the number is a trick's


def _number(text: str) -> int:
    if text[0].isascii():
        return _NUMBERS.get(text.lower()) or int(text.replace(",", "")[:12])
    tens, ten, units = text.rpartition("十")
    return (_KANJI.find(tens[:1] or "一") + 1) * 10 * bool(ten) + (_KANJI.find(units[0]) + 1 if units else 0)


def _rank(text: str) -> int:
    word = text.lower()
    sign = _COURTS.get(word) or {"deuce": "2"}.get(word) or str(_NUMBERS.get(word, text.upper()))
    return RANK_CARDS[RANKS.index(sign)]


def _suit(text: str) -> int:
    pairs = zip(_SUITS, SUIT_SIGNS, SUIT_CARDS, strict=True)
    return next(cards for words, sign, cards in pairs if text.lower() in (*words, sign))


def plain(sentence: str) -> str:
    """In half width, and without the marks that make a suit an emoji."""
    return re.sub("[\ufe0e\ufe0f]", "", unicodedata.normalize("NFKC", sentence)).replace("❤", "♥")


def mentions(sentence: str) -> Iterator[Mention]:
    """A bare 1 or "one" is left out, since it is far more often a manner of speaking than a number."""
    for match in _MENTION.finditer(sentence):
        words, parts = match[0], [*filter(None, match.groups())]
        match match.lastgroup:
            case "code":
                yield Mention(words, JOKERS if words.upper() == "JK" else parse_card(words) or 0)
            case "rank" | "court_last":
                yield Mention(words, _suit(parts[0]) & _rank(parts[1]))
            case "suit_last":
                yield Mention(words, _suit(parts[1]) & _rank(parts[0]))
            case "joker":
                yield Mention(words, JOKERS)
            case "court" | "court_ja":
                yield Mention(words, _rank(parts[0]))
            case "first":
                yield Mention(words, number=1, is_trick=True)
            case "nth" | "nth_ja" | "nth_en" | "nth_after":
                yield Mention(words, number=_number(parts[0]), is_trick=True)
            case "number" if _number(words) > 1 and _number(words) not in _YEARS:
                yield Mention(words, number=_number(words))
