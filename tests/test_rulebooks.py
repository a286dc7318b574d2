"""Rulebooks say what the rules do and nothing else, and the `docs` command writes them."""

import os
import re
import subprocess
import sys
from copy import copy
from itertools import takewhile

import pytest
from markdown_it import MarkdownIt

from helpers import rules_from, run
from rulebooks import (
    FRIDAY,
    HOSTILE,
    HOSTILE_HOUSE,
    HOUSES,
    TINY,
    Audit,
    audit,
    book,
    catalogue_with,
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
    factors,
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
    start, end = (
        ["cards", "aim", "deal", "auction"],
        ["play", "trick", "result", "score", "sample", "judge", "appendix"],
    )
    back = ["meetings", "glossary", "proof"]
    assert chapters("friday") == ["differences", *start, "call", "exchange", *end, *back]
    assert chapters("called") == ["differences", *start, "exchange", "call", *end, *back]
    assert chapters("tiny") == [*start, *end, *back[1:]]


def prose_of(page):
    """All but the appendix."""
    sections = [one for one in page.one("main").children if not isinstance(one, str)]
    return " ".join(one.text for one in takewhile(lambda one: one.attributes["id"] != "appendix", sections))


def test_the_chapters_are_prose_with_this_houses_numbers():
    page = audit("friday").page
    prose = prose_of(page)
    for words in (
        "plus one joker: 53 cards in all",
        "The 3 cards that are left over",
        "The lowest bid is 11.",
        "all 20 point",
    ):
        assert words in prose
    assert not re.search("Of two|however the cards fall|goes round the table|Exceptions", prose)
    assert prose.count("make up Napoleon's side") == 1 and "Of two" not in page.text
    assert "A deal is played however the cards fall." in page.one("#appendix").text
    assert "Of two, the one played first" in prose_of(page_of(FRIDAY.replace("jokers = 1", "jokers = 2")))
    assert "The lowest bid is 13." in prose_of(audit("hunting_jacks").page)


def test_strength_goes_from_the_strongest_down():
    listed = [one.links()[0] for one in audit("friday").page.one("#trick").one("ol").all("li")]
    top = ["yoromeki", "speculation", "joker_second", "doyomeki", "trump_jack", "reverse_jack"]
    assert listed == [*top, "same_two", "highest_trump", "highest_of_suit"]


def test_an_exception_follows_what_it_excepts():
    assert "were bid. However, if Napoleon's side takes all 20" in audit("standard").page.one("#result").text
    page = page_of("""ruleset "" extends standard
        rule free_seven "Free seven": may play ♣7 overrides follow_suit""")
    assert (
        "Free seven: The player may play ♣7. This takes priority over Following suit."
        in page.one("#play").text
    )
    assert "Following suit: If you hold" in page.one("#play").text


def test_a_default_is_whatever_a_file_marks():
    rule = 'rule no_seven: en "No seven is called." must not call sevens overrides any_call'
    texts = [prose_of(page_of(f'ruleset "" extends simple {rule} {mark}')) for mark in ("", "default")]
    assert ["No seven is called." in one for one in texts] == [True, False]


def test_only_what_is_played_at_this_table_is_told():
    standard, simple = (audit(name).page.one("main").text.lower() for name in ("standard", "simple"))
    assert not re.search("yoromeki|betray|same.two|with no trump|led joker", standard)
    assert not re.search(r"trump|kitty|\bbid|joker is", simple)
    assert "Nobody may bid every point card" not in audit("fourteen").html
    assert "must name a suit as trump" not in audit("fourteen").html


def test_settings_have_their_real_values():
    text = audit("hunting_jacks").page.one("main").text
    assert all(line in text for line in ("players: 4", "Hand size: 12", "Minimum bid: 13", "jokers: 0"))
    assert [row[0] for row in audit("barred").score_rows()][:3] == ["11", "11", "12"]


def test_a_files_account_of_itself_goes_when_flags_may_have_made_it_false():
    assert "Five players" in audit("low_joker").page.one("header").text
    rules = api.load("low_joker", settings={"players": 4})
    assert "Five players" not in rulebook(rules.system, taken_as_proved(rules), "markdown", "en")


def test_it_opens_with_the_differences():
    friday, jacks = (audit(name).page.one("#differences") for name in ("friday", "hunting_jacks"))
    named = [one.links()[0] for one in friday.all("dt")]
    assert named == ["doyomeki", "jokers", "yoromeki", "joker_second", "same_two"]
    assert "“Standard Napoleon”" in friday.text and "1, instead of 0" in friday.text
    assert "4, instead of 5" in jacks.text and "12, instead of 10" in jacks.text
    assert "not played here: Top bid." in jacks.text and "“Standard Napoleon”" in jacks.text
    assert "the same rules as" in page_of('ruleset "Same" extends simple').one("#differences").text


def test_exceptions_are_those_that_can_happen():
    entries = audit("fourteen").entries
    assert exceptions(entries["speculation"]) == {
        "Loses to": ["yoromeki_gaeshi_gaeshi", "yoromeki_gaeshi", "yoromeki"],
        "Suspended by": ["plain_ends"],
    }
    # Yoromeki and the joker are above same-two, and never meet it.
    assert exceptions(entries["same_two"])["Loses to"] == ["speculation", "trump_jack", "reverse_jack"]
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
        "when the card led is ♣7" in page.one("#proof").text
        and not page.one("#appendix").one("#r-seven").text
    )


@pytest.mark.parametrize("sheet", [False, True])
def test_a_sentence_never_stands_without_its_exceptions(sheet):
    page = parse(as_html(sheet_of(audit("friday").house), "en")) if sheet else audit("friday").page
    entries = [one for one in page.all(".entry") if "The queen of diamonds takes" in one.text]
    assert len(entries) == 2 - sheet
    assert all("Loses to Yoromeki, Speculation, Strong joker" in one.text for one in entries)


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
    assert named == ["yoromeki_gaeshi_gaeshi", "yoromeki_gaeshi", "yoromeki", "same_two", "plain_ends"]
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
        ("Same-two", "trick 2"),
        ("Plain first and last tricks", "trick 1"),
        ("Plain first and last tricks", "the last trick"),
    }


def test_what_if_both_happen():
    figures = audit("friday").page.one("#meetings").all(".trick")
    winners = {one.one("b").text: one.one(".reason").links()[0] for one in figures}
    assert winners["Speculation and Doyomeki"] == "speculation"
    assert winners["Doyomeki and Same-two"] == "doyomeki"
    assert "Yoromeki and Same-two" not in winners and len(winners) == 19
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


def table_of(lines):
    table = page_of(f'ruleset "" extends standard {lines}').one("#score-table")
    headings = [one.text for one in [*table.one("thead").all("tr")][-1].all("th")]
    return (
        headings,
        [[cell.text for cell in row.all("td")] for row in table.one("tbody").all("tr")],
        table.text,
    )


def test_what_the_result_turns_on_gets_a_column():
    """Two cards are discarded, so they hold two aces at the most."""
    headings, rows, text = table_of("""
        replace rule bid_made: outcome is napoleon_wins when points >= bid + count(discards & aces)
        replace rule bid_failed: outcome is allies_win when points < bid + count(discards & aces)""")
    assert headings[:4] == ["Bid", "Cards", "Taken", "Winner"] and "?" not in text
    assert [row[1:3] for row in rows[:6] if row[3] == "Napoleon"] == [
        ["0", "11–19"],
        ["1", "12–19"],
        ["2", "13–19"],
    ]
    assert "“Cards” is the number of the aces among the discards." in text


@pytest.mark.parametrize(
    "tricks",
    [
        "count(tricks where (side of taker) == napoleon_side)",
        "count(tricks where taker == player) of napoleon + count(tricks where taker == player) of adjutant",
    ],
)
def test_a_score_by_tricks_has_a_column_for_them(tricks):
    headings, rows, text = table_of(f"replace let stake = {tricks}")
    assert headings[1] == "Tricks" and "?" not in text and rows[-1][1] == "10"
    assert ["", "7", "11–19", "Napoleon", "+14", "+7", "−7", "+28", "−7"] in rows


def test_a_choice_that_must_be_made_is_not_assumed_away():
    _, rows, text = table_of("""
        declaration times of number for table before auction
        rule some: must declare times
        rule few: must not declare times when said(times) < 2 or said(times) > 3 overrides some
        replace let stake = said(times)""")
    assert {row[1] for row in rows} == {"2", "3"} and "assumes" not in text


def test_a_contract_that_cannot_be_played_has_no_row():
    _, rows, _ = table_of("""use no_trump replace let stake = if trump == none then 2 else 1
        rule high: must not bid when bid == 11 and trump != none overrides any_bid""")
    assert [row[0] for row in rows if row[0]][:2] == ["11 No trump", "12 ♠ ♥ ♦ ♣"]


def test_a_total_that_a_rule_reads_without_another_leaves_the_cell_open():
    rows = winners_at_the_lowest_bid("""
        rule kept: discards_count_for is napoleon_side overrides discards_to_allies
        replace rule revolution: outcome is allies_win when (points without kept) == all_points""")
    assert rows == [("0–10", "Allies"), ("11–19", "Napoleon"), ("20", "?")]


def test_a_table_says_what_it_assumes_where_a_player_may_be_on_no_side():
    neutral = "rule neutral: side is none when player == after(napoleon) and player != adjutant"
    tables = (page_of(f'ruleset "" extends simple {one}') for one in ("", f"{neutral} overrides the_allies"))
    assert ["every point card counts" in one.one("#score-table").text for one in tables] == [False, True]


def test_a_table_with_no_room_for_a_count_takes_z3_few_questions(monkeypatch):
    """There are 1,260 cells. An ending found for one serves the other bids and seats."""
    asked, solve = [], endings.Solver.solve

    class Counting(endings.Solver):
        def solve(self, *conditions, **limits):
            asked.append(conditions)
            return solve(self, *conditions, **limits)

    monkeypatch.setattr(endings, "Solver", Counting)
    monkeypatch.setattr(factors, "_MOST_TOGETHER", 1)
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


def test_a_score_that_depends_on_the_seat_has_a_row_for_each_case():
    _, rows, text = table_of("""
        rule dealer: score is 0 when player == first_speaker and player != napoleon
          overrides ally_score, pair_score
        waive scores_sum_to_zero: en "The first speaker is let off."
    """)
    lost = {row[1]: row[4:] for row in rows[:4] if row[3] == "Allies"}
    assert lost == {"no": ["−2", "−1", "+1", "−4", "+1"], "yes": ["−2", "0", "0", "−4", "0"]}
    assert "whether the player is the first speaker. Each player looks up his own." in text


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


def test_a_reading_stands_in_for_a_sentence_or_beside_it():
    bare, told = audit("tiny").entries["crown"], audit("friday").entries["doyomeki"]
    assert [one.text for one in bare.all("p")][:1] == ["The trick goes to ♥K when it is trick 1."]
    assert not [*bare.all(".reading"), *audit("tiny").page.one("#appendix").all("code")]
    assert (
        told.one(".reading").text == "What it does: The trick goes to ♦Q when the trump jack is in the trick."
    )


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("stem", ["rulebook", "sheet"])
def test_a_users_text_stays_text(stem, language):
    said, files = " ".join(HOSTILE.splitlines()), hostile_files()
    page = parse(files[f"{stem}.{language}.html"])
    assert page.one("h1").text == said and page.one("title").text.startswith(said)
    assert any(said in one.one("dt").text and said in one.one("p").text for one in page.all(".entry"))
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


@pytest.mark.parametrize("name", ["hunting_jacks", "fourteen", "tiny", "odd"])
def test_the_japanese_book_has_no_english(name):
    house = audit(name).house
    text = as_markdown(book_of(house), "ja").split("\n", 1)[1]
    text = re.sub(r"(?s)## 用語集.*?(?=## )", "", text)
    assert not re.findall("[A-Za-z]{3,}", text.replace(house.system.model.name.say("ja"), ""))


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
    assert "just above it" in page.one("#appendix").text and "Not every pair" in page.one("#meetings").text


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
    assert "Any card in the hand may be played." in text


def test_the_same_bytes_whatever_the_hash_seed(tmp_path):
    command = [sys.executable, "-m", "yoromeki", "docs", "low_joker", "--lang", "en", "-o", tmp_path / "book"]
    subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "7"}, check=True, capture_output=True)
    assert (tmp_path / "book").read_text(encoding="utf-8") == api.load("low_joker").rulebook()


def test_a_replaced_value_with_no_sentence_is_told_in_its_chapter():
    page = book(rules_from('ruleset "x" extends standard replace let stake = 2 * bid'))
    assert "2 × the count of the bid" in page.one("#score").text


def test_a_book_teaches_nothing_that_cannot_happen():
    rules = catalogue_with("sixteen_point_cards", "lowest_bid_by_players", players=3)
    never = book(rules, rules.check())
    assert "cannot be played" in never.one("#draft").text and not [*never.all(".numbers")]
    rules = rules_from(
        'ruleset "x" extends standard use adjutant_betrayal replace let deck = ♠ + ♥ + ♦ + ♣ - ♣10'
    )
    assert "betray" not in prose_of(book(rules, rules.check()))


def test_an_option_takes_back_the_words_that_it_makes_false():
    later = book(catalogue_with("joker_second", "extra_joker", "trump_after_auction", jokers=3))
    assert not any(words in prose_of(later) for words in ("played first is", "a higher suit", "11 no trump"))
    known = book(rules_from('ruleset "x" extends standard rule told: partner_known is true'))
    assert "find out" in prose_of(audit("standard").page) and "find out" not in prose_of(known)
