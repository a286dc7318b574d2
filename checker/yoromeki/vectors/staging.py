"""Plays a real game, from the deal on, that is meant to pass through a scene."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from yoromeki import cards
from yoromeki.cards import NO_SUIT
from yoromeki.ir import expr as x
from yoromeki.ir.state import At
from yoromeki.model.definitions import Key
from yoromeki.model.vocabulary import NOBODY, Phase
from yoromeki.vectors import opening
from yoromeki.vectors.opening import Contracts, Offer, any_card, shuffled
from yoromeki.vectors.planning import Planner, Play, Share
from yoromeki.vectors.quick import QuickGame, QuickTable, Values

# The cards with which a seat may make a declaration, given Napoleon's seat and the adjutant's.
Enabling = Callable[[Key, int, int, int], int]


class Cast(NamedTuple):
    napoleon: int
    adjutant: int | None  # none where anyone will do
    offer: Offer | None  # none where all pass
    called: int  # none where any card will do


class Script(NamedTuple):
    hands: list[int]
    kitty: int
    discards: list[int]
    plays: list[Play]
    declarations: dict[tuple[Key, int], tuple[int, int]]  # by seat: from this trick on, or with these cards


class Director:
    def __init__(self, table: QuickTable, contracts: Contracts, rng: Random, enabling: Enabling) -> None:
        self._table, self._contracts, self._rng, self._enabling = table, contracts, rng, enabling
        self._system, self._state = table.system, table.system.state
        s, steps = self._state, table.system.steps
        self._hand = table.system.queries.hand
        self._blank = table.blank
        self._call_matters = s.called in x.variables(steps[At.PLAY].guard, *steps[At.TRICK].updates.values())
        # Where the sides bear on the play, the plan must know them.
        playing = x.variables(*steps[At.BETWEEN].updates.values())
        self._usual_adjutant = NOBODY if s.adjutant in playing else None
        self._offers = {
            trump: [offer for offer in contracts.offers if offer[1] == trump] for trump in range(NO_SUIT + 1)
        }
        self._last: tuple[Values, Cast, Script] | None = None

    def stage(self, at: At, scene: Values, attempt: int) -> QuickGame | None:
        """Whether the game does pass through the scene is for the caller to see."""
        if at <= At.CHOOSE:
            return self._auction(at, scene, attempt)
        # Scenes that differ in the bid alone are played with the same cards.
        cards_only, cast = scene | {self._state.bid: 0}, self._cast(scene)
        if not attempt and self._last and self._last[0] == cards_only:
            cast, script = self._last[1]._replace(offer=cast.offer), self._last[2]
        elif found := self._before_play(scene, cast) if at <= At.OPEN else self._tricks(at, scene, cast):
            script = found
        else:
            return None
        self._last = cards_only, cast, script
        game = self._table.deal(script.hands, script.kitty)
        opening.auction(game, self._rng, cast.napoleon, cast.offer, 0.5 * (attempt % 4 == 3))
        if not (self._open(game, cast, script) and self._play(game, script)):
            return None
        return game if at in (At.CALL, At.DISCARD, At.PLAY, At.TRICK) else opening.play_on(game, self._rng)

    def _deal_of(self, scene: Values, seat: int) -> tuple[list[int], int]:
        s = self._state
        if all(one in scene for one in (*s.dealt, s.kitty)):
            hands = [scene[one] for one in s.dealt]
            if all(hand.bit_count() == s.shape.hand_size for hand in hands) and sum(hands) == _union(hands):
                return hands, s.shape.deck.value & ~sum(hands)
        held = shuffled(scene.get(self._hand, 0) & s.shape.deck.value, self._rng)
        pinned = [sum(held[: s.shape.hand_size]) * (one == seat) for one in s.seats]
        return opening.dealt(s, self._rng, pinned, sum(held[s.shape.hand_size :][: s.shape.kitty_size.value]))

    def _auction(self, at: At, scene: Values, attempt: int) -> QuickGame:
        s = self._state
        game = self._table.deal(*self._deal_of(scene, scene.get(s.turn, 0)))
        offer = (scene[s.bid] or 1, scene[s.trump]) if scene.get(s.bids_made) else None
        rivalry = 0.5 * (attempt % 3 > 0 or at is At.DEAL)
        opening.auction(
            game, self._rng, scene.get(s.napoleon, NOBODY), offer if attempt % 3 < 2 else None, rivalry
        )
        return game

    def _cast(self, scene: Values) -> Cast:
        s, rng, trump = self._state, self._rng, scene[self._state.trump]
        napoleon = scene.get(s.napoleon, int(rng.random() * s.shape.players))
        offer = None
        if s.bid in scene:
            offer = (scene[s.bid] or 1, trump) if scene[s.bids_made] else None
        elif self._offers[trump]:
            offer = rng.choice(self._offers[trump][:4])
        else:
            napoleon = rng.choice([one[0] for one in self._contracts.forced])
        return Cast(napoleon, scene.get(s.adjutant, self._usual_adjutant), offer, scene.get(s.called, 0))

    def _before_play(self, scene: Values, cast: Cast) -> Script:
        hands, kitty = self._deal_of(scene, cast.napoleon)
        held = hands[cast.napoleon] | kitty
        return Script(hands, kitty, shuffled(held & ~scene.get(self._hand, 0), self._rng), [], {})

    def _tricks(self, at: At, scene: Values, cast: Cast) -> Script | None:
        s, rng = self._state, self._rng
        trick = scene[s.trick_number]
        adjutant = NOBODY if cast.adjutant is None else cast.adjutant
        held, declarations = [0] * s.shape.players, {}
        for key, flags in s.declared.items():
            for seat in (seat for seat in s.seats if scene.get(flags[seat])):
                needed = self._enabling(key, seat, cast.napoleon, adjutant) & ~_union(held)
                held[seat] |= needed
                early = rng.randrange(1, max(trick, 2)), needed
                declarations[key, seat] = (trick, 0) if scene.get(s.declared_now[key]) else early
        on_show = _union([scene.get(one, 0) for one in (*s.table, self._hand)])
        if cast.called and cast.adjutant is not None and not cast.called & (on_show | sum(held)):
            held[cast.napoleon if adjutant == NOBODY else adjutant] |= cast.called
        kitty = self._discards(scene, s.shape.deck.value & ~sum(held) & ~on_show)
        values = self._blank | {s.napoleon: cast.napoleon, s.adjutant: adjutant, s.called: cast.called}
        values |= {s.trump: scene[s.trump], s.bid: scene.get(s.bid, cast.offer[0] if cast.offer else 0)}
        values |= {s.discards: kitty, s.discarded_points: scene.get(s.discarded_points, 0)}
        planner = Planner(self._table, rng, self._table.steps[At.OPEN].after(values), held, kitty)
        planner.due = scene.get(s.played, 0)
        if at in (At.PLAY, At.TRICK):
            planned = self._towards(planner, scene)
        else:
            kept = [scene.get(hand, 0) * (at is At.BETWEEN) for hand in s.hands]
            shares = self._shares(scene, bool(declarations))
            planned = all(map(planner.keep, s.seats, kept)) and planner.share_out(shares, trick - 1)
        if not planned or not (deal := planner.deal()):
            return None
        hands, kitty = deal
        discards = shuffled(kitty, rng)
        if Phase.EXCHANGE in s.shape.phases and discards:
            taken = discards[0] | any_card(hands[cast.napoleon], rng)
            hands[cast.napoleon], kitty = hands[cast.napoleon] ^ taken, kitty ^ taken
        return Script(hands, kitty, discards, planner.plays, declarations)

    def _discards(self, scene: Values, free: int) -> int:
        """They are chosen ahead only as far as they matter."""
        s, points, size = self._state, self._state.shape.point_cards.value, self._state.shape.kitty_size.value
        wanted = shuffled(scene.get(s.discards, 0) & free, self._rng)
        if s.discarded_points in scene:
            free &= ~sum(wanted)
            more = max(scene[s.discarded_points] - (sum(wanted) & points).bit_count(), 0)
            wanted += [*shuffled(free & points, self._rng)[:more], *shuffled(free & ~points, self._rng)]
        return sum(wanted[:size])

    def _shares(self, scene: Values, apart: bool) -> list[Share]:
        s = self._state
        pair = [seat for seat in s.seats if seat in (scene[s.napoleon], scene[s.adjutant])]
        groups = [
            *([[seat] for seat in pair] if apart else [pair]),
            [one for one in s.seats if one not in pair],
        ]
        return [Share(seats, sum(scene[s.points_taken[one]] for one in seats)) for seats in groups if seats]

    def _towards(self, planner: Planner, scene: Values) -> bool:
        s, trick = self._state, scene[self._state.trick_number]
        table = [scene[card] for card in s.table if scene[card]]
        leader = scene.get(s.leader, int(self._rng.random() * s.shape.players))
        backward = scene.get(s.backward, 0)
        if trick == 1:
            leader, backward = planner.values[s.leader], planner.values[s.backward]
        seats = planner.order(leader, backward)
        if not all(map(planner.keep, seats, [*table, scene.get(self._hand, 0)])):
            return False
        # Earlier tricks use up the suit led, which leaves fewer of its cards to keep from those who lack it.
        lead = next((suit for suit in cards.SUIT_CARDS if table and table[0] & suit), 0)

        def welcome(values: Values) -> bool:
            return values[s.at] == At.PLAY and (
                values[s.trick_number] < trick or values[s.backward] == backward
            )

        for earlier in range(1, trick):
            if not planner.trick(
                [leader] if earlier == trick - 1 else s.seats, welcome, lead * (earlier == 1)
            ):
                return False
        named = scene[s.named_suit] % NO_SUIT
        known = {flag: scene[flag] for flag in s.declared_now.values() if flag in scene}
        return planner.scene(seats, table, named, known)

    def _open(self, game: QuickGame, cast: Cast, script: Script) -> bool:
        s, rng = self._state, self._rng
        while (at := game.at) in (At.CALL, At.DISCARD):
            legal = game.legal
            if at is At.DISCARD:
                card = next((card for card in script.discards if card & legal), 0)
            else:
                card = cast.called & legal or any_card(self._callable(cast, script) & legal, rng)
            game.make({s.card: card or any_card(legal, rng)})
        return at is At.PLAY

    def _callable(self, cast: Cast, script: Script) -> int:
        if cast.adjutant is None:
            wanted = cards.EVERY_CARD
        elif cast.adjutant == NOBODY:
            wanted = script.hands[cast.napoleon] | script.kitty
        else:
            wanted = script.hands[cast.adjutant]
        if self._call_matters:
            # The plan was made with no card called, so one that it plays last or never upsets least.
            late = [play.card for play in script.plays if play.card & wanted]
            return wanted & ~sum(late) or late[-1]
        return wanted

    def _play(self, game: QuickGame, script: Script) -> bool:
        s = self._state
        quiet = dict.fromkeys(s.declaring.values(), 0)
        for card, naming in script.plays:
            if game.values[s.at] != At.PLAY:
                break
            if not script.declarations and game.makes({s.card: card, s.naming: naming, **quiet}):
                continue
            wanted = [
                s.declaring[key]
                for (key, seat), (trick, needed) in script.declarations.items()
                if seat == game.turn
                and not game.values[s.declared[key][seat]]
                and (card & needed or game.values[s.trick_number] >= trick)
            ]
            if not opening.try_moves(game, opening.ways_to_play(s, card, naming, wanted)):
                return False
        return True


def _union(sets: list[int]) -> int:
    found = 0
    for one in sets:
        found |= one
    return found
