"""What a statement really says, as a sentence."""

from yoromeki.model.definitions import Announcement, Claim, Definition, Key, Let, Node, Promise, Rule, Setting
from yoromeki.model.vocabulary import Type
from yoromeki.reading.meanings import View
from yoromeki.reading.phrases import Phrases

_POOLS = {"play": "hand", "discard": "hand", "call": "deck"}


class Claims:
    def __init__(self, phrases: Phrases) -> None:
        self._phrases, self._say = phrases, phrases.say

    def statement(self, one: Definition) -> str:
        """Empty for one that only brings in a name."""
        phrases, say = self._phrases, self._say
        match one:
            case Rule():
                return self.claim(one.claim)
            case Let() if one.value.type is Type.TRUTH:
                return say.sentence(
                    say("means", name=phrases.name(one.key), words=phrases.clause(one.value, View()))
                )
            case Let():
                return self._value(one)
            case Promise():
                return say.sentence(say.closing(phrases.clause(one.condition, View())))
            case Setting():
                return say.sentence(say("setting", low=one.low, high=one.high))
            case Announcement():
                return say.sentence(say(f"announced_by_{one.speaker}", name=phrases.name(one.key)))
        return ""

    def _value(self, let: Let) -> str:
        """In a claim's cards a selector picks among the cards in question, and elsewhere it does not."""
        phrases, say = self._phrases, self._say
        in_claims, elsewhere = (let.key in keys for keys in phrases.statements.uses)
        views = [View(pool="question")] * in_claims + [View()] * (elsewhere or not in_claims)
        name, (words, *others) = (
            phrases.name(let.key),
            dict.fromkeys(phrases.noun(let.value, one) for one in views),
        )
        if others:
            return say.sentence(say("stands_for_both", name=name, words=words, other=others[0]))
        return "" if words == say.the(name) else say.sentence(say("stands_for", name=name, words=words))

    def claim(self, claim: Claim, lead_in: str = "") -> str:
        say, words = self._say, self._words(claim)
        if claim.condition:
            is_long = claim.subject and any(one.op == "if" for one in claim.subject.walk())
            clause = self._phrases.clause(claim.condition, View())
            words = say.conditional("when_first" if is_long else "when", clause, claim=words)
        words = say(lead_in, words=words) if lead_in else words
        return say.sentence(words) + say("if_possible") * claim.if_possible

    def names(self, keys: tuple[Key, ...]) -> str:
        return self._say.listed(self._say("quoted", name=self._phrases.name(key)) for key in keys)

    def _words(self, claim: Claim) -> str:
        phrases, say, subject, targets = self._phrases, self._say, claim.subject, claim.targets
        if claim.form == "priority":
            return say("priority", higher=self.names(targets[:1]), lower=self.names(targets[1:]))
        if not claim.question:
            return say(claim.form + "_many" * (len(targets) > 1), rules=self.names(targets))
        if not subject:
            verb = "declare_any" if claim.verb == "declare" and not targets else claim.verb
            return say(f"{claim.form}_{verb}", name=self.names(targets) if targets else "")
        if claim.form == "answer":
            return self._answer(claim.question, subject)
        view = View(pool=_POOLS.get(claim.verb, "trick"))
        if claim.form == "wins":
            return say("wins", card=phrases.one_of(subject, view))
        if claim.form == "cannot_win":
            return say("cannot_win", cards=phrases.part(subject, view))
        is_any = subject.key is phrases.deck or (subject.op == "hand" and view.pool == "hand")
        if is_any and claim.form == "may":
            return say(f"may_{claim.verb}_any")
        cards = phrases.part(subject, view) if claim.form == "must_not" else phrases.one_of(subject, view)
        key = f"{claim.form}_{claim.verb}"
        return say(f"{key}_it" if say.has(f"{key}_it") and phrases.is_single(subject) else key, cards=cards)

    def _answer(self, question: Key, value: Node) -> str:
        phrases, say = self._phrases, self._say
        asked = Node("question", value.type, value.span, key=question)
        if value.type is Type.TRUTH:
            is_fixed = value.op == "constant"
            clause = say.closing(phrases.clause(asked, View(), holds=not is_fixed or bool(value.value)))
            return (
                clause
                if is_fixed
                else say.conditional("only_when", phrases.clause(value, View()), claim=clause)
            )
        words = phrases.noun(value, View())
        if not question.is_built_in:
            return say("answer", question=say("quoted", name=phrases.name(question)), value=words)
        if say.has(key := f"answer_{question.name}") and phrases.plain(value, View()).op not in (
            "if",
            "no_score",
        ):
            return say(key, value=words)
        return say("answer", question=phrases.noun(asked, View()), value=words)
