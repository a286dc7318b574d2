"""Each kind of input error. A golden file in errors/ holds commands and their output, beside the input."""

import io
import os
import re
import shlex
from pathlib import Path

import pytest
from rich.cells import cell_len

from helpers import golden, rules_from, run
from yoromeki.api import InputError
from yoromeki.messages import LANGUAGES, catalogue

FOLDER = Path(__file__).parent / "errors"
GOLDEN = sorted(FOLDER.glob("*.txt"))
PROMPT = "$ yoromeki "


def printed(command, language, monkeypatch):
    command, _, requests = command.partition(" < ")
    if requests:
        monkeypatch.setattr(
            "sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(Path(requests).read_bytes())))
        )
    status, out, err = run(*shlex.split(command), lang=language)
    if requests:
        return out.encode().decode("unicode_escape")
    assert (status, out) == (2, "")
    return err


@pytest.mark.parametrize("path", GOLDEN, ids=lambda path: path.stem)
def test_golden(path, monkeypatch):
    if os.name == "nt" and path.stem in ("no_file", "writing"):
        pytest.skip("it quotes the system's own words")
    monkeypatch.chdir(FOLDER)
    lines = path.read_text(encoding="utf-8").splitlines()
    commands = [line.removeprefix(PROMPT) for line in lines if line.startswith(PROMPT)]
    shown = [
        f"{PROMPT}{command}\n" + "\n".join(printed(command, language, monkeypatch) for language in LANGUAGES)
        for command in commands
    ]
    assert commands
    golden(path, "\n".join(shown))


@pytest.mark.parametrize("area", ["errors", "records"])
def test_every_error_message_has_a_golden_file(area):
    everything = "".join(path.read_text(encoding="utf-8") for path in GOLDEN)

    def is_shown(template):
        pieces = re.split(r"\{\w+\}", template.replace("}}", "}"))
        return re.search(".+".join(map(re.escape, pieces)), everything)

    assert [key for key, texts in catalogue(area).items() if not all(map(is_shown, texts.values()))] == []


@pytest.mark.parametrize("before", ['"どよめき"', "「ＡＢＣ　ｄ」", '"ﾊｰﾄ"\t', '"か\u3099"', '"♥️"'])
def test_carets_stand_under_the_mistake(before):
    with pytest.raises(InputError) as caught:
        rules_from(f'ruleset "T" extends standard\nrule 女王 {before}: ♦Q wins when 謎 in trick')
    line, carets = str(caught.value).splitlines()[2:4]
    assert carets.endswith(" ^^") and carets.index("^") == cell_len(line[: line.index("謎")])


def test_a_terminal_obeys_nothing_in_a_file():
    with pytest.raises(InputError) as caught:
        rules_from('ruleset "\x1b[2J" extends "\x1b]0;x\x07"')
    assert not {"\x1b", "\x07"} & set(str(caught.value))
