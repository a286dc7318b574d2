"""The reading of a rule, quoted values, and display names."""

import re
from collections import defaultdict

import pytest

from helpers import rules_from, run
from semantics.trial import files_for, opened
from settling import draft_of, report_of
from yoromeki import api
from yoromeki.api.page.views import rules_view
from yoromeki.messages import LANGUAGES, catalogue
from yoromeki.model import vocabulary
from yoromeki.model.load import shipped
from yoromeki.model.titles import title_of
from yoromeki.reading import Reader
from yoromeki.settle.questions import question_of

JAPANESE = re.compile("[ぁ-ヿ一-鿿]")
ENGLISH = re.compile("[A-Za-z]{3,}|[a-z]")


def last_rule(lines, parent="standard", settings=None):
    rules = rules_from(f'ruleset "" extends {parent}\n{lines}', (), settings)
    return Reader(rules.system), rules.loaded.model.rules[-1]


READINGS = {
    "♥K wins when [♠A ♥Q] in trick": (
        "The trick goes to ♥K when at least one of ♠A and ♥Q is in the trick.",
        "場に♠Aと♥Qのうち少なくとも1枚があるとき、♥Kが勝ちます。",
    ),
    "♥K wins when all [♠A ♥Q] in trick": (
        "The trick goes to ♥K when all of ♠A and ♥Q are in the trick.",
        "場に♠Aと♥Qがすべてあるとき、♥Kが勝ちます。",
    ),
    "highest(♥) wins when highest(trumps) in trick": (
        "The trick goes to the highest of the hearts in the trick when the highest of the trumps in the "
        "whole pack (not the highest played) is in the trick.",
        "場に切り札全体でいちばん上のカード（出た中での最高位ではない）があるとき、"
        "場にあるハートのうち最も高いカードが勝ちます。",
    ),
    "must not play trumps if possible when not (last_trick or alone)": (
        "The player may not play the trumps when it is not the last trick and Napoleon has an adjutant. "
        "This gives way if it would leave no legal move.",
        "最後のトリックでなく、副官がいるとき、切り札を出すことはできません。ただし、ほかに手がないときは例外とします。",
    ),
    "must not bid when bid < minimum_bid + 2 and (has_passed or trump == ♠)": (
        "A bid may not be made when the count of the bid is less than (the minimum bid (11) + 2) and "
        "(the player has passed or the trump suit is spades).",
        "宣言の枚数が（最低宣言枚数（11）+2）未満であり、"
        "（その人がパスしたことがあるか、切り札のスートがスペードである）とき、宣言できません。",
    ),
    "score is count(tricks where taker == player) of adjutant": (
        "The player scores the number of tricks won by the adjutant.",
        "その人の得点は、副官が勝ったトリックの数です。",
    ),
    "suspends trump_jack when every(players where ♠A not in hand)": (
        "“Trump jack” does not apply when for every player, ♠A is not in the hand of that player.",
        "どの人についても「当人の手札に♠Aがない」が当てはまるとき、「表ジャック」は無効になります。",
    ),
}


@pytest.mark.parametrize("claim", READINGS)
def test_a_claim_in_both_languages(claim):
    reader, rule = last_rule(f"rule r: {claim}")
    assert tuple(map(reader.reading(rule).say, LANGUAGES)) == READINGS[claim]


def test_a_selector_in_a_named_value_is_read_where_it_picks():
    reader, rule = last_rule('let top "最高位" = highest(trumps) rule r: top wins')
    assert "in the trick" in reader.reading(rule).say("en")


def statements_of(model):
    return [one for one in (*model.rules, *model.lets, *model.promises) if not one.name.startswith("drop ")]


def assert_plain(reader, statements):
    for one in statements:
        english, japanese = map(reader.reading(one).say, LANGUAGES)
        assert not re.search("[_{}=<>`]", english + japanese) and not JAPANESE.search(english), english
        assert not ENGLISH.search(japanese), japanese


@pytest.mark.parametrize("name", shipped())
def test_every_shipped_statement_reads_in_one_language_and_has_both_sentences(name):
    rules = api.load(name)
    reader, model = Reader(rules.system), rules.loaded.model
    assert_plain(reader, statements_of(model))
    assert JAPANESE.search(model.name.say("ja")) and not JAPANESE.search(model.name.say("en"))
    for one in (*statements_of(model), *model.options.values(), *model.settings.values()):
        english, japanese = (f"{title_of(one).say(it)} {reader.sentence(one).say(it)}" for it in LANGUAGES)
        assert one.key.number == 0 and "{" not in english + japanese and not JAPANESE.search(english), (
            one.name
        )
        references = one.prose.source.removeprefix("after ").split()
        assert all(re.match(r"[\w.-]+\.(com|jp|net|org|io|wiki)\b", word) for word in references), one.name


def test_random_rules_read_plainly_and_no_two_alike():
    """Two that read alike must be the same but for names and spelling."""

    def shape(node):
        return node and (node.op, node.value, node.key and node.key.name, tuple(map(shape, node.args)))

    read = 0
    for seed in range(60):
        try:
            rules = opened(files_for(seed), api.load)
        except api.InputError:
            continue
        reader, alike = Reader(rules.system, with_values=False), defaultdict(set)
        assert_plain(reader, statements_of(rules.loaded.model))
        for rule in (one for one in rules.loaded.model.rules if one.claim.condition):
            nodes = [*rule.claim.condition.walk()]
            if not any(one.op in ("value", "not", "!=", "of", "and", "or", "if") for one in nodes):
                for language in LANGUAGES:
                    alike[reader.clause(rule.claim.condition).say(language)].add(shape(rule.claim.condition))
                    read += 1
        assert all(len(shapes) == 1 for shapes in alike.values()), alike
    assert read > 100


def test_every_built_in_has_its_words():
    only_in_examples = {"legal_calls", "legal_discards", "bid_allowed", "pass_allowed", "may_declare"}
    names = {*vocabulary.VALUES, *vocabulary.FUNCTIONS} - only_in_examples - {"highest", "lowest", "value_of"}
    asked = {f"asked_{name}" for name, one in vocabulary.QUESTIONS.items() if one.type}
    assert (names | asked) - catalogue("reading").keys() == set()


def test_a_sentence_in_one_language_does_not_reach_a_reader_of_the_other():
    reader, rule = last_rule('rule lucky: en "The seven is lucky." ♣7 wins overrides speculation')
    assert [*map(reader.sentence(rule).say, LANGUAGES)] == ["The seven is lucky.", "♣7が勝ちます。"]
    assert [*map(title_of(rule).say, LANGUAGES)] == ["Lucky", "独自ルール1"]


def test_the_workbench_shows_the_reading_beside_the_sentence():
    text = 'ruleset "" extends standard rule pair: ja "両方あれば♥K。" '
    text += "♥K wins when [♠A ♥Q] in trick overrides speculation"
    (own,) = rules_view(draft_of(text, language="ja"))["rules"]["own"]
    assert own["sentence"] == "両方あれば♥K。" and own["reading"].endswith(
        "「スペキュレーション」より優先します。"
    )
    assert "少なくとも1枚" in own["reading"]


@pytest.mark.parametrize(
    ("sentence", "settings", "told"),
    [
        (
            "From {minimum_bid}, with ｛ジョーカーの枚数｝.",
            {"minimum_bid": 13, "jokers": 2},
            "From 13, with 2.",
        ),
        ("{speculation} or {trump_jack}.", {}, "♠A or the trump jack."),
        ("One. {several_jokers}", {"jokers": 1}, "One."),
        ("One. {several_jokers}", {"jokers": 2}, "One. Of two, the one played first is the stronger."),
        ("{0} {{ 7 }} {nothing} {}", {}, "{0} {{ 7 }} {nothing} {}"),
    ],
)
def test_a_sentence_quotes_values(sentence, settings, told):
    reader, rule = last_rule(f'rule r: en "{sentence}" may pass', settings=settings)
    assert reader.sentence(rule).say("en") == told


def test_a_list_quotes_an_option_as_it_would_be():
    assert "That makes 20 in all" in run("list", "catalogue", "--search", "aces_worth_two").out


def test_a_replacement_keeps_its_display_names():
    _, kept = last_rule("replace rule follow_suit: must play suit_led")
    _, renamed = last_rule('replace rule follow_suit "Suit" "スート": must play suit_led')
    assert [*map(title_of(kept).say, LANGUAGES)] == ["Following suit", "マストフォロー"]
    assert [*map(title_of(renamed).say, LANGUAGES)] == ["Suit", "スート"]


def test_a_ruling_for_two_jokers_says_so():
    draft = draft_of('ruleset "" extends as_told use joker_second set jokers = 2')
    tie = next(one for one in report_of(draft).findings if one.kind == "tie")
    written = [one.draft.model.rules[-1] for one in question_of(draft, tie).answers]
    exceptions = [one for one in written if "exception" in one.name]
    assert exceptions and all(
        "count(trick & jokers) > 1" in one.claim.condition.span.text for one in exceptions
    )
    for rule in exceptions:
        assert "the number of the jokers in the trick is at least 2" in rule.prose.en
        assert "場にあるジョーカーの枚数が2以上" in rule.prose.ja


def readings_of(text):
    report = rules_from(f'ruleset "x" extends standard\n{text}').check()
    return {one.name: words.say("en") for one, words in report.own}


def test_a_denial_is_true_of_nobody():
    said = readings_of("""
        rule outside: must not play kings if possible when not ((aces in hand) of adjutant)
        rule inside: must not play kings if possible when (aces not in hand) of adjutant
        rule his: must not play kings if possible when not ((aces in hand) of napoleon)""")
    assert [name for name, words in said.items() if "nobody is" in words] == ["outside"]


def test_a_named_selector_is_read_as_it_is_used():
    said = readings_of("""
        let top = highest(♠)  let best = highest(♥)  let both = highest(♦)
        rule r: (top otherwise both) wins when best in trick and both in trick
          overrides yoromeki_gaeshi_gaeshi
        rule s: must not play highest(hand) if possible""")
    assert [name for name, words in said.items() if "that a rule speaks of" in words] == ["top", "both"]
    assert [name for name in ("top", "best", "both") if "whole pack" in said[name]] == ["best", "both"]
    assert said["s"].count("in the hand") == 1
