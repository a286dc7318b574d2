"""What a seat should see. Secrets are worked out here from the moves, not by the product's expressions."""

from itertools import chain

from yoromeki import cards
from yoromeki.flow.phases.exchange import DISCARD
from yoromeki.flow.phases.trick_invariants import PLAY
from yoromeki.flow.transitions import OVER
from yoromeki.model.vocabulary import PhaseName
from yoromeki.runtime import records

TRUMPS = [*"SHDC", "NT"]


class Sight:
    """It knows by name each shipped rule that shows or hides something."""

    def __init__(self, game, seat):
        self.game, self.seat, self.state, self.value = game, seat, game.state, game.values
        system, self.players = game.system, game.state.shape.players
        rules = chain.from_iterable(system.model.answering.values())
        self.rules = {rule.name for rule in rules if system.lowerer.rules.active(rule).low}
        self.moves = [move.to_json() for move in records.moves_of(game)]
        self.plays = [move for move in self.moves if "play" in move]
        self.trick = self.plays[len(self.plays) - len(self.plays) % self.players :]
        self.said = {move["say"]: move["value"] for move in self.moves if "say" in move}
        self.called = next((move["call"] for move in self.moves if "call" in move), None)
        self.in_play = game.at == PLAY or bool(self.plays)
        self.discarding = game.at == DISCARD or any("discard" in move for move in self.moves)
        self.picked_up = self.discarding and seat == self.value[self.state.napoleon]
        self.discarded_points = cards.codes(
            self.value[self.state.discards] & self.state.shape.point_cards.value
        )

    @property
    def sees_kitty(self):
        opening = [move for move in self.moves if "say" not in move][: self.players]
        all_passed = sum("pass" in move for move in opening) == self.players
        return (
            self.picked_up
            or ("open_kitty" in self.rules and self.discarding)
            or ("second_auction" in self.rules and all_passed)
        )

    @property
    def shown(self):
        return self.discarded_points if "open_point_discards" in self.rules and self.in_play else []

    @property
    def hidden(self):
        """Other rules may have a say in which suit is led, so only that is left to the product."""
        if "face_down_discards" not in self.rules or not self.trick:
            return []
        before = self.game.answering("play")[-len(self.trick) :]
        flow = self.game.system.flow
        (led,) = flow.ask("suit_led", flow.scope(PLAY)).answer
        return [
            move["play"]
            for move, position in zip(self.trick, before, strict=True)
            if move["seat"] != self.seat and TRUMPS[position.of(led)] not in ("NT", move["play"][0])
        ]

    @property
    def knows_adjutant(self):
        seen = cards.codes(self.value[self.state.dealt[self.seat]])
        seen += cards.codes(self.value[self.state.kitty]) if self.sees_kitty else []
        seen += [*self.shown, *(move["play"] for move in self.plays if move["play"] not in self.hidden)]
        declared = [name for move in self.plays for name in [move.get("declare")] if name]
        return (
            self.called in seen
            or PhaseName.CALL not in self.state.shape.phases
            or self.game.at == OVER
            or any("adjutant_betrayal" in names for names in declared)
            or bool(self.said.get("no_friend"))
            or self.said.get("named_friend") is not None
            or (bool(self.said.get("first_trick_friend")) and len(self.plays) >= self.players)
        )

    def view(self):
        """All of it but whose turn it is, and for what."""
        state, value, hidden, known = self.state, self.value, self.hidden, self.knows_adjutant

        def seat_or_none(variable):
            return None if value[variable] < 0 else value[variable]

        def masked(move):
            if "discard" in move and not self.picked_up:
                return move | {"discard": self.shown}
            return move | {"play": "?"} if move.get("play") in hidden else move

        is_told = "discarded_points_told" in self.rules and self.in_play
        return {
            "seat": self.seat,
            "hand": cards.codes(value[state.hands[self.seat]]),
            "hand_sizes": [value[hand].bit_count() for hand in state.hands],
            "kitty": cards.codes(value[state.kitty]) if self.sees_kitty else None,
            "discards": cards.codes(value[state.discards]) if self.picked_up else None,
            "discards_shown": self.shown,
            "discards_told": len(self.discarded_points) if is_told else None,
            "napoleon": seat_or_none(state.napoleon),
            "bid": value[state.bid],
            "trump": TRUMPS[value[state.trump]],
            "called": self.called,
            "adjutant_known": known,
            "adjutant": seat_or_none(state.adjutant) if known else None,
            "trick": value[state.trick_number],
            "leader": value[state.leader] if self.game.at == PLAY else None,
            "table": [masked(move)["play"] for move in self.trick],
            "named_suit": [*"SHDC", None][value[state.named_suit]],
            "takers": [value[taker] for taker in state.takers[: value[state.trick_number] - 1]],
            "points_taken": [value[points] for points in state.points_taken],
            "said": [move for move in self.moves if "say" in move],
            "moves": [*map(masked, self.moves)],
        }
