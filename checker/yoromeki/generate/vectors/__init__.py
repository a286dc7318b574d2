"""Test vectors: requests that z3 picks from real games, each with the right reply."""

from collections.abc import Iterator
from itertools import chain

from yoromeki.core.program import Core
from yoromeki.generate.vectors.cases import Case, Cases
from yoromeki.generate.vectors.games import Games
from yoromeki.generate.vectors.kit import VECTORS_FILE, author_files, vector_lines
from yoromeki.generate.vectors.replies import Replies
from yoromeki.generate.vectors.requests import request_id
from yoromeki.generate.vectors.search import Search
from yoromeki.generate.vectors.tricks import Tricks
from yoromeki.play.adapter import Json

__all__ = ["each_vector", "vector_files", "vector_lines", "vectors"]

_ORDER = ("winner", "legal", "bid", "outcome", "score", "game")


def vectors(core: Core, language: str) -> list[Json]:
    """Where rules that are not proved fail, `expect` is the adapter's error."""
    return sorted(each_vector(core, language), key=lambda vector: _ORDER.index(vector["ask"]))


def each_vector(core: Core, language: str) -> Iterator[Json]:
    replies, seen = Replies(core), set()
    for request, why, _, known in each_case(core):
        if (name := request_id(request)) not in seen:
            seen.add(name)
            yield {"id": name, **request, **replies.about(request, known), "why": why.say(language)}


def each_case(core: Core) -> Iterator[Case]:
    """Two of them may have the same request."""
    search = Search(core)
    cases = Cases(search)
    if search.trumps:
        tricks = Tricks(cases)
        yield from chain(tricks.legal_cards(), tricks.winners())
    games = Games(cases)
    yield from chain(games.whole(), games.bids(), games.results(), games.each_rule())


def vector_files(core: Core, language: str) -> dict[str, str]:
    """A text without `files.MARK` becomes the author's own, and must be written only where it is absent."""
    return {VECTORS_FILE: vector_lines(vectors(core, language)), **author_files(language)}
