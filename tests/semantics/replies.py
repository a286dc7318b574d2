"""Holds `answer` against the truth, on requests taken from real games."""

import re
from collections import defaultdict

from semantics.fields import MOMENTS, declarations, field, other_points
from semantics.game import CardMove, End, Game, Turn
from semantics.position import SUITS, Bid, Play, Say
from semantics.questions import possible_bids, possible_sayings
from semantics.records import move_to_json, record_of, replay
from semantics.scope import Scope
from semantics.troubles import TroubleError
from semantics.views import view

OUTCOMES = {"napoleon_wins": "napoleon", "allies_win": "allies", "draw": "draw", "redeal": "redeal"}
GAMES_A_FILE = 40


def judge_replies(rules, truth, rng, tally):
    # Most games end in a redeal or in a result, and a sample would miss the rest.
    kinds, needs = {}, defaultdict(list)
    for played in rng.sample(truth.games, len(truth.games)):
        kinds.setdefault((played.troubles, len(played.moves), len(played.end.at.bids)), []).append(played)
    in_turn = [some[index] for index in range(GAMES_A_FILE) for some in kinds.values() if index < len(some)]
    for played in in_turn[:GAMES_A_FILE]:
        yield from judge_game(rules, truth.house, played, rng, tally, needs)


def judge_game(rules, house, played, rng, tally, needs):
    """`needs` gathers the fields that each kind of request has been found to need."""
    yield from _judge_games(rules, house, played, rng, tally)
    yield from _judge_views(rules, house, played, rng, tally)
    for request, expected, scope in _positions(house, played, rng):
        yield from _judge_position(rules, request, expected, scope, needs[request["ask"]], tally)


# Whole games


def _judge_games(rules, house, played, rng, tally):
    """The game itself, and a start of it followed by a move that may be illegal."""
    ends = [(record_of(played.end.at, played.moves), played.end, None)]
    for index in _one_of_each_kind(rng, played):
        turn = played.turns[index]
        move = _any_move(house, turn, rng)
        record = record_of(turn.at, [*played.moves[:index], move])
        ends.append(
            (record, turn.moves[move](), None)
            if move in turn.moves
            else (record, turn, len(record["moves"]) - 1)
        )
    for record, state, illegal in ends:
        if _is_in_mid_discard(record):
            continue
        if state.at.broken:  # the game goes on past it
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


def _one_of_each_kind(rng, played):
    """Of the turns, by their place in the game."""
    kinds = defaultdict(list)
    for index, move in enumerate(played.moves):
        kinds[move.choice if isinstance(move, Say) else played.turns[index].due].append(index)
    return [rng.choice(some) for some in kinds.values()]


def _is_in_mid_discard(record):
    """A record holds all the discards or none."""
    discards = {card for move in record["moves"] for card in move.get("discard", ())}
    return 0 < len(discards) < len(record["kitty"])


def _judge_views(rules, house, played, rng, tally):
    moments = [(index, played.turns[index]) for index in _one_of_each_kind(rng, played)]
    for index, state in moments + [(None, played.end)] * (not played.troubles):
        record, seat = record_of(state.at, played.moves[:index]), rng.choice(house.seats)
        if not _is_in_mid_discard(record):
            seen = rules.answer({"ask": "game", "game": record, "viewer": seat}).get("view", {})
            seen |= {
                name: sorted(seen[name]) for name in ("kitty", "discards", "discards_shown") if seen.get(name)
            }
            tally["view"] += 1
            if seen != (expected := view(house, state, seat)):
                yield "wrong view", f"{seen} for {expected}: seat {seat} in {record}"


def _any_move(house, turn, rng):
    move = rng.choice(list(turn.moves))
    if isinstance(move, Say):
        sayings = possible_sayings(house, turn.at, turn.seat, move.choice)
        return rng.choice(sayings[:6] if rng.random() < 0.5 else sayings)
    if isinstance(move, Play) and move.named_suit and rng.random() < 0.5:
        return move._replace(named_suit=rng.choice(SUITS))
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
