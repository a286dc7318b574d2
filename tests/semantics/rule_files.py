"""Random rule files: a tiny game, and a few random definitions that change it."""

from collections import Counter, defaultdict
from math import prod
from random import Random
from typing import NamedTuple

from semantics.base_game import PHASES, READS, base_game
from semantics.choices import random_choices
from semantics.claims import CHANGED, CLAIMS, SAYING, SELDOM_CHANGED
from semantics.phrases import ANY_QUESTION, Phrases, Place
from semantics.scope import TOTALS
from yoromeki.model.vocabulary import AFTER_TRICK, ANNOUNCING, ANSWER_TYPES, GIVENS, QUESTIONS, Type

AT_THE_END = QUESTIONS["outcome"].offers
OF_THE_AUCTION = ("_allowed", "bid_strength", "sits_out", "auction_over", "all_pass", "kitty_shown")


class RuleFiles(NamedTuple):
    house: str
    parent: str = ""  # of `base.yoro`, which the house then extends
    plain: tuple = ()  # the lines of the game that the random ones change

    def __str__(self):
        return f"# base.yoro\n{self.parent}\n\n# house.yoro\n{self.house}" if self.parent else self.house


class Written(NamedTuple):
    name: str
    question: str | None  # of the game's; None for a suspension or a rule of the file's own question
    place: Place
    is_base: bool = False
    choice: object = None  # outside card play, if that is what the rule allows or forbids


class Writer:
    def __init__(self, rng):
        options, settings = rng.choice([(0, 0)] * 5 + [(1, 0), (1, 0), (0, 1), (2, 0), (1, 1)])
        declarations = rng.choice([0, 0, 0, 1, 1, 2])
        self.names = {
            "option": ["red", "blue"][:options],
            "setting": ["level"][:settings],
            "declaration": ["shout", "wink"][:declarations],
        }
        self.choices = random_choices(rng)
        variants = 2 ** (options + settings) * 1.5**declarations * prod(one.ways for one in self.choices)
        self.rng, self.base = rng, base_game(rng, variants, self.choices)
        self.deck, self.phrases = self.base.deck, Phrases(rng, self)
        self.rank = self._ranks()
        self.room = rng.randint(5, 10)
        self.numbers = Counter()
        self.chains = defaultdict(list, {name: list(rules) for name, rules in self.base.rules.items()})
        self.rules = [
            Written(rule, name, self._place_of(name), is_base=True)
            for name, rules in self.base.rules.items()
            for rule in rules
        ]
        self.lines = defaultdict(list)  # inside each option, and under None outside any

    def _ranks(self):
        """A random order of the questions, in which each may read those before it."""
        order = ["worth"]
        while len(order) < len(QUESTIONS) - 1:
            waiting = [name for name in QUESTIONS if name not in (*order, "score")]
            order.append(self.rng.choice([one for one in waiting if {*READS.get(one, ())} <= {*order}]))
        return {name: rank for rank, name in enumerate([*order, "score"])}

    def _chance(self, share):
        return self.rng.random() < share

    def _name(self, stem):
        self.room -= 1
        self.numbers[stem] += 1
        return f"{stem}_{self.numbers[stem]}"

    def _somewhere(self, share):
        return self.rng.choice(self.names["option"]) if self.names["option"] and self._chance(share) else None

    def _place_of(self, question, depth=2):
        theme = frozenset(TOTALS if question in ("outcome", "play_over") else ())
        return Place(QUESTIONS[question].offers, self.rank[question], depth, set(), theme=theme)

    # What phrases ask for

    def has_room(self):
        return self.room > 0

    def read(self, question):
        """All that its answer rests on. A question that is read had better have a rule worth reading."""
        is_plain = all(rule.is_base for rule in self.rules if rule.question == question)
        if is_plain and self.has_room() and self._chance(0.6):
            self.rule_for(question)
        rules = [rule for rule in self.rules if rule.question == question]
        return {question}.union(READS.get(question, ()), *({rule.name, *rule.place.reads} for rule in rules))

    def rules_readable(self, place):
        def closes_no_circle(rule):
            if rule.question and not (place.rule and place.rule.question == rule.question):
                return rule.place.ceiling < place.ceiling
            return rule.place.ceiling <= place.ceiling

        return [rule for rule in self.rules if rule.place.offers <= place.offers and closes_no_circle(rule)]

    def rule_to_leave_out(self, reads):
        """Seldom the lowest of a question, since that leaves a gap."""

        def weight(rule):
            is_lowest = rule.is_base and self.base.rules[rule.question][0] == rule.name
            return (200 if rule.name in reads else 1) * (0.01 if is_lowest else 0.3 if rule.is_base else 1)

        return self.rng.choices(self.rules, list(map(weight, self.rules)))[0].name

    def let(self, kind, place):
        name = self._name("value")
        # A suit or a number alone would give the value another type.
        shape = {Type.CARDS: "{cards} + none", Type.SCORE: "if true then {score} else none"}.get(
            kind, f"{{{kind}}}"
        )
        self.lines[self._somewhere(0.1)].append(f"let {name} = {self.phrases.fill(shape, place)}")
        if option := self._somewhere(0.3):
            self.lines[option].append(f"replace let {name} = {self.phrases.fill(shape, place)}")
        return name

    def own_question(self, kind, place):
        name, plain = self._name("query"), place._replace(depth=0)
        word = self.rng.choice([word for word, one in ANSWER_TYPES.items() if one is kind])
        self.lines[None].append(f"question {name}: {word}")
        rule = Written(f"{name}_special", None, place)
        claim = self.phrases.fill(f"{name} is {{{kind}}} when {{truth}}", place)
        if self._chance(0.95):
            self.lines[None].append(f"rule {name}_usual: {name} is {self.phrases.phrase(kind, plain)}")
            claim += f" overrides {name}_usual" * self._chance(0.95)
        self.lines[self._somewhere(0.2)].append(f"rule {rule.name}: {claim}")
        place.reads.add(rule.name)
        self._add(rule)
        return name, [rule]

    # Rules

    def _claim(self, rule, place):
        question = rule.question
        if rule.choice:
            claim = self.rng.choice(SAYING).format(choice=rule.choice.name)
            return self.phrases.fill(f"{claim} when {{truth}}", place)
        claim = self.rng.choice(CLAIMS.get(question) or [f"{question} is {{{QUESTIONS[question].type}}}"])
        if question == "worth":  # it knows too little for most phrases
            return self.phrases.fill(claim, place)
        claim = claim.replace("{bid}", "bid" if self.base.opening == "auction" else "volunteer")
        claim = claim.replace("{declaration}", self.rng.choice(self.names["declaration"] or [""]))
        if "cannot win" in claim:
            place = place._replace(rule=None)
        condition = " when {truth}" * self._chance(0.9) + " and card == {card}" * claim.startswith(
            "may declare"
        )
        condition = condition.replace(" and", " when", 1) if condition.startswith(" and") else condition
        return self.phrases.fill(claim, place._replace(depth=place.depth - 1)) + self.phrases.fill(
            condition, place
        )

    def rule_for(self, question, depth=2, claim=None, choice=None):
        place = self._place_of(question, depth)
        if choice:
            place = place._replace(offers=ANNOUNCING, theme=frozenset({"said", "standing_bid", "bid"}))
        rule = Written(self._name("change"), question, place, choice=choice)
        place = rule.place._replace(rule=rule)
        claim = self.phrases.fill(claim, place) if claim else self._claim(rule, place)
        kind = self.rng.choice(["rule", "rule", "ruling"])
        self.lines[self._somewhere(0.35)].append(f"{kind} {rule.name}: {claim}{self._ranked(rule, claim)}")
        self._add(rule)

    def _ranked(self, rule, claim):
        """Mostly on top of its question's rules, but below the one that keeps the games few."""
        about = rule.choice.name if rule.choice else rule.question
        chain, limit = self.chains[about], self.base.limits.get(about)
        below = f" yields to {limit}" if limit else ""
        if not chain:
            chain.append(rule.name)
            return below
        if self._chance(0.4 if "if possible" in claim else 0.04):
            return below
        if self._chance(0.08):
            return f" yields to {chain[-1]}" + (f" overrides {chain[-2]}" if len(chain) > 1 else "")
        top = chain[-1]
        chain.append(rule.name)
        if self._chance(0.1):
            self.lines[self._somewhere(0.3)].append(f"ruling {rule.name}_first: {rule.name} overrides {top}")
            return below
        return f" overrides {top}{below}"

    def _add(self, rule):
        self.rules.append(rule)
        if self.has_room() and self._chance(0.2) and rule.question != "worth":
            self._suspend(rule)
        if option := self._somewhere(0.15):
            self.lines[option].append(self.rng.choice(["", f"rule no_{rule.name}: "]) + f"drop {rule.name}")
        elif rule.question and self._chance(0.2 if self.names["option"] else 0.03):
            claim = self._claim(rule, rule.place._replace(depth=1))
            self.lines[self._somewhere(0.9)].append(f"replace rule {rule.name}: {claim}")

    def _suspend(self, rule):
        pause = Written(self._name("pause"), None, rule.place._replace(reads=set()))
        # Its condition must not read the rule that it suspends.
        index = self.rules.index(rule)
        self.rules.remove(rule)
        line = self.phrases.fill(f"rule {pause.name}: suspends {rule.name} when {{truth}}", pause.place)
        self.rules.insert(index, rule)
        self.lines[self._somewhere(0.2)].append(line)
        self._add(pause)
        rule.place.reads.update({pause.name}, pause.place.reads)

    # The rest of a file

    def _promise(self):
        place = Place(self.rng.choice([AFTER_TRICK, AT_THE_END]), ANY_QUESTION, 2, set())
        said = self.rng.choice(
            [
                "always pledge: not ({truth} and {truth} and {truth})",
                "always pledge: {truth} or {truth}",
                "possible pledge: {truth}",
            ]
        )
        self.lines[self._somewhere(0.2)].append(self.phrases.fill(said, place))
        if self._chance(0.1):
            self.lines[self._somewhere(0.5)].append('waive pledge: en "Let off."')

    def _example(self):
        rng, players = self.rng, self.base.players
        unused = rng.sample(self.deck, len(self.deck))
        table = [unused.pop() for _ in range(rng.randint(0, players))]
        napoleon = rng.randrange(players)
        values = {
            Type.SUIT: lambda: rng.choice(["♠", "♥", "none"]),
            Type.CARDS: lambda: unused.pop() if unused else None,
            Type.PLAYER: lambda: rng.randrange(players),
            Type.NUMBER: lambda: 1,
            "declaration": lambda: rng.choice(self.names["declaration"] or [None]),
        }
        of_play = [name for name in GIVENS if not name.startswith("standing")]
        said = {name: values[GIVENS[name]]() for name in rng.sample(of_play, 5)}
        said |= {"napoleon": napoleon, "trick": rng.randint(1, self.base.hand_size)}
        said["bid"] = rng.randint(1, 2) if self.base.opening == "auction" else None
        if said.get("adjutant") == napoleon:
            said["adjutant"] = "none"
        for one in (one for one in self.choices if self._chance(0.7) and not one.option and one.is_placed):
            if one.kind is not Type.CONTRACT:
                said |= {"declared": one.name} if one.kind is Type.TRUTH else {one.name: values[one.kind]()}
        givens = ", ".join(f"{name} {value}" for name, value in said.items() if value is not None)
        offers = (
            QUESTIONS["declare"].offers
            | {"example", "phase"}
            | (AFTER_TRICK if len(table) == players else set())
        )
        expected = self.phrases.phrase(
            Type.TRUTH, Place(offers, ANY_QUESTION, 2, set(), theme=frozenset(said))
        )
        cards = f": {' '.join(table)}" if table else ""
        # A case that names one of these is set in the auction, which the definition does not describe.
        if not any(name in expected for name in OF_THE_AUCTION):
            self.lines[None].append(f'example "{self._name("case")}": {givens}{cards} -> {expected}')

    def _choices(self):
        """The lines that declare and choose options and settings."""
        options, outside = self.names["option"], self.lines[None]
        if len(options) > 1 and self._chance(0.4):
            self.lines["blue"].insert(0, self.rng.choice(["requires red", "excludes red", "use red"]))
        elif options and self._chance(0.4):
            outside.append(f"{self.rng.choice(['use', 'use', 'drop option'])} {options[0]}")
        if options and self._chance(0.1):
            self.lines[options[0]].append(
                f"replace let phases = [{self.base.opening}, {self.rng.choice(PHASES)}play]"
            )
        if self.names["setting"]:
            outside.append(
                f"setting level: 0 to 1, default {self.rng.randrange(2)}" + ", varied" * self._chance(0.7)
            )
            if self._chance(0.4):
                self.lines[self._somewhere(0.5)].append(f"set level = {self.rng.randrange(2)}")
            elif len(options) == 1 and "use red" not in outside and self._chance(0.5):
                self.lines["red"].insert(0, "requires level >= 1")

    def _outside_card_play(self):
        self.choices = [one._replace(option=self._somewhere(0.3)) for one in self.choices]
        for one in self.choices:
            self.lines[one.option].append(one.declaration)
            if one.limit:
                self.lines[one.option].append(
                    f"rule few_{one.name}: must not declare {one.name} when {one.limit}"
                )
                self.base.limits[one.name] = f"few_{one.name}"
        for one in self.choices:
            self.rule_for("declare", 1, f"may declare {one.name}" + " when {truth}" * self._chance(0.6), one)
            if self._chance(0.4):
                self.rule_for("declare", 1, choice=one)
        for question in ("skipped", "deal_ends"):
            if self.choices and self._chance(0.3):
                self.rule_for(question, 1)

    def _seldom_asked(self):
        """These come on top of the rest, and leave it as much room."""
        room, self.room = self.room, 4
        self._outside_card_play()
        count = self.rng.choice([0, 0, 1, 1, 2, 3])
        for question in self.rng.choices(list(SELDOM_CHANGED), list(SELDOM_CHANGED.values()), k=count):
            if question == "suits_to_name":
                self.rule_for("names_suit", claim="names_suit is card == {card}")
            self.rule_for(question)
        self.room = room

    def files(self):
        rng, outside = self.rng, self.lines[None]
        self._seldom_asked()
        for name in self.names["declaration"]:
            self.lines[self._somewhere(0.2)].append(f"declaration {name}")
            self.rule_for("declare", 1, f"may declare {name} when card == {{card}} and {{truth}}")
        # A score shows the value of any expression in every game, where a verdict shows one bit of it.
        if self._chance(0.6):
            self.rule_for("score", 3, "score is {number} + 10 * {number} + (if {truth} then 100 else 0)")
        for question in rng.choices(list(CHANGED), list(CHANGED.values()), k=rng.randint(1, 3)):
            self.rule_for(question)
        if self._chance(0.15):
            self._suspend(
                rng.choice(
                    [rule for rule in self.rules if rule.name in ("follow", "by_trump", "by_suit", "pair")]
                )
            )
        if self._chance(0.3):
            self._promise()
        for _ in range(rng.choice([0, 0, 0, 1, 2])):
            self._example()
        if self._chance(0.2):
            outside.append('waive every_bid_can_be_won: en "Let off."')
        if self._chance(0.05):
            outside.append('note custom for play: en "No talking."')
        self._choices()
        own = [
            *outside,
            *(
                line
                for name in self.names["option"]
                for line in (f"option {name} {{", *self.lines[name], "}")
            ),
        ]
        if self._chance(0.7) or any(one.is_listed for one in self.choices):  # a parent could not list it
            return RuleFiles("\n".join(['ruleset "Tiny"', *self.base.lines, *own]), plain=(*self.base.lines,))
        parent = ['ruleset "Base"', *self.base.lines, "let spare = ♠A", "setting unused: 0 to 3, default 3"]
        own += ["replace setting unused: 1 to 1, default 1", *["let spare = ♠2"] * self._chance(0.3)]
        return RuleFiles("\n".join(['ruleset "Tiny" extends base', *own]), "\n".join(parent))


def random_files(seed):
    return Writer(Random(seed)).files()
