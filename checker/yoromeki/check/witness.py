"""Turns a guided game into a finding, once a replay under fixed options has met the same trouble."""

from yoromeki.check.findings import Finding
from yoromeki.flow.system import System
from yoromeki.model.choices import Choice, validate
from yoromeki.model.definitions import Definition
from yoromeki.model.load import Loaded
from yoromeki.report import wording
from yoromeki.report.observation import observe
from yoromeki.runtime.game import Table
from yoromeki.runtime.records import Record, read_record, record_of
from yoromeki.runtime.replay import Replay, replay
from yoromeki.runtime.troubles import Cause, Trouble
from yoromeki.solve.search import Reached


class Referee:
    """Replays games as `yoromeki replay` would, under the options that each was played with."""

    def __init__(self, loaded: Loaded) -> None:
        self._loaded = loaded
        self._tables: dict[object, Table] = {}

    def table(self, system: System, choice: Choice) -> Table:
        identity = (choice.options, frozenset(choice.settings.items()))
        if identity not in self._tables:
            valid = validate(self._loaded.model, choice)
            fixed = System(self._loaded, valid) if system.choice.open else system
            self._tables[identity] = Table(fixed)
        return self._tables[identity]

    def replay(self, reached: Reached) -> Replay:
        game = reached.game.rewound(reached.steps)
        table = self.table(game.system, game.system.setup.fixing(game.values))
        return replay(table, read_record(record_of(game).to_json(), table.system))

    def confirm(self, reached: Reached, cause: Cause) -> Finding | None:
        result = self.replay(reached)
        found = [trouble for trouble in result.game.troubles if cause.covers(trouble.cause)]
        if result.illegal is not None or not found:
            return None
        return finding_of(result.game.system, found[0], record_of(result.game))


def nearest(named: tuple[Definition, ...]) -> list[Definition]:
    """The user's own latest lines first."""
    return sorted(named, key=lambda one: (-one.level, not (one.key.option or one.option), -one.span.start))


def finding_of(system: System, trouble: Trouble, record: Record) -> Finding:
    question = trouble.ask.question
    trouble = trouble._replace(culprits=tuple(nearest(trouble.culprits)))
    return Finding(
        kind=trouble.kind,
        question={"question": question.name, "promise": "promise"}.get(question.kind, "definition"),
        named=trouble.named,
        span=trouble.named[0].span if trouble.named else system.model.span,
        system=system,
        headline=wording.headline(trouble),
        scene=tuple(observe(system, trouble.position).scene(trouble.ask)),
        charges=tuple((words, one.span) for words, one in wording.charges(system, trouble)),
        record=record,
        trouble=trouble,
    )
