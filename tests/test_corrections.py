"""Each kind of false verdict, warning or reply that the lowering has given.

The right result is stated here, and the second definition of the language must agree with it too.
"""

import pytest

from semantics.trial import extending_plain, opened, trial
from yoromeki import api


def rules_with(text):
    files = extending_plain(text)
    result = trial(files)
    assert result.tally["judged"] and not result.disagreements
    return opened(files, api.load)


def findings(text):
    report = rules_with(text).check().to_json()
    assert not report["open"]
    return [(one["kind"], *one["rules"]) for one in report["findings"]]


def warnings(text):
    """About the file's own lines."""
    said = rules_with(text).check().to_json()["warnings"]
    return [(one["kind"], *one["rules"]) for one in said if one["span"]["file"].endswith("house.yoro")]


def assert_is_broken(text, promise):
    assert findings(f"{text}\nalways pledge: {promise}") == [("broken", "pledge")]


def assert_holds(text, promise):
    assert findings(f"{text}\nalways pledge: {promise}") == []


@pytest.mark.parametrize(
    ("count", "rule"),
    [
        ("count(tricks where winner in ♠)", "by_trump"),
        ("count(tricks where taker == player) of napoleon", "by_trump"),
        ("count(tricks where any(tricks where by_trump applies))", "by_trump"),
        ("count(bids where (bid_strength of bidder) > 3)", "doubled"),
    ],
)
@pytest.mark.slow
def test_without_reaches_into_a_count(count, rule):
    text = f"let counted = {count}\nrule doubled: bid_strength is 2 * bid overrides strength"
    assert_is_broken(text, f"counted == (counted without {rule})")


def test_without_leaves_alone_a_count_that_does_not_rest_on_the_rule():
    assert_holds(
        "let aces_out = count(tricks where aces in trick)", "aces_out == (aces_out without by_trump)"
    )


HOLDS_AN_ACE = "aces in hand of seat(1)"


@pytest.mark.parametrize(
    ("claim", "usual", "promise"),
    [
        ("first_leader is after(napoleon)", "opener", "first_leader == napoleon"),
        ("direction is backward", "onward", "direction == forward"),
        ("bid_strength is bid + 5", "strength", "standing_strength == standing_bid"),
        ("bid_strength is bid + 5", "strength", "(bid_strength of napoleon) == bid"),
        ("all_pass is contract(seat(0), 1, ♠)", "all_passed", "all_pass == redeal"),
    ],
)
@pytest.mark.slow
def test_an_answer_outlasts_the_hand_that_gave_it(claim, usual, promise):
    """Every hand is empty at the end, where the promise is judged."""
    assert_is_broken(f"rule by_hand: {claim} when {HOLDS_AN_ACE} overrides {usual}", promise)


def test_a_deal_that_stood_is_never_void_later():
    assert_holds(
        "rule empty: void_deal is true when hand of seat(1) == none overrides dealt_as_is", "not void_deal"
    )


def test_play_is_not_over_in_the_trick_that_it_went_on_to():
    text = "rule no_aces: play_over is true when aces not in hand of napoleon overrides to_the_end"
    assert_holds(text, "trick != none and (trick_number == 1 or not play_over)")


def test_applies_reads_the_present_position():
    text = f"rule by_hand: first_leader is after(napoleon) when {HOLDS_AN_ACE} overrides opener"
    assert_holds(text, "not by_hand applies")


def test_a_request_gives_the_hand_as_it_was():
    rules = rules_with(f"""rule by_hand: first_leader is after(napoleon) when {HOLDS_AN_ACE} overrides opener
        replace rule paid: score is if player == first_leader then 1 else 0""")
    request = {"ask": "score", "bid": 1, "points": 1, "napoleon": 0, "adjutant": None}
    assert "`hand_1_at_opening`" in rules.answer(request)["error"]
    assert rules.answer(request | {"hand_1_at_opening": ["HA", "D2"]}) == {"scores": [0, 1]}
    assert rules.answer(request | {"hand_1_at_opening": ["SK", "D2"]}) == {"scores": [1, 0]}


FORCED = "replace rule all_passed: all_pass is contract(seat(1), 1, ♥)"


@pytest.mark.parametrize(
    "nothing",
    ["standing_bidder == none", "standing_bid == 0", "standing_trump == none", "standing_strength == 0"],
)
@pytest.mark.slow
def test_a_forced_contract_is_no_standing_bid(nothing):
    assert_is_broken(FORCED, f"not {nothing}")
    assert_holds(FORCED, f"({nothing}) == (bids_made == 0)")


def test_a_rule_for_a_forced_contract_is_not_dead():
    assert not warnings(
        f"{FORCED} rule forced: first_leader is seat(0) when standing_bid == 0 overrides opener"
    )


def test_the_standing_volunteer_is_the_last_whoever_is_chosen():
    text = """replace let phases = [volunteering, play]
        drop spades_only
        replace rule any_bid: may volunteer"""
    assert_is_broken(text, "standing_bidder == napoleon")
    assert_holds(text, "bids_made < 2 or standing_bidder == seat(1)")


def test_a_supposed_total_moves_with_what_is_left_out():
    rules = rules_with("""rule kept: discards_count_for is napoleon_side overrides lost_points
        replace rule made:
          outcome is if (points without kept) >= min(bid, 2) then napoleon_wins else allies_win""")
    request = {"ask": "outcome", "bid": 2, "points": 2}
    assert "`discarded_points`" in rules.answer(request)["error"]
    assert rules.answer(request | {"discarded_points": 0}) == {"outcome": "napoleon"}
    assert rules.answer(request | {"discarded_points": 1}) == {"outcome": "allies"}


EARLY_STOP = "replace rule to_the_end: play_over is true"


def test_a_request_says_how_many_points_were_never_played():
    rules = rules_with(f"""{EARLY_STOP}
        replace rule made: outcome is if points + points_left >= bid then napoleon_wins else allies_win""")
    request = {"ask": "outcome", "bid": 2, "points": 1}
    assert rules.answer(request) == {"outcome": "allies"}
    assert rules.answer(request | {"uncounted_points": 1, "points_left": 1}) == {"outcome": "napoleon"}


# The top bid is lost with every point card, so it is won only where some count for nobody.
BY_THE_ALLIES_POINTS = """replace rule made:
    outcome is if allies_points <= 3 - bid and points < 3 then napoleon_wins else allies_win"""


@pytest.mark.parametrize("way", ["replace rule lost_points: discards_count_for is none", EARLY_STOP])
def test_a_bid_is_winnable_by_points_that_count_for_nobody(way):
    assert findings(f"{BY_THE_ALLIES_POINTS}\n{way}") == []


def test_it_is_unwinnable_where_every_point_counts():
    assert findings(BY_THE_ALLIES_POINTS) == [("unwinnable", "made")]


def test_a_contract_that_no_game_makes_need_not_be_winnable():
    assert (
        findings("""replace rule dealt_as_is: void_deal is count(kitty) == 1
        replace rule made: outcome is if alone then allies_win else napoleon_wins""")
        == []
    )


@pytest.mark.parametrize(
    "text",
    [
        """question calm: truth
        rule quiet: calm is true when aces not in trick
        rule no_trumps: suspends by_trump when quiet applies""",
        """rule early: suspends by_trump when trick_number == 1
        rule unless_led: suspends early when lead in ♥""",
        """rule never: names_suit is true when names_suit without never
        rule pause: suspends never""",
        """rule barred: ♠K cannot win when trick_number == 1 overrides by_trump
        rule bonus: score is 9 when any(tricks where (by_trump applies) without by_suit) overrides paid""",
        """rule no_points: outcome is draw when points + allies_points == 3 and tricks_played == 1
          overrides made
        rule settled: play_over is same_outcome(0, 3) and points > 3 overrides to_the_end""",
    ],
    ids=[
        "by applies",
        "suspending a suspension",
        "suspending a dead rule",
        "as a bar",
        "in a supposed ending",
    ],
)
@pytest.mark.slow
def test_a_rule_that_is_only_read_is_not_dead(text):
    assert [one for one in warnings(text) if one[1] != "never"] == []


@pytest.mark.parametrize(
    ("claim", "kind"),
    [
        ("must not play hand if possible", "idle_rule"),
        ("must play hand if possible", "idle_rule"),
        ("must not play ♣ if possible", "dead_rule"),
        ("may play hand when leading yields to any_card", "shadowed_rule"),
        ("suspends follow when trick_number == 3 and false", "dead_rule"),
    ],
)
@pytest.mark.slow
def test_a_warning_says_why_the_rule_does_nothing(claim, kind):
    assert warnings(f"rule spare: {claim}") == [(kind, "spare")]


def test_a_gap_is_found_in_a_question_that_only_the_second_declaration_reads():
    text = """declaration shout declaration wink question mood: truth
        rule loud: may declare shout
        rule sly: may declare wink when mood"""
    assert [one[0] for one in findings(text)] == ["gap"]


def test_an_option_that_only_a_possible_promise_reads_is_not_idle():
    text = "let target = 1 option big { replace let target = 30 } use big possible hope: points == target"
    assert findings(text) == [("broken", "hope")] and warnings(text) == []


def test_a_gap_names_no_rule_that_has_no_part_in_it():
    text = "rule odd: suspends by_trump when (first_leader without opener) == leader"
    assert findings(text) == [("gap",)]


def test_nobody_is_to_speak_once_the_auction_is_over():
    rules = rules_with("replace rule paid: score is standing_strength without strength")
    (finding,) = rules.check().findings
    assert finding.kind == "gap" and not any("to speak" in one.say("en") for one in finding.scene)


def test_never_played_is_about_the_choice_in_use():
    option = "option closed { rule closed: must not bid overrides spades_only }"
    assert warnings(f"{option} use closed") == [("never_played",)]
    assert warnings(option) == []
