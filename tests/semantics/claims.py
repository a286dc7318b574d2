"""The claims that random rules make."""

from yoromeki.model.vocabulary import QUESTIONS

# Most of these seldom meet a trouble. A question that is not here gets `QUESTION is VALUE`.
CLAIMS = {
    "void_deal": ["void_deal is true", "void_deal is {truth}"],
    "bid": [
        "must not {bid}",
        "may {bid}",
        "may not pass",
        "must pass",
        "must {bid} if possible",
        "must not pass if possible",
        "must not {bid} if possible",
    ],
    "sits_out": ["sits_out is {truth} and passes > 0", "sits_out is false"],
    "all_pass": ["all_pass is {contract}", "all_pass is contract({player}, 1, {suit})"],
    "call": [
        "must not call lowest({cards} & {card})",
        "may call {cards}",
        "must call {cards} if possible",
        "must not call {cards} if possible",
    ],
    "discard": [
        "must discard {cards}",
        "must not discard {card}",
        "may discard {cards}",
        "must discard {cards} if possible",
        "must not discard {cards} if possible",
    ],
    "discards_count_for": ["discards_count_for is {side}", "discards_count_for is none"],
    "first_leader": [
        "first_leader is after(napoleon)",
        "first_leader is after(napoleon)",
        "first_leader is {player}",
    ],
    "direction": ["direction is backward", "direction is {direction}"],
    "suit_led": ["suit_led is {suit}", "suit_led is named_suit"],
    "names_suit": ["names_suit is card == {card}", "names_suit is {truth} and card == {card}"],
    "play": [
        "must play {cards}",
        "must play lowest({cards})",
        "must not play {cards}",
        "may play {cards}",
        "must play {cards} if possible",
        "must not play {cards} if possible",
    ],
    "declare": [
        "may declare {declaration}",
        "must declare {declaration}",
        "must not declare {declaration}",
        "must declare",
        "must declare {declaration} if possible",
        "must not declare if possible",
    ],
    "winner": [
        "last({cards}) wins",
        "first({cards} otherwise {cards}) wins",
        "{card} wins",
        "highest({cards}) wins",
        "{cards} wins",
        "{card} cannot win",
        "highest({cards}) cannot win",
    ],
    "play_over": ["play_over is true", "play_over is {truth}"],
    "outcome": ["outcome is {outcome}", "outcome is napoleon_wins", "outcome is allies_win"],
    "worth": [
        "worth is {small} when card == {card}",
        "worth is 2 when card in aces",
        "worth is count(card & ♠) + {small}",
    ],
    "skipped": ["skipped is true", "skipped is {truth}"],
    "deal_ends": ["deal_ends is true", "deal_ends is {truth}"],
    "final_contract": [
        "final_contract is contract(napoleon, 1, {suit})",
        "final_contract is contract(napoleon, min(max({number}, 1), 2), trump)",
        "final_contract is contract(napoleon, bid, {suit})",
        "final_contract is {contract}",
    ],
    "discards_shown": ["discards_shown is {cards}", "discards_shown is discards & point_cards"],
    "discards_told": ["discards_told is {score}", "discards_told is count({cards})"],
    "suits_to_name": [
        "suits_to_name is {cards} + {card}",
        "suits_to_name is ♥ + {cards}",
        "suits_to_name is {cards}",
    ],
    "seizes": ["seizes is {cards}", "seizes is (if player == {player} then {cards} + {card} else none)"],
}
# For a choice outside card play.
SAYING = [
    "may declare {choice}",
    "may declare {choice}",
    "must declare {choice}",
    "must not declare {choice}",
    "must declare {choice} if possible",
    "must not declare {choice} if possible",
]
# How often each question gets a rule that nothing asked for.
CHANGED = {name: 1 for name, one in QUESTIONS.items() if not one.is_unasked} | {
    "winner": 4,
    "play": 3,
    "play_over": 3,
    "outcome": 4,
    "side": 2,
    "all_pass": 2,
}
SELDOM_CHANGED = {name: 1 for name, one in QUESTIONS.items() if one.is_unasked} | {
    "partner": 3,
    "seizes": 3,
    "worth": 2,
    "final_contract": 2,
}
