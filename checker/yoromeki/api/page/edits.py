"""What the page's switches and forms do to the text."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from yoromeki.diagnostics import InputError
from yoromeki.messages import Series, Text
from yoromeki.model.choices import setting_value
from yoromeki.model.definitions import Definition, Key
from yoromeki.model.load import shipped
from yoromeki.model.titles import Name
from yoromeki.settle import forms, switching
from yoromeki.settle.causes import causes_in
from yoromeki.settle.draft import Draft
from yoromeki.settle.editing import Layout
from yoromeki.settle.tidying import adopted, still_implying, tidied, without_rule
from yoromeki.settle.writing import called
from yoromeki.spelling import fold
from yoromeki.syntax import tree

T = TypeVar("T")


class BadRequest(Exception):
    """The request is not one that the page makes."""


def field(request: object, name: str, kind: type[T]) -> T:
    value = request.get(name) if isinstance(request, Mapping) else None
    if not isinstance(value, kind) or (isinstance(value, bool) and kind is not bool):
        raise BadRequest(f"`{name}` must be of type {kind.__name__}")
    return value


def house_in(request: object) -> str:
    if (name := field(request, "house", str)) not in shipped():
        raise BadRequest("`house` must be the name of a shipped rule set")
    return name


def edited(draft: Draft, edit: Mapping[str, Any]) -> tuple[Draft, list[Text]]:
    """The new text, and what else had to change with it."""
    applied = _applied(draft, edit)
    after = tidied(adopted(draft, applied))
    notices = [*_switched_too(draft, after, edit.get("name")), *_moved(applied, after)]
    if edit["do"] == "remove" and (others := _only_in(draft, applied, edit["start"])):
        notices.insert(
            0, Text("web.removed_too", parts=Series(Text("settle.quoted", title=one) for one in others))
        )
    if edit["do"] == "remove" and (implying := still_implying(draft, edit["start"], after)) is not None:
        key = "web.still_implied" if implying else "web.still_given"
        notices.append(Text(key, rules=Series(map(called, implying))))
    return after, notices


def _applied(draft: Draft, edit: Mapping[str, Any]) -> Draft:
    match field(edit, "do", str):
        case "switch":
            return switching.switched(draft, field(edit, "name", str), on=field(edit, "on", bool))
        case "set":
            return switching.with_setting(draft, field(edit, "name", str), field(edit, "value", int))
        case "house":
            return switching.with_parent(draft, house_in(edit))
        case "title":
            return switching.with_title(draft, field(edit, "title", str))
        case "wins":
            present = [*map(str, field(edit, "with", list))]
            return forms.winning_rule(draft, field(edit, "title", str), field(edit, "card", str), present)
        case "ban":
            title, card = field(edit, "title", str), field(edit, "card", str)
            return forms.leading_ban(draft, title, card, field(edit, "trick", int))
        case "remove":
            return without_rule(draft, field(edit, "start", int))
    raise BadRequest("no such edit")


def _switched_too(before: Draft, after: Draft, meant: object) -> Iterator[Text]:
    """Under a new parent, only the file's own lines are worth telling of."""
    try:
        old, new = _switches(before), _switches(after)
    except InputError:
        return
    own = {item.name for draft in (before, after) for item in switching.items(draft)}
    changed: dict[str, list[Text]] = {"on": [], "off": []}
    for name, (one, _) in (old | new).items():
        is_told = meant is not None or not own.isdisjoint((one.name, fold(one.prose.title)))
        was, value = (switches[name][1] if name in switches else None for switches in (old, new))
        if one.name == meant or not is_told or (was or 0) == (value or 0):
            continue
        if one.key.kind == "setting" and value is not None:
            yield Text("web.also_set", name=called(one), value=value)
        else:
            changed["on" if value else "off"].append(called(one))
    yield from (Text(f"web.also_{how}", name=Series(names)) for how, names in changed.items() if names)


def _switches(draft: Draft) -> dict[tuple[str, str], tuple[Definition, int]]:
    model, choice = draft.model, draft.choice
    options = [(option, key in choice.options) for key, option in model.options.items()]
    settings = [(one, setting_value(model, choice, key)) for key, one in model.settings.items()]
    visible = (pair for pairs in (options, settings) for pair in pairs if model.is_visible(pair[0].key))
    return {(one.key.kind, one.name): (one, value) for one, value in visible}


def _moved(before: Draft, after: Draft) -> Iterator[Text]:
    for key, titles in (("set_aside", _only_in(before, after)), ("brought_back", _only_in(after, before))):
        if titles:
            yield Text(f"web.{key}", parts=Series(Text("settle.quoted", title=one) for one in titles))


def _only_in(draft: Draft, other: Draft, but: int = -1) -> list[object]:
    """What the statements that the other lacks are called."""
    rules: Mapping[str, Key] = {}
    with suppress(InputError):
        rules = draft.model.names["rule"]
    titles = Counter(_titles(draft, but)) - Counter(_titles(other))
    return [one._replace(key=rules.get(one.name)) if isinstance(one, Name) else one for one in titles]


def _titles(draft: Draft, but: int = -1) -> Iterator[object]:
    """An example that the page wrote is not named: the player knows it as part of a ruling."""
    for one in (one for one in Layout(draft).statements if one.start != but):
        if isinstance(one.what, tree.Example):
            yield from () if causes_in(draft.text, one.start) else [one.what.prose.title]
        elif not isinstance(one.what, tree.Use | tree.Set | tree.Drop):
            yield Name(one.what.name.text, one.what.prose)
