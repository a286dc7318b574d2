"""Lists of the shipped rule sets, and of one set's options and settings."""

from collections.abc import Iterator

from yoromeki import cards
from yoromeki.files import read_source
from yoromeki.flow.system import System
from yoromeki.messages import Series, Text, quoted
from yoromeki.model.choices import Choice, need_text, rivals, setting_value
from yoromeki.model.definitions import Model, Option, Setting, Title
from yoromeki.model.load import Loaded, shipped
from yoromeki.model.outline import choosable, group_of, option_prose, parts_of
from yoromeki.model.vocabulary import GROUPS
from yoromeki.reading import Reader, Said
from yoromeki.report.page import Line
from yoromeki.spelling import fold, in_katakana
from yoromeki.syntax.parser import parse
from yoromeki.syntax.tree import Prose


def _plain(text: str) -> str:
    return in_katakana(fold(text)).replace("_", " ").replace("-", " ")


def matches(search: str, *texts: str) -> bool:
    """Every word is somewhere in the texts, in either kana. A card matches its sign too."""
    haystack = _plain(" ".join(texts))

    def spellings(word: str) -> list[str]:
        card = cards.parse_card(word)
        return [word, cards.show_card(card)] if card else [word]

    return all(any(_plain(one) in haystack for one in spellings(word)) for word in fold(search).split())


def rule_set_lines(search: str = "") -> Iterator[Line]:
    for name, path in shipped().items():
        _, prose, _, japanese = parse(read_source(path, path.name, shipped=True)).header
        if matches(search, name, japanese, *prose.texts):
            yield Line(name, tone="heading")
            yield Line(Title(prose.title, japanese), 2)
            yield Line(prose, 2)
    yield Line()
    yield Line(Text("commands.list_more"), tone="quiet")


def option_lines(loaded: Loaded, choice: Choice, search: str = "") -> Iterator[Line]:
    model, reader = loaded.model, Reader(System(loaded, choice))
    entries = [one for one in choosable(model) if matches(search, *_searchable(model, one))]
    yield Line(model.name, tone="heading")
    for group in GROUPS:
        if here := [one for one in entries if group_of(loaded, one) == group]:
            yield Line()
            yield Line(Text(f"words.group_{group}"), tone="heading")
            for one in here:
                yield from (
                    _setting(reader, choice, one)
                    if isinstance(one, Setting)
                    else _option(reader, choice, one)
                )
    if not entries:
        yield Line(Text("commands.no_match" if search else "commands.no_options", search=search))


def _searchable(model: Model, entry: Setting | Option) -> list[str]:
    if isinstance(entry, Setting):
        return [entry.name, *entry.prose.texts]
    parts = parts_of(model, entry.key)
    subjects = [part.claim.subject.span.text for part in model.rules if part in parts and part.claim.subject]
    sentences = (text for part in parts for text in part.prose.texts)
    return [entry.name, *option_prose(model, entry).texts, *sentences, *subjects]


def _heading(name: str, prose: Prose) -> str:
    return f"{name}  {prose.title}".rstrip()


def _details(sentence: Said, prose: Prose) -> Iterator[Line]:
    if sentence.say("en"):
        yield Line(sentence, 6)
    if prose.source:
        yield Line(Text("commands.source", source=prose.source), 6, "quiet")


def _setting(reader: Reader, choice: Choice, setting: Setting) -> Iterator[Line]:
    model = reader.model
    value, name = setting_value(model, choice, setting.key), _heading(setting.name, setting.prose)
    words = Text("commands.setting", name=name, value=value, low=setting.low, high=setting.high)
    yield Line(words, 2, "good")
    yield from _details(reader.sentence(setting), setting.prose)


def _option(reader: Reader, choice: Choice, option: Option) -> Iterator[Line]:
    model = reader.model
    prose = option_prose(model, option)
    yield Line(f"[{'x' if option.key in choice.options else ' '}] {_heading(option.name, prose)}", 2, "good")
    yield from _details(reader.sentence(option), prose)
    if option.needs:
        needs = Series(Series(map(need_text, either), alternatives=True) for either in option.needs)
        yield Line(Text("commands.requires", needs=needs), 6, "quiet")
    if excluded := [key.name for key in rivals(model, option.key)]:
        yield Line(Text("commands.excludes", names=quoted(excluded)), 6, "quiet")
