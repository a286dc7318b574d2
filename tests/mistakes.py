"""Mistakes planted in programs that are otherwise right. Each names a rule that its report must blame."""

import referee
from helpers import FOURTEEN
from referee import JOKERS, RANKS, SAME_COLOUR, suit

PARTNER = {"S": "H", "H": "S", "C": "D", "D": "C"}


def rank(card):
    return -1 if card in JOKERS else RANKS.index(card[1:])


def best_of(cards, of_suit):
    return referee.highest(cards, of_suit)


# In the houses: a trick's trump, number, cards and right winner give the card that the program picks.
def toppled_ace_wins(trump, trick, cards, right):
    return "SA" if {"SA", "HQ", trump + "J"} <= {*cards} else right


def reverse_jack_is_not_hunted(trump, trick, cards, right):
    reverse = SAME_COLOUR[trump]
    return reverse + "J" if right == PARTNER[reverse] + "J" and reverse + "J" in cards else right


def the_wrong_jack_hunts(trump, trick, cards, right):
    hunter = PARTNER[trump] + "J"
    return hunter if right == SAME_COLOUR[trump] + "J" and hunter in cards and "SA" not in cards else right


def ace_is_plain_at_first(trump, trick, cards, right):
    return best_of(cards, suit(cards[0])) if trick == 1 and right == "SA" else right


def reverse_jack_beats_same_two(trump, trick, cards, right):
    reverse = SAME_COLOUR[trump] + "J"
    return reverse if right[1:] == "2" and reverse in cards and 1 < trick < 12 else right


def led_joker_loses_to_trumps(trump, trick, cards, right):
    return (best_of(cards, trump) or right) if right == "JK" else right


def same_two_needs_no_two(trump, trick, cards, right):
    same = len({*map(suit, cards)}) == 1 and 1 < trick < 12 and not {"SA", trump + "J"} & {*cards}
    return min(cards, key=rank) if same and right[1:] != "J" else right


IN_HOUSES = [
    ("hunting_jacks", toppled_ace_wins, "jacks_beat_yoromeki"),
    ("hunting_jacks", reverse_jack_is_not_hunted, "hunting_jack"),
    ("hunting_jacks", the_wrong_jack_hunts, "reverse_jack"),
    ("hunting_jacks", ace_is_plain_at_first, "speculation"),
    ("quiet_ends", reverse_jack_beats_same_two, "same_two_over_reverse_jack"),
    ("quiet_ends", led_joker_loses_to_trumps, "joker_between_jacks"),
    ("quiet_ends", same_two_needs_no_two, "highest_of_suit"),
]


def with_wrong_winner(answer, mistake):
    def mistaken(request):
        reply = answer(request)
        if "winner" not in reply:
            return reply
        cards = request["cards"]
        return {
            "winner": cards.index(mistake(request["trump"], request["trick"], cards, cards[reply["winner"]]))
        }

    return mistaken


# In the referee, where a mistake shows in whole games too.
class Right(referee.Referee):
    lacks = ()

    def __init__(self):
        super().__init__(FOURTEEN, jokers=1)
        self.use -= set(self.lacks)


class NoLastGaeshi(Right):
    lacks, blamed = ["yoromeki_gaeshi_gaeshi"], "yoromeki_gaeshi_gaeshi"


class SameTwoAtFirst(Right):
    lacks, blamed = ["opening_no_same_two"], "opening_no_same_two"


class NoJokerCall(Right):
    lacks, blamed = ["club_three_calls_joker"], "club_three_calls_joker"


class NoBetrayal(Right):
    lacks, blamed = ["napoleon_betrayal"], "napoleon_betrayal"


class QueenMustComeAfterTheAce(Right):
    blamed = "yoromeki"

    def winning_card(self, trump, trick, cards, named):
        right = super().winning_card(trump, trick, cards, named)
        return "SA" if right == "HQ" and "SA" in cards[cards.index("HQ") :] and 1 < trick < 10 else right


class LastTrickIsNotPlain(Right):
    blamed = "plain_ends"

    def winning_card(self, trump, trick, cards, named):
        return super().winning_card(trump, min(trick, 9), cards, named)


class JokerBeatsEverything(Right):
    blamed = "speculation"

    def winning_card(self, trump, trick, cards, named):
        return "JK" if "JK" in cards else super().winning_card(trump, trick, cards, named)


class WrongReverseJackForClubs(Right):
    blamed = "reverse_jack"

    def winning_card(self, trump, trick, cards, named):
        right = super().winning_card(trump, trick, cards, named)
        plainly = best_of(cards, trump) or best_of(cards, self.suit_led(trump, cards, named))
        return plainly if (trump, right) == ("C", "SJ") else right


class TenIsLow(Right):
    blamed = "highest_of_suit"

    def winning_card(self, trump, trick, cards, named):
        right = super().winning_card(trump, trick, cards, named)
        return (
            right[0] + "9" if right[1:] == "10" and right[0] != trump and right[0] + "9" in cards else right
        )


class ClubThreeFreesTheHand(Right):
    blamed = "follow_suit"

    def legal(self, trump, trick, table, hand, named):
        return (
            list(hand)
            if table[:1] == ["C3"] and "JK" not in hand
            else super().legal(trump, trick, table, hand, named)
        )


class JokerAtAnyTime(Right):
    blamed = "follow_suit"

    def legal(self, trump, trick, table, hand, named):
        return sorted({*super().legal(trump, trick, table, hand, named), *{"JK"} & {*hand}})


class EqualBidOvercalls(Right):
    blamed = "bid_higher"

    def may_speak(self, bids, hand, move):
        same = [one for one in bids if "bid" in one][-1:]
        if same and (move.get("bid"), move.get("trump")) == (same[0]["bid"], same[0]["trump"]):
            return move["seat"] == self.speaker(bids)
        return super().may_speak(bids, hand, move)


class ExactBidLoses(Right):
    blamed = "bid_made"

    def outcome(self, bid, points):
        return "allies" if points == bid < 20 else super().outcome(bid, points)


class NoRevolution(Right):
    blamed = "revolution"

    def outcome(self, bid, points):
        return "napoleon" if points >= bid else "allies"


class LoneNapoleonGetsThree(Right):
    blamed = "lone_score"

    def scores(self, bid, points, napoleon, adjutant, traitor=None):
        scores = super().scores(bid, points, napoleon, adjutant, traitor)
        scores[napoleon] -= scores[napoleon] // 4 * (adjutant is None)
        return scores


IN_THE_REFEREE = Right.__subclasses__()
