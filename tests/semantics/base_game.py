"""A random tiny game that is free of trouble, for random rules to change."""

from math import factorial, perm
from typing import NamedTuple

CARDS = ["♠2", "♥A", "♥2", "♠K", "♥K", "♦2", "JK"]
# Players, cards in a hand, cards in the kitty.
SHAPES = [(2, 2, 0), *[(2, 2, 1)] * 4, (3, 1, 1), (2, 1, 2), (2, 3, 0), (3, 2, 0), (2, 2, 2)]
ABOUT_AS_MANY_GAMES = 700
PHASES = ["call, exchange, ", "exchange, call, ", "call, ", "exchange, ", ""]
# For each question, its rules from the lowest up. Each overrides the one before.
RULES = {
    "void_deal": {"dealt_as_is": "void_deal is false"},
    "bid": {"any_pass": "may pass", "any_bid": "may {bid}"},
    "bid_strength": {"strength": "bid_strength is 2 * bid + (if trump == ♠ then 1 else 0)"},
    "auction_over": {"goes_on": "auction_over is false", "ends": "auction_over is true when {over}"},
    "all_pass": {"all_passed": "all_pass is {all_pass}"},
    "call": {"any_call": "may call deck"},
    "discard": {"any_discard": "may discard hand"},
    "discards_count_for": {"lost_points": "discards_count_for is {discards}"},
    "first_leader": {"opener": "first_leader is napoleon"},
    "direction": {"onward": "direction is forward"},
    "suit_led": {"led": "suit_led is suit(first(trick - jokers))"},
    "play": {"any_card": "may play hand", "follow": "must play suit_led"},
    "declare": {"silence": "must not declare"},
    "winner": {
        "by_default": "first(trick) wins",
        "by_suit": "highest(suit_led) wins",
        "by_trump": "highest(trump) wins",
    },
    "play_over": {"to_the_end": "play_over is false"},
    "side": {
        "ally": "side is allies",
        "pair": "side is napoleon_side when player == napoleon or player == adjutant",
    },
    "outcome": {"lost": "outcome is allies_win", "made": "outcome is napoleon_wins when {made}"},
    "score": {"paid": "score is {paid}"},
}
READS = {
    "bid": ["bid_strength"],
    "play": ["suit_led"],
    "winner": ["suit_led"],
    "outcome": ["side", "discards_count_for"],
    "score": ["outcome"],
}
WORDS = {
    "over": [
        "every(players where has_passed or player == standing_bidder)",
        "passes == (if bids_made > 0 then players - 1 else players)",
        "passes_in_a_row >= (if bids_made > 0 then players - 1 else players)",
    ],
    "all_pass": ["redeal", "contract(seat(1), 1, ♥)", "contract(holder(♠A), 1, ♠)"],
    "discards": ["allies", "allies", "napoleon_side", "none"],
    "made": [
        "points >= bid",
        "points >= bid",
        "points > allies_points",
        "allies_points <= count(point_cards) - bid",
        "points + points_left >= bid",
        "allies_points == 0 and points < count(point_cards)",
    ],
    "paid": [
        "if (side == allies) == (outcome == allies_win) then bid + 1 else -1",
        "if side == allies then allies_points else points",
        "none",
    ],
}
FEW_BIDS = [
    "bid > 1 or trump != ♠ and trump != ♥",
    "bid > 2 or trump != ♠",
    "bid > 2 or trump != (if bid == 1 then ♥ else none)",
]


class BaseGame(NamedTuple):
    players: int
    hand_size: int
    deck: list
    opening: str
    lines: list
    rules: dict  # for each question, the names from the lowest up
    limits: dict  # for some questions, a rule that stays on top so that there are few games


def _games(players, size, kitty, phases):
    """Roughly."""
    deals = factorial(players * size + kitty) / factorial(size) ** players / factorial(kitty)
    discards = perm(size + kitty, kitty) if "exchange" in phases else 1
    return deals * players**2 * (2 if "call" in phases else 1) * discards * factorial(size) ** (players - 0.5)


def _listing(rng, phases, choices):
    """With the choices that `phases` lists. Napoleon's come once there is one."""
    opening = phases[0]
    for one in (one for one in choices if one.is_listed):
        first = phases.index(opening) + 1 if one.speaker == "napoleon" else 0
        phases.insert(rng.randrange(first, len(phases)), one.name)
    return ", ".join(phases)


def base_game(rng, variants, choices):
    """`variants` is how many times the file's options and declarations will multiply the games."""
    players, size, kitty = rng.choice(SHAPES)
    phases = rng.choice(PHASES)
    excess = variants * _games(players, size, kitty, phases) / ABOUT_AS_MANY_GAMES
    is_large = excess > 6
    deck = ["♠A", *rng.sample(CARDS, players * size + kitty - 1)]
    points = sorted({"♠A", *rng.sample(deck, rng.choice([2, 2, 3]))})
    opening = rng.choice(["auction", "auction", "auction", "volunteering"])
    lines = [
        f"let players = {players}",
        f"let hand_size = {size}",
        f"let deck = [{' '.join(deck)}]",
        f"let point_cards = [{' '.join(points)}]",
        f"let phases = [{_listing(rng, f'{opening}, {phases}play'.split(', '), choices)}]",
    ]
    words = {name: rng.choice(ways) for name, ways in WORDS.items()}
    words["bid"] = "bid" if opening == "auction" else "volunteer"
    rules = {
        question: {name: claim.format_map(words) for name, claim in some.items()}
        for question, some in RULES.items()
    }
    limits = {"call": ("few_calls", f"must not call deck - [{' '.join(deck[1 : 2 if is_large else 3])}]")}
    if opening == "auction":
        rules["bid"]["higher"] = "must not bid when bids_made > 0 and bid_strength <= standing_strength"
        few = "bid > 1 or trump != ♠" if is_large else rng.choice(FEW_BIDS)
        limits["bid"] = ("few_bids", f"must not bid when {few}")
        limits["auction_over"] = ("short_auction", "auction_over is true when bids_made + passes > players")
        if rng.random() < 0.6:
            rules["sits_out"] = {"final": "sits_out is true when has_passed"}
    misplaced = []
    for index, card in enumerate(deck[1 : players * size - 1]):
        if excess / (3 if is_large else 1) / (len(deck) / size) ** index > 1:
            misplaced.append(f"holder({card}) != seat({index % players})")
    if misplaced:
        limits["void_deal"] = ("few_deals", f"void_deal is true when {' or '.join(misplaced)}")
    for question in {**rules, **limits}:
        below = None
        for name, claim in [*rules[question].items(), *([limits[question]] if question in limits else [])]:
            lines.append(f"rule {name}: {claim}" + (f" overrides {below}" if below else ""))
            below = name
    names = {question: list(some) for question, some in rules.items()}
    return BaseGame(
        players, size, deck, opening, lines, names, {key: name for key, (name, _) in limits.items()}
    )
