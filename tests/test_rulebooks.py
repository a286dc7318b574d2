"""Rulebooks say what the rules do and nothing else, and the `docs` command writes them."""

import os
import re
import subprocess
import sys
from copy import copy

import pytest
from markdown_it import MarkdownIt

from helpers import rules_from, run
from rulebooks import (
    HOSTILE,
    HOSTILE_HOUSE,
    HOUSES,
    TINY,
    Audit,
    audit,
    exceptions,
    hostile_files,
    parse,
    taken_as_proved,
)
from yoromeki import api
from yoromeki.files import MARK
from yoromeki.messages import catalogue
from yoromeki.rulebook import (
    as_html,
    as_markdown,
    book_of,
    endings,
    oracle,
    rulebook,
    sheet_of,
)


def page_of(text):
    return parse(rules_from(text).rulebook())


@pytest.mark.parametrize("name", HOUSES)
def test_the_interpreter_bears_out_every_line(name):
    audit(name).run()


def test_an_audit_notices_a_wrong_book():
    wrong = copy(audit("friday"))
    wrong.ladders, wrong.entries = audit("standard").ladders, wrong.entries | audit("spade_call").entries
    for check in (wrong.check_ladders, wrong.check_exceptions):
        with pytest.raises(AssertionError):
            check()


def chapters(name):
    return [one.attributes["id"] for one in audit(name).page.one("main").children if not isinstance(one, str)]


def test_chapters_follow_the_order_of_play():
    rest = ["play", "trick", "judge", "sides", "result", "score", "glossary", "proof"]
    assert chapters("friday") == ["differences", "basics", "deal", "auction", "call", "exchange", *rest]
    assert chapters("called") == ["differences", "basics", "deal", "auction", "exchange", "call", *rest]
    assert chapters("tiny") == ["basics", "deal", "auction", *rest]


def test_only_what_is_played_at_this_table_is_told():
    standard, simple = (audit(name).page.one("main").text.lower() for name in ("standard", "simple"))
    assert not re.search("yoromeki|betray|same.two|no trump|led joker", standard)
    assert not re.search(r"trump|kitty|\bbid|joker is", simple)
    assert "Nobody may bid every point card" not in audit("fourteen").html
    assert "must name a suit as trump" not in audit("fourteen").html


def test_settings_have_their_real_values():
    text = audit("hunting_jacks").page.one("main").text
    assert all(line in text for line in ("Players: 4", "Hand size: 12", "Minimum bid: 13", "Jokers: 0"))
    assert [row[0] for row in audit("barred").score_rows()][:3] == ["11", "11", "12"]


def test_a_files_account_of_itself_goes_when_flags_may_have_made_it_false():
    assert "Five players" in audit("low_joker").page.one("header").text
    rules = api.load("low_joker", settings={"players": 4})
    assert "Five players" not in rulebook(rules.system, taken_as_proved(rules), "markdown", "en")


def test_it_opens_with_the_differences():
    friday, jacks = (audit(name).page.one("#differences") for name in ("friday", "hunting_jacks"))
    named = [one.links()[0] for one in friday.all("dt")]
    assert named == ["jokers", "same_two", "yoromeki", "joker_second", "doyomeki"]
    assert "“Standard Napoleon”" in friday.text and "1, instead of 0" in friday.text
    assert "4, instead of 5" in jacks.text and "12, instead of 10" in jacks.text
    assert re.search("not played here: Discards to allies, Revolution, .*Top bid", jacks.text)
    assert "the same rules as" in page_of('ruleset "Same" extends simple').one("#differences").text


def test_exceptions_are_those_that_can_happen():
    entries = audit("fourteen").entries
    assert exceptions(entries["speculation"]) == {
        "Loses to": ["yoromeki", "yoromeki_gaeshi", "yoromeki_gaeshi_gaeshi"],
        "Suspended by": ["plain_ends"],
    }
    # Yoromeki and the joker are above same-two, and never meet it.
    assert exceptions(entries["same_two"])["Loses to"] == ["reverse_jack", "trump_jack", "speculation"]
    assert exceptions(entries["follow_suit"]) == {"Exceptions": ["club_three_calls_joker"]}
    assert exceptions(entries["revolution"]) == {"Exceptions": ["triumph"]}
    assert exceptions(audit("standard").entries["speculation"]) == {}
    assert "later_joker_wins" in exceptions(audit("barred").entries["joker_second"])["Loses to"]
    assert exceptions(audit("quiet_ends").entries["same_two_over_joker"])["Suspended by"]


def test_an_exception_that_only_a_forbidden_lead_could_bring_about_is_left_out():
    page = page_of("""
        ruleset "Banned" extends standard
        rule no_seven: must not play ♣7 when leading and trick_number == 1 overrides any_card
        rule seven: lead wins when lead == ♣7 and trick_number == 1 overrides speculation
    """)
    assert not exceptions(page.one("#r-speculation"))
    assert (
        "lead wins when lead == ♣7" in page.one("#proof").text and not page.one("#trick").one("#r-seven").text
    )


@pytest.mark.parametrize("sheet", [False, True])
def test_a_sentence_never_stands_without_its_exceptions(sheet):
    page = parse(as_html(sheet_of(audit("friday").house), "en")) if sheet else audit("friday").page
    entries = [one for one in page.all(".entry") if "The queen of diamonds takes" in one.text]
    assert len(entries) == page.one("main").text.count("The queen of diamonds takes") == 2 - sheet
    assert all(exceptions(one)["Loses to"] == ["joker_second", "speculation", "yoromeki"] for one in entries)


def test_ladders():
    def ladder(name, trump):
        rows = audit(name).page.all(".ladder")
        return [step.children[0].text for step in [*rows][trump].all("li")]

    plain = "A K Q J 10 9 8 7 6 5 4 3 2 "
    hearts = "A♥K♥Q♥10♥9♥8♥7♥6♥5♥4♥3♥2♥"
    assert ladder("fourteen", 1) == ["A♠", "JK★", "J♥", "J♦", hearts, plain]
    assert ladder("fourteen", 4) == ["A♠", "JK★", plain]
    assert ladder("quiet_ends", 1) == ["A♠", "J♥", "JK★", "J♦", hearts, plain]
    assert ladder("low_joker", 1)[-2:] == [plain, "JK★"]
    assert ladder("hunting_jacks", 1)[-1] == "A K Q 10 9 8 7 6 5 4 3 2 J "
    assert ladder("queens", 0)[0] == "A♣"
    assert ladder("simple", 0) == ["A♠", plain]
    named = audit("fourteen").page.one("#ladders").one("p").links()
    assert named == ["same_two", "yoromeki", "yoromeki_gaeshi", "yoromeki_gaeshi_gaeshi", "plain_ends"]
    assert not audit("standard").page.one("#ladders").one("p").links()


@pytest.mark.parametrize(
    "moment",
    [
        *(f"trick_number == {trick}" for trick in (1, 5, 6, 10)),
        "played == none",
        "count(hand of leader) == 0",
        "count(tricks where true) == 0",
        "trick_taker(1) == none",
        "sum(points_taken for players) == 0",
    ],
)
def test_a_rule_for_one_trick_is_an_exception_to_the_ladders(moment):
    ladders = page_of(f"""ruleset "Upside down" extends standard
        rule upside_down: lowest(trumps otherwise cards(suit_led)) wins when {moment}
          overrides speculation""").one("#ladders")
    usual = audit("standard").page.one("#ladders")
    assert [one.text for one in ladders.all(".ladder")] == [one.text for one in usual.all(".ladder")]
    assert ladders.one("p").links() == ["upside_down"]


def test_what_no_ladder_shows_is_shown_as_tricks():
    figures = audit("fourteen").page.one("#unusual").all(".trick")
    shown = {(one.one("b").text, one.one(".setting").text.split(", ")[1]) for one in figures}
    assert shown >= {
        ("Yoromeki", "trick 2"),
        ("Same two", "trick 2"),
        ("Plain ends", "trick 1"),
        ("Plain ends", "the last trick"),
    }


def test_what_if_both_happen():
    figures = audit("friday").page.one("#meetings").all(".trick")
    winners = {one.one("b").text: one.one(".reason").links()[0] for one in figures}
    assert winners["Speculation and Doyomeki"] == "speculation"
    assert winners["Doyomeki and Same two"] == "doyomeki"
    assert "Yoromeki and Same two" not in winners and len(winners) == 19
    figures = audit("hunting_jacks").page.one("#meetings").all(".trick")
    winners = {one.one("b").text: one.one(".reason").links()[0] for one in figures}
    assert winners["Yoromeki and Trump jack"] == "jacks_beat_yoromeki"


def test_score_tables():
    rows = {(bid, winner): (totals, scores) for bid, totals, winner, scores in audit("fourteen").score_rows()}
    assert rows["13", "Napoleon"] == ([*range(13, 20)], ["+6", "+3", "-3", "+12", "-3"])
    assert rows["13", "Allies"][0] == [*range(13), 20] and rows["20", "Napoleon"][0] == [20]
    assert [row[2:] for row in audit("simple").score_rows()] == [
        ("Allies", []),
        ("Draw", []),
        ("Napoleon", []),
    ]
    assert ("11 No trump", [*range(11, 20)], "Napoleon", ["+4", "+2", "-2", "+8", "-2"]) in audit(
        "odd"
    ).score_rows()
    assert "Only the lowest bid" in audit("called").html and "Only the lowest bid" not in audit("odd").html


def winners_at_the_lowest_bid(lines):
    table = page_of(f'ruleset "" extends standard {lines}').one("#score-table")
    return [tuple(cell.text for cell in row.all("td"))[-7:-5] for row in table.one("tbody").all("tr")][:3]


def test_a_cell_is_open_only_where_the_result_is():
    """Two cards are discarded, so they hold two aces at the most."""
    rows = winners_at_the_lowest_bid("""
        replace rule bid_made: outcome is napoleon_wins when points >= bid + count(discards & aces)
        replace rule bid_failed: outcome is allies_win when points < bid + count(discards & aces)""")
    assert rows == [("0–10, 20", "Allies"), ("11–12", "?"), ("13–19", "Napoleon")]


def test_a_total_that_a_rule_reads_without_another_leaves_the_cell_open():
    rows = winners_at_the_lowest_bid("""
        rule kept: discards_count_for is napoleon_side overrides discards_to_allies
        replace rule revolution: outcome is allies_win when (points without kept) == all_points""")
    assert rows == [("0–10", "Allies"), ("11–19", "Napoleon"), ("20", "?")]


def test_a_table_says_what_it_assumes_where_a_player_may_be_on_no_side():
    neutral = "rule neutral: side is none when player == after(napoleon) and player != adjutant"
    tables = (page_of(f'ruleset "" extends simple {one}') for one in ("", f"{neutral} overrides the_allies"))
    assert ["every point card counts" in one.one("#score-table").text for one in tables] == [False, True]


def test_a_table_that_turns_on_a_count_takes_z3_few_questions(monkeypatch):
    """There are 1,260 cells. An ending found for one serves the other bids and seats."""
    asked, solve = [], endings.Solver.solve

    class Counting(endings.Solver):
        def solve(self, *conditions, **limits):
            asked.append(conditions)
            return solve(self, *conditions, **limits)

    monkeypatch.setattr(endings, "Solver", Counting)
    page_of('ruleset "" extends standard replace let stake = bid - 10 + count(bids where trump == ♠)')
    assert 0 < len(asked) < 300


def test_a_cell_is_judged_under_its_own_bid():
    """Play stops once the bid is made, so with one card fewer it never has."""
    page = page_of("""ruleset "" extends standard
        rule made_it: play_over is true when points >= bid overrides play_to_the_end
        replace let stake = if play_over then 2 else 1""")
    rows = [[cell.text for cell in row.all("td")] for row in page.one("#score-table").one("tbody").all("tr")]
    lost = [row for row in rows if "Allies" in row and row[-7].startswith("0")]
    assert len(lost) > 1 and not any("?" in row for row in lost)


def test_a_score_that_depends_on_the_seat_is_not_given_a_number():
    table = page_of("""
        ruleset "Seats" extends standard
        rule dealer: score is 0 when player == first_speaker and player != napoleon
          overrides ally_score, pair_score
        waive scores_sum_to_zero: en "The first speaker is let off."
    """).one("#score-table")
    assert [one.text for one in table.one("tbody").one("tr").all("td")][3:] == ["−2", "?", "?", "−4", "?"]
    assert "question mark" in table.text


def test_rulings_notes_glossary_and_proof():
    page = audit("hunting_jacks").page
    assert page.one("#r-all_pass_redeal").one(".mark").text == "ruling"
    assert page.one("#r-secret_adjutant").one(".mark").text == "note, not proved"
    assert not page.one("#r-follow_suit").one(".mark").text
    rows = [[cell.text for cell in row.all("td")][:2] for row in page.one("#glossary").all("tr")]
    assert ["切り札", "Trump"] in rows and ["狩りJ", "Hunting jack"] in rows
    rules = rules_from('ruleset "Loose" extends standard waive scores_sum_to_zero: en "We do not care."')
    proof = parse(rules.rulebook()).one("#proof").text
    assert "Each side has a player" in proof and "Scores sum to zero" not in proof
    assert "We do not care." in proof


def test_a_rule_with_no_sentence_shows_its_source_text():
    entries = audit("tiny").entries
    assert entries["crown"].one("code").text == "♥K wins when trick_number == 1"
    assert entries["camp"].one("code").text == "side is if player == napoleon then napoleon_side else allies"
    assert "Point cards: ♠A ♠K ♥A ♥K" in audit("tiny").page.one("#basics").text
    assert (
        audit("odd").entries["call_wins"].one("p").text.startswith("The called card is special. called wins")
    )


def test_every_form_of_rule_reads_as_it_was_typed():
    lines = [
        "must not play trumps if possible when trick_number == 3",
        "may declare wave when leading",
        "suspends trump_jack, reverse_jack when last_trick",
        "(♣7 otherwise ♣8) wins when ♦3 in trick",
        "♣7 cannot win when ♣8 in trick",
        "must not pass when bids_made == 0",
    ]
    ranks = [
        "",
        "overrides no_declarations",
        "",
        "overrides speculation",
        "overrides r3",
        "overrides any_pass",
    ]
    rules = [
        f"rule r{index}: {line} {rank}" for index, (line, rank) in enumerate(zip(lines, ranks, strict=True))
    ]
    page = page_of("\n".join(['ruleset "Bare" extends standard declaration wave', *rules]))
    assert [page.one(f"#r-r{index}").one("code").text for index in range(len(lines))] == lines


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("stem", ["rulebook", "sheet"])
def test_a_users_text_stays_text(stem, language):
    said, files = " ".join(HOSTILE.splitlines()), hostile_files()
    page = parse(files[f"{stem}.{language}.html"])
    assert page.one("h1").text == said and page.one("title").text.startswith(said)
    assert said in page.one("#r-seven").one("dt").text and said in page.one("#r-seven").one("p").text
    assert not [*page.all("img")] and all("onerror" not in one.text for one in page.all("script"))

    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    page = parse(markdown.render(files[f"{stem}.{language}.md"]))
    assert {one.tag for one in page.all("*")} <= set(
        "h1 h2 h3 p ul ol li strong code table thead tbody tr th td".split()
    )
    assert page.one("h1").text.startswith(said)
    assert page.text.count("</script>") == page.text.count(said) > 10
    assert "**" not in page.text and "http://" not in files[f"{stem}.{language}.md"]


@pytest.mark.parametrize(
    "sentence", ["1. a", "- a", "+ a", "# a", "> a", "=== a", "    a", "``` a", "***", "--1"]
)
def test_a_sentence_opens_no_block_in_markdown(sentence):
    rules = rules_from(TINY.replace('"Tiny"', f'"Tiny #" en "{sentence}"'))
    page = parse(MarkdownIt().render(rulebook(rules.system, taken_as_proved(rules), "markdown", "en")))
    assert page.one("p").text == sentence.strip() and page.one("h1").text.startswith("Tiny #")


def test_the_books_own_words_need_no_escaping():
    texts = [
        text for key, pair in catalogue("rulebook").items() if "help" not in key for text in pair.values()
    ]
    assert not [text for text in texts if re.search(r"""[<>&"'`*\[\]|\\#~]""", text)]


def test_build_gets_both_languages_both_formats_and_the_sheets():
    files = hostile_files()
    names = {f"{a}.{b}.{c}" for a in ("rulebook", "sheet") for b in ("en", "ja") for c in ("html", "md")}
    assert set(files) == names and all(MARK in text[:200] for text in files.values())
    rules = rules_from(HOSTILE_HOUSE)
    assert rulebook(rules.system, rules.proof(), "markdown", "ja", sheet=True) == files["sheet.ja.md"]


def test_the_japanese_book_has_no_english_of_its_own():
    house = audit("hunting_jacks").house
    text = as_markdown(book_of(house), "ja").split("\n", 1)[1]
    text = re.sub(r"(?s)## 用語集.*?(?=## )", "", text)
    for model in house.system.model.lineage:
        text = text.replace(model.title, "")
    assert not re.findall("[A-Za-z]{3,}", text)


@pytest.mark.slow
def test_a_house_of_many_rules_gets_a_shorter_book():
    held = [suit + rank for suit in "HDC" for rank in "2 3 4 5 6 7 8 9 10 Q K A".split()]
    above = ["speculation", *(f"r{index}" for index in range(len(held)))]
    lines = [
        f"rule r{index}: {card} wins when ♠2 in trick overrides {above[index]}"
        for index, card in enumerate(held)
    ]
    rules = rules_from("\n".join(['ruleset "Many" extends standard', *lines]))
    page = parse(rulebook(rules.system, taken_as_proved(rules), "html", "en"))
    assert exceptions(page.one("#r-r3")) == {"Loses to": ["r4"]}
    assert "just above it" in page.one("#trick").text and "Not every pair" in page.one("#meetings").text


def test_where_z3_gives_up_the_book_claims_less(monkeypatch):
    monkeypatch.setattr(oracle, "EFFORT", 1)
    page = Audit(api.load("standard", ["yoromeki"]), games=1, tricks=0).page
    assert "a guide only" in page.one("#ladders").text and "Only these rules" not in page.text
    assert "yoromeki" in exceptions(page.one("#r-speculation"))["Loses to"]


def test_the_command(tmp_path):
    book, sheet = tmp_path / "本 1.html", tmp_path / "sheet.md"
    assert run("docs", "simple", "--format", "html", "-o", book, lang="ja").status == 0
    assert parse(book.read_text(encoding="utf-8")).one("html").attributes["lang"] == "ja"
    assert run("docs", "simple", "--sheet", "-o", sheet).status == 0
    assert "# Simple Napoleon: table sheet" in sheet.read_text(encoding="utf-8")
    assert run("docs", "simple", "--format", "markdown", "--draft", "-o", book).status == 0
    assert "draft" not in book.read_text(encoding="utf-8")
    sheet.write_text("mine")
    assert run("docs", "simple", "-o", sheet).status == 2 and sheet.read_text() == "mine"


def test_unproved_rules_get_a_draft_or_nothing(tmp_path):
    book, arguments = tmp_path / "book.html", ("docs", "as_told", "--use", "yoromeki")
    assert run(*arguments, "-o", book).status == 1 and not book.exists()
    result = run(*arguments, "--draft", "-o", book)
    assert result.status == 1 and "draft" in result.err
    page = parse(book.read_text(encoding="utf-8"))
    assert "two rules give this trick to different cards" in page.one("#draft").text
    assert "if all pass" in page.one("#draft").text and "not proved" in page.one("title").text
    assert exceptions(page.one("#r-speculation")) == {"Not settled against": ["yoromeki"]}
    assert "has proved" not in page.text and "No other two" not in page.text


@pytest.mark.parametrize(
    "more",
    [
        "drop low, crown",
        "replace rule keep: void_deal is true",
        "option a { replace let players = 2 } option b { replace let players = 4 } use a, b",
        "drop camp, more, pay, sets",
    ],
)
def test_a_draft_of_rules_that_never_get_far(more):
    text = rules_from(TINY + more).rulebook("markdown", draft=True)
    assert "may play hand" in text


def test_the_same_bytes_whatever_the_hash_seed(tmp_path):
    command = [sys.executable, "-m", "yoromeki", "docs", "low_joker", "--lang", "en", "-o", tmp_path / "book"]
    subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "7"}, check=True, capture_output=True)
    assert (tmp_path / "book").read_text(encoding="utf-8") == api.load("low_joker").rulebook()
