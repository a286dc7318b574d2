"""What is proved, and is surely not what its author meant."""

import re

import pytest

from helpers import rules_from
from yoromeki import api
from yoromeki.check.sentences import Proofreader, told_in
from yoromeki.flow.system import System
from yoromeki.messages import LANGUAGES
from yoromeki.model.choices import choose, with_needs
from yoromeki.model.load import shipped
from yoromeki.reading.statements import Statements
from yoromeki.runtime.game import Table
from yoromeki.runtime.replay import replay


def house(lines, parent="standard"):
    return rules_from(f'ruleset "" extends {parent}\n{lines}')


def warned(lines, parent="standard"):
    return [(one.kind, *one.names) for one in house(lines, parent).check().warnings]


ACES = "rule r: must play aces when {} overrides follow_suit"
VACUOUS = {
    "an empty table": ACES.format("all trick in ♥"),
    "nothing equals nothing": "use no_trump " + ACES.format("lead == twos & trump"),
    "no lead": ACES.format("lead not in ♥"),
    "no suit led": ACES.format("not suit_led == trump"),
    "no trick yet": ACES.format("every(tricks where taker == napoleon)"),
    "no adjutant": ACES.format("(points_taken of adjutant) < 2"),
    "through a value": "let pure = all trick in ♥ " + ACES.format("pure and trick_number < 3"),
    "no joker": "rule r: ♦7 wins when all jokers in trick overrides speculation",
    "a suspension": "rule r: suspends speculation when all trick & trumps in jacks",
    "for some player": "rule r: ♦7 wins when any(players where all taken in ♥) overrides speculation",
}


@pytest.mark.parametrize("name", VACUOUS)
def test_a_condition_that_holds_only_for_emptiness_is_shown_in_a_game(name):
    (warning,) = (rules := house(VACUOUS[name])).check().warnings
    assert (warning.kind, warning.names) == ("vacuous_condition", ("r",)) and warning.details
    assert replay(Table(rules.system), warning.record).illegal is None


@pytest.mark.parametrize(
    "when",
    [
        "true",
        "bid < 15",
        "bid > 11",
        "holder(♠A) != napoleon",
        "holder(♦5) != seat(2)",
        "holder(♦5) != holder(♦6)",
    ],
)
def test_that_game_does_not_pass_through_a_finding(when):
    rules = house(f"{VACUOUS['no trick yet']}\nrule clash: direction is backward when {when}")
    report = rules.check()
    games = [one.record for one in report.warnings if one.kind == "vacuous_condition"]
    assert report.verdict == "findings" and len(games) == (when != "true")
    for game in games:
        replayed = replay(Table(rules.system), game)
        assert replayed.illegal is None and not replayed.game.troubles


@pytest.mark.parametrize(
    "lines",
    [
        ACES.format("trick != none and all trick in ♥"),
        ACES.format("trick == none or all trick in ♥"),
        ACES.format("not leading and lead not in ♥"),
        ACES.format("lead == twos & trump"),
        ACES.format("not all trick in ♥"),
        "rule r: ♦7 wins when all trick in ♦ overrides speculation",
        "rule r: suspends follow_suit when all hand & following_cards in aces",
    ],
)
def test_emptiness_that_is_meant_or_changes_nothing_is_no_matter(lines):
    assert warned(lines) == []


def without(cards):
    return f"replace let deck = ♠ + ♥ + ♦ + ♣ - {cards} replace let hand_size = 9 "


@pytest.mark.parametrize(
    ("lines", "option", "why"),
    [
        (without("twos") + "use same_two, yoromeki", "same_two", "the deck is without the 2s"),
        (without("♥Q") + "use yoromeki, same_two", "yoromeki", "the deck is without ♥Q"),
        (without("♣10") + "use adjutant_betrayal", "adjutant_betrayal", "the deck is without ♣10"),
        (
            "set players = 7 use joker_second, joker_fades set jokers = 1",
            "joker_fades",
            "at least 8” is never true",
        ),
        (
            "set players = 3 use yoromeki, yoromeki_gaeshi, yoromeki_gaeshi_gaeshi",
            "yoromeki_gaeshi_gaeshi",
            "together",
        ),
    ],
)
def test_an_option_that_can_do_nothing_in_this_game(lines, option, why):
    (warning,) = house(lines, "catalogue").check().warnings
    assert (warning.kind, warning.names) == ("powerless_option", (option,)) and why in str(warning.details[0])


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        (
            "rule r: ♦7 wins when alone and trick_number > 10",
            "“the number of the trick is at least 11” is never true",
        ),
        (
            "rule r: ♦7 wins when trump == ♠ and alone and trump == ♥",
            "is spades” and “the trump suit is hearts” are never true",
        ),
        (
            "rule r: ♦7 wins when ♦7 not in trick",
            "and “the trick has a card that counts as ♦7” are never true together",
        ),
        (without("sevens") + "rule r: ♦7 wins", "the deck is without ♦7"),
        ("rule r: ♦7 wins rule s: suspends r", "it is suspended by `s`"),
        (
            "replace let phases = [auction, play] rule r: must call aces",
            "never asks: may this card be called?",
        ),
    ],
)
def test_a_rule_that_can_never_apply_is_told_why(lines, why):
    warning = next(one for one in house(lines).check().warnings if one.names == ("r",))
    assert warning.kind == "dead_rule" and why in str(warning.details[0])


TOPPLE = "rule r: {} ♦Q wins when trump_jack in trick and trick_number >= 8 overrides trump_jack"


@pytest.mark.parametrize(
    ("sentence", "stray"),
    [
        ('en "The queen of clubs takes the trump jack."', "queen of clubs"),
        ('en "The king takes the trump jack."', "king"),
        ('en "♦Q takes the reverse jack."', "reverse jack"),
        ('en "From the fifth trick on, ♦Q wins."', "fifth trick"),
        ('en "It pays 13."', "13"),
        ('ja "ハートのＱが表ジャックに勝つ。"', "ハートのQ"),
        ('ja "第三トリックから、ダイヤのクイーンが勝つ。"', "第三トリック"),
        ('ja "♦️Qはジョーカーに勝つ。"', "ジョーカー"),
        ('en "After seven tricks, the queen of diamonds takes one that holds the trump jack."', None),
        ('en "From trick 8, ♦Q beats ♥J when hearts are trump."', None),
        ('ja "8トリック目から、ダイヤのQは表ジャックと2枚そろえば勝つ。"', None),
    ],
)
def test_a_sentence_that_names_what_its_rule_does_not_involve(sentence, stray):
    warnings = house(TOPPLE.format(sentence)).check().warnings
    assert [(one.kind, f"names “{stray}”" in str(one.message)) for one in warnings] == [
        ("stray_sentence", True)
    ] * bool(stray)


def test_a_replacement_outdates_a_shipped_sentence():
    assert warned("replace let ripper = ♦3", "mighty") == []
    assert ("outdated_sentence", "any_bid") in warned(
        "replace let point_cards = aces + kings + queens + jacks", "mighty"
    )


def test_an_outdated_sentence_is_blamed_on_the_change(tmp_path):
    (tmp_path / "club.yoro").write_text(
        """ruleset "" extends standard
        let victim = ♠K
        setting early: 1 to 5, default 3
        rule r: en "♦Q takes ♠K until trick 3." ♦Q wins when victim in trick and trick_number <= early
          overrides speculation""",
        encoding="utf-8",
    )
    for change, named in (("replace let victim = ♣K", "♠K"), ("set early = 5", "trick 3")):
        (path := tmp_path / "ours.yoro").write_text(f'ruleset "" extends club\n\n{change}', encoding="utf-8")
        (warning,) = api.load(path).check().warnings
        assert (warning.kind, warning.names, warning.span.line) == ("outdated_sentence", ("r",), 3)
        assert f"“{named}”" in str(warning.message)


def test_a_misspelt_quote():
    assert warned('rule r: en "From {minimum_bit}." must not bid when bid == 12 overrides any_bid') == [
        ("unknown_quote", "r")
    ]


@pytest.mark.parametrize("name", shipped())
def test_no_shipped_sentence_names_a_stray(name):
    loaded = api.load(name).loaded
    model, usual = loaded.model, choose(loaded.model)
    choices = [
        with_needs(model, usual, [key]) for key in model.options if key.level == len(model.lineage) - 1
    ]
    choices += [
        choose(model, (), {key.name: value})
        for key, one in model.settings.items()
        for value in (one.low, one.high)
    ]
    read = set()
    for choice in (usual, *choices):
        statements = Statements(System(loaded, choice))
        proofreader, told = Proofreader(statements), told_in(statements)
        fresh = [one for one in told if choice.settings != usual.settings or one not in read]
        assert [one.name for one in fresh if any(proofreader.strays(one, it) for it in LANGUAGES)] == []
        read.update(told)


def test_a_proved_report_shows_the_sizes_and_the_houses_own_rules():
    report = house(
        "set players = 3 replace let hand_size = 7 rule r: ♦7 wins overrides speculation", "catalogue"
    ).check()
    assert "3 players with 7 cards each and a kitty of 31" in report.text()
    assert "`r`: The trick goes to ♦7. It takes priority over “Speculation”." in report.text()
    assert (
        "who leads first?" not in report.text() and "first_leader" in report.to_json()["proved"]["questions"]
    )
    assert api.load("standard").check(all_options=True).to_json()["proved"]["sizes"]["kitty"] == [2, 4]


@pytest.mark.parametrize(
    "line",
    [
        "rule my_partner: partner is after(napoleon)",
        "replace let deck = ♠ + ♥ + ♦ + ♣ + some_jokers(value_of(jokers))",
        "rule twice: score is 2 * score without twice overrides ally_score, pair_score, lone_score",
        "replace let lowest_bid = 19 - players",
    ],
)
def test_each_way_that_a_help_names_is_proved(line):
    assert house(line).check().verdict == "proved"


def own_warnings(text, parent="standard"):
    report = rules_from(f'ruleset "x" extends {parent}\n{text}').check()
    return [one for one in report.warnings if one.kind not in ("dead_rule", "shadowed_rule")]


@pytest.mark.parametrize("test", ["lead != ♣3", "lead not in ♣", "not lead == ♣3", "all trick in ♥"])
def test_each_way_that_the_help_names_ends_the_warning_and_leaves_the_rest_of_the_condition(test):
    text = f"""rule r: must not play kings if possible when {test} and trick_number == 4
    example "x": trump ♠, trick 1, hand ♥K ♥3 -> legal_cards == [♥K ♥3]
      trump ♠, trick 4, hand ♥K ♥3 -> legal_cards == LEGAL"""
    (warning,) = own_warnings(text.replace("LEGAL", "♥3"))
    strict, loose = re.findall("`(.*?)`", warning.help.say("en"))
    part = test.removeprefix("not ")
    for way, legal in ((strict, "[♥K ♥3]"), (loose, "♥3")):
        mended = text.replace(part, way).replace("LEGAL", legal)
        report = rules_from(f'ruleset "x" extends standard\n{mended}').check()
        assert (report.verdict, report.warnings) == ("proved", [])


def test_reading_the_whole_deck_excuses_no_card_and_a_year_is_no_number():
    rule = 'rule r: en "{}" must not call ♦Q overrides any_call'
    (warning,) = own_warnings(rule.format("The queen of hearts may not be called."))
    assert warning.kind == "stray_sentence"
    assert not own_warnings(rule.format("Since 1998, the queen of diamonds may not be called."))


def test_a_sentence_that_retells_a_replaced_value_is_outdated():
    doubled = "replace let gain = if outcome == napoleon_wins then 2 * stake else -stake"
    assert "ally_score" in {one.names[0] for one in own_warnings(doubled) if one.kind == "outdated_sentence"}
    assert not own_warnings("replace let lowest_bid = 12")


def test_a_word_in_place_of_a_number_is_not_taken_for_a_calculation():
    with pytest.raises(api.InputError) as caught:
        rules_from('ruleset "x" extends standard set jokers = one')
    assert "plain number" in str(caught.value) and "replace" not in str(caught.value)


@pytest.mark.parametrize("hand_size", [1, 2])
def test_the_first_trick_of_a_very_short_game_is_still_the_first(hand_size):
    assert ("outdated_sentence", "napoleon_leads") not in warned(f"replace let hand_size = {hand_size}")
