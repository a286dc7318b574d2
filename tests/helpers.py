"""What the tests share."""

import contextlib
import io
import os
from pathlib import Path
from typing import NamedTuple

from yoromeki import api, cli
from yoromeki.diagnostics import Source
from yoromeki.model.choices import choose
from yoromeki.model.load import load_source

ROOT = Path(__file__).parent.parent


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
