"""The page's routes, and what guards them."""

import mimetypes
import threading
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.exceptions import Forbidden, HTTPException

from yoromeki.api import InputError
from yoromeki.api.page import ANSWERED_AT_ONCE, BadRequest, Json, Page, errors_view, fault_view
from yoromeki.api.words import LANGUAGES
from yoromeki.workbench.jobs import Jobs

LOOPBACK = "127.0.0.1"
REQUEST_BYTES = 2_000_000
# A book is printed with its own style sheet.
_PAGE_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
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


def create_app(page: Page, jobs: Jobs, port: int) -> Flask:
    # Some systems call scripts plain text, and browsers refuse such a module.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = REQUEST_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    _guard(app, port)
    saving, reading_rules, book = threading.Lock(), threading.Lock(), dict[str, str]()
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    app.add_url_rule("/api/file", view_func=page.read)

    @app.put("/api/file")
    def save() -> Json:
        with saving:
            return page.save(_body())

    @app.get("/api/texts")
    def texts() -> Json:
        with reading_rules:
            return page.texts()

    @app.post("/api/rules")
    def rules() -> Json:
        with reading_rules:
            view = page.rules(_body(), _language())
            jobs.cancel_proof_unless_of(view["text"])
            return view

    @app.post(f"/api/<any({', '.join(ANSWERED_AT_ONCE)}):route>")
    def at_once(route: str) -> Json:
        with reading_rules:
            reply: Json = getattr(page, route)(_body(), _language())
            return reply

    @app.post("/api/cancel/<kind>")
    def cancel(kind: str) -> Json:
        jobs.cancel(kind)
        return {}

    @app.post("/api/job")
    def job() -> Json:
        result = jobs.run(page.job(_body(), _language()), reading_rules)
        if "book" in result:
            book["text"] = result["book"]
        return result

    @app.get("/preview")
    def preview() -> Response:
        return Response(book.get("text") or abort(404), headers={"Content-Security-Policy": _BOOK_POLICY})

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

    @app.errorhandler(BadRequest)
    def malformed(error: BadRequest) -> tuple[Json, int]:
        return {"errors": [{"message": str(error)}]}, 400

    @app.errorhandler(Exception)
    def failed(error: Exception) -> tuple[Json, int]:
        return fault_view(error, _language()), 500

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
