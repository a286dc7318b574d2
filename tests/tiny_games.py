"""Random rule sets over a tiny deck, and their true verdict from playing out every game. No solver here."""

from itertools import combinations, product

from yoromeki import cards
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.runtime.game import Game, Table
from yoromeki.runtime.troubles import each_move

# Players, cards in a hand, cards in the kitty.
SHAPES = [(2, 2, 0), (2, 2, 1), (2, 2, 1), (3, 1, 0), (3, 1, 1), (2, 1, 2), (2, 3, 0), (3, 2, 0)]
CARDS = ["♠A", "♠2", "♥A", "♥2", "♠K", "♥K", "♦2", "JK"]
PHASES = ["call, exchange, ", "call, exchange, ", "exchange, call, ", "call, ", "exchange, ", ""]

BASE = """
declaration shout
rule dealt_as_is: void_deal is false
rule any_pass: may pass
rule goes_on: auction_over is false
rule strength: bid_strength is 2 * bid + (if trump == ♠ then 1 else 0)
rule no_contract: all_pass is redeal
rule any_call: may call deck
rule any_discard: may discard hand
rule lost_points: discards_count_for is allies
rule opener: first_leader is napoleon
rule onward: direction is forward
rule led: suit_led is suit(first(trick - jokers))
rule any_card: may play hand
rule follow: must play suit_led overrides any_card
rule silence: must not declare
rule to_the_end: play_over is false
rule by_default: first(trick) wins
rule by_suit: highest(suit_led) wins overrides by_default
rule by_trump: highest(trump) wins overrides by_suit
rule ally: side is allies
rule pair: side is napoleon_side when player == napoleon or player == adjutant overrides ally
rule lost: outcome is allies_win
rule made: outcome is napoleon_wins when points >= bid overrides lost
rule paid: score is if side == allies then -1 else 1
"""
AUCTION = """
rule any_bid: may bid
rule higher: must not bid when bids_made > 0 and bid_strength <= standing_strength overrides any_bid
rule few_bids: must not bid when {few} overrides any_bid
"""
ENDINGS = [
    """rule final: sits_out is true when has_passed
    rule ends: auction_over is true when every(players where has_passed or player == standing_bidder)
      overrides goes_on""",
    """rule final: sits_out is true when has_passed
    rule ends: auction_over is true when passes == (if bids_made > 0 then players - 1 else players)
      overrides goes_on""",
    """rule ends: auction_over is true
      when passes_in_a_row >= (if bids_made > 0 then players - 1 else players) overrides goes_on""",
]

# What each question offers to a condition.
DEAL = {"deal"}
BIDDING = DEAL | {"auction"}
CONTRACT = BIDDING | {"bid", "contract"}
PLAY = CONTRACT | {"play"}
TABLE = PLAY | {"table"}
# A claim, what it may read, and the rules that it has to override to be in no conflict.
CLAIMS = [
    ("void_deal is true", DEAL, "dealt_as_is"),
    ("must not pass", BIDDING | {"player"}, "any_pass"),
    ("all_pass is contract({player}, 1, ♠)", BIDDING, "no_contract"),
    ("must not call {cards}", CONTRACT | {"player"}, "any_call"),
    ("must not discard {cards}", CONTRACT | {"player"}, "any_discard"),
    ("must discard {cards} if possible", CONTRACT | {"player"}, ""),
    ("first_leader is {player}", CONTRACT, "opener"),
    ("direction is backward", PLAY, "onward"),
    ("play_over is true", PLAY, "to_the_end"),
    ("names_suit is true", TABLE | {"player", "card"}, ""),
    ("suit_led is named_suit", TABLE, "led"),
    ("must play {cards}", TABLE | {"player"}, "follow"),
    ("must not play {cards}", TABLE | {"player"}, "follow"),
    ("must not play {cards} if possible", TABLE | {"player"}, ""),
    ("may play {cards}", TABLE | {"player"}, "follow"),
    ("may declare shout", TABLE | {"player", "card"}, "silence"),
    ("must declare shout", TABLE | {"player", "card"}, "silence"),
    ("{cards} wins", TABLE, "by_trump"),
    ("last(trick) wins", TABLE, "by_trump"),
    ("{cards} cannot win", TABLE, "by_trump"),
    ("suspends by_default, by_suit", TABLE, ""),
    ("side is allies", PLAY | {"player"}, "pair"),
    ("discards_count_for is none", PLAY, "lost_points"),
    ("outcome is draw", PLAY | {"totals"}, "made"),
    ("score is {number}", PLAY | {"player", "totals"}, "paid"),
]
WORDS = {
    "truth": {
        "": ["{card} in {cards}"] * 4
        + ["{number} == {small}"] * 3
        + ["{number} < {number}", "all {cards} in {cards}", "{player} == {player}", "not {truth}"]
        + ["not {card} in {cards}", "({truth} or {truth})"],
        "bid": ["trump == ♠"],
        "auction player": ["has_passed"],
        "contract": ["alone"],
        "play": ["any(players where has_declared(shout))", "last_trick"],
        "play player": ["has_declared(shout)"],
        "table": ["leading", "named_suit == ♥", "named_suit == none", "declared_in_trick(shout)"],
    },
    "cards": {
        "": ["{card}", "point_cards", "({cards} - {cards})", "({cards} & {cards})", "highest({cards})"],
        "deal": ["kitty", "(dealt of {player})", "(hand of {player})", "(hand of {player})"],
        "player": ["hand", "hand", "dealt"],
        "contract": ["called", "discards"],
        "play": ["played", "played"],
        "table": ["trick", "trick", "lead", "last({cards})", "lowest(trick)"],
        "card": ["card", "card"],
    },
    "number": {
        "": ["count({cards})", "({number} - {number})", "(({number} - 2) / 2)", "(({number} - 2) % 3)"],
        "auction": ["bids_made", "passes", "passes_in_a_row", "count(bids where trump == ♠)"],
        "bid": ["bid"],
        "play": [
            "trick_number",
            "(points_taken of {player})",
            "points_left",
            "count(tricks where {card} in trick)",
            "count(tricks where taker == napoleon)",
        ],
        "play player": ["points_taken", "count(tricks where taker == player)"],
        "totals": ["points", "allies_points"],
    },
    "player": {
        "": ["first_speaker", "seat(1)"],
        "deal": ["holder({card})"],
        "player": ["player", "player"],
        "auction": ["standing_bidder"],
        "contract": ["napoleon", "adjutant", "after(napoleon)"],
        "play": ["trick_taker(1)"],
        "table": ["leader", "played_by({card})"],
    },
}


class Phrases(dict):
    """Fills each `{kind}` of a template with a random expression of that kind."""

    def __init__(self, rng, deck, offers, depth=3):
        self.rng, self.deck, self.offers, self.depth = rng, deck, offers, depth

    def __missing__(self, kind):
        if kind in ("card", "small"):
            return self.rng.choice(self.deck if kind == "card" else "0112234")
        forms = [
            one for needs, some in WORDS[kind].items() if set(needs.split()) <= self.offers for one in some
        ]
        if self.depth <= 0:
            forms = [one for one in forms if "{" not in one.replace("{card}", "")] or ["{small}"]
            forms = ["{card} in kitty"] if kind == "truth" and forms == ["{small}"] else forms
        return self.rng.choice(forms).format_map(Phrases(self.rng, self.deck, self.offers, self.depth - 1))


def rule_set(rng, most_cards=6):
    """A few rules that change the game, and last a trap: something that goes wrong under a rare condition."""
    players, size, kitty = rng.choice([one for one in SHAPES if one[0] * one[1] + one[2] <= most_cards])
    deck = ["♠A", *rng.sample(CARDS[1:], players * size + kitty - 1)]
    auction = rng.random() < 0.8
    phases = "call, " if players * size == 6 else rng.choice(PHASES)
    lines = [
        f'ruleset "Tiny" let players = {players} let hand_size = {size} let deck = [{" ".join(deck)}]',
        "let point_cards = aces + kings",
        f"let phases = [{'auction' if auction else 'volunteering'}, {phases}play]",
        BASE,
        f"rule few_calls: must not call deck - [{' '.join(deck[:2])}] overrides any_call",
    ]
    if auction:
        few = rng.choice(["bid > 1 or trump != ♠ and trump != ♥", "bid > 2 or trump != ♠"])
        lines += [AUCTION.format(few=few), rng.choice(ENDINGS)]
    else:
        lines.append("rule any_volunteer: may volunteer")

    def condition(offers, parts):
        return " and ".join(Phrases(rng, deck, offers)["truth"] for _ in range(parts))

    def rule(name, parts, ranked):
        claim, offers, beaten = rng.choice(CLAIMS)
        rank = f" overrides {beaten}" if beaten and ranked else ""
        said = claim.format_map(Phrases(rng, deck, offers, 2))
        return f"rule {name}: {said} when {condition(offers, parts)}{rank}"

    if rng.random() < 0.4:
        moment = condition(TABLE | {"player", "card"}, 1)
        lines.append(f"rule shouting: may declare shout when {moment} overrides silence")
    for index in range(rng.randrange(3)):
        change = rule(f"change_{index}", 1, ranked=True)
        lines.append(f"option choice_{index} {{ {change} }}" if rng.random() < 0.25 else change)
    if rng.random() < 0.3:
        promised = condition(rng.choice([TABLE, PLAY]) | {"totals"}, rng.randint(1, 3))
        lines.append(f"always trap: not ({promised})" if rng.random() < 0.7 else f"possible trap: {promised}")
    else:
        lines.append(rule("trap", rng.randint(1, 3), ranked=False))
    return "\n".join(lines)


def true_verdict(rules):
    """Over every combination of the options."""
    options = list(rules.loaded.model.options)
    for chosen in product((False, True), repeat=len(options)):
        use = frozenset(key for key, on in zip(options, chosen, strict=True) if on)
        if _goes_wrong(System(rules.loaded, type(rules.choice)(use, {}))):
            return "findings"
    return "proved"


def _deals(deck, sizes):
    if not sizes:
        yield [], deck
        return
    for hand in map(sum, combinations(cards.each_card(deck), sizes[0])):
        yield from (([hand, *hands], kitty) for hands, kitty in _deals(deck - hand, sizes[1:]))


def _goes_wrong(system):
    table, shape = Table(system), system.state.shape
    unmet = {goal: step for step in system.steps.values() for goal in step.goals}
    # Two games that agree on all that is still to be read have the same future.
    read = {at: _still_read(system, at) for at in system.steps}
    parameters = {one.variable for step in system.steps.values() for one in step.parameters}
    seen = set()

    def on_arrival(game):
        for goal, step in list(unmet.items()):
            if step.at is game.at and Position(game.values).of(x.and_(step.calm, goal.reached)):
                del unmet[goal]

    def goes_wrong(game):
        if game.stopped:
            return bool(game.troubles)
        state = (game.at, *(game.values[one] for one in read[game.at] if one not in parameters))
        if state in seen:
            return False
        seen.add(state)
        futures = {}
        for position in each_move(game.transition.parameters, game.position):
            if position.of(game.transition.guard):
                move = {one.variable: position.of(one.variable) for one in game.transition.parameters}
                futures.setdefault(tuple(map(position.of, game.transition.updates.values())), move)
        assert futures, "a player who cannot move is stuck"
        for move in futures.values():
            after = game.copy()
            after.make(move)
            if goes_wrong(after):
                return True
        return False

    for hands, kitty in _deals(shape.deck.value, [shape.hand_size] * shape.players):
        game = Game(table, hands, kitty)
        game.on_arrival = on_arrival
        if goes_wrong(game.run()):
            return True
    return bool(unmet)


def _still_read(system, at):
    groups = system.flow.groups
    first = next(index for index, group in enumerate(groups) if at in group)
    steps = [system.steps[one] for group in groups[first:] for one in group if one in system.steps]
    read = [system.state.at]
    for step in steps:
        read += x.variables(step.calm, step.guard, *(goal.reached for goal in step.goals))
    for variable in read:
        updates = [step.updates[variable] for step in steps if variable in step.updates]
        read += [one for one in x.variables(*updates) if one not in read]
    return list(dict.fromkeys(read))
