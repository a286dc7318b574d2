"""Switches options, changes settings and changes the parent, in the file's own text."""

from collections.abc import Iterable
from dataclasses import replace

from yoromeki.model import choices
from yoromeki.model.choices import Choice
from yoromeki.model.definitions import Key, Model
from yoromeki.model.names import lookup
from yoromeki.settle.draft import Draft
from yoromeki.settle.editing import Layout, Statement
from yoromeki.settle.writing import string
from yoromeki.spelling import fold
from yoromeki.syntax import tree


def switched(draft: Draft, name: str, *, on: bool) -> Draft:
    """What the option needs comes on with it. What cannot be played with the result goes off."""
    model = draft.model
    key, now = lookup(model.names, "option", fold(name)), choices.choose(model)
    if not on:
        return _written(draft, _without(model, now, [key]))
    wanted = choices.with_needs(model, now, [key])
    ousted = [rival for one in wanted.options - now.options for rival in choices.rivals(model, one)]
    return _written(draft, _without(model, wanted, ousted))


def with_setting(draft: Draft, name: str, value: int) -> Draft:
    return _written(draft, _without(draft.model, choices.choose(draft.model, (), {name: value}), []))


def with_parent(draft: Draft, name: str) -> Draft:
    header = Layout(draft).file.header
    if header.parent:
        return draft.spliced(header.parent.span.start, header.parent.span.end, name)
    return draft.spliced(header.span.end, header.span.end, f" extends {name}")


def with_title(draft: Draft, title: str) -> Draft:
    header = Layout(draft).file.header.span
    return draft.spliced(header.start, header.end, f"ruleset {string(title)}")


def _without(model: Model, choice: Choice, options: Iterable[Key]) -> Choice:
    """With these off, and every option that cannot do without them."""
    choice = replace(choice, options=choice.options - set(options))

    lacking = [
        key
        for key in choice.options
        if not choice.options.issuperset(model.options[key].brings) or choices.unmet_needs(model, choice, key)
    ]
    return _without(model, choice, lacking) if lacking else choice


def _written(draft: Draft, wanted: Choice) -> Draft:
    model = draft.model
    now = choices.choose(model).options
    inherited = choices.choose(model.parent).options if model.parent else frozenset()
    for key in (key for key in model.options if (key in now) != (key in wanted.options)):
        while mention := _mention(draft, model, key):
            draft = Layout(draft).without_item(mention[0], mention[0].items[mention[1]][1])
        if (key in inherited) != (key in wanted.options):
            draft = Layout(draft).with_line(f"{'drop option' if key in inherited else 'use'} {key.name}")
    for key, value in wanted.settings.items():
        mention = _mention(draft, model, key)
        if mention and isinstance(mention[0].what, tree.Set):
            number = mention[0].what.assignments[mention[1]][1].span
            draft = draft.spliced(number.start, number.end, str(value))
        else:
            draft = Layout(draft).with_line(f"set {key.name} = {value}")
    return draft


def _mention(draft: Draft, model: Model, key: Key) -> tuple[Statement, int] | None:
    """A statement that switches or sets this, under either of its names, and which of its items does."""
    for statement in Layout(draft).statements:
        kind = "setting" if isinstance(statement.what, tree.Set) else "option"
        for index, (name, _) in enumerate(statement.items):
            if lookup(model.names, kind, name.text) is key:
                return statement, index
    return None
