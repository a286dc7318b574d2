"""`conform`, `identify` and `interview`."""

import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path

import click

from yoromeki.api import DEFAULT_GAMES, REPLY_TIMEOUT, Rules
from yoromeki.api.saving import create
from yoromeki.api.words import Line, Text, refusal
from yoromeki.cli import console, interrupts
from yoromeki.cli.arguments import (
    EXIT,
    Flags,
    chosen,
    command,
    json_option,
    pieces,
    seconds_in,
    with_rules,
    with_workers,
)

_EXIT = {"passed": 0, "identified": 0, "failed": 1, "no_match": 1, "skipped": 2}


def _seconds(context: click.Context, parameter: click.Parameter, text: str) -> float:
    if not (seconds := seconds_in(context, parameter, text)):
        raise refusal("commands.not_seconds", text=text)
    return seconds


_program = click.argument("program", nargs=-1, metavar="-- COMMAND...")
_timeout = click.option(
    "--timeout",
    default=str(REPLY_TIMEOUT),
    callback=_seconds,
    metavar="SECONDS",
    help="conform.help_reply_timeout",
)


@contextmanager
def _ended_like_ctrl_c() -> Iterator[None]:
    """The program under test is in a session of its own, so no signal to this one reaches it."""
    names = ("SIGTERM", "SIGHUP", "SIGQUIT") if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    deadly = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in deadly:
        signal.signal(number, interrupts.interrupt)
    try:
        yield
    finally:
        for number in deadly:
            signal.signal(number, signal.SIG_DFL)


@command("conform")
@with_workers
@with_rules
@click.option("--recorded", metavar="FILE", help="conform.help_recorded")
@click.option("--require", multiple=True, metavar="ASKS", help="conform.help_require")
@click.option(
    "--games", type=click.IntRange(0), default=DEFAULT_GAMES, metavar="N", help="conform.help_games"
)
@click.option("--seed", type=int, default=0, metavar="N", help="conform.help_seed")
@_timeout
@json_option
@_program
def conform_command(
    rules: Rules,
    executor: Executor | None,
    recorded: str | None,
    require: Flags,
    games: int,
    seed: int,
    timeout: float,
    as_json: bool,
    program: Flags,
) -> int:
    if recorded is not None and program:
        raise refusal("conform.program_and_recording")
    tested = program if recorded is None else Path(recorded)
    with _ended_like_ctrl_c(), console.working("testing"):
        result = rules.conform(
            tested, require=pieces(require), timeout=timeout, games=games, seed=seed, executor=executor
        )
    console.show_result(result, as_json=as_json)
    return _EXIT[result.verdict]


@command("identify")
@with_rules
@click.option("-o", "--output", metavar="FILE", help="conform.help_output")
@_timeout
@json_option
@_program
def identify_command(rules: Rules, output: str | None, timeout: float, as_json: bool, program: Flags) -> int:
    if output and Path(output).exists():
        raise refusal("commands.exists", file=output)
    with _ended_like_ctrl_c(), console.working("testing"):
        result = rules.identify(program, timeout=timeout)
    console.show_result(result, as_json=as_json)
    if output:
        create(Path(output), result.rule_file(Path(output), console.language))
        console.complain(Text("commands.wrote", file=output))
    return _EXIT[result.verdict]


@command("interview")
@click.option("-o", "--output", required=True, metavar="FILE", help="interview.help_output")
@click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="help.set")
@_timeout
@click.argument("program", nargs=-1, metavar="[-- COMMAND...]")
def interview_command(output: str, settings: Flags, timeout: float, program: Flags) -> int:
    from yoromeki.api.interviewing import of_person, of_program

    if os.path.lexists(output):
        raise refusal("commands.exists", file=output)
    given = chosen((), settings)[1]
    with _ended_like_ctrl_c():
        if program:
            outcome = of_program(given, program, timeout, console.language)
        else:
            outcome = of_person(given, console.show, console.typed, console.language)
    # Shown first, so that the answers are not lost if the file cannot be written.
    console.show(outcome.lines)
    create(Path(output), outcome.text)
    console.show([Line(Text("commands.wrote", file=output))])
    return EXIT[outcome.verdict]
