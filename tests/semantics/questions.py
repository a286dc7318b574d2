"""How rules answer a question."""

from semantics.position import JOKERS, NO_CARDS, RANKS, SUITS, Bid, Say
from semantics.troubles import Trouble, TroubleError, each, trouble
from yoromeki.model.definitions import GAME_QUESTIONS, WINNER

IF_SILENT = {
    **dict.fromkeys(("sits_out", "names_suit", "skipped", "deal_ends"), lambda at: False),
    **dict.fromkeys(("kitty_shown", "partner_known", "face_down"), lambda at: False),
    **dict.fromkeys(("discards_shown", "seizes"), lambda at: NO_CARDS),
    "worth": lambda at: 1,
    "discards_told": lambda at: None,
    "final_contract": lambda at: at.contract,
    "partner": lambda at: at.adjutant,
    "suits_to_name": lambda at: frozenset(suit + rank for suit in SUITS for rank in RANKS),
}
# Any other answer is a gap.
USABLE = {
    **dict.fromkeys(("first_leader", "direction", "outcome"), lambda scope, answer: answer is not None),
    "all_pass": lambda scope, bid: not bid or 0 <= bid.number <= scope.house.all_points,
    "final_contract": lambda scope, bid: (
        bid and bid.seat == scope.at.contract.seat and 0 <= bid.number <= scope.house.all_points
    ),
    "worth": lambda scope, points: 0 <= points <= 20,
    "discards_told": lambda scope, number: number is None or 0 <= number <= 99,
    "suits_to_name": lambda scope, cards: cards - {*JOKERS},
}


def _rules_of(scope, question):
    return [rule for rule in scope.house.answering[question] if rule.key not in scope.without]


def _is_above(scope, higher, lower):
    return higher.key in scope.house.above[lower.key]


# Whether a rule applies


def _holds(scope, rule):
    suspenders = scope.house.suspenders[rule.key]
    if suspenders and any(each(lambda other: applies(scope, other.key), suspenders)):
        return False
    return not rule.claim.condition or scope.value(rule.claim.condition)


def _in_question(scope, verb):
    return scope.house.deck if verb == "call" else scope.at.hand(scope.player)


def _named(scope, rule):
    """The cards in question that a claim names. None of them where its condition fails."""
    claim = rule.claim
    if not _holds(scope, rule):
        return NO_CARDS
    among = scope.at.trick if claim.question is WINNER else _in_question(scope, claim.verb)
    if claim.form == "wins":
        bars = [other for other in _rules_of(scope, WINNER) if other.claim.form == "cannot_win"]
        bars = [other for other in bars if _is_above(scope, other, rule)]
        among = among.difference(*each(lambda other: _named(scope, other), bars))
    cards = scope.picked(claim.subject, among)
    if cards:
        scope.log.applied.add(rule)
    return cards


def applies(scope, key):
    rule = scope.house.rules.get(key)
    if not rule or key in scope.without:
        return False
    if rule.claim.subject and rule.claim.form != "answer":
        return bool(_named(scope, rule))
    if not _holds(scope, rule):
        return False
    scope.log.applied.add(rule)
    return True


def _standing(scope, rules):
    """Of the rules that apply, those with no other above. `cannot win` displaces none."""
    displacing = [rule for rule in rules if rule.claim.form != "cannot_win"]
    standing = [rule for rule in rules if not any(_is_above(scope, other, rule) for other in displacing)]
    scope.log.stood.update(standing)
    return standing


def _agreed(answers, question):
    if len(set(answers)) != 1:
        raise trouble("conflict" if answers else "gap", question.name)
    return answers[0]


# Questions with a value


def answer(scope, question):
    if question.is_built_in and question.name in scope.at.asked:
        scope = scope.at_moment(scope.at.asked[question.name]).but(offer=scope.bid)
    if (scope, question) not in scope.at.answers:
        scope.at.answers[scope, question] = _winner(scope) if question is WINNER else _value(scope, question)
    return scope.at.answers[scope, question]


def _value(scope, question):
    if question is GAME_QUESTIONS["suit_led"] and not scope.at.table:
        return None
    rules = _rules_of(scope, question)
    applying = each(lambda rule: scope.applies(rule.key), rules)
    standing = _standing(scope, [rule for rule, does in zip(rules, applying, strict=True) if does])
    name = question.name if question.is_built_in else None
    if not standing and name in IF_SILENT:
        return IF_SILENT[name](scope.at)
    answers = each(lambda rule: scope.value(rule.claim.subject), standing)
    if name in USABLE and not all(USABLE[name](scope, one) for one in answers):
        kinds = ["gap", "conflict"][: len({*answers})]
        raise TroubleError(Trouble(kind, name) for kind in kinds)
    return _agreed(answers, question)


def _winner(scope):
    rules = _rules_of(scope, WINNER)
    named = dict(zip(rules, each(lambda rule: _named(scope, rule), rules), strict=True))
    standing = _standing(scope, [rule for rule in rules if named[rule]])
    winners = {named[rule] for rule in standing if rule.claim.form == "wins"}
    barred = NO_CARDS.union(*(named[rule] for rule in standing if rule.claim.form == "cannot_win"))
    troubles = {
        "gap": not winners,
        "tie": any(len(cards) > 1 for cards in winners),
        "conflict": len(winners) > 1 or any(cards & barred for cards in winners),
    }
    if any(troubles.values()):
        raise TroubleError(Trouble(kind, "winner") for kind, shows in troubles.items() if shows)
    return winners.pop()


# Questions about moves


def _legal(scope, verb, moves, says, if_silent=lambda move: None):
    """`says(rule, move)` is True, False, or None where the rule does not speak of the move.

    `if_silent(move)` is whether it is legal where no rule speaks of it. None makes that a gap.
    """
    question = GAME_QUESTIONS[verb]
    rules = _rules_of(scope, question)
    pairs = [(rule, move) for rule in rules for move in moves]
    said = dict(zip(pairs, each(lambda pair: says(*pair), pairs), strict=True))

    def speaking(move):
        return [rule for rule in rules if not rule.claim.if_possible and said[rule, move] is not None]

    def is_legal(move):
        answers = [said[rule, move] for rule in _standing(scope, speaking(move))]
        return _agreed(answers, question) if answers or if_silent(move) is None else if_silent(move)

    legal = [move for move, allowed in zip(moves, each(is_legal, moves), strict=True) if allowed]
    if not legal and (verb == "declare" or not moves):
        return []  # another card may still be played, or a rule reads the cards of an empty hand
    if not legal:
        raise trouble("stuck", verb)

    def against(wish):
        touched = [move for move in legal if not any(_is_above(scope, one, wish) for one in speaking(move))]
        return {move for move in touched if said[wish, move] is False}

    wishes = {rule: against(rule) for rule in rules if rule.claim.if_possible}
    left = _narrowed(scope, set(legal), wishes)
    if not left:
        raise trouble("conflict", verb)
    return [move for move in legal if move in left]


def _narrowed(scope, legal, wishes):
    """Each `if possible` rule is granted unless it would leave none of what those above it leave."""
    granted = {}
    for wish in sorted(wishes, key=lambda rule: len(scope.house.above[rule.key])):
        left = legal.difference(*(moves for one, moves in granted.items() if _is_above(scope, one, wish)))
        if left - wishes[wish]:
            granted[wish] = wishes[wish]
            if left & wishes[wish]:
                scope.log.narrowed.add(wish)
                scope.log.stood.add(wish)
    return legal.difference(*granted.values())


def _says(claim, is_named):
    if claim.form == "must":
        return is_named
    return claim.form == "may" if is_named else None


def legal_cards(scope, verb):
    rules = _rules_of(scope, GAME_QUESTIONS[verb])
    named = dict(zip(rules, each(lambda rule: _named(scope, rule), rules), strict=True))

    def says(rule, card):
        return _says(rule.claim, card in named[rule]) if named[rule] else None

    return frozenset(_legal(scope, verb, sorted(_in_question(scope, verb)), says))


def _contracts(house, seat):
    return [Bid(seat, number, trump) for number in range(1, house.all_points + 1) for trump in (*SUITS, None)]


def possible_bids(house, seat):
    return [Bid(seat, is_pass=True), *(_contracts(house, seat) if "auction" in house.phases else [Bid(seat)])]


def legal_bids(scope, *others):
    def says(rule, bid):
        said = _says(rule.claim, bid.is_pass == (rule.claim.verb == "pass"))
        return said if said is not None and scope.but(offer=bid.in_question).applies(rule.key) else None

    return _legal(scope, "bid", [*possible_bids(scope.house, scope.player), *others], says)


def ways_to_declare(scope, declaration):
    """True for declaring it with the card in question, and False for not doing so."""

    def says(rule, declares):
        said = _says(rule.claim, declares) if rule.claim.targets in ((), (declaration,)) else None
        return said if said is not None and scope.applies(rule.key) else None

    if declaration not in scope.house.declarations:
        return [False]
    return _legal(scope, "declare", [False, True], says, lambda declares: None if declares else True)


def possible_sayings(house, at, seat, choice):
    kind = house.choices[choice].kind
    values = {
        "truth": lambda: [True],
        "number": lambda: range(1, 100),
        "suit": lambda: SUITS,
        "player": lambda: house.seats,
        "cards": lambda: [frozenset([card]) for card in sorted(house.deck)],
        "contract": lambda: _contracts(house, at.contract.seat),
    }
    return [Say(seat, choice, value) for value in (None, *values[kind]())]


def legal_sayings(scope, choice):
    def says(rule, say):
        said = _says(rule.claim, say.value is not None) if rule.claim.targets == (choice,) else None
        offer = say.value if isinstance(say.value, Bid) else None
        return (
            said
            if said is not None and scope.but(phase=choice, saying=say, offer=offer).applies(rule.key)
            else None
        )

    sayings = possible_sayings(scope.house, scope.at, scope.player, choice)
    if legal := _legal(scope, "declare", sayings, says, lambda say: say.value is None):
        return legal
    raise trouble("stuck", "declare")
