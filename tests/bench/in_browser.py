"""Times the site in Chromium beside the same calls made natively: python tests/bench/in_browser.py

Exits 1 if a warm check takes over twice the native time, or a question over a second.
"""

import gc
import shutil
import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parent.parent))

from browsing import call, hosting
from helpers import FOURTEEN
from yoromeki import api
from yoromeki.api.page import Editor
from yoromeki.workbench.site import write_site

CLUB = """ruleset "Friday club" extends standard use yoromeki, same_two, joker_second set jokers = 1
rule doyomeki: ♦Q wins when trump_jack in trick overrides trump_jack yields to joker_second"""
TEXTS = {
    "the README's club": CLUB,
    "as_told with yoromeki": 'ruleset "" extends as_told use yoromeki',
    "standard with 14 options": f'ruleset "" extends standard use {", ".join(FOURTEEN)} set jokers = 1',
    "quiet_ends": 'ruleset "" extends quiet_ends',
}


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def check_ratio(page, name, text):
    body = {"kind": "check", "text": text}
    sides = partial(call, page, "job", body), lambda: Editor().job(body, "en").run(120)
    browser, native = map(
        statistics.median, zip(*[[*map(seconds, sides)] for _ in range(6)][1:], strict=True)
    )
    print(f"check {name}: {browser:.2f} s against {native:.2f} s, ratio {browser / native:.2f}")
    return browser / native


def waits(page, name, settings):
    truth, answers = api.load(name), []
    while True:
        started = time.perf_counter()
        question = call(page, "interview", {"settings": settings, "answers": answers}).get("question")
        yield time.perf_counter() - started
        if not question:
            return
        reply = truth.answer(request := question["request"])
        picks = [request["cards"][reply["winner"]]] if "winner" in reply else reply.get("legal")
        answers.append({"request": request, "picks": picks or [reply["outcome"]]})


def main():
    gc.set_threshold(100_000)
    with tempfile.TemporaryDirectory() as folder, hosting(folder) as server, sync_playwright() as playwright:
        print(f"size: {write_site(Path(folder), print) / 1e6:.1f} MB")
        quiet = ["--disable-background-networking", "--disable-component-update"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet).new_page()
        opening = seconds(lambda: (page.goto(server.address), page.wait_for_selector("#value-5")))
        print(f"first screen: {opening:.1f} s")
        print(f"checker ready: {seconds(partial(call, page, 'rules', {'text': ''})):.1f} s later")
        ratios = [check_ratio(page, *one) for one in TEXTS.items()]
        tables = {"low_joker": (5, 1), "quiet_ends": (4, 1), "hunting_jacks": (4, 0)}
        times = [
            wait
            for name, one in tables.items()
            for wait in waits(page, name, {"players": one[0], "jokers": one[1]})
        ]
    print(f"next question: median {statistics.median(times):.2f} s, worst {max(times):.2f} s")
    return max(ratios) > 2 or max(times) > 1


if __name__ == "__main__":
    sys.exit(main())
