"""The library inside another program: it leaves the interpreter alone, and needs only one thread."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from adapters import adapter_for
from oversized import BELOW, write
from yoromeki import api, limits
from yoromeki.messages import Text

TRICK = {"ask": "winner", "trump": "H", "trick": 3, "cards": ["D5", "HJ", "DQ", "D9", "D3"]}
TINY = """ruleset "Tiny" extends simple
replace let hand_size = 1
rule lost: discards_count_for is none
"""

IMPORTS = '''
import codecs, gc, importlib, locale, logging, mimetypes, os, pkgutil, signal, sys
import threading, warnings

def settings():
    return {
        "recursion": sys.getrecursionlimit(),
        "switching": sys.getswitchinterval(),
        "digits": sys.get_int_max_str_digits(),
        "gc": (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(), [*gc.callbacks]),
        "signals": [signal.getsignal(number) for number in signal.valid_signals()],
        "hooks": (sys.excepthook, sys.unraisablehook, sys.displayhook, threading.excepthook),
        "tracing": (sys.gettrace(), sys.getprofile()),
        "streams": [(one, one.encoding, one.errors) for one in (sys.stdin, sys.stdout, sys.stderr)],
        "imports": ([*sys.path], [*sys.meta_path], [*sys.path_hooks]),
        "threads": (threading.active_count(), threading.stack_size()),
        "warnings": [*warnings.filters],
        "logging": (logging.root.level, [*logging.root.handlers], logging.getLogger("werkzeug").level),
        "process": (os.getcwd(), dict(os.environ), locale.setlocale(locale.LC_ALL)),
    }

def noting(module, name):
    """A registry cannot be listed. Werkzeug adds an error handler of its own."""
    def noted(*arguments, **keywords):
        if sys._getframe(1).f_globals["__name__"].startswith("yoromeki"):
            print(name, "was called")

    setattr(module, name, noted)

before = settings()
noting(codecs, "register"), noting(codecs, "register_error"), noting(mimetypes, "add_type")
import yoromeki
names = [one.name for one in pkgutil.walk_packages(yoromeki.__path__, "yoromeki.")]
for name in names:
    if name != "yoromeki.__main__":
        importlib.import_module(name)
print("yoromeki.workbench.app" in names, [name for name, now in settings().items() if now != before[name]])
'''

ALONE = """
import _thread, os, signal, subprocess, sys, threading

def refuse(module, *names):
    def refusing(*arguments, **keywords):
        # Printed too, since the library might catch the error and carry on.
        print("used one of", names)
        raise RuntimeError("not available here")

    for name in names:
        setattr(module, name, refusing)

refuse(threading.Thread, "start")
refuse(_thread, "start_new_thread", "interrupt_main")
refuse(os, "fork", "forkpty", "posix_spawn", "posix_spawnp", "system", "kill")
refuse(subprocess.Popen, "__init__")
refuse(signal, "signal", "alarm", "setitimer", "set_wakeup_fd")

from yoromeki import api

rules = api.load(sys.argv[1])
print(rules.check().verdict, rules.diff(api.load("simple")).verdict)
print(rules.answer({"ask": "outcome", "bid": 0, "points": 20})["outcome"])
print("<html" in rules.rulebook(), "def answer(" in rules.engine(), "expect" in rules.vectors()[0])
print({"engine.ts", "sheet.ja.html", "vectors.jsonl"} < rules.artifacts().keys())
"""


def printed(program, *arguments):
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_importing_every_module_changes_no_setting():
    assert printed(IMPORTS) == ["True", "[]"]


def test_the_library_needs_no_thread_process_or_signal(tmp_path):
    path = write([TINY], tmp_path)
    assert printed(ALONE, path) == ["proved", "different", "napoleon", "True", "True", "True", "True"]


def test_deep_rules_work_and_the_recursion_limit_is_put_back(tmp_path):
    usual = sys.getrecursionlimit()
    rules = api.load(write(BELOW["long chain"], tmp_path))
    with pytest.raises(RecursionError):
        rules.system.transitions  # noqa: B018 - which shows that the rules are deep enough
    rules = api.load(write(BELOW["long chain"], tmp_path))
    assert rules.answer(TRICK) == {"winner": 1}
    assert rules.check().to_json()["verdict"] == "proved" and "def answer(" in rules.engine()
    with pytest.raises(api.InputError):
        api.load("no_such_rules")
    assert sys.getrecursionlimit() == usual


def test_every_result_is_worded_under_the_raised_limit(tmp_path, monkeypatch):
    """Wording is lazy, and may work out an expression."""
    rules = api.load(write([TINY], tmp_path))
    other = api.load(write([TINY + "rule two: ♠2 wins overrides highest_of_suit"], tmp_path))
    monkeypatch.setattr("yoromeki.learning.search.DEFAULT_GAMES", 1)
    program = adapter_for(tmp_path, rules)
    broken = api.load("simple_as_told").check()
    results = [broken, rules.diff(other), other.conform(program, games=1), other.identify(program)]
    assert [one.verdict for one in results] == ["findings", "different", "failed", "no_match"]
    seen, say = set(), Text.say
    monkeypatch.setattr(Text, "say", lambda *both: seen.add(sys.getrecursionlimit()) or say(*both))
    assert all(one.text() and one.to_json() for one in results)
    assert seen == {50_000}


def test_the_limit_stays_up_until_the_last_of_several_calls_ends():
    usual, entered, may_end = sys.getrecursionlimit(), threading.Event(), threading.Event()

    @limits.deep()
    def later_call():
        entered.set()
        may_end.wait()
        return sys.getrecursionlimit()

    with ThreadPoolExecutor() as pool:
        with limits.deep():
            later = pool.submit(later_call)
            entered.wait()
        may_end.set()
    assert (later.result(), sys.getrecursionlimit()) == (50_000, usual)


def test_a_higher_limit_is_kept():
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(60_000)
    try:
        with limits.deep():
            assert sys.getrecursionlimit() == 60_000
    finally:
        sys.setrecursionlimit(usual)
