"""The two ways to begin: a starter file, and lists of what is shipped."""

from collections.abc import Iterator
from pathlib import Path

from yoromeki.api import Rules
from yoromeki.diagnostics import printable
from yoromeki.files import DATA, create
from yoromeki.messages import Text
from yoromeki.report.listing import option_lines, rule_set_lines
from yoromeki.report.page import Line
from yoromeki.runtime.vetting import vet_game

STARTER = "house.yoro"


def write_starter(file: str, language: str) -> list[Line]:
    starter = (DATA / "spec" / "starters" / f"{language}.yoro").read_text(encoding="utf-8")
    typed = printable(f'"{file}"' if " " in file else file)
    create(Path(file), starter.replace(STARTER, typed))
    return [Line(Text("commands.wrote", file=file)), Line(Text("commands.started", file=typed))]


def listed(rules: Rules | None, search: str) -> Iterator[Line]:
    if not rules:
        return rule_set_lines(search)
    vet_game(rules.loaded, rules.choice)
    return option_lines(rules.loaded, rules.choice, search)
