"""Which rules apply, and which of them are displaced by a rule above."""

from collections.abc import Callable

from yoromeki.cards import NO_SUIT
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Culprits, Probe, Say, Terms, join, only_if
from yoromeki.ir.expr import EMPTY, FALSE, TRUE, ZERO, Expr
from yoromeki.lowering.scope import Reader, Scope
from yoromeki.model.definitions import GAME_QUESTIONS, WINNER, Definition, Key, Rule
from yoromeki.model.vocabulary import MOST_PHASES, NOBODY, Type

_NOBODY, _NO_SUIT = x.number(NOBODY), x.number(NO_SUIT)
REDEAL = (_NOBODY, ZERO, _NO_SUIT)
NOTHING: dict[Type, Terms] = dict.fromkeys(Type, (_NOBODY,)) | {
    Type.TRUTH: (FALSE,),
    Type.NUMBER: (ZERO,),
    Type.CARDS: (EMPTY,),
    Type.SUIT: (_NO_SUIT,),
    Type.CONTRACT: REDEAL,
    Type.SCORE: (FALSE, ZERO),
    Type.PHASES: (_NOBODY,) * MOST_PHASES,
}


class Rules:
    def __init__(self, lowerer: Reader) -> None:
        self.lowerer = lowerer
        self._model, self._setup, self._demands = lowerer.setup.model, lowerer.setup, lowerer.demands
        self._active: dict[Rule, Expr] = {}

    def active(self, rule: Rule) -> Expr:
        """Its option is on, and it is neither replaced nor dropped."""
        if rule not in self._active:
            setup = self._setup
            holds = dict(setup.in_force(self._model.versions[rule.key]))[rule]
            # A later file's replacement brings back a rule that was dropped for good.
            drops = self._model.acting_on(rule.key, "drop")
            drops = [one for one in drops if one.option or one.level >= rule.level]
            dropped = x.or_(*(setup.on(one.option) for one in drops))
            self._active[rule] = x.and_(setup.on(rule.key.option), holds, x.not_(dropped))
        return self._active[rule]

    def is_answered(self, question: str) -> Expr:
        """Some rule for it is active."""
        return x.or_(*map(self.active, self._model.answering.get(GAME_QUESTIONS[question], ())))

    def hears(self, question: str) -> bool:
        """Whether the game asks one of the questions that it asks only if some rule answers."""
        return question in self._setup.hearing or self.is_answered(question) is not FALSE

    def live(self, rules: list[Rule], scope: Scope) -> list[Rule]:
        absent = scope.without | scope.muted
        return [rule for rule in rules if rule.key not in absent and self.active(rule) is not FALSE]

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
        suspenders = self.live(self._model.acting_on(rule.key, "suspends"), scope)
        return [(one, self._applies(one, scope)) for one in suspenders]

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

    def in_trick(self, rule: Rule, scope: Scope) -> Expr:
        def eligible() -> Expr:
            return x.minus(self.lowerer.state.trick, self._over_bars(rule, scope, self.in_trick, EMPTY))

        return self.named(rule, scope, eligible)

    def _over_bars(
        self, rule: Rule, scope: Scope, each: Callable[[Rule, Scope], Expr], nothing: Expr
    ) -> Expr:
        """`each` joined over the `cannot win` rules that take cards from this one."""

        def bars(key: Key) -> Expr:
            rules = self.live(self._model.versions[key], scope)
            return join(nothing, *(each(one, scope) for one in rules if one.claim.form == "cannot_win"))

        if rule.claim.form != "wins":
            return nothing
        if above := self._setup.ranking:
            barring = (one.key for one in self._model.answering[WINNER] if one.claim.form == "cannot_win")
            links = {key: holds for key in barring if (holds := above(key, rule.key)) is not FALSE}
            return join(nothing, *(only_if(holds, bars(key)) for key, holds in links.items()))
        return self.from_above(rule.key, bars, nothing, (each, scope))

    def from_above(self, key: Key, each: Callable[[Key], Expr], nothing: Expr, tag: object) -> Expr:
        """`each` joined over every rule above this one. `tag` tells one `each` from another."""

        def compute() -> Expr:
            parts = []
            for link in self._model.just_above.get(key, ()):
                if (holds := self._setup.on(link.option)) is not FALSE:
                    own = each(link.higher)
                    higher = join(nothing, own, self.from_above(link.higher, each, nothing, tag))
                    parts.append(only_if(holds, higher))
            return join(nothing, *parts)

        return self._demands.remembered((tag, key), compute)

    def displacing(self, reach: list[tuple[Rule, Expr]], nothing: Expr) -> Callable[[Key], Expr]:
        """For each rule, where some rule above it applies."""
        by_key: dict[Key, Expr] = {}
        for rule, where in reach:
            by_key[rule.key] = join(nothing, by_key.get(rule.key, nothing), where)
        if above := self._setup.ranking:
            return lambda key: join(nothing, *(only_if(above(one, key), by_key[one]) for one in by_key))
        tag = object()
        return lambda key: self.from_above(key, lambda higher: by_key.get(higher, nothing), nothing, tag)

    def suspenders(self, rules: list[Rule], scope: Scope) -> Culprits:
        """Each rule that may suspend one of these, and when it does."""
        blamed: dict[Definition, Expr] = {}
        for rule in rules:
            for suspender, when in self._suspensions(rule, scope):
                blamed[suspender] = x.or_(blamed.get(suspender, FALSE), x.and_(self.active(rule), when))
        return list(blamed.items())

    def applies(self, key: Key, scope: Scope) -> Expr:
        return x.or_(*(self._applies(rule, scope) for rule in self.live(self._model.versions[key], scope)))

    def _applies(self, rule: Rule, scope: Scope) -> Expr:
        def compute() -> Expr:
            claim, found = rule.claim, self.in_play(rule, scope)
            if claim.form in ("wins", "cannot_win") and found is not FALSE:
                with self._demands.when(found):
                    self._over_bars(rule, scope, self._applies, FALSE)
                found = x.some(self.in_trick(rule, scope))
            elif claim.subject and claim.form != "answer":
                found = x.some(self.named(rule, scope, lambda: self.cards_to(claim.verb, scope)))
            self._demands.add({Probe(rule.key, [Say(rule, found, found, ())]): TRUE})
            return found

        return self._demands.remembered(("applies", rule, scope), compute)

    def hand(self, scope: Scope) -> Expr:
        player, given, owner = scope.player or _NOBODY, scope.value_of("hand"), scope.value_of("hand_owner")
        held = x.select(player, self.lowerer.state.hands, EMPTY)
        return x.if_(x.equal(player, owner), given, held) if given and owner else held

    def cards_to(self, verb: str, scope: Scope) -> Expr:
        """The cards among which the player chooses."""
        return self.lowerer.state.shape.deck if verb == "call" else scope.view.read(self.hand(scope))
