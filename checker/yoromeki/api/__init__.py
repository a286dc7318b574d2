"""The public Python API. What `docs/api.md` describes is kept in every release, and nothing else is.

The modules of this package are internal. They hold what the command line and the workbench need besides.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from yoromeki.api.parts import made
from yoromeki.diagnostics import InputError
from yoromeki.flow.system import System
from yoromeki.limits import deep
from yoromeki.model import choices
from yoromeki.model import load as loading
from yoromeki.protocol.adapter import Adapter
from yoromeki.runtime.vetting import vet_arithmetic

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from yoromeki.check.reporting import Report
    from yoromeki.conformance.testing import Conformance
    from yoromeki.diff import Comparison
    from yoromeki.engines import Target
    from yoromeki.learning.identification import Identification

__all__ = ["InputError", "NotProved", "Rules", "load"]

DEFAULT_TIMEOUT = 120.0
DEFAULT_GAMES = 20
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
            opened = choices.opened(self.loaded.model, self.choice)
            return check(System(self.loaded, opened), timeout, progress)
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
    def engine(self, target: "Target" = "python", language: str = "en") -> str:
        from yoromeki.engines import engine_source

        self.proof()
        return engine_source(self.system, target, language)

    @deep()
    def openspiel(self) -> Any:
        """A `pyspiel.Game`. It needs the extra `openspiel`."""
        from yoromeki.openspiel import game_of

        self.proof()
        return game_of(self.system)

    @deep()
    def vectors(
        self, language: str = "en", *, executor: "Executor | None" = None, all_kinds: bool = False
    ) -> list[dict[str, Any]]:
        """Requests from real games, each with `id`, `expect`, `rules` and `why`."""
        from yoromeki.vectors import vector_parts, vectors

        self.proof()
        with made(partial(vector_parts, language=language), self.system, executor) as items:
            return vectors(self.system, language, items, all_kinds=all_kinds)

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
    def artifacts(self, language: str = "en", *, executor: "Executor | None" = None) -> dict[str, str]:
        """What `build` writes: each file's name and text."""
        self.proof()
        return self.artifacts_after(self.proof, language, executor)

    def artifacts_after(
        self, prove: Callable[[], object], language: str, executor: "Executor | None"
    ) -> dict[str, str]:
        """The executor starts on the vectors while `prove` runs, so only its owner can stop it in time."""
        from yoromeki.vectors import vector_files, vector_parts

        with made(partial(vector_parts, language=language), self.system, executor, keep=0) as items:
            from yoromeki.engines import engine_sources
            from yoromeki.rulebook import rulebook_files

            prove()
            report, engines = self.proof(), engine_sources(self.system, ["python", "typescript"], language)
            files = dict(zip(("engine.py", "engine.ts"), engines, strict=True))
            files |= rulebook_files(self.system, report)
            return files | vector_files(self.system, language, items)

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
        games: int = DEFAULT_GAMES,
        seed: int = 0,
        executor: "Executor | None" = None,
    ) -> "Conformance":
        """`program` is an adapter's command line, or the path of its recorded answers."""
        from yoromeki.conformance.cases import case_parts
        from yoromeki.conformance.testing import conform

        parts = partial(case_parts, games=games, seed=seed)
        with made(parts, self.system, None if isinstance(program, Path) else executor) as cases:
            return conform(self.system, program, cases, require, timeout)

    @deep()
    def identify(self, program: Sequence[str], *, timeout: float = REPLY_TIMEOUT) -> "Identification":
        from yoromeki.learning.identify import identify

        return identify(self.loaded, self.choice, program, timeout=timeout)
