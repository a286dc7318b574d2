"""Runs the examples of README.md and docs/*.md.

Each page runs from top to bottom in an empty folder of its own. A fenced block's first line says what it is:

    ```yoro           Must load, and its examples must hold. Without a `ruleset` line it extends `standard`.
                      If its first line is `# NAME.yoro`, it is also saved under that name.
    ```yoro wrong     Must be refused, or have an example that fails. It is saved in the same way.
    ```yoro more      Is added to the end of the rule file that was saved last.
    ```KIND NAME.EXT  Is saved under that name, such as ```json game.json.
    ```console        Each `$ ` line is run, and the lines below it are compared with its output and errors.
                      `...` on a line of its own stands for any lines, and within a line for any text.
                      Spacing and blank lines do not count. A command is one of `COMMANDS`, or `./NAME`.
                      Each must exit 0, unless `$ echo $?` follows it and shows its status.
    ```console exit N The same, but each must exit N.
    ```python         Is run if it imports yoromeki.
    ```pycon          Is run by doctest.

Anything else, such as ```sh or ```text, is only shown.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import ROOT, golden, run
from yoromeki import api
from yoromeki.messages import Text
from yoromeki.model.definitions import Setting
from yoromeki.model.outline import choosable, group_of, option_prose
from yoromeki.model.vocabulary import GROUPS
from yoromeki.runtime.examples import run_examples

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = ("yoromeki", "echo", "cat", "grep", "python", "cc")
FENCE = re.compile(r"^```(\w*) *(.*)\n((?:.*\n)*?)```$", re.MULTILINE)


def pattern_of(shown):
    def line_pattern(line):
        return r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"

    return "".join(map(line_pattern, plain_lines(shown)))


def plain_lines(text):
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def matches(shown, output):
    return bool(re.fullmatch(pattern_of(shown), "".join(line + "\n" for line in plain_lines(output))))


def execute(command):
    words = shlex.split(command, comments=True)
    assert words[0] in COMMANDS or words[0].startswith("./"), f"`{command}` belongs in a ```sh block"
    if words[0] == "yoromeki" and not {"|", "<", ">", "&&", "--", "answer"} & set(words):
        result = run(*words[1:])
        return result.status, result.out + result.err
    if os.name == "nt":
        pytest.skip("the rest of this page needs a POSIX shell")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "LC_ALL": "C.UTF-8"}
    done = subprocess.run(
        command, shell=True, env=environment, input="", capture_output=True, encoding="utf-8", timeout=120
    )
    return done.returncode, done.stdout + done.stderr


class Page:
    def __init__(self):
        self.last_file = None
        self.names = {}

    def take(self, kind, note, text):
        if kind == "yoro":
            self.rules(note, text)
        elif "." in note:
            Path(note).write_text(text, encoding="utf-8")
        elif kind == "console":
            self.console(text, int(note.removeprefix("exit ") or 0))
        elif kind == "python" and re.search(r"^(from|import) yoromeki", text, re.MULTILINE):
            exec(text, self.names)
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(text, self.names, "pycon", None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
            assert not runner.run(test, clear_globs=False).failed
            self.names = test.globs

    def rules(self, note, text):
        path = Path("unnamed block.yoro")
        if note == "more":
            path, text = self.last_file, self.last_file.read_text(encoding="utf-8") + "\n" + text
        elif named := re.match(r"# (\S+\.yoro)\n", text):
            path = self.last_file = Path(named[1])
        if not re.search(r"^ruleset ", text, re.MULTILINE):
            text = 'ruleset "A page" extends standard\n' + text
        path.write_text(text, encoding="utf-8")
        try:
            rules = api.load(path)
            assert rules.system.transitions
            faults = [failure.case.span.text for failure in run_examples(rules.loaded)[1]]
        except api.InputError as error:
            faults = [str(error)]
        assert bool(faults) == (note == "wrong"), "\n".join([text, *faults])

    def console(self, text, usual_status):
        for entry in re.split(r"^\$ (?!echo \$\?$)", text.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
            entry, _, shown_status = entry.partition("$ echo $?\n")
            command, _, shown = entry.partition("\n")
            status, output = execute(command)
            agrees = not shown.strip() or matches(shown, output)
            assert agrees, f"$ {command}\n--- the page shows\n{shown}--- it printed\n{output}"
            assert status == int(shown_status or usual_status), f"$ {command}\n{output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_of_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reader = Page()
    for block in FENCE.findall(page.read_text(encoding="utf-8")):
        reader.take(*block)


@pytest.mark.parametrize(
    ("shown", "agrees"),
    [
        ("one  1\ntwo\nthree", True),
        ("one ...\n...", True),
        ("...\nthree", True),
        ("one 1\nthree", False),
        ("one 1\ntwo", False),
        ("...\nfour\n...", False),
    ],
)
def test_shown_output_is_compared_whole(shown, agrees):
    assert matches(shown, "one 1\n\n  two\nthree\n") == agrees


@pytest.mark.parametrize(
    ("note", "block"),
    [
        ("", "$ yoromeki check nowhere.yoro\n...\n"),
        ("exit 1", "$ yoromeki --version\n...\n"),
        ("", "$ yoromeki check nowhere.yoro\n...\n$ echo $?\n1\n"),
    ],
)
def test_another_exit_status_is_noticed(note, block):
    with pytest.raises(AssertionError, match=r"assert [02] == [01]"):
        Page().take("console", note, block)


def test_the_catalogue_page_lists_the_rules_of_the_file():
    loaded, lines = api.load("catalogue").loaded, []
    own = [one for one in choosable(loaded.model) if one.span.source is loaded.model.source]
    for group in GROUPS:
        rows = []
        for one in (one for one in own if group_of(loaded, one) == group):
            is_setting = isinstance(one, Setting)
            prose = one.prose if is_setting else option_prose(loaded.model, one)
            assert prose.title and prose.en, one.name
            values = f" = {one.low} to {one.high}" if is_setting else ""
            rows.append(f"| `{one.name}`{values} | {prose.title} | {prose.en} |")
        if rows:
            title = Text(f"words.group_{group}").say("en")
            lines += ["", f"### {title}", "", "| name | in Japanese | rule |", "|---|---|---|", *rows]
    page = ROOT / "docs" / "catalogue.md"
    before, rest = re.split(r"(?<=-->\n)", page.read_text(encoding="utf-8"), maxsplit=1)
    golden(page, before + "\n".join([*lines, "", rest[rest.index("<!-- end -->") :]]))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = FENCE.sub("", page.read_text(encoding="utf-8"))
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        path = page.parent / (target or page.name)
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]
