"""What a program is tested on: the vectors, and then seeded random play."""

from collections.abc import Container, Iterable, Iterator
from itertools import islice
from random import Random

from yoromeki.conformance.faults import Fault, Reply
from yoromeki.conformance.program import Program
from yoromeki.conformance.replies import ASKS, Case, failure_of, is_skip, right_reply
from yoromeki.conformance.sampling import Sampler
from yoromeki.flow.queries import BEFORE_PLAY
from yoromeki.flow.system import System
from yoromeki.protocol.adapter import Adapter, Json
from yoromeki.protocol.requests import game_request, request_id
from yoromeki.runtime.game import Table
from yoromeki.runtime.random_play import random_game
from yoromeki.runtime.records import record_of
from yoromeki.runtime.replay import Replay
from yoromeki.vectors import vector_parts

DEFAULT_GAMES = 20

_AT_ONCE = 200  # the program answers these while the next are made
_CROWDED = {"winner": 10, "legal": 0.8}  # for each real position, on average
_PROBES = 2
_HANDS_ASKED = 0.3
_NOT_OF_THE_REQUEST = ("expect", "rules", "why")


def case_parts(system: System, games: int, seed: int) -> list[Iterator[Case]]:
    """Lazy, and independent of one another."""
    of_vectors = (map(_case_of_vector, part) for part in vector_parts(system, "en"))
    return [*of_vectors, _random_cases(system, games, seed)]


def put_cases(
    system: System, program: Program, made: Iterable[Case], asks: Container[str] = ASKS
) -> list[Case]:
    """Sends them as they are made, and waits for all the replies."""
    cases: dict[str, Case] = {}
    wanted = (case for case in made if case.request["ask"] in asks and "error" not in case.expect)
    fresh = (case.request for case in wanted if cases.setdefault(case.request["id"], case) is case)
    while some := list(islice(fresh, _AT_ONCE)):
        program.send([request for request in some if request["ask"] in ASKS])
    program.wait()
    for ask in BEFORE_PLAY:
        _put_if_known(program, [case for case in cases.values() if case.request["ask"] == ask])
    adapter = Adapter(system)
    return [_confirmed(case, program.replies.get(name), adapter) for name, case in cases.items()]


def _put_if_known(program: Program, cases: list[Case]) -> None:
    """A program may be older than this kind of request. If it fails on the first few, it has skipped all."""
    for case in cases[:_PROBES] if not program.timed_out else ():
        program.send([case.request])
        program.wait()
        reply, program.timed_out = program.replies.get(case.request["id"]), None
        if isinstance(reply, dict) and not is_skip(reply):
            failure = failure_of(case, reply)
            if not failure or failure.kind == "wrong":
                program.send([one.request for one in cases])
                return program.wait()
        elif isinstance(reply, Fault) and reply.kind == "timeout":
            break
    if not program.timed_out:
        program.replies |= {case.request["id"]: {"skip": True} for case in cases}
    return None


def with_id(request: Json) -> Json:
    return {"id": request_id(request)} | request


def _random_cases(system: System, games: int, seed: int) -> Iterator[Case]:
    adapter, rng, table = Adapter(system, watching=False), Random(seed), Table.unwatched(system)
    sampler = Sampler(system, rng)
    for _ in range(games):
        game = random_game(table, rng)
        positions = list(sampler.positions(game))
        repeats = (one for one in positions for _ in range(int(_CROWDED.get(one["ask"], 0) + rng.random())))
        crowded = [*map(sampler.crowded, repeats)]
        endings = (one for one in positions if one["ask"] in ("outcome", "score"))
        results = [other for one in endings for other in sampler.other_results(one)]
        # The whole game tests each hand, so few of them need asking about alone.
        requests = [one for one in positions if one["ask"] != "legal" or rng.random() < _HANDS_ASKED]
        record = record_of(game)
        requests += [*filter(None, crowded), *results, *sampler.bids(record), *sampler.games(record)]
        yield from (Case(with_id(request), right_reply(request, adapter)) for request in requests)
        yield Case(with_id(game_request(record)), Replay(record, game).reply)


def _confirmed(case: Case, reply: Reply | None, adapter: Adapter) -> Case:
    """Looking for troubles at each move would take most of a game's time, so it waits for a wrong reply."""
    is_played = case.request["ask"] in ("bid", "game")
    if not is_played or reply is None or is_skip(reply) or not failure_of(case, reply):
        return case
    return case._replace(expect=right_reply(case.request, adapter))


def _case_of_vector(vector: Json) -> Case:
    request = {field: value for field, value in vector.items() if field not in _NOT_OF_THE_REQUEST}
    expect = {field: value for field, value in vector["expect"].items() if field != "id"}
    return Case(request, expect, vector["rules"])
