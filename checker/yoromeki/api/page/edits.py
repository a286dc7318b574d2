"""What the page's switches and forms do to the text."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from yoromeki.messages import Series, Text
from yoromeki.model.choices import setting_value
from yoromeki.model.definitions import Definition
from yoromeki.model.load import shipped
from yoromeki.settle import forms, switching
from yoromeki.settle.draft import Draft
from yoromeki.settle.editing import mended, without_rule
from yoromeki.settle.writing import called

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
    after, gone = mended(_applied(draft, edit))
    notices = [] if edit["do"] == "house" else [*_side_effects(draft, after, edit.get("name"))]
    return after, notices + ([Text("web.set_aside", parts=Series(gone, plain=True))] if gone else [])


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


def _side_effects(before: Draft, after: Draft, meant: object) -> Iterator[Text]:
    old = {(one.key.kind, one.name): value for one, value in _switches(before)}
    for one, value in _switches(after):
        if one.name != meant and old.get((one.key.kind, one.name)) != value:
            how = "set" if one.key.kind == "setting" else "on" if value else "off"
            yield Text(f"web.also_{how}", name=called(one), value=value)


def _switches(draft: Draft) -> list[tuple[Definition, int]]:
    model, choice = draft.model, draft.choice
    options = [(option, key in choice.options) for key, option in model.options.items()]
    settings = [(one, setting_value(model, choice, key)) for key, one in model.settings.items()]
    return [pair for pairs in (options, settings) for pair in pairs if model.is_visible(pair[0].key)]
