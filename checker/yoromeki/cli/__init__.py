"""The command line: arguments in, a call to the API, text out."""

import gc
import os
import sys
from contextlib import suppress
from importlib import import_module

import click

from yoromeki import __version__
from yoromeki.api import InputError, NotProved
from yoromeki.api.words import Text, deep, refusal
from yoromeki.cli import console, interrupts
from yoromeki.cli.arguments import EXIT, Command, explained, language_option, printing, usage_problem

# Each command's module is imported only when it runs.
_COMMANDS = {
    "interview": "conform",
    "init": "start",
    "list": "start",
    "check": "check",
    "settle": "check",
    "web": "web",
    "site": "web",
    "lsp": "lsp",
    "build": "build",
    "judge": "referee",
    "replay": "referee",
    "diff": "check",
    "engine": "build",
    "docs": "build",
    "vectors": "build",
    "answer": "referee",
    "conform": "conform",
    "identify": "conform",
}
_INTERRUPTED, _PIPE_CLOSED, _OUR_FAULT = 130, 141, 70


class _Commands(Command, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            raise usage_problem("commands.no_command", cmd_name, _COMMANDS)
        module = import_module(f"{__name__}.{_COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command


@click.group("yoromeki", cls=_Commands, invoke_without_command=True)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=printing(lambda context: f"yoromeki, version {__version__}"),
    help="help.version",
)
@language_option
@click.pass_context
def _yoromeki(context: click.Context) -> None:
    if not context.invoked_subcommand:
        console.put(context.get_help())


@deep()
def run(arguments: list[str], cores: int = 1) -> int:
    """Runs one command line, and gives its exit status. With one core, no command shares out its work."""
    console.start(arguments)
    try:
        status = _status_of(arguments, cores)
        console.flush()
    except console.OutputLost as lost:
        if lost.is_closed_pipe:
            return _PIPE_CLOSED
        console.complain(refusal("commands.output_lost", cause=lost.cause))
        return EXIT["bad input"]
    return status


def _status_of(arguments: list[str], cores: int) -> int:
    try:
        status = _yoromeki.main(
            arguments, "yoromeki", standalone_mode=False, windows_expand_args=False, obj=cores
        )
        return int(status or 0)
    except NotProved as refused:
        console.show(refused.report.lines())
        console.complain(Text("commands.nothing_written"))
        return EXIT[refused.report.verdict]
    except interrupts.OutOfTime:
        console.complain(Text("commands.out_of_time"))
        return EXIT["undecided"]
    except click.UsageError as error:
        console.complain(explained(error))
    except InputError as error:
        console.complain(error)
    except (Exception, KeyboardInterrupt) as error:
        if not (interrupts.received or isinstance(error, click.Abort | KeyboardInterrupt)):
            raise
        console.complain(Text("commands.interrupted"))
        return _INTERRUPTED
    return EXIT["bad input"]


def main() -> None:
    # Expressions are many and long-lived, so looking for cycles among them only costs time.
    gc.set_threshold(100_000)
    interrupts.listen()
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by the shell, or started with no console
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    try:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
        status = run(sys.argv[1:], cores or 1)
    except KeyboardInterrupt:  # while the last output waited for its reader
        status = _INTERRUPTED
    except Exception as error:
        if os.environ.get("YOROMEKI_DEBUG"):
            raise
        # Python's own status for a crash is 1, which here would say "findings".
        console.complain(Text("commands.our_fault", error=f"{type(error).__name__}: {error}"))
        status = _OUR_FAULT
    with suppress(OSError):
        sys.stderr.flush()
    # Taking z3's solvers and the expressions apart one by one would add a tenth to a check.
    os._exit(status)
