"""What the language promises about order, names and examples."""

import random
import re

import pytest

from helpers import FOURTEEN, ROOT, rules_from
from yoromeki import api
from yoromeki.api import InputError
from yoromeki.runtime.examples import run_examples
from yoromeki.runtime.game import Table
from yoromeki.runtime.random_play import random_game
from yoromeki.runtime.records import record_of

HEADER = 'ruleset "House" extends standard\n'
QUEEN = "rule queen: ♦Q wins when ♠A in trick overrides speculation\n"
WITH_QUEEN = {"ask": "winner", "trump": "C", "trick": 2, "cards": ["D5", "SA", "DQ", "D9", "D3"]}


def failures(rules):
    return [failure.example.prose.title for failure in run_examples(rules.loaded)[1]]


def shuffled(name, chance):
    text = re.sub(r"(?m)^#.*", "", (ROOT / "spec" / f"{name}.yoro").read_text(encoding="utf-8"))
    _, header, *statements = re.split(r"\n(?=[a-z])", text)
    chance.shuffle(statements)
    return "\n".join([header, *statements])


@pytest.mark.parametrize("seed", range(2))
def test_the_order_of_statements_never_matters(seed, tmp_path):
    chance = random.Random(seed)
    for name in ("as_told", "standard"):
        (tmp_path / f"{name}.yoro").write_text(shuffled(name, chance), encoding="utf-8")
    mixed, plain = (
        api.load(one, FOURTEEN, {"jokers": 1}) for one in (tmp_path / "standard.yoro", "standard")
    )
    assert not any(model.source.shipped for model in mixed.loaded.model.lineage)
    assert failures(mixed) == []
    table = Table(plain.system)
    for _ in range(5):
        request = {"ask": "game", "game": record_of(random_game(table, chance)).to_json()}
        assert mixed.answer(request) == plain.answer(request)


def test_a_comment_does_not_rename_a_field_of_the_protocol():
    rule = "rule queen: ♦Q wins when count(tricks where ♦K in trick) == 1 overrides speculation"
    for text in (HEADER + rule, f"# A comment.\n{HEADER}  {rule}"):
        assert "`count_tricks_1_in_queen`" in rules_from(text).answer(WITH_QUEEN)["error"]
        assert rules_from(text).answer(WITH_QUEEN | {"count_tricks_1_in_queen": 1}) == {"winner": 2}


@pytest.mark.parametrize(
    "text",
    [
        "let lead = ♦Q rule queen: lead wins overrides speculation",
        "let count = ♦Q rule queen: count wins when count(trick) == 5 overrides speculation",
        "question side: card rule which: side is ♦Q rule queen: side wins overrides speculation",
        "setting points: 0 to 9, default 7 rule queen: ♦Q wins when points == 7 overrides speculation",
        "let trumps = ♦Q rule queen: trumps wins overrides speculation",
        "rule highest_of_suit: ♦Q wins overrides speculation",
        f"option triumph {{ {QUEEN} }} use triumph",
        f'option mine "凱旋" {{ {QUEEN} }} use 凱旋',
    ],
)
def test_a_files_own_name_hides_one_that_is_built_in_or_inherited(text):
    """So a name that a later release adds cannot break the file, and the parent keeps its own meaning."""
    rules = rules_from(HEADER + text)
    assert rules.answer(WITH_QUEEN) == {"winner": 2}
    assert rules.answer(WITH_QUEEN | {"cards": ["D5", "C2", "DK", "D9", "D3"]}) == {"winner": 1}
    assert rules.answer({"ask": "outcome", "bid": 20, "points": 20}) == {"outcome": "allies"}


def test_a_file_beside_the_child_hides_a_shipped_rule_set(tmp_path):
    (tmp_path / "catalogue.yoro").write_text(HEADER + QUEEN, encoding="utf-8")
    (tmp_path / "child.yoro").write_text('ruleset "Child" extends catalogue', encoding="utf-8")
    assert api.load(tmp_path / "child.yoro").answer(WITH_QUEEN) == {"winner": 2}


def test_the_order_holds_through_a_rule_that_is_dropped_or_replaced():
    ace = "rule ace: ♣A wins when ♦Q in trick overrides queen\n"
    trick = WITH_QUEEN | {"cards": ["D5", "SA", "DQ", "CA", "D3"]}
    for change in ("drop queen", "replace rule queen: ♦3 wins"):
        assert rules_from(HEADER + QUEEN + ace + change).answer(trick) == {"winner": 3}


EXAMPLES = """
use same_two
example "own use": trump ♠, trick 2: ♥9 ♥A ♥2 ♥K ♥5 -> ♥2
example "no yoromeki": trump ♣, trick 2: ♥9 ♠A ♥Q ♥K ♥5 -> ♠A
example "named": use yoromeki_gaeshi trump ♣, trick 2: ♥9 ♠A ♥Q ♥K ♥5 -> ♥K
example "own setting": bid 11, trump ♣ -> bid_allowed
option top_joker {
  requires joker_second
  rule top_joker: first(jokers) wins overrides speculation
  example "inside": trump ♣, trick 2: ♥9 ♠A joker ♥K ♥5 -> joker
}
"""


def test_flags_and_children_never_affect_an_example(tmp_path):
    (tmp_path / "parent.yoro").write_text(HEADER + EXAMPLES, encoding="utf-8")
    child = 'ruleset "Child" extends parent use yoromeki set minimum_bid = 13 drop same_two, speculation'
    (tmp_path / "child.yoro").write_text(child, encoding="utf-8")
    assert run_examples(api.load(tmp_path / "child.yoro").loaded) == (5, [])
    assert failures(api.load(tmp_path / "parent.yoro", ["yoromeki"], {"minimum_bid": 13})) == []


def test_an_own_question_may_have_the_name_of_one_of_the_games():
    own = 'question winner: number rule three: winner is 3 example "own": trick 1 -> winner == 3'
    assert failures(rules_from(HEADER + own)) == []


def test_an_example_runs_on_its_own_files_choices():
    changed = rules_from(HEADER + EXAMPLES.replace("use same_two", "use yoromeki set minimum_bid = 12"))
    assert sorted(failures(changed)) == ["no yoromeki", "own setting", "own use"]


@pytest.mark.parametrize(
    ("sum_", "value"),
    [("-7 / 2", -4), ("7 / -2", -4), ("-7 % 2", 1), ("7 % -2", -1), ("2 + 3 * 4 - 1", 13), ("7 ÷ 2 × 2", 6)],
)
def test_division_rounds_down(sum_, value):
    """With 7 as the bid too, so that it is worked out in play and not as the rules are read."""
    for text in (sum_, sum_.replace("7", "bid")):
        assert failures(rules_from(f'{HEADER} example "sum": bid 7 -> {text} == {value}')) == []


def test_one_run_reports_errors_of_each_statement():
    with pytest.raises(InputError) as caught:
        rules_from(HEADER + "use nothing\nset jokers = 9\nrule one: ♦Q wins when 3\nrule two: nobody wins")
    assert [problem.span.line for problem in caught.value.problems] == [2, 3, 4, 5]


@pytest.mark.parametrize("name", api.loading.shipped())
def test_shipped_rules_have_both_sentences_and_no_source_that_cannot_be_followed(name):
    model = api.load(name).loaded.model
    for one in (*model.rules, *model.lets, *model.settings.values(), *model.promises, *model.notes):
        assert (one.prose.title and one.prose.en and one.prose.ja) or one.name.startswith("drop "), one.name
        assert not one.prose.source or re.search(r"\w\.[a-z]+/", one.prose.source), one.name
