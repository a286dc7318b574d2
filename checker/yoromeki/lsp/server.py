"""Speaks the protocol on standard input and output."""

import io
import os
from collections.abc import Callable
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from yoromeki import __version__
from yoromeki.lsp import features
from yoromeki.lsp.documents import Documents

_REQUESTS: dict[str, tuple[Callable[..., object], object]] = {
    types.TEXT_DOCUMENT_COMPLETION: (features.completion, None),
    types.TEXT_DOCUMENT_HOVER: (features.hover, None),
    types.TEXT_DOCUMENT_DEFINITION: (features.definition, None),
    types.TEXT_DOCUMENT_CODE_ACTION: (
        features.quick_fixes,
        types.CodeActionOptions([types.CodeActionKind.QuickFix]),
    ),
}
_EDITS = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_SAVE,  # for a client that does not watch the parents on disk
    types.TEXT_DOCUMENT_DID_CLOSE,
)


class _Output(io.BufferedWriter):
    """pygls would only log a write that fails, and go on."""

    lost: OSError | None = None

    def write(self, data: Any) -> int:
        try:
            size = super().write(data)
            self.flush()
        except OSError as error:
            self.lost = error
            raise SystemExit from None
        return size


class _Server(LanguageServer):
    def __init__(self, language: str, is_language_fixed: bool, seconds: float) -> None:
        # Whole texts, since pygls misplaces a partial change after a rare line break.
        super().__init__("yoromeki", __version__, types.TextDocumentSyncKind.Full)
        self.documents, self.status = Documents(self, language, seconds), 0
        self._is_language_fixed, self._is_shut_down = is_language_fixed, False
        self.feature(types.INITIALIZE)(lambda params: self._greet(params))
        self.feature(types.INITIALIZED)(lambda params: self._watch_files())
        self.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(lambda params: self._on_disk(params))
        self.feature(types.SHUTDOWN)(lambda params: self._wind_down())
        self.feature(types.EXIT)(lambda params: setattr(self, "status", int(not self._is_shut_down)))
        for method in _EDITS:
            self.feature(method)(lambda params: self.documents.changed(params.text_document.uri))
        for method, (answer, options) in _REQUESTS.items():
            self.feature(method, options)(self._about_a_document(answer))

    def shutdown(self) -> None:
        """pygls's own would wait for the thread that waits for input."""
        self.documents.close()

    def _greet(self, params: types.InitializeParams) -> None:
        if params.locale and not self._is_language_fixed:
            self.documents.language = "ja" if params.locale.lower().startswith("ja") else "en"

    def _watch_files(self) -> None:
        workspace = self.client_capabilities.workspace
        if workspace and (can := workspace.did_change_watched_files) and can.dynamic_registration:
            options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*.yoro")])
            watching = types.Registration("parents", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            self.client_register_capability(types.RegistrationParams([watching]))

    def _on_disk(self, params: types.DidChangeWatchedFilesParams) -> None:
        for change in params.changes:
            if change.uri not in self.documents.open or change.type != types.FileChangeType.Changed:
                self.documents.changed(change.uri)

    def _wind_down(self) -> None:
        self._is_shut_down = True
        self.documents.close()

    def _about_a_document(self, answer: Callable[..., object]) -> Callable[[Any], object]:
        def handler(params: Any) -> object:
            document = self.documents.open.get(params.text_document.uri)
            return answer(self.documents, document, params) if document else None

        return handler


def serve(language: str, is_language_fixed: bool, seconds: float) -> int:
    """Until the client leaves. Gives the exit status, and raises `OSError` if the output was lost."""
    # On Windows, a wait on standard input itself blocks loading a library.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), _Output(io.FileIO(os.dup(1), "w"))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    server = _Server(language, is_language_fixed, seconds)
    server.start_io(incoming, outgoing)
    if outgoing.lost:
        raise outgoing.lost
    return server.status
