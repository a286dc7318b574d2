"""`check`, `settle` and `diff`."""

from functools import partial
from pathlib import Path

import click

from yoromeki.api import Rules, load
from yoromeki.api.saving import write
from yoromeki.api.words import Line, Text
from yoromeki.cli import console
from yoromeki.cli.arguments import (
    EXIT,
    Flags,
    choice_options,
    chosen,
    command,
    json_option,
    timeout_option,
    with_rules,
)

_STATUS = {"same": EXIT["proved"], "different": EXIT["findings"], "undecided": EXIT["undecided"]}


@command("check")
@with_rules
@click.option("--all-options", is_flag=True, help="help.all_options")
@click.option("--all-findings", is_flag=True, help="help.all_findings")
@json_option
@timeout_option
@click.option("--emit-smt", metavar="DIR", help="help.emit_smt")
def check_command(
    rules: Rules, all_options: bool, all_findings: bool, as_json: bool, timeout: float, emit_smt: str | None
) -> int:
    with console.working("proving", timeout):
        report = console.checked(rules, timeout, all_options=all_options)
    if emit_smt:
        write({Path(emit_smt) / name: text for name, text in report.smt_files().items()})
    if as_json:
        console.show_json(report.to_json(console.language))
    else:
        console.show(report.lines(everything=all_findings))
    return EXIT[report.verdict]


@command("settle")
@click.argument("file")
@choice_options
@timeout_option
def settle_command(file: str, use: Flags, settings: Flags, timeout: float) -> int:
    from yoromeki.api.settling import settle

    check = partial(console.checked, timeout=timeout)
    report = settle(file, *chosen(use, settings), console.language, check, console.show, console.typed)
    console.show(report.lines() if report else [Line(), Line(Text("settle.stopped", file=file))])
    return EXIT[report.verdict if report else "findings"]


@command("diff")
@click.argument("a")
@click.argument("b")
@choice_options
@click.option("--use-b", multiple=True, metavar="A,B", help="diff.use_b")
@click.option("--set-b", multiple=True, metavar="NAME=VALUE", help="diff.set_b")
@json_option
@timeout_option
def diff_command(
    a: str, b: str, use: Flags, settings: Flags, use_b: Flags, set_b: Flags, as_json: bool, timeout: float
) -> int:
    options, values = chosen(use, settings)
    ours = load(a, options, values)
    more, changed = chosen(use_b, set_b)
    with console.working("comparing", timeout):
        comparison = ours.diff(load(b, options + more, values | changed), timeout=timeout)
    console.show_result(comparison, as_json=as_json)
    return _STATUS[comparison.verdict]
