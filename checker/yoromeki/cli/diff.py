"""`diff`."""

import click

from yoromeki import api
from yoromeki.cli import console
from yoromeki.cli.arguments import (
    EXIT,
    choice_options,
    command,
    json_option,
    parsed_options,
    parsed_settings,
    timeout_option,
)

_STATUS = {"same": EXIT["proved"], "different": EXIT["findings"], "undecided": EXIT["undecided"]}
Flags = tuple[str, ...]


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
    ours = api.load(a, parsed_options(use), parsed_settings(settings))
    theirs = api.load(b, parsed_options(use + use_b), parsed_settings(settings) | parsed_settings(set_b))
    comparison = ours.diff(theirs, timeout=timeout)
    console.show_result(comparison, as_json=as_json)
    return _STATUS[comparison.verdict]
