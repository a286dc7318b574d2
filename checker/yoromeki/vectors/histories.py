"""Goals about rules that count bids or tricks. z3 cannot steer a count, so games are played to find one."""

from collections.abc import Iterator, Mapping
from random import Random

from yoromeki.cards import NO_SUIT
from yoromeki.flow.transitions import AT, Location
from yoromeki.ir.evaluate import Values
from yoromeki.runtime.game import Game
from yoromeki.runtime.random_play import play_on, random_game, random_moves
from yoromeki.vectors.cases import Case, Cases, game_case
from yoromeki.vectors.mutations import Switchboard, schema_of
from yoromeki.vectors.rules import mutation_words
from yoromeki.vectors.topics import Topic

_AUCTIONS, _WHOLE_GAMES = 120, 24
_LONGEST_AUCTION = 120  # steps


def history_cases(cases: Cases, topics: Mapping[Location, Topic]) -> Iterator[Case]:
    scout, lowerer = cases.scout, cases.scout.system.lowerer
    if not lowerer.counters:
        return
    of_tricks = lowerer.counters_of("count_tricks", "sum_tricks")
    games = [_shy_auction(cases) for _ in range(_AUCTIONS * (len(of_tricks) < len(lowerer.counters)))]
    games += (random_game(scout.table, scout.rng) for _ in range(_WHOLE_GAMES * bool(of_tricks)))
    for game in games:  # so that the goals outside the counts find their positions too
        for steps, values in enumerate(game.trail):
            if topic := topics.get(scout.table.transitions[values[AT]].at):
                scout.note(topic, game, steps)
    schema = schema_of(scout.system, of_history=True)
    table = Switchboard(schema)
    for switch, mutation in schema.mutations.items():
        table.switch_on(switch)
        for game, move in filter(None, (_parting(one, table, scout.rng) for one in games)):
            why = mutation_words(mutation)
            yield cases.move(game, move, why) if move else game_case(play_on(game, scout.rng), why)
            break


def _shy_auction(cases: Cases) -> Game:
    """Most turns are passes, and the bids are low, so that it goes round several times."""
    scout, s, rng = cases.scout, cases.scout.state, cases.scout.rng
    bid, graph, shyness = (
        scout.system.flow.asked_at["bid"],
        scout.system.flow.graph,
        rng.choice((0.6, 0.8, 0.9)),
    )
    game = play_on(
        random_game(scout.table, rng, within=()),
        rng,
        [at for at in graph.transitions if graph.precedes(at, bid)],
    )
    offers = [{s.offer: count, s.offer_trump: trump} for count, trump in scout.contracts.offers]
    while game.at == bid and len(game.trail) < _LONGEST_AUCTION:
        passing = [{s.offer: 0, s.offer_trump: NO_SUIT}]
        if not any(map(game.make, passing + offers if rng.random() < shyness else offers + passing)):
            break
    return game


def _parting(game: Game, table: Switchboard, rng: Random) -> tuple[Game, Values] | None:
    """The game where the mutant first goes otherwise, and any move that only one of the two allows there."""
    s = game.state
    twin = table.deal([game.values[one] for one in s.dealt], game.values[s.kitty])
    counters = (game.system.lowerer.counters.values(), twin.system.lowerer.counters.values())
    for steps, values in enumerate((*game.trail, game.values)):
        if steps < len(game.trail) and not game.table.waits[values[AT]]:
            continue
        if any(twin.values[one] != values[one] for one in (AT, s.turn, s.ending, *s.points_taken)):
            return game.rewound(steps), {}
        if steps == len(game.trail):
            break
        if [*map(values.get, counters[0])] != [*map(twin.values.get, counters[1])]:
            here = game.rewound(steps)
            rivals = (move for move in random_moves(here, rng) if here.allows(move) != twin.allows(move))
            if rival := next(rivals, None):
                return here, rival
        if not twin.make(made := {one: values[one] for one in game.table.transitions[values[AT]].said}):
            return game.rewound(steps), made
    results = [[one.position.of(part) for part in one.system.flow.result.scores] for one in (game, twin)]
    return (game, {}) if game.stopped and results[0] != results[1] else None
