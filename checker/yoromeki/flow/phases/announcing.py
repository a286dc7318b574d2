"""A declaration outside card play. Napoleon, each player in turn, or the table gives a value or declines."""

from collections.abc import Iterator
from random import Random

from yoromeki.flow.history import Invariants, Past, Tier, size
from yoromeki.flow.moves import Kind, Move, Moves, Parameter, spelt_codes
from yoromeki.flow.phase import Phase, assigned, at_index
from yoromeki.flow.transitions import OVER, Location
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Values
from yoromeki.ir.expr import FALSE, ONE, TRUE, ZERO, Expr
from yoromeki.ir.sayings import is_spelt
from yoromeki.ir.state import REDEAL, Spoken, State
from yoromeki.lowering.announcements import amended, phase_scope, saying_scope
from yoromeki.lowering.lowerer import Lowerer
from yoromeki.lowering.scope import Scope, View
from yoromeki.messages import Text
from yoromeki.model.definitions import GAME_QUESTIONS, Key
from yoromeki.model.vocabulary import NOBODY, Speaker, Type

SAY = Kind("say", "value")
_BOLDNESS = 0.3  # how often a bold player says something unforced


class Sayings(Moves):
    kinds = (SAY,)

    def __init__(self, state: State, said: Spoken) -> None:
        super().__init__(state)
        self.said, self.parameters = said, (Parameter(said.saying),)
        self.is_chance = said.announcement.speaker is Speaker.TABLE

    def move(self, values: Values) -> Move:
        seat = NOBODY if self.is_chance else values[self.state.turn]
        return Move(SAY, seat, values[self.said.saying], announcement=self.said.announcement)

    def spelling(self, move: Move) -> list[Values]:
        return [{self.said.saying: move.points}]

    def candidates(self, values: Values, legal: int, rng: Random, *, bold: bool = False) -> Iterator[Values]:
        codes = rng.sample(range(1, (code := self.said.saying).high + 1), code.high)
        if self.said.announcement.kind in (Type.CONTRACT, Type.NUMBER):
            codes.sort(key=lambda one: one + 10 * rng.random())
        is_bold = bold and rng.random() < _BOLDNESS / len(self.said.codes)
        return ({code: one} for one in ([*codes, 0] if is_bold else [0, *codes]))

    def fits(self, move: Move) -> bool:
        ours, theirs = self.said.announcement, move.announcement
        return bool(
            theirs and (ours.name, ours.kind, ours.speaker) == (theirs.name, theirs.kind, theirs.speaker)
        )

    def due(self) -> Text:
        return Text("replay.due_say", name=self.said.announcement.name)

    def objection(self, move: Move, values: Values) -> Text | None:
        return self.malformed(move) if self.is_chance else super().objection(move, values)

    def malformed(self, move: Move) -> Text | None:
        return Text("replay.forbidden") if move.points > self.said.saying.high else None

    def mistakes(self, right: Move, values: Values, legal: int, rng: Random) -> Iterator[tuple[str, Move]]:
        yield from () if self.is_chance else super().mistakes(right, values, legal, rng)
        for code in (0, *rng.choices(spelt_codes(self.said), k=4)):
            yield "forbidden", right._replace(points=code)


class Announcing(Phase):
    name = "announcement"
    kinds = (SAY,)

    def __init__(self, key: Key, lowerer: Lowerer, view: View) -> None:
        self.said = said = lowerer.state.said[key]
        self._gate, self._say = f"before_say_{said.name}", f"say_{said.name}"
        heard = tuple(filter(lowerer.rules.hears, ("deal_ends", "skipped")))
        self.questions = {self._gate: heard, self._say: ("declare",)}
        super().__init__(lowerer, view)
        s, self._speaker = self.state, said.announcement.speaker
        self._exists, self._all = lowerer.setup.on(key.option), x.number(len(said.codes))
        self._turns = s.integer(f"turns_{said.name}", 0, len(said.codes))  # that have been taken or skipped
        if said.announcement.kind is Type.CONTRACT:
            self.rewriting(f"say_{lowerer.distinct_name(key)}", s.bid, s.trump)

    def _seat(self, turn: Expr) -> Expr | None:
        if self._speaker is Speaker.PLAYERS:
            return x.minimum(x.maximum(turn, ZERO), x.number(self.state.seats[-1]))
        return self.state.turn if self._speaker is Speaker.NAPOLEON else None

    @property
    def _turn_after(self) -> Expr:
        """As the next phase expects it."""
        s = self.state
        return x.if_(x.is_(s.napoleon, NOBODY), s.initial[s.turn], s.napoleon)

    def scope(self, at: Location) -> Scope:
        model, said = self.lowerer.model, self.said
        if at == self._gate:
            return phase_scope(model, said.announcement.key, Scope(self._seat(self._turns), self.view))
        seat = None if self._speaker is Speaker.TABLE else self.state.turn
        return saying_scope(model, self.state, said, Scope(seat, self.view))

    def build(self, onward: Location) -> None:
        self._next_turn(onward)
        s, turns, (announcement, _, codes, saying) = self.state, self._turns, self.said
        with self.step(self._say) as step:
            spelt = is_spelt(announcement.kind, saying, s.shape.deck, s.shape.all_points)
            with self.lowerer.demands.when(spelt):
                ask = self.lowerer.rules.ask(
                    GAME_QUESTIONS["declare"], self.scope(self._say), announcement.key
                )
            step.moves, step.guard = Sayings(s, self.said), x.and_(spelt, ask.answer[0])
            step.targets = {self._gate: TRUE}
            step.updates = {
                turns: x.add(turns, ONE),
                **assigned(at_index(codes, s.turn if codes[1:] else ZERO), lambda _: saying),
            }
            step.updates |= zip(self.rewrites, amended(s, saying), strict=False)

    def _next_turn(self, onward: Location) -> None:
        s, turns, demands, scope = self.state, self._turns, self.lowerer.demands, self.scope(self._gate)
        with self.step(self._gate) as step:
            last = scope._replace(player=self._seat(x.subtract(turns, ONE)))
            with demands.when(spoken := x.and_(x.less(ZERO, turns), x.not_(self._was_skipped(last)))):
                ends = x.and_(spoken, *self.read_extra("deal_ends", last))
            with demands.when(more := x.and_(self._exists, x.less(turns, self._all), x.not_(ends))):
                skips = x.and_(more, *self.read_extra("skipped", scope))
            targets = {self._say: x.and_(more, x.not_(skips)), onward: x.not_(x.or_(more, ends))}
            step.targets = targets | {
                at: when for at, when in ((self._gate, skips), (OVER, ends)) if when is not FALSE
            }
            step.updates = {turns: x.add(turns, x.one_if(skips))}
            if ends is not FALSE:
                step.updates[s.ending] = x.if_(ends, x.number(REDEAL), s.ending)
            if self._speaker is Speaker.PLAYERS:
                step.updates[s.turn] = x.if_(more, turns, self._turn_after)

    def _was_skipped(self, last: Scope) -> Expr:
        """The turn just gone. If it left no value, nothing has changed since the game asked."""
        code = x.select(x.subtract(self._turns, ONE), self.said.codes, ZERO)
        with self.lowerer.demands.gathered():
            return x.and_(x.is_(code, 0), *self.read_extra("skipped", last))

    def invariants(self, past: Past) -> Iterator[Invariants]:
        yield Invariants(Tier.BASIC, self._position(past))
        if past.at == self._say:
            s = self.state
            yield Invariants(Tier.SIZES, [x.is_(size(s.hand_on_turn), s.shape.hand_size)], [s.turn])
        is_cheap = self._speaker is not Speaker.PLAYERS
        yield Invariants(Tier.RECENT if is_cheap else Tier.HISTORY, self._spoken(past), self.said.codes)

    def _onward(self, past: Past) -> Location:
        return next(
            at for at in past.graph.transitions[self._gate].targets if at not in (*self.questions, OVER)
        )

    def _position(self, past: Past) -> Iterator[Expr]:
        s, turns = self.state, self._turns
        yield x.or_(self._exists, x.is_(turns, 0))
        yield from (
            x.or_(x.less(x.number(turn), turns), x.is_(code, 0)) for turn, code in enumerate(self.said.codes)
        )
        if self.rewrites:
            yield x.at_most(s.bid, s.shape.all_points)
            yield x.or_(
                x.less(ZERO, self.said.codes[0]),
                x.and_(*map(x.equal, *zip(*self.rewrites.items(), strict=True))),
            )
        if past.at == self._say:
            yield x.and_(self._exists, x.less(turns, self._all))
            yield from [x.equal(s.turn, turns)] * (self._speaker is Speaker.PLAYERS)
        elif past.at != self._gate:
            yield x.implies(self._exists, x.equal(turns, self._all))
            if self._speaker is Speaker.PLAYERS and s.turn not in past.graph.written(
                self._onward(past), past.at
            ):
                yield x.equal(s.turn, self._turn_after)

    def _spoken(self, past: Past) -> Iterator[Expr]:
        """Each turn was skipped as the rules say, or taken with a legal move."""
        s, turns, codes = self.state, self._turns, self.said.codes
        napoleons = {s.turn: x.maximum(s.napoleon, ZERO)} if self._speaker is Speaker.NAPOLEON else {}
        for turn, code in enumerate(codes):
            is_it, is_past = x.is_(turns, turn), x.less(x.number(turn), turns)
            is_due = x.and_(is_it, x.truth(past.at == self._say))
            known = {one: one for one in codes[:turn]} | dict.fromkeys(codes[turn:], ZERO)
            known |= {turns: x.number(turn)} | self.rewrites | napoleons
            gate = past.visit(
                f"{self._gate} {turn}", self._gate, known, when=is_it, provided=x.or_(is_past, is_due)
            )
            is_asked = gate.then.apply(gate.transition.targets[self._say])
            yield gate.went(to=[self._say, self._gate])
            yield x.implies(x.or_(is_due, x.less(ZERO, code)), is_asked)
            known |= {self.said.saying: code} | ({s.turn: x.number(turn)} if len(codes) > 1 else {})
            spoke = x.and_(is_past, is_asked)
            yield past.visit(f"{self._say} {turn}", self._say, known, when=is_it, provided=spoke).went(
                *self.rewrites
            )
        if past.at not in self.questions:
            known = {one: one for one in (turns, *codes, *self.rewrites)} | napoleons
            is_last = x.equal(turns, self._all)
            last = past.visit(f"{self._gate} last", self._gate, known, when=is_last, provided=self._exists)
            yield last.went(to=[self._onward(past)])
