"""What `identify` found: as JSON, as text, and as a rule file."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from yoromeki.conformance.grouping import grouped, with_rules
from yoromeki.conformance.replies import ASKS, Failure
from yoromeki.conformance.showing import group_lines
from yoromeki.diagnostics import printable
from yoromeki.flow.system import System
from yoromeki.learning.evidence import Evidence
from yoromeki.learning.house import child_of
from yoromeki.learning.ordering import LearnedOrder, known_from
from yoromeki.learning.proving import proved
from yoromeki.limits import deep
from yoromeki.messages import Series, Text, quoted, spoken
from yoromeki.model.choices import choose, setting_value
from yoromeki.model.definitions import Key
from yoromeki.protocol.adapter import Adapter, Json
from yoromeki.report.page import Line, render
from yoromeki.report.wording import Named
from yoromeki.settle.causes import is_guess
from yoromeki.settle.editing import Layout
from yoromeki.settle.tidying import tidied

FORMAT = 1


class Identification:
    def __init__(
        self,
        system: System,
        untold: Sequence[Key],
        contradictions: Sequence[Failure] | None,
        evidence: Evidence,
        order: LearnedOrder | None,
    ) -> None:
        """`system` is the plainest combination that fits, or else the nearest."""
        self._system, self._untold, self._adapter = system, untold, Adapter(system)
        model, choice = system.model, system.choice
        self._model = model.parent if order and model.parent else model
        self._order, self._known = order, known_from(evidence, system)
        rulings = (one for one in model.rules if order and one.span.source is model.source)
        self._rulings = [
            Text("identify.guess", ruling=one.prose)
            if is_guess(model.source.text, one.span.start)
            else one.prose
            for one in rulings
        ]
        self._on = [key for key in model.options if key in choice.options and key not in untold]
        self._contradictions = [with_rules(one, self._adapter) for one in contradictions or ()]
        self._skips = [ask for ask in ASKS if not evidence.answers(ask)]
        self._questions, self._checks = len(evidence.questions), evidence.checks
        self.verdict = "identified" if contradictions is None else "no_match"
        self.use = sorted(key.name for key in self._on)
        self.unknown = sorted(key.name for key in untold if key.kind == "option")
        self.unknown_settings = sorted(key.name for key in untold if key.kind == "setting")
        told = (key for key in model.settings if model.is_visible(key) and key not in untold)
        self.settings = {key.name: setting_value(model, choice, key) for key in told}

    @deep()
    def to_json(self, language: str = "en") -> Json:
        return {
            "format": FORMAT,
            "verdict": self.verdict,
            "use": self.use,
            "set": self.settings,
            "unknown": self.unknown,
            "unknown_settings": self.unknown_settings,
            "order": [[one.higher.name, one.lower.name] for one in self._order.stated] if self._order else [],
            "rulings": [spoken(one, language) for one in self._rulings],
            "questions": self._questions,
            "checked": self._checks[False],
            "skips": self._skips,
            "contradictions": [one.to_json(language) for one in self._contradictions],
        }

    def text(self, language: str = "en") -> str:
        return render(self.lines(), language)

    def lines(self) -> Iterator[Line]:
        model, fits = self._model, self.verdict == "identified"
        yield Line(Text(f"identify.{self.verdict}", rules=model.name), tone="good" if fits else "bad")
        yield Line(Text("identify.use" if self._on else "identify.no_options"), 2)
        yield from (Line(Named(model.options[key]), 4) for key in self._on)
        if settings := [f"{name} = {value}" for name, value in self.settings.items()]:
            yield Line(Text("identify.set", settings=Series(settings, plain=True)), 2)
        if self._rulings:
            yield Line(Text("identify.order"), 2)
            yield from (Line(one, 4) for one in self._rulings)
        if not fits:
            yield from (Line(), Line(Text("identify.against"), tone="heading"), Line())
            yield from group_lines(grouped(self._contradictions, [], self._system), self._adapter)
        if self._untold:
            yield Line(Text("identify.unknown"), 2, "caution")
            definitions = {**model.options, **model.settings}
            yield from (Line(Named(definitions[key]), 4) for key in self._untold)
        if self._skips:
            yield Line(Text("identify.skips", asks=quoted(self._skips)), 2)
        yield Line(Text("identify.asked", questions=self._questions, checks=f"{self._checks[False]:,}"), 2)
        if self._checks[True]:
            yield Line(Text("identify.turned_down", count=f"{self._checks[True]:,}"), 2, "caution")

    @deep()
    def rule_file(self, place: Path, language: str = "en") -> str:
        """The text of a proved rule file that is to be saved there. What is not known is left plain."""
        model, choice = self._model, self._system.choice
        inherited = choose(model)
        notes = [Text(f"identify.file_{self.verdict}")]
        if self._untold:
            untold = Series((key.name for key in self._untold), plain=True)
            notes.append(Text("identify.file_unknown", names=untold))
        lines = [f"# {printable(note.say(language))}" for note in notes]
        title = Text("identify.file_title").say(language)
        lines += ["", f'ruleset "{title}" extends {self._parent(place)}', ""]
        lines += [f"use {key.name}" for key in model.options if key in choice.options - inherited.options]
        for key, value in choice.settings.items():
            if key not in self._untold or value != setting_value(model, inherited, key):
                lines.append(f"set {key.name} = {value}")
        text = "\n".join(lines).rstrip() + "\n" + (self._order.rulings if self._order else "")
        draft, _ = proved(tidied(child_of(model, text, language)), self._known)
        has_guesses = any(is_guess(draft.text, one.start) for one in Layout(draft).statements)
        return draft.adding(*[f"# {Text('identify.file_guesses').say(language)}"] * has_guesses).text

    def _parent(self, place: Path) -> str:
        source = self._model.source
        if source.shipped or not source.path:
            return Path(source.name).stem
        try:
            path = Path(os.path.relpath(source.path.resolve(), place.resolve().parent))
        except ValueError:  # on another drive
            path = source.path.resolve()
        return '"{}"'.format(path.as_posix().replace('"', '\\"'))
