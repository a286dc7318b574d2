"""Which options are on, and what the settings are."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from operator import eq, ge, gt, le, lt, ne

from yoromeki.diagnostics import Problems, Span, refusal
from yoromeki.messages import Series, Text
from yoromeki.model.definitions import Assignment, Example, Key, Model, Need, Setting, by_key
from yoromeki.model.names import find, lookup
from yoromeki.spelling import fold

_COMPARISONS = {"==": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}
_MOST_WORDS = 10  # of one name among several


@dataclass(frozen=True)
class Choice:
    options: frozenset[Key]  # those that are on
    settings: Mapping[Key, int]  # given from outside the files, and stronger than their `set`
    open: tuple[Key, ...] = ()  # the options and settings left to the solver


def checked_setting(setting: Setting, value: int, span: Span | None) -> int:
    if not setting.low <= value <= setting.high:
        bounds = {"low": setting.low, "high": setting.high}
        raise refusal("errors.out_of_range", span, None, name=setting.name, value=value, **bounds)
    return value


def choose(model: Model, use: Iterable[str] = (), settings: Mapping[str, int] | None = None) -> Choice:
    """The files' own `use` and `set`, with these on top. Whether the needs are met is not yet asked."""
    problems = Problems()
    options = {key for key, on in _switched(model).items() if on}
    values = {}
    for name in use:
        with problems:
            options.update(_named_options(model, fold(name)))
    for name, value in (settings or {}).items():
        with problems:
            key = lookup(model.names, "setting", fold(name))
            values[key] = checked_setting(model.settings[key], value, None)
    brought = with_brought(model, options)
    for switch in model.switches:
        with problems:
            if switch.option in brought - options and not switch.on and not _switched(model)[switch.option]:
                bringers = (key for key, option in model.options.items() if switch.option in option.brings)
                bringer = next(key for key in bringers if key in brought)
                names = {"name": switch.option.name, "other": bringer.name}
                raise refusal("errors.brought_and_dropped", switch.span, None, **names)
    problems.finish()
    return Choice(brought, values)


def _named_options(model: Model, text: str) -> list[Key]:
    """A display name may hold spaces and dots. Otherwise they part one name from the next."""
    words, names = [*re.finditer(r"[^\s・·•]+", text)], []
    while words and not find(model.names, "option", text):
        runs = [text[words[0].start() : word.end()] for word in words[:_MOST_WORDS]]
        size = max((n for n, run in enumerate(runs) if find(model.names, "option", run)), default=0)
        if all(find(model.names, "option", word[0]) for word in words[: size + 1]):
            size = 0
        names.append(runs[size])
        words = words[size + 1 :]
    return [lookup(model.names, "option", name) for name in names or [text]]


def _switched(model: Model) -> dict[Key, bool]:
    return {switch.option: switch.on for switch in model.switches}


def with_brought(model: Model, options: Iterable[Key]) -> frozenset[Key]:
    pending, found = list(options), set()
    while pending:
        if (key := pending.pop()) not in found:
            found.add(key)
            pending += model.options[key].brings
    return frozenset(found)


def opened(model: Model, choice: Choice) -> Choice:
    """The same choice, with every option and varied setting that it does not fix left open."""
    fixed = {*choice.options, *_switched(model), *choice.settings}
    fixed |= {one.key for one in model.assignments if not one.option}
    varied = [key for key, setting in model.settings.items() if setting.varied]
    free = [key for key in (*model.options, *varied) if key not in fixed and model.is_visible(key)]
    return replace(choice, open=tuple(free))


def assignments_to(model: Model, choice: Choice, key: Key) -> list[Assignment]:
    """Each `set` that may be in force, the one outside any option last."""
    written = [one for one in model.assignments if one.key is key]
    if key in choice.settings:
        setting = model.settings[key]
        level, value = len(model.lineage), choice.settings[key]
        written.append(Assignment(key, setting.span, setting.prose, level, None, True, value))
    return sorted(by_key(written).get(key, []), key=lambda one: not one.option)


def base_value(model: Model, choice: Choice, key: Key) -> int:
    """The setting's value where no option sets it."""
    plain = [one.value for one in assignments_to(model, choice, key) if not one.option]
    return plain[0] if plain else model.settings[key].default


def setting_value(model: Model, choice: Choice, key: Key) -> int:
    by_options = [one.value for one in assignments_to(model, choice, key) if one.option in choice.options]
    return by_options[0] if by_options else base_value(model, choice, key)


def _is_met(model: Model, choice: Choice, need: Need) -> bool:
    if need.comparison:
        return bool(_COMPARISONS[need.comparison](setting_value(model, choice, need.key), need.value))
    return need.key in choice.options


def unmet_needs(model: Model, choice: Choice, option: Key) -> list[tuple[Need, ...]]:
    """Each holds alternatives."""
    needs = model.options[option].needs
    return [either for either in needs if not any(_is_met(model, choice, need) for need in either)]


def rivals(model: Model, option: Key) -> list[Key]:
    """The options that it excludes, or that exclude it."""
    own = model.options[option].excludes
    return [key for key, other in model.options.items() if key in own or option in other.excludes]


def validate(model: Model, choice: Choice, span: Span | None = None) -> Choice:
    """Refuses a choice in which an option lacks what it needs or meets what it excludes."""
    problems = Problems()
    used_at = {switch.option: switch.span for switch in model.switches if switch.on}
    for key in model.settings:
        for one in assignments_to(model, choice, key):
            with problems:
                checked_setting(model.settings[key], one.value, one.span)
    for key in (key for key in model.options if key in choice.options):
        option, place = model.options[key], span or used_at.get(key)
        for alternatives in unmet_needs(model, choice, key):
            with problems:
                needs = Series(map(need_text, alternatives), alternatives=True)
                help = _remedy(model, choice, alternatives[0], in_file=place is not None)
                raise refusal("errors.needs", place, help, name=key.name, needs=needs)
        for other in option.excludes:
            with problems:
                if other in choice.options:
                    where = place or used_at.get(other)
                    raise refusal("errors.excludes", where, name=key.name, other=other.name)
    problems.finish()
    return choice


def need_text(need: Need) -> str:
    return f"`{need.key.name} {need.comparison} {need.value}`" if need.comparison else f"`{need.key.name}`"


def _nearest_value(model: Model, choice: Choice, need: Need) -> int | None:
    setting, now = model.settings[need.key], base_value(model, choice, need.key)
    candidates = (need.value - 1, need.value, need.value + 1, setting.low, setting.high)
    meets = _COMPARISONS[need.comparison]
    fitting = [one for one in candidates if setting.low <= one <= setting.high and meets(one, need.value)]
    return min(fitting, key=lambda value: abs(value - now), default=None)


def _remedy(model: Model, choice: Choice, need: Need, *, in_file: bool) -> Text | None:
    if not need.comparison:
        return Text("words.add", line=f"use {need.key.name}" if in_file else f"--use {need.key.name}")
    value = _nearest_value(model, choice, need)
    if value is None:
        return None
    name = need.key.name
    return Text("words.add", line=f"set {name} = {value}" if in_file else f"--set {name}={value}")


def with_needs(model: Model, choice: Choice, options: Iterable[Key]) -> Choice:
    """The choice with these options on, and the first way of meeting each of their needs."""
    choice = replace(choice, options=with_brought(model, [*choice.options, *options]))
    given = set(choice.settings)
    for _ in range(len(model.options) + len(model.settings) + 1):
        on = [key for key in model.options if key in choice.options]
        unmet = [alternatives[0] for key in on for alternatives in unmet_needs(model, choice, key)]
        for need in unmet:
            if not need.comparison:
                choice = replace(choice, options=with_brought(model, [*choice.options, need.key]))
            elif need.key not in given and (value := _nearest_value(model, choice, need)) is not None:
                choice = replace(choice, settings={**choice.settings, need.key: value})
        if not unmet:
            break
    return choice


def example_choice(model: Model, example: Example) -> Choice:
    own = Choice(choose(model).options, {one.key: one.value for one in example.assignments})
    named = [*example.use, *([example.option] if example.option else [])]
    return validate(model, with_needs(model, own, named), example.span)
