"""What a seat should see. Secrets are worked out here from the moves, not by the product's expressions."""

from itertools import chain, count

from yoromeki import cards
from yoromeki.flow.phases.exchange import DISCARD
from yoromeki.flow.phases.trick_invariants import PLAY
from yoromeki.flow.transitions import OVER
from yoromeki.ir import expr as x
from yoromeki.model.vocabulary import PhaseName
from yoromeki.runtime import records
from yoromeki.runtime.explanation import explain

TRUMPS = [*"SHDC", "NT"]


def sides(game):
    flow = game.system.flow
    scopes = (flow.scope(flow.asked_at["score"])._replace(player=x.number(seat)) for seat in game.state.seats)
    return [["napoleon", "allies", None][game.position.of(*flow.ask("side", one).answer)] for one in scopes]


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

    @property
    def winning(self):
        """As if the trick ended here. No rule set of the tests has two rules that would then disagree."""
        if self.game.at != PLAY:
            return None
        (card,) = map(self.game.position.of, self.game.system.flow.ask("winner").answer)
        return next((move["seat"] for move in self.trick if move["play"] in cards.codes(card)), None)

    def _direction(self, position):
        return "backward" if position.of(self.state.backward) else "forward"

    @property
    def tricks(self):
        checks, takers = self.game.system.flow.asking("winner").checks, map(self.value.get, self.state.takers)
        for start, position, taker in zip(count(0, self.players), self.game.answering("winner"), takers):
            plays = self.plays[start : start + self.players]
            yield {
                "leader": plays[0]["seat"],
                "direction": self._direction(position),
                "cards": [move["play"] for move in plays],
                "taker": taker,
                "rules": [rule.name for rule in explain(checks, position, "winner")[-1].rules],
            }

    @property
    def points_taken(self):
        """With the discards that this seat has seen, if a rule hands them to a player."""
        state, points = self.state, [self.value[one] for one in self.state.points_taken]
        owners = {"discards_to_first_trick": state.takers[0], "discards_to_napoleon": state.napoleon}
        seen = self.value[state.discards] if self.picked_up else sum(map(cards.parse_card, self.shown))
        if self.game.system.model.name.en == "Mighty":  # its rule of that name speaks of a side
            return points
        for owner in (self.value[one] for rule, one in owners.items() if rule in self.rules):
            points[owner] += state.points_in(x.card_set(seen)).value * (owner >= 0)
        return points

    def view(self):
        """All of it but whose turn it is, and for what."""
        state, value, hidden, known = self.state, self.value, self.hidden, self.knows_adjutant

        def seat_or_none(variable):
            return None if value[variable] < 0 else value[variable]

        def masked(move):
            if "discard" in move and not self.picked_up:
                return move | {"discard": self.shown}
            return move | {"play": "?"} if move.get("play") in hidden else move

        flow = self.game.system.flow
        (led,) = flow.ask("suit_led", flow.scope(PLAY)).answer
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
            "direction": self._direction(self.game.position) if self.game.at == PLAY else None,
            "suit_led": [*"SHDC", None][self.game.position.of(led)] if self.trick else None,
            "tricks": [*self.tricks],
            "points_taken": self.points_taken,
            "said": [move for move in self.moves if "say" in move],
            "moves": [*map(masked, self.moves)],
        }
