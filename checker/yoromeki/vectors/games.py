"""Goals about auctions, results and whole games."""

from collections import Counter
from collections.abc import Iterator
from itertools import cycle

from yoromeki.cards import NO_SUIT
from yoromeki.ir import expr as x
from yoromeki.ir.state import At
from yoromeki.messages import Text
from yoromeki.model.vocabulary import NOBODY
from yoromeki.report.wording import Named
from yoromeki.vectors import opening, rules
from yoromeki.vectors.cases import Case, Cases, game_case, total_words
from yoromeki.vectors.illegal_moves import fouls
from yoromeki.vectors.quick import QuickGame, Values
from yoromeki.vectors.search import Reached
from yoromeki.vectors.topics import Topic

_WHOLE_GAMES = 10
_STEPS = (At.DEAL, At.REVIEW, At.BID, At.CALL, At.DISCARD, At.OPEN, At.BETWEEN, At.RESULT)


class Games:
    def __init__(self, cases: Cases) -> None:
        self._cases, self._search, self._state = cases, cases.search, cases.search.state
        steps = [at for at in _STEPS if at in self._search.system.steps]
        self._topics = {
            at: self._search.topics.of_step(at) for at in steps if at <= At.BID or self._search.trumps
        }

    def whole(self) -> Iterator[Case]:
        """Games with contested auctions, under each trump, and each kind of foul in them."""
        s, search, rng = self._state, self._search, self._search.rng
        shown: Counter[tuple[str, str]] = Counter()
        for index, trump in zip(range(_WHOLE_GAMES), cycle(search.trumps or [NO_SUIT])):
            offers = [one for one in search.contracts.offers if one[1] == trump][:4]
            game = search.table.deal(*opening.dealt(s, rng))
            opening.auction(game, rng, index % len(s.seats), offers[-1] if offers else None, 0.5)
            opening.play_on(game, rng)
            yield game_case(game, Text("vectors.whole"))
            yield from fouls(game, rng, shown)
            yield from self._moments(game)

    def _moments(self, game: QuickGame) -> Iterator[Case]:
        """Each turn of the auction, and one play of each trick. Later goals may use any moment."""
        s, search = self._state, self._search
        place = search.rng.choice(s.seats)
        for steps, values in enumerate(game.trail):
            step = search.system.steps[At(values[s.at])]
            if step.at in self._topics:
                search.note(self._topics[step.at], game, steps)
            if step.at is At.BID:
                again = {s.offer: values[s.bid], s.offer_trump: values[s.trump]}
                for move in (values, again) if values[s.bid] and values[s.passes] else [values]:
                    yield self._cases.move(game.rewound(steps), move, Text("vectors.in_auction"))
            if step.at is At.PLAY and values[s.position] == (place + values[s.trick_number]) % len(s.seats):
                topic = search.topics.legal
                why = Text("vectors.in_game", trick=values[s.trick_number])
                yield from self._cases.of(topic, search.note(topic, game, steps), why)

    def bids(self) -> Iterator[Case]:
        s, search, offers = self._state, self._search, self._search.contracts.offers
        middling = [[one for one in offers if one[1] == trump][1:2] for trump in search.trumps]
        for standing in dict.fromkeys(
            [None, *offers[:1], *(one for some in middling for one in some), *offers[-2:]]
        ):
            pins = {s.bids_made: int(bool(standing))}
            if standing and s.offer.high > 1:
                pins |= {s.bid: standing[0], s.trump: standing[1]}
            if found := search.reach(self._topics[At.BID], [], pins):
                game = found.game.rewound(found.steps)
                for move in self._edges(game):
                    search.note(self._topics[At.BID], found.game, found.steps, move)
                    yield self._cases.move(
                        game, move, Text("vectors.bid_edge" if move[s.offer] else "vectors.a_pass")
                    )

    def _edges(self, game: QuickGame) -> Iterator[Values]:
        """The offers on both sides of each count at which they become allowed, or stop being so."""
        s = self._state
        yield {s.offer: 0, s.offer_trump: NO_SUIT}
        for trump in range(NO_SUIT + 1) if s.offer.high > 1 else [NO_SUIT]:
            moves = [{s.offer: count, s.offer_trump: trump} for count in range(1, s.offer.high + 1)]
            allowed = list(map(game.allows, moves))
            for index, move in enumerate(moves):
                if len(set(allowed[max(index - 1, 0) : index + 2])) > 1 or index == len(moves) - 1:
                    yield move

    def results(self) -> Iterator[Case]:
        if topic := self._topics.get(At.RESULT):
            yield from rules.rule_cases(self._cases, self._search.topics.move)
            yield from self._declarations(topic)
            yield from self._totals(topic)
            yield from self._forced(topic)

    def each_rule(self) -> Iterator[Case]:
        for topic in self._topics.values():
            yield from rules.rule_cases(self._cases, topic)

    def _totals(self, topic: Topic) -> Iterator[Case]:
        """Each total of points, against the bids next to it. The extreme totals meet every bid."""
        s, search = self._state, self._search
        points, most = search.system.flow.result.points, s.shape.all_points.value
        counts = sorted({count * (s.offer.high > 1) for count, _ in search.contracts.offers})
        near: Reached | None = None
        for total in range(most + 1):
            close = [bid for bid in counts if abs(bid - total) <= 1 or total >= most - 1]
            for alone in (False, True) if close else [total % 3 == 0]:
                conditions = [x.is_(points, total), x.equal(x.is_(s.adjutant, NOBODY), x.truth(alone))]
                near = near and near._replace(scene=near.scene | self._shares(total, alone))
                for bid in close or [search.rng.choice(counts or [0])]:
                    if not (found := search.reach(topic, conditions, {s.bid: bid}, near=near)):
                        continue
                    near = found
                    if not close or total == most or total - bid in ((1,) if alone else (0, -1)):
                        yield from self._cases.of(topic, found, total_words(found))
                    else:
                        yield from self._cases.result(found)

    def _shares(self, total: int, alone: bool) -> Values:
        """Other seats, trump and discards, with which most rules give Napoleon's side that total."""
        s, rng = self._state, self._search.rng
        napoleon, adjutant, *allies = opening.shuffled_seats(s, rng)
        rest = s.shape.all_points.value - total
        discarded = rng.randint(0, min(rest, s.shape.kitty_size.value))
        own = total if alone else rng.randint(0, total)
        taken = [0] * len(s.seats)
        taken[napoleon], taken[adjutant] = own, total - own
        taken[allies[0] if allies else adjutant] += rest - discarded
        return dict(zip(s.points_taken, taken, strict=True)) | {
            s.napoleon: napoleon,
            s.adjutant: NOBODY if alone else adjutant,
            s.trump: rng.choice(self._search.trumps),
            s.discarded_points: discarded,
        }

    def _declarations(self, topic: Topic) -> Iterator[Case]:
        """Each is made, in games that end each way, by a player who has taken points."""
        s, search = self._state, self._search
        ending = search.system.steps[At.RESULT].updates[s.ending]
        for one in (one for one in search.system.model.declarations if one.key in s.declared):
            flags = s.declared[one.key]
            rich = x.or_(
                *(
                    x.and_(flag, x.less(x.ONE, taken))
                    for flag, taken in zip(flags, s.points_taken, strict=True)
                )
            )
            for outcome in range(max(ending.low, 0), ending.high + 1):
                found = search.reach(topic, [x.or_(*flags), x.is_(ending, outcome)], wishes=[rich])
                yield from self._cases.of(topic, found, Text("vectors.declared", name=Named(one)))

    def _forced(self, topic: Topic) -> Iterator[Case]:
        s, search = self._state, self._search
        for offset in (-1, 0, 1) if search.contracts.forced else ():
            total = x.equal(search.system.flow.result.points, x.add(s.bid, x.number(offset)))
            found = search.reach(topic, [total], {s.bids_made: 0})
            yield from self._cases.of(topic, found, Text("vectors.forced"))
