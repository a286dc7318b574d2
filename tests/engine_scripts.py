"""Random scripts for the engines, with what the interpreter makes of them."""

import copy
import json
from itertools import cycle, product

from engine_views import TRUMPS, Sight, sides
from yoromeki import cards
from yoromeki.conformance.sampling import Sampler
from yoromeki.flow.flow import KINDS
from yoromeki.flow.moves import Move, spelt_codes
from yoromeki.flow.phases.call import CALL
from yoromeki.flow.phases.opening import BID
from yoromeki.flow.phases.trick_invariants import PLAY
from yoromeki.flow.phases.volunteering import CHOOSE
from yoromeki.flow.queries import BEFORE_PLAY
from yoromeki.flow.transitions import OVER
from yoromeki.model.vocabulary import NOBODY, PhaseName, Speaker
from yoromeki.protocol.adapter import Adapter
from yoromeki.runtime import records
from yoromeki.runtime.game import Table
from yoromeki.runtime.replay import Replay, attempt

ODDITIES = [
    None,
    True,
    False,
    -1,
    0,
    2.0,
    1.5,
    99,
    10**12,
    "",
    "JK3",
    "♥Ｑ",
    " ハートのq",
    "constructor",
    "３",
    "−1",
    "Ｗinner",
    [],
    [[]],
    {},
]


def in_order(moves):
    return sorted(moves, key=lambda move: json.dumps(move, sort_keys=True))


def due(game):
    return game.transition.moves.kinds[0].name


def is_chance(game):
    said = game.system.flow.announced_at(game.at)
    return game.at == CHOOSE or bool(said and said.announcement.speaker is Speaker.TABLE)


def comparable(reply):
    """An error's wording may differ."""
    return {**reply, "error": True} if isinstance(reply.get("error"), str) else reply


class Author:
    def __init__(self, system, rng):
        self.system, self.state, self.rng = system, system.state, rng
        self.adapter, self.sampler = Adapter(system), Sampler(system, rng)
        self.table = Table(system, lambda check: False)
        self.deck = cards.codes(self.state.shape.deck.value)
        self.players = self.state.shape.players

    def script(self, engine, games, positions):
        """The engine only deals, since the interpreter has no shuffle."""
        seeds = [self.rng.randrange(2**32) for _ in range(games)]
        deals = (engine.Game.from_seed(seed).to_record() for seed in seeds)
        played = [*map(self._play, deals, cycle([*self.state.said.values()] or [None]))]
        requests = [
            self._position(ask)
            for ask in self.system.queries.questions
            for _ in range(positions // (1 + 2 * (ask in BEFORE_PLAY)))
        ]
        tricks_and_hands = [one for one in requests if one["ask"] in ("winner", "legal")]
        requests += [self._crowded(one) for one in tricks_and_hands for _ in range(2)]
        requests += [self._bid() for _ in range(positions // 3)]
        for _, outcome in played:
            record = outcome["record"]
            requests += [{"ask": "game", "game": one} for one in (record, self._spoilt_record(record))]
            requests += [self._viewing(record)]
            requests += self._spoilt_sayings(record)
        requests += [self.spoilt(request) for request in requests[::2]]
        requests = [
            {**one, "id": index} if isinstance(one, dict) else one for index, one in enumerate(requests)
        ]
        games = [{"seed": seed, "moves": moves} for seed, (moves, _) in zip(seeds, played, strict=True)]
        expected = {
            "replies": [*map(self.adapter.answer, requests)],
            "games": [outcome for _, outcome in played],
        }
        return {"requests": requests, "games": games}, expected

    def _position(self, ask):
        """Any position at all, reachable or not. Half of them crowd the special cards together."""
        rng, special = self.rng, self.rng.random() < 0.5
        suit = rng.choice("SHDC")
        deck = sorted(
            self.deck,
            key=lambda card: (
                rng.random() * (0.15 if special and (card[0] in suit + "J" or card[1] in "JQA") else 1)
            ),
        )
        size = self.players if ask == "winner" else rng.randrange(self.players)
        request = {"ask": ask, "cards" if ask == "winner" else "table": deck[:size]}
        if ask == "deal":
            return {"ask": ask, **self._dealt(deck)}
        request["hand"] = deck[size : size + rng.choice([1, 2, 3, 10])]
        for one in self.system.queries[ask].inputs:
            if one.field not in request:
                request[one.field] = self._value(one, deck)
        return request

    def _dealt(self, deck):
        size = self.state.shape.hand_size
        hands = [deck[seat * size : (seat + 1) * size] for seat in range(self.players)]
        return {"hands": hands, "kitty": deck[self.players * size :]}

    def _crowded(self, request):
        """With the cards that these rules single out."""
        shown = {
            field: value for field, value in request.items() if request["ask"] == "legal" or field != "hand"
        }
        return self.sampler.with_other_cards(shown) | {"named_suit": self.rng.choice("SHDC")}

    def _value(self, one, deck):
        rng = self.rng
        if one.form == "declared":
            return [{"seat": rng.randrange(self.players), "declare": one.name}] * rng.randrange(2)
        if one.form == "said":
            return self._sayings()
        if one.form in ("number", "seat"):
            return rng.choice([*one.bounds, *[rng.randint(*one.bounds)] * 3, *[None] * (one.form == "seat")])
        some = {"suit": TRUMPS, "truth": [True, False], "card": [*deck[:12], None]}
        return rng.choice(some[one.form]) if one.form in some else rng.sample(deck, rng.randrange(20))

    def _saying(self, said, seat, code):
        seat = NOBODY if said.announcement.speaker is Speaker.TABLE else seat
        return Move(KINDS["say"], seat, code, announcement=said.announcement)

    def _sayings(self):
        rng = self.rng
        spoken = [said for said in self.state.said.values() for _ in said.codes if rng.random() < 0.5]
        codes = ((said, rng.choice(spelt_codes(said)[: rng.choice([4, None])])) for said in spoken)
        return [self._saying(said, rng.randrange(self.players), code).to_json() for said, code in codes]

    def _viewing(self, record):
        part = record["moves"][: self.rng.randint(0, len(record["moves"]))]
        return {"ask": "game", "game": record | {"moves": part}, "viewer": self.rng.randrange(self.players)}

    def _spoilt_sayings(self, record):
        moves = record["moves"]
        for index in (index for index, move in enumerate(moves) if "say" in move):
            others = [one["value"] for one in self._sayings()]
            for wrong in (self.spoilt(moves[index]), *(moves[index] | {"value": one} for one in others[:2])):
                yield {"ask": "game", "game": record | {"moves": [*moves[:index], wrong]}}

    def _offer(self, seat):
        if self.rng.random() < 0.5:
            return {"seat": seat, "pass": True}
        if PhaseName.AUCTION not in self.state.shape.phases:
            return {"seat": seat, "volunteer": True}
        return {"seat": seat, "bid": self.rng.randint(7, 21), "trump": self.rng.choice(TRUMPS)}

    def _bid(self):
        rng, size = self.rng, self.state.shape.hand_size
        bids = [self._offer(turn % self.players) for turn in range(rng.randrange(self.players + 2))]
        deck = rng.choice([self.deck, rng.sample(self.deck, len(self.deck))])
        move = {field: value for field, value in self._offer(0).items() if field != "seat"}
        request = {"ask": "bid", "bids": bids, "hand": deck[:size], "move": move}
        if self.state.said:
            request["said"] = self._sayings()
        return request | (self._dealt(deck) if rng.random() < 0.3 else {})

    def _spoilt_record(self, record):
        moves = record["moves"][: self.rng.randint(0, len(record["moves"]))]
        return record | {"moves": [*moves, *record["moves"][len(moves) + self.rng.randrange(2) :][:1]]}

    def spoilt(self, value):
        """With one part, somewhere inside it, dropped, doubled, respelt or replaced."""
        rng = self.rng
        if not isinstance(value, dict | list) or not value or rng.random() < 0.05:
            return rng.choice(ODDITIES)
        value = copy.copy(value)
        place = rng.choice([*value] if isinstance(value, dict) else range(len(value)))
        if (chance := rng.random()) < 0.2:
            del value[place]
        elif chance < 0.35 and isinstance(value, list):
            value.append(value[place])
        elif chance < 0.35 and place != "id":
            value[place.upper()] = value.pop(place) if chance < 0.3 else rng.choice([value[place], "other"])
        else:
            value[place] = self.spoilt(value[place])
        return value

    def _candidates(self, game):
        seat, state = game.turn, self.state
        if game.at == CHOOSE:
            return [Move(KINDS["chosen"], one) for one in state.seats]
        if said := self.system.flow.announced_at(game.at):
            return [self._saying(said, seat, code) for code in spelt_codes(said)]
        if game.at == BID:
            offers = product(range(1, state.offer.high + 1), range(len(TRUMPS)))
            bids = [Move(KINDS["bid"], seat, *offer) for offer in offers]
            return [
                Move(KINDS["pass"], seat),
                *(bids if due(game) == "bid" else [Move(KINDS["volunteer"], seat)]),
            ]
        held = state.shape.deck.value if game.at == CALL else game.values[state.hands[seat]]
        moves = [Move(KINDS[due(game)], seat, cards=(card,)) for card in cards.each_card(held)]
        for key in state.declaring if game.at == PLAY else ():
            moves += [move._replace(declare=(*move.declare, key)) for move in moves]
        return moves

    def _legal(self, game, candidates):
        def allows(move):
            return game.allows(*game.transition.moves.spelling(move))

        legal = []
        for move in candidates:
            if allows(move):
                legal.append(move)
            elif game.at == PLAY and not game.values[self.state.position]:
                legal += filter(allows, (move._replace(suit=suit) for suit in range(4)))
        return legal

    def _likely(self, game, legal, shy, favourite):
        """A `shy` table passes once all round, where that turns up the kitty.

        One choice may rule out the next, so those before the `favourite` are declined.
        """
        if said := self.system.flow.announced_at(game.at):
            order = [*self.state.said.values()]
            if order.index(said) <= order.index(favourite):
                return [move for move in legal if bool(move.points) == (said is favourite)] or legal
        notable = [move for move in legal if move.declare or move.kind.name == "pass"]
        notable += [move for move in legal if move.announcement and not move.points]
        notable += [move for move in legal if move.suit != cards.NO_SUIT and game.at == PLAY]
        is_shy = shy and game.at == BID and game.values[self.state.passes] < self.players
        if notable and (is_shy or self.rng.random() < 0.5):
            return notable
        return legal[:12] if game.at == BID else legal

    def _named_otherwise(self, move, legal):
        if not any(one.cards and one.cards == move.cards and one.suit != cards.NO_SUIT for one in legal):
            return []
        return [move._replace(suit=suit) for suit in range(4)]

    def _play(self, record, favourite):
        rng, game = self.rng, self.table.deal(*records.read_deal(record, self.system))
        moves, turns, shy = [], [], "kitty_shown" in self.system.flow.asked_at and rng.random() < 0.5
        while game.at != OVER:
            candidates = self._candidates(game)
            legal = self._legal(game, candidates)
            move = rng.choice(self._likely(game, legal, shy, favourite))
            if move.announcement:
                wrong = [one for one in candidates if one not in legal]
                wrong += [] if move.is_chance else [move._replace(seat=move.seat + 1)]
                move = rng.choice(wrong) if wrong and rng.random() < 0.4 else move
            elif rng.random() < 0.25:
                astray = [
                    move._replace(seat=move.seat + 1),
                    move._replace(
                        cards=(1 << 12,) * len(move.cards),
                        suit=move.suit if game.at == BID else cards.NO_SUIT,
                    ),
                ]
                move = rng.choice(astray if rng.random() < 0.2 else candidates)
                move = rng.choice([move, *self._named_otherwise(move, legal)])
            waiting = {"turn": None if is_chance(game) else game.turn, "due": due(game)}
            listed, sight = in_order(one.to_json() for one in legal), Sight(game, len(moves) % self.players)
            view = waiting | sight.view() | {"legal_moves": listed * (waiting["turn"] == sight.seat)}
            turn = waiting | {"winning": sight.winning, "legal": listed, "refused": None, "view": view}
            if move in legal:
                game.make(*game.transition.moves.spelling(move))
            else:
                turn["refused"] = sorted({rule.name for rule in attempt(game, move).rules})
            moves.append(move.to_json())
            turns.append(turn)
        record = records.record_of(game)
        end = Replay(record, game)
        result = end.reply | ({"sides": sides(game)} if end.played_out else {})
        return moves, {"turns": turns, "record": record.to_json(), "result": result, "left": []}
