"""Goals about one trick: who takes it, and what may be played to it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise, product

from yoromeki import cards
from yoromeki.cards import NO_SUIT, any_card, show_card, shuffled, suit_of
from yoromeki.flow.moves import suit_words
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Say
from yoromeki.ir.evaluate import Position, Values
from yoromeki.ir.expr import Expr
from yoromeki.messages import Text
from yoromeki.model.definitions import Rule
from yoromeki.report.observation import trump_words
from yoromeki.report.wording import Named
from yoromeki.solve.search import Reached
from yoromeki.vectors import rules
from yoromeki.vectors.cases import Case, Cases
from yoromeki.vectors.topics import Topic

_MOST_NOTABLE = 16
_MOST_RIVALS = 8
_MOST_RULES = 24  # for one kind of request. Any more are shown under one trump and in one trick only.


class Tricks:
    def __init__(self, cases: Cases) -> None:
        self._cases, self._scout, self._state = cases, cases.scout, cases.scout.state
        self._winner, self._legal = self._scout.topics.winner, self._scout.topics.legal
        self._last, self._deck = self._state.shape.hand_size, self._state.shape.deck.value
        self._play, take = map(self._scout.system.flow.asking, ("play", "winner"))
        named = x.walk([self._play.guard, *take.updates.values()])
        few = [one.mask for one in named if one.op == "const" and one.kind == "set" and one.high < NO_SUIT]
        # The cards that the rules single out.
        notable = {card for mask in few for card in cards.each_card(mask & self._deck)}
        self._notable = sorted(notable)[:_MOST_NOTABLE]
        self._plain = self._deck & ~sum(self._notable)

    def winners(self) -> Iterator[Case]:
        yield from self._meetings()
        yield from self._everywhere(self._winner)
        yield from self._notable_pairs()
        yield from self._ladders()
        yield from rules.each_mutation(self._cases, self._winner)

    def legal_cards(self) -> Iterator[Case]:
        yield from self._everywhere(self._legal)
        for card in self._notable:
            yield from self._holding(card)
            yield from self._facing(card)
        yield from rules.rule_cases(self._cases, self._legal)

    def _everywhere(self, topic: Topic) -> Iterator[Case]:
        """Each rule gives the answer under each trump, early and late, and from each place at the table."""
        s, scout, meetings = self._state, self._scout, rules.meetings(topic)
        for index, rule in enumerate(dict.fromkeys(say.rule for ask, _ in topic.checks for say in ask.says)):
            stands = rules.stands(topic, rule)
            contests = [one.contest for one in meetings if one.one.rule is rule]
            wishes = [x.or_(*contests[:_MOST_RIVALS])]
            if not (first := scout.reach(topic, [stands], wishes=wishes, insisting=True)):
                continue
            if index >= _MOST_RULES:
                yield from self._in_tricks(topic, first, rule, [first.scene[s.trick_number]])
                continue
            tricks = (1, 2, 3, self._last // 2, self._last - 1, self._last)
            yield from self._in_tricks(topic, first, rule, tricks, insisting=True)
            yield from self._near_misses(topic, first, Named(rule))
            yield from self._places(topic, first, stands, Named(rule))
            ends = (1, self._last) if topic is self._winner else (1,)
            for trump in scout.trumps:
                if found := scout.reach(topic, [stands], {s.trump: trump}, wishes, first):
                    yield from self._in_tricks(topic, found, rule, (found.scene[s.trick_number], *ends))

    def _in_tricks(
        self, topic: Topic, near: Reached, rule: Rule, tricks: Iterable[int], *, insisting: bool = False
    ) -> Iterator[Case]:
        """The same cards in each of these tricks, whether or not the rule still counts there."""
        s, scout, stands = self._state, self._scout, rules.stands(topic, rule)
        for trick in (trick for trick in sorted(set(tricks)) if 0 < trick <= self._last):
            scene = near.scene | {s.trick_number: trick}
            if topic is self._legal and scene != near.scene:
                scene = self._with_hand_of(scene, topic, self._last + 1 - trick)
            found = near if scene == near.scene else scout.vary(topic, scene)
            # The first trick may have to be led with another of these cards.
            for place in s.seats[1:] if topic is self._winner and trick == 1 else ():
                found = found or scout.vary(topic, self._turned(scene, place))
            if not found and insisting:
                found = scout.reach(topic, [stands], {s.trick_number: trick})
            if found:
                why = "vectors.decides_in" if found.position.of(stands) else "vectors.idle_in"
                where = {"trump": trump_words(found.scene[s.trump]), "trick": trick}
                yield from self._cases.of(topic, found, Text(why, rule=Named(rule), **where))

    def _with_hand_of(self, scene: Values, topic: Topic, size: int) -> Values:
        """A shorter hand keeps a card that may be played and one that may not, if it can."""
        s, hand, rng = self._state, scene[self._state.hand], self._scout.rng
        legal = Position(scene).of(topic.local(self._play.legal))
        first = [any_card(part, rng) for part in (legal, hand & ~legal) if part]
        spare = self._deck & ~hand & ~sum(scene[card] for card in s.table) & ~sum(self._notable)
        order = [*first, *shuffled(hand & ~sum(first), rng), *shuffled(spare, rng)]
        return scene | {s.hand: sum(order[:size])}

    def _places(self, topic: Topic, near: Reached, stands: Expr, rule: Named) -> Iterator[Case]:
        s, scout, why = self._state, self._scout, Text("vectors.another_place", rule=rule)
        for place in s.seats:
            if topic is self._legal:
                found = scout.reach(topic, [stands], {s.position: place})
            else:
                found = scout.vary(topic, self._turned(near.scene, place), [stands]) if place else None
            yield from self._cases.of(topic, found, why)

    def _turned(self, scene: Values, place: int) -> Values:
        seats = self._state.seats
        return self._ordered(scene, [*seats[place:], *seats[:place]])

    def _ordered(self, scene: Values, order: Sequence[int]) -> Values:
        table = self._state.table
        return scene | {card: scene[table[place]] for card, place in zip(table, order, strict=True)}

    def _near_misses(self, topic: Topic, near: Reached, rule: Named) -> Iterator[Case]:
        """Each notable card on the table gives way to each card that looks like it."""
        s, scene = self._state, near.scene
        present = sum(scene[one] for one in (*s.table, s.hand) if one in scene)
        for place in (place for place in s.table if scene[place] in self._notable):
            card = scene[place]
            rank = next((level for level in cards.RANK_CARDS if card & level), 0)
            alike = rank | (card << 1 | card >> 1) & suit_of(card)
            for other in cards.each_card(alike & self._deck & ~present):
                why = Text("vectors.look_alike", rule=rule, card=show_card(card), other=show_card(other))
                yield from self._cases.of(topic, self._scout.vary(topic, scene | {place: other}), why)

    def _meetings(self) -> Iterator[Case]:
        s, topic, scout = self._state, self._winner, self._scout
        for meeting, found in rules.each_meeting(self._cases, topic):
            yield from self._cases.of(topic, found, meeting.why(found, topic))
            kept = [meeting.contest if found.position.of(meeting.contest) else meeting.both]
            seats = list(s.seats)
            backwards = [seats[::-1], [0, *seats[:0:-1]]]
            for orders in (backwards, [scout.rng.sample(seats, len(seats)) for _ in range(4)]):
                others = (scout.vary(topic, self._ordered(found.scene, order), kept) for order in orders)
                if other := next(filter(None, others), None):
                    yield from self._cases.of(topic, other, meeting.why(other, topic))
            if self._at_its_best(found, meeting.other):
                # The top card of one suit may have a rule of its own, so another trump is tried too.
                pins = {s.trump: self._trump((found.scene[s.trump] + 1) % NO_SUIT)}
                for one in filter(None, (found, scout.reach(topic, kept, pins, near=found))):
                    other = scout.vary(topic, self._at_its_best(one, meeting.other) or one.scene, kept)
                    yield from self._cases.of(topic, other, meeting.why(other or one, topic))
            trick = scout.rng.choice([1, self._last])
            first, second = Named(meeting.one.rule), Named(meeting.other.rule)
            why = Text("vectors.meet_in", one=first, other=second, trick=trick)
            yield from self._cases.of(topic, scout.vary(topic, found.scene | {s.trick_number: trick}), why)

    def _at_its_best(self, found: Reached, loser: Say) -> Values | None:
        """The plain card that this rule names gives way to the highest plain card of its suit."""
        scene, table, named = found.scene, self._state.table, loser.answer[0]
        card = found.position.of(named) & self._plain if named.kind == "set" else 0
        best = cards.highest(suit_of(card) & self._plain & ~sum(scene[one] for one in table))
        places = [one for one in table if scene[one] == card < best]
        return scene | {places[0]: best} if places else None

    def _trick_of(self, trump: int, wanted: list[int], lead: int, rest: int) -> Reached | None:
        """These cards anywhere in a trick that is led from one set and filled up from another."""
        s, rng = self._state, self._scout.rng
        table = [*wanted, *[rest] * len(s.seats)][: len(s.seats)]
        rng.shuffle(table)
        table.sort(key=lambda among: not among & lead)
        table[1:] = rng.sample(table[1:], len(table) - 1)
        return self._scout.drawn(self._winner, trump, 2, [table[0] & lead, *table[1:]])

    def _notable_pairs(self) -> Iterator[Case]:
        trumps, rng = self._scout.trumps, self._scout.rng
        for one, other in combinations(self._notable, 2):
            same_rank = any(one & level and other & level for level in cards.RANK_CARDS)
            why = Text("vectors.together", one=show_card(one), other=show_card(other))
            for trump in trumps if same_rank else [rng.choice(trumps)]:
                rest = self._plain & (suit_of(one) | rng.choice(cards.SUIT_CARDS))
                reached = self._trick_of(trump, [one, other], self._deck, rest)
                yield from self._cases.of(self._winner, reached, why)

    def _ladders(self) -> Iterator[Case]:
        """Each two neighbouring ranks of a suit, with nothing higher beside them; then that suit alone."""
        topic, trumps, rng = self._winner, self._scout.trumps, self._scout.rng
        for index, suit in enumerate(cards.SUIT_CARDS):
            others = [trump for trump in trumps if trump != index]
            for lower, higher in pairwise(cards.each_card(suit & self._deck)):
                why = Text("vectors.neighbours", one=show_card(higher), other=show_card(lower))
                for trump in [index] * (index in trumps) + rng.sample(others, min(len(others), 1)):
                    rest = self._plain & ~(suit & -lower) & ~(*cards.SUIT_CARDS, 0)[trump]
                    lead = self._deck if trump == index else suit
                    yield from self._cases.of(topic, self._trick_of(trump, [lower, higher], lead, rest), why)
            why = Text("vectors.one_suit", suit=suit_words(index))
            for trump in trumps:
                yield from self._cases.of(topic, self._trick_of(trump, [], suit, suit & self._plain), why)

    def _trump(self, wanted: int) -> int:
        trumps = self._scout.trumps
        return wanted if wanted in trumps else self._scout.rng.choice(trumps)

    def _holding(self, card: int) -> Iterator[Case]:
        """A notable card is in the hand, as each suit is led."""
        topic, scout = self._legal, self._scout
        for index, suit in enumerate(cards.SUIT_CARDS):
            led, rest = suit & self._plain, self._plain & ~suit
            hands = {"vectors.held_following": [card, led, rest], "vectors.held_void": [card, rest]}
            for why, hand in hands.items():
                words = Text(why, card=show_card(card), suit=suit_words(index))
                # Programs go wrong where the suit led is trumps, or of the trump's colour.
                for trump in (index, cards.SAME_COLOUR[index]):
                    table = [led] * scout.rng.randrange(1, len(self._state.seats))
                    reached = scout.drawn(topic, self._trump(trump), 2, table, hand)
                    yield from self._cases.of(topic, reached, words)
        own = next((index for index, suit in enumerate(cards.SUIT_CARDS) if card & suit), 0)
        for trick, trump in product((1, 2), (own, cards.SAME_COLOUR[own])):
            found = scout.drawn(topic, self._trump(trump), trick, [], [card, *cards.SUIT_CARDS, self._plain])
            words = Text("vectors.held_leading", card=show_card(card), trick=trick)
            yield from self._cases.of(topic, found, words)

    def _facing(self, card: int) -> Iterator[Case]:
        """A notable card is on the table, led or not, and the hand has a joker or none."""
        topic, scout, plain = self._legal, self._scout, self._plain
        mixed = [*(suit & plain for suit in cards.SUIT_CARDS), plain]
        tables = [("vectors.facing_lead", [card], (1, 2)), ("vectors.facing_lead", [card, plain], (1, 2))]
        for why, table, tricks in (*tables, ("vectors.facing", [plain, card], (2,))):
            is_due = len(table) < len(self._state.seats)
            for trick, hand in product(tricks if is_due else (), (mixed, [cards.JOKERS, *mixed])):
                found = scout.drawn(topic, scout.rng.choice(scout.trumps), trick, table, hand)
                yield from self._cases.of(topic, found, Text(why, card=show_card(card)))
