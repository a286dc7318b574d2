"""Test vectors: requests that z3 picks from real games, each with the right reply."""

from collections.abc import Iterable, Iterator
from itertools import chain

from yoromeki.aside import side_by_side
from yoromeki.core.program import Core
from yoromeki.generate.vectors.cases import Case, Cases
from yoromeki.generate.vectors.games import Games
from yoromeki.generate.vectors.kit import VECTORS_FILE, author_files, vector_lines
from yoromeki.generate.vectors.replies import Replies
from yoromeki.generate.vectors.requests import request_id
from yoromeki.generate.vectors.search import Search
from yoromeki.generate.vectors.tricks import Tricks
from yoromeki.play.adapter import Json

__all__ = ["vector_files", "vector_lines", "vector_parts", "vectors"]

_ORDER = ("winner", "legal", "bid", "outcome", "score", "game")


def vectors(core: Core, language: str) -> list[Json]:
    """Where rules that are not proved fail, `expect` is the adapter's error."""
    found: dict[str, Json] = {}
    with side_by_side(*vector_parts(core, language)) as made:
        for vector in made:
            found.setdefault(vector["id"], vector)
    return sorted(found.values(), key=lambda vector: _ORDER.index(vector["ask"]))


def vector_parts(core: Core, language: str) -> list[Iterator[Json]]:
    """Each is lazy, and comes out the same whether or not the other was made. A request may be in both."""
    return [_answered(core, cases, language) for cases in case_parts(core)]


def case_parts(core: Core) -> list[Iterator[Case]]:
    return [_trick_cases(core), _game_cases(core)]


def _trick_cases(core: Core) -> Iterator[Case]:
    if (search := Search(core)).trumps:
        tricks = Tricks(Cases(search))
        yield from chain(tricks.legal_cards(), tricks.winners())


def _game_cases(core: Core) -> Iterator[Case]:
    cases = Cases(search := Search(core))
    for topic in (search.topics.legal, search.topics.winner) if search.trumps else ():
        cases.sought.update(topic.slips.values())
    games = Games(cases)
    yield from chain(games.whole(), games.bids(), games.results(), games.each_rule())


def _answered(core: Core, cases: Iterable[Case], language: str) -> Iterator[Json]:
    replies, seen = Replies(core), set()
    for request, why, _, known in cases:
        if (name := request_id(request)) not in seen:
            seen.add(name)
            yield {"id": name, **request, **replies.about(request, known), "why": why.say(language)}


def vector_files(core: Core, language: str) -> dict[str, str]:
    """A text without `files.MARK` becomes the author's own, and must be written only where it is absent."""
    return {VECTORS_FILE: vector_lines(vectors(core, language)), **author_files(language)}
