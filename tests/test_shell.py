"""Pipes that close, disks that fill, files that are held, and what else differs on Windows."""

import errno
import io
import os
import re
import signal
import subprocess
import sys
import urllib.request
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import SimpleNamespace

import pytest

from helpers import posix_only, run
from yoromeki import cli, replacing
from yoromeki.api import InputError
from yoromeki.conformance.process import Process
from yoromeki.files import MARK, write_all
from yoromeki.workbench.jobs import Jobs

COMMAND = [sys.executable, "-m", "yoromeki", "--lang", "en"]


class Failing(io.StringIO):
    def __init__(self, number):
        super().__init__()
        self.number = number

    def write(self, text):
        raise OSError(self.number, os.strerror(self.number))


def into(stream, line):
    with redirect_stdout(stream), redirect_stderr(err := io.StringIO()):
        return cli.run(["--lang", "en", *line.split()]), err.getvalue()


@pytest.mark.parametrize("line", ["", "--help", "check -h", "--version", "list", "web --port 0 --no-browser"])
def test_output_that_is_lost(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda number, handler: None)
    assert into(Failing(errno.EPIPE), line) == (141, "")
    full = f"error: cannot write to standard output: {os.strerror(errno.ENOSPC)}\n"
    assert into(Failing(errno.ENOSPC), line) == (2, full)


@pytest.mark.parametrize("line", ["list catalogue", "--version"])
def test_a_real_closed_pipe(line):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *line.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_an_error_that_cannot_be_shown_keeps_its_status():
    with redirect_stderr(Failing(errno.ENOSPC)):
        assert cli.run(["check", "nowhere"]) == 2


def test_windows_has_its_colour_enabled_and_its_own_closed_pipe(monkeypatch):
    calls, terminal = [], Failing(errno.EINVAL)
    terminal.isatty = lambda: True
    monkeypatch.setitem(
        sys.modules, "colorama", SimpleNamespace(just_fix_windows_console=lambda: calls.append(1))
    )
    monkeypatch.setattr(sys, "platform", "win32")
    assert into(terminal, "--version") == (141, "") and calls


def test_a_command_that_is_a_batch_file_is_found(tmp_path, monkeypatch):
    script = tmp_path / "npx.CMD"
    script.write_text("@exit /b 7" if os.name == "nt" else "#!/bin/sh\nexit 7")
    script.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    if os.name != "nt":
        monkeypatch.setattr("shutil.which", {"npx": str(script)}.get)
    process = Process(["npx", "tsx"])
    assert process.events.get(timeout=30) is None and process.status(patient=True) == 7
    process.kill()


@posix_only
def test_ctrl_c_on_web(tmp_path):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [*COMMAND, "web", "simple", "--port", "0", "--no-browser"], cwd=tmp_path, **pipes
    ) as web:
        address = re.search(r"http://\S+/", web.stdout.readline().decode())[0]
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address, timeout=30).close()
        web.send_signal(signal.SIGINT)
        assert (web.communicate(timeout=30)[1].split(), web.returncode) == ([b"stopped"], 130)


@pytest.mark.parametrize("seconds", [float("inf"), 9.2233720e9])
def test_a_job_of_the_page_with_no_time_limit(seconds):
    assert Jobs(seconds).run(SimpleNamespace(kind="check", text="", run=str), None) == str(seconds)


@pytest.mark.parametrize("text", ["nan", "-1", "soon"])
@pytest.mark.parametrize("line", ["check simple", "web", "lsp", "conform simple", "interview -o a"])
def test_a_timeout_that_is_no_time(line, text):
    status, _, err = run(*line.split(), "--timeout", text)
    assert status == 2 and f"number of seconds, not `{text}`" in err


@pytest.fixture
def built(tmp_path, monkeypatch):
    """A folder with an earlier build in it, and the next build."""
    monkeypatch.setattr(replacing.time, "sleep", lambda seconds: None)
    write_all({tmp_path / name: f"{MARK} old" for name in ("engine", "vectors")})
    return {tmp_path / name: f"{MARK} new" for name in ("engine", "more/book", "vectors")}


def contents(folder):
    return {path: path.is_file() and path.read_text() for path in folder.rglob("*")}


def fail(monkeypatch, owner, name, error, calls):
    real, count = getattr(owner, name), iter(range(1000))

    def failing(*arguments):
        if next(count) in calls:
            raise error
        return real(*arguments)

    monkeypatch.setattr(owner, name, failing)


@pytest.mark.parametrize(
    ("owner", "name", "error", "calls"),
    [
        (os, "fsync", OSError(errno.ENOSPC, "full"), [2]),
        (Path, "replace", OSError(errno.EIO, "damaged"), [2]),
        (Path, "replace", PermissionError(errno.EACCES, "held"), range(2, 10)),
        (Path, "replace", KeyboardInterrupt(), [2]),
    ],
)
def test_a_build_is_all_or_nothing(owner, name, error, calls, built, tmp_path, monkeypatch):
    before = contents(tmp_path)
    fail(monkeypatch, owner, name, error, calls)
    with pytest.raises((InputError, KeyboardInterrupt)) as caught:
        write_all(built)
    assert contents(tmp_path) == before
    assert caught.value is error or f"vectors`: {error.strerror}" in str(caught.value)


def test_a_file_that_is_held_for_a_moment_is_waited_for(built, tmp_path, monkeypatch):
    fail(monkeypatch, Path, "replace", PermissionError(errno.EACCES, "held"), range(1, 5))
    write_all(built)
    assert contents(tmp_path) == built | {tmp_path / "more": False}


def test_what_a_killed_build_left_goes_with_the_next(built, tmp_path):
    dead, alive = 999_999_999, os.getppid()
    kept = {f".{alive}.0.new.yoromeki.tmp", ".mine.yoromeki.tmp"}
    for name in (f".{dead}.0.old.yoromeki.tmp", f".{dead}.yoromeki.tmp", *kept):
        (tmp_path / name).touch()
    write_all(built)
    assert {path.name for path in tmp_path.glob(".*")} == kept
