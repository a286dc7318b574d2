"""The static site: the command that writes it, and the page in real Chromium with the checker in it."""

import base64
import io
import json
import random
import re
import shutil
import zlib

import pytest
from playwright.sync_api import expect

from browsing import PATIENCE, PHONE, answer_as, assert_usable, call, hosting, node_script, verdict
from helpers import require, run
from oversized import BELOW, HEADER, chain
from tables import agreement
from yoromeki import api
from yoromeki.api.page import Editor
from yoromeki.model.load import shipped
from yoromeki.workbench import site
from yoromeki.workbench.site import fetching

FRIDAY = 'ruleset "金曜会" extends catalogue\nuse yoromeki, same_two\n'
UNDER = "some/どこか/"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    require(shutil.which("npm"), "npm")
    folder = tmp_path_factory.mktemp("host")
    result = run("site", "-o", folder / UNDER)
    assert result.status == 0, result.err
    return folder


@pytest.fixture(scope="module")
def host(root):
    with hosting(root) as server:
        yield server


class Visitor:
    def __init__(self, context, address):
        self.context, self.address, self.complaints, self.requests = context, address, [], []
        context.set_default_timeout(PATIENCE)
        context.on("weberror", lambda error: self.complaints.append(str(error.error)))
        context.on("console", lambda message: self.complaints.append(message.text))
        context.on("request", lambda request: self.requests.append(request))

    def tab(self, fragment=""):
        page = self.context.new_page()
        page.goto(self.address + fragment)
        return page

    def assert_quiet(self):
        origin = re.match("http://[^/]+/", self.address)[0]
        assert all(
            one.url.removeprefix("blob:").startswith(origin) and one.method == "GET" for one in self.requests
        )
        assert [one for one in self.complaints if "net::ERR" not in one] == []


@pytest.fixture
def visitor(browser, host):
    with browser.new_context(**PHONE) as context:
        yield (visitor := Visitor(context, host.address + UNDER))
    visitor.assert_quiet()


@pytest.fixture
def without_checker(visitor):
    """The checker never arrives, and so takes no time to start."""
    visitor.context.route("**/parts/*", lambda route: None)
    return visitor


@pytest.fixture(scope="module")
def warm(browser, host):
    with browser.new_context(**PHONE) as context:
        visitor = Visitor(context, host.address + UNDER)
        yield visitor.tab()
    visitor.assert_quiet()


def link(text):
    packed = zlib.compress(json.dumps([text]).encode())
    return f"#house=1.{base64.urlsafe_b64encode(packed).decode().rstrip('=')}.z"


def opened(page, text):
    page.evaluate("(fragment) => { location.hash = fragment }", link(text))
    expect(page.locator("#text")).to_have_value(text)
    return page


def titles(page):
    page.click("#houses")
    found = page.locator("#house-list b").all_inner_texts()
    page.keyboard.press("Escape")
    return sorted(found)


def test_the_site_is_small_and_replaces_only_its_own_files(root, tmp_path):
    shutil.copytree(root / UNDER, folder := tmp_path / "site")
    assert sum(one.stat().st_size for one in folder.rglob("*") if one.is_file()) < 12_000_000
    (folder / "CNAME").write_text("mine")
    before = {one.name for one in folder.iterdir()}
    site.write_tree(folder, site.site_files({"checker": b"another release"}))
    after = {one.name for one in folder.iterdir()}
    assert len(before - after) == len(after - before) == len([*(folder / "parts").iterdir()]) == 1
    (folder / "index.html").write_text("mine")
    with pytest.raises(api.InputError, match=r"index\.html"):
        site.write_tree(folder, site.site_files({}))
    assert (folder / "index.html").read_text() == (folder / "CNAME").read_text() == "mine"


def test_a_download_that_is_not_the_pinned_one_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "`npm` was not found" in run("site", "-o", tmp_path / "site").err
    monkeypatch.setattr(fetching, "_downloaded", lambda pinned: b"something else")
    result = run("site", "-o", tmp_path / "site")
    assert result.status == 2 and "SHA-256" in result.err and not [*tmp_path.iterdir()]


def test_the_first_questions_need_no_checker(without_checker):
    page = without_checker.tab()
    expect(page.locator("#loading progress")).to_be_visible()
    assert_usable(page)
    for button in ("value-5", "dont-know", "interview-back", "value-1"):
        page.click(f"#{button}")
    page.reload()
    expect(page.locator("#asked")).to_have_text("宣言は、最低何枚からですか？")


@pytest.mark.slow
def test_a_newcomer_gets_from_the_link_to_a_proved_house(warm):
    page, truth = warm, api.load("low_joker")
    for value in (5, 1, 13):
        page.click(f"#value-{value}")
    page.click("#interview-stop")
    expect(page.locator("#asked")).to_contain_text("証明済み")
    page.click("#interview-back")
    seen = set()
    while True:
        expect(page.locator("#interview")).not_to_have_attribute("data-state", "waiting")
        if (state := page.get_attribute("#interview", "data-state")) not in seen:
            assert_usable(page)
            expect(page.locator("#asked")).to_be_in_viewport(ratio=1)
            assert state == "house" or page.locator("#interview-body").bounding_box()["height"] < 420
            seen.add(state)
        if not answer_as(page, truth):
            break
    assert seen == {"winner", "legal", "outcome", "house"} and not page.locator(".learned .guess").count()
    page.click("#take-house")
    assert verdict(page) == "proved"
    page.click("[data-open=book]")
    with page.expect_download() as download:
        page.click("#get-file")
    assert download.value.suggested_filename == "うちのルール.yoro"
    found = api.load(download.value.path())
    assert agreement(truth, found, 1000) >= 0.995 and "no_revolution" in {
        one.name for one in found.choice.options
    }


@pytest.mark.slow
def test_its_verdicts_are_the_commands(warm):
    for name in shipped():
        text, report = f'ruleset "x" extends {name}', api.load(name).check()
        reply = call(warm, "job", {"kind": "check", "text": text, "kept": {}})
        assert (reply["verdict"], reply.get("count", 0)) == (report.verdict, len(report.findings)), name
    assert call(warm, "job", {"kind": "check", "text": HEADER + BELOW["long chain"]})["verdict"] == "proved"
    sets = chain("(v{last} & deck)", 950, "♥Q").replace("v950 == 3", "v950 in trick")
    told = sets.replace("rule reader:", 'rule reader: en "The queen of diamonds wins."')
    assert call(warm, "job", {"kind": "check", "text": HEADER + told})["verdict"] == "proved"


@pytest.mark.slow
def test_it_builds_what_the_command_builds(warm):
    for kind in ("book", "sheet", "python", "typescript", "vectors"):
        body = {"kind": kind, "text": 'ruleset "x" extends simple'}
        assert call(warm, "job", body, "ja") == Editor().job(body, "ja").run(60), kind


def test_a_link_and_its_code_carry_the_house_and_replace_nothing(warm):
    page = opened(warm, FRIDAY)
    page.click("[data-open=book]")
    page.click("#share")
    expect(page.locator("canvas.code")).to_be_visible()
    assert_usable(page)
    page.evaluate(node_script("jsqr/dist/jsQR.js"))
    scanned = page.evaluate("""() => {
      const code = document.querySelector("canvas.code"), size = 4 * code.width;
      const pen = new OffscreenCanvas(size, size).getContext("2d");
      pen.imageSmoothingEnabled = false;
      pen.drawImage(code, 0, 0, size, size);
      return jsQR(pen.getImageData(0, 0, size, size).data, size, size).data;
    }""")
    assert scanned == page.input_value("#link")
    page.keyboard.press("Escape")
    page.click("[data-open=file]")
    page.fill("#text", FRIDAY + "# mine\n")
    page.goto(scanned)
    expect(page.locator("#text")).to_have_value(FRIDAY)
    assert titles(page).count("金曜会") == 2 and "#" not in page.url


def test_a_link_that_is_cut_or_too_large_says_so(without_checker):
    page, whole = without_checker.tab(link(FRIDAY)), link('ruleset "よそ" extends simple')
    expect(page.locator("#house-name")).to_have_text("金曜会")
    bomb, long = link("#" * 2_000_000), "#house=1." + "A" * 150_000
    cuts = [(whole[:end], "途中で切れて") for end in (4, 9, 20, -9, -4)]
    for fragment, words in (
        *cuts,
        (bomb, "大きすぎます"),
        (long, "大きすぎます"),
        ("#house=2.A", "新しい版"),
    ):
        page.evaluate("(fragment) => { location.hash = fragment }", fragment)
        expect(page.locator("dialog")).to_contain_text(words)
        page.keyboard.press("Escape")
    assert titles(page) == ["金曜会"] and page.input_value("#text") == FRIDAY


@pytest.mark.slow
def test_files_open_as_people_save_them_and_may_extend_each_other(warm):
    child = 'ruleset "子の卓" extends "親の卓.yoro"\r\nuse どよめき\r\n'
    for name, data in (("親の卓.yoro.txt", FRIDAY.encode("utf-16")), ("child.yoro", child.encode("cp932"))):
        warm.set_input_files("#picker", {"name": name, "mimeType": "text/plain", "buffer": data})
    expect(warm.locator("#house-name")).to_have_text("子の卓")
    assert verdict(warm) == "proved"
    warm.click("[data-open=tools]")
    warm.locator("#other-house").select_option(index=0)
    warm.click("#compare button")
    expect(warm.locator(".contrast")).to_have_text("違うところ子の卓金曜会どよめきありなし")
    expect(warm.locator("#comparison details")).to_contain_text(["子の卓: 「どよめき」では"])
    assert_usable(warm)
    warm.set_input_files("#picker", {"name": "big.yoro", "mimeType": "text/plain", "buffer": b"#" * 600_000})
    expect(warm.locator("#toast")).to_contain_text("大きすぎます")


@pytest.mark.slow
def test_a_house_keeps_its_parent_whatever_is_opened_or_removed(warm):
    def open_file(name, title, rest):
        data = f'ruleset "{title}" extends {rest}\n'.encode()
        warm.set_input_files("#picker", {"name": name, "mimeType": "text/plain", "buffer": data})
        expect(warm.locator("#house-name")).to_have_text(title)

    def players_of(title):
        warm.click("#houses")
        warm.locator("#house-list .answer", has_text=title).click()
        assert verdict(warm) == "proved"
        return warm.input_value("#setting-players")

    open_file("a.yoro", "六人の親", "catalogue set players = 6 # secret")
    open_file("b.yoro", "その子", "a")
    open_file("a.yoro", "よその親", "catalogue set players = 4")
    assert players_of("その子") == "6"
    warm.click("#houses")
    warm.get_by_role("button", name="六人の親を削除").click()
    warm.click("#remove-house")
    warm.keyboard.press("Escape")
    assert players_of("その子") == "6"
    opened(warm, FRIDAY + "# shared\n").click("[data-open=book]")
    warm.click("#share")
    code = warm.input_value("#link").split(".")[-2]
    assert json.loads(zlib.decompress(base64.urlsafe_b64decode(code + "=="))) == [FRIDAY + "# shared\n"]
    warm.keyboard.press("Escape")


@pytest.mark.slow
def test_random_edits_are_undone_one_by_one(warm):
    page, chance = opened(warm, FRIDAY + "# random\n"), random.Random(2)
    texts, text = [page.input_value("#text")], page.locator("#text")
    page.fill("#search", "ー")
    while len(texts) <= 8 or "ruling" not in "".join(texts):
        assert len(texts) < 30
        if verdict(page) == "findings" and chance.random() < 0.7:
            page.click("#to-question")
            expect(page.locator("#verdict .question")).to_be_in_viewport(ratio=1)
            assert_usable(page)
            chance.choice(page.locator("#verdict .answer").all()).click()
            page.click("[data-open=rules]")
        else:
            chance.choice(page.locator("#catalogue [role=switch][id*=joker]").all()).click()
        expect(text).not_to_have_value(texts[-1])
        texts.append(text.input_value())
    for button, expected in (("#undo", texts[-2::-1]), ("#redo", texts[1:])):
        for one in expected:
            page.click(button)
            expect(text).to_have_value(one)
    page.fill("#search", "")


@pytest.mark.slow
def test_a_double_click_removes_one_rule_and_the_form_hides_nothing(warm):
    rules = "".join(f'rule {name} "{name}": must not play jacks if possible\n' for name in "甲乙丙")
    page = opened(warm, f"{FRIDAY}set jokers = 1\n{rules}")
    button = page.get_by_role("button", name="甲を削除")
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    page.touchscreen.tap(box["x"] + 9, box["y"] + 9)
    expect(page.locator("#own b")).to_have_text(["乙", "丙"])
    page.touchscreen.tap(box["x"] + 9, box["y"] + 9)
    page.get_by_role("button", name="乙を削除").dblclick(delay=150)
    assert verdict(page) == "proved" and page.locator("#own b").all_inner_texts() == ["丙"]
    page.click("#form-card")
    page.click("#pick-JK")
    page.click("#undo")
    page.click("[data-open=file]")
    page.fill("#text", FRIDAY)
    expect(page.locator("#form-card")).to_have_class(re.compile("empty"))


@pytest.mark.slow
def test_japanese_is_typed_through_an_input_method(warm):
    page = opened(warm, FRIDAY + "# ime\n")
    keyboard, status = page.context.new_cdp_session(page), page.locator("#status")
    page.click("[data-open=file]")
    page.focus("#text")
    page.keyboard.press("Control+End")
    page.keyboard.insert_text("use ")
    for part in ("d", "ど", "どよm", "どよめき"):
        keyboard.send(
            "Input.imeSetComposition", {"text": part, "selectionStart": len(part), "selectionEnd": len(part)}
        )
        page.wait_for_timeout(600 * (part == "どよm"))
        assert status.get_attribute("data-state") == "checking"
    keyboard.send("Input.insertText", {"text": "どよめき"})
    assert verdict(page) == "proved" and page.input_value("#text") == FRIDAY + "# ime\nuse どよめき"
    page.click("[data-open=rules]")
    page.fill("#title", "")
    keyboard.send("Input.imeSetComposition", {"text": "どよう", "selectionStart": 3, "selectionEnd": 3})
    keyboard.send("Input.insertText", {"text": "土曜会"})
    page.keyboard.press("Enter")
    expect(page.locator("#house-name")).to_have_text("土曜会")


@pytest.mark.slow
def test_a_syntax_error_leaves_no_panel_blank(warm):
    page = opened(warm, 'ruleset "壊れた卓" extends catalogue\nrule :\n')
    assert verdict(page) == "errors"
    for tab, panel in (
        ("rules", "#locked"),
        ("verdict", "#verdict"),
        ("tools", "#judge"),
        ("book", "#preview"),
    ):
        page.click(f"[data-open={tab}]")
        expect(page.locator(panel).get_by_role("button", name="エラーの場所を見る")).to_be_visible()
        assert_usable(page)


@pytest.mark.slow
def test_the_whole_book_is_printed_and_the_sheet_alone(warm):
    from pypdf import PdfReader

    page = opened(warm, 'ruleset "印刷の卓" extends simple\n')
    page.click("[data-open=book]")
    expect(page.frame_locator("iframe").locator("#judge-form")).to_be_visible()
    assert_usable(page)
    book = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert (
        len(book) > 2
        and "印刷の卓" in book[0].extract_text()
        and "ダウンロード" not in book[0].extract_text()
    )
    page.evaluate("() => { window.print = () => { window.printed = true } }")
    page.click("#print-sheet")
    page.wait_for_function("() => window.printed")
    assert len(PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages) == 1


@pytest.mark.slow
def test_long_work_is_cancelled_and_the_page_goes_on(warm):
    page = opened(warm, 'ruleset "長い卓" extends hunting_jacks\n')
    page.click("[data-open=book]")
    expect(page.locator("iframe")).to_be_visible()
    page.click("#get-vectors")
    assert call(page, "rules", {"text": FRIDAY})["errors"] == []
    page.click("#downloads .cancel")
    expect(page.locator("#get-vectors")).to_have_attribute("aria-busy", "false")
    assert verdict(opened(page, FRIDAY + "# after\n")) == "proved"


def test_two_tabs_share_a_house_and_lose_no_text(without_checker):
    expect((one := without_checker.tab(link(FRIDAY))).locator("#text")).to_have_value(FRIDAY)
    other = without_checker.tab()
    for page in (one, other):
        page.click("[data-open=file]")
    one.fill("#text", FRIDAY + "# one\n")
    expect(other.locator("#text")).to_have_value(FRIDAY + "# one\n")
    # A tab that was asleep hears of no change.
    other.evaluate("""() => {
      const key = Object.keys(localStorage).find((key) => key.startsWith("yoromeki house "));
      localStorage[key] = JSON.stringify({ text: 'ruleset "theirs"', edited: 1 });
    }""")
    other.fill("#text", FRIDAY + "# other\n")
    assert titles(other) == ["theirs", "金曜会"]


@pytest.mark.parametrize(
    "fault",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException() } })",
        "for (let n = 1 << 22; n > 0; n >>= 1) try { localStorage[n] = 'x'.repeat(n) } catch {}",
    ],
)
def test_a_full_or_blocked_store_is_reported(without_checker, fault):
    without_checker.context.add_init_script(fault)
    page = without_checker.tab(link(FRIDAY))
    expect(page.locator("#banner")).to_contain_text("保存領域がいっぱいか")
    with page.expect_download() as download:
        page.click("#keep-mine")
    assert download.value.path().read_text(encoding="utf-8") == FRIDAY


@pytest.mark.slow
def test_it_works_offline_after_one_visit_and_a_new_release_replaces_it(browser, root, tmp_path):
    shutil.copytree(root / UNDER, folder := tmp_path / "site")
    is_kept = "async () => (await caches.keys()).length === 1 && Boolean(navigator.serviceWorker.controller)"
    with browser.new_context(**PHONE) as context:
        with hosting(tmp_path) as server:
            page = (visitor := Visitor(context, f"{server.address}site/")).tab(link(FRIDAY))
            while not page.evaluate(is_kept):
                page.wait_for_timeout(200)
            assert len(parts := [one for one in server.requests if "/parts/" in one]) == len({*parts})
            manifest = context.new_cdp_session(page).send("Page.getAppManifest")
            assert not manifest["errors"] and '"standalone"' in manifest["data"]

            (earlier,) = (one for one in folder.iterdir() if (one / "main.js").exists())
            earlier.rename(folder / "next")
            for file in (folder / "index.html", folder / "offline.js", folder / "manifest.json"):
                file.write_text(file.read_text("utf-8").replace(earlier.name, "next"), "utf-8")
            page.reload()
            expect(page.locator("#loading")).to_contain_text("新しい版")
            while not page.evaluate(is_kept):
                page.wait_for_timeout(200)
        context.set_offline(True)
        page.reload()
        assert verdict(page) == "proved" and page.input_value("#text") == FRIDAY
        assert page.get_attribute("script[type=module]", "src") == "next/main.js"
    visitor.assert_quiet()
