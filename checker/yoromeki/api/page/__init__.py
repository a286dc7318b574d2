"""The back end of the workbench's page: JSON in, JSON out. It knows no HTTP, thread or process."""

import base64
from collections.abc import Mapping, Sequence
from typing import Any

from yoromeki import limits
from yoromeki.api.page.edits import BadRequest, edited, field, house_in
from yoromeki.api.page.jobs import KINDS, Job
from yoromeki.api.page.scenes import judgement_view
from yoromeki.api.page.views import code_view, errors_view, first_questions, houses, rules_view
from yoromeki.files import decode, with_line_feeds
from yoromeki.limits import deep
from yoromeki.messages import LANGUAGES, Text, catalogue
from yoromeki.protocol.adapter import Json
from yoromeki.settle.draft import Draft
from yoromeki.settle.rule_file import ChangedOnDisk
from yoromeki.settle.workspace import Shelf, Workspace, starter, widest_house

__all__ = ["ANSWERED_AT_ONCE", "BadRequest", "Editor", "Job", "Json", "Page", "errors_view", "fault_view"]

ANSWERED_AT_ONCE = ("rules", "judge", "interview", "contrast", "code", "decode")


def fault_view(error: Exception, language: str) -> Json:
    fault = Text("commands.our_fault", error=f"{type(error).__name__}: {error}")
    return {"errors": [{"message": fault.say(language)}]}


class Editor:
    """For houses that the browser keeps. Such a request has `kept`: the texts that its house may extend.

    A fault in the rules raises `InputError`, and one in a request's form `BadRequest`.
    """

    def __init__(self, language: str = LANGUAGES[0]) -> None:
        self._language = language

    @deep()
    def texts(self) -> Json:
        """All that the page needs before it can ask anything else."""
        return {
            "language": self._language,
            "texts": catalogue("interview") | catalogue("web"),
            "houses": {language: houses(language) for language in LANGUAGES},
            "outright": {language: first_questions(language) for language in LANGUAGES},
            "starters": {language: starter(widest_house(), language) for language in LANGUAGES},
        }

    @deep()
    def rules(self, body: Any, language: str) -> Json:
        draft = self._draft(body, language)
        draft, notices = edited(draft, field(body, "edit", dict)) if "edit" in body else (draft, [])
        return rules_view(draft) | {"notices": [one.say(language) for one in notices]}

    @deep()
    def judge(self, body: Any, language: str) -> Json:
        return judgement_view(self._draft(body, language), field(body, "trick", dict))

    @deep()
    def interview(self, body: Any, language: str) -> Json:
        from yoromeki.api.page.interview import next_step

        return next_step(body, language)

    @deep()
    def contrast(self, body: Any, language: str) -> Json:
        from yoromeki.api.page.comparing import contrast

        field(body, "text", str)
        job = self.job(body | {"kind": "compare"}, language)
        return contrast(job.draft().system, job.other_system(), language)

    def code(self, body: Any, language: str) -> Json:
        return code_view(field(body, "link", str))

    def decode(self, body: Any, language: str) -> Json:
        """A file that the player has picked, in whatever encoding it was saved."""
        try:
            data = base64.b64decode(field(body, "base64", str), validate=True)
        except ValueError:
            raise BadRequest("`base64` is not Base64") from None
        limits.FILE_BYTES.enforce(len(data))
        return {"text": decode(data, field(body, "name", str))}

    def job(self, body: Any, language: str) -> Job:
        """Long work, for the host to run where it likes."""
        if (kind := field(body, "kind", str)) not in KINDS:
            raise BadRequest("no such job")
        if kind == "house":
            return Job(kind, Shelf({}), "", language, answers=body)
        text, games = self._draft(body, language).text, field(body, "games", list) if "games" in body else []
        job = Job(kind, self._place(body), text, language, games)
        if kind == "compare" and "other" in body:
            other = field(body, "other", dict)
            return job._replace(other=(self._place(other), self._draft(other, language).text))
        return job._replace(house=house_in(body)) if kind == "compare" else job

    def _place(self, body: Any) -> Shelf | Workspace:
        kept = field(body, "kept", dict) if "kept" in body else {}
        return Shelf({name: with_line_feeds(field(kept, name, str)) for name in kept})

    def _draft(self, body: Any, language: str) -> Draft:
        text = with_line_feeds(field(body, "text", str))
        return self._place(body).draft(text, language)


class Page(Editor):
    """With a file on the disk as well. A request is about that unless it has `kept`."""

    @deep()
    def __init__(self, rules: str | None, language: str) -> None:
        super().__init__(language)
        self._workspace = Workspace.of(rules, language)
        self.path = self._workspace.path
        self._last = self._workspace.read()

    @deep()
    def switch(self, use: Sequence[str], settings: Mapping[str, int]) -> None:
        self._workspace.switch(use, settings)

    def read(self) -> Json:
        """A file that has gone is `missing`, and its text is the last that was seen."""
        file = self._workspace.read()
        self._last = self._last if file.data is None else file
        return {
            "path": str(file.path.absolute()),
            "name": file.path.name,
            "text": self._workspace.text_of(self._last),
            "version": file.version,
            "missing": self._last is not file and self._last.data is not None,
            "nearby": self._workspace.nearby() if file.data is None else [],
        }

    def save(self, body: Any) -> Json:
        """The page says which file it has read, and in which version."""
        file, read = self._workspace.read(), [field(body, name, str) for name in ("path", "version")]
        try:
            if read != [str(file.path.absolute()), file.version]:
                raise ChangedOnDisk
            self._last = self._workspace.saved(file, with_line_feeds(field(body, "text", str)))
        except ChangedOnDisk:
            return {"changed": True}
        return {"version": self._last.version}

    def _place(self, body: Any) -> Shelf | Workspace:
        return super()._place(body) if "kept" in body else self._workspace
