"""Which constructs stand inside which in a file, directly or by way of what they read."""

from yoromeki.model.definitions import GAME_QUESTIONS
from yoromeki.model.vocabulary import FUNCTIONS, VALUES

OF_EXPRESSIONS = {
    "without": "without",
    "of": "of",
    "applies": "applies",
    "value": "let",
    "count_players": "count of players",
    "sum_players": "count of players",
    "count_bids": "count of bids",
    "count_passes": "count of bids",
    "count_tricks": "count of tricks",
    "sum_tricks": "count of tricks",
}
CONSTRUCTS = {
    *OF_EXPRESSIONS.values(),
    "game's question",
    "own question",
    "suspension",
    "forced contract",
    "early stop",
}
BUILT_INS = VALUES | FUNCTIONS


def _construct(part):
    if hasattr(part, "claim"):
        claim = part.claim
        if claim.question is GAME_QUESTIONS["all_pass"]:
            return claim.subject.op != "redeal" and "forced contract"
        if claim.question is GAME_QUESTIONS["play_over"]:
            return bool(claim.subject.op != "constant" or claim.subject.value) and "early stop"
        return claim.form == "suspends" and "suspension"
    if part.op == "question":
        return "game's question" if part.key.is_built_in else "own question"
    return OF_EXPRESSIONS.get(part.op)


def _parts(model, part):
    """The expressions and rules that this one reads."""
    if hasattr(part, "claim"):
        return [
            *filter(None, (part.claim.subject, part.claim.condition)),
            *model.acting_on(part.key, "suspends"),
        ]
    found = list(part.args)
    if part.op != "without":
        found += [let.value for let in model.values.get(part.key, ())]
        found += model.versions.get(part.key, []) + model.answering.get(part.key, [])
    for question in BUILT_INS[part.op].asks if part.op in BUILT_INS else ():
        found += model.answering.get(GAME_QUESTIONS[question], [])
    return found


def _within(model, roots):
    found, pending = set(), list(roots)
    while pending:
        if (part := pending.pop()) not in found:
            found.add(part)
            pending += _parts(model, part)
    return found


def in_play(model):
    """All that the game's questions and the promises read."""
    rules = [rule for question in GAME_QUESTIONS.values() for rule in model.answering.get(question, ())]
    return _within(model, [*rules, *(promise.condition for promise in model.promises)])


def words(model):
    """The forms of expression in play, the questions with a rule, and each choice's kind and speaker."""
    parts = in_play(model)
    return {
        *(part.op for part in parts if hasattr(part, "op")),
        *(name for name, key in GAME_QUESTIONS.items() if model.answering.get(key)),
        *((one.kind, one.speaker) for one in model.announcements.values()),
    }


def nestings(model):
    """Each pair of a construct and one inside it."""
    return {
        (_construct(outer), _construct(inner))
        for outer in filter(_construct, in_play(model))
        for inner in filter(_construct, _within(model, _parts(model, outer)))
    }
