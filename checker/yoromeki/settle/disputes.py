"""The answers where the trouble is over a legal move or a value, and not over who takes a trick."""

from collections.abc import Iterator

from yoromeki.cards import NO_SUIT
from yoromeki.flow.moves import bid_words
from yoromeki.ir.asks import LegalAsk
from yoromeki.messages import Series, Text
from yoromeki.model.definitions import Rule
from yoromeki.model.vocabulary import ENUMS, NOBODY, Type
from yoromeki.report.observation import Words
from yoromeki.report.wording import value_words
from yoromeki.settle import writing
from yoromeki.settle.draft import Draft
from yoromeki.settle.offers import Dispute, Offer
from yoromeki.settle.writing import called

_EVERY_MOVE = {"play": "play hand", "discard": "discard hand", "call": "call deck"}
_EVERY_VALUE = {kind: [*map(int, members)] for kind, members in ENUMS.items()}
_EVERY_VALUE |= {Type.TRUTH: [1, 0], Type.SIDE: [*_EVERY_VALUE[Type.SIDE], NOBODY]}
# Answers that need no number or card from the player. Each has its words in `settle.value_NAME`.
_ANSWERS = {
    Type.PLAYER: {
        "napoleon": "napoleon",
        "after_napoleon": "after(napoleon)",
        "first_speaker": "first_speaker",
    },
    Type.SUIT: {"next_suit": "suit(first(trick - jokers))", "trump": "trump", "no_suit": "none"},
    Type.NUMBER: {"bid": "bid", "zero": "0"},
    Type.SCORE: {"no_score": "none", "zero": "0"},
    Type.CARDS: {"no_card": "none"},
    Type.CONTRACT: {"redeal": "redeal"},
}


def offers(dispute: Dispute) -> Iterator[Offer]:
    kind, legality = dispute.trouble.kind, isinstance(dispute.ask, LegalAsk)
    if kind == "conflict":
        return _either_rule(dispute)
    if kind == "stuck":
        return _giving_way(dispute) if legality else _ending_the_auction(dispute)
    return _allowed_or_not(dispute) if legality else _some_value(dispute)


def _either_rule(dispute: Dispute) -> Iterator[Offer]:
    ask, draft = dispute.ask, dispute.draft
    for say in dispute.standing:
        lower = [one for one in dispute.standing if one is not say and dispute.value(ask.clash(say, one))]
        if not lower:
            continue
        ways, first = [dispute.priority(say, lower)], Text("settle.rule_first", rule=called(say.rule))
        if isinstance(ask, LegalAsk):
            yield Offer(first, [*map(draft.adding, ways)])
            continue
        assert say.rule.claim.subject
        claim = f"{ask.question.name} is {writing.code(say.rule.claim.subject)}"
        ways.append(dispute.exception(say, claim))
        answer = value_words(dispute.model.types[ask.question], [*map(dispute.value, say.answer)])
        yield Offer(Text("settle.plain", words=answer), [*map(draft.adding, ways)], first)


def _giving_way(dispute: Dispute) -> Iterator[Offer]:
    """Each rule that forbids something here, and then all of them, in case no one alone frees a move."""
    rules = [rule for rule in dispute.trouble.culprits if isinstance(rule, Rule)]
    for group in [*([rule] for rule in rules), *([rules] if len(rules) > 1 else [])]:
        words = Text("settle.gives_way", rules=Series(map(called, group)))
        yield Offer(words, [dispute.draft.adding(*(softened(dispute.draft, rule) for rule in group))])


def softened(draft: Draft, rule: Rule) -> str:
    claim = rule.claim
    moves = writing.operand(claim.subject) if claim.subject else writing.names(claim.targets)
    words = (claim.form.replace("_", " "), claim.verb, moves, "if possible")
    return writing.replacement(draft, rule, " ".join(filter(None, words)), Text("settle.if_possible"))


def _ending_the_auction(dispute: Dispute) -> Iterator[Offer]:
    sentence, title = Text("settle.all_out"), Text("settle.title_all_out")
    claim, over = "auction_over is true when every(players where sits_out)", dispute.rules_of("auction_over")
    ruling = writing.ruling(dispute.draft, "all_are_out", title, claim, dispute.highest(over))
    yield Offer(sentence, [dispute.draft.adding(ruling)])


def _allowed_or_not(dispute: Dispute) -> Iterator[Offer]:
    ask, name = dispute.ask, dispute.ask.question.name
    if ask.declaration:
        moves = f"declare {ask.declaration.name}"
        topic = Text(
            "settle.moves_declare",
            name=called(next(one for one in dispute.model.declarations if one.key is ask.declaration)),
        )
    else:
        verb = "pass" if name == "bid" and not dispute.value(dispute.state.offer) else name
        moves, topic = _EVERY_MOVE.get(name, verb), Text(f"settle.moves_{verb}")
    for mood, key in (("may", "allowed"), ("must not", "forbidden")):
        sentence = Text(f"settle.otherwise_{key}", moves=topic)
        yield Offer(sentence, [dispute.draft.adding(dispute.fallback(f"{mood} {moves}"))])


def _some_value(dispute: Dispute) -> Iterator[Offer]:
    question = dispute.ask.question
    for code, words in _values(dispute, dispute.model.types[question]):
        way = dispute.draft.adding(dispute.fallback(f"{question.name} is {code}"))
        yield Offer(Text("settle.plain", words=words), [way])


def _values(dispute: Dispute, kind: Type) -> Iterator[tuple[str, Words]]:
    for value in _EVERY_VALUE.get(kind, ()):
        yield writing.literal(kind, [value]), value_words(kind, [value])
    auction = dispute.state.shape.has_bids
    for name, code in _ANSWERS.get(kind, {}).items():
        if auction or name not in ("trump", "bid"):
            yield code, Text(f"settle.value_{name}")
    if kind is Type.CONTRACT and not auction:
        yield "contract(first_speaker, 0, none)", Text("settle.value_drafted")
    elif kind is Type.CONTRACT and (bid := _lowest_opening(dispute)):
        code = f"contract(first_speaker, {bid[0]}, {writing.literal(Type.SUIT, bid[1:])})"
        yield code, Text("settle.value_forced", bid=bid_words(*bid))


def _lowest_opening(dispute: Dispute) -> tuple[int, int] | None:
    s, game = dispute.state, dispute.game
    bids = ((count, trump) for count in range(1, s.offer.high + 1) for trump in range(NO_SUIT + 1))
    for first in game.visits(game.system.flow.asked_at["bid"])[:1]:
        opening = game.rewound(first)
        return next((bid for bid in bids if opening.allows({s.offer: bid[0], s.offer_trump: bid[1]})), None)
    return None
