"""What the word under the cursor means, and where that is written."""

from collections.abc import Iterator
from contextlib import suppress

from yoromeki.api.editor.buffer import Buffer
from yoromeki.api.editor.naming import definitions, key_at, versions
from yoromeki.api.editor.places import Place
from yoromeki.diagnostics import InputError
from yoromeki.flow.system import System
from yoromeki.limits import deep
from yoromeki.messages import Text
from yoromeki.model.choices import Choice, choose, with_needs
from yoromeki.model.definitions import Definition, Model, Option
from yoromeki.model.expressions import described
from yoromeki.model.load import Loaded
from yoromeki.model.titles import title_of
from yoromeki.model.vocabulary import FUNCTIONS, VALUES
from yoromeki.reading import Reader


def _choice(model: Model) -> Choice:
    try:
        return choose(model)
    except InputError:
        return Choice(frozenset(), {})


def _stated_at(buffer: Buffer, model: Model, index: int) -> Definition | None:
    """The definition whose own name this word is."""
    starts = [span.start for span in buffer.words.spans[index : index + 1]]
    own = (one for one in definitions(model) if one.span.source is model.source)
    return next((one for one in own if one.span.start in starts), None)


def _meant(buffer: Buffer, model: Model, index: int) -> list[Definition]:
    key = key_at(model, buffer.words, index)
    return versions(model, _choice(model), key) if key else []


@deep()
def definition(buffer: Buffer, offset: int) -> Place | None:
    """From the name of a replacement, it leads to what is replaced."""
    if (index := buffer.words.at(offset)) is None or not buffer.usable:
        return None
    model = buffer.usable.model
    if buffer.words.role(index) == "parent" and model.parent:
        return buffer.place(model.parent.span)
    here = _stated_at(buffer, model, index)
    found = next((one for one in _meant(buffer, model, index) if one is not here), here)
    return buffer.place(found.span) if found else None


@deep()
def hover(buffer: Buffer, offset: int, language: str) -> tuple[Place, list[str]] | None:
    """A heading and its paragraphs. On a word that names nothing, they are about the statement round it."""
    words = buffer.words
    if (index := words.at(offset)) is None or not buffer.usable:
        return None
    model, place, text = buffer.usable.model, buffer.place(words.spans[index]), words.text(index)
    if words.role(index) == "parent" and model.parent:
        return place, [*filter(None, (model.parent.name.say(language), model.parent.prose.say(language)))]
    one = _stated_at(buffer, model, index) or next(iter(_meant(buffer, model, index)), None)
    built_in = (FUNCTIONS if words.text(index + 1) == "(" else VALUES).get(text)
    if not one and built_in and not words.role(index):
        return place, [text, Text("editor.built_in", kind=described(built_in.type)).say(language)]
    one = one or _stated_at(buffer, model, words.keyword_of(index) + 1)
    return (place, [*filter(None, _about(buffer.usable, one, language))]) if one else None


def _about(loaded: Loaded, one: Definition, language: str) -> Iterator[str]:
    kind, title = Text(f"words.{one.key.kind}"), title_of(one)
    yield Text("editor.heading", title=title, kind=kind, name=one.name).say(language)
    model, option = loaded.model, one.option or one.key.option
    choice = _choice(model)
    with suppress(InputError):  # which the file's errors tell of
        needed = [one.key] if isinstance(one, Option) else [option] if option else []
        reader = Reader(System(loaded, with_needs(model, choice, needed)))
        yield (reader.sentence if isinstance(one, Option) else reader.authors)(one).say(language)
        if reading := reader.ranked_reading(one).say(language):
            yield Text("editor.reading", reading=reading).say(language)
    if option and option not in choice.options:
        yield Text("editor.is_off", name=option.name).say(language)
    yield str(one.span)
