"""Games that end in an illegal move of each kind."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from yoromeki.cards import NO_SUIT
from yoromeki.ir.state import At
from yoromeki.messages import Text
from yoromeki.runtime.records import Move, record_of
from yoromeki.vectors.cases import Case, game_case
from yoromeki.vectors.opening import any_card, every_offer
from yoromeki.vectors.quick import QuickGame

_EACH = 2


def fouls(game: QuickGame, rng: Random, shown: Counter[tuple[str, str]]) -> Iterator[Case]:
    """Each kind of foul at each kind of move in this finished game, unless `shown` has enough of those."""
    record, here = record_of(game), set()
    # All the discards are one move.
    stops = sorted(game.visits(At.BID, At.CHOOSE, At.CALL, At.PLAY) + game.visits(At.DISCARD)[:1])
    for index in rng.sample(range(len(stops)), len(stops)):
        before, right = game.rewound(stops[index]), record.moves[index]
        for kind, move in _wrong_moves(before, right, rng):
            if (kind, right.kind) not in here and shown[kind, right.kind] < _EACH:
                here.add((kind, right.kind))
                shown[kind, right.kind] += 1
                # A program must name the first bad move, so the record goes on after it.
                yield game_case(before, Text(f"vectors.{kind}"), [move, *record.moves[index + 1 :][:2]])
    if stops and game.at is At.OVER and shown["end", ""] < _EACH:
        shown["end", ""] += 1
        yield game_case(game, Text("vectors.after_the_end"), record.moves[-1:])
        yield game_case(game.rewound(stops[-1]), Text("vectors.unfinished"))


def _wrong_moves(game: QuickGame, right: Move, rng: Random) -> Iterator[tuple[str, Move]]:
    s, seat = game.state, game.turn
    if game.at is At.CHOOSE:
        yield from (
            ("not_a_volunteer", Move("chosen", one)) for one in s.seats if not game.allows({s.chosen: one})
        )
        return
    hand, others = game.values[s.hands[seat]], [one for one in s.seats if one != seat]
    yield "out_of_turn", right._replace(seat=rng.choice(others))
    too_soon = Move("play", seat, cards=(any_card(hand, rng),))
    yield "out_of_phase", Move("pass", seat) if game.at is At.PLAY else too_soon
    if game.at is At.BID:
        yield from (("after_passing", Move("pass", one)) for one in others if game.values[s.passed[one]])
    if game.at is At.BID and s.offer.high > 1:
        yield "bid_too_high", Move("bid", seat, s.offer.high + 1, rng.randrange(NO_SUIT))
        refused = [one for one in every_offer(s) if not game.allows({s.offer: one[0], s.offer_trump: one[1]})]
        yield from (("forbidden", Move("bid", seat, *one)) for one in refused if one[0] == game.values[s.bid])
    if game.at is At.DISCARD:
        yield "too_few_discards", right._replace(cards=right.cards[1:])
        yield (
            "too_many_discards",
            right._replace(cards=(*right.cards, any_card(hand & ~sum(right.cards), rng))),
        )
    if game.at in (At.DISCARD, At.PLAY):
        elsewhere = sum(game.values[s.hands[one]] for one in others)
        for kind, among in (
            ("not_held", elsewhere),
            ("already_played", game.values[s.played]),
            ("discarded", game.values[s.discards]),
        ):
            if among:
                yield kind, right._replace(cards=(any_card(among, rng), *right.cards[1:]), suit=right.suit)
    if game.at is At.PLAY and hand & ~game.legal:
        yield "forbidden", Move("play", seat, cards=(any_card(hand & ~game.legal, rng),))
