"""From an abstract counterexample to a deal, and to the moves that should lead through it.

It only proposes. The search makes the moves, and sees whether the goal is met.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from random import Random
from typing import NamedTuple

from yoromeki import cards
from yoromeki.cards import NO_SUIT, any_card, each_card, shuffled
from yoromeki.flow.phases.call import CALL
from yoromeki.flow.phases.exchange import DISCARD
from yoromeki.flow.phases.opening import BID
from yoromeki.flow.phases.result import RESULT
from yoromeki.flow.phases.trick_invariants import may_declare, singled_out
from yoromeki.flow.phases.tricks import OPEN, PLAY, TRICK, Plays
from yoromeki.flow.transitions import Location
from yoromeki.ir import compiler
from yoromeki.ir.evaluate import Position, Values
from yoromeki.ir.expr import Expr
from yoromeki.ir.sayings import code_of
from yoromeki.ir.state import Spoken
from yoromeki.model.definitions import Key
from yoromeki.model.vocabulary import NOBODY, Type
from yoromeki.runtime.game import Game, Table
from yoromeki.runtime.random_play import random_moves
from yoromeki.solve.bidder import Bidder
from yoromeki.solve.lazy_deal import LazyDeal
from yoromeki.solve.trick_planner import Aims, Play, TrickPlanner

Holds = Callable[[Values], object]


class Sketch(NamedTuple):
    """A variable that `scene` leaves out may be anything. A zone in it has those cards at least."""

    scene: Values
    shunned: Mapping[Expr, int] = {}  # cards that are not in a zone
    is_dealt: bool = False  # the scene has a whole deal
    plays: Sequence[Values] = ()  # every card played, where z3 has chosen them


class Script(NamedTuple):
    hands: list[int]
    kitty: int
    called: int
    discards: list[int]
    plays: list[Play]
    kept: list[int]  # for each seat: cards that the scene needs


class Concretiser:
    def __init__(self, table: Table, rng: Random) -> None:
        self.table, self.rng, self.system, self.state = table, rng, table.system, table.system.state
        self.play = table.system.transitions[PLAY]
        self.settled = cache(table.system.flow.graph.settled)
        # What the tricks know of the moves before them, the cards aside.
        unsettled = (one for one in self.state.initial if one not in self.settled(OPEN))
        self.opening = [one for one in unsettled if one.kind != "set"]

    @cached_property
    def _declarations(self) -> tuple[Expr, dict[Key, compiler.Routine[int]]]:
        allowed = {key: compiler.value_of(one) for key, one in may_declare(self.play).items()}
        return singled_out(self.play), allowed

    def needed_to_declare(self, key: Key, values: Values, free: int, card: int) -> int:
        """The cards that the player on turn has to hold. He plays `card`, or else any."""
        s, (named, allowed) = self.state, self._declarations
        hand, owner = (named.value | values[s.called]) & free, s.hands[values[s.turn]]
        values = values | dict.fromkeys(s.declaring.values(), 0) | {s.declaring[key]: 1}
        for one in [card] if card else [any_card(free & ~hand, self.rng), *each_card(hand)]:
            if allowed[key].run(values | {s.card: one, owner: hand | one}):
                for spare in each_card(hand & ~one):
                    hand ^= spare * allowed[key].run(values | {s.card: one, owner: hand ^ spare | one})
                return hand
        return 0

    def attempts(self, at: Location, sketch: Sketch, holds: Holds | None) -> Iterator["Attempt | None"]:
        """Endless. With `holds`, which tells whether values meet the goal, it searches for an auction."""
        s, scene = self.state, sketch.scene
        if s.napoleon not in scene and self.system.flow.is_contracted(at):
            scene = scene | {s.napoleon: int(self.rng.random() * len(s.seats))}
        bidder, searched = Bidder(self.system, at, scene, self.rng), not holds
        while True:
            script = _Planning(self, at, sketch._replace(scene=scene), holds).script()
            if script and holds and not searched:
                bidder.search(self.table.deal(script.hands, script.kitty, self.chosen(scene)), holds)
                searched = True
            yield script and Attempt(self, at, sketch, script, bidder)

    def chosen(self, scene: Values) -> Values:
        return {one: scene[one] for one in self.system.setup.variables.values()}


class _Planning:
    def __init__(self, concretiser: Concretiser, at: Location, sketch: Sketch, holds: Holds | None) -> None:
        self._of, self._at, self._sketch, self._holds = concretiser, at, sketch, holds
        s, scene, self._rng = concretiser.state, sketch.scene, concretiser.rng
        self._state, self._scene = s, scene
        value = Position(chosen := concretiser.chosen(scene)).of
        self._points, self._worths = value(s.shape.point_cards), [*map(value, s.shape.worths)]
        sizes = [s.shape.hand_size] * len(s.seats) + [value(s.shape.kitty_size)]
        self._deal = LazyDeal(value(s.shape.deck), sizes)
        self._napoleon, self._kept = max(scene.get(s.napoleon, 0), 0), [0] * len(s.seats)
        self._exchanges = DISCARD in concretiser.system.transitions
        self._as_dealt = concretiser.settled(at).get(s.hands[0]) is s.dealt[0]
        self._table = [scene[card] for card in s.table if scene.get(card)] if at in (PLAY, TRICK) else []
        # Cards that each seat is to be dealt, and last those for the kitty.
        self._dealt = [scene.get(one, 0) for one in (*s.dealt, s.kitty)]
        self._values = concretiser.table.start(self._dealt[:-1], self._dealt[-1], chosen)
        self._values |= {one: scene[one] for one in concretiser.opening if one in scene}

    def script(self) -> Script | None:
        s, scene, sketch = self._state, self._scene, self._sketch
        if sketch.is_dealt:
            self._place_the_deal()
        in_play = self._of.system.flow.graph.precedes(OPEN, self._at) and not sketch.plays
        seats = self._seats() if self._at in (PLAY, TRICK) and in_play else []
        if not self._place_the_scene(seats):
            return None
        declaring = self._place_declarations(seats) if in_play else {}
        self._place_the_rest()
        plays = [Play(move[s.card], move[s.naming], self._bits(move)) for move in sketch.plays]
        if in_play:
            planner = TrickPlanner(self._of.table, self._rng, self._opened(), self._deal)
            named = scene.get(s.named_suit, 0) % NO_SUIT
            shown = [Play(card, named, declaring.get(place, 0)) for place, card in enumerate(self._table)]
            if not planner.earlier_tricks(self._aims(seats)):
                return None
            order = planner.order(planner.values[s.leader], planner.values[s.backward])
            if seats and (order != seats or not planner.scene(seats, shown, {})):
                return None
            self._deal, plays = planner.deal, planner.plays
        return self._finished(plays)

    def _bits(self, move: Values) -> int:
        return sum(move[flag] << index for index, flag in enumerate(self._state.declaring.values()))

    def _opened(self) -> Values:
        s, piles = self._state, self._deal.piles
        values = self._values | dict(zip(s.hands, piles, strict=False)) | {s.discards: piles[-1], s.stock: 0}
        values |= {one: values[one] or piles[seat] for seat, one in enumerate(s.dealt)}
        return values | {s.discarded_points: sum((piles[-1] & level).bit_count() for level in self._worths)}

    def _seats(self) -> list[int]:
        """In the order in which they play to the scene's trick."""
        s, scene = self._state, self._scene
        first = scene[s.trick_number] == 1
        if first and s.leader not in scene:
            planner = TrickPlanner(self._of.table, self._rng, self._opened(), self._deal)
            return planner.order(planner.values[s.leader], planner.values[s.backward])
        leader = scene.get(s.leader, int(self._rng.random() * len(s.seats)))
        way = -1 if scene.get(s.backward) else 1
        return [(leader + way * place) % len(s.seats) for place in s.seats]

    def _place_the_deal(self) -> None:
        s, deal, piles = self._state, self._deal, self._dealt[:]
        if self._exchanges:
            both, discards = piles[self._napoleon] | piles[-1], self._scene[s.discards]
            needed = self._scene.get(s.hand, 0) * (self._at == DISCARD)
            order = sorted(each_card(both), key=lambda c: (not c & discards, c & needed, not c & piles[-1]))
            piles[-1] = sum(order[: deal.sizes[-1]])
            piles[self._napoleon] = both - piles[-1]
        for pile, held in enumerate(piles):
            deal.place(pile, held)

    def _place_the_scene(self, seats: list[int]) -> bool:
        """The table and the hands. Says whether those that are on show fit."""
        s, scene, deal = self._state, self._scene, self._deal
        shown = dict(zip(seats, self._table, strict=False))
        waits = self._of.system.transitions[self._at].moves
        if waits and (hand := scene.get(s.hand, 0)) and not self._sketch.plays:
            before_play = self._napoleon if self._at in (CALL, DISCARD) else scene.get(s.turn, 0)
            seat = seats[len(self._table)] if seats else before_play
            shown[seat] = hand
        if self._at == DISCARD:
            deal.place(-1, scene.get(s.discards, 0))
        misfits = sum(not deal.place(seat, held) for seat, held in shown.items())
        for seat in s.seats:
            self._kept[seat] = shown.get(seat, 0) | scene.get(s.hands[seat], 0)
            deal.place(seat, self._kept[seat])
            self._dealt[seat] |= self._kept[seat] if self._as_dealt else 0
        if self._at == DISCARD:  # he holds more than a hand
            deal.place(-1, self._kept[self._napoleon])
        return not (misfits and seats)

    def _place_declarations(self, seats: list[int]) -> dict[int, int]:
        """Gives each declarer the cards that he needs. Returns those of the scene's trick, by place."""
        s, scene, deal, now = self._state, self._scene, self._deal, dict[int, int]()
        self._declarations: list[tuple[int, int, Expr]] = []
        for index, (key, flags) in enumerate(s.declared.items()):
            declarers = [seat for seat in s.seats if scene.get(flags[seat])]
            so_far = seats[: len(self._table)] if scene.get(s.declared_now[key]) else []
            here = [seat for seat in so_far if seat in declarers]
            for seat in declarers:
                place = seats.index(seat) if seat in here[:1] else None
                values = self._values | {s.turn: seat, s.leader: seat, s.called: scene.get(s.called, 0)}
                if place is not None:
                    values |= {s.leader: seats[0], s.position: place, s.trick_number: scene[s.trick_number]}
                    values |= dict(zip(s.table[:place], self._table, strict=False))
                card = 0 if place is None else self._table[place]
                needed = self._of.needed_to_declare(key, values, deal.could_hold(seat), card)
                deal.place(seat, needed)
                if place is None:
                    self._declarations.append((seat, 1 << index, flags[seat]))
                else:
                    self._kept[seat] |= needed
                    now[place] = now.get(place, 0) | 1 << index
        return now

    def _place_the_rest(self) -> None:
        s, scene, deal, shunned, rng = self._state, self._scene, self._deal, self._sketch.shunned, self._rng
        for seat in s.seats if shunned else ():
            deal.unwanted[seat] = shunned.get(s.hands[seat], 0) | shunned.get(s.dealt[seat], 0)
        deal.unwanted[-1] = shunned.get(s.discards, 0) | shunned.get(s.kitty, 0) | scene.get(s.played, 0)
        deal.place(-1, scene.get(s.discards, 0))
        if self._dealt[-1]:
            deal.place(-1, self._dealt[-1] & ~deal.unwanted[-1])
            deal.place(self._napoleon if self._exchanges else -1, self._dealt[-1])
        for seat in s.seats:
            if not deal.place(seat, self._dealt[seat]) and seat == self._napoleon and self._exchanges:
                deal.place(-1, self._dealt[seat])
        if CALL in self._of.system.transitions and self._of.system.flow.graph.precedes(CALL, self._at):
            self._place_the_call()
        if s.discarded_points in scene and not self._as_dealt:
            free = deal.pool & ~deal.unwanted[-1]
            more = scene[s.discarded_points] - (deal.piles[-1] & self._points).bit_count()
            deal.place(-1, sum(shuffled(free & self._points, rng)[: max(more, 0)]))
            deal.unwanted[-1] |= self._points

    def _place_the_call(self) -> None:
        s, scene, deal, values = self._state, self._scene, self._deal, self._values
        adjutant = scene.get(s.adjutant, self._rng.choice(s.seats))
        holder = self._napoleon if adjutant == NOBODY else adjutant
        piles = [holder, *([-1] if holder == self._napoleon else [])]
        asking = self._of.system.transitions[CALL].parameters[0].legal
        legal = asking.run(values | {s.turn: self._napoleon, s.adjutant: NOBODY})
        choices = [legal & deal.could_hold(pile) & ~deal.unwanted[pile] for pile in piles]
        called = scene.get(s.called) or any_card(cards.highest(choices[0] or choices[-1]), self._rng)
        any(deal.place(pile, called) for pile in piles)
        values |= {s.called: called, s.adjutant: NOBODY if holder == self._napoleon else holder}

    def _aims(self, seats: list[int]) -> Aims:
        s, scene = self._state, self._scene
        spared, earlier = self._sketch.shunned.get(s.played, 0), scene[s.trick_number] - 1
        aims = Aims(earlier, self._at == RESULT, [kept | spared for kept in self._kept], points=self._points)
        aims.due, aims.declarations = scene.get(s.played, 0), self._declarations
        takers = enumerate((scene.get(one, NOBODY) for one in s.takers), 1)
        aims.takers = {trick: seat for trick, seat in takers if seat != NOBODY}
        counters = self._of.system.lowerer.counters_of("count_tricks")
        aims.counters = {one: scene[one] for one in counters if one in scene}
        if seats and earlier:
            aims.takers[earlier] = seats[0]
            aims.backward = scene.get(s.backward)
            # Earlier tricks use up the suit led, which leaves fewer to keep from those who lack it.
            aims.lead = cards.suit_of(self._table[0]) & ~cards.JOKERS if self._table else 0
        taken = {seat: scene[one] for seat, one in enumerate(s.points_taken) if one in scene}
        pair = [seat for seat in taken if seat in (self._napoleon, self._values[s.adjutant])]
        for side in filter(None, (pair, [seat for seat in taken if seat not in pair])):
            total = sum(taken[seat] for seat in side)
            pooled = self._is_pooled([s.points_taken[seat] for seat in side], total, side is pair)
            aims.shares += [(side, total)] if pooled else [([seat], taken[seat]) for seat in side]
        return aims

    def _is_pooled(self, counters: list[Expr], total: int, is_napoleons: bool) -> bool:
        """Whether it makes no difference how these seats share their points."""
        if not self._holds:
            return not (is_napoleons and self._declarations)
        return all(self._holds(self._scene | dict.fromkeys(counters, 0) | {one: total}) for one in counters)

    def _finished(self, plays: list[Play]) -> Script:
        s, rng, napoleon, shunned = self._state, self._rng, self._napoleon, self._sketch.shunned
        piles = self._deal.finish(rng)
        hands, kitty = piles[:-1], piles[-1]
        discards = sorted(shuffled(kitty, rng), key=lambda card: not card & self._scene.get(s.discards, 0))
        if self._sketch.is_dealt:
            hands, kitty = [self._scene[one] for one in s.dealt], self._scene[s.kitty]
        elif self._exchanges and kitty:
            both, own = hands[napoleon] | kitty, self._dealt[napoleon] | shunned.get(s.kitty, 0)
            lying = self._dealt[-1] | shunned.get(s.dealt[napoleon], 0)
            usual = kitty ^ discards[0] | any_card(hands[napoleon], rng)  # he keeps one card of it
            order = sorted(each_card(both), key=lambda one: (not one & lying, one & own > 0, not one & usual))
            kitty = sum(order[: len(discards)])
            hands[napoleon] = both - kitty
        return Script(hands, kitty, self._values[s.called], discards, plays, self._kept)


class Attempt:
    """One deal, and what to try at each turn. It has nothing to try once the scene is behind."""

    def __init__(
        self, concretiser: Concretiser, at: Location, sketch: Sketch, script: Script, bidder: Bidder
    ) -> None:
        self._state, self._rng, self._at, self._sketch = concretiser.state, concretiser.rng, at, sketch
        self.script, self._bidder = script, bidder
        self._ends_with_tricks = concretiser.system.flow.graph.precedes(OPEN, at)

    def moves(self, game: Game, rivalry: float) -> Iterator[Values]:
        s, script, at, values, scene = self._state, self.script, game.at, game.values, self._sketch.scene
        moves = game.transition.moves
        if at == BID:
            yield from self._bidder.moves(game, rivalry)
        elif isinstance(moves, Plays):
            trick, is_staged = values[s.trick_number], self._at in (PLAY, TRICK)
            index = (trick - 1) * len(s.seats) + values[s.position]
            if index < len(script.plays):
                yield from moves.ways(*script.plays[index])
            # A plan that has gone wrong may still come right, if the cards for the scene are kept.
            is_there = is_staged and trick >= scene[s.trick_number]
            if self._ends_with_tricks and not self._sketch.plays and not is_there:
                spare = game.legal & ~script.kept[game.turn]
                yield from moves.candidates(values, spare if is_staged else spare or game.legal, self._rng)
        elif at in (CALL, DISCARD):
            planned = sum(play.card for play in script.plays) | script.kept[game.turn]
            others = shuffled(game.legal & ~planned, self._rng) if at == DISCARD else []
            wished = [script.called] if at == CALL else [*script.discards, *others]
            yield from ({s.card: card} for card in wished)
            yield from random_moves(game, self._rng)
        elif said := game.system.flow.announced_at(at):
            yield {said.saying: self._wished(said, values)}
            yield from random_moves(game, self._rng)
        else:
            picks = (one for one in random_moves(game, self._rng))
            yield from sorted(picks, key=lambda move: scene.get(s.napoleon) not in move.values())

    def _wished(self, said: Spoken, values: Values) -> int:
        s, scene = self._state, self._sketch.scene
        code = said.codes[values[s.turn] % len(said.codes)]
        if code in scene or said.announcement.kind is not Type.CONTRACT:
            return scene.get(code, 0)
        contract = [scene.get(one, values[one]) for one in (s.bid, s.trump)]
        return 0 if contract == [values[s.bid], values[s.trump]] else code_of(Type.CONTRACT, *contract)

    def arrivals(self, game: Game) -> list[int]:
        """The steps at which the game may be in the scene."""
        s, visits = self._state, game.visits(self._at)
        if self._at not in (PLAY, TRICK):
            return visits
        latest = map(game.values_at, visits[-1:])
        played = [(one[s.trick_number] - 1) * len(s.seats) + one[s.position] for one in latest]
        return visits[-1:] if played == [len(self.script.plays)] else []
