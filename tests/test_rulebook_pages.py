"""Rulebooks in real Chromium: the judge, a phone's width, the keyboard, and paper."""

import re
from contextlib import contextmanager
from functools import cache

import pytest

from rulebooks import HOSTILE, audit, catalogue_with, hostile_files, taken_as_proved
from yoromeki import api, cards
from yoromeki.messages import LANGUAGES
from yoromeki.rulebook import as_html, book_of, rulebook_files, sheet_of
from yoromeki.rulebook.judge import circumstances

# Fourteen of the wordiest options, and the longest kind of score table.
WORDY = """bid_after_pass ace_holder_must_play adjutant_go free_speculation reverse_jack_is_trump hunting_jack
    jacks_beat_yoromeki three_queens plain_jacks_at_ends stop_when_settled score_by_margin napoleon_betrayal
    opening_trump_ban joker_calls_suit""".split()


@cache
def files(name):
    if name == "hostile":
        return hostile_files()
    if name == "wordy":
        rules = catalogue_with(*WORDY, players=7)
        return rulebook_files(rules.system, taken_as_proved(rules))
    house = audit(name).house
    documents = {"rulebook": book_of(house), "sheet": sheet_of(house)}
    return {f"{stem}.{lang}.html": as_html(documents[stem], lang) for stem in documents for lang in LANGUAGES}


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a page from disk. It may log nothing, and ask for nothing else."""

    @contextmanager
    def opening(html, **options):
        path, heard = tmp_path / "page.html", []
        path.write_text(html, encoding="utf-8")
        with browser.new_context(**options) as context:
            page = context.new_page()
            for event in ("console", "pageerror", "dialog", "request"):
                page.on(event, lambda what: heard.append(getattr(what, "url", what)))
            page.goto(path.as_uri())
            yield page
        assert heard == [path.as_uri()]

    return opening


def tap(page, *names):
    for name in names:
        page.click(f'.deck button[value="{cards.parse_card(name)}"]')


JUDGE_ALL = """(tricks) => tricks.map(({ inputs, table }) => {
  const form = document.forms[0];
  form.reset();
  for (const [name, value] of Object.entries(inputs)) {
    const field = form.elements[name];
    if (!field.multiple) field.value = value;
    else for (const one of field.options) one.selected = Boolean(BigInt(one.value) & BigInt(value));
  }
  for (const card of table) form.querySelector(`.deck button[value="${card}"]`).click();
  const rules = [...form.querySelectorAll("[data-rule]")].map((line) => line.dataset.rule.slice(2));
  return [[...form.querySelectorAll(".felt .card")].findIndex((card) => card.matches(".won")), rules.sort()];
})"""


@pytest.mark.parametrize("house", ["fourteen", "odd"])
def test_the_judge_agrees_with_the_interpreter(opened, house):
    book = audit(house)
    worked = [one.position for one in (*book.house.tricks.showing, *book.house.tricks.meetings)]
    tricks, asked, expected = [*book.tricks, *worked], [], []
    for trick in tricks:
        inputs = {
            f"v{index}": str(trick.of(one.variable)) for index, one in enumerate(circumstances(book.system))
        }
        asked.append({"inputs": inputs, "table": [str(trick.of(card)) for card in book.state.table]})
        standing = sorted(say.rule.name for say in book.winner.says if trick.of(say.stands))
        expected.append([trick.of(book.system.queries["winner"].outputs[0]), standing])
    with opened(book.html) as page:
        assert page.evaluate(JUDGE_ALL, asked) == expected
    assert {name for _, names in expected for name in names} == {
        say.rule.name for say in book.house.tricks.says
    }


def test_tapping_a_trick_on_a_phone(opened):
    with opened(files("fourteen")["rulebook.ja.html"], viewport={"width": 360, "height": 640}) as page:
        page.get_by_role("group", name="切り札").get_by_label("♥").check()
        tap(page, "D5", "HJ", "HQ", "SA", "D3")
        assert page.inner_text("#verdict").startswith("「よろめき」で ♥Q の勝ち。")
        assert "♠A（スペキュレーション）" in page.inner_text("#verdict")
        page.get_by_role("group", name="何トリック目か").get_by_label("10").check()
        assert page.inner_text("#verdict").startswith("「切り札」で ♥Q の勝ち。")
        tap(page, "HQ")
        assert not page.query_selector("#judge .won")
        page.get_by_role("button", name="選び直す").click()
        tap(page, "JK", "D4", "D9", "C8", "C2")
        assert "指定したスート" in page.inner_text("#verdict") and not page.query_selector("#judge .won")
        page.get_by_role("group", name="リードで指定したスート").get_by_label("♣").check()
        assert "JK の勝ち" in page.inner_text("#verdict")


def test_the_judge_by_keyboard(opened):
    with opened(files("fourteen")["rulebook.en.html"]) as page:
        page.focus("#judge input:checked")
        hearts = "ArrowRight Tab Tab Tab"
        trick = "Enter ArrowDown ArrowRight ArrowRight Space ArrowRight Enter ArrowDown Enter ArrowLeft Enter"
        for key in f"{hearts} {trick}".split():
            page.keyboard.press(key)
        assert page.inner_text("#verdict").startswith("♥Q wins by “Yoromeki”.")
        assert "♥J (Trump jack)" in page.inner_text("#verdict")
        page.keyboard.press("Tab")
        assert page.evaluate("document.activeElement.closest('#verdict') !== null")


def test_a_drafts_judge_names_no_winner_where_the_rules_clash(opened):
    with opened(api.load("as_told", ["yoromeki"]).rulebook(draft=True)) as page:
        tap(page, "D5", "D4", "HQ", "SA", "D3")
        assert "do not settle" in page.inner_text("#verdict") and not page.query_selector("#judge .won")


def test_a_users_text_stays_text_in_the_judge(opened):
    with opened(files("hostile")["rulebook.en.html"]) as page:
        page.get_by_role("group", name="Which trick").get_by_label("5").check()
        tap(page, "C7", "SA", "C3", "C4", "C5")
        assert f"♣7 wins by “{' '.join(HOSTILE.split())}”" in page.inner_text("#verdict")


def test_the_book_reads_whole_with_scripts_off(opened):
    html, texts = files("fourteen")["rulebook.en.html"], []
    for scripts in (True, False):
        with opened(html, java_script_enabled=scripts) as page:
            texts.append(page.inner_text("main").replace(page.inner_text("#judge"), "").split())
            assert page.is_visible(".deck") == scripts != page.is_visible(".without-script")
    assert texts[0] == texts[1]


OVERFLOWING = """() => [...document.querySelectorAll("body *")].filter((one) => {
  const box = one.getBoundingClientRect();
  return box.width && (box.left < 0 || box.right > document.documentElement.clientWidth);
}).map((one) => one.outerHTML.slice(0, 80))"""


@pytest.mark.parametrize("house", ["fourteen", "hostile", "wordy"])
@pytest.mark.parametrize("name", ["rulebook.en.html", "rulebook.ja.html", "sheet.en.html", "sheet.ja.html"])
def test_nothing_overflows(opened, house, name):
    with opened(files(house)[name], viewport={"width": 360, "height": 640}) as page:
        assert page.evaluate(OVERFLOWING) == []
        page.set_viewport_size({"width": 864, "height": 640})
        assert page.evaluate(OVERFLOWING) == []


CONTRAST = """() => {
  const light = (colour) => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map((c) => c / 255).map((c) => ((c + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const ground = (one) => {
    const colour = getComputedStyle(one).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? ground(one.parentElement) : light(colour);
  };
  const hasText = (one) => [...one.childNodes].some((node) => node.data?.trim());
  const ratios = [...document.querySelectorAll("body *")].filter(hasText)
    .map((one) => light(getComputedStyle(one).color) / ground(one));
  return [ground(document.body), Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)))];
}"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_is_legible_in_light_and_dark(opened, scheme):
    with opened(files("fourteen")["rulebook.en.html"], color_scheme=scheme) as page:
        paper, least = page.evaluate(CONTRAST)
        assert (paper > 0.5) == (scheme == "light") and least >= 4.5
        page.emulate_media(media="print")
        assert page.evaluate(CONTRAST)[0] > 1 and not page.is_visible("#judge")


@pytest.mark.parametrize("house", ["fourteen", "wordy"])
@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_sheet_is_at_most_two_pages(opened, house, language):
    with opened(files(house)[f"sheet.{language}.html"]) as page:
        for paper in ({"format": "A4"}, {"prefer_css_page_size": True}):
            assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(**paper))) in (1, 2)


SMALLEST_TYPE = """() => Math.min(...[...document.querySelectorAll("body *")]
  .filter((one) => [...one.childNodes].some((node) => node.data?.trim()))
  .map((one) => parseFloat(getComputedStyle(one).fontSize) * 0.75))"""


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_sheet_of_a_small_club_is_one_page_that_starts_with_its_own_rules(opened, language):
    with opened(files("friday")[f"sheet.{language}.html"]) as page:
        page.emulate_media(media="print")
        assert page.evaluate(SMALLEST_TYPE) >= 9
        assert page.locator("main dt").first.inner_text() in ("Doyomeki", "どよめき")
        for paper in ({"format": "A4"}, {"prefer_css_page_size": True}):
            assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(**paper))) == 1
