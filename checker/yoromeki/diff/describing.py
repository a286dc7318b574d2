"""Puts one difference into a player's words: the position, and what each side says of it."""

from collections.abc import Iterator

from yoromeki import cards
from yoromeki.diff.aspects import Identity, Rules, Voice
from yoromeki.diff.comparison import Difference, Stance, Statement
from yoromeki.diff.product import Side, said_in
from yoromeki.diff.sightings import Sighting
from yoromeki.flow.system import System
from yoromeki.flow.transitions import AT
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, LegalAsk, Say
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import TRUE
from yoromeki.messages import Series, Text
from yoromeki.model.definitions import WINNER, Announcement, Let
from yoromeki.model.vocabulary import GAME_VALUES, Type
from yoromeki.report import wording
from yoromeki.report.observation import Words, observe, scores_words
from yoromeki.report.wording import Named
from yoromeki.runtime.explanation import Explanation, explain
from yoromeki.runtime.records import Record


def value_difference(name: str, a: System, b: System) -> Difference:
    """One that keeps the two from being dealt alike, and so touches every game."""
    stances = [
        Stance((system.lowerer.game_let(name),), None, (_value_statement(name, system, other),))
        for system, other in ((a, b), (b, a))
    ]
    return Difference(name, (), (stances[0], stances[1]), None, 1.0)


def _value_statement(name: str, system: System, other: System) -> Statement:
    ours, theirs = ([term.value for term in one.lowerer.game_value(name)] for one in (system, other))
    words: Words
    if GAME_VALUES[name] is Type.CARDS:
        extra = cards.show_cards(ours[0] & ~theirs[0])
        words = Text("diff.cards_with" if extra else "diff.cards", count=ours[0].bit_count(), cards=extra)
    elif GAME_VALUES[name] is Type.PHASES:
        listed = system.state.shape.phases
        names = (
            Named(one) if isinstance(one, Announcement) else Text(f"diff.phase_{one.name.lower()}")
            for one in listed
        )
        words = Series(names, plain=True)
    else:
        words = Text(f"diff.{name}_are", count=ours[0])
    return Statement(words, system.lowerer.game_let(name))


def described(
    identity: Identity, sighting: Sighting, record: Record | None, share: float | None
) -> Difference:
    product, at = sighting.product, sighting.aspect.at
    order = -1 if product.swapped else 1
    sides, voices = product.sides[::order], sighting.aspect.voices[::order]
    a, b = (_Speaker(sighting, *parts) for parts in zip(sides, voices, identity.rules, strict=True))
    troubled = a if a.trouble else b
    trouble = troubled.trouble
    move = said_in(trouble.position, troubled.side.transitions[at]) if trouble else sighting.move
    for speaker in (a, b):
        speaker.position = speaker.position.given(speaker.side.parameters(at, move))
    if troubled.trouble:
        scene = tuple(observe(troubled.side.system, troubled.trouble.position).scene(troubled.trouble.ask))
    else:
        scene = max(tuple(a.scene()), tuple(b.scene()), key=len)
    return Difference(identity.question, scene, (a.stance(b), b.stance(a)), record, share)


class _Speaker:
    """One side in the position, which it sees in its own variables."""

    def __init__(self, sighting: Sighting, side: Side, voice: Voice, rules: Rules) -> None:
        self.side, self.voice, self.rules = side, voice, rules
        self._system, self._at = side.system, sighting.aspect.at
        self._step, values = side.transitions[self._at], side.view(self._at, sighting.position)
        self.position = Position(values)
        self._cards = x.card_set(sighting.position.of(sighting.part)) if sighting.part.kind == "set" else None
        found = side.table.inspectors[values[AT]].troubles(values) if voice.trouble else []
        fitting = [one for one in found if one.kind == voice.trouble]
        self.trouble = max(fitting, key=lambda one: set(rules) <= set(one.culprits), default=None)

    @property
    def _is_about_a_play(self) -> bool:
        return self._step is self.side.flow.asking("play")

    def scene(self) -> Iterator[Words]:
        ask, value = self.voice.effect or self.voice.ask, self.position.of
        seen = observe(self._system, self.position)
        if self._is_about_a_play and self._cards is None:
            yield from (seen.trick(), seen.playing())
        elif not self._step.results:
            yield from seen.scene(ask) if ask else ()
        else:
            yield from (*seen.parties(), *seen.declarations())
            if ask:
                discarded = value(self.side.state.discarded_points)
                yield Text("diff.taken", taken=seen.points_taken(), discarded=discarded)
            if ask and ask.player:
                yield Text("position.about", seat=value(ask.player))

    def stance(self, other: "_Speaker") -> Stance:
        if trouble := self.trouble:
            charges = [Statement(*charge) for charge in wording.charges(self._system, trouble)]
            return Stance(self.rules, trouble.kind, (Statement(wording.headline(trouble)), *charges))
        if other.trouble:
            answering = self._answering(other.trouble.ask)
            rules = tuple(one.rule for one in answering if one.rule)
            return Stance(rules, None, tuple(answering) or (Statement(Text("diff.goes_on")),))
        statements = [*self._deciding(other), *self._behind(other), *self._effects()]
        return Stance(self.rules, None, tuple(statements))

    def _statement(self, ask: Ask, say: Say) -> Statement:
        return Statement(wording.say_words(self._system, ask, say, self.position, self._cards), say.rule)

    def _answering(self, unanswered: Ask) -> list[Statement]:
        """This side's answer to the question that the other has none for."""
        about = (unanswered.question.name, unanswered.player)
        asked = explain(self._step.checks, self.position)
        same = [one for one in asked if (one.ask.question.name, one.ask.player) == about]
        return [self._statement(one.ask, say) for one in same[-1:] for say in one.standing]

    def _deciding(self, other: "_Speaker") -> Iterator[Statement]:
        ask = self.voice.ask
        for rule in self.rules:
            if isinstance(rule, Let):
                yield _value_statement(rule.name, self._system, other._system)
            elif ask:
                others = (one.ask for step in self._system.transitions.values() for one in step.checks)
                askings = (one for one in (ask, *others) if one.question is ask.question)
                says = ((one, say) for one in askings for say in one.says if say.rule is rule)
                yield self._statement(
                    *next(pair for pair in says if not pair[0].card or pair[1].stands is TRUE)
                )
        if not self.rules:
            yield Statement(Text(self._silence()))

    def _silence(self) -> str:
        if self.voice.ask:
            if isinstance(self.voice.ask, LegalAsk):
                return "diff.keeps_silent"
            is_truth = self._system.model.types.get(self.voice.ask.question, Type.TRUTH) is Type.TRUTH
            return "diff.no_rule" if is_truth else "diff.as_usual"
        return "diff.no_declaration" if self._is_about_a_play else "diff.each_speaks_once"

    def _behind(self, other: "_Speaker") -> Iterator[Statement]:
        """Why the rule that decides over there does not decide here, where some rule is the reason."""
        ask, value = self.voice.ask, self.position.of
        if not ask:
            return
        theirs = {rule.name for rule in other.rules}
        for rule in Explanation(ask, self.position).suspensions:
            for name in (key.name for key in rule.claim.targets if key.name in theirs):
                yield Statement(Text("diff.suspends", rule=Named(rule), name=name), rule)
        if other.voice.ask and ask.question is WINNER:
            rival = other.position.of(other.voice.ask.answer[0])
            barring = [say for say in ask.says if say.rule.claim.form == "cannot_win"]
            yield from (self._statement(ask, say) for say in barring if value(say.answer[0]) & rival)
        own, others = self._own_answers(), other._own_answers()
        for name, (asking, answer) in own.items():
            if name in others and others[name][1] != answer:
                for say in Explanation(asking, self.position).standing:
                    words = Text("diff.own", name=name, statement=self._statement(asking, say).words)
                    yield Statement(words, say.rule)

    def _own_answers(self) -> dict[str, tuple[Ask, list[int]]]:
        asked = explain(self._step.checks, self.position)
        own = (ask for ask, _ in asked if not ask.question.is_built_in and ask.says)
        return {ask.question.name: (ask, [*map(self.position.of, ask.answer)]) for ask in own}

    def _effects(self) -> Iterator[Statement]:
        """What comes of the answer, where that is what the players see."""
        value, result = self.position.of, self._system.flow.result
        if isinstance(ask := self.voice.effect, LegalAsk):
            yield Statement(Text("commands.may_play", cards=cards.show_cards(value(ask.answer[0]))))
        elif ask:
            yield self._statement(ask, Explanation(ask, self.position).deciding[0])
        if self._step.results:
            ending = value(self._step.updates[self.side.state.ending])
            outcome = wording.value_words(Type.OUTCOME, [ending])
            yield Statement(Text("diff.result", outcome=outcome, points=value(result.points)))
            if value(result.has_scores):
                yield Statement(scores_words(map(value, result.scores)))
