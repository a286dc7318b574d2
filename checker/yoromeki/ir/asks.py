"""One asking of a question: what each rule says, the answer, and the troubles that it can end in."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from yoromeki.ir import expr as x
from yoromeki.ir.expr import EMPTY, FALSE, Expr
from yoromeki.model.definitions import Definition, Key, Rule

Terms = tuple[Expr, ...]
Culprits = list[tuple[Definition, Expr]]


# Legality is asked of a set of cards at once, but of one bid or declaration at a time.
# These four let the same code speak of both: a boolean is a set of at most that one move.
def join(nothing: Expr, *operands: Expr) -> Expr:
    return x.or_(*operands) if nothing.kind == "bool" else x.union(*operands)


def meet(left: Expr, right: Expr) -> Expr:
    return x.and_(left, right) if left.kind == "bool" else x.intersection(left, right)


def apart(left: Expr, right: Expr) -> Expr:
    return x.and_(left, x.not_(right)) if left.kind == "bool" else x.minus(left, right)


def holds_any(operand: Expr) -> Expr:
    return operand if operand.kind == "bool" else x.some(operand)


def only_if(condition: Expr, operand: Expr) -> Expr:
    return x.and_(condition, operand) if operand.kind == "bool" else x.if_(condition, operand, EMPTY)


def differ(left: Terms, right: Terms) -> Expr:
    return x.not_(x.and_(*map(x.equal, left, right)))


def two_stand(says: list["Say"]) -> Expr:
    """A conflict takes two standing rules. Saying so settles most proofs before any card is looked at."""
    one = two = FALSE
    for say in says:
        one, two = x.or_(one, say.stands), x.or_(two, x.and_(one, say.stands))
    return two


class Say(NamedTuple):
    """What one rule says. For legality, `answer` is the moves it allows and those it forbids."""

    rule: Rule
    applies: Expr
    stands: Expr
    answer: Terms
    standing: Terms = ()  # for legality: the part of `answer` that no rule above displaces


class Ask:
    """A bare one stands for a trouble that is no question's: a broken promise, two replacements."""

    def __init__(self, question: Key, troubles: dict[str, Expr], culprits: Culprits | None = None) -> None:
        self.question = question
        self.troubles = troubles
        self.says: list[Say] = []
        self.answer: Terms = ()
        self.player: Expr | None = None  # whom it is about
        self.declaration: Key | None = None
        self.card = 0  # that it is about, where no move gives one
        self.blocked = FALSE  # the card in question can be played neither with this declaration nor without
        self.blamed: Culprits = culprits or []  # for a gap: the rules that took an answer away

    @property
    def trouble(self) -> Expr:
        return x.or_(*self.troubles.values())

    def culprits(self, kind: str) -> Culprits:
        """For a trouble that is no conflict between two rules: who may have a part in it, and when."""
        return self.blamed

    def has_a_stake(self, say: Say) -> Expr:
        """What it takes for the rule to be one side of a clash."""
        return say.stands

    def clash(self, one: Say, other: Say) -> Expr:
        """Both stand, and they disagree."""
        return x.and_(one.stands, other.stands, self.disagree(one, other))

    def disagree(self, one: Say, other: Say) -> Expr:
        return differ(one.answer, other.answer)

    def hides(self, one: Say, other: Say, lower: Say) -> Expr:
        """Where `one` and `other` clash, `lower` applies too and disagrees with `one`."""
        return x.and_(lower.applies, self.disagree(one, lower))


class Probe(Ask):
    """Rules that are read where no question falls due: they bear on the game, and bring no trouble."""

    def __init__(self, about: Key, says: list[Say]) -> None:
        super().__init__(about, {})
        self.says = says


class Check(NamedTuple):
    """A question that falls due. If it speaks of a move's parameters, it is asked for every such move."""

    ask: Ask
    when: Expr

    @property
    def trouble(self) -> Expr:
        return x.and_(self.when, self.ask.trouble)


def checks_of(asked: Mapping[Ask, Expr]) -> list[Check]:
    due = (Check(ask, when) for ask, when in asked.items() if when is not FALSE)
    return [check for check in due if not isinstance(check.ask, Probe)]


class ValueAsk(Ask):
    def __init__(
        self, question: Key, says: list[Say], silence: Terms | None, usable: Callable[[Terms], Expr]
    ) -> None:
        """`silence` is the answer where no rule applies, if that is no gap."""
        answer = silence or says[-1].answer
        for say in reversed(says):
            answer = tuple(x.if_(say.stands, new, old) for new, old in zip(say.answer, answer, strict=True))
        dissent = x.or_(*(x.and_(say.stands, differ(say.answer, answer)) for say in says))
        conflict = x.and_(two_stand(says), dissent)
        super().__init__(question, {"conflict": conflict})
        self.says, self.answer = says, answer
        self.answered = x.or_(*(say.applies for say in says))
        self.unusable = x.and_(self.answered, x.not_(conflict), x.not_(usable(answer)))

    def culprits(self, kind: str) -> Culprits:
        return [*self.blamed, *((say.rule, x.and_(self.unusable, say.stands)) for say in self.says)]


class WinnerAsk(Ask):
    def __init__(self, question: Key, says: list[Say]) -> None:
        naming = [say for say in says if say.rule.claim.form == "wins"]
        named = x.union(*(only_if(say.stands, say.answer[0]) for say in naming))
        bars = (say for say in says if say.rule.claim.form != "wins")
        barred = x.union(*(only_if(say.stands, say.answer[0]) for say in bars))
        rivalry = x.or_(*(x.and_(say.stands, differ(say.answer, (named,))) for say in naming))
        troubles = {
            "conflict": x.and_(two_stand(says), x.or_(rivalry, x.meets(named, barred))),
            "tie": x.or_(*(x.and_(say.stands, x.several(say.answer[0])) for say in naming)),
            "gap": x.not_(x.or_(*(say.applies for say in naming))),
        }
        super().__init__(question, troubles)
        self.says, self.answer = says, (named,)

    def culprits(self, kind: str) -> Culprits:
        wins = {say.rule: say.rule.claim.form == "wins" for say in self.says}
        if kind == "tie":
            naming = (say for say in self.says if wins[say.rule])
            return [(say.rule, x.and_(say.stands, x.several(say.answer[0]))) for say in naming]
        return [*self.blamed, *((say.rule, say.applies) for say in self.says if not wins[say.rule])]

    def disagree(self, one: Say, other: Say) -> Expr:
        forms = {one.rule.claim.form, other.rule.claim.form}
        if len(forms) == 2:
            return x.meets(one.answer[0], other.answer[0])
        return differ(one.answer, other.answer) if forms == {"wins"} else FALSE


class LegalAsk(Ask):
    """Its answer is the legal moves."""

    def __init__(
        self, question: Key, troubles: dict[str, Expr], says: list[Say], legal: Expr, moves: Expr
    ) -> None:
        super().__init__(question, troubles)
        self.says, self.answer, self.moves = says, (legal,), moves
        self.somewhere: Callable[[Expr], Expr] = holds_any
        self.emptied = FALSE  # by `if possible` rules together
        self.ordered: Callable[[Key, Key], Expr] = lambda one, other: FALSE

    def culprits(self, kind: str) -> Culprits:
        if kind != "stuck":
            return self.blamed
        firm = (say for say in self.says if not say.rule.claim.if_possible)
        return [(say.rule, self.somewhere(say.standing[1])) for say in firm]

    def has_a_stake(self, say: Say) -> Expr:
        return self.somewhere(say.standing[1]) if say.rule.claim.if_possible else say.stands

    def clash(self, one: Say, other: Say) -> Expr:
        soft = {one.rule.claim.if_possible, other.rule.claim.if_possible}
        if soft == {True}:
            unordered = x.not_(self.ordered(one.rule.key, other.rule.key))
            return x.and_(self.emptied, unordered, self.has_a_stake(one), self.has_a_stake(other))
        return holds_any(_opposed(one.standing, other.standing)) if soft == {False} else FALSE

    def hides(self, one: Say, other: Say, lower: Say) -> Expr:
        if any(say.rule.claim.if_possible for say in (one, other, lower)):
            return FALSE
        unhidden = apart(_opposed(one.standing, other.standing), _opposed(one.answer, lower.answer))
        return x.not_(holds_any(unhidden))

    def disputed(self, one: Say, other: Say) -> Expr:
        return _opposed(one.standing, other.standing)


def _opposed(one: Terms, other: Terms) -> Expr:
    return join(one[0], meet(one[0], other[1]), meet(one[1], other[0]))
