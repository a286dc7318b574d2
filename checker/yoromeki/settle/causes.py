"""The choices that a written statement belongs to. A comment on its first line lists them."""

import re
from collections.abc import Iterable, Iterator

from yoromeki import cards
from yoromeki.messages import catalogue
from yoromeki.model.definitions import Definition, Model, Rule
from yoromeki.model.load import load_shipped, shipped, shipped_name
from yoromeki.settle.draft import Draft

GUESS = catalogue("interview")["guess"]  # by language. It is no cause, but a mark: nobody has said so.
_LEAD = "# goes with: "
_LISTED = re.compile(rf'[^\n]*?{_LEAD}([^"\n]*)(?:\n|\Z)')


def marked(statement: str, causes: Iterable[str]) -> str:
    head, end, rest = statement.partition("\n")
    listed = ", ".join(dict.fromkeys(causes))
    return f"{head}  {_LEAD}{listed}{end}{rest}" if listed else statement


def is_guess(text: str, start: int) -> bool:
    return not {*GUESS.values()}.isdisjoint(causes_in(text, start))


def as_guess(text: str, start: int, language: str) -> str:
    """With the mark on each ruling from there on."""
    return text[:start] + re.sub(rf"(?m)^(?!example ).*{_LEAD}.*", rf"\g<0>, {GUESS[language]}", text[start:])


def causes_in(text: str, start: int = 0) -> list[str]:
    """Of the statement that starts there. None, unless the product wrote it."""
    found = _LISTED.match(text, start)
    return [one.strip() for one in found[1].split(",")] if found else []


def causes_of(
    draft: Draft, involved: Iterable[Definition], shown: int = 0, *, copied: bool = False
) -> Iterator[str]:
    """For a ruling on these definitions, with these cards shown. It may have `copied` their claims."""
    model = draft.model
    if parent := shipped_name(model.parent):
        yield f"extends {parent}"
    for one in involved:
        yield from (f"use {option.name}" for option in (one.key.option, one.option) if option)
        if isinstance(one, Rule) and one.span.source is draft.source and not one.option:
            yield f"rule {one.name}"
        others = model.versions.get(one.key, ()) if copied else ()
        unused = (other.option for other in others if other.option and other.replaces)
        yield from (f"drop option {key.name}" for key in unused if key not in draft.choice.options)
    if jokers := (shown & cards.JOKERS).bit_count():
        yield f"card {cards.JOKER_CODES[jokers - 1]}"


def holds(draft: Draft, cause: str) -> bool:
    """One that is not understood does."""
    model, shape = draft.model, draft.system.state.shape
    kind, _, name = cause.rpartition(" ")
    match kind:
        case "use" | "drop option":
            return (model.names["option"].get(name) in draft.choice.options) == (kind == "use")
        case "rule":
            return any(one.name == name and one.span.source is draft.source for one in model.rules)
        case "card":
            return bool((cards.parse_card(name) or 0) & shape.deck.value)
        case "players":
            return name == str(shape.players)
        case "cards" if name.isdecimal():
            return int(name[:9]) <= shape.players
        case "trick" if name.isdecimal():
            return int(name[:9]) <= shape.hand_size
        case "extends" if name in shipped() and model.parent:
            # A house with no rule that the first one lacks leaves the same things open.
            return _plain_rules(model.parent) <= _plain_rules(load_shipped(name).model)
    return True


def _plain_rules(model: Model) -> set[tuple[str, int]]:
    shipped_rules = (one for one in model.rules if one.span.source.shipped and not one.option)
    return {(one.span.source.name, one.span.start) for one in shipped_rules}
