"""Holds `answer` against the truth, on requests taken from real games."""

import re
from collections import defaultdict

from semantics.fields import MOMENTS, declarations, field, other_points
from semantics.game import CardMove, End, Game, Turn
from semantics.position import Bid, Play
from semantics.questions import possible_bids
from semantics.records import move_to_json, record_of, replay
from semantics.scope import Scope
from semantics.troubles import TroubleError

OUTCOMES = {"napoleon_wins": "napoleon", "allies_win": "allies", "draw": "draw", "redeal": "redeal"}
GAMES_A_FILE = 40


def judge_replies(rules, truth, rng, tally):
    # Most games end in a redeal or in a result, and a sample would miss the rest.
    kinds, needs = {}, defaultdict(list)
    for played in rng.sample(truth.games, len(truth.games)):
        kinds.setdefault((played.troubles, len(played.moves), len(played.end.at.bids)), []).append(played)
    in_turn = [some[index] for index in range(GAMES_A_FILE) for some in kinds.values() if index < len(some)]
    for played in in_turn[:GAMES_A_FILE]:
        yield from _judge_games(rules, truth.house, played, rng, tally)
        for request, expected, scope in _positions(truth.house, played, rng):
            yield from _judge_position(rules, request, expected, scope, needs[request["ask"]], tally)


# Whole games


def _judge_games(rules, house, played, rng, tally):
    """The game itself, and a start of it followed by a move that may be illegal."""
    records = [record_of(played.end.at, played.moves)]
    if played.turns:
        turn = rng.randrange(len(played.turns))
        records.append(
            record_of(played.end.at, [*played.moves[:turn], _any_move(house, played.turns[turn], rng)])
        )
    for record in records:
        discards = [card for move in record["moves"] for card in move.get("discard", ())]
        if 0 < len({*discards}) < len(record["kitty"]):
            continue  # a record holds all the discards or none
        state, illegal = replay(Game(house), record)
        reply = rules.answer({"ask": "game", "game": record})
        tally["game"] += 1
        if isinstance(state, End) and state.troubles:
            expected = sorted({one.kind for one in state.troubles})
            is_right = reply.get("kind") in expected
        else:
            expected = _result(state) if illegal is None else {"illegal": illegal}
            is_right = reply == expected
        if not is_right:
            yield "wrong game", f"{reply} for {expected}: {record}"


def _any_move(house, turn, rng):
    move = rng.choice(list(turn.moves))
    if isinstance(move, Bid):
        return rng.choice(possible_bids(house, turn.seat))
    if not isinstance(move, CardMove | Play):
        return move
    if isinstance(move, Play) and house.declarations and rng.random() < 0.5:
        return move._replace(declared=move.declared ^ {rng.choice(house.declarations)})
    card = rng.choice(sorted(house.deck if turn.due == "call" else turn.at.hand(turn.seat)))
    return Play(turn.seat, card) if isinstance(move, Play) else move._replace(card=card)


def _result(state):
    if isinstance(state, Turn):
        return {"outcome": "unfinished"}
    if state.outcome == "redeal":
        return {"outcome": "redeal"}
    return {
        "outcome": OUTCOMES[state.outcome],
        "points": state.points,
        "scores": state.scores and list(state.scores),
    }


# Single positions


def _positions(house, played, rng):
    """Requests with the protocol's basic fields, each with the right reply and the scope that it is about."""
    for turn in _one_of(rng, [turn for turn in played.turns if turn.due == "bid"]):
        move = rng.choice([*turn.moves, rng.choice(possible_bids(house, turn.seat))])
        bids = [move_to_json(bid) for bid, _ in turn.at.auction]
        request = {
            "ask": "bid",
            "bids": bids,
            "hand": sorted(turn.at.hand(turn.seat)),
            "move": move_to_json(move),
        }
        yield request, {"allowed": move in turn.moves}, Scope(house, turn.at, player=turn.seat)
    for turn in _one_of(rng, [turn for turn in played.turns if turn.due == "play"]):
        request = _about_a_trick("legal", "table", turn.at) | {"hand": sorted(turn.at.hand(turn.seat))}
        yield (
            request,
            {"legal": sorted({move.card for move in turn.moves})},
            Scope(house, turn.at, player=turn.seat),
        )
    for trick in _one_of(rng, played.end.at.tricks):
        winner = [play.seat for play in trick.end.table].index(trick.taker)
        yield _about_a_trick("winner", "cards", trick.end), {"winner": winner}, Scope(house, trick.end)
    if not played.troubles and played.end.outcome != "redeal":
        end, at = played.end, played.end.at
        basic = {"bid": at.contract.number, "points": end.points} | other_points(house, end)
        yield {"ask": "outcome"} | basic, {"outcome": OUTCOMES[end.outcome]}, Scope(house, at)
        basic |= {"napoleon": at.contract.seat, "adjutant": at.adjutant}
        yield {"ask": "score"} | basic, {"scores": _result(end)["scores"]}, Scope(house, at)


def _one_of(rng, items):
    return rng.sample(items, min(len(items), 1))


def _about_a_trick(ask, field, at):
    return {
        "ask": ask,
        "trump": at.contract.trump or "NT",
        "trick": len(at.tricks) + 1,
        field: [play.card for play in at.table],
        "named_suit": at.named_suit,
    }


def _judge_position(rules, request, expected, scope, needs, tally):
    """Each reply is right, or names a field, which is then supplied in this request and the later ones."""
    request = request | declarations(scope.at)
    while True:
        try:
            request |= {name: field(name, scope) for name in needs if name not in request}
        except KeyError as error:
            yield "wrong field", f"{error} is not in docs/formats.md"
            return
        except TroubleError:
            return  # a count of a rule that is not in force
        reply = rules.answer(request)
        needed = re.search(r"the field `(\w+)` is needed", reply.get("error", ""))
        if not needed or needed[1] in request:
            break
        needs += ["hands", "kitty"] if needed[1] == "hands" else [needed[1]]
    tally[request["ask"]] += 1
    tally["with a field of the past"] += any(name.endswith((*MOMENTS,)) for name in request)
    if {name: sorted(value) if name == "legal" else value for name, value in reply.items()} != expected:
        yield f"wrong {request['ask']}", f"{reply} for {expected}: {request}"
