"""Reads a program's saved answers: JSON Lines, each a request with its reply merged in."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from yoromeki import fields, limits
from yoromeki.conformance.replies import REPLY_FIELDS, Case, not_one_of, right_reply
from yoromeki.diagnostics import InputError, Problem, Problems, Source, Span, refusal
from yoromeki.files import read_source
from yoromeki.protocol.adapter import Adapter, Json
from yoromeki.spelling import fold

_SIZE = limits.Limit("recording_bytes", 100_000_000)
_ANY_REPLY = ("skip", "error", "kind")


def read_recording(path: Path, adapter: Adapter) -> list[tuple[Case, Json]]:
    """Each line as a case, with the reply that it holds."""
    source, problems = read_source(path, limit=_SIZE), Problems()
    found = []
    for number, span in _lines(source):
        with problems:
            try:
                limits.FILE_BYTES.enforce(span.end - span.start)
                case, reply = _split(fields.parse_json(Source(source.name, span.text)), adapter)
            except InputError as error:
                raise InputError(*(_placed(problem, span) for problem in error.problems)) from None
            found.append((case._replace(line=number), reply))
    problems.finish()
    return found


def _lines(source: Source) -> Iterator[tuple[int, Span]]:
    start = 0
    for number, line in enumerate(source.text.split("\n"), 1):
        if fold(line):
            yield number, Span(source, start, start + len(line))
        start += len(line) + 1


def _placed(problem: Problem, line: Span) -> Problem:
    within = problem.span
    span = Span(line.source, line.start + within.start, line.start + within.end) if within else line
    return problem._replace(span=span)


def _with_plain_names(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _with_plain_names(field) for name, field in fields.an_object(value, "").items()}
    return [*map(_with_plain_names, value)] if isinstance(value, list) else value


def _split(data: object, adapter: Adapter) -> tuple[Case, Json]:
    line = _with_plain_names(fields.an_object(data, "request"))
    try:
        json.dumps(line, allow_nan=False)
    except ValueError as error:
        raise refusal("records.not_json", cause=error) from None
    ask = line["ask"] = fold(str(fields.required(line, "ask")))
    if ask not in REPLY_FIELDS:
        raise not_one_of("ask", ask, REPLY_FIELDS)
    reply = {field: line[field] for field in (*REPLY_FIELDS[ask], *_ANY_REPLY) if field in line}
    if not reply:
        raise refusal("conform.no_recorded_reply", field=REPLY_FIELDS[ask][0])
    if ask == "game" and "viewer" in line and "view" in line:
        reply["view"] = line["view"]
    request = {field: value for field, value in line.items() if field not in reply}
    expect = right_reply(request, adapter)
    # A request that the program turned down too is no fault in the file.
    if "error" in expect and "kind" not in expect and not (reply.get("error") or reply.get("skip")):
        raise refusal("conform.bad_request", cause=_Refused(adapter, request))
    return Case(request, expect), reply


class _Refused:
    """Why the rules turn a request down, in the reader's language."""

    def __init__(self, adapter: Adapter, request: Json) -> None:
        self._system, self._request = adapter.system, request

    def say(self, language: str) -> str:
        return str(Adapter(self._system, language).answer(self._request)["error"])
