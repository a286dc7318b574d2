"""Switches options, changes settings and changes the parent, in the file's own text.

A line that the change leaves no room for goes to rest, and comes back when there is room again. A line that
was only brought along goes when nothing needs it.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from yoromeki.diagnostics import InputError
from yoromeki.model import choices
from yoromeki.model.choices import Choice
from yoromeki.model.definitions import Key, Model
from yoromeki.model.names import find, lookup
from yoromeki.settle.causes import GUESS
from yoromeki.settle.draft import Draft
from yoromeki.settle.editing import Layout, Statement, cut
from yoromeki.settle.resting import at_rest, rested, resting, woken
from yoromeki.settle.tidying import loadable
from yoromeki.settle.writing import string
from yoromeki.spelling import fold, lined, without_comments
from yoromeki.syntax import tree

_BROUGHT = "brought along"
_REMARK = re.compile(rf"""[^\S\n]*# ({"|".join((_BROUGHT, *GUESS.values()))})$""", re.MULTILINE)


class Item(NamedTuple):
    """One name in a `use`, a `drop option` or a `set`."""

    verb: str
    name: str
    value: int = 0
    remark: str = ""  # the product's own comment on its line
    start: int = -1  # of its name, or of its line if that is at rest; -1 if it is yet to be written
    is_resting: bool = False

    @property
    def is_guess(self) -> bool:
        return self.remark in GUESS.values()

    @property
    def line(self) -> str:
        line = f"{self.verb} {self.name}" + f" = {self.value}" * (self.verb == "set")
        return line + f"  # {self.remark}" * bool(self.remark)

    def key(self, model: Model) -> Key | None:
        return find(model.names, "setting" if self.verb == "set" else "option", self.name)


def items(draft: Draft) -> list[Item]:
    found: list[Item] = []
    text = lined(draft.text)
    for statement in Layout(draft).statements:
        remark = _REMARK.match(text, statement.end) if len(statement.items) == 1 else None
        found += _items_of(statement.what, remark)
    for one in resting(draft):
        said = [*_items_of(one.what, _REMARK.search(one.text))]
        found += [item._replace(start=one.start, is_resting=True) for item in said if len(said) == 1]
    return sorted(found, key=lambda one: one.start)


def _items_of(what: tree.Member | tree.Option, remark: re.Match[str] | None) -> Iterator[Item]:
    verb = "set" if isinstance(what, tree.Set) else "use" if isinstance(what, tree.Use) else "drop option"
    for index, (name, _) in enumerate(Statement(what, 0, 0).items):
        given = what.assignments[index][1] if isinstance(what, tree.Set) else None
        value = given.value if isinstance(given, tree.Number) else 0
        yield Item(verb, name.text, value, remark[1] if remark else "", name.span.start)


def switched(draft: Draft, name: str, *, on: bool) -> Draft:
    """What the option needs comes on with it. What cannot be played with the result goes off."""
    model = draft.model
    key, now = lookup(model.names, "option", fold(name)), choices.choose(model)
    wanted = choices.with_needs(model, now, [key]) if on else now
    rivals = (rival for one in wanted.options - now.options for rival in choices.rivals(model, one))
    return _chosen(draft, key, _without(model, wanted, rivals if on else [key]))


def with_setting(draft: Draft, name: str, value: int) -> Draft:
    wanted = choices.choose(draft.model, (), {name: value})
    return _chosen(draft, next(iter(wanted.settings)), _without(draft.model, wanted, []))


def with_parent(draft: Draft, name: str) -> Draft:
    header = Layout(draft).file.header
    if header.parent:
        draft = draft.spliced(header.parent.span.start, header.parent.span.end, name)
    else:
        draft = draft.spliced(header.span.end, header.span.end, f" extends {name}")
    model, lines = _bare(draft), items(draft)
    return _written(draft, model, lines, _fitting(model, [], lines), [])


def with_title(draft: Draft, title: str) -> Draft:
    """Of two titles, the one in the reader's language."""
    span, prose, _, japanese = Layout(draft).file.header
    titles = (prose.title, title) if draft.language == "ja" else (title, japanese)
    written = " ".join(map(string, titles if japanese else [title]))
    return draft.spliced(span.start, span.end, f"ruleset {written}")


def _without(model: Model, choice: Choice, options: Iterable[Key]) -> Choice:
    """With these off, and every option that cannot do without them."""
    choice = replace(choice, options=choice.options - set(options))
    lacking = [
        key
        for key in choice.options
        if not choice.options.issuperset(model.options[key].brings) or choices.unmet_needs(model, choice, key)
    ]
    return _without(model, choice, lacking) if lacking else choice


def _bare(draft: Draft) -> Model:
    """The file's model as it would be with no switch of its own."""
    for statement in reversed(Layout(draft).statements):
        draft = draft.spliced(*statement[1:]) if statement.items else draft
    return loadable(draft, wholly=False).model


def _chosen(draft: Draft, meant: Key, wanted: Choice) -> Draft:
    """`meant` is what the player changed, and the rest of `wanted` follows from it."""
    own, model, lines = draft.model, _bare(draft), items(draft)
    changes = _changes(draft, model, meant, wanted)
    new = [one._replace(remark=_BROUGHT * (key is not meant)) for key, one in changes.items() if one]
    # What is brought along only hides a line that says otherwise.
    hidden = [one for one in lines if one.verb != "use" and one.key(own) is not meant]
    rest = [one for one in lines if one.key(own) not in changes or one in hidden]
    awake = (one for one in rest if not one.is_resting and one.key(own) not in changes)
    staying = [*new, *(one for one in awake if one.verb != "use" or one.key(own) in wanted.options)]
    kept = _fitting(model, staying, rest)
    if meant in wanted.options and any(one.remark and one.verb != "drop option" for one in new):
        # What is only brought along must not wake an option, which would then hold on to it.
        rest, kept = [one for one in rest if not (one.is_resting and one in kept)], staying
    while spare := next((one for one in staying if _is_spare(model, one, kept, rest)), None):
        rest, staying = ([one for one in some if one is not spare] for some in (rest, staying))
        kept = _fitting(model, staying, rest)
    return _written(draft, model, lines, kept, [one for one in lines if one not in rest])


def _changes(draft: Draft, bare: Model, meant: Key, wanted: Choice) -> dict[Key, Item | None]:
    """The line that each option or setting is to have in place of its own. None where it needs no line."""
    model, inherited = draft.model, choices.choose(bare)
    usual, now = {key.name for key in inherited.options}, choices.choose(model).options
    named = {one.option for one in model.switches}
    implied = {other for key in wanted.options for other in model.options[key].brings}
    changes: dict[Key, Item | None] = {}
    for key, option in model.options.items():
        is_on = key in wanted.options
        if key is not meant and is_on == (key in now) and (not is_on or key in named):
            continue
        if is_on != (key.name in usual) and (key is meant or key not in implied):
            changes[key] = Item("use" if is_on else "drop option", key.name)
        elif key is meant or is_on or meant in choices.with_brought(model, option.brings):
            changes[key] = None
    for key, value in wanted.settings.items():
        is_usual = value == choices.base_value(bare, inherited, bare.names["setting"][key.name])
        changes[key] = None if is_usual and key is meant else Item("set", key.name, value)
    return changes


def _choice(model: Model, some: Sequence[Item]) -> Choice | None:
    """None if these lines cannot stand in one file."""
    said = {one.key(model): one for one in some}
    if None in said or any(one[:3:2] != said[one.key(model)][:3:2] for one in some):
        return None
    if sum(one.verb == "set" for one in some) > sum(one.verb == "set" for one in said.values()):
        return None
    used, dropped = (
        {key for key in said if key and said[key].verb == verb} for verb in ("use", "drop option")
    )
    inherited = {one.option: one.on for one in model.switches}
    on = choices.with_brought(model, {key for key in inherited if inherited[key]} - dropped | used)
    off = dropped | {key for key in inherited if not inherited[key]} - used
    with suppress(InputError):
        choice = Choice(on, {key: one.value for key, one in said.items() if key and one.verb == "set"})
        return choices.validate(model, choice) if on.isdisjoint(off) else None
    return None


def _fitting(model: Model, first: Sequence[Item], others: Sequence[Item]) -> list[Item]:
    """The first, with as many of the others as go with them."""
    kept = [*first]
    while more := _room_for(model, kept, [one for one in others if one not in kept]):
        kept += more
    return kept


def _room_for(model: Model, kept: list[Item], left: list[Item]) -> list[Item]:
    """All together first, since they may need one another. Of rivals, the later was chosen last."""
    return next(
        (some for some in (left, *([one] for one in left[::-1])) if _choice(model, [*kept, *some])), []
    )


def _is_spare(model: Model, item: Item, kept: Sequence[Item], lines: Sequence[Item]) -> bool:
    """It was brought along, and no option needs it, not even one that is at rest."""
    if item.remark != _BROUGHT:
        return False
    waiting = [one.key(model) for one in lines if one.verb == "use" and one not in kept]
    needs = {need.key for key in waiting if key for either in model.options[key].needs for need in either}
    if None in waiting or item.key(model) in needs:
        return False
    others = [one for one in kept if one is not item]
    hidden = [
        one for one in lines if one.verb == "set" and one not in kept and one.key(model) is item.key(model)
    ]
    return bool(_choice(model, [*others, *hidden[-1:]]))


def _written(draft: Draft, model: Model, lines: list[Item], kept: list[Item], gone: list[Item]) -> Draft:
    """From the end of the text to its start, so that the places hold."""
    new = [one for one in kept if one.start < 0]
    parted: list[str] = []
    for item in sorted(lines, key=lambda one: -one.start):
        layout = Layout(draft)
        successor = next((one for one in new if item in gone and one.key(model) is item.key(model)), None)
        if item.is_resting:
            line = next(one for one in resting(draft) if one.start == item.start)
            draft = (
                cut(draft, line.start, line.end)
                if item in gone
                else woken(draft, line)
                if item in kept
                else draft
            )
        elif item not in kept and (statement := layout.at(item.start)):
            span = next(span for name, span in statement.items if name.span.start == item.start)
            if item not in gone and len(statement.items) == 1:
                draft = rested(draft, statement.start, statement.end)
                continue
            remark = _REMARK.match(lined(draft.text), statement.end) if len(statement.items) == 1 else None
            if remark:
                layout = Layout(draft := draft.spliced(*remark.span()))
            if successor and isinstance(statement.what, tree.Set) and not successor.remark:
                number = next(
                    value for name, value in statement.what.assignments if name.span.start == item.start
                )
                draft = draft.spliced(number.span.start, number.span.end, str(successor.value))
                new.remove(successor)
            else:
                draft = layout.without_item(statement, span)
                parted[:0] = [] if item in gone else [at_rest(f"{item.verb} {without_comments(span.text)}")]
    for text in (*parted, *(one.line for one in new)):
        # After those at rest too, since the later of two rivals wins.
        ends = [one.end for one in resting(draft) if Statement(*one[:3]).items]
        draft = Layout(draft).with_line(text, max(ends, default=0))
    return draft
