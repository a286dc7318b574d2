"""One language's words for a reading, and as much of its grammar as it takes to join them."""

from collections.abc import Iterable, Sequence

from yoromeki import cards
from yoromeki.cards import JOKERS, RANK_CARDS, RANKS, SUIT_CARDS, SUIT_LETTERS
from yoromeki.messages import Text, catalogue

# A Japanese clause ends in its plain form. Each ending, as it leads on and as it closes a sentence.
_ENDINGS = {
    "である": ("であり", "です"),
    "でない": ("でなく", "ではありません"),
    "ている": ("ていて", "ています"),
    "ていない": ("ておらず", "ていません"),
    "いない": ("おらず", "いません"),
    "いる": ("いて", "います"),
    "しない": ("せず", "しません"),
    "する": ("し", "します"),
    "らない": ("らず", "りません"),
    "ない": ("なく", "ありません"),
    "る": ("り", "ります"),
}
# English words that start a sentence and are no name.
_PLAIN_STARTS = frozenset(
    """a after an any before each every everyone if in no nobody on once only that the there when whoever
    with you""".split()
)


def lower_first(text: str) -> str:
    return text[0].lower() + text[1:] if text.split(" ")[0].lower().rstrip(",") in _PLAIN_STARTS else text


class Speech:
    def __init__(self, language: str) -> None:
        self.language = language

    def __call__(self, key: str, /, **fields: object) -> str:
        return Text(f"reading.{key}", **fields).say(self.language)

    def has(self, key: str) -> bool:
        return key in catalogue("reading")

    def clause(self, key: str, holds: bool, /, **fields: object) -> str:
        return self(key if holds else f"{key}_not", **fields)

    def _inflected(self, clause: str, form: int) -> str | None:
        if self.language != "ja":
            return clause
        ending = next((one for one in _ENDINGS if clause.endswith(one)), None)
        return ending and clause.removesuffix(ending) + _ENDINGS[ending][form]

    def closing(self, clause: str) -> str:
        return self._inflected(clause, 1) or clause

    def all_of(self, clauses: Sequence[str]) -> str:
        *others, last = clauses
        leading = (self._inflected(one, 0) or self("and_also", clause=one) for one in others)
        return self._joined("and", [*leading, last])

    def any_of(self, clauses: Sequence[str]) -> str:
        return self._joined("or", clauses)

    def listed(self, things: Iterable[str]) -> str:
        parts = [*things]
        return self._joined("pair" if len(parts) == 2 else "list", parts)

    def either(self, things: Iterable[str]) -> str:
        return self._joined("or", [*things])

    def conditional(self, key: str, clause: str, /, **fields: object) -> str:
        """A Japanese clause that ends in a noun takes its own form before とき and なら."""
        if clause.endswith("である"):
            clause = clause.removesuffix("である") + "の" * (key != "case")
        return self(key, clause=clause, **fields)

    def _joined(self, kind: str, parts: Sequence[str]) -> str:
        *others, last = parts
        head = self(f"{kind}_gap").join(others) if others[1:] else "".join(others)
        return self(f"{kind}_last", head=head, last=last) if others else last

    def sentence(self, words: str) -> str:
        return self("sentence", words=words[0].upper() + words[1:])

    def the(self, title: str) -> str:
        is_plain = self.language == "en" and not title.startswith("Napoleon") and title[1:2].islower()
        return self("the", name=title[0].lower() + title[1:] if is_plain else title)

    def rank(self, index: int) -> str:
        return RANKS[index] if RANKS[index].isdigit() else self(f"rank_{RANKS[index]}")

    def suit(self, index: int) -> str:
        return self(f"suit_{SUIT_LETTERS[index]}")

    def cards(self, held: int) -> list[str]:
        """As whole ranks or whole suits where it can."""
        parts, rest = list[str](), held
        by_suit = sum(suit for suit in SUIT_CARDS if suit & held == suit)
        suits = [
            self("of_suit", suit=self.suit(index)) for index, suit in enumerate(SUIT_CARDS) if suit & by_suit
        ]
        parts += [self("whole_pack")] if len(suits) == len(SUIT_CARDS) else suits
        if ranks := [rank for rank in RANK_CARDS if rank & held == rank and rank & ~by_suit]:
            each = (self("ranks", rank=self.rank(RANK_CARDS.index(rank))) for rank in ranks)
            parts.append(self("of_ranks", ranks=self._joined("ranks", [*each])))
            rest &= ~sum(ranks)
        if held & JOKERS == JOKERS:
            parts.append(self("jokers"))
            rest &= ~JOKERS
        return [*parts, *cards.show_cards(rest & ~by_suit).split()]
