"""Test vectors: requests that z3 picks from real games, each with the right reply."""

from collections.abc import Iterable, Iterator
from itertools import chain

from yoromeki.flow.flow import SEEING
from yoromeki.flow.queries import BEFORE_PLAY
from yoromeki.flow.system import System
from yoromeki.flow.transitions import AT
from yoromeki.ir import compiler
from yoromeki.protocol.adapter import Adapter, Json
from yoromeki.protocol.deciding import rules_behind
from yoromeki.protocol.requests import request_id
from yoromeki.runtime.game import Game
from yoromeki.vectors.cases import Case, Cases
from yoromeki.vectors.games import Games
from yoromeki.vectors.harness import VECTOR_FILES, author_files, vector_lines
from yoromeki.vectors.scout import Scout
from yoromeki.vectors.tricks import Tricks

__all__ = ["vector_files", "vector_lines", "vector_parts", "vectors"]

_ORDER = ("winner", "legal", "bid", "outcome", "score", "game", *BEFORE_PLAY)


def vectors(
    system: System, language: str, made: Iterable[Json] | None = None, *, all_kinds: bool = False
) -> list[Json]:
    """`made` is the items of `vector_parts`. Where unproved rules fail, `expect` is the adapter's error."""
    found: dict[str, Json] = {}
    for vector in chain(*vector_parts(system, language)) if made is None else made:
        if all_kinds or not _is_newer(system, vector):
            found.setdefault(vector["id"], vector)
    return sorted(found.values(), key=lambda vector: _ORDER.index(vector["ask"]))


def _is_newer(system: System, vector: Json) -> bool:
    """A test file of the first release would fail on it. A house of that release may ask `partner_known`."""
    has_views = any(name in system.flow.asked_at for name in SEEING if name != "partner_known")
    return vector["ask"] in BEFORE_PLAY or ("viewer" in vector and not has_views)


def vector_parts(system: System, language: str) -> list[Iterator[Json]]:
    """Each is lazy, and comes out the same whether or not the other was made. A request may be in both."""
    return [_answered(system, cases, language) for cases in case_parts(system)]


def case_parts(system: System) -> list[Iterator[Case]]:
    return [_trick_cases(system), _game_cases(system)]


def _trick_cases(system: System) -> Iterator[Case]:
    if (scout := Scout(system)).trumps:
        tricks = Tricks(Cases(scout))
        yield from chain(tricks.legal_cards(), tricks.winners())


def _game_cases(system: System) -> Iterator[Case]:
    cases = Cases(scout := Scout(system))
    for topic in (scout.topics.legal, scout.topics.winner) if scout.trumps else ():
        cases.sought.update(topic.mutations.values())
    games = Games(cases)
    yield from chain(games.whole(), games.lopsided_deals(), games.bids(), games.choices())
    yield from chain(games.histories(), games.results(), games.each_rule())


def _answered(system: System, cases: Iterable[Case], language: str) -> Iterator[Json]:
    adapter, seen = Adapter(system), set()
    calm = {at: compiler.value_of(step.calm) for at, step in system.transitions.items()}

    def is_calm(game: Game) -> bool:
        """The search's games look for no trouble, and rules that are not proved may have some."""
        due = [] if game.stopped else [{one: one.low for one in game.transition.said} | game.values]
        return all(calm[system.flow.locations[values[AT]]].run(values) for values in game.trail + due)

    for request, why, _, known in cases:
        if (name := request_id(request)) not in seen:
            seen.add(name)
            resolved = known if known and is_calm(known.game) else adapter.resolve(request)
            assert resolved
            rules = rules_behind(system, resolved, is_viewed="viewer" in request)
            answered = {"expect": adapter.reply(request, resolved), "rules": rules}
            yield {"id": name, **request, **answered, "why": why.say(language)}


def vector_files(system: System, language: str, made: Iterable[Json]) -> dict[str, str]:
    """A text without `files.MARK` becomes the author's own, and must be written only where it is absent."""
    every = vectors(system, language, made, all_kinds=True)
    parts = ([one for one in every if _is_newer(system, one) == is_newer] for is_newer in (False, True))
    return dict(zip(VECTOR_FILES, map(vector_lines, parts), strict=True)) | author_files(language)
