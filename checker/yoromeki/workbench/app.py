"""The page's routes, and what guards them."""

import mimetypes
import threading
from typing import Any

from flask import Flask, Response, request
from werkzeug.exceptions import BadRequest, Forbidden, HTTPException, NotFound

from yoromeki.diagnostics import InputError
from yoromeki.files import with_line_feeds
from yoromeki.messages import LANGUAGES, Text, catalogue
from yoromeki.protocol.adapter import Json
from yoromeki.settle.draft import Draft
from yoromeki.settle.rule_file import ChangedOnDisk
from yoromeki.workbench.edits import edited, field, house_in
from yoromeki.workbench.jobs import Jobs
from yoromeki.workbench.scenes import judgement_view
from yoromeki.workbench.views import errors_view, houses, rules_view
from yoromeki.workbench.workspace import Workspace

LOOPBACK = "127.0.0.1"
REQUEST_BYTES = 2_000_000
_JOBS = ("check", "compare", "preview", "book", "sheet", "python", "typescript", "vectors")
_PAGE_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_HEADERS = {
    "Content-Security-Policy": _PAGE_POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# The book has a script of its own. It runs with no origin, so it cannot call the routes here.
_BOOK_POLICY = (
    "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
    "img-src data:; frame-ancestors 'self'"
)


def create_app(workspace: Workspace, jobs: Jobs, port: int, language: str) -> Flask:
    # Some systems call scripts plain text, and browsers refuse such a module.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = REQUEST_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    _guard(app, port)
    routes = _Routes(workspace, jobs, language)
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    app.add_url_rule("/preview", view_func=routes.preview)
    app.add_url_rule("/api/texts", view_func=routes.texts)
    app.add_url_rule("/api/file", view_func=routes.read)
    app.add_url_rule("/api/file", view_func=routes.save, methods=["PUT"])
    for view in (routes.rules, routes.judge, routes.job):
        app.add_url_rule(f"/api/{view.__name__}", view_func=view, methods=["POST"])
    return app


def _guard(app: Flask, port: int) -> None:
    hosts = [f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")]

    @app.before_request
    def only_our_own_page() -> None:
        host = request.headers.get("Host", "").lower()
        if host not in hosts or request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            raise Forbidden("the workbench answers only its own page")

    @app.after_request
    def with_headers(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        response.headers["Cache-Control"] = "no-store"
        return response

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> tuple[Json, int]:
        return {"errors": [{"message": error.description}]}, error.code or 500

    @app.errorhandler(Exception)
    def failed(error: Exception) -> tuple[Json, int]:
        fault = Text("commands.our_fault", error=f"{type(error).__name__}: {error}")
        return {"errors": [{"message": fault.say(_language())}]}, 500

    @app.errorhandler(InputError)
    def explained(error: InputError) -> Json:
        return errors_view(error, "", _language())


def _language() -> str:
    asked = request.args.get("lang", "")
    return asked if asked in LANGUAGES else LANGUAGES[0]


def _body() -> Any:
    try:
        return request.get_json()
    except RecursionError:
        raise BadRequest("the request is nested too deeply") from None


def _text() -> str:
    return with_line_feeds(field(_body(), "text", str))


class _Routes:
    def __init__(self, workspace: Workspace, jobs: Jobs, language: str) -> None:
        self._workspace, self._jobs, self._language = workspace, jobs, language
        self._saving, self._reading_rules = threading.Lock(), threading.Lock()
        self._book: str | None = None

    def _draft(self) -> Draft:
        return self._workspace.draft(_text(), _language())

    def texts(self) -> Json:
        with self._reading_rules:
            return {
                "language": self._language,
                "texts": catalogue("web"),
                "houses": {language: houses(language) for language in LANGUAGES},
            }

    def read(self) -> Json:
        file = self._workspace.read()
        text = self._workspace.text_of(file)
        return {
            "path": str(file.path.absolute()),
            "name": file.path.name,
            "text": text,
            "version": file.version,
        }

    def save(self) -> Json:
        """The page says which file it has read, and in which version."""
        with self._saving:
            file, read = self._workspace.read(), [field(_body(), name, str) for name in ("path", "version")]
            try:
                if read != [str(file.path.absolute()), file.version]:
                    raise ChangedOnDisk
                return {"version": file.saved(_text()).version}
            except ChangedOnDisk:
                return {"changed": True}

    def rules(self) -> Json:
        with self._reading_rules:
            draft = self._draft()
            draft, notices = edited(draft, field(_body(), "edit", dict)) if "edit" in _body() else (draft, [])
            self._jobs.cancel_proof_unless_of(draft.text)
            return rules_view(draft) | {"notices": [one.say(draft.language) for one in notices]}

    def judge(self) -> Json:
        with self._reading_rules:
            return judgement_view(self._draft(), field(_body(), "trick", dict))

    def job(self) -> Json:
        if (kind := field(_body(), "kind", str)) not in _JOBS:
            raise BadRequest("no such job")
        job: Json = {
            "kind": kind,
            "workspace": self._workspace,
            "text": self._draft().text,
            "language": _language(),
        }
        job["games"] = field(_body(), "games", list) if "games" in _body() else []
        job["house"] = house_in(_body()) if kind == "compare" else None
        result = self._jobs.run(job)
        self._book = result.pop("book", self._book)
        return result

    def preview(self) -> Response:
        if self._book is None:
            raise NotFound
        return Response(self._book, headers={"Content-Security-Policy": _BOOK_POLICY})
