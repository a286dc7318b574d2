"""A game that shows a difference, once `replay` has refereed it on both sides and seen them part."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from yoromeki.diff.aspects import Aspect
from yoromeki.diff.product import Product, Side, said_in
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import Expr
from yoromeki.runtime.game import Game, Step, Table
from yoromeki.runtime.random_play import random_moves
from yoromeki.runtime.records import Record, is_in_mid_move, moves_of, record_of
from yoromeki.runtime.replay import Replay, replay
from yoromeki.runtime.views import view_of

# A turn that differs shows with the next move, and a direction with the one after that.
_MOST_MORE_MOVES = 3


class Sighting(NamedTuple):
    """A position in one of the driver's games, at which `part` of an aspect shows."""

    product: Product
    aspect: Aspect
    part: Expr
    history: Sequence[Step]
    position: Position

    @property
    def move(self) -> dict[str, int]:
        """What the next move must say to show it. Nothing, where the step waits for none."""
        if self.part.kind == "set":
            cards = self.position.of(self.part)
            return {self.product.state.card.name: cards & -cards}
        said = said_in(self.position, self.product.driver.transitions[self.aspect.at])
        read = {one.name for one in x.variables(self.part)}
        return {name: value for name, value in said.items() if name in read} | {**self.aspect.move}


def in_lockstep(sighting: Sighting) -> Sighting | None:
    """The same, played again from the deal, if both take every step to it alike and it still shows."""
    product, index = sighting.product, len(sighting.history)
    game = _played_so_far(sighting, product.driver, product.lockstep_table)
    visits = game.steps
    if len(visits) <= index or not all(position.of(step.guard) for step, position in visits[:index]):
        return None
    step, position = visits[index]
    said = said_in(sighting.position, step)
    position = position.given({one: said[one.name] for one in step.said if one.name in said})
    if step.at != sighting.aspect.at or not position.of(sighting.part):
        return None
    return sighting._replace(history=visits[:index], position=position)


def game_showing(sighting: Sighting) -> Record | None:
    sides = sighting.product.sides
    mover = sides[sighting.aspect.mover]
    game = _played_so_far(sighting, mover, mover.unwatched)
    agreed = len(moves_of(game)) - is_in_mid_move(game)
    if (move := sighting.move) and not _go_on(game, move):
        return None
    for _ in range(_MOST_MORE_MOVES):
        while is_in_mid_move(game) and _go_on(game, {}):
            pass
        record = record_of(game)
        replays = [replay(side.table, _as_read_by(side, mover, record)) for side in sides]
        if not all(_gets_through(one, agreed) for one in replays):
            return None
        if _part_ways(*replays):
            return record
        if not _go_on(game, {}):
            break
    return None


def is_real(sighting: Sighting) -> bool:
    """Whether the driver's own game gets there without trouble."""
    driver = sighting.product.driver
    return len(_played_so_far(sighting, driver, driver.table).history) >= len(sighting.history)


def _played_so_far(sighting: Sighting, side: Side, table: Table) -> Game:
    state, value = sighting.product.state, sighting.position.of
    game = table.deal([value(dealt) for dealt in state.dealt], value(state.kitty))
    for step, position in sighting.history:
        if step.moves and (game.stopped or not game.make(side.parameters(game.at, said_in(position, step)))):
            break
    return game


def _go_on(game: Game, wanted: Mapping[str, int]) -> bool:
    if game.stopped:
        return False
    for candidate in random_moves(game, Random(0)):
        move = {one: wanted.get(one.name, value) for one, value in candidate.items()}
        if game.make(move):
            return True
    return False


def _as_read_by(reader: Side, writer: Side, record: Record) -> Record:
    keys = {flag.name: key for key, flag in reader.state.declaring.items()}
    known = {key: keys.get(flag.name, key) for key, flag in writer.state.declaring.items()}
    moves = (move._replace(declare=tuple(known[key] for key in move.declare)) for move in record.moves)
    return record._replace(moves=tuple(moves))


def _gets_through(result: Replay, moves: int) -> bool:
    return len(moves_of(result.game)) >= moves


def _part_ways(one: Replay, other: Replay) -> bool:
    def told(result: Replay) -> tuple[object, ...]:
        game, s = result.game, result.game.state
        troubles = {(game.at, trouble.kind) for trouble in game.troubles}
        ending = (result.ending, result.points, result.scores) if result.played_out else result.ending
        takers = [game.values[taker] for taker in s.takers]
        piles = [game.values[one] for one in s.taken if "seizes" in game.system.flow.asked_at]
        views = [view_of(game, seat) for seat in s.seats if game.system.flow.has_secrets_of_its_own]
        return result.illegal is None, troubles, takers, ending, piles, views, game.values[s.adjutant]

    if one.illegal is not None and other.illegal is not None:
        return False
    games = (game for game in (one.game, other.game) if game.system.flow.is_contracted(game.at))
    calm = ((game.state, game.values) for game in games if not game.troubles)
    contracts = {(values[s.napoleon], values[s.bid], values[s.trump]) for s, values in calm}
    return told(one) != told(other) or len(contracts) > 1
