"""What the tests share."""

import contextlib
import io
import os
from pathlib import Path
from typing import NamedTuple

import pytest

from yoromeki import api, cli
from yoromeki.diagnostics import Source
from yoromeki.model.choices import choose
from yoromeki.model.load import load_source

ROOT = Path(__file__).parent.parent
# As many options of `standard` as go together, given one joker.
FOURTEEN = """no_trump same_two opening_no_same_two yoromeki yoromeki_gaeshi yoromeki_gaeshi_gaeshi
    joker_second joker_calls_suit club_three_calls_joker adjutant_betrayal napoleon_betrayal triumph
    opening_trump_ban plain_ends""".split()


posix_only = pytest.mark.skipif(os.name == "nt", reason="needs the signals, terminals or shell of POSIX")


class Result(NamedTuple):
    status: int
    out: str
    err: str


def run(*arguments, lang="en"):
    """One command line, in this process."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = cli.run(["--lang", lang, *map(str, arguments)])
    return Result(status, out.getvalue(), err.getvalue())


def rules_from(text, use=(), settings=None):
    loaded = load_source(Source("house.yoro", text))
    return api.Rules(loaded, choose(loaded.model, use, settings))


def golden(path, text):
    """Compares with a golden file. YOROMEKI_UPDATE=1 rewrites it instead."""
    if os.environ.get("YOROMEKI_UPDATE"):
        path.write_text(text, encoding="utf-8")
    assert text == path.read_text(encoding="utf-8")


def require(found, tool):
    """Skips the test where a tool is missing. In CI that is a failure."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{tool} is not installed")
