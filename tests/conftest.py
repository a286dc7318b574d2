"""Settings and fixtures for all tests."""

import gc
import shutil
import signal

import pytest
from hypothesis import HealthCheck, settings

from helpers import ROOT, require

pytest.register_assert_rewrite("browsing")

# As the command line does. Expressions are many and long-lived.
gc.set_threshold(100_000)

# A shell's background job ignores Ctrl-C, and the programs that the tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

SHARING = {"test_conform": "test_vectors", "test_rulebook_pages": "test_rulebooks"}
THOROUGH = tuple((ROOT / "tests" / "thorough.txt").read_text(encoding="utf-8").splitlines()[1:])


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share what is dear to make go to one worker."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(SHARING.get(item.path.stem, item.path.stem)))
        if f"{item.path.name}::{item.name}".startswith(THOROUGH):
            item.add_marker(pytest.mark.thorough)


@pytest.fixture(scope="session")
def browser():
    """Real Chromium, driven by Playwright."""
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    require(path, "Chromium")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        chromium = playwright.chromium.launch(executable_path=path, args=quiet)
        yield chromium
        chromium.close()


@pytest.fixture
def briefly(monkeypatch):
    """Leaves the vectors out of the closing test of `identify`, since they take most of the time."""
    monkeypatch.setattr("yoromeki.conformance.cases.vector_parts", lambda system, language: [])
    monkeypatch.setattr("yoromeki.learning.search.DEFAULT_GAMES", 5)
