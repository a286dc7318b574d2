"""`diff` against the truth: every game of two tiny rule sets, played out side by side in the interpreter.

YOROMEKI_DIFF_PAIRS=500 tries that many pairs, and `-s` shows how many were undecided.
"""

import os
import re
from collections import Counter
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import rules_from
from yoromeki import cards
from yoromeki.diff import compare
from yoromeki.flow.phases.call import CALL
from yoromeki.flow.phases.deal import DEAL
from yoromeki.flow.phases.exchange import DISCARD
from yoromeki.flow.phases.opening import BID
from yoromeki.flow.phases.result import RESULT
from yoromeki.flow.phases.trick_invariants import PLAY
from yoromeki.flow.phases.volunteering import CHOOSE
from yoromeki.runtime.game import Table
from yoromeki.runtime.records import read_record
from yoromeki.runtime.replay import replay
from yoromeki.runtime.views import view_of

SHAPES = [
    "let players = 2 let hand_size = 2 let deck = [♠A ♠2 ♥A ♥2]",
    "let players = 2 let hand_size = 1 let deck = [♠A ♠2 ♥A ♥2]",
    "let players = 3 let hand_size = 1 let deck = [♠A ♠2 ♥A]",
    "let players = 2 let hand_size = 2 let deck = [♠A ♠2 ♥A ♥2 ♥3]",
    "let players = 3 let hand_size = 2 let deck = [♠A ♠2 ♠3 ♥A ♥2 ♥3]",
]
# For each part of a rule set, the ways to write it. Many say the same thing, at least for some shapes.
PARTS = {
    "points": ["let point_cards = aces", "let point_cards = ♠A + ♥A", "let point_cards = ♠A + ♥2",
               "let point_cards = ♠A"],
    "phases": [f"let phases = [{order}, play]" for order in (
        "auction, call, exchange", "auction, exchange, call", "auction, call", "auction, exchange",
        "volunteering, call, exchange")],
    "deal": [f"rule r_void: void_deal is {void}" for void in (
        "false", "count(dealt of first_speaker) > hand_size", "dealt of first_speaker == ♠A + ♥A",
        "false when ♠A not in kitty")],
    "strength": [f"rule r_strength: bid_strength is {one}" for one in ("bid", "7 * bid + 1", "0 - bid")],
    "bid": ["", *(f"rule r_ban: must not {ban} overrides r_bid, r_pass" for ban in (
        "bid when bid == 2", "bid when bid > 1", "bid when bid > 2", "pass when passes == 1",
        "pass when count(players where has_passed) == 1", "bid when count(bids where true) >= 1",
        "bid when bids_made >= 1", "bid when count(bids where bid == 1) >= 1", "bid when ♠A in hand",
        "bid when has_passed"))],
    "out": ["rule r_out: sits_out is true when has_passed", "rule r_out: sits_out is has_passed",
            "rule r_out: sits_out is has_passed or player == standing_bidder",
            "rule r_out: sits_out is has_passed and bids_made > 0"],
    "over": [f"rule r_over: auction_over is {over}" for over in (
        "every(players where has_passed or player == standing_bidder)",
        "passes + min(bids_made, 1) >= players", "passes >= players or bids_made == 1")],
    "all_pass": [*(f"rule r_forced: all_pass is {forced}" for forced in (
        "redeal", "contract(none, 1, ♠)", "contract(first_speaker, 1, ♠)",
        "contract(holder(♠A), 1, ♥)")), ""],
    "call": [f"rule r_call: may call deck rule r_no_call: must not call {one} overrides r_call" for one in (
        "deck - ♥A", "♠ + ♥2 + ♥3", "deck - (if trump == ♦ then ♠2 else ♥A)", "deck - ♠A - ♥A",
        "deck - ♥A + discards")],
    "discard": ["", *(f"rule r_keep: must not discard {kept} overrides r_discard" for kept in (
        "♠A", "♠A if possible", "♠", "♦"))],
    "kitty": [f"rule r_kitty: discards_count_for is {side}" for side in (
        "allies", "none", "side of trick_taker(1)", "if points_left < 0 then none else allies")],
    "leader": [f"rule r_leader: first_leader is {seat}" for seat in (
        "napoleon", "standing_bidder", "after(after(napoleon))", "first_speaker", "adjutant")],
    "direction": [f"rule r_way: direction is {way}" for way in (
        "forward", "backward", "if ♠A in played then backward else forward")],
    "led": ["rule r_led: suit_led is suit(lead)", "rule r_led: suit_led is suit(first(trick))",
            "rule r_led: suit_led is if lead == ♥2 then ♠ else suit(lead)",
            "rule r_led: suit_led is suit(lead) rule r_name: names_suit is card == ♠2"],
    "follow": ["rule r_follow: must play suit_led overrides r_play",
               "rule r_follow: must play suit_led if possible",
               "rule r_follow: must not play hand - suit_led when suit_led in hand overrides r_play",
               "", "rule r_follow: must play suit_led", "rule r_follow: must not play ♠ overrides r_play",
               "rule r_follow: must play suit_led when count(tricks where ♠A in trick) == 0 overrides r_play",
               "rule r_follow: must play suit_led when ♠A not in played overrides r_play"],
    "declare": ["let turned = false", *(
        f"declaration {name} let turned = has_declared({name}) rule r_turn: {claim} overrides r_quiet"
        for name, claim in (("turn", "may declare turn when card == ♠2"),
                            ("flip", "may declare flip when card == ♠2"),
                            ("turn", "may declare turn when card in ♠ & twos"),
                            ("turn", "may declare turn when false"),
                            ("turn", "must declare turn when card == ♠2"),
                            ("turn", "may declare turn when card == ♠2 and player == adjutant")))],
    "winner": ["", *(f"rule r_top: {claim}" for claim in (
        "♠2 wins overrides r_high", "♠2 wins", "twos wins overrides r_high", "♠A wins when lead in ♠",
        "♥2 wins when ♠A in trick overrides r_high", "highest(trump) wins overrides r_high",
        "♥A cannot win overrides r_high", "♠2 wins when count(tricks where true) == 1 overrides r_high",
        "♠2 wins when trick_number == 2 overrides r_high", "♠2 wins when has_won of leader overrides r_high",
        "♠2 wins when leader == trick_taker(1) overrides r_high",
        "♠2 wins when trick_number == 2 and count(tricks where true) == 0 overrides r_high",
        "top wins overrides r_high question top: card rule r_which: top is ♠2",
        "top wins overrides r_high question top: card rule r_which: top is ♠2 when trick_number == 1"))],
    "choice": ["", *(f"declaration {one}" for one in (
        "up of contract for napoleon before play rule r_up: may declare up when bid == 2 and trump == ♠",
        "up of contract for napoleon before play rule r_up: may declare up when bid > 1 and trump == ♠",
        "up of contract for napoleon before play rule r_up: may declare up when bid == 2 and trump == ♥",
        "quit for players before auction rule r_quit: may declare quit",
        "quit for players before auction rule r_quit: may declare quit rule r_ends: deal_ends is said(quit)",
        "quit for players before auction rule r_quit: may declare quit rule r_skip: skipped is ♠A in hand"))],
    "extra": ["", *(f"rule r_extra: {claim}" for claim in (
        "worth is 1", "worth is 2 when card == ♠A", "partner is adjutant", "partner is trick_taker(1)",
        "seizes is none", "seizes is ♠A when player == napoleon", "seizes is ♠A",
        "final_contract is contract(napoleon, bid, trump)", "final_contract is contract(napoleon, 1, ♠)",
        "kitty_shown is false", "kitty_shown is passes > 0", "face_down is false", "face_down is card == ♠2",
        "discards_shown is aces", "discards_told is count(discards & aces)", "partner_known is true"))],
    "end": [f"rule r_end: play_over is {over}" for over in ("false", "trick_number > 3", "points_left == 0")],
    "outcome": [f"rule r_outcome: outcome is {outcome}" for outcome in (
        "if points >= bid then napoleon_wins else allies_win",
        "if points < bid then allies_win else napoleon_wins",
        "if points > bid then napoleon_wins else allies_win", "napoleon_wins when points >= bid",
        "if points + allies_points > 2 then draw else if points >= bid then napoleon_wins else allies_win")],
    "score": [f"rule r_score: score is {score}" for score in (
        "none", "points", "points_taken", "count(tricks where taker == player)",
        "(if trick_taker(1) == player then 1 else 0) + (if trick_taker(2) == player then 1 else 0)",
        "0 always p_fair: points < 2", "0")],
}  # fmt: skip
FIXED = """
rule r_bid: may bid  rule r_pass: may pass  rule r_discard: may discard hand  rule r_play: may play hand
rule r_spades: must not bid when trump != ♠ and trump != none or bid > 0 and trump == none and is_auction
  overrides r_bid
rule r_higher: must not bid when is_auction and bids_made > 0 and bid_strength <= standing_strength
  overrides r_bid
rule r_quiet: must not declare
rule r_high: highest(suit_led) wins
rule r_side: side is if (player == napoleon or player == adjutant) and not turned
  then napoleon_side else allies
let has_won = count(tricks where taker == player) > 0
"""


def written(shape, picks, prefix):
    parts = [PARTS[name][pick] for name, pick in picks.items()]
    auction = f"let is_auction = {'auction' in PARTS['phases'][picks['phases']]}"
    return re.sub(r"\br_", prefix, "\n".join(['ruleset "Tiny"', shape, auction, FIXED, *parts]))


@st.composite
def pairs(draw, shapes):
    def varied(picks, most):
        names = draw(st.lists(st.sampled_from(list(PARTS)), max_size=most, unique=True))
        return picks | {name: draw(st.integers(0, len(PARTS[name]) - 1)) for name in names}

    shape, ours = draw(st.sampled_from(shapes)), varied(dict.fromkeys(PARTS, 0), 5)
    name = draw(st.sampled_from(list(PARTS)))
    theirs = varied(ours, 1) | {
        name: (ours[name] + draw(st.integers(1, len(PARTS[name]) - 1))) % len(PARTS[name])
    }
    return written(shape, ours, "a_"), written(shape, theirs, "b_")


def deals(deck, players, size):
    if not players:
        yield [], deck
        return
    for hand in map(sum, combinations(cards.each_card(deck), size)):
        yield from (([hand, *hands], kitty) for hands, kitty in deals(deck - hand, players - 1, size))


def seen(game):
    """What the players see, in the order in which it comes about."""
    s, value, result = game.state, game.position.of, game.system.flow.result
    stopped = (game.at, frozenset(one.kind for one in game.troubles)) if game.troubles else None
    played_out = game.history and game.history[-1].transition.at == RESULT
    return (
        stopped,
        game.at,
        None if game.stopped or game.at == CHOOSE else game.turn,
        [value(one) for one in (s.napoleon, s.bid, s.trump, *s.takers)],
        (value(s.ending), [value(one) for one in (result.points, result.has_scores, *result.scores)])
        if played_out
        else None,
        None if game.stopped else [view_of(game, seat) for seat in s.seats],
    )


def legal_moves(game):
    """Each as a record would tell it."""
    s, variables = game.state, [one.variable for one in game.transition.parameters]
    ranges = [
        cards.each_card(one.mask) if one.kind == "set" else range(one.low, one.high + 1) for one in variables
    ]
    ranges = [
        (0, cards.NO_SUIT) if one is s.naming else values
        for one, values in zip(variables, ranges, strict=True)
    ]
    found = {}
    for values in product(*ranges):
        if game.allows(move := dict(zip(variables, values, strict=True))):
            said = frozenset((one.name, value) for one, value in move.items() if value)
            found[said, game.at == BID and bool(move[s.offer]) and s.shape.phases[0]] = move
    return found


def partings(a, b):
    """The kind of move that was due, or the last one made, wherever two games first go differently."""
    found, visited = set(), set()

    def explore(one, other, last):
        if seen(one) != seen(other):
            found.add(("after", last))
            return
        state = (*one.values.values(), *other.values.values())
        if one.stopped or state in visited:
            return
        visited.add(state)
        ours, theirs = legal_moves(one), legal_moves(other)
        if ours.keys() != theirs.keys():
            found.add(("at", one.at))
        for said in ours.keys() & theirs.keys():
            games = one.copy(), other.copy()
            games[0].make(ours[said])
            games[1].make(theirs[said])
            if len({game.values[game.state.named_suit] for game in games}) == 1:
                explore(*games, one.at)

    shape, tables = a.state.shape, (Table(a), Table(b))
    for deal in deals(shape.deck.value, shape.players, shape.hand_size):
        explore(*(table.deal(*deal) for table in tables), DEAL)
    return found


ASKED_AT = {
    BID: {"bid", "phases"},
    CALL: {"call"},
    DISCARD: {"discard"},
    PLAY: {"play", "suit_led", "names_suit", "declare"},
}


def confirm(difference, a, b):
    def replays(count):
        game = difference["game"] | {"moves": difference["game"]["moves"][:count]}
        return [replay(Table(system), read_record(game, system)) for system in (a, b)]

    moves = difference["game"]["moves"]
    assert all(one.illegal is None for one in replays(max(len(moves) - 1, 0)))
    if difference["question"] == "declare" and not all(
        side["rules"] for side in (difference["a"], difference["b"])
    ):
        return  # the other side cannot even read a declaration that it lacks
    one, other = replays(len(moves))
    assert one.illegal is None or other.illegal is None
    assert one.illegal != other.illegal or seen(one.game) != seen(other.game)


def agrees_with_the_truth(texts, verdicts):
    a, b = (rules_from(text).system for text in texts)
    truth, comparison = partings(a, b), compare(a, b, 20)
    report = comparison.to_json()
    verdicts[report["verdict"]] += 1
    assert report["verdict"] in ("different" if truth else "same", "undecided")
    assert comparison.text("ja")
    for difference in report["differences"]:
        confirm(difference, a, b)
    named = {one["question"] for one in (*report["differences"], *report["open"])}
    assert all(named & ASKED_AT[at] for when, at in truth if when == "at")
    identities = [
        (
            one["question"],
            str(one["a"]["rules"]),
            one["a"]["trouble"],
            str(one["b"]["rules"]),
            one["b"]["trouble"],
        )
        for one in report["differences"]
    ]
    assert len(set(identities)) == len(identities)
    assert compare(a, b, 20, quick=True).verdict in ("different" if truth else "same", "undecided")


@pytest.mark.parametrize("void", [1, 2])
def test_a_hand_that_cannot_be_dealt_makes_no_difference(void):
    plain = dict.fromkeys(PARTS, 0)
    a, b = (rules_from(written(SHAPES[1], picks, "r_")).system for picks in (plain, plain | {"deal": void}))
    assert compare(a, b, 20).verdict == "same"


MANY = int(os.environ.get("YOROMEKI_DIFF_PAIRS", "0"))


@pytest.mark.parametrize(
    ("shapes", "count"),
    [(SHAPES[:3], MANY or 24), (SHAPES[3:], MANY // 10 or 2)],
)
@pytest.mark.slow
def test_the_verdict_is_that_of_playing_out_every_game(shapes, count, monkeypatch):
    monkeypatch.setattr("yoromeki.diff.shares.GAMES_A_SIDE", 5)
    verdicts = Counter()

    @settings(max_examples=count)
    @given(pairs(shapes))
    def run(texts):
        agrees_with_the_truth(texts, verdicts)

    run()
    print(dict(verdicts))
    assert verdicts["undecided"] <= verdicts.total() // 10
