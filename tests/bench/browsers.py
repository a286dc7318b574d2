"""Takes the site through its main path in WebKit and Firefox: xvfb-run python tests/bench/browsers.py [NAME]

It needs the `bench` extra, and `WebKitWebDriver` or `geckodriver` and Firefox on the PATH.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.support.wait import WebDriverWait

sys.path.insert(0, str(Path(__file__).parent.parent))

from browsing import hosting
from yoromeki import api
from yoromeki.model.load import shipped
from yoromeki.workbench.site import write_site

CHECK = """const [text, done] = arguments;
import(new URL("host.js", document.querySelector("script[type=module]").src))
  .then(({ host }) => host.call("job", { kind: "check", text }, "en")).then(done);"""


def webkit():
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(shutil.which("WebKitWebDriver")))


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    options.add_argument("--headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


class Visit:
    def __init__(self, driver):
        self.driver = driver
        driver.set_script_timeout(120)
        self.until = WebDriverWait(driver, 120, 0.1, [WebDriverException]).until

    def find(self, selector):
        return self.until(lambda driver: driver.find_element("css selector", selector))

    def click(self, selector):
        self.until(lambda driver: self.find(f"body:not(:has(.steady)) {selector}").click() or True)

    def interview(self, truth):
        for value in (5, 1, 13):
            self.click(f"#value-{value}")
        while self.find("#interview:not([data-state=waiting])").get_attribute("data-state") != "house":
            request = json.loads(self.driver.execute_script("return localStorage['yoromeki interview']"))[
                "again"
            ]
            reply = truth.answer(request)
            picks = [request["cards"][reply["winner"]]] if "winner" in reply else reply.get("legal")
            for button in [f"#answer-{one}" for one in picks or [reply["outcome"]]] + ["#these-cards"] * (
                "legal" in reply
            ):
                self.click(button)
        self.click("#take-house")
        self.find("#status[data-state=proved]")
        assert "yoromeki" in self.find("#text").get_attribute("value")

    def verdicts(self):
        for name in shipped():
            reply = self.driver.execute_async_script(CHECK, f'ruleset "" extends {name}')
            assert reply["verdict"] == api.load(name).check().verdict, name

    def book_and_link(self):
        self.click("[data-open=book]")
        self.driver.switch_to.frame(self.find("#preview iframe"))
        self.find("#judge-form:not([hidden])")
        self.driver.switch_to.default_content()
        self.click("#share")
        self.find("canvas.code")
        link = self.find("#link").get_attribute("value")
        self.driver.execute_script("localStorage.clear()")
        self.driver.get("about:blank")
        self.driver.get(link)
        self.find("#status[data-state=proved]")


def visit(start, folder):
    with start() as driver:
        one = Visit(driver)
        print(start.__name__, driver.capabilities["browserVersion"], flush=True)
        with hosting(folder) as server:
            driver.get(server.address)
            for step in (lambda: one.interview(api.load("low_joker")), one.verdicts, one.book_and_link):
                step()
            print("  the interview, the verdicts, the preview, the link and its code", flush=True)
            is_kept = "return Boolean(navigator.serviceWorker?.controller)"
            one.until(lambda driver: driver.execute_script(is_kept))
        driver.get("about:blank")  # Firefox's driver reloads past the service worker
        driver.get(server.address)
        one.find("#status[data-state=proved]")
        print("  a reload with the host gone", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write_site(Path(folder), print)
        for start in (webkit, firefox):
            if start.__name__ in sys.argv[1:] or not sys.argv[1:]:
                visit(start, folder)
