"""The words that may be typed at the cursor."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from yoromeki.api.editor.buffer import Buffer
from yoromeki.api.editor.naming import IN_EXPRESSIONS, definitions, namespaces_at
from yoromeki.api.editor.places import Place
from yoromeki.diagnostics import Source
from yoromeki.files import neighbours
from yoromeki.limits import deep
from yoromeki.model import vocabulary
from yoromeki.model.definitions import Model
from yoromeki.model.expressions import described
from yoromeki.model.load import SUFFIX, shipped
from yoromeki.model.names import find
from yoromeki.model.titles import title_of
from yoromeki.spelling import fold, is_japanese
from yoromeki.syntax.context import Words


class Completion(NamedTuple):
    text: str
    kind: str  # keyword, parent, function, built_in, or a kind of definition
    detail: str = ""


@deep()
def completions(buffer: Buffer, offset: int, language: str) -> tuple[Place, list[Completion]]:
    """With the start of a word that each would replace."""
    words = buffer.words
    index, start = words.count_before(offset), offset
    if words.is_word(index - 1) and offset <= words.spans[index - 1].end:
        index, start = index - 1, words.spans[index - 1].start
    place = Place(None, buffer.text, start, offset)
    if words.is_in_prose(offset):
        return place, []
    reserved, takes_name = words.fitting(index)
    found = [*_names(buffer, index, language)] if takes_name else []
    found += (Completion(word, "keyword") for word in reserved)
    return place, [*{one.text: one for one in reversed(found)}.values()][::-1]


def _names(buffer: Buffer, index: int, language: str) -> Iterator[Completion]:
    role, spaces = buffer.words.role(index), namespaces_at(buffer.words, index)
    if role == "parent":
        beside = [Path(one) for one in neighbours(buffer.path.with_suffix(SUFFIX))] if buffer.path else []
        stems = [one.stem for one in beside if one.suffix == SUFFIX and one != buffer.path]
        yield from (Completion(one if _is_a_name(one) else f'"{one}"', "parent") for one in sorted(stems))
        yield from (Completion(one, "parent") for one in shipped())
    if role == "verb":
        yield from (Completion(verb, "keyword") for verb in vocabulary.VERBS)
    if buffer.usable:
        # A rule's name may start a claim, or stand before `applies`.
        for space in (*spaces, "rule") if spaces == IN_EXPRESSIONS else spaces:
            yield from _defined(buffer.usable.model, space, language)
    if spaces == IN_EXPRESSIONS:
        for kind, table in (("built_in", vocabulary.VALUES), ("function", vocabulary.FUNCTIONS)):
            yield from (
                Completion(name, kind, described(one.type).say(language)) for name, one in table.items()
            )
        is_example = buffer.words.text(buffer.words.keyword_of(index - 1)) == "example"
        others = (*vocabulary.CONSTANTS, *vocabulary.QUESTIONS, *(vocabulary.GIVENS if is_example else ()))
        yield from (Completion(name, "built_in") for name in others)


def _defined(model: Model, space: str, language: str) -> Iterator[Completion]:
    """By name, and by a Japanese display name that can be typed as one."""
    stated = {one.key: one for one in definitions(model)}
    for name, key in model.names[space].items():
        one = stated.get(key)
        yield Completion(name, key.kind, title_of(one).say(language) if one else "")
        title = one.prose.title if one else ""
        if is_japanese(title) and find(model.names, space, fold(title)) is key and _is_a_name(title):
            yield Completion(title, key.kind, name)


def _is_a_name(text: str) -> bool:
    words = Words(Source("", text))
    return words.is_name(0) and words.spans[0].text == text
