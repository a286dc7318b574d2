"""Goals about auctions, results and whole games."""

from collections import Counter
from collections.abc import Iterator
from itertools import cycle

from yoromeki.cards import NO_SUIT, SUIT_CARDS, shuffled
from yoromeki.flow.transitions import AT
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Values
from yoromeki.messages import Text
from yoromeki.model.vocabulary import NOBODY
from yoromeki.report.wording import Named
from yoromeki.runtime.game import Game
from yoromeki.runtime.random_play import play_on, random_game
from yoromeki.runtime.records import first_steps
from yoromeki.solve.bidder import Bidder
from yoromeki.solve.search import Reached
from yoromeki.vectors import rules
from yoromeki.vectors.cases import Case, Cases, game_case, total_words
from yoromeki.vectors.choices import choice_edges, edges
from yoromeki.vectors.histories import history_cases
from yoromeki.vectors.illegal_moves import illegal_moves
from yoromeki.vectors.topics import Topic

_WHOLE_GAMES = 10
_VIEWS = 6  # in each of those
_LONGEST_AUCTION = 240  # steps


class Games:
    def __init__(self, cases: Cases) -> None:
        self._cases, self._scout, self._state = cases, cases.scout, cases.scout.state
        flow = self._scout.system.flow
        self._bid, self._play, self._end = (flow.asked_at[one] for one in ("bid", "play", "outcome"))
        # Tricks have goals of their own.
        in_tricks = (self._play, flow.asked_at["winner"])
        asking = [at for at, phase in flow.phase_at.items() if phase.questions[at] and at not in in_tricks]
        reached = (at for at in asking if self._scout.trumps or not flow.is_contracted(at))
        self._topics = {at: self._scout.topics.of_step(at) for at in reached}

    def whole(self) -> Iterator[Case]:
        """Games with contested auctions, under each trump, and each kind of illegal move in them."""
        s, scout, rng = self._state, self._scout, self._scout.rng
        shown: Counter[tuple[str, str]] = Counter()
        for index, trump in zip(range(_WHOLE_GAMES), cycle(scout.trumps or [NO_SUIT])):
            offers = [one for one in scout.contracts.offers if one[1] == trump][:4]
            contract = {s.napoleon: index % len(s.seats), s.trump: trump}
            bidder = Bidder(scout.system, self._end, contract | {s.bid: offers[-1][0]} if offers else {}, rng)
            # Volunteers do not outbid each other, so it takes bold ones to need a draw.
            game = random_game(scout.table, rng, within=[self._bid] * (index % 2 and not s.shape.has_bids))
            play_on(
                game,
                rng,
                [at for at in scout.system.transitions if scout.system.flow.graph.precedes(at, self._bid)],
            )
            while game.at == self._bid and len(game.trail) < _LONGEST_AUCTION:
                if not any(map(game.make, bidder.moves(game, 0.5))):
                    break
            play_on(game, rng, bold=bool(s.said) and game.at != self._bid)
            yield game_case(game, Text("vectors.whole"))
            for steps in rng.sample(
                stops := first_steps(game), min(len(stops), _VIEWS * self._cases.has_views)
            ):
                yield from self._cases.views(game.rewound(steps), [rng.choice(s.seats)], Text("vectors.view"))
            yield from illegal_moves(game, rng, shown)
            yield from self._moments(game)

    def _moments(self, game: Game) -> Iterator[Case]:
        """Each turn of the auction, and one play of each trick. Later goals may use any moment."""
        s, scout = self._state, self._scout
        place = scout.rng.choice(s.seats)
        for steps, values in enumerate(game.trail):
            step = scout.table.transitions[values[AT]]
            if step.at in self._topics:
                found = scout.note(self._topics[step.at], game, steps)
                yield from self._cases.small(self._topics[step.at], found, Text("vectors.whole_step"))
            if step.at == self._bid:
                again = {s.offer: values[s.bid], s.offer_trump: values[s.trump]}
                for move in (values, again) if values[s.bid] and values[s.passes] else [values]:
                    yield self._cases.move(game.rewound(steps), move, Text("vectors.in_auction"))
            wanted = (place + values[s.trick_number]) % len(s.seats)
            if step.at == self._play and values[s.position] == wanted:
                topic = scout.topics.legal
                why = Text("vectors.in_game", trick=values[s.trick_number])
                yield from self._cases.of(topic, scout.note(topic, game, steps), why)

    def lopsided_deals(self) -> Iterator[Case]:
        """Programs have redeals of their own, for a hand with few point cards, or many, or one suit."""
        s, scout, at = self._state, self._scout, self._scout.system.flow.asked_at["void_deal"]
        deck, points, size = s.shape.deck.value, s.shape.point_cards.value, s.shape.hand_size
        shares = [(points, 0), (points, 1), (points, 2), (points, size), (scout.rng.choice(SUIT_CARDS), size)]
        for index, (kind, count) in enumerate(shares):
            inside, outside = (shuffled(deck & part, scout.rng) for part in (kind, ~kind))
            order = [*inside[:count], *outside, *inside[count:]]
            rest = shuffled(sum(order[size:]), scout.rng)
            hands = [sum(rest[seat * size : (seat + 1) * size]) for seat in s.seats[:-1]]
            hands.insert(index % len(s.seats), sum(order[:size]))
            found = scout.note(self._topics[at], scout.table.deal(hands, deck - sum(hands)), 0)
            yield game_case(found.game, Text("vectors.lopsided"))
            yield from self._cases.small(self._topics[at], found, Text("vectors.lopsided"))

    def bids(self) -> Iterator[Case]:
        s, scout, offers = self._state, self._scout, self._scout.contracts.offers
        middling = [[one for one in offers if one[1] == trump][1:2] for trump in scout.trumps]
        middle = (one for some in middling for one in some)
        for standing in dict.fromkeys([None, *offers[:1], *middle, *offers[-2:]]):
            pins = {s.bids_made: int(bool(standing))}
            if standing and s.offer.high > 1:
                pins |= {s.bid: standing[0], s.trump: standing[1]}
            if found := scout.reach(self._topics[self._bid], [], pins):
                game = found.game.rewound(found.steps)
                for move in self._edges(game):
                    scout.note(self._topics[self._bid], found.game, found.steps, move)
                    why = Text("vectors.bid_edge" if move[s.offer] else "vectors.a_pass")
                    yield self._cases.move(game, move, why)

    def _edges(self, game: Game) -> Iterator[Values]:
        """The offers on both sides of each count at which they become allowed, or stop being so."""
        s = self._state
        yield {s.offer: 0, s.offer_trump: NO_SUIT}
        for trump in range(NO_SUIT + 1) if s.offer.high > 1 else [NO_SUIT]:
            moves = [{s.offer: count, s.offer_trump: trump} for count in range(1, s.offer.high + 1)]
            yield from (moves[index] for index in edges([*map(game.allows, moves)]))

    def histories(self) -> Iterator[Case]:
        return history_cases(self._cases, self._topics)

    def choices(self) -> Iterator[Case]:
        return choice_edges(self._cases, self._topics)

    def results(self) -> Iterator[Case]:
        if topic := self._topics.get(self._end):
            yield from rules.rule_cases(self._cases, self._scout.topics.move)
            if "seizes" in self._scout.system.flow.asked_at:
                yield from rules.rule_cases(self._cases, self._scout.topics.seizure)
            yield from self._declarations(topic)
            yield from self._totals(topic)
            yield from self._forced(topic)

    def each_rule(self) -> Iterator[Case]:
        for topic in self._topics.values():
            yield from rules.rule_cases(self._cases, topic)

    def _totals(self, topic: Topic) -> Iterator[Case]:
        """Each total of points, against the bids next to it. The extreme totals meet every bid."""
        s, scout = self._state, self._scout
        points, most = scout.system.flow.result.points, s.shape.all_points.value
        counts = sorted({count * (s.offer.high > 1) for count, _ in scout.contracts.played})
        near: Reached | None = None
        for total in range(most + 1):
            close = [bid for bid in counts if abs(bid - total) <= 1 or total >= most - 1]
            for alone in (False, True) if close else [total % 3 == 0]:
                conditions = [x.is_(points, total), x.equal(x.is_(s.adjutant, NOBODY), x.truth(alone))]
                near = near and near._replace(scene=near.scene | self._shares(total, alone))
                for bid in close or [scout.rng.choice(counts or [0])]:
                    if not (found := scout.reach(topic, conditions, {s.bid: bid}, near=near)):
                        continue
                    near = found
                    if not close or total == most or total - bid in ((1,) if alone else (0, -1)):
                        yield from self._cases.of(topic, found, total_words(found))
                    else:
                        yield from self._cases.result(found)

    def _shares(self, total: int, alone: bool) -> Values:
        """Other seats, trump and discards, with which most rules give Napoleon's side that total."""
        s, rng = self._state, self._scout.rng
        napoleon, adjutant, *allies = rng.sample(s.seats, len(s.seats))
        rest = s.shape.all_points.value - total
        discarded = rng.randint(0, min(rest, s.shape.kitty_size.value))
        own = total if alone else rng.randint(0, total)
        taken = [0] * len(s.seats)
        taken[napoleon], taken[adjutant] = own, total - own
        taken[allies[0] if allies else adjutant] += rest - discarded
        scene = dict(zip(s.points_taken, taken, strict=True))
        scene |= {s.napoleon: napoleon, s.adjutant: NOBODY if alone else adjutant}
        return scene | {s.trump: rng.choice(self._scout.trumps), s.discarded_points: discarded}

    def _declarations(self, topic: Topic) -> Iterator[Case]:
        """Each is made, in games that end each way, by a player who has taken points."""
        s, scout = self._state, self._scout
        ending = scout.system.transitions[self._end].updates[s.ending]
        for one in (one for one in scout.system.model.declarations if one.key in s.declared):
            flags = s.declared[one.key]
            rich = x.or_(*map(x.and_, flags, (x.less(x.ONE, taken) for taken in s.points_taken)))
            for outcome in range(max(ending.low, 0), ending.high + 1):
                found = scout.reach(topic, [x.or_(*flags), x.is_(ending, outcome)], wishes=[rich])
                yield from self._cases.of(topic, found, Text("vectors.declared", name=Named(one)))

    def _forced(self, topic: Topic) -> Iterator[Case]:
        s, scout = self._state, self._scout
        for offset in (-1, 0, 1) if scout.contracts.forced else ():
            total = x.equal(scout.system.flow.result.points, x.add(s.bid, x.number(offset)))
            found = scout.reach(topic, [total], {s.bids_made: 0})
            yield from self._cases.of(topic, found, Text("vectors.forced"))
