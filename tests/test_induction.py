"""The invariants that proofs rest on are proved, and a false one is refused."""

from random import Random

import pytest

from helpers import rules_from
from induction import Claims, Induction, broken_in, shown, skeleton, under_any_rules
from yoromeki import api
from yoromeki.flow.history import Invariants, Tier, size
from yoromeki.flow.phases.auction import Auction
from yoromeki.flow.phases.deal import conserved
from yoromeki.flow.phases.opening import BID, CONTRACT, REVIEW
from yoromeki.flow.phases.tricks import BETWEEN, PLAY, Tricks
from yoromeki.ir import expr as x
from yoromeki.runtime.game import Table
from yoromeki.runtime.random_play import random_game
from yoromeki.solve.budget import Meter
from yoromeki.solve.houdini import houdini
from yoromeki.solve.solver import Solver

BETWEEN_PHASES = [[], ["call"], ["exchange"], ["call", "exchange"], ["exchange", "call"]]
ORDERS = [[first, *some, "play"] for first in ("auction", "volunteering") for some in BETWEEN_PHASES]
USUAL = ["auction", "call", "exchange", "play"]


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def any_rules(*shape):
    return under_any_rules(rules_from(skeleton(*shape)))


def failures(system):
    return [(at, before, shown(claim)) for at, before, claim in Induction(system).failures()]


@pytest.mark.parametrize("phases", ORDERS, ids=" ".join)
def test_each_order_of_phases(phases):
    assert failures(any_rules(2, 2, 2, phases, 1)) == []


@pytest.mark.parametrize(
    ("players", "hand_size", "kitty", "jokers"),
    [(3, 1, 1, 1), (3, 3, 2, 1), slow(4, 1, 0, 0), slow(5, 2, 2, 0), slow(7, 1, 0, 0), slow(2, 10, 4, 2)],
)
def test_each_size_of_game(players, hand_size, kitty, jokers):
    assert failures(any_rules(players, hand_size, kitty, USUAL, jokers)) == []


def answering(*questions):
    answers = {"partner": "napoleon", "final_contract": "contract(napoleon, 1, none)", "seizes": "trick"}
    answers |= {"discards_shown": "discards", "discards_told": "1", "suits_to_name": "♠"}
    return " ".join(f"rule any_{name}: {name} is {answers.get(name, 'true')}" for name in questions)


TURNS = answering("skipped", "deal_ends")
MORE = {
    "choices of players": f"""{TURNS} declaration early for players before auction
        declaration late of suit for players after call""",
    "choices of the table": f"""{TURNS} declaration count of number for table before auction
        option sometimes {{ declaration friend of player for napoleon after call }}""",
    "contracts": f"""{TURNS} declaration first of contract for napoleon after auction
        option sometimes {{ declaration second of contract for napoleon after exchange }}
        {answering("final_contract")}""",
    "a card, never skipped": "declaration friend of card for napoleon before exchange",
    "partners": answering("partner", "partner_known", "skipped"),
    "views": answering("kitty_shown", "discards_shown", "discards_told", "face_down", "suits_to_name"),
    "piles": "always piled: count(taken of napoleon) >= 0",
    "seized piles": answering("seizes") + " rule dear: worth is 3 when card in aces",
    "sums": "always summed: sum(count(trick & aces) for tricks) + count(passes where chance) >= 0",
}


@pytest.mark.parametrize("name", MORE)
@pytest.mark.parametrize("phases", [USUAL, ["volunteering", "exchange", "call", "play"]], ids=" ".join)
@pytest.mark.slow
def test_each_thing_that_rules_can_add_to_the_flow(phases, name):
    assert failures(any_rules(2, 2, 1, phases, 0, MORE[name])) == []


PLANTED = {
    "the first speaker is napoleon": (Auction, CONTRACT, lambda s: x.is_(s.napoleon, 0)),
    "nobody passes twice": (Auction, REVIEW, lambda s: x.at_most(s.passes, x.number(s.shape.players))),
    "napoleon always leads": (Tricks, PLAY, lambda s: x.equal(s.leader, s.napoleon)),
    "the kitty is discarded": (Tricks, BETWEEN, lambda s: x.equal(s.discards, s.kitty)),
    "hands stay full": (Tricks, BETWEEN, lambda s: x.is_(size(s.hands[0]), s.shape.hand_size)),
    "no points are discarded": (Tricks, BETWEEN, lambda s: x.is_(s.discarded_points, 0)),
}


@pytest.mark.parametrize("name", PLANTED)
def test_a_false_invariant_of_a_phase_is_refused(name, monkeypatch):
    phase, at, claim = PLANTED[name]
    honest = phase.invariants

    def planted(self, past):
        yield from honest(self, past)
        yield Invariants(Tier.BASIC, [claim(self.state)] * (past.at == at))

    monkeypatch.setattr(phase, "invariants", planted)
    induction = Induction(system := any_rules(2, 2, 1, USUAL))
    assert next(induction.failures())[::2] == (at, induction.counted(claim(system.state)))


def test_a_card_that_moves_outside_a_transfer_is_refused():
    system = any_rules(2, 2, 1, USUAL)
    s = system.state
    system.transitions[PLAY].updates[s.played] = x.union(s.played, s.card)
    assert (PLAY, PLAY) in (failure[:2] for failure in Induction(system).failures())


def test_no_step_is_proved_for_nothing():
    """Claims that contradict each other would prove anything."""
    induction = Induction(system := any_rules(3, 2, 2, USUAL, 2))
    for at, step in system.transitions.items():
        solver = Solver([*induction.always, *map(induction.counted, induction.claims.at[at])], Meter())
        assert all(solver.solve(step.guard, step.calm, when) for when in step.targets.values()), at


def test_no_suit_gains_or_loses_a_card():
    """The one lemma that the induction leaves out. It follows from claims that it proves."""
    system = any_rules(3, 3, 2, USUAL, 1)
    s = system.state
    shared = [
        fact
        for parts in ([*s.dealt, s.kitty], s.zones)
        for fact in (*x.disjoint(parts), x.equal(x.union(*parts), s.shape.deck))
    ]
    assert set(shared) - {x.TRUE} <= set(Claims(system).at[PLAY])
    solver = Solver(shared, Meter())
    assert solver.solve() and not any(solver.solve(x.not_(lemma)) for lemma in conserved(s))


@pytest.mark.parametrize(("use", "holds"), [([], True), (["bid_after_pass"], False)])
def test_a_candidate_is_kept_only_if_these_rules_keep_it(use, holds):
    system = api.load("catalogue", use).system
    s, own = system.state, system.flow.candidates()
    passed_for_good = x.not_(x.select(s.turn, s.passed, x.FALSE))
    planted = x.at_most(s.bids_made, x.number(30))
    candidates = {at: [*own[at], planted] for at in (REVIEW, BID)}
    kept, obligations = houdini(system, candidates, lambda facts: Solver(facts, Meter()))
    assert obligations and planted not in {*kept[REVIEW], *kept[BID]}
    assert (passed_for_good in kept[BID]) == holds


@pytest.mark.parametrize(
    "text",
    [
        "extends simple",
        """extends catalogue set jokers = 1
        use opening_trump_ban, joker_calls_suit, adjutant_betrayal, napoleon_betrayal, adjutant_go
        use first_speaker_must_play, jacks_reverse_play, no_trumps_in_first_trick""",
        """extends catalogue set players = 7, jokers = 2
        use call_after_exchange, no_own_call, bid_after_pass, next_player_leads, discards_to_nobody
        rule sated: play_over is true when count(tricks where taker == napoleon) == 2
          overrides play_to_the_end
        rule once: must not bid when count(bids where bidder == player) == 2 overrides any_bid""",
        """extends catalogue set players = 3, jokers = 1
        use claimed_redeal, second_auction, trump_after_auction, amend_contract, redeals_double
        use aces_worth_two, joker_steals, face_down_discards, open_point_discards""",
        "extends mighty",
    ],
    ids=["simple", "declarations", "seven players and counts", "choices and piles", "mighty"],
)
def test_every_invariant_holds_in_real_games(text):
    """With real rules and cards really counted, where the induction has free answers and counters."""
    system, rng = rules_from(f'ruleset "" {text}').system, Random(0)
    claims, table = Claims(system), Table(system)
    games = [random_game(table, rng) for _ in range(8)]
    assert {step.at for game in games for step, _ in game.history} == set(system.transitions)
    assert [(at, shown(claim)) for game in games for at, claim in broken_in(game, claims)] == []
