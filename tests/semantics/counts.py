"""The counts over bids and tricks that a game keeps: those that its questions and promises could read."""

from semantics.troubles import TroubleError, each
from yoromeki.model.definitions import GAME_QUESTIONS, WINNER
from yoromeki.model.vocabulary import FUNCTIONS, VALUES

BUILT_INS = VALUES | FUNCTIONS
COUNTS = ("count_bids", "count_passes", "count_tricks", "sum_tricks")


def kept_counts(house):
    """Each count, once for each set of `without` rules under which it is read."""
    counts, seen = [], set()

    def visit(key, without):
        if key in without or (key, without) in seen:
            return
        seen.add((key, without))
        if key in house.lets:
            read(house.lets[key].value, without)
        if rule := house.rules.get(key):
            for node in filter(None, (rule.claim.condition, rule.claim.subject)):
                read(node, without)
            others = [one for one in house.answering[WINNER] if one.key in house.above[key]]
            for other in house.suspenders[key] + [one for one in others if one.claim.form == "cannot_win"]:
                visit(other.key, without)
        for rule in house.answering[key]:
            visit(rule.key, without)

    def read(node, without):
        if node.op in COUNTS:
            counts.append((node, without))
        if node.op in ("value", "question", "applies"):
            visit(node.key, without)
        for question in BUILT_INS[node.op].asks if node.op in BUILT_INS else ():
            visit(GAME_QUESTIONS[question], without)
        for part in node.args:
            read(part, without | {node.key} if node.op == "without" else without)

    for question in GAME_QUESTIONS.values():
        visit(question, frozenset())
    for promise in house.promises:
        read(promise.condition, frozenset())
    return list(dict.fromkeys(counts))


def ask_counts(scope, counts, *ops):
    """At a bid, a pass or a trick's end. Only the troubles matter: reading a count works it out again."""

    def ask(count):
        node, without = count
        seats = scope.house.seats if "player" in scope.house.needs[node.args[0]] else [None]
        try:
            each(lambda seat: scope.but(player=seat, without=without).value(node.args[0]), seats)
        except TroubleError as error:
            raise TroubleError(one._replace(count=count) for one in error.troubles) from None

    each(ask, [count for count in counts if count[0].op in ops])
