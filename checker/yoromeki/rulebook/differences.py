"""How a house differs from the one that it extends."""

from collections.abc import Iterator

from yoromeki.flow.system import System
from yoromeki.messages import Series
from yoromeki.model.choices import choose
from yoromeki.model.definitions import Definition, Let, Note, Rule, Setting, Title
from yoromeki.model.titles import title_of
from yoromeki.reading.statements import Statements
from yoromeki.rulebook.blocks import Block, Entries, Entry, Paragraph
from yoromeki.rulebook.house import House
from yoromeki.rulebook.outline import shown_value
from yoromeki.rulebook.words import said


class Differences:
    """A file that extends none is compared with itself, without the options and settings given to it."""

    def __init__(self, house: House) -> None:
        self._outline, self._here = house.outline, house.survey.statements
        self._level = len(house.system.model.lineage) - 1
        self.base = house.system.model.parent or house.system.model
        self._there = Statements(System(house.system.loaded._replace(model=self.base), choose(self.base)))

    @property
    def base_name(self) -> Title:
        """A file that only offers options goes by the name of the one that it plays like."""
        base, game = self.base, _game_of(self._there.system)
        while (
            base.parent
            and _game_of(System(self._there.system.loaded._replace(model=base.parent), choose(base.parent)))
            == game
        ):
            base = base.parent
        return base.name

    def blocks(self) -> Iterator[Block]:
        # A value and the setting that it passes on share an entry, and the value speaks last.
        entries = self._outline.of
        told = {
            entry: self._change(one, entry) for one, entry in entries.items() if not isinstance(one, Rule)
        }
        told |= {entries[one]: entries[one] for one in self._outline.rules if one not in self._there.rules}
        # The table's own rules come first, and then those that it took from a list.
        own = {entries[one] for one in self._outline.rules if one.level == self._level and not one.option}
        plain = {
            entry for one, entry in entries.items() if one.prose.is_default and not isinstance(one, Setting)
        }
        listed = sorted(self._outline.every_entry(), key=lambda entry: entry not in own)
        if changes := [change for entry in listed if entry not in plain and (change := told.get(entry))]:
            yield Entries(changes, brief=True)
        kept = {rule.key for rule in self._here.rules}
        # A ruling that drops them has said so already.
        drops = (rule for rule in self._outline.rules if rule.claim.form == "drop")
        kept |= {key for rule in drops for key in rule.claim.targets}
        # So has a rule that takes their place.
        new = [rule for rule in self._here.rules if rule not in self._there.in_force]
        kept |= {
            key for rule in new if rule.claim.form == "drop" and rule.option for key in rule.claim.targets
        }
        answered = {
            rule.claim.question for rule in new if rule.claim.form == "answer" and not rule.claim.condition
        }
        kept |= {rule.key for rule in self._there.rules if rule.claim.question in answered}
        if gone := [
            rule
            for rule in self._there.rules
            if rule.key not in kept and rule.claim.form != "drop" and not rule.prose.is_default
        ]:
            gone.sort(key=lambda rule: (rule.level, rule.span.start))
            yield Paragraph(said("differences_gone", rules=Series(map(title_of, gone), plain=True)))

    def _change(self, one: Definition | Note, entry: Entry) -> Entry | None:
        """What is new only as part of a new rule is not listed by itself."""
        if isinstance(one, Note):
            return None if one in self._there.notes else entry
        now, before = (
            shown_value(side, one.key) if one.key in side.named else None
            for side in (self._here, self._there)
        )
        if now is not None and before is not None:
            return Entry(entry.link, [said("changed", now=now, before=before)]) if now != before else None
        is_replaced = isinstance(one, Let) and one.replaces and one is not self._there.lets.get(one.key)
        return entry if is_replaced or one.key.kind == "setting" else None


def _game_of(system: System) -> list[object]:
    """Equal expressions are one object, so two that are lowered alike are the same game."""
    return [(step.guard, step.calm, *step.effects) for step in system.transitions.values()]
