"""The page's calls where there is no server: in a Web Worker, JSON text in and JSON text out."""

import gc
import json

from yoromeki.api import DEFAULT_TIMEOUT, InputError
from yoromeki.api.page import ANSWERED_AT_ONCE, BadRequest, Editor, Json, errors_view, fault_view
from yoromeki.settle.workspace import starter, widest_house


def prepare() -> None:
    """What nearly every first call would wait for."""
    import yoromeki.api.page.interview  # noqa: F401

    gc.set_threshold(100_000)  # as for the command line
    Editor().rules({"text": starter(widest_house(), "en")}, "en")


def respond(route: str, body: str, language: str) -> str:
    try:
        reply = _reply(route, json.loads(body), language)
    except InputError as error:
        reply = errors_view(error, "", language)
    except BadRequest as error:
        reply = {"errors": [{"message": str(error)}]}
    except Exception as error:
        reply = fault_view(error, language)
    return json.dumps(reply)


def _reply(route: str, body: object, language: str) -> Json:
    if route == "job":
        return Editor().job(body, language).run(DEFAULT_TIMEOUT)
    if route not in ANSWERED_AT_ONCE:
        raise BadRequest("no such route")
    reply: Json = getattr(Editor(), route)(body, language)
    return reply
