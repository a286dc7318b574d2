"""`check`."""

from pathlib import Path

import click

from yoromeki.api import Rules
from yoromeki.cli import console
from yoromeki.cli.arguments import EXIT, command, json_option, timeout_option, with_rules
from yoromeki.files import write_all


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
    with console.proving() as progress:
        report = rules.check(all_options=all_options, timeout=timeout, progress=progress)
    if emit_smt:
        write_all({Path(emit_smt) / name: text for name, text in report.smt_files().items()})
    if as_json:
        console.show_json(report.to_json(console.language))
    else:
        console.show(report.lines(everything=all_findings))
    return EXIT[report.verdict]
