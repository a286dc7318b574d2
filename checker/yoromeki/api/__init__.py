"""The public Python API. What `docs/api.md` describes is kept in every release, and nothing else is."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from yoromeki.diagnostics import InputError
from yoromeki.flow.system import System
from yoromeki.limits import deep
from yoromeki.model import choices
from yoromeki.model import load as loading
from yoromeki.protocol.adapter import Adapter
from yoromeki.runtime.vetting import vet_arithmetic

if TYPE_CHECKING:
    from yoromeki.check.findings import Report
    from yoromeki.conformance import Conformance, Identification
    from yoromeki.diff import Comparison

__all__ = ["InputError", "NotProved", "Rules", "load"]

DEFAULT_TIMEOUT = 120.0
REPLY_TIMEOUT = 10.0  # for each reply of another program


class NotProved(Exception):
    """Something was to be built from rules that are not proved. `report` says why."""

    def __init__(self, report: "Report") -> None:
        super().__init__(report.verdict)
        self.report = report


@deep()
def load(rules: str | Path, use: Iterable[str] = (), settings: Mapping[str, int] | None = None) -> "Rules":
    """Reads a rule file, or the shipped rule set of that name."""
    loaded = loading.load(rules)
    choice = choices.choose(loaded.model, use, settings)
    vet_arithmetic(loaded, choice)
    return Rules(loaded, choice)


class Rules:
    """A rule set with its options and settings. Get one from `load`."""

    def __init__(self, loaded: loading.Loaded, choice: choices.Choice) -> None:
        self.loaded, self.choice = loaded, choice
        self._report: Report | None = None
        self._adapters: dict[str, Adapter] = {}

    @cached_property
    def system(self) -> System:
        return System(self.loaded, choices.validate(self.loaded.model, self.choice))

    @deep()
    def check(
        self,
        *,
        all_options: bool = False,
        timeout: float = DEFAULT_TIMEOUT,
        progress: Callable[[float], None] = lambda share: None,
    ) -> "Report":
        from yoromeki.check.checker import check

        if all_options:
            return check(
                System(self.loaded, choices.opened(self.loaded.model, self.choice)), timeout, progress
            )
        self._report = check(self.system, timeout, progress)
        return self._report

    def proof(self) -> "Report":
        """The report of a check that ended in `proved`. Runs the check if none has been run."""
        report = self._report or self.check()
        if report.verdict != "proved":
            raise NotProved(report)
        return report

    def adapter(self, language: str = "en") -> Adapter:
        return self._adapters.setdefault(language, Adapter(self.system, language))

    @deep()
    def answer(self, request: Mapping[str, Any], language: str = "en") -> dict[str, Any]:
        """The reply to one request of the adapter protocol."""
        return self.adapter(language).answer(dict(request))

    @deep()
    def engine(self, target: Literal["python", "typescript"] = "python", language: str = "en") -> str:
        from yoromeki.engines import engine_source

        self.proof()
        return engine_source(self.system, target, language)

    @deep()
    def vectors(self, language: str = "en") -> list[dict[str, Any]]:
        """Requests from real games, each with `id`, `expect`, `rules` and `why`."""
        from yoromeki.vectors import vectors

        self.proof()
        return vectors(self.system, language)

    @deep()
    def rulebook(
        self,
        format: Literal["html", "markdown"] = "html",
        language: str = "en",
        *,
        sheet: bool = False,
        draft: bool = False,
    ) -> str:
        """A draft needs no proof, and prints what the check left open."""
        from yoromeki.rulebook import rulebook

        report = (self._report or self.check()) if draft else self.proof()
        return rulebook(self.system, report, format, language, sheet=sheet)

    @deep()
    def artifacts(self, language: str = "en") -> dict[str, str]:
        """What `build` writes: each file's name and text."""
        from yoromeki.aside import aside
        from yoromeki.rulebook import rulebook_files
        from yoromeki.vectors import vector_files

        proof = self.proof()

        def engines_and_books() -> dict[str, str]:
            return {
                "engine.py": self.engine("python", language),
                "engine.ts": self.engine("typescript", language),
                **rulebook_files(self.system, proof),
            }

        with aside(engines_and_books) as others:
            vectors = vector_files(self.system, language)
            return others() | vectors

    @deep()
    def diff(self, other: "Rules", *, timeout: float = DEFAULT_TIMEOUT) -> "Comparison":
        from yoromeki.diff import compare

        return compare(self.system, other.system, timeout)

    @deep()
    def conform(
        self,
        program: Sequence[str] | Path,
        *,
        require: Iterable[str] = (),
        timeout: float = REPLY_TIMEOUT,
        games: int = 20,
        seed: int = 0,
    ) -> "Conformance":
        """`program` is an adapter's command line, or the path of its recorded answers."""
        from yoromeki.conformance import conform

        return conform(self.system, program, require=require, timeout=timeout, games=games, seed=seed)

    @deep()
    def identify(self, program: Sequence[str], *, timeout: float = REPLY_TIMEOUT) -> "Identification":
        from yoromeki.conformance import identify

        return identify(self.loaded, self.choice, program, timeout=timeout)
