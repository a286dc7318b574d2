"""The one mechanism: which rules apply, which of them stand, and what they answer."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from yoromeki.cards import NO_SUIT
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, Culprits, Say, Terms, ValueAsk, WinnerAsk, join, only_if
from yoromeki.ir.expr import EMPTY, FALSE, TRUE, ZERO, Expr
from yoromeki.lowering import builtins
from yoromeki.lowering.legality import card_moves, legal_ask
from yoromeki.lowering.scope import Scope
from yoromeki.model.definitions import Definition, Key, Rule
from yoromeki.model.vocabulary import NOBODY, QUESTIONS, Type

if TYPE_CHECKING:
    from yoromeki.lowering.lowerer import Lowerer

_MUST_BE_SOMETHING = (Type.OUTCOME, Type.DIRECTION)


class Resolver:
    def __init__(self, lowerer: "Lowerer") -> None:
        self.lowerer = lowerer
        self._model, self._setup, self._demands = lowerer.model, lowerer.setup, lowerer.demands
        self._active: dict[Rule, Expr] = {}
        self._asks: dict[tuple[object, ...], Ask] = {}

    def active(self, rule: Rule) -> Expr:
        """Its option is on, and it is neither replaced nor dropped."""
        if rule not in self._active:
            setup = self._setup
            holds = dict(setup.in_force(self._model.versions[rule.key]))[rule]
            # A later file's replacement brings back a rule that was dropped for good.
            drops = [
                one
                for one in self._model.acting_on(rule.key, "drop")
                if one.option or one.level >= rule.level
            ]
            dropped = x.or_(*(setup.on(one.option) for one in drops))
            self._active[rule] = x.and_(setup.on(rule.key.option), holds, x.not_(dropped))
        return self._active[rule]

    def live(self, rules: list[Rule], scope: Scope) -> list[Rule]:
        return [rule for rule in rules if rule.key not in scope.without and self.active(rule) is not FALSE]

    def in_play(self, rule: Rule, scope: Scope) -> Expr:
        """It is active and not suspended, and its condition holds."""

        def compute() -> Expr:
            self.lowerer.spend(rule.span)
            ready = self.active(rule)
            with self._demands.when(ready):
                ready = x.and_(ready, *[x.not_(when) for _, when in self._suspensions(rule, scope)])
            if ready is FALSE:
                return FALSE
            with self._demands.when(ready):
                return x.and_(ready, self.lowerer.one(rule.claim.condition, scope))

        return self._demands.remembered((rule, scope), compute)

    def _suspensions(self, rule: Rule, scope: Scope) -> list[tuple[Rule, Expr]]:
        return [
            (one, self.in_play(one, scope))
            for one in self.live(self._model.acting_on(rule.key, "suspends"), scope)
        ]

    def named(self, rule: Rule, scope: Scope, among: Callable[[], Expr]) -> Expr:
        """Which of these cards the rule speaks of. None, unless it is in play."""

        def compute() -> Expr:
            if (ready := self.in_play(rule, scope)) is FALSE:
                return EMPTY
            with self._demands.when(ready):
                pool = among()
                subject = self.lowerer.one(rule.claim.subject, scope._replace(pool=pool))
            return only_if(ready, x.intersection(subject, pool))

        return self._demands.remembered(("named", rule, scope), compute)

    def _in_trick(self, rule: Rule, scope: Scope) -> Expr:
        def bars(key: Key) -> Expr:
            barring = [
                one for one in self.live(self._model.versions[key], scope) if one.claim.form == "cannot_win"
            ]
            return x.union(*[self._in_trick(one, scope) for one in barring])

        def eligible() -> Expr:
            barred = (
                self.from_above(rule.key, bars, EMPTY, ("barred", scope))
                if rule.claim.form == "wins"
                else EMPTY
            )
            return x.minus(self.lowerer.state.trick, barred)

        return self.named(rule, scope, eligible)

    def from_above(self, key: Key, each: Callable[[Key], Expr], nothing: Expr, tag: object) -> Expr:
        """`each` joined over every rule above this one. `tag` tells one `each` from another."""

        def compute() -> Expr:
            parts = []
            for link in self._model.just_above.get(key, ()):
                if (holds := self._setup.on(link.option)) is not FALSE:
                    higher = join(
                        nothing, each(link.higher), self.from_above(link.higher, each, nothing, tag)
                    )
                    parts.append(only_if(holds, higher))
            return join(nothing, *parts)

        return self._demands.remembered((tag, key), compute)

    def displacing(self, reach: list[tuple[Rule, Expr]], nothing: Expr) -> Callable[[Key], Expr]:
        """For each rule, where some rule above it applies."""
        by_key: dict[Key, Expr] = {}
        for rule, where in reach:
            by_key[rule.key] = join(nothing, by_key.get(rule.key, nothing), where)
        tag = object()
        return lambda key: self.from_above(key, lambda higher: by_key.get(higher, nothing), nothing, tag)

    def applies(self, key: Key, scope: Scope) -> Expr:
        found = []
        for rule in self.live(self._model.versions[key], scope):
            claim = rule.claim
            if claim.form in ("wins", "cannot_win"):
                found.append(x.some(self._in_trick(rule, scope)))
            elif claim.subject and claim.form != "answer":
                moves = card_moves(self.lowerer.state, claim.verb, scope)
                found.append(x.some(self.named(rule, scope, lambda moves=moves: moves)))  # type: ignore[misc]
            else:
                found.append(self.in_play(rule, scope))
        return x.or_(*found)

    def read(self, question: Key, scope: Scope) -> Terms:
        if question.is_built_in and question.name == "suit_led":
            led = x.not_(x.is_(self.lowerer.state.position, 0))
            with self._demands.when(led):
                return (x.if_(led, self.ask(question, scope).answer[0], x.number(NO_SUIT)),)
        return self.ask(question, scope).answer

    def ask(self, question: Key, scope: Scope, declaration: Key | None = None) -> Ask:
        about_player = not question.is_built_in or "player" in QUESTIONS[question.name].offers
        scope = scope._replace(pool=None, player=scope.player if about_player else None)

        def compute() -> Ask:
            rules = self.live(self._model.answering.get(question, []), scope)
            if question not in self._model.types:
                ask: Ask = legal_ask(self, question, rules, scope, declaration)
            elif question.is_built_in and question.name == "winner":
                ask = self._winner_ask(question, rules, scope)
            else:
                ask = self._value_ask(question, rules, scope)
            ask.player, ask.declaration = scope.player if question.is_built_in else None, declaration
            with self._demands.gathered():
                ask.blamed = self._blamed(rules, scope)
            # Scopes that differ in nothing that the rules read make one asking.
            ask = self._asks.setdefault((question, ask.player, declaration, ask.trouble, *ask.says), ask)
            self._demands.add({ask: TRUE})
            return ask

        return self._demands.remembered((question, scope, declaration), compute)

    def _blamed(self, rules: list[Rule], scope: Scope) -> Culprits:
        blamed: dict[Definition, Expr] = {}
        for rule in rules:
            for suspender, when in self._suspensions(rule, scope):
                blamed[suspender] = x.or_(blamed.get(suspender, FALSE), x.and_(self.active(rule), when))
        return list(blamed.items())

    def _winner_ask(self, question: Key, rules: list[Rule], scope: Scope) -> Ask:
        named = {rule: self._in_trick(rule, scope) for rule in rules}
        applies = {rule: x.some(cards) for rule, cards in named.items()}
        displaced = self.displacing(
            [(rule, applies[rule]) for rule in rules if rule.claim.form == "wins"], FALSE
        )
        says = [
            Say(rule, applies[rule], x.and_(applies[rule], x.not_(displaced(rule.key))), (named[rule],))
            for rule in rules
        ]
        return WinnerAsk(question, says)

    def _value_ask(self, question: Key, rules: list[Rule], scope: Scope) -> Ask:
        applies = {rule: self.in_play(rule, scope) for rule in rules}
        displaced = self.displacing(list(applies.items()), FALSE)
        says = []
        for rule in rules:
            if applies[rule] is not FALSE and rule.claim.subject:
                stands = x.and_(applies[rule], x.not_(displaced(rule.key)))
                with self._demands.when(stands):
                    says.append(
                        Say(rule, applies[rule], stands, self.lowerer.terms(rule.claim.subject, scope))
                    )
        optional = question.is_built_in and QUESTIONS[question.name].silence_is_no
        silence = builtins.NOTHING[self._model.types[question]] if optional or not says else None
        ask = ValueAsk(question, says, silence, lambda answer: self._usable(question, answer))
        ask.troubles["gap"] = FALSE if optional else x.or_(x.not_(ask.answered), ask.unusable)
        return ask

    def _usable(self, question: Key, answer: Terms) -> Expr:
        """Whether the game can go on with this answer. One that it cannot use is a gap."""
        kind = self._model.types[question]
        if question.is_built_in and (kind in _MUST_BE_SOMETHING or question.name == "first_leader"):
            return x.not_(x.is_(answer[0], NOBODY))
        if kind is Type.CONTRACT:
            return x.and_(
                x.at_most(ZERO, answer[1]), x.at_most(answer[1], self.lowerer.state.shape.all_points)
            )
        return TRUE
