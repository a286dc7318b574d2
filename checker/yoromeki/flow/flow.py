"""The game's flow, written once. It knows auctions and tricks, and asks the rules everything else."""

from collections.abc import Iterator
from contextlib import contextmanager

from yoromeki.cards import NO_SUIT
from yoromeki.flow import promises
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, only_if
from yoromeki.ir.expr import EMPTY, FALSE, ONE, TRUE, ZERO, Expr
from yoromeki.ir.state import REDEAL, At
from yoromeki.ir.transitions import Check, Goal, Parameter, Result, Transition
from yoromeki.lowering import builtins
from yoromeki.lowering.lowerer import Lowerer
from yoromeki.lowering.scope import Scope
from yoromeki.model.definitions import GAME_QUESTIONS, Analysis, Node, Promise, Rule
from yoromeki.model.vocabulary import NOBODY, Direction, Phase, Side

_ENTRANCES = {Phase.CALL: At.CALL, Phase.EXCHANGE: At.TAKE_KITTY, Phase.PLAY: At.OPEN}


def _to(at: At) -> Expr:
    return x.number(at)


def _bounded(variable: Expr, value: Expr) -> Expr:
    """Expressions are simplified on the strength of each variable's bounds, so no update may leave them."""
    if variable.kind == "int":
        return x.minimum(x.maximum(value, x.number(variable.low)), x.number(variable.high))
    assert not value.mask & ~variable.mask and value.high <= variable.high, variable
    return value


class Flow:
    def __init__(self, lowerer: Lowerer, analysis: Analysis) -> None:
        self._lowerer, self._analysis = lowerer, analysis
        self._state, self._demands = lowerer.state, lowerer.demands
        self._on_turn = Scope(self._state.turn)
        self._phases = self._state.shape.phases
        self.steps: dict[At, Transition] = {}
        # The steps in order. Those in one group follow one another again and again.
        self.groups: list[tuple[At, ...]] = [(At.DEAL,), (At.REVIEW, At.BID, At.CHOOSE), (At.CONTRACT,)]
        self.winnable_ending: Expr | None = None  # where the outcome turns on more than bid and points

        self._deal()
        self._bid()
        if Phase.AUCTION in self._phases:
            self._review_auction()
        else:
            self._review_volunteers()
        self._contract()
        for phase in self._phases[1:-1]:
            self._call() if phase is Phase.CALL else self._exchange()
        self.groups += [(At.OPEN,), (At.BETWEEN, At.PLAY, At.TRICK), (At.RESULT,)]
        self._between()
        self._play()
        self._trick()
        self.result = self._result()
        self._keep_tallies()
        self.steps = {at: self.steps[at] for group in self.groups for at in group if at in self.steps}
        for step in self.steps.values():
            step.updates = {variable: _bounded(variable, value) for variable, value in step.updates.items()}

    @contextmanager
    def _step(self, at: At) -> Iterator[Transition]:
        step = self.steps.setdefault(at, Transition(at))
        with self._demands.gathered() as asked:
            self._demands.add({check.ask: check.when for check in step.checks})
            yield step
        step.checks = [Check(ask, when) for ask, when in asked.items() if when is not FALSE]

    def _read(self, question: str, scope: Scope | None = None) -> Expr:
        return self._lowerer.rules.read(GAME_QUESTIONS[question], scope or Scope())[0]

    def _raise(self, ask: Ask) -> None:
        self._demands.add({ask: TRUE})

    def _next_phase(self, done: Phase) -> Expr:
        return _to(_ENTRANCES[self._phases[self._phases.index(done) + 1]])

    def _for_seat(self, variables: list[Expr], seat: Expr, values: list[Expr]) -> dict[Expr, Expr]:
        return {
            old: x.if_(x.is_(seat, index), new, old)
            for index, (old, new) in enumerate(zip(variables, values, strict=True))
        }

    def _deal(self) -> None:
        s = self._state
        with self._step(At.DEAL) as step:
            for ask in promises.rival_replacements(self._lowerer.setup):
                self._raise(ask)
            void = self._read("void_deal")
            step.updates = {
                s.at: x.if_(void, _to(At.OVER), _to(At.REVIEW)),
                s.ending: x.if_(void, x.number(REDEAL), s.ending),
            }

    def _bid(self) -> None:
        s = self._state
        passing = x.is_(s.offer, 0)
        with self._step(At.BID) as step:
            step.parameters = (Parameter(s.offer), Parameter(s.offer_trump))
            with self._demands.when(s.is_offer):
                step.guard = x.and_(s.is_offer, self._read("bid", builtins.offer_scope(s, self._on_turn)))
            step.updates = {
                s.at: _to(At.REVIEW),
                s.passes: x.add(s.passes, x.one_if(passing)),
                s.passes_in_a_row: x.if_(passing, x.add(s.passes_in_a_row, ONE), ZERO),
                s.bids_made: x.add(s.bids_made, x.one_if(x.not_(passing))),
                s.napoleon: x.if_(passing, s.napoleon, s.turn),
                **self._for_seat(s.passed, s.turn, [x.or_(old, passing) for old in s.passed]),
            }
            if Phase.AUCTION in self._phases:
                step.updates |= {
                    s.bid: x.if_(passing, s.bid, s.offer),
                    s.trump: x.if_(passing, s.trump, s.offer_trump),
                }
            else:
                step.updates |= self._for_seat(s.volunteered, s.turn, [x.not_(passing)] * len(s.seats))

    def _close(self, step: Transition, over: Expr, settled: Expr, next_turn: Expr) -> None:
        """Ends the auction if it is over, with whatever follows when all have passed."""
        s = self._state
        all_passed = x.and_(over, x.is_(s.bids_made, 0))
        with self._demands.when(all_passed):
            forced = self._lowerer.rules.read(GAME_QUESTIONS["all_pass"], Scope())
        redeal = x.and_(all_passed, x.is_(forced[0], NOBODY))
        step.updates = {
            s.at: x.if_(over, x.if_(redeal, _to(At.OVER), settled), _to(At.BID)),
            s.turn: next_turn,
            s.ending: x.if_(redeal, x.number(REDEAL), s.ending),
            **{
                old: x.if_(all_passed, new, old)
                for old, new in zip((s.napoleon, s.bid, s.trump), forced, strict=True)
            },
        }

    def _review_auction(self) -> None:
        s, question = self._state, GAME_QUESTIONS["sits_out"]
        with self._step(At.REVIEW) as step:
            over = self._read("auction_over")
            with self._demands.when(x.not_(over)):
                asks = [self._lowerer.rules.ask(question, Scope(x.number(seat))) for seat in s.seats]
                out = [ask.answer[0] for ask in asks]
                culprits = [(say.rule, say.stands) for ask in asks for say in ask.says]
                self._raise(Ask(question, {"stuck": x.and_(*out)}, [*culprits]))
            next_turn = s.turn
            for steps in reversed(s.seats[1:]):
                seat = s.after(s.turn, steps)
                next_turn = x.if_(x.select(seat, out, TRUE), next_turn, seat)
            self._close(step, over, _to(At.CONTRACT), next_turn)

    def _review_volunteers(self) -> None:
        s = self._state
        with self._step(At.REVIEW) as step:
            all_spoke = x.and_(*map(x.or_, s.passed, s.volunteered))
            self._close(
                step,
                all_spoke,
                x.if_(x.less(ONE, s.bids_made), _to(At.CHOOSE), _to(At.CONTRACT)),
                s.after(s.turn),
            )
        with self._step(At.CHOOSE) as step:
            step.parameters = (Parameter(s.chosen),)
            step.guard = x.select(s.chosen, s.volunteered, FALSE)
            step.updates = {s.at: _to(At.CONTRACT), s.napoleon: s.chosen}

    def _contract(self) -> None:
        s = self._state
        with self._step(At.CONTRACT) as step:
            if Phase.AUCTION in self._phases:
                ask, self.winnable_ending = promises.unwinnable(self._lowerer)
                self._raise(ask)
            step.updates = {s.at: self._next_phase(self._phases[0]), s.turn: s.napoleon}
            if Phase.EXCHANGE not in self._phases:
                step.updates |= {s.discards: s.kitty, s.discarded_points: self._points_in(s.kitty)}

    def _points_in(self, cards: Expr) -> Expr:
        return x.count(x.intersection(cards, self._state.shape.point_cards))

    def _choose_card(self, step: Transition, question: str) -> None:
        legal = self._read(question, self._on_turn)
        step.parameters = (Parameter(self._state.card, legal),)
        step.guard = x.meets(self._state.card, legal)

    def _call(self) -> None:
        s = self._state
        self.groups.append((At.CALL,))
        with self._step(At.CALL) as step:
            self._choose_card(step, "call")
            holder = s.holder(s.card)
            adjutant = x.if_(x.equal(holder, s.napoleon), x.number(NOBODY), holder)
            step.updates = {s.at: self._next_phase(Phase.CALL), s.called: s.card, s.adjutant: adjutant}

    def _exchange(self) -> None:
        s, onward = self._state, self._next_phase(Phase.EXCHANGE)
        self.groups += [(At.TAKE_KITTY,), (At.DISCARD, At.DISCARD)]
        with self._step(At.TAKE_KITTY) as step:
            step.updates = {
                s.at: x.if_(x.is_(s.shape.kitty_size, 0), onward, _to(At.DISCARD)),
                s.to_discard: s.shape.kitty_size,
                **self._for_seat(s.hands, s.turn, [x.union(hand, s.kitty) for hand in s.hands]),
            }
        with self._step(At.DISCARD) as step:
            self._choose_card(step, "discard")
            step.updates = {
                s.at: x.if_(x.less(ONE, s.to_discard), _to(At.DISCARD), onward),
                s.to_discard: x.subtract(s.to_discard, ONE),
                s.discards: x.union(s.discards, s.card),
                s.discarded_points: x.add(s.discarded_points, self._points_in(s.card)),
                **{hand: x.minus(hand, s.card) for hand in s.hands},
            }

    def _between(self) -> None:
        s = self._state
        with self._step(At.OPEN) as step:
            step.updates = {s.at: _to(At.BETWEEN), s.leader: self._read("first_leader")}
        with self._step(At.BETWEEN) as step:
            done = x.less(x.number(s.shape.hand_size), s.trick_number)
            begun = x.and_(x.not_(done), x.less(ONE, s.trick_number))
            with self._demands.when(begun):
                done = x.or_(done, x.and_(begun, self._read("play_over")))
            with self._demands.when(x.not_(done)):
                backward = x.and_(x.not_(done), x.is_(self._read("direction"), Direction.BACKWARD))
            step.updates = {
                s.at: x.if_(done, _to(At.RESULT), _to(At.PLAY)),
                s.turn: s.leader,
                s.backward: backward,
            }

    def _play(self) -> None:
        s, rules = self._state, self._lowerer.rules
        leading = x.is_(s.position, 0)
        with self._step(At.PLAY) as step:
            self._read("suit_led")
            self._choose_card(step, "play")
            playable = step.guard
            with self._demands.when(x.and_(playable, leading)):
                names = x.and_(leading, self._read("names_suit", self._on_turn))
            conditions = [playable, x.implies(names, x.not_(x.is_(s.naming, NO_SUIT)))]
            step.parameters += (Parameter(s.naming), *map(Parameter, s.declaring.values()))
            step.updates = {
                s.at: x.if_(x.is_(s.position, s.seats[-1]), _to(At.TRICK), _to(At.PLAY)),
                s.position: x.add(s.position, ONE),
                s.turn: x.if_(s.backward, s.after(s.turn, -1), s.after(s.turn)),
                s.named_suit: x.if_(names, s.naming, s.named_suit),
                **self._for_seat(s.table, s.position, [s.card] * len(s.table)),
                **{hand: x.minus(hand, s.card) for hand in s.hands},
            }
            for key, declaring in s.declaring.items():
                exists = self._lowerer.setup.on(key.option)
                with self._demands.when(x.and_(playable, exists)):
                    allowed = rules.ask(GAME_QUESTIONS["declare"], self._on_turn, key).answer[0]
                conditions.append(x.if_(exists, allowed, x.not_(declaring)))
                step.updates[s.declared_now[key]] = x.or_(s.declared_now[key], declaring)
                step.updates |= self._for_seat(
                    s.declared[key], s.turn, [x.or_(old, declaring) for old in s.declared[key]]
                )
            step.guard = x.and_(*conditions)

    def _trick(self) -> None:
        s = self._state
        with self._step(At.TRICK) as step:
            self._read("suit_led")
            taker = s.played_by(self._read("winner"))
            self._promises(step, each_trick=True)
            points = x.total(map(self._points_in, s.table))
            step.updates = {
                s.at: _to(At.BETWEEN),
                s.leader: taker,
                s.trick_number: x.add(s.trick_number, ONE),
                s.played: x.union(s.played, s.trick),
                s.position: ZERO,
                s.named_suit: x.number(NO_SUIT),
                **dict.fromkeys(s.table, EMPTY),
                **dict.fromkeys(s.declared_now.values(), FALSE),
                **self._for_seat(s.points_taken, taker, [x.add(old, points) for old in s.points_taken]),
                **self._for_seat(s.takers, x.subtract(s.trick_number, ONE), [taker] * len(s.takers)),
            }

    def _result(self) -> Result:
        s = self._state
        with self._step(At.RESULT) as step:
            points = builtins.points_of(self._lowerer, Side.NAPOLEON_SIDE, Scope())
            step.updates = {s.at: _to(At.OVER), s.ending: self._read("outcome")}
            scores = [
                self._lowerer.rules.read(GAME_QUESTIONS["score"], Scope(x.number(seat))) for seat in s.seats
            ]
            self._promises(step, each_trick=False)
        return Result(points, x.or_(*(score[0] for score in scores)), tuple(score[1] for score in scores))

    def _promises(self, step: Transition, *, each_trick: bool) -> None:
        for promise in sorted(self._lowerer.model.promises, key=lambda one: (one.name, one.level)):
            kept = promises.is_kept(self._lowerer.setup, promise.key)
            if kept is FALSE or each_trick != ("table" in self._analysis.needs[promise.condition]):
                continue
            with self._demands.when(kept):
                holds = self._lowerer.one(promise.condition, Scope())
            if promise.always:
                self._raise(Ask(promise.key, {"broken": x.and_(kept, x.not_(holds))}, [(promise, TRUE)]))
            else:
                step.goals.append(Goal(promise, kept, holds))

    def _is_in_use(self, tally: Node) -> Expr:
        lowerer = self._lowerer
        owner = next((one for one, node in lowerer.model.expressions() if tally in node.walk()), None)
        if isinstance(owner, Promise):
            return promises.is_kept(lowerer.setup, owner.key)
        return lowerer.rules.active(owner) if isinstance(owner, Rule) else TRUE

    def _keep_tallies(self) -> None:
        """Counting one thing may read another count, so this runs until none is new."""
        s, tallies = self._state, self._lowerer.tallies
        kept = 0
        while kept < len(tallies):
            (node, seat), counter = list(tallies.items())[kept]
            scope = Scope(None if seat is None else x.number(seat))
            with self._step(At.BID if node.op == "count_bids" else At.TRICK) as step:
                happens = TRUE
                if step.at is At.BID:
                    scope, happens = builtins.offer_scope(s, scope), x.and_(step.guard, x.less(ZERO, s.offer))
                with self._demands.when(x.and_(happens, self._is_in_use(node))):
                    counts = only_if(happens, self._lowerer.one(node.args[0], scope))
                step.updates[counter] = x.add(counter, x.one_if(counts))
            kept += 1
