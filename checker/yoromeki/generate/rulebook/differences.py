"""How a house differs from the one that it extends."""

from collections.abc import Iterator

from yoromeki.core.expr import TRUE
from yoromeki.core.program import Core
from yoromeki.generate.rulebook.blocks import Block, Entries, Entry, Items, Paragraph
from yoromeki.generate.rulebook.house import House
from yoromeki.generate.rulebook.outline import holding_values, name_of
from yoromeki.generate.rulebook.words import said
from yoromeki.messages import Series
from yoromeki.model.choices import choose
from yoromeki.model.definitions import Definition, Let, Note, Rule, Setting


class Differences:
    """A file that extends none is compared with itself, without the options and settings given to it."""

    def __init__(self, house: House) -> None:
        self._house, self._outline = house, house.outline
        self.base = house.core.model.parent or house.core.model
        self._core = Core(house.core.loaded._replace(model=self.base), choose(self.base))
        self._rules = [
            rule
            for versions in self.base.versions.values()
            for rule in versions
            if self._core.lowerer.rules.active(rule) is TRUE
        ]
        self._lets = holding_values(self._core)

    def blocks(self) -> Iterator[Block]:
        if changed := [*self._changed_settings()]:
            yield Items(changed)
        if new := self.new_entries():
            yield Entries(new, brief=True)
        kept = {rule.key for rule in self._house.survey.active}
        # A ruling that drops them has said so already.
        kept |= {
            key for rule in self._outline.rules if rule.claim.form == "drop" for key in rule.claim.targets
        }
        gone = [rule for rule in self._rules if rule.key not in kept and rule.claim.form != "drop"]
        if gone:
            gone.sort(key=lambda rule: (rule.level, rule.span.start))
            yield Paragraph(said("differences_gone", rules=Series(map(name_of, gone), plain=True)))

    def _changed_settings(self) -> Iterator[tuple[object, object]]:
        for one, entry in self._outline.of.items():
            if isinstance(one, Setting):
                known = one.key in self.base.settings
                before = self._core.setup.setting(one.key).value if known else self._earlier_value(one)
                if before != entry.value:
                    key = "changed_from" if before is not None else "changed_to"
                    yield entry.link, said(key, now=entry.value, before=before)

    def _earlier_value(self, setting: Setting) -> int | None:
        """Of a setting that has taken a plain number's place."""
        for one in self._outline.of:
            if isinstance(one, Let) and one.value.key is setting.key and one.key in self._lets:
                return self._number(one)
        return None

    def _number(self, let: Let) -> int | None:
        before = self._lets[let.key].value
        return before.value if before.op == "constant" else None

    def new_entries(self) -> list[Entry]:
        """In the order of play."""
        new = dict.fromkeys(entry for one, entry in self._outline.of.items() if self._is_new(one))
        topics, placed = self._house.topics, self._outline.topics
        order = [one for topic in topics for entry in placed.get(topic, ()) for one in (entry, *entry.terms)]
        return [entry for entry in order if entry in new]

    def _is_new(self, one: Definition | Note) -> bool:
        if isinstance(one, Rule):
            return one not in self._rules
        if isinstance(one, Note):
            return one not in self.base.notes or self._core.setup.on(one.option) is not TRUE
        if not isinstance(one, Let) or not one.replaces or one is self._lets.get(one.key):
            return False
        value = self._outline.of[one].value
        same = one.key in self._lets and value is not None and value == self._number(one)
        return not same and one.value.op != "value_of"
