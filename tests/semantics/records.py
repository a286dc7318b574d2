"""Games as JSON records, both ways."""

from semantics.game import CardMove, Chosen, End
from semantics.position import Bid, Play, Say


def _value_to_json(value):
    if isinstance(value, Bid):
        return {"bid": value.number, "trump": value.trump or "NT"}
    return min(value) if isinstance(value, frozenset) else value


def _saying_in(said, model):
    choice, value = model.names["declaration"][said["say"]], said["value"]
    kind = model.announcements[choice].kind
    if kind == "contract" and value:
        value = Bid(said["seat"], value["bid"], None if value["trump"] == "NT" else value["trump"])
    elif kind != "player":
        value = (frozenset([value]) if kind == "cards" else value) if value else None
    return Say(said.get("seat"), choice, value)


def move_to_json(move):
    if isinstance(move, Say):
        seat = {} if move.seat is None else {"seat": move.seat}
        return seat | {"say": move.choice.name, "value": _value_to_json(move.value)}
    if isinstance(move, Chosen):
        return {"chosen": move.seat}
    if isinstance(move, CardMove):
        said = {move.verb: [move.card] if move.verb == "discard" else move.card}
    elif isinstance(move, Play):
        extras = {"named_suit": move.named_suit, "declare": sorted(key.name for key in move.declared)}
        said = {"play": move.card} | {name: value for name, value in extras.items() if value}
    elif move.number:
        said = {"bid": move.number, "trump": move.trump or "NT"}
    else:
        said = {"pass" if move.is_pass else "volunteer": True}
    return {"seat": move.seat} | said


def record_of(at, moves):
    written = []
    for move in map(move_to_json, moves):
        if "discard" in move and written and "discard" in written[-1]:
            written[-1]["discard"] += move["discard"]
        else:
            written.append(move)
    version = 2 if any("say" in move for move in written) else 1
    return {"format": version, "hands": [*map(sorted, at.dealt)], "kitty": sorted(at.kitty), "moves": written}


def _moves_in(said, model):
    seat = said.get("seat")
    if "chosen" in said:
        return [Chosen(said["chosen"])]
    if "say" in said:
        return [_saying_in(said, model)]
    if "call" in said:
        return [CardMove("call", seat, said["call"])]
    if "discard" in said:
        return [CardMove("discard", seat, card) for card in said["discard"]]
    if "play" in said:
        names = said.get("declare", [])
        names = [names] if isinstance(names, str) else names
        declared = frozenset(model.names["declaration"].get(name, name) for name in names)
        return [Play(seat, said["play"], said.get("named_suit"), declared)]
    trump = said.get("trump", "NT")
    return [Bid(seat, said.get("bid", 0), None if trump == "NT" else trump, "pass" in said)]


def replay(game, record):
    """Where the record leads, and the number of its first move that cannot be made, if there is one."""
    state = game.deal(tuple(map(frozenset, record["hands"])), frozenset(record.get("kitty", ())))
    for number, said in enumerate(record["moves"]):
        for move in _moves_in(said, game.house.model):
            if isinstance(state, End) or move not in state.moves:
                return state, number
            state = state.moves[move]()
    return state, None
