"""What the commands share: their flags, their help in both languages, and their exit statuses."""

import functools
import math
import re
from collections.abc import Callable, Iterable
from typing import Any

import click

from yoromeki import api
from yoromeki.api import InputError
from yoromeki.api.words import LANGUAGES, Text, fold, quoted, refusal, suggestion
from yoromeki.cli import console

EXIT = {"proved": 0, "findings": 1, "bad input": 2, "undecided": 3}
_WORKERS = 2  # no job has more parts to give away
_WRAPPING = ' "“”＂「」『』'
Function = Callable[..., Any]
Flags = tuple[str, ...]  # of a flag that may be given several times


def _said(key: str) -> str:
    return Text(key).say(console.language)


def printing(text: Callable[[click.Context], str]) -> Function:
    """The callback of a flag that prints something and ends the command."""

    def callback(context: click.Context, parameter: click.Parameter, is_given: bool) -> None:
        if is_given and not context.resilient_parsing:
            console.put(text(context))
            context.exit()

    return callback


class Command(click.Command):
    """A command's help is the message `help.NAME`, and a flag's `help` is the key of its message."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.context_settings["help_option_names"] = ["-h", "--help"]

    def get_help_option(self, ctx: click.Context) -> click.Option | None:
        if option := super().get_help_option(ctx):
            option.callback = printing(click.Context.get_help)
        return option

    def get_short_help_str(self, limit: int = 45) -> str:
        return _said(f"help.{self.name}")

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        pieces = " ".join(self.collect_usage_pieces(ctx))
        formatter.write(f"{_said('help.usage')} {ctx.command_path} {pieces}\n\n")
        formatter.write(f"{self.get_short_help_str()}\n")
        flags = [one for one in self.get_params(ctx) if isinstance(one, click.Option)]
        keys = {one: "help.help" if "--help" in one.opts else one.help or "" for one in flags}
        rows = [((one.get_help_record(ctx) or "-")[0], _said(key)) for one, key in keys.items()]
        sections = {"help.flags": rows}
        if isinstance(self, click.Group):
            sections["help.commands"] = [(name, _said(f"help.{name}")) for name in self.list_commands(ctx)]
        for title, section in sections.items():
            width = max(len(name) for name, _ in section)
            formatter.write(f"\n{_said(title)}\n")
            formatter.write("".join(f"  {name:<{width}}  {text}\n" for name, text in section))


def explained(error: click.UsageError) -> InputError:
    """Click's complaint, in the reader's language."""
    see = Text("commands.see_help", command=error.ctx.command_path if error.ctx else "yoromeki")
    if isinstance(error, click.NoSuchOption):
        hint = suggestion(error.option_name, error.possibilities or ()) or see
        return refusal("commands.no_flag", None, hint, name=error.option_name)
    if isinstance(error, click.BadOptionUsage):
        return refusal("commands.flag_value", None, see, name=error.option_name)
    if isinstance(error, click.BadParameter) and error.param:
        is_flag = isinstance(error.param, click.Option)
        name = error.param.opts[-1] if is_flag else error.param.human_readable_name
        if isinstance(error, click.MissingParameter):
            return refusal("commands.missing", None, see, name=name)
        if isinstance(error.param.type, click.Choice):
            choices = quoted(map(str, error.param.type.choices), alternatives=True)
            return refusal("commands.bad_choice", None, see, name=name, choices=choices)
        return refusal("commands.bad_value", None, see, name=name, cause=error.message)
    if extra := re.fullmatch(r"Got unexpected extra arguments? \((.*)\)", error.message):
        return refusal("commands.extra", None, see, text=extra[1])
    return refusal("commands.usage", None, see, cause=error.message)


def usage_problem(key: str, name: str, known: Iterable[str]) -> InputError:
    hint = suggestion(name, known) or Text("commands.see_help", command="yoromeki")
    return refusal(key, None, hint, name=name)


def command(name: str, kind: type[Command] = Command) -> Callable[[Function], click.Command]:
    return lambda function: click.command(name, cls=kind)(language_option(function))


def language_option(function: Function) -> Function:
    choice = click.Choice(LANGUAGES, case_sensitive=False)
    return click.option("--lang", type=choice, expose_value=False, help="help.lang")(function)


def pieces(texts: Iterable[str], between: str = r"[,\s・]+") -> list[str]:
    """The items of a flag that may be given several times, each time with several."""
    return [piece for text in texts for piece in re.split(between, fold(text)) if piece]


def whole_number(text: str, flag: str) -> int:
    if not re.fullmatch(r"[-+]?[0-9]{1,18}", fold(text)):
        raise refusal("commands.not_a_number", name=flag, text=text)
    return int(fold(text))


def _settings(texts: Iterable[str]) -> dict[str, int]:
    settings: dict[str, int] = {}
    # A name may have a `・` in it, so one parts two settings only after a value.
    parted = (re.sub(r"(=\s*[-+]?[0-9]+\s*)・", r"\1,", fold(text)) for text in texts)
    for piece in pieces((re.sub(r"\s*=\s*", "=", text) for text in parted), r"[,\s]+"):
        name, equals, value = piece.partition("=")
        if not equals:
            raise refusal("commands.set_form", text=piece)
        if settings.setdefault(name, whole_number(value, name)) != whole_number(value, name):
            raise refusal("errors.set_twice", name=name)
    return settings


def chosen(use: Flags, settings: Flags) -> tuple[list[str], dict[str, int]]:
    names = (piece.strip(_WRAPPING) for text in use for piece in fold(text).split(","))
    return [*filter(None, names)], _settings(settings)


def choice_options(function: Function) -> Function:
    settings = click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="help.set")
    function = settings(function)
    return click.option("--use", multiple=True, metavar="A,B", help="help.use")(function)


def with_rules(function: Function) -> Function:
    """Adds RULES, `--use` and `--set`, and passes the loaded rules in their place."""

    @functools.wraps(function)
    def loading(rules: str, use: Flags, settings: Flags, **rest: Any) -> Any:
        return function(api.load(rules, *chosen(use, settings)), **rest)

    return click.argument("rules")(choice_options(loading))


def with_workers(function: Function) -> Function:
    """Passes an `executor`. It stands above `with_rules`, so that the workers start while the rules load."""

    @functools.wraps(function)
    def starting(**given: Any) -> Any:
        context = click.get_current_context()
        if (cores := context.obj) < 2 or given.get("recorded"):
            return function(executor=None, **given)
        from yoromeki.api.workers import Workers

        # `build` gives both parts away, and on two cores is quickest with a worker for each.
        with Workers(min(cores - (context.command.name != "build"), _WORKERS)) as executor:
            return function(executor=executor, **given)

    return starting


def seconds_in(context: click.Context, parameter: click.Parameter, text: str) -> float:
    """`inf` is no limit."""
    try:
        seconds = float(fold(text))
    except ValueError:
        seconds = math.nan
    if not seconds >= 0:
        raise refusal("commands.not_seconds", text=text)
    return seconds


timeout_option = click.option(
    "--timeout", default=str(api.DEFAULT_TIMEOUT), metavar="SECONDS", callback=seconds_in, help="help.timeout"
)
json_option = click.option("--json", "as_json", is_flag=True, help="help.json")
