"""What the language has built in: its types, the game's questions, and the names that conditions may read."""

from collections.abc import Container
from enum import IntEnum, StrEnum, auto
from itertools import permutations
from typing import NamedTuple

from yoromeki import cards, limits


class Type(StrEnum):
    TRUTH = auto()
    NUMBER = auto()
    CARDS = auto()  # one card is a set of one, and `none` the empty set
    SUIT = auto()
    PLAYER = auto()
    SIDE = auto()
    OUTCOME = auto()
    DIRECTION = auto()
    CONTRACT = auto()
    SCORE = auto()  # a number or `none`
    PHASE = auto()
    PHASES = auto()
    NONE = auto()


class Side(IntEnum):
    NAPOLEON_SIDE = 0
    ALLIES = 1


class Outcome(IntEnum):
    NAPOLEON_WINS = 0
    ALLIES_WIN = 1
    DRAW = 2


class Direction(IntEnum):
    FORWARD = 0
    BACKWARD = 1


class PhaseName(IntEnum):
    AUCTION = 0
    VOLUNTEERING = 1
    CALL = 2
    EXCHANGE = 3
    PLAY = 4


_OPENINGS = (PhaseName.AUCTION, PhaseName.VOLUNTEERING)
_OPTIONAL_PHASES = (PhaseName.CALL, PhaseName.EXCHANGE)
_MIDDLES = [
    some for size in range(len(_OPTIONAL_PHASES) + 1) for some in permutations(_OPTIONAL_PHASES, size)
]
PHASE_ORDERS = [(opening, *middle, PhaseName.PLAY) for opening in _OPENINGS for middle in _MIDDLES]


def has_bids(phases: Container[object]) -> bool:
    """Whether players offer a count and a trump."""
    return PhaseName.AUCTION in phases


class Speaker(StrEnum):
    """Who makes an announcement: a declaration that has a phase of its own."""

    NAPOLEON = auto()
    PLAYERS = auto()
    TABLE = auto()  # nobody chooses it. It comes with the deal.


MOST_PHASES = len(PhaseName) - 1 + limits.ANNOUNCEMENTS.most
ANNOUNCED_TYPES = {str(kind): kind for kind in (Type.CONTRACT, Type.SUIT, Type.NUMBER, Type.PLAYER)}
ANNOUNCED_TYPES["card"] = Type.CARDS

NOBODY = -1
TOTALS = ("points", "allies_points", "points_left")
NONE_OF = {Type.CARDS: 0, Type.SUIT: cards.NO_SUIT, Type.PLAYER: NOBODY, Type.SIDE: NOBODY}
ENUMS: dict[Type, type[IntEnum]] = {Type.SIDE: Side, Type.OUTCOME: Outcome, Type.DIRECTION: Direction}
ENUMS[Type.PHASE] = PhaseName
_OWN_ANSWERS = (Type.TRUTH, Type.NUMBER, Type.CARDS, Type.SUIT, Type.PLAYER, Type.SIDE)
ANSWER_TYPES = {"card": Type.CARDS} | {str(kind): kind for kind in _OWN_ANSWERS}

# A value can be read only where the game offers all that it needs: no trick exists during the auction.
Facets = frozenset[str]


def _facets(names: str) -> Facets:
    return frozenset(names.split())


_AUCTION = "deal auction"
_CONTRACT = f"{_AUCTION} bid contract"
_PLAY = f"{_CONTRACT} play"
_TABLE = f"{_PLAY} table"
AFTER_BID = _facets(f"{_AUCTION} bid bidder")
AFTER_TRICK = _facets(f"{_TABLE} full")
PLAYER = _facets("player")
ANNOUNCING = _facets(f"{_CONTRACT} player phase")
# Each kind of count over the past: what it takes to read one, and what its condition knows.
TALLIES = dict.fromkeys(("count_bids", "count_passes"), ("auction", AFTER_BID))
TALLIES |= dict.fromkeys(("count_tricks", "sum_tricks"), ("play", AFTER_TRICK))


class Builtin(NamedTuple):
    type: Type
    needs: Facets = frozenset()
    asks: tuple[str, ...] = ()  # the questions that its value rests on
    parameters: tuple[Type | str, ...] = ()  # a string names the namespace of a bare name


def _builtin(kind: Type, needs: str = "", asks: str = "", *parameters: Type | str) -> Builtin:
    return Builtin(kind, _facets(needs), tuple(asks.split()), parameters)


class GameQuestion(NamedTuple):
    group: str  # where it stands in a list or a rulebook
    type: Type | None  # none where the answer is which moves are legal
    offers: Facets
    is_optional: bool = False  # it has an answer where no rule applies
    is_unasked: bool = False  # unless some rule answers it. Only an example reads it by name.


def _extra(group: str, kind: Type, offers: Facets) -> GameQuestion:
    return GameQuestion(group, kind, offers, is_optional=True, is_unasked=True)


GROUPS = ("deal", "auction", "exchange", "play", "trick", "result")
# In the order of play.
QUESTIONS = {
    "worth": _extra("deal", Type.NUMBER, _facets("card")),
    "void_deal": GameQuestion("deal", Type.TRUTH, _facets("deal")),
    "deal_ends": _extra("deal", Type.TRUTH, ANNOUNCING),
    "bid": GameQuestion("auction", None, _facets(f"{_AUCTION} bid player")),
    "bid_strength": GameQuestion("auction", Type.NUMBER, _facets("deal bid player")),
    "sits_out": GameQuestion("auction", Type.TRUTH, _facets(f"{_AUCTION} player"), is_optional=True),
    "auction_over": GameQuestion("auction", Type.TRUTH, _facets(_AUCTION)),
    "all_pass": GameQuestion("auction", Type.CONTRACT, _facets(_AUCTION)),
    "kitty_shown": _extra("auction", Type.TRUTH, _facets(f"{_AUCTION} phase")),
    "skipped": _extra("exchange", Type.TRUTH, ANNOUNCING),
    "call": GameQuestion("exchange", None, _facets(f"{_CONTRACT} player")),
    "discard": GameQuestion("exchange", None, _facets(f"{_CONTRACT} player")),
    "discards_count_for": GameQuestion("exchange", Type.SIDE, _facets(_PLAY)),
    "discards_shown": _extra("exchange", Type.CARDS, _facets(_CONTRACT)),
    "discards_told": _extra("exchange", Type.SCORE, _facets(_CONTRACT)),
    "final_contract": _extra("exchange", Type.CONTRACT, _facets(_CONTRACT)),
    "partner": _extra("exchange", Type.PLAYER, _facets(_PLAY)),
    "partner_known": _extra("exchange", Type.TRUTH, _facets(f"{_TABLE} player")),
    "first_leader": GameQuestion("play", Type.PLAYER, _facets(_CONTRACT)),
    "direction": GameQuestion("play", Type.DIRECTION, _facets(_PLAY)),
    "suit_led": GameQuestion("play", Type.SUIT, _facets(_TABLE)),
    "names_suit": GameQuestion("play", Type.TRUTH, _facets(f"{_TABLE} player card"), is_optional=True),
    "suits_to_name": _extra("play", Type.CARDS, _facets(f"{_TABLE} player card")),
    "play": GameQuestion("play", None, _facets(f"{_TABLE} player")),
    "declare": GameQuestion("play", None, _facets(f"{_TABLE} player card")),
    "face_down": _extra("play", Type.TRUTH, _facets(f"{_TABLE} player card")),
    "winner": GameQuestion("trick", Type.CARDS, AFTER_TRICK),
    "seizes": _extra("trick", Type.CARDS, AFTER_TRICK | PLAYER),
    "play_over": GameQuestion("result", Type.TRUTH, _facets(_PLAY)),
    "side": GameQuestion("result", Type.SIDE, _facets(f"{_PLAY} player")),
    "outcome": GameQuestion("result", Type.OUTCOME, _facets(_PLAY)),
    "score": GameQuestion("result", Type.SCORE, _facets(f"{_PLAY} player")),
}
VERBS = {verb: verb for verb in ("play", "call", "discard", "declare", "bid")}
VERBS |= {"pass": "bid", "volunteer": "bid"}

# The values that the game itself reads from the first file of a rule set.
GAME_VALUES = {
    "players": Type.NUMBER,
    "hand_size": Type.NUMBER,
    "deck": Type.CARDS,
    "point_cards": Type.CARDS,
    "phases": Type.PHASES,
}
EVERY_BID_CAN_BE_WON = "every_bid_can_be_won"

_RANK_NAMES = "twos threes fours fives sixes sevens eights nines tens jacks queens kings aces".split()
CONSTANTS: dict[str, tuple[Type, int]] = {
    **{name: (Type.CARDS, rank) for name, rank in zip(_RANK_NAMES, cards.RANK_CARDS, strict=True)},
    **{member.name.lower(): (kind, member.value) for kind, members in ENUMS.items() for member in members},
    "no_trump": (Type.SUIT, cards.NO_SUIT),
    "nt": (Type.SUIT, cards.NO_SUIT),
    "first_speaker": (Type.PLAYER, 0),
}

VALUES = {
    "jokers": _builtin(Type.CARDS),
    "redeal": _builtin(Type.CONTRACT),
    "player": _builtin(Type.PLAYER, "player"),
    "phase": _builtin(Type.PHASE, "phase"),
    "hand": _builtin(Type.CARDS, "deal player"),
    "dealt": _builtin(Type.CARDS, "deal player"),
    "kitty": _builtin(Type.CARDS, "deal"),
    "bid": _builtin(Type.NUMBER, "bid"),
    "trump": _builtin(Type.SUIT, "bid"),
    "bidder": _builtin(Type.PLAYER, "bidder"),
    "standing_bid": _builtin(Type.NUMBER, "auction"),
    "standing_trump": _builtin(Type.SUIT, "auction"),
    "standing_bidder": _builtin(Type.PLAYER, "auction"),
    "standing_strength": _builtin(Type.NUMBER, "auction", "bid_strength"),
    "bids_made": _builtin(Type.NUMBER, "auction"),
    "passes": _builtin(Type.NUMBER, "auction"),
    "passes_in_a_row": _builtin(Type.NUMBER, "auction"),
    "has_passed": _builtin(Type.TRUTH, "auction player"),
    "napoleon": _builtin(Type.PLAYER, "contract"),
    "called": _builtin(Type.CARDS, "contract"),
    "adjutant": _builtin(Type.PLAYER, "contract"),
    "alone": _builtin(Type.TRUTH, "contract"),
    "discards": _builtin(Type.CARDS, "contract"),
    "trick_number": _builtin(Type.NUMBER, "play"),
    "tricks_played": _builtin(Type.NUMBER, "play"),
    "last_trick": _builtin(Type.TRUTH, "play"),
    "played": _builtin(Type.CARDS, "play"),
    "taken": _builtin(Type.CARDS, "play player"),
    "points_taken": _builtin(Type.NUMBER, "play player"),
    "points": _builtin(Type.NUMBER, "play", "side discards_count_for"),
    "allies_points": _builtin(Type.NUMBER, "play", "side discards_count_for"),
    "points_left": _builtin(Type.NUMBER, "play"),
    "trick": _builtin(Type.CARDS, "table"),
    "lead": _builtin(Type.CARDS, "table"),
    "leader": _builtin(Type.PLAYER, "table"),
    "leading": _builtin(Type.TRUTH, "table"),
    "named_suit": _builtin(Type.SUIT, "table"),
    "card": _builtin(Type.CARDS, "card"),
    "taker": _builtin(Type.PLAYER, "table full", "winner"),
    "legal_cards": _builtin(Type.CARDS, "table player", "play"),
    "legal_calls": _builtin(Type.CARDS, "example", "call"),
    "legal_discards": _builtin(Type.CARDS, "example", "discard"),
    "bid_allowed": _builtin(Type.TRUTH, "example", "bid"),
    "pass_allowed": _builtin(Type.TRUTH, "example", "bid"),
}

FUNCTIONS = {
    "count": _builtin(Type.NUMBER, "", "", Type.CARDS),
    "points_in": _builtin(Type.NUMBER, "", "worth", Type.CARDS),
    "power": _builtin(Type.NUMBER, "", "", Type.NUMBER, Type.NUMBER),
    "min": _builtin(Type.NUMBER, "", "", Type.NUMBER, Type.NUMBER),
    "max": _builtin(Type.NUMBER, "", "", Type.NUMBER, Type.NUMBER),
    "highest": _builtin(Type.CARDS, "", "", Type.CARDS),
    "lowest": _builtin(Type.CARDS, "", "", Type.CARDS),
    "first": _builtin(Type.CARDS, "table", "", Type.CARDS),
    "last": _builtin(Type.CARDS, "table", "", Type.CARDS),
    "cards": _builtin(Type.CARDS, "", "", Type.SUIT),
    "suit": _builtin(Type.SUIT, "", "", Type.CARDS),
    "same_colour": _builtin(Type.SUIT, "", "", Type.SUIT),
    "some_jokers": _builtin(Type.CARDS, "", "", Type.NUMBER),
    "holder": _builtin(Type.PLAYER, "deal", "", Type.CARDS),
    "played_by": _builtin(Type.PLAYER, "table", "", Type.CARDS),
    "after": _builtin(Type.PLAYER, "", "", Type.PLAYER),
    "seat": _builtin(Type.PLAYER, "", "", Type.NUMBER),
    "trick_taker": _builtin(Type.PLAYER, "play", "", Type.NUMBER),
    "same_outcome": _builtin(Type.TRUTH, "play", "side discards_count_for outcome", Type.NUMBER, Type.NUMBER),
    "contract": _builtin(Type.CONTRACT, "", "", Type.PLAYER, Type.NUMBER, Type.SUIT),
    "value_of": _builtin(Type.NUMBER, "", "", "setting"),
    "using": _builtin(Type.TRUTH, "", "", "option"),
    "has_declared": _builtin(Type.TRUTH, "play player", "", "declaration"),
    "said": _builtin(Type.TRUTH, "auction", "", "declaration"),  # or of the announcement's kind
    "declared_in_trick": _builtin(Type.TRUTH, "table", "", "declaration"),
    "may_declare": _builtin(Type.TRUTH, "example", "declare", "declaration"),
}

# What an example may say about its position. A string names the namespace of a bare name.
GIVENS: dict[str, Type | str] = {
    **dict.fromkeys(("trump", "standing_trump", "named_suit"), Type.SUIT),
    **dict.fromkeys(("hand", "kitty", "called", "discards", "played", "taken", "card"), Type.CARDS),
    **dict.fromkeys(("player", "napoleon", "adjutant", "leader", "standing_bidder"), Type.PLAYER),
    **dict.fromkeys(("passed", "trick_taker"), Type.PLAYER),
    **dict.fromkeys(("trick", "bid", "standing_bid", "passes_in_a_row"), Type.NUMBER),
    **dict.fromkeys(TOTALS, Type.NUMBER),
    "declared": "declaration",
}
