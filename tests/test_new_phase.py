"""Adds the phase of docs/architecture.md to a copy of the package, and uses it."""

import os
import re
import shutil
import subprocess
import sys

from helpers import ROOT

PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
PROGRAM = """
import sys, types
from helpers import rules_from
from induction import Induction, skeleton, under_any_rules
from yoromeki import api

rules = rules_from('ruleset "" extends standard replace let phases = [auction, call, showing, play]')
assert rules.check().verdict == "proved"
files = rules.artifacts()
assert any("The kitty is turned face up before the play." in text for text in files.values())
assert rules.diff(api.load("standard")).verdict == "different"

engine = sys.modules["engine"] = types.ModuleType("engine")
exec(files["engine.py"], vars(engine))
game = engine.Game.from_seed(1)
assert game.view(1)["kitty"] is None
while game.due != "play":
    game.apply(game.legal_moves()[-1])
assert all(len(game.view(seat)["kitty"]) == 2 for seat in range(5))

any_rules = under_any_rules(rules_from(skeleton(2, 1, 1, ["auction", "showing", "exchange", "play"])))
assert not [*Induction(any_rules).failures()]
"""


def block(opening):
    return re.search(rf"(?ms)^```{opening}\n(.*?)^```", PAGE)[1]


def patched(text, hunks):
    """Each hunk has one line that is there already, and is kept or replaced."""
    for hunk in re.findall(r"(?m)^-.*\n\+.*\n|^ .*\n(?:\+.*\n)+|(?:^\+.*\n)+ .*\n", hunks):
        lines = hunk.splitlines()
        old, new = ("\n".join(one[1:] for one in lines if one[0] != sign) for sign in "+-")
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


def test_the_example_of_a_new_phase(tmp_path):
    for folder in ("checker", "spec", "grammar"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    package = tmp_path / "checker" / "yoromeki"
    (package / "flow" / "phases" / "showing.py").write_text(block("python showing.py"), encoding="utf-8")
    for name, hunks in re.findall(r"(?m)^--- (.*)\n((?:(?!---).*\n)*)", block("diff")):
        path = package / name
        path.write_text(patched(path.read_text(encoding="utf-8"), hunks), encoding="utf-8")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [package.parent, ROOT / "tests"]))}
    done = subprocess.run([sys.executable, "-c", PROGRAM], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
