"""Makes more scenes out of one that z3 has sketched, which costs far less than asking it again."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from yoromeki import cards
from yoromeki.cards import NO_SUIT, any_card, suit_of
from yoromeki.ir.evaluate import Values
from yoromeki.ir.expr import Expr
from yoromeki.vectors.topics import Topic

_FOLLOWING = 0.7  # the share of redrawn cards that are of the suit led


def moved(topic: Topic, scene: Values, pins: Mapping[Expr, int]) -> Iterator[Values]:
    """With the pins; and, for another trump, with the suits renamed so that colours still match."""
    trump, width = topic.state.trump, len(cards.RANKS)
    yield {**scene, **pins}
    old, new = scene.get(trump, NO_SUIT), pins.get(trump, NO_SUIT)

    def renamed(held: int) -> int:
        ranks = [(held & suit) >> width * index for index, suit in enumerate(cards.SUIT_CARDS)]
        return held & cards.JOKERS | sum(one << width * (suit ^ old ^ new) for suit, one in enumerate(ranks))

    if NO_SUIT not in (old, new) and old != new:
        yield {**scene, **{one: renamed(held) for one, held in scene.items() if one.kind == "set"}, **pins}


def plausible(topic: Topic, scene: Values, conditions: Sequence[Expr], rng: Random) -> Values | None:
    """Another lead may have to name a suit, or may no longer name one."""
    named = topic.state.named_suit
    if topic.bustle(scene, conditions) is not None:
        return scene
    if named not in scene:
        return None
    scene = scene | {named: rng.randrange(NO_SUIT) if scene[named] == NO_SUIT else NO_SUIT}
    return scene if topic.bustle(scene, conditions) is not None else None


def nudged(topic: Topic, scene: Values, rng: Random) -> Values:
    """With one number shifted, or one card changed."""
    one = rng.choice([one for one in topic.variables if one.kind != "set" or scene[one]])
    if one.kind != "set":
        return scene | {one: min(max(scene[one] + rng.choice((-1, 1)), one.low), one.high)}
    if one is topic.state.card:
        return scene | {one: any_card(scene.get(topic.state.hand, one.mask), rng)}
    return scene | {one: scene[one] ^ any_card(scene[one], rng) | any_card(one.mask & ~scene[one], rng)}


class Redraw:
    """z3 fills in the same few cards again and again, so chance replaces those that do not matter."""

    def __init__(self, topic: Topic, scene: Values, conditions: Sequence[Expr], rng: Random) -> None:
        self._topic, self._state, self._conditions, self._rng = topic, topic.state, conditions, rng
        self._scene, self._bustle = scene, topic.bustle(scene, conditions, real=True) or 0

    def scene(self, trumps: Sequence[int]) -> Values:
        s, topic = self._state, self._topic
        if topic.is_in_play:
            for held in (one for one in (s.played, s.discards, *s.hands) if self._scene.get(one)):
                self._pare(held)
        if topic.is_in_trick or not topic.is_in_play:
            if topic.system.flow.is_contracted(topic.at):
                self._try({s.trump: self._rng.choice(trumps)})
            if self._scene.get(s.named_suit, NO_SUIT) != NO_SUIT:
                self._try({s.named_suit: self._rng.randrange(NO_SUIT)})
            self._cards([one for one in (*s.table, s.hand) if self._scene.get(one)])
        return self._scene

    def filled(self) -> Values:
        """With a whole hand, where the conditions turn on what it lacks."""
        s, scene = self._state, self._scene
        size = s.shape.hand_size + 1 - scene[s.trick_number]
        gone = sum(scene.get(one, 0) for one in (*s.table, s.hand, s.played, s.discards))
        for card in cards.shuffled(s.shape.deck.value & ~gone, self._rng):
            if self._scene[s.hand].bit_count() < size:
                self._try({s.hand: self._scene[s.hand] | card})
        return self._scene

    def _try(self, edit: Values) -> bool:
        """An edit is kept if the conditions still hold and no more rules apply."""
        edited = self._scene | edit
        bustle = self._topic.bustle(edited, self._conditions)
        if bustle is None or bustle > self._bustle:
            return False
        self._scene, self._bustle = edited, bustle
        return True

    def _pare(self, held: Expr) -> None:
        """Down to the cards that matter, which the game is then planned around."""
        if not self._try({held: 0}):
            for card in cards.each_card(self._scene[held]):
                self._try({held: self._scene[held] & ~card})

    def _cards(self, holders: list[Expr]) -> None:
        s, rng = self._state, self._rng
        for holder in holders:
            for card in cards.each_card(self._scene[holder]):
                scene = self._scene
                free = s.shape.deck.value & ~sum([scene[one] for one in holders])
                follows = holder in s.table[1:] and rng.random() < _FOLLOWING
                for among in (suit_of(scene[s.table[0]]) if follows else ~cards.JOKERS, suit_of(card)):
                    new = any_card(free & among, rng)
                    edit = {holder: scene[holder] ^ card | new}
                    if holder is s.table[0] and card & cards.JOKERS:
                        edit[s.named_suit] = NO_SUIT
                    if scene.get(s.card) == card:
                        edit[s.card] = new
                    if new and self._try(edit):
                        break
