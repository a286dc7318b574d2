"""The workbench in real Chromium, started with the command as a user would start it."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browsing import PATIENCE, verdict
from helpers import run

SIMPLE = '# ours\nruleset "x" extends simple\n'
CUT_OFF = re.compile("ERR_(CONNECTION|EMPTY|CONTENT_LENGTH)")  # by a server that the test has stopped


class Workbench:
    def __init__(self, folder, page):
        self.folder, self.page, self.server, self.port = folder, page, None, "0"
        self.complaints, self.requests = [], []
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("console", lambda message: self.complaints.append(message.text))
        page.on("request", lambda request: self.requests.append(request.url))

    def start(self, *arguments):
        command = [sys.executable, "-m", "yoromeki", "web", "--no-browser", "--port", self.port, *arguments]
        self.server = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, encoding="utf-8")
        self.address, self.port = re.search(r"http://127.0.0.1:(\d+)/", self.server.stdout.readline()).group(
            0, 1
        )

    def open(self, text):
        self.file = self.folder / "house.yoro"
        self.file.write_text(text, encoding="utf-8")
        self.start(self.file.name, "--lang", "en")
        self.page.goto(self.address)

    def stop(self):
        self.server.terminate()
        self.server.communicate(timeout=30)
        assert self.server.returncode == 0 or sys.platform == "win32"  # which has no gentle way to end it

    def verdict(self):
        return verdict(self.page)

    def saved_text(self):
        expect(self.page.locator("#saved")).to_contain_text("Saved in")
        return self.file.read_text(encoding="utf-8")

    def download(self, name):
        with self.page.expect_download() as download:
            self.page.locator("#downloads").get_by_role("button", name=re.compile(f"^{name}")).click()
        return Path(download.value.path())

    def assert_fits(self):
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.fixture
def workbench(browser, tmp_path):
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        workbench = Workbench(tmp_path, context.new_page())
        yield workbench
    workbench.stop()
    assert all(url.removeprefix("blob:").startswith(workbench.address) for url in workbench.requests)
    assert not [one for one in workbench.complaints if not CUT_OFF.search(one)]


@pytest.mark.slow
def test_a_new_user_reaches_a_proved_rulebook_on_a_phone(workbench):
    page, button = workbench.page, lambda name: workbench.page.get_by_role("button", name=name, exact=True)
    page.set_viewport_size({"width": 360, "height": 740})
    workbench.start("--lang", "ja")
    page.goto(workbench.address)

    button("ルールの一覧から選んで作る").click()
    page.get_by_text("変更", exact=True).click()
    page.get_by_role("radio", name=re.compile("^伝わったままのナポレオン")).check()
    for search, rule in (("ヨロメキ", "よろめき"), ("じょーかー", "準スペキュレーション")):
        page.get_by_role("searchbox").fill(search)
        page.get_by_role("switch", name=rule, exact=True).check()
    expect(page.locator("#toast")).to_contain_text("「ジョーカーの枚数」を1にしました")
    workbench.assert_fits()

    for slot, card in (("勝つカード", "♦Q"), ("場にあるカード", "表ジャック")):
        button(slot).click()
        button(card).click()
    page.get_by_label("ルールの名前").fill("どよめき")
    button("ルールを加える").click()
    expect(page.locator("#own")).to_contain_text(re.compile("表ジャックと♦.?Qが同じ場に出たら"))

    button("チェック").click()
    tapped = []
    while workbench.verdict() == "findings":
        workbench.assert_fits()
        raised = {one.get_attribute("data-card"): one for one in page.locator("#verdict button.card").all()}
        card = next((card for card in ("HQ", "SA", "JK", "DQ") if card in raised), None)
        tapped.append(card)
        (raised[card] if card else page.locator("#verdict .answer").first).click()
        assert len(tapped) < 15
    assert workbench.verdict() == "proved" and {"HQ", "DQ", "JK"} <= set(tapped)

    button("ルールブックへ").click()
    expect(page.frame_locator("iframe").locator("body")).to_contain_text("どよめき")
    workbench.assert_fits()
    assert "表ジャックと" in workbench.download("ルールブック").read_text(encoding="utf-8")
    file = workbench.download("ルールファイル")
    assert file.read_bytes() == (workbench.folder / "my_house.yoro").read_bytes()
    assert run("check", file).status == 0
    assert "♦Q wins" in run("judge", file, "--trump", "H", "--trick", "3", "D5 HJ DQ D9 D3").out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "title", "winner"), [("mighty", "マイティ", "DA"), ("taiwan", "拿破崙", "D3")]
)
def test_a_sister_game_is_picked_judged_and_printed(workbench, name, title, winner):
    page, button = workbench.page, lambda name: workbench.page.get_by_role("button", name=name, exact=True)
    page.set_viewport_size({"width": 360, "height": 740})
    workbench.start("--lang", "ja")
    page.goto(workbench.address)
    button("ルールの一覧から選んで作る").click()
    page.get_by_text("変更", exact=True).click()
    page.get_by_role("radio", name=re.compile(title)).check()
    expect(page.locator("#text")).to_have_value(re.compile(f"extends {name}"))
    page.get_by_role("searchbox").fill("の")
    page.get_by_role("switch").first.check()
    button("チェック").click()
    assert workbench.verdict() == "proved"
    button("ルールブックへ").click()
    expect(page.frame_locator("iframe").locator("body")).to_contain_text("切り札")
    workbench.assert_fits()
    button("判定・比較").click()
    for card in ("♦2", "♦K", "♦A", "♦3", "♦4"):
        page.locator("#judge .deck").get_by_role("button", name=card, exact=True).click()
    if name == "taiwan":  # where the called card beats all others
        page.locator("#called").click()
        page.locator("dialog").get_by_role("button", name="♦3", exact=True).click()
    expect(page.locator("#judge .winner")).to_have_attribute("data-card", winner)


def test_the_text_the_switches_and_undo_agree(workbench):
    start = 'ruleset "x" extends standard  # 🃏\n'
    workbench.open(start)
    page, text = workbench.page, workbench.page.locator("#text")
    page.get_by_role("searchbox").fill("same two")
    switch = page.get_by_role("switch", name="Same-two", exact=True)
    switch.press("Space")
    expect(text).to_have_value(start + "\nuse same_two\n")
    expect(switch).to_be_focused()
    page.keyboard.press("Control+z")
    expect(switch).not_to_be_checked()
    assert workbench.saved_text() == start

    text.fill(start + "use same_too\n")
    expect(page.locator("mark.error")).to_have_text("same_too")
    expect(page.locator("#errors")).to_contain_text("did you mean same_two")
    expect(switch).to_be_disabled()
    text.fill(start + "use セイムツー\n")
    expect(switch).to_be_checked()
    page.get_by_role("button", name="日本語").click()
    expect(page.get_by_role("switch", name="セイムツー", exact=True)).to_be_checked()
    page.reload()
    page.get_by_role("button", name="元に戻す").click()
    expect(text).to_have_value(start + "use same_too\n")


def test_a_finding_is_stepped_through_judged_and_compared_and_its_text_stays_text(workbench):
    markup = "<img src=x onerror=alert(1)></script>"
    workbench.open(
        f'ruleset "{markup}" extends simple\nrule q "{markup}": en "{markup}" HQ wins when SA in trick'
    )
    page = workbench.page
    assert workbench.verdict() == "findings"
    expect(page.locator("#verdict .answers")).to_contain_text(markup)
    shown = [one.get_attribute("data-card") for one in page.locator("#verdict .trick .card").all()]

    page.get_by_role("button", name="Watch the game").click()
    expect(page.locator("dialog .seats .card")).to_have_count(52)
    page.get_by_role("button", name="End").click()
    assert [one.get_attribute("data-card") for one in page.locator("dialog .trick .card").all()] == shown
    page.keyboard.press("Escape")

    page.locator("#verdict").get_by_role("button", name="♥Q", exact=True).press("Enter")
    page.get_by_role("button", name="Judge").click()
    for card in ("♠2", "♠A", "♥Q", "♠3"):
        page.locator("#judge .deck").get_by_role("button", name=card, exact=True).click()
    expect(page.locator("#judge .winner")).to_have_attribute("data-card", "HQ")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#comparison")).to_contain_text("1 difference")
    expect(page.locator("#comparison")).to_contain_text(markup)
    assert page.locator("main img").count() == 0

    page.get_by_role("button", name="Rules", exact=True).click()
    page.locator("#own li", has_text="ruling").get_by_role("button").click()
    expect(page.locator("#status")).to_have_text("1 to settle")
    assert "example" not in workbench.saved_text()


def test_no_work_is_lost_or_overwritten(workbench):
    workbench.open(SIMPLE)
    page, text, banner = workbench.page, workbench.page.locator("#text"), workbench.page.locator("#banner")
    text.fill(SIMPLE + "# typed just before a reload\n")
    page.reload()
    assert workbench.saved_text() == SIMPLE + "# typed just before a reload\n"

    workbench.stop()
    text.fill(SIMPLE + "# typed with no server\n")
    expect(banner).to_contain_text("kept in this browser")
    page.goto("about:blank")
    workbench.start(workbench.file.name, "--lang", "en")
    page.goto(workbench.address)
    assert workbench.saved_text() == SIMPLE + "# typed with no server\n"

    workbench.file.write_text(SIMPLE + "# theirs\n")
    text.fill(SIMPLE + "# mine\n")
    expect(banner).to_contain_text("was changed elsewhere")
    page.reload()
    expect(banner).to_contain_text("was changed elsewhere")
    expect(text).to_have_value(SIMPLE + "# mine\n")
    assert workbench.file.read_text() == SIMPLE + "# theirs\n"
    page.get_by_role("button", name="Load the changed file").click()
    expect(text).to_have_value(SIMPLE + "# theirs\n")
    page.get_by_role("button", name="Undo").click()
    assert workbench.saved_text() == SIMPLE + "# mine\n"


def test_a_second_tab_leaves_the_first_ones_unsaved_text_alone(workbench):
    workbench.open(SIMPLE)
    first, second = workbench.page, workbench.page.context.new_page()
    second.goto(workbench.address)
    assert workbench.verdict() == "proved"
    workbench.file.write_text(SIMPLE + "# theirs\n")
    first.fill("#text", SIMPLE + "# mine\n")
    expect(first.locator("#banner")).to_contain_text("was changed elsewhere")
    second.evaluate("dispatchEvent(new Event('focus'))")
    expect(second.locator("#text")).to_have_value(SIMPLE + "# theirs\n")
    first.close()
    second.reload()
    expect(second.locator("#toast")).to_contain_text("never reached their file")
    second.click("#houses")
    second.get_by_role("button", name="Changes that did not reach house.yoro").click()
    expect(second.locator("#text")).to_have_value(SIMPLE + "# mine\n")


@pytest.mark.slow
def test_an_offline_edit_outlives_the_typed_over_first_line(workbench):
    workbench.start("--lang", "en")
    page, workbench.file = workbench.page, workbench.folder / "my_house.yoro"
    page.goto(workbench.address)
    page.click("#skip-interview")
    page.fill("#text", SIMPLE)
    assert workbench.saved_text() == SIMPLE
    workbench.stop()
    page.fill("#text", SIMPLE + "# offline\n")
    expect(page.locator("#banner")).to_contain_text("kept in this browser")
    page.goto("about:blank")
    workbench.start("--lang", "en")
    page.goto(workbench.address)
    assert workbench.saved_text() == SIMPLE + "# offline\n"


@pytest.mark.slow
def test_a_renamed_file_is_missed_and_its_text_stays(workbench):
    workbench.open(SIMPLE)
    page = workbench.page
    assert workbench.verdict() == "proved"
    workbench.file.rename(workbench.folder / "other.yoro")
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator("#banner")).to_contain_text("house.yoro is gone")
    workbench.stop()
    workbench.start(workbench.file.name, "--lang", "en")
    page.reload()
    expect(page.locator("#banner")).to_contain_text("house.yoro is gone")
    assert page.input_value("#text") == SIMPLE and not workbench.file.exists()
    page.click("#restore")
    assert workbench.saved_text() == SIMPLE


@pytest.mark.slow
def test_typing_in_another_tabs_rescued_text_loses_neither(workbench):
    workbench.open(SIMPLE)
    first, second = workbench.page, workbench.page.context.new_page()
    second.goto(workbench.address)
    assert workbench.verdict() == "proved"
    workbench.file.write_text(SIMPLE + "# theirs\n")
    first.fill("#text", SIMPLE + "# first\n")
    expect(first.locator("#banner")).to_contain_text("was changed elsewhere")
    second.click("#houses")
    second.get_by_role("button", name="Changes that did not reach house.yoro").click()
    second.fill("#text", SIMPLE + "# second\n")
    assert verdict(second) == "proved"
    kept = second.evaluate("JSON.stringify(localStorage)")
    assert "# first" in kept and "# second" in kept and second.input_value("#text").endswith("# second\n")


@pytest.mark.slow
def test_a_damaged_file_is_named_and_left_alone(workbench):
    workbench.open(SIMPLE)
    workbench.file.write_bytes(damaged := b"ruleset \x81\xff\xfe\x80")
    workbench.page.reload()
    expect(workbench.page.locator("#banner")).to_contain_text("house.yoro")
    assert workbench.file.read_bytes() == damaged
    workbench.file.write_text(SIMPLE)
    workbench.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(workbench.page.locator("#text")).to_have_value(SIMPLE)
