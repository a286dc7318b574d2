"""Test vectors: requests from real games, each with the right reply."""

from random import Random

from yoromeki.core.program import Core
from yoromeki.core.state import At
from yoromeki.generate.vectors.kit import VECTORS_FILE, author_files, vector_lines
from yoromeki.generate.vectors.requests import Requests, game_request, request_id
from yoromeki.messages import Text
from yoromeki.play.adapter import Adapter, Json
from yoromeki.play.deciding import deciding_rules
from yoromeki.play.game import Table
from yoromeki.play.random_play import random_game
from yoromeki.play.records import record_of

__all__ = ["vector_files", "vector_lines", "vectors"]

_GAMES = 25
_ASKS = {At.TRICK: ("winner",), At.PLAY: ("legal",), At.RESULT: ("outcome", "score")}


def vectors(core: Core, language: str) -> list[Json]:
    adapter, requests, rng = Adapter(core), Requests(core), Random(0)
    table = Table(core, lambda check: False)
    found: dict[str, Json] = {}
    for game in (random_game(table, rng) for _ in range(_GAMES)):
        asked = [requests.about(ask, at) for step, at in game.history for ask in _ASKS.get(step.at, ())]
        for request in (*asked, game_request(record_of(game))):
            found[request_id(request)] = request | {
                "expect": adapter.answer(request),
                "rules": deciding_rules(adapter, request),
                "why": Text("vectors.ordinary").say(language),
            }
    return [{"id": name} | vector for name, vector in found.items()]


def vector_files(core: Core, language: str) -> dict[str, str]:
    """A text without `files.MARK` becomes the author's own, and must be written only where it is absent."""
    return {VECTORS_FILE: vector_lines(vectors(core, language)), **author_files(language)}
