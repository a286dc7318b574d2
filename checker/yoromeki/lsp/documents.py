"""The files that are open in the editor, and what was last said of each."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from yoromeki.api.editor import Buffer, Place, Remark, errors, fault, with_line_feeds
from yoromeki.api.words import Text
from yoromeki.lsp.checking import Checker
from yoromeki.lsp.positions import offset_of, range_of

_PAUSE_IN_TYPING = 0.15
_SLOW = 1.0  # seconds, after which a check shows its progress and takes the old remarks down


@dataclass(eq=False)
class Document:
    """One state of a file and its parents. A change to either makes a new one."""

    uri: str
    version: int | None
    buffer: Buffer
    remarks: list[Remark] = field(default_factory=list)


class Documents:
    def __init__(self, server: LanguageServer, language: str, seconds: float) -> None:
        self._server, self.language = server, language
        self.open: dict[str, Document] = {}
        self._marked: set[str] = set()  # those in which the editor shows remarks
        self._checker, self._turn = Checker(seconds), asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()

    def changed(self, uri: str) -> None:
        """It was opened, edited or closed, or has changed on the disk."""
        held, path = self._server.workspace.text_documents, _resolved(uri)
        if (old := self.open.pop(uri, None)) and not any(one.uri == uri for one in held.values()):
            self._publish(old, [])
        texts = {one.uri: with_line_feeds(one.source) for one in held.values()}
        for one in held.values():
            known = self.open.get(one.uri)
            if known and not known.buffer.may_rest_on(path):
                continue
            unsaved = {
                at: text for other, text in texts.items() if other != one.uri and (at := _resolved(other))
            }
            buffer = Buffer(texts[one.uri], _path(one.uri), unsaved)
            self.open[one.uri] = document = Document(one.uri, one.version, buffer)
            self._tasks.add(task := asyncio.create_task(self._examine(document)))
            task.add_done_callback(self._tasks.discard)

    def close(self) -> None:
        self.open.clear()
        self._checker.close()

    def offset(self, document: Document, position: types.Position) -> int:
        return offset_of(position, document.buffer.text, self._server.workspace.position_codec)

    def range(self, place: Place) -> types.Range:
        return range_of(place, self._server.workspace.position_codec)

    def location(self, document: Document, place: Place) -> types.Location:
        """An open file goes by the address that the editor gave it."""
        if not place.path:
            return types.Location(document.uri, self.range(place))
        known = (uri for uri in self.open if _resolved(uri) == place.path.resolve())
        return types.Location(next(known, Path(os.path.abspath(place.path)).as_uri()), self.range(place))

    def diagnostic(self, document: Document, remark: Remark) -> types.Diagnostic:
        return types.Diagnostic(
            self.range(remark.place),
            remark.message,
            types.DiagnosticSeverity.Error if remark.is_error else types.DiagnosticSeverity.Warning,
            code=remark.kind,
            source="yoromeki",
            related_information=[
                types.DiagnosticRelatedInformation(self.location(document, place), words)
                for place, words in remark.related
            ],
        )

    async def _examine(self, document: Document) -> None:
        def is_current() -> bool:
            return self.open.get(document.uri) is document

        await asyncio.sleep(_PAUSE_IN_TYPING)
        try:
            remarks = errors(document.buffer, self.language) if is_current() else []
        except Exception as error:
            remarks = [fault(document.buffer, error, self.language)]
        if is_current() and not remarks:
            with self._while_slow(document):
                async with self._turn:
                    if is_current():
                        remarks = await self._checker.check(document.buffer, self.language, is_current)
        if is_current():
            self._publish(document, remarks)

    @contextmanager
    def _while_slow(self, document: Document) -> Iterator[None]:
        progress, window = self._server.work_done_progress, self._server.client_capabilities.window
        token, has_ended = str(uuid4()), False
        shown: list[str] = []

        def begin(created: object) -> None:
            if not has_ended:
                shown.append(token)
                words = Text("commands.proving").say(self.language)
                progress.begin(token, types.WorkDoneProgressBegin(title="yoromeki", message=words))

        def announce() -> None:
            if self.open.get(document.uri) is not document:
                return
            if document.uri in self._marked:
                self._publish(document, [])
            if window and window.work_done_progress:
                progress.create(token, begin)

        timer = asyncio.get_running_loop().call_later(_SLOW, announce)
        yield
        timer.cancel()
        has_ended = True
        if shown:
            progress.end(token, types.WorkDoneProgressEnd())

    def _publish(self, document: Document, remarks: list[Remark]) -> None:
        document.remarks = remarks
        (self._marked.add if remarks else self._marked.discard)(document.uri)
        diagnostics = [self.diagnostic(document, one) for one in remarks]
        published = types.PublishDiagnosticsParams(document.uri, diagnostics, document.version)
        self._server.text_document_publish_diagnostics(published)


def _path(uri: str) -> Path | None:
    return Path(path) if uri.startswith("file:") and (path := to_fs_path(uri)) else None


def _resolved(uri: str) -> Path | None:
    return Path(os.path.realpath(path)) if (path := _path(uri)) else None
