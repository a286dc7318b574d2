"""Random expressions of a given type, which read only what their place knows and close no circle."""

import re
from functools import partial
from typing import NamedTuple

from yoromeki.model.vocabulary import AFTER_BID, AFTER_TRICK, ANSWER_TYPES, FUNCTIONS, QUESTIONS, VALUES, Type

ANY_QUESTION = len(QUESTIONS)
SMALL = ["0", "1", "1", "2", "2", "3"]
LITERALS = {
    Type.TRUTH: ["true", "false"],
    Type.NUMBER: SMALL,
    Type.SCORE: SMALL,
    Type.CARDS: ["{card}"] * 6
    + ["[{card} {card}]", "point_cards", "deck", "aces", "twos", "kings", "♠", "♥"],
    Type.SUIT: ["♠", "♠", "♥", "♥", "♦", "no_trump"],
    Type.PLAYER: ["first_speaker", "seat(1)"],
    Type.SIDE: ["napoleon_side", "allies"],
    Type.OUTCOME: ["napoleon_wins", "allies_win", "draw"],
    Type.DIRECTION: ["forward", "backward"],
    Type.PHASE: ["auction", "call", "exchange", "volunteering"],
    Type.CONTRACT: ["redeal", "contract(first_speaker, 1, ♠)"],
}
# With their weights. Most of the truths come out either way in a tiny game.
OPERATIONS = {
    Type.TRUTH: {
        "{card} in {cards}": 8,
        "{cards} not in {cards}": 2,
        "all {cards} in {cards}": 1,
        "joker in {cards}": 0.3,
        "{number} == {small}": 5,
        "{number} != {number}": 1,
        "{number} < {number}": 2,
        "{number} <= {small}": 1,
        "{number} > {small}": 2,
        "{number} >= {number}": 1,
        "{player} == {player}": 4,
        "{player} != none": 1.5,
        "{suit} == {suit}": 2,
        "count({cards}) == {small}": 1,
        "({cards} + {card}) == ({cards} + {card})": 0.5,
        "{side} == {side}": 1.5,
        "{outcome} == {outcome}": 1,
        "{direction} == {direction}": 1,
        "{contract} == {contract}": 0.5,
        "{score} == (if {truth} then {small} else none)": 0.3,
        "not {truth}": 2,
        "{truth} and {truth}": 2,
        "{truth} or {truth}": 2,
    },
    Type.NUMBER: {
        "{number} + {number}": 2,
        "{number} - {number}": 2,
        "{number} * {small}": 1,
        "({number} - 2) / 2": 0.5,
        "{number} / max(1, {number})": 0.3,
        "({number} - 2) % 3": 0.5,
        "{number} % -2": 0.3,
        "-{number}": 0.5,
        "{score} + 0": 0.7,
        "if {truth} then 1 else 0": 4,
    },
    Type.CARDS: {
        "{cards} + {cards}": 2,
        "{cards} - {cards}": 2,
        "{cards} & {cards}": 2,
        "{cards} otherwise {cards}": 2,
    },
    Type.SCORE: {"{number}": 4, "if {truth} then {number} else none": 1},
}
# `some_jokers` is refused unless it can be seen to stay within three.
CALLS = {"some_jokers": "some_jokers({small})", "same_outcome": "same_outcome({small}, {number})"}
CALLS["power"] = "power({small} - 1, min({number}, 2))"
OF_A_TRICK = frozenset({"taker", "trick", "winner", "lead"})
BRANCHES = ["of", "without", "let", "question", "applies", "players", "bids", "tricks"]


class Place(NamedTuple):
    offers: frozenset
    ceiling: int  # it may read the questions of lower rank
    depth: int
    reads: set  # gathers the questions and rules that the phrase rests on
    rule: object = None  # the rule being written, if it may read the others of its question
    theme: frozenset = frozenset()  # the names that it favours

    def knowing(self, *facets):
        return self._replace(offers=self.offers | {*facets})

    def apart(self):
        """For a definition that others may come to read too."""
        return self._replace(offers=self.offers - {"example"}, reads=set(), rule=None)


class Named(NamedTuple):
    name: str
    type: Type
    place: Place


class Phrases:
    """Definitions are made as phrases come to need them, through the `writer` of the file."""

    def __init__(self, rng, writer):
        self.rng, self.writer = rng, writer
        self.named = []
        # Swarm testing: what is rare in most files is common in some.
        self.favoured = {
            *rng.sample(BRANCHES, 2),
            *rng.sample([*VALUES, *FUNCTIONS], 8),
            *rng.sample([*QUESTIONS], 2),
        }

    def fill(self, template, place):
        def part(found):
            if found[1] in ("card", "small"):
                return self.rng.choice(self.writer.deck if found[1] == "card" else SMALL)
            return self.phrase(Type(found[1]), place)

        return re.sub(r"\{(\w+)\}", part, template)

    def phrase(self, kind, place):
        inner = place._replace(depth=place.depth - 1)
        leaves = list(self._leaves(kind, inner))
        share = 0.25 if leaves else 1
        forms = [
            *leaves,
            (share * len(leaves) or 1, lambda: self.fill(self.rng.choice(LITERALS[kind]), inner)),
        ]
        if place.depth > 0:
            # A type with few leaves must not nest much more than the others.
            forms = [*_sharing(3 if leaves else 1.5, forms), *self._branches(kind, inner)]
        elif kind is Type.TRUTH:
            forms += [(6, lambda: self.fill("({card} in {cards})", inner))]
            forms += [(6, lambda: self.fill("({number} > {small})", inner))]
        (form,) = self.rng.choices([form for _, form in forms], [weight for weight, _ in forms])
        return form()

    def _can_read(self, place, needs, questions):
        return needs <= place.offers and all(self.writer.rank[name] < place.ceiling for name in questions)

    def _reading(self, place, questions, text):
        for question in questions:
            place.reads.update(self.writer.read(question))
        return text

    def _weight(self, place, name, usual):
        return usual * (6 if name in place.theme or name in self.favoured else 1)

    def _leaves(self, kind, place):
        weight = partial(self._weight, place)
        for name, one in VALUES.items():
            if one.type is kind and self._can_read(place, one.needs, one.asks):
                usual = 6 if "example" in one.needs else 1 if one.needs else 0.2
                yield weight(name, usual), lambda one=one, name=name: self._reading(place, one.asks, name)
        yield from self._of_choices(kind, place)
        for name, one in QUESTIONS.items():
            if one.is_unasked and "example" not in place.offers:
                continue
            if one.type is kind and self._can_read(place, one.offers, [name]):
                yield weight(name, 1.5), lambda name=name: self._reading(place, [name], name)
            elif kind is Type.TRUTH and one.type in LITERALS and self._can_read(place, one.offers, [name]):
                other = "{card}" if one.type is Type.CARDS else self.rng.choice(LITERALS[one.type])
                text = f"({name} == {other})"
                yield (
                    weight(name, 0.5),
                    lambda name=name, text=text: self._reading(place, [name], self.fill(text, place)),
                )
        for name, one in FUNCTIONS.items():
            space = one.parameters[0]
            if (
                one.type is kind
                and name != "said"
                and not isinstance(space, Type)
                and self._can_read(place, one.needs, one.asks)
            ):
                for key in self.writer.names[space]:
                    text = f"{name}({key})"
                    yield 1, lambda one=one, text=text: self._reading(place, one.asks, text)
        for one in self.named:
            if one.type is kind and one.place.offers <= place.offers and one.place.ceiling <= place.ceiling:
                yield 1, lambda one=one: place.reads.update(one.place.reads) or one.name

    def _of_choices(self, kind, place):
        def leaf(weight, template):
            return self._weight(place, "said", weight), lambda: self.fill(template, place._replace(depth=0))

        if kind is Type.TRUTH and "phase" in place.offers:
            phases = [*LITERALS[Type.PHASE], *(one.name for one in self.writer.choices * 3)]
            yield leaf(2, f"(phase == {self.rng.choice(phases)})")
        for one in self.writer.choices if "auction" in place.offers else ():
            said = f"said({one.name})"
            if one.speaker == "players" and "player" not in place.offers:
                said = f"({said} of {{player}})"
            if one.kind is kind:
                yield leaf(2, said)
            elif kind is Type.TRUTH:
                yield leaf(2, f"({said} {self.rng.choice(['==', '!='])} {self.rng.choice(one.values)})")
            if kind is Type.TRUTH and "player" in place.offers:
                yield leaf(0.5, f"has_declared({one.name})")
            if kind is Type.TRUTH and "example" in place.offers and one.kind is not Type.CONTRACT:
                yield leaf(3, f"may_declare({one.name})")

    def _branches(self, kind, place):
        operations, weight = OPERATIONS.get(kind, {}), partial(self._weight, place)
        yield from _sharing(
            5 if kind is Type.TRUTH else 2,
            [(weight, lambda one=one: f"({self.fill(one, place)})") for one, weight in operations.items()],
        )
        yield from _sharing(0.3 if kind is Type.TRUTH else 1.5, list(self._calls(kind, place)))
        yield 0.4, lambda: self.fill(f"(if {{truth}} then {{{kind}}} else {{{kind}}})", place)
        yield weight("of", 0.4 if "player" in place.offers else 1), lambda: self._of(kind, place)
        yield weight("without", 1), lambda: self._without(kind, place)
        if self.writer.has_room():
            yield weight("let", 0.4), lambda: self._let(kind, place)
            if kind in ANSWER_TYPES.values():
                yield weight("question", 0.4), lambda: self._own_question(kind, place)
        if place.rule and (own := QUESTIONS[place.rule.question]).type is kind and not own.is_unasked:
            yield 1, lambda: f"({place.rule.question} without {place.rule.name})"
        if kind is Type.TRUTH:
            yield weight("applies", 1), lambda: self._applies(place)
        if kind in (Type.TRUTH, Type.NUMBER):
            yield weight("players", 0.5), lambda: self._over_players(kind, place)
            if "auction" in place.offers:
                yield weight("bids", 0.6), lambda: self._over_the_past(kind, place, "bids", AFTER_BID)
                yield weight("bids", 0.3), lambda: self._over_the_past(kind, place, "passes", AFTER_BID)
            if "play" in place.offers:
                yield weight("tricks", 1), lambda: self._over_the_past(kind, place, "tricks", AFTER_TRICK)
        if kind is Type.NUMBER and "play" in place.offers:
            yield weight("tricks", 0.7), lambda: self._sum_over_tricks(place)

    def _calls(self, kind, place):
        for name, one in FUNCTIONS.items():
            takes_values = isinstance(one.parameters[0], Type)
            if one.type is kind and takes_values and self._can_read(place, one.needs, one.asks):
                call = CALLS.get(name) or f"{name}({', '.join(f'{{{part}}}' for part in one.parameters)})"
                weight = self._weight(place, name, 3 if name == "count" else 1)
                yield (
                    weight,
                    lambda one=one, call=call: self._reading(place, one.asks, self.fill(call, place)),
                )

    def _of(self, kind, place):
        value = self.phrase(kind, place.knowing("player")._replace(theme=place.theme | {"hand"}))
        return f"({value} of {self.phrase(Type.PLAYER, place._replace(depth=place.depth - 1))})"

    def _without(self, kind, place):
        """Of a few tries, the first that rests on some rule. Otherwise leaving one out would show nothing."""
        for _ in range(3):
            inner = place._replace(reads=set())
            value = self.phrase(kind, inner)
            if inner.reads:
                break
        place.reads.update(inner.reads)
        return f"({value} without {self.writer.rule_to_leave_out(inner.reads)})"

    def _applies(self, place):
        rules = self.writer.rules_readable(place)
        if self.writer.has_room() and (not rules or self.rng.random() < 0.3):
            # A question that may be read by nothing but this `applies`.
            rules = self.writer.own_question(Type.TRUTH, place.apart())[1]
        if not rules:
            return self.phrase(Type.TRUTH, place)
        (rule,) = self.rng.choices(rules, [1 if rule.is_base else 8 for rule in rules])
        place.reads.update({rule.name}, rule.place.reads)
        return f"({rule.name} applies)"

    def _named(self, name, kind, place, inner):
        self.named.append(Named(name, kind, inner))
        place.reads.update(inner.reads)
        return name

    def _let(self, kind, place):
        inner = place.apart()
        return self._named(self.writer.let(kind, inner), kind, place, inner)

    def _own_question(self, kind, place):
        inner = place.apart()
        return self._named(self.writer.own_question(kind, inner)[0], kind, place, inner)

    def _counting(self, kind):
        return "count" if kind is Type.NUMBER else self.rng.choice(["any", "every"])

    def _over_players(self, kind, place):
        inner = place.knowing("player")._replace(theme=place.theme | {"hand", "player"})
        if kind is Type.NUMBER and self.rng.random() < 0.5:
            return f"sum({self.phrase(Type.NUMBER, inner)} for players)"
        return f"{self._counting(kind)}(players where {self.phrase(Type.TRUTH, inner)})"

    def _over_the_past(self, kind, place, what, offers):
        """A count closes no circle. It is about a player only if it says `player`."""
        theme = {"bidder", "bid", "trump"} if what != "tricks" else OF_A_TRICK
        inner = Place(offers, ANY_QUESTION, max(place.depth, 1), place.reads, theme=frozenset(theme))
        if "player" in place.offers and self.rng.random() < 0.4:
            condition = self.fill(
                self.rng.choice(["{truth} of player", "{player} == player"]), inner.knowing("player")
            )
        else:
            condition = self.phrase(Type.TRUTH, inner)
        return f"{self._counting(kind)}({what} where {condition})"

    def _sum_over_tricks(self, place):
        inner = Place(AFTER_TRICK, ANY_QUESTION, max(place.depth, 1), place.reads, theme=OF_A_TRICK)
        if "player" in place.offers and self.rng.random() < 0.4:
            term = self.rng.choice(["{number} of player", "(if {player} == player then {number} else 0)"])
            return self.fill(f"sum({term} for tricks)", inner.knowing("player"))
        return self.fill("sum({number} for tricks)", inner)


def _sharing(total, forms):
    whole = sum(weight for weight, _ in forms)
    return [(total * weight / whole, form) for weight, form in forms]
