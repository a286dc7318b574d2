"""What is in force under one choice of options and settings."""

import operator
from collections import defaultdict
from itertools import combinations, product
from typing import NamedTuple

from semantics.position import NO_CARDS, Position
from semantics.scope import Scope
from semantics.troubles import TroubleError
from yoromeki.model.definitions import GAME_QUESTIONS

COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Choice(NamedTuple):
    options: frozenset
    settings: frozenset = frozenset()  # pairs of a key and a value, which come after every file's `set`


def with_brought(model, options):
    more = {*options, *(other for key in options for other in model.options[key].brings)}
    return frozenset(more) if more == set(options) else with_brought(model, more)


def files_choice(model):
    last_word = {switch.option: switch.on for switch in model.switches}
    return Choice(with_brought(model, [key for key, on in last_word.items() if on]))


def _valid_choices(model, always_on, free_options, free_settings):
    subsets = (subset for size in range(len(free_options) + 1) for subset in combinations(free_options, size))
    ranges = [
        [(key, value) for value in range(model.settings[key].low, model.settings[key].high + 1)]
        for key in free_settings
    ]
    choices = [
        Choice(frozenset({*always_on, *subset}), frozenset(values))
        for subset, values in product(subsets, product(*ranges))
    ]
    return [choice for choice in choices if _is_valid(model, choice)]


def every_choice(model):
    """Whatever the files choose. A warning must hold under each."""
    return _valid_choices(model, (), list(model.options), list(model.settings))


def open_choices(model):
    """Those that `--all-options` covers."""
    on = files_choice(model).options
    fixed = {*on, *(switch.option for switch in model.switches)}
    fixed |= {one.key for one in model.assignments if not one.option}
    settings = [key for key, setting in model.settings.items() if setting.varied and key not in fixed]
    choices = _valid_choices(model, on, [key for key in model.options if key not in fixed], settings)
    return list(dict.fromkeys(_as_its_options_set(model, choice) for choice in choices))


def _as_its_options_set(model, choice):
    """A setting is not varied while an option sets it."""
    fixed = {one.key for one in model.assignments if one.option in choice.options}
    return choice._replace(settings=frozenset(pair for pair in choice.settings if pair[0] not in fixed))


def _is_valid(model, choice):
    def is_met(need):
        if need.comparison:
            return COMPARISONS[need.comparison](setting_values(model, choice, need.key)[0], need.value)
        return need.key in choice.options

    return with_brought(model, choice.options) == choice.options and all(
        all(any(map(is_met, either)) for either in option.needs) and not choice.options & {*option.excludes}
        for option in map(model.options.get, choice.options)
    )


def _restatements(statements, options):
    """Those inside an option that is on, and then the latest file's outside any option."""
    outside = sorted((one for one in statements if not one.option), key=lambda one: one.level)
    return [one for one in statements if one.option in options] + outside[-1:]


def setting_values(model, choice, key):
    said = _restatements([one for one in model.assignments if one.key is key], choice.options)
    given = [value for other, value in choice.settings if other is key]
    return [one.value for one in said if one.option or not given] + given or [model.settings[key].default]


class House:
    def __init__(self, loaded, choice=None):
        model = self.model = loaded.model
        self.needs = loaded.analysis.needs
        self.choice = choice or files_choice(model)
        self.options = self.choice.options
        values = {key: setting_values(model, self.choice, key) for key in model.settings}
        self.settings = {key: said[0] for key, said in values.items()}
        self.is_defined_twice = any(len({*said}) > 1 for said in values.values())
        self.lets = self._latest(model.lets)
        self.rules = self._rules_in_force()
        self.answering, self.suspenders = defaultdict(list), defaultdict(list)
        for rule in self.rules.values():
            self.answering[rule.claim.question].append(rule)
            for target in rule.claim.targets if rule.claim.form == "suspends" else ():
                self.suspenders[target].append(rule)
        self.above = {rule.key: self._above(rule.key) for rule in model.rules}
        self.declarations = [
            one.key for one in model.declarations if self.holds(one) and one.key not in model.announcements
        ]
        self.waived = {one.key for one in model.waivers if self.holds(one)}
        self.promises = [one for one in model.promises if self.holds(one) and one.key not in self.waived]

        self.players, self.hand_size, self.deck, point_cards, listed = (
            self._game_value(name) for name in ("players", "hand_size", "deck", "point_cards", "phases")
        )
        self.point_cards = point_cards & self.deck
        self.seats = range(self.players)
        self.opening = "auction" if "auction" in listed else "volunteering"
        self.phases = self._placed(listed)
        self.choices = {key: one for key, one in model.announcements.items() if key in self.phases}
        self._worth = {card: self._worth_of(card) for card in self.point_cards}
        self.all_points = self.points_in(self.deck)

    def points_in(self, cards):
        return sum(self._worth.get(card, 0) for card in cards)

    def hears(self, question):
        return bool(self.answering[GAME_QUESTIONS[question]])

    def _worth_of(self, card):
        try:
            return Scope(self, Position((), NO_CARDS), card=frozenset([card])).ask("worth")
        except TroubleError:
            return 1  # no game gets past the deal

    def _placed(self, listed):
        """The listed phases, with each other choice beside the one that it names, or else before play."""
        choices = sorted(self.model.announcements.values(), key=lambda one: (one.level, one.name))
        beside = defaultdict(list)
        for one in (one for one in choices if one.beside and one.key not in listed):
            is_after, phase = one.beside[0], one.beside[1].name.lower()
            phase = self.opening if phase in ("auction", "volunteering") else phase
            beside[(is_after, phase) if phase in listed else (False, "play")].append(one.key)
        phases = [one for phase in listed for one in (*beside[False, phase], phase, *beside[True, phase])]
        return [one for one in phases if isinstance(one, str) or self.holds(self.model.announcements[one])]

    def holds(self, statement):
        return not statement.option or statement.option in self.options

    def _game_value(self, name):
        return Scope(self).value(self.lets[self.model.game_value(name)].value)

    def _latest(self, statements):
        latest = {}
        for first in (one for one in statements if not one.replaces):
            again = [one for one in statements if one.key is first.key and one.replaces]
            again = _restatements(again, self.options) if self.holds(first) or not _is_rule(first) else []
            self.is_defined_twice |= len(again) > 1
            latest[first.key] = again[0] if again else first
        return latest

    def _rules_in_force(self):
        rules = [rule for rule in self._latest(self.model.rules).values() if self.holds(rule)]
        drops = [rule for rule in rules if rule.claim.form == "drop"]

        def is_dropped(rule):
            return any(
                rule.key in drop.claim.targets and (drop.option or drop.level >= rule.level) for drop in drops
            )

        return {rule.key: rule for rule in rules if not is_dropped(rule)}

    def _above(self, key):
        """The order holds through rules that are not in force."""
        higher = {one.higher for one in self.model.priorities if one.lower is key and self.holds(one)}
        return higher.union(*map(self._above, higher))


def _is_rule(statement):
    return statement.key.kind == "rule"
