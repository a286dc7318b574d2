"""A file's errors, findings and warnings, each at a place in that file."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from yoromeki.api import Rules
from yoromeki.api.editor.buffer import Buffer
from yoromeki.api.editor.fixing import Edit, appended, edits_for
from yoromeki.api.editor.places import Place
from yoromeki.check.findings import Finding
from yoromeki.check.reporting import Report, open_words
from yoromeki.diagnostics import InputError, Span
from yoromeki.limits import deep
from yoromeki.messages import Text, spoken
from yoromeki.model.choices import choose, with_brought
from yoromeki.model.definitions import Definition, Model
from yoromeki.runtime.vetting import vet_arithmetic


class Fix(NamedTuple):
    title: str
    place: Place
    text: str


class Remark(NamedTuple):
    place: Place
    is_error: bool
    kind: str
    message: str
    related: tuple[tuple[Place, str], ...] = ()
    fixes: tuple[Fix, ...] = ()


@deep()
def errors(buffer: Buffer, language: str) -> list[Remark]:
    """Those that loading finds, which takes a moment. Only a file that has none is worth a check."""
    outcome = buffer.outcome
    return [*_Writer(buffer, language).errors(outcome)] if isinstance(outcome, InputError) else []


@deep()
def checked(buffer: Buffer, language: str, seconds: float) -> list[Remark]:
    writer, loaded = _Writer(buffer, language), buffer.outcome
    try:
        if isinstance(loaded, InputError):
            raise loaded
        choice = choose(loaded.model)
        vet_arithmetic(loaded, choice)
        return [*writer.report(Rules(loaded, choice).check(timeout=seconds))]
    except InputError as error:
        return [*writer.errors(error)]
    except Exception as error:
        return [fault(buffer, error, language)]


def fault(buffer: Buffer, error: BaseException, language: str) -> Remark:
    words = Text("commands.our_fault", error=f"{type(error).__name__}: {error}")
    return Remark(Place(None, buffer.text, 0, 0), True, "fault", words.say(language))


def _help(*words: object) -> Iterator[Text]:
    return (Text("words.help", help=one) for one in words if one)


def _used_at(model: Model, named: Iterable[Definition]) -> Iterator[Span]:
    """Each `use` that brings one of these in."""
    options = {one.option or one.key.option for one in named}
    return (one.span for one in model.switches if one.on and options & with_brought(model, [one.option]))


class _Writer:
    def __init__(self, buffer: Buffer, language: str) -> None:
        self._buffer, self._language = buffer, language

    def errors(self, error: InputError) -> Iterator[Remark]:
        for one in error.problems:
            spans = [one.span] if one.span else []
            elsewhere = self._elsewhere(one.message, spans)
            heads: list[object] = [Text("editor.elsewhere", place=at, message=said) for said, at in elsewhere]
            yield self._remark(True, "error", [*(heads or [one.message]), *_help(one.help)], spans, elsewhere)

    def report(self, report: Report) -> Iterator[Remark]:
        model = report.model
        yield from (self._finding(model, one) for one in report.findings)
        for one in report.warnings:
            elsewhere = self._elsewhere(one.message, [one.span])
            yield self._remark(
                False, one.kind, [one.message, *one.details, *_help(one.help)], [one.span], elsewhere
            )
        for left in report.open:
            words = [Text("editor.undecided", what=open_words(left)), *_help(Text("report.undecided_help"))]
            spans = [*(rule.span for rule in left.named), *_used_at(model, left.named)]
            edits = [appended(left.fix, model.source)] if left.fix else []
            yield self._remark(False, "undecided", words, spans, (), edits)

    def _elsewhere(self, words: object, spans: Iterable[Span]) -> list[tuple[object, Span]]:
        return [(words, span) for span in spans if self._buffer.place(span).path]

    def _finding(self, model: Model, one: Finding) -> Remark:
        words = [one.headline, *one.scene, *(said for said, _ in one.charges), *_help(*one.help)]
        spans = [one.span, *(span for _, span in one.charges), *_used_at(model, one.named)]
        return self._remark(True, one.kind, words, spans, one.charges, edits_for(one, model.source))

    def _remark(
        self,
        is_error: bool,
        kind: str,
        lines: Iterable[object],
        spans: Iterable[Span],
        related: Sequence[tuple[object, Span]],
        edits: Iterable[Edit] = (),
    ) -> Remark:
        """At the first of the spans that is in this file, or else where the file names its parent."""
        buffer, language = self._buffer, self._language
        header = [*filter(None, [buffer.words.parent]), *buffer.words.spans[:1]]
        own = (place for place in map(buffer.place, (*spans, *header)) if not place.path)
        return Remark(
            next(own, Place(None, buffer.text, 0, 0)),
            is_error,
            kind,
            "\n".join(spoken(line, language) for line in lines),
            tuple((buffer.place(span), spoken(words, language)) for words, span in related),
            tuple(Fix(one.words.say(language), buffer.place(one.span), one.text) for one in edits),
        )
