"""A static host for the built site, and what the tests of the page share."""

import json
import re
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from helpers import ROOT, require

PATIENCE = 120_000
PHONE = {"viewport": {"width": 360, "height": 640}, "locale": "ja-JP", "has_touch": True, "is_mobile": True}
expect.set_options(timeout=PATIENCE)


class _Plain(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        self.server.requests.append(self.path)


@contextmanager
def hosting(folder):
    """With no header of its own."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Plain, directory=folder)) as server:
        server.requests, server.address = [], f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def verdict(page):
    status = page.locator("#status")
    expect(status).to_have_attribute("data-state", re.compile("^(?!checking)"))
    return status.get_attribute("data-state")


def call(page, route, body, language="en"):
    """The back end's reply, through whichever host the page has."""
    script = """async (given) => {
      const { host } = await import(new URL("host.js", document.querySelector("script[type=module]").src));
      return host.call(...given);
    }"""
    return page.evaluate(script, [route, body, language])


def answer_as(page, rules):
    """Answers the interview's question as these rules would. False if there is none left."""
    expect(page.locator("#interview")).not_to_have_attribute("data-state", "waiting")
    if page.get_attribute("#interview", "data-state") == "house":
        return False
    request = json.loads(page.evaluate("localStorage['yoromeki interview']"))["again"]
    reply = rules.answer(request)
    picks = (
        [request["cards"][reply["winner"]]] if "winner" in reply else reply.get("legal") or [reply["outcome"]]
    )
    for pick in picks:
        page.click(f"#answer-{pick}")
    if "legal" in reply:
        page.click("#these-cards")
    return True


def node_script(path):
    file = ROOT / "tests/node/node_modules" / path
    require(file.exists(), path)
    return file.read_text(encoding="utf-8")


def assert_usable(page):
    """No wider than the screen, nothing that axe objects to, and in Japanese no code outside the file."""
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    if not page.evaluate("'axe' in window"):
        page.evaluate(node_script("axe-core/axe.min.js"))
    found = page.evaluate("axe.run({ exclude: ['iframe'] }, { resultTypes: ['violations'], preload: false })")
    assert [(one["id"], [node["target"] for node in one["nodes"]]) for one in found["violations"]] == []
    if page.get_attribute("html", "lang") == "ja" and page.get_attribute("body", "data-tab") != "file":
        words = re.findall(r"[A-Za-z_]{3,}|席0|\d行目", page.inner_text("body"))
        assert {*words} <= {"yoromeki", "English", "Python", "TypeScript", "engine", "vectors", "jsonl"}
