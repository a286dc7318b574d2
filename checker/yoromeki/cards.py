"""Cards as bits. A set of cards is an integer, and one card is a set of one."""

from collections.abc import Container, Iterator
from random import Random

from yoromeki.spelling import fold

SUIT_LETTERS = ("S", "H", "D", "C")
SUIT_SIGNS = ("♠", "♥", "♦", "♣")
RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
JOKER_CODES = ("JK", "JK2", "JK3")
NO_SUIT = len(SUIT_LETTERS)

CODES = (*(suit + rank for suit in SUIT_LETTERS for rank in RANKS), *JOKER_CODES)
EVERY_CARD = (1 << len(CODES)) - 1
SUIT_CARDS = tuple(((1 << len(RANKS)) - 1) << len(RANKS) * suit for suit in range(NO_SUIT))
_TWOS = sum(1 << len(RANKS) * suit for suit in range(NO_SUIT))
RANK_CARDS = tuple(_TWOS << rank for rank in range(len(RANKS)))
JOKERS = EVERY_CARD - sum(SUIT_CARDS)
# From the weakest up. A joker has no rank, so it counts as below every card that has one.
RANK_LEVELS = (JOKERS, *RANK_CARDS)
_EACH = [1 << place for place in range(len(CODES))]
SAME_COLOUR = (3, 2, 1, 0)

_SUIT_WORDS = (
    ("s", "♠", "♤", "spade", "spades", "スペード"),
    ("h", "♥", "♡", "❤", "heart", "hearts", "ハート"),
    ("d", "♦", "♢", "diamond", "diamonds", "ダイヤ", "ダイア", "ダイヤモンド"),
    ("c", "♣", "♧", "club", "clubs", "クラブ", "クローバー"),
)
_NO_SUIT_WORDS = ("nt", "no_trump", "notrump", "none", "ノートラ", "ノートランプ")
_RANK_WORDS = {"ジャック": "J", "クイーン": "Q", "キング": "K", "エース": "A"}
_JOKER_WORDS = ("jk", "joker", "ジョーカー", "🃏")

_SUITS = {word: suit for suit, words in enumerate(_SUIT_WORDS) for word in words}
_RANKS = {rank.lower(): index for index, rank in enumerate(RANKS)}
_RANKS |= {word: RANKS.index(rank) for word, rank in _RANK_WORDS.items()}
_CARDS = {
    word + joint + rank_word: 1 << len(RANKS) * suit + rank
    for word, suit in _SUITS.items()
    if len(word) == 1 or not word.isascii()
    for joint in ("", "の")
    for rank_word, rank in _RANKS.items()
}
_JOKER_ENDINGS = {"": "JK", "1": "JK", "2": "JK2", "3": "JK3"}
_CARDS |= {
    word + end: 1 << CODES.index(code) for word in _JOKER_WORDS for end, code in _JOKER_ENDINGS.items()
}


def spellings() -> dict[str, dict[str, int]]:
    """For generated programs. A card is a `prefix`, perhaps `の`, and a `rank`; or else a `joker`."""
    return {
        "trump": _SUITS | dict.fromkeys(_NO_SUIT_WORDS, NO_SUIT),
        "prefix": {word: suit for word, suit in _SUITS.items() if word + "2" in _CARDS},
        "rank": _RANKS,
        "joker": {word: card.bit_length() - 1 for word, card in _CARDS.items() if card & JOKERS},
    }


def _plain(text: str) -> str:
    return fold(text).replace("\ufe0f", "").replace("\ufe0e", "")


def parse_card(text: str, earlier: Container[int] = ()) -> int | None:
    """In a row of cards, a joker with no number is the first that is not among the `earlier` ones."""
    if earlier and means_any_joker(text):
        return next((joker for joker in each_card(JOKERS) if joker not in earlier), JOKERS & -JOKERS)
    return _CARDS.get(text.lower()) or _CARDS.get(_plain(text))


def parse_suit(text: str) -> int | None:
    return _SUITS.get(_plain(text))


def parse_trump(text: str) -> int | None:
    return NO_SUIT if _plain(text) in _NO_SUIT_WORDS else parse_suit(text)


def means_any_joker(text: str) -> bool:
    """A joker spelt out with no number. In a condition it stands for each of them."""
    return _plain(text) in _JOKER_WORDS[1:]


def looks_like_card(text: str) -> bool:
    """A suit and then something that is no rank, such as `♠1` or `H11`."""
    plain = _plain(text)
    rests = {word: plain.removeprefix(word) for word in _SUITS if plain.startswith(word)}
    return any(rest.startswith("の") or word in "♠♤♥♡❤♦♢♣♧" or rest.isdigit() for word, rest in rests.items())


def each_card(cards: int) -> Iterator[int]:
    while cards:
        card = cards & -cards
        yield card
        cards ^= card


def any_card(cards: int, rng: Random) -> int:
    """None, if there are none."""
    for _ in range(int(rng.random() * cards.bit_count())):
        cards &= cards - 1
    return cards & -cards


def shuffled(cards: int, rng: Random) -> list[int]:
    return sorted([card for card in _EACH if card & cards], key=lambda _: rng.random())


def suit_of(card: int) -> int:
    """All the cards of its suit, or all the jokers."""
    return next((suit for suit in SUIT_CARDS if card & suit), JOKERS)


def highest(cards: int) -> int:
    """Every card of the top rank among these."""
    return next((cards & level for level in reversed(RANK_LEVELS) if cards & level), 0)


def lowest(cards: int) -> int:
    return next((cards & level for level in RANK_LEVELS if cards & level), 0)


def code(card: int) -> str:
    """The card as JSON spells it."""
    return CODES[card.bit_length() - 1]


def codes(cards: int) -> list[str]:
    return [code(card) for card in each_card(cards)]


def suit_code(suit: int) -> str:
    return "NT" if suit == NO_SUIT else SUIT_LETTERS[suit]


def show_card(card: int) -> str:
    suit, rank = divmod(card.bit_length() - 1, len(RANKS))
    return code(card) if card & JOKERS else SUIT_SIGNS[suit] + RANKS[rank]


def as_held(cards: int) -> list[int]:
    """Suit by suit, each from its ace down, and then the jokers."""
    suited = (card for suit in SUIT_CARDS for card in reversed(list(each_card(cards & suit))))
    return [*suited, *each_card(cards & JOKERS)]


def show_cards(cards: int) -> str:
    return " ".join(map(show_card, as_held(cards)))
