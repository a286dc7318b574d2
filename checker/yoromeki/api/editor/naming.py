"""Which definition a word means."""

from collections.abc import Iterator

from yoromeki.model.choices import Choice
from yoromeki.model.definitions import Definition, Key, Model
from yoromeki.model.names import NAMESPACES, find
from yoromeki.model.vocabulary import FUNCTIONS
from yoromeki.spelling import fold
from yoromeki.syntax.context import Words

IN_EXPRESSIONS = ("value", "setting", "declaration")


def namespaces_at(words: Words, index: int) -> tuple[str, ...]:
    if words.text(index - 1) == "(" and (function := FUNCTIONS.get(words.text(index - 2))):
        first = function.parameters[0]
        return (first,) if first in NAMESPACES else IN_EXPRESSIONS
    if not (role := words.role(index)):
        return IN_EXPRESSIONS
    return ("option", "setting") if role == "need" else (role,) * (role in NAMESPACES)


def key_at(model: Model, words: Words, index: int) -> Key | None:
    spaces, text = namespaces_at(words, index), words.text(index)
    if words.is_string(index) and words.role(index):
        text = text[1:-1]
    elif not words.is_name(index) or words.text(index + 1) == "(":
        return None
    if spaces == IN_EXPRESSIONS and text == "jokers":  # bare, it is the cards
        spaces = ("value",)
    found = (find(model.names, space, fold(text)) for space in spaces)
    return max(filter(None, found), key=lambda key: key.level, default=None)


def definitions(model: Model) -> Iterator[Definition]:
    yield from (*model.rules, *model.lets, *model.settings.values(), *model.options.values())
    yield from (*model.questions, *model.declarations, *model.promises)


def versions(model: Model, choice: Choice, key: Key) -> list[Definition]:
    """The one in force first, and then those that it replaces."""
    stated = [one for one in definitions(model) if one.key is key]
    live = [one for one in stated if not (one.replaces and one.option and one.option not in choice.options)]
    return sorted(live, key=lambda one: (one.replaces, one.level, bool(one.option)), reverse=True)
