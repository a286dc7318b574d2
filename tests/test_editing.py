"""Edits to a rule file's text, and saving it."""

import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from settling import draft_of
from yoromeki.diagnostics import InputError
from yoromeki.settle import forms
from yoromeki.settle.rule_file import ChangedOnDisk, RuleFile
from yoromeki.settle.switching import switched, with_parent, with_setting, with_title
from yoromeki.settle.tidying import tidied, without_rule

HEAD = 'ruleset "x" extends standard\n'


def options(draft):
    return {key.name for key in draft.choice.options}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("use same_two, yoromeki, triumph  # ours\n", "use same_two, triumph  # ours\n"),
        ("use yoromeki,same_two\n", "use same_two\n"),
        ("use same_two、よろめき\n", "use same_two\n"),
        ("# a\n  use yoromeki\n# b\n", "# a\n# b\n"),
        ("use yoromeki # why\n", "# why\n"),
        ("use same_two, # one\n    yoromeki  # two\n", "use same_two # one\n    # two\n"),
        ("USE Yoromeki use triumph use 「よろめき」", "use triumph"),
        ("use yoromeki_gaeshi, triumph, yoromeki\n", "use triumph\n#~off use yoromeki_gaeshi\n"),
    ],
)
def test_switching_off_leaves_the_rest_as_typed(before, after):
    assert switched(draft_of(HEAD + before), "yoromeki", on=False).text == HEAD + after


def test_an_option_brings_what_it_needs_and_ousts_what_it_excludes():
    draft = switched(draft_of(HEAD), "joker_second", on=True)
    assert draft.text == HEAD + "\nuse joker_second\nset jokers = 1  # brought along\n"
    draft = switched(draft, "リード時のみ準スペキュレーション", on=True)
    assert options(draft) == {"joker_second_on_lead"}
    assert not options(with_setting(draft, "jokers", 0))
    assert options(with_setting(with_setting(draft, "jokers", 0), "jokers", 2)) == {"joker_second_on_lead"}


def test_a_parents_option_is_dropped_and_taken_up_again():
    start = draft_of('ruleset "x" extends low_joker # ours\n')
    off = switched(start, "free_joker", on=False)
    assert off.text == start.text + "\ndrop option free_joker\n"
    assert switched(off, "free_joker", on=True).text.strip() == start.text.strip()


def test_a_setting_changes_where_it_stands():
    draft = draft_of(HEAD + "set 最低宣言枚数＝１２, jokers = 1  # two is too many\n")
    assert with_setting(draft, "minimum_bid", 13).text == draft.text.replace("１２", "13")
    with pytest.raises(InputError, match="jokers"):
        with_setting(draft, "jokers", 9)


@settings(max_examples=15)
@given(st.data())
def test_the_switches_and_the_text_agree(data):
    draft = draft_of('ruleset "x" extends quiet_ends # one\n# two\nuse same_two, doyomeki # three')
    names = [key.name for key in draft.model.options]
    for name, on in data.draw(st.lists(st.tuples(st.sampled_from(names), st.booleans()), max_size=5)):
        draft = switched(draft, name, on=on)
        assert (name in options(draft)) == on and tidied(draft).text == draft.text
    assert all(comment in draft.text for comment in ("# one", "# two", "# three"))


def test_a_new_parent_sets_aside_what_no_longer_fits():
    text = HEAD + "use yoromeki\nrule a:\n  HQ wins overrides trump_jack\nrule b: HK wins\n"
    draft = tidied(with_parent(draft_of(text), "simple"))
    assert draft.text.split("\n")[1:] == [
        "#~off use yoromeki",
        "#~off rule a:",
        "#~      HQ wins overrides trump_jack",
        "rule b: HK wins",
        "",
    ]
    assert tidied(with_parent(draft, "standard")).text == text


def test_a_ruling_is_removed_with_the_example_that_rests_on_it():
    start = HEAD + "rule a: HQ wins\n"
    ruling = "ruling r: a overrides speculation"
    own, other = (
        f'example "x": trump S, trick 2: H2 H3 H4 SA {card} -> {wins}'
        for card, wins in (("HQ", "HQ"), ("H5", "SA"))
    )
    assert without_rule(draft_of(start).adding(ruling, own), len(start) + 1).text == start
    assert without_rule(draft_of(start).adding(ruling, other), len(start) + 1).text == f"{start}\n{other}\n"


def test_the_forms_write_the_two_common_shapes():
    draft = forms.winning_rule(draft_of(HEAD), "どよめき", "DQ", ["trump_jack"])
    assert draft.text.split("\n")[2::2] == [
        'rule どよめき "どよめき":',
        '  ja "表ジャックと♦Qが同じ場に出たら、♦Qが勝ちます。"',
        "",
    ]
    assert draft.text.endswith("  ♦Q wins when trump_jack in trick\n")
    ban = forms.leading_ban(draft_of(HEAD), "No early ace", "SA", 1)
    assert not ban.adding('example "": trump H, trick 1, hand SA S2 -> legal_cards == S2').failures
    for card, trick in (("JK", 1), ("SA when true", 1), ("SA", 11)):
        with pytest.raises(InputError):
            forms.leading_ban(draft_of(HEAD), "x", card, trick)


@settings(max_examples=40)
@given(st.text(min_size=1) | st.sampled_from(["rule", "♥", "hq", "speculation", '": drop any_card #', "\\"]))
def test_any_name_stays_a_name(title):
    if not title.strip():
        return
    draft = with_title(forms.winning_rule(draft_of(HEAD), title, "DQ", []), title)
    (rule,) = (one for one in draft.model.rules if one.span.source is draft.source)
    assert rule.claim.form == "wins" and rule.prose.title == draft.model.title
    assert draft.model.names["rule"]["speculation"] is not rule.key


@pytest.mark.parametrize(
    ("data", "added"),
    [
        (b"a\r\nb\nc\r\n", "é\r\n".encode()),
        (b"a\rb\r", "é\r".encode()),
        (codecs.BOM_UTF8 + b"a\n", "é\n".encode()),
        (codecs.BOM_UTF16_BE + "あ\n".encode("utf-16-be"), "é\n".encode("utf-16-be")),
        ("ab\r\n".encode("utf-16-le"), "é\r\n".encode("utf-16-le")),
    ],
)
def test_saving_keeps_the_encoding_and_each_line_ending(tmp_path, data, added):
    path = tmp_path / "house.yoro"
    path.write_bytes(data)
    file = RuleFile.read(path)
    file.saved(file.text + "é\n")
    assert path.read_bytes() == data + added


def test_cp932_keeps_its_bytes_until_it_cannot_hold_the_text(tmp_path):
    path, second_code = tmp_path / "house.yoro", b"# \x87\x90\n"
    assert second_code.decode("cp932").encode("cp932") != second_code
    path.write_bytes(second_code)
    file = RuleFile.read(path)
    file = file.saved(file.text + "あ\n")
    assert path.read_bytes() == second_code + "あ\n".encode("cp932")
    file.saved(file.text + "♥\n")
    assert path.read_text(encoding="utf-8-sig") == file.text + "♥\n"


def test_saving_never_overwrites_what_it_has_not_read(tmp_path):
    path = tmp_path / "house.yoro"
    missing = RuleFile.read(path)
    saved = missing.saved("one\n")
    path.write_text("two\n")
    for stale in (missing, saved):
        with pytest.raises(ChangedOnDisk):
            stale.saved("three\n")
    assert path.read_text() == "two\n"
