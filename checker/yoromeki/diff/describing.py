"""Puts one difference into a player's words: the position, and what each side says of it."""

from collections.abc import Iterator

from yoromeki import cards
from yoromeki.diff.aspects import Identity, Rules, Voice
from yoromeki.diff.comparison import Difference, Stance, Statement
from yoromeki.diff.product import Side, game_let, said_in
from yoromeki.diff.sightings import Sighting
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, LegalAsk, Say
from yoromeki.ir.state import At
from yoromeki.messages import Series, Text
from yoromeki.model.definitions import WINNER, Let, Rule
from yoromeki.model.vocabulary import GAME_VALUES, Type
from yoromeki.report import wording
from yoromeki.report.wording import Named, Words
from yoromeki.runtime.records import Record
from yoromeki.runtime.troubles import Trouble, standing


def value_difference(name: str, a: System, b: System) -> Difference:
    """One that keeps the two from being dealt alike, and so touches every game."""
    stances = [
        Stance((game_let(system, name),), None, (_value_statement(name, system, other),))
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
        words = Series(
            (Text(f"diff.phase_{one.name.lower()}") for one in system.state.shape.phases), plain=True
        )
    else:
        words = Text(f"diff.{name}_are", count=ours[0])
    return Statement(words, game_let(system, name))


def described(
    identity: Identity, sighting: Sighting, record: Record | None, share: float | None
) -> Difference:
    pairing, at = sighting.pairing, sighting.aspect.at
    order = -1 if pairing.swapped else 1
    sides, voices = pairing.sides[::order], sighting.aspect.voices[::order]
    a, b = (_Speaker(sighting, *parts) for parts in zip(sides, voices, identity.rules, strict=True))
    troubled = a if a.trouble else b
    move = said_in(troubled.trouble.position, troubled.side.steps[at]) if troubled.trouble else sighting.move
    for speaker in (a, b):
        speaker.position = speaker.position.given(speaker.side.parameters(at, move))
    if troubled.trouble:
        scene = tuple(wording.scene(troubled.side.system, troubled.trouble))
    else:
        scene = max(tuple(a.scene()), tuple(b.scene()), key=len)
    return Difference(identity.question, scene, (a.stance(b), b.stance(a)), record, share)


class _Speaker:
    """One side in the position, which it sees in its own variables."""

    def __init__(self, sighting: Sighting, side: Side, voice: Voice, rules: Rules) -> None:
        self.side, self.voice, self.rules = side, voice, rules
        self._system, self._at, self.position = side.system, sighting.aspect.at, side.view(sighting.position)
        self._cards = x.card_set(sighting.position.of(sighting.part)) if sighting.part.kind == "set" else None
        found = side.table.inspectors[self._at].troubles(self.position) if voice.trouble else []
        fitting = [one for one in found if one.kind == voice.trouble]
        self.trouble = max(fitting, key=lambda one: set(rules) <= set(one.culprits), default=None)

    def scene(self) -> Iterator[Words]:
        ask, s, value = self.voice.effect or self.voice.ask, self.side.state, self.position.of
        if self._at is At.PLAY and self._cards is None:
            yield wording.trick_words(self._system, self.position)
            yield Text("position.playing", seat=value(s.turn), card=cards.show_card(value(s.card)))
            return
        if self._at is not At.RESULT:
            yield from wording.scene(self._system, Trouble("", ask, (), self.position)) if ask else ()
            return
        yield from wording.parties(self._system, self.position)
        for key, by_seat in s.declared.items():
            seats = [seat for seat in s.seats if value(by_seat[seat])]
            yield from (Text("position.declared", seat=seat, name=key.name) for seat in seats)
        if ask:
            taken = Series((value(one) for one in s.points_taken), plain=True)
            yield Text("diff.taken", taken=taken, discarded=value(s.discarded_points))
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

    def _asked(self) -> list[Ask]:
        return [ask for ask, when in self.side.steps[self._at].checks if self.position.of(when)]

    def _answering(self, unanswered: Ask) -> list[Statement]:
        """This side's answer to the question that the other has none for."""
        about = (unanswered.question.name, unanswered.player)
        same = [ask for ask in self._asked() if (ask.question.name, ask.player) == about]
        return [self._statement(ask, say) for ask in same[-1:] for say in standing(ask, self.position)]

    def _deciding(self, other: "_Speaker") -> Iterator[Statement]:
        ask = self.voice.ask
        for rule in self.rules:
            if isinstance(rule, Let):
                yield _value_statement(rule.name, self._system, other._system)
            elif ask:
                yield next(self._statement(ask, say) for say in ask.says if say.rule is rule)
        if not self.rules:
            yield Statement(Text(self._silence()))

    def _silence(self) -> str:
        if self.voice.ask:
            return "diff.keeps_silent" if isinstance(self.voice.ask, LegalAsk) else "diff.no_rule"
        return "diff.no_declaration" if self._at is At.PLAY else "diff.each_speaks_once"

    def _behind(self, other: "_Speaker") -> Iterator[Statement]:
        """Why the rule that decides over there does not decide here, where some rule is the reason."""
        ask, value = self.voice.ask, self.position.of
        if not ask:
            return
        theirs = {rule.name for rule in other.rules}
        for rule, applies in ask.blamed:
            if isinstance(rule, Rule) and value(applies):
                for name in (key.name for key in rule.claim.targets if key.name in theirs):
                    yield Statement(Text("diff.suspends", rule=Named(rule), name=name), rule)
        if other.voice.ask and ask.question is WINNER:
            rival = other.position.of(other.voice.ask.answer[0])
            barring = [say for say in ask.says if say.rule.claim.form == "cannot_win"]
            yield from (self._statement(ask, say) for say in barring if value(say.answer[0]) & rival)
        own, others = self._own_answers(), other._own_answers()
        for name, (asking, answer) in own.items():
            if name in others and others[name][1] != answer:
                for say in standing(asking, self.position):
                    words = Text("diff.own", name=name, statement=self._statement(asking, say).words)
                    yield Statement(words, say.rule)

    def _own_answers(self) -> dict[str, tuple[Ask, list[int]]]:
        own = (ask for ask in self._asked() if not ask.question.is_built_in and ask.says)
        return {ask.question.name: (ask, [*map(self.position.of, ask.answer)]) for ask in own}

    def _effects(self) -> Iterator[Statement]:
        """What comes of the answer, where that is what the players see."""
        value, result = self.position.of, self._system.flow.result
        if isinstance(ask := self.voice.effect, LegalAsk):
            yield Statement(Text("commands.may_play", cards=cards.show_cards(value(ask.answer[0]))))
        elif ask:
            winning = [say for say in standing(ask, self.position) if say.rule.claim.form == "wins"]
            yield self._statement(ask, winning[0])
        if self._at is At.RESULT:
            ending = value(self.side.steps[At.RESULT].updates[self.side.state.ending])
            outcome = wording.value_words(Type.OUTCOME, [ending])
            yield Statement(Text("diff.result", outcome=outcome, points=value(result.points)))
            if value(result.has_scores):
                yield Statement(wording.scores_words(map(value, result.scores)))
