"""Why a rule can never apply. Each reason is proved of the game as it is set up."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from yoromeki.cards import JOKERS
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.expr import FALSE, Expr
from yoromeki.lowering.scope import Scope
from yoromeki.messages import Series, Text
from yoromeki.model.choices import with_needs
from yoromeki.model.definitions import Node, Rule
from yoromeki.model.order import question_text
from yoromeki.model.vocabulary import Type
from yoromeki.reading import Reader, Said
from yoromeki.reading.statements import roots_of
from yoromeki.report.wording import Named
from yoromeki.solve.budget import Meter
from yoromeki.solve.prover import Prover

_MOST_TOGETHER = 3  # parts of a condition that are tried as a cause by themselves
_MOST_PARTS = 8


class Reasons:
    def __init__(self, system: System, meter: Meter) -> None:
        self._system, self._meter = system, meter
        self._provers: dict[object, tuple[Reader, Prover]] = {}

    def _with(self, rule: Rule) -> tuple[Reader, Prover]:
        """The game with the rule's options on."""
        system = self._system
        options = tuple(filter(None, (rule.option, rule.key.option)))
        if options not in self._provers:
            choice = with_needs(system.model, replace(system.choice, open=()), options)
            reader = Reader(System(system.loaded, choice))
            self._provers[options] = reader, Prover(reader.statements.system, self._meter)
        return self._provers[options]

    def missing_cards(self, rule: Rule) -> Text | None:
        """Those that it names, and that are not in the deck."""
        reader, _ = self._with(rule)
        deck, missing = reader.statements.system.lowerer.deck.mask, 0
        for node in reader.statements.nodes(rule):
            named = JOKERS if node.op in ("jokers", "any_joker") else node.value * (node.op == "constant")
            missing |= named if node.type is Type.CARDS and not named & deck else 0
        cards = Said(lambda language: reader.phrases(language).constant(Type.CARDS, missing))
        return Text("warnings.why_missing", cards=cards) if missing else None

    def why_dead(self, rule: Rule) -> Text:
        reader, prover = self._with(rule)
        system, claim = prover.system, rule.claim
        if system.lowerer.rules.active(rule) is FALSE:
            return Text("warnings.why_never_in_force")
        places = [*self._places(system, rule)]
        if not places and claim.question:
            return Text("warnings.why_never_asked", question=question_text(claim.question))
        if not places:
            return Text("warnings.why_no_target")
        parts = _conjuncts(claim.condition)[:_MOST_PARTS]
        needs: dict[Node | None, list[Expr]] = {}
        with system.lowerer.demands.gathered():
            for part in parts:
                needs[part] = [system.lowerer.one(part, scope) for _, _, scope in places]
            if claim.subject and claim.form != "answer":
                needs[None] = [_has_a_card(system, rule, scope) for _, _, scope in places]
        for size in range(1, _MOST_TOGETHER + 1):
            for some in combinations(needs, size):
                each = zip(places, *(needs[one] for one in some), strict=True)
                if not any(prover.allows(at, x.and_(when, *tests)) for (at, when, _), *tests in each):
                    return self._never_together(reader, rule, some)
        if suspenders := system.lowerer.rules.live(system.model.acting_on(rule.key, "suspends"), Scope()):
            return Text("warnings.why_suspended", rules=Series(map(Named, suspenders), alternatives=True))
        return Text("warnings.why_whole", reading=reader.reading(rule))

    def _places(self, system: System, rule: Rule) -> Iterator[tuple[str, Expr, Scope]]:
        """Where its question, or that of a rule which it suspends, is asked."""
        targets = (system.model.versions[key][0] for key in rule.claim.targets if key.kind == "rule")
        questions = {one.claim.question for one in (rule, *targets)}
        declared = rule.claim.targets if rule.claim.verb else ()
        for step in system.transitions.values():
            for ask, when in step.checks:
                scope = system.lowerer.rules.scopes.get(ask)
                if scope and ask.question in questions and ask.declaration in (declared or [ask.declaration]):
                    yield step.at, when, scope

    def _never_together(self, reader: Reader, rule: Rule, parts: tuple[Node | None, ...]) -> Text:
        def words(part: Node | None) -> Text:
            if part:
                return Text("reading.quoted", name=reader.clause(part))
            key = "why_in_trick" if not rule.claim.verb else "why_to_choose"
            return Text("reading.quoted", name=Text(f"warnings.{key}", cards=reader.noun(roots_of(rule)[0])))

        key = "warnings.why_not_together" if parts[1:] else "warnings.why_never"
        reason = Text(key, clauses=Series(map(words, parts)))
        missing = self.missing_cards(rule)
        return Text("warnings.why_and", first=reason, second=missing) if missing else reason


def _conjuncts(node: Node | None) -> list[Node]:
    if not node:
        return []
    return [part for one in node.args for part in _conjuncts(one)] if node.op == "and" else [node]


def _has_a_card(system: System, rule: Rule, scope: Scope) -> Expr:
    lowerer, verb = system.lowerer, rule.claim.verb
    pool = lowerer.rules.cards_to(verb, scope) if verb else lowerer.state.trick
    return x.meets(lowerer.one(rule.claim.subject, scope._replace(pool=pool)), pool)
