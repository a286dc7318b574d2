"""The one mechanism by which rules answer: those that stand must agree."""

from yoromeki import limits
from yoromeki.cards import NO_SUIT, SUIT_CARDS
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, Say, Terms, ValueAsk, WinnerAsk
from yoromeki.ir.expr import FALSE, TRUE, ZERO, Expr
from yoromeki.lowering.legality import legal_ask
from yoromeki.lowering.rules import NOTHING, Rules
from yoromeki.lowering.scope import Reader, Recall, Scope
from yoromeki.model.definitions import Key, Rule
from yoromeki.model.vocabulary import NOBODY, QUESTIONS, Type

_MUST_BE_SOMETHING = (Type.OUTCOME, Type.DIRECTION)
_MOST = {"worth": limits.WORTH, "discards_told": limits.NUMBER_SAID}
_SUITED = x.card_set(sum(SUIT_CARDS))


class Resolver(Rules):
    def __init__(self, lowerer: Reader) -> None:
        super().__init__(lowerer)
        self.scopes: dict[Ask, Scope] = {}  # in which each was first asked
        self._asks: dict[tuple[object, ...], Ask] = {}

    def read(self, question: Key, scope: Scope) -> Terms:
        if question.is_built_in and question.name == "suit_led":
            led = x.not_(x.is_(self.lowerer.state.position, 0))
            with self._demands.when(led):
                return (x.if_(led, self.ask(question, scope).answer[0], x.number(NO_SUIT)),)
        if question.is_built_in and (recall := scope.view.recalls.get(question.name)):
            return self._recalled(question, scope, recall)
        return self.ask(question, scope).answer

    def _recalled(self, question: Key, scope: Scope, recall: Recall) -> Terms:
        """Nothing that is supposed of the present bears on the past, but for the bid in question."""
        offer = tuple(pair for pair in scope.given if pair[0] in ("bid", "trump"))
        with self._demands.gathered() as asked:
            answer = self.ask(question, Scope(scope.player, recall.view, offer, scope.without)).answer
        if recall.answer and not scope.without:
            return answer if answer[0].op == "const" else (recall.answer,)
        self._demands.add(asked)
        return answer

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
            if self._setup.ranking:
                ask.troubles["conflict"] = FALSE
            ask.player, ask.declaration = scope.player if question.is_built_in else None, declaration
            with self._demands.gathered():
                ask.blamed = self.suspenders(rules, scope)
            # Scopes that differ in nothing that the rules read make one asking.
            ask = self._asks.setdefault((question, ask.player, declaration, ask.trouble, *ask.says), ask)
            self.scopes.setdefault(ask, scope)
            self._demands.add({ask: TRUE})
            return ask

        return self._demands.remembered((question, scope, declaration), compute)

    def _winner_ask(self, question: Key, rules: list[Rule], scope: Scope) -> Ask:
        named = {rule: self.in_trick(rule, scope) for rule in rules}
        applies = {rule: x.some(cards) for rule, cards in named.items()}
        winning = [(rule, applies[rule]) for rule in rules if rule.claim.form == "wins"]
        displaced = self.displacing(winning, FALSE)
        stands = {rule: x.and_(applies[rule], x.not_(displaced(rule.key))) for rule in rules}
        says = [Say(rule, applies[rule], stands[rule], (named[rule],)) for rule in rules]
        return WinnerAsk(question, says)

    def _value_ask(self, question: Key, rules: list[Rule], scope: Scope) -> Ask:
        applies = {rule: self.in_play(rule, scope) for rule in rules}
        displaced = self.displacing(list(applies.items()), FALSE)
        says = []
        for rule in rules:
            if applies[rule] is not FALSE and rule.claim.subject:
                stands = x.and_(applies[rule], x.not_(displaced(rule.key)))
                with self._demands.when(stands):
                    says.append(Say(rule, applies[rule], stands, self.answer_of(rule, scope)))
        optional = question.is_built_in and QUESTIONS[question.name].is_optional
        silence = self._silence(question) if optional or not says else None
        ask = ValueAsk(question, says, silence, lambda answer: self._usable(question, answer))
        ask.troubles["gap"] = x.or_(FALSE if optional else x.not_(ask.answered), ask.unusable)
        return ask

    def answer_of(self, rule: Rule, scope: Scope) -> Terms:
        assert rule.claim.subject
        return self.lowerer.terms(rule.claim.subject, scope)

    def _silence(self, question: Key) -> Terms:
        match question.name if question.is_built_in else "":
            case "worth":
                return (x.ONE,)
            case "suits_to_name":
                return (_SUITED,)
            case "partner":
                return (self.lowerer.state.adjutant,)
            case "final_contract":
                state = self.lowerer.state
                return state.napoleon, state.bid, state.trump
        return NOTHING[self._model.types[question]]

    def _usable(self, question: Key, answer: Terms) -> Expr:
        """Whether the game can go on with this answer. One that it cannot use is a gap."""
        kind, name = self._model.types[question], question.name if question.is_built_in else ""
        if name and (kind in _MUST_BE_SOMETHING or name == "first_leader"):
            return x.not_(x.is_(answer[0], NOBODY))
        if kind is Type.CONTRACT:
            state = self.lowerer.state
            is_his = x.equal(answer[0], state.napoleon) if name == "final_contract" else TRUE
            return x.and_(is_his, _up_to(answer[1], state.shape.all_points))
        if name in _MOST:
            return _up_to(answer[-1], x.number(_MOST[name]))
        return x.meets(answer[0], _SUITED) if name == "suits_to_name" else TRUE


def _up_to(number: Expr, most: Expr) -> Expr:
    return x.and_(x.at_most(ZERO, number), x.at_most(number, most))
