"""A rule file's text while it is being edited."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from yoromeki import cards
from yoromeki.diagnostics import Source
from yoromeki.fences import end_inside
from yoromeki.flow.system import System
from yoromeki.messages import Text
from yoromeki.model import choices
from yoromeki.model.definitions import Model
from yoromeki.model.load import Loaded, Parents, load_source
from yoromeki.reading import Reader
from yoromeki.runtime.examples import Failure, run_examples

_SIGN = re.compile(f"([{''.join(cards.SUIT_SIGNS)}])({'|'.join(cards.RANKS)})?")


@dataclass(frozen=True)
class Draft:
    """Nothing is read until it is asked for, and then a fault in the text raises `InputError`."""

    text: str
    source_of: Callable[[str], Source]  # names the file, and so says where its parents are
    language: str = "en"
    encoding: str = "utf-8"
    use: tuple[str, ...] = ()
    settings: Mapping[str, int] = field(default_factory=dict)
    parents: Parents | None = None

    @cached_property
    def source(self) -> Source:
        return self.source_of(self.text)

    @cached_property
    def loaded(self) -> Loaded:
        return load_source(self.source, self.parents)

    @property
    def model(self) -> Model:
        return self.loaded.model

    @cached_property
    def choice(self) -> choices.Choice:
        return choices.choose(self.model, self.use, self.settings)

    @cached_property
    def system(self) -> System:
        return System(self.loaded, choices.validate(self.model, self.choice))

    @cached_property
    def reader(self) -> Reader:
        return Reader(System(self.loaded, self.choice))

    @cached_property
    def failures(self) -> list[Failure]:
        return run_examples(self.loaded)[1]

    @property
    def body(self) -> str:
        """The text up to where statements are added."""
        return self.text[: end_inside(self.text)]

    def spliced(self, start: int, end: int, text: str = "") -> "Draft":
        return replace(self, text=self.text[:start] + self._spelt(text) + self.text[end:])

    def adding(self, *statements: str) -> "Draft":
        """With these at the end, each after a blank line."""
        draft = self
        for statement in statements:
            body = draft.body
            gap = "" if body.endswith("\n\n") else "\n" if body.endswith("\n") else "\n\n"
            draft = draft.spliced(len(body), len(body), f"{gap}{statement}\n")
        return draft

    def _spelt(self, text: str) -> str:
        """In characters that the file's encoding has. CP932 and EUC-JP have no suit signs."""
        if self.encoding.startswith("utf"):
            return text
        pairs = ((line, "en" if line.lstrip().startswith('en "') else "ja") for line in text.split("\n"))
        lines = (_without_signs(line, language) for line, language in pairs)
        return "\n".join(lines).encode(self.encoding, "replace").decode(self.encoding)


def _without_signs(line: str, language: str) -> str:
    def spelt(found: re.Match[str]) -> str:
        suit = Text(f"settle.suit_{cards.SUIT_LETTERS[cards.SUIT_SIGNS.index(found[1])]}")
        return (Text("settle.card", suit=suit, rank=found[2]) if found[2] else suit).say(language)

    return _SIGN.sub(spelt, line)
