"""The back end of the workbench's page: JSON in, JSON out. It knows no HTTP, thread or process."""

from collections.abc import Mapping, Sequence
from typing import Any

from yoromeki.api.page.edits import BadRequest, edited, field, house_in
from yoromeki.api.page.jobs import KINDS, Job
from yoromeki.api.page.views import errors_view, houses, rules_view
from yoromeki.files import with_line_feeds
from yoromeki.limits import deep
from yoromeki.messages import LANGUAGES, catalogue
from yoromeki.protocol.adapter import Json
from yoromeki.settle.draft import Draft
from yoromeki.settle.rule_file import ChangedOnDisk
from yoromeki.settle.scenes import judgement_view
from yoromeki.settle.workspace import Workspace

__all__ = ["BadRequest", "Job", "Json", "Page", "errors_view"]


class Page:
    """A fault in the rules or the file raises `InputError`, and one in a request's form `BadRequest`."""

    @deep()
    def __init__(self, rules: str | None, language: str) -> None:
        self._workspace, self._language = Workspace.of(rules, language), language
        self.path = self._workspace.path

    @deep()
    def switch(self, use: Sequence[str], settings: Mapping[str, int]) -> None:
        self._workspace.switch(use, settings)

    @deep()
    def texts(self) -> Json:
        listed = {language: houses(language) for language in LANGUAGES}
        return {"language": self._language, "texts": catalogue("web"), "houses": listed}

    def read(self) -> Json:
        file = self._workspace.read()
        path, text = str(file.path.absolute()), self._workspace.text_of(file)
        return {"path": path, "name": file.path.name, "text": text, "version": file.version}

    def save(self, body: Any) -> Json:
        """The page says which file it has read, and in which version."""
        file, read = self._workspace.read(), [field(body, name, str) for name in ("path", "version")]
        try:
            if read != [str(file.path.absolute()), file.version]:
                raise ChangedOnDisk
            return {"version": file.saved(with_line_feeds(field(body, "text", str))).version}
        except ChangedOnDisk:
            return {"changed": True}

    @deep()
    def rules(self, body: Any, language: str) -> Json:
        draft = self._draft(body, language)
        draft, notices = edited(draft, field(body, "edit", dict)) if "edit" in body else (draft, [])
        return rules_view(draft) | {"notices": [one.say(language) for one in notices]}

    @deep()
    def judge(self, body: Any, language: str) -> Json:
        return judgement_view(self._draft(body, language), field(body, "trick", dict))

    def job(self, body: Any, language: str) -> Job:
        """Long work, for the host to run where it likes."""
        if (kind := field(body, "kind", str)) not in KINDS:
            raise BadRequest("no such job")
        text, games = self._draft(body, language).text, field(body, "games", list) if "games" in body else []
        return Job(kind, self._workspace, text, language, games, house_in(body) if kind == "compare" else "")

    def _draft(self, body: Any, language: str) -> Draft:
        return self._workspace.draft(with_line_feeds(field(body, "text", str)), language)
