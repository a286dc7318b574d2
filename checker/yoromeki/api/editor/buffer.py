"""A rule file as an editor holds it: perhaps unsaved, and mostly unfinished."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from yoromeki import limits
from yoromeki.api.editor.places import Place, place_of
from yoromeki.diagnostics import InputError, Source, Span
from yoromeki.model.definitions import Model
from yoromeki.model.load import SUFFIX, Loaded, load_source, parent_of
from yoromeki.syntax.context import Words
from yoromeki.syntax.tree import Name

_MOST_REPAIRS = 5


@dataclass
class Buffer:
    text: str  # with line feeds
    path: Path | None
    unsaved: Mapping[Path, str]  # the editor's texts of other files, by their resolved paths
    _parents: set[Path] | None = field(default=None, init=False)  # once the text has loaded

    @cached_property
    def words(self) -> Words:
        return Words(self._source(self.text))

    @cached_property
    def outcome(self) -> Loaded | InputError:
        try:
            loaded = self._load(self.words.source)
        except InputError as error:
            return error
        self._parents = {one.source.path.resolve() for one in loaded.model.lineage if one.source.path}
        return loaded

    def may_rest_on(self, path: Path | None) -> bool:
        """A text with errors may be waiting for a parent that was not there."""
        return self._parents is None or path in self._parents

    @cached_property
    def usable(self) -> Loaded | None:
        """Without the statements that are at fault, and with all else at its old offset."""
        outcome, text = self.outcome, self.text
        for repairs in range(_MOST_REPAIRS + 1):
            if not isinstance(outcome, InputError):
                break
            words = Words(self._source(text))
            places = [self.place(one.span) for one in outcome.problems if one.span]
            doomed = [words.statement_before(one.start) for one in places if not one.path]
            if repairs == _MOST_REPAIRS or not any(doomed):
                doomed = [(words.header_end, len(text))]
            before = text
            for start, end in filter(None, doomed):
                text = text[:start] + re.sub(".", " ", text[start:end]) + text[end:]
            if text == before:
                break
            try:
                outcome = self._load(self._source(text))
            except InputError as error:
                outcome = error
        return None if isinstance(outcome, InputError) else outcome

    def place(self, span: Span) -> Place:
        place = place_of(span, self.path)
        return place if place.path else place._replace(text=self.text)

    def _source(self, text: str) -> Source:
        return Source(self.path.name if self.path else f"house{SUFFIX}", text, self.path)

    def _load(self, source: Source) -> Loaded:
        chain: list[Source] = []

        def parent(name: Name) -> Source | Model:
            chain.append(name.span.source)
            found = parent_of(name, chain)
            if not isinstance(found, Source) or not found.path:
                return found
            return Source(found.name, self.unsaved.get(found.path.resolve(), found.text), found.path)

        limits.FILE_BYTES.enforce(len(source.text.encode("utf-8", "replace")))
        return load_source(source, parent)
