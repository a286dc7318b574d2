"""A failure in cards."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress

from yoromeki import cards, fields
from yoromeki.conformance.faults import Fault, shortened
from yoromeki.conformance.grouping import Group, misseen, parting_move
from yoromeki.conformance.replies import Case, Failure, meaning
from yoromeki.diagnostics import InputError
from yoromeki.flow.moves import Move, bid_words
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.expr import Expr
from yoromeki.messages import Series, Text, quoted
from yoromeki.model.definitions import Rule
from yoromeki.protocol.adapter import Adapter, Json
from yoromeki.protocol.requests import game_request
from yoromeki.report import wording
from yoromeki.report.observation import Words, observe
from yoromeki.report.page import Line
from yoromeki.report.wording import sentence
from yoromeki.runtime import records
from yoromeki.runtime.replay import NO_RESULT
from yoromeki.vectors.mutations import names_of, part_of

_WORDED = ("off", "kept", "swap", "insists")  # the slips that have a sentence of their own
_GROUPS_IN_FULL = 10
_PUT_IN_WORDS = set("id ask trump trick cards table hand named_suit bid points napoleon adjutant".split())


def _rule_called(system: System, name: str) -> Rule | None:
    """The version that is in force."""
    versions = [group for key, group in system.model.versions.items() if key.name == name]
    in_force = (one for group in reversed(versions) for one, on in system.setup.in_force(group) if on.low)
    return next(in_force, None)


def _named(system: System, names: tuple[str, ...]) -> Series:
    rules = ((name, _rule_called(system, name)) for name in names)
    return Series(wording.Named(rule) if rule else f"`{name}`" for name, rule in rules)


def headline(group: Group, system: System) -> Text:
    kind, count = group.simplest.kind, len(group.failures)
    what = Text(f"conform.wrong_{group.simplest.ask}" if kind == "wrong" else f"conform.kind_{kind}")
    if misseen(group.simplest):
        what = Text("conform.wrong_view")
    if group.rules:
        what = Text("conform.decided_by", what=what, rules=_named(system, group.rules))
    elif kind != "wrong":
        asks = dict.fromkeys(one.ask for one in group.failures)
        what = Text("conform.on_asks", what=what, asks=quoted(asks))
    return Text("conform.group" if count > 1 else "conform.group_of_one", what=what, count=f"{count:,}")


def group_lines(groups: Sequence[Group], adapter: Adapter) -> Iterator[Line]:
    for group in groups[:_GROUPS_IN_FULL]:
        yield Line(headline(group, adapter.system), tone="bad")
        yield from _failure_lines(group.simplest, adapter)
        for slip in group.slips:
            key = f"conform.slip_{slip.kind}" if slip.kind in _WORDED else "conform.slip"
            rules = _named(adapter.system, names_of(slip))
            yield Line(Text(key, rule=wording.Named(slip.owner), part=part_of(slip), rules=rules), 2)
        for name in [name for name in group.rules if group.slips or name in group.simplest.rules][:1]:
            if rule := _rule_called(adapter.system, name):
                yield Line(wording.Named(rule), 2, place=rule.span)
                yield sentence(adapter.system, rule, 4)
        yield Line(_where(group.simplest.case), 2, "quiet")
        yield Line()
    if rest := groups[_GROUPS_IN_FULL:]:
        yield from (Line(headline(group, adapter.system), tone="bad") for group in rest)
        yield Line()


def _where(case: Case) -> Text:
    if case.line:
        return Text("conform.line", line=case.line)
    return Text("conform.request", request=_compact(case.request))


def _failure_lines(failure: Failure, adapter: Adapter) -> Iterator[Line]:
    request, expect, got = failure.case.request, failure.case.expect, failure.got
    yield from (Line(words, 2) for words in _scene(failure, adapter))
    seen, deck = misseen(failure), adapter.system.state.shape.deck.mask
    right = Text("conform.open", kind=expect["kind"]) if "error" in expect else None
    yield Line(Text("conform.expected", answer=right or _answer(request, expect, seen, deck)), 2, "good")
    if isinstance(got, Fault):
        yield Line(Text("conform.got", answer=got.what), 2, "bad")
        yield from (Line(f"| {line}", 4, "quiet") for line in got.last_words)
        yield Line(Text("words.help", help=Text(f"conform.help_{got.kind}")), 2)
    else:
        answer = _answer(request, got, seen, deck) if failure.kind == "wrong" else shortened(_compact(got))
        yield Line(Text("conform.got", answer=answer), 2, "bad")
        yield from [Line(failure.cause, 2)] if failure.cause else []


def _compact(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def _answer(request: Json, reply: Json, seen: Sequence[str], deck: int) -> Words:
    """Of a view, it tells the fields that `seen` names."""
    said, ask = meaning(request, reply), request["ask"]
    if ask == "winner":
        card = fields.a_card(request["cards"][said["winner"]], "cards")
        return Text("conform.wins", card=cards.show_card(card))
    if ask == "deal":
        return Text("conform.void" if said["void"] else "conform.stands")
    if ask == "call" and said["legal"].bit_count() > len(cards.CODES) // 2:
        return Text(
            "conform.may_not_call", cards=cards.show_cards(deck & ~said["legal"]) or Text("words.none")
        )
    if "legal" in said:
        return Text(
            f"conform.may_{'play' if ask == 'legal' else ask}",
            cards=cards.show_cards(said["legal"]) or Text("words.none"),
        )
    if ask == "bid":
        return Text("conform.allowed" if said["allowed"] else "conform.not_allowed")
    if "illegal" in said:
        return Text("conform.illegal", index=said["illegal"])
    parts: list[Words] = [Text(f"conform.outcome_{said['outcome']}")] if "outcome" in said else []
    if "points" in said:
        parts.append(Text("conform.points", points=said["points"]))
    if ask == "score" or (ask == "game" and said["outcome"] not in NO_RESULT):
        scores = said["scores"]
        shown = shortened(" ".join(f"{score:+}" for score in scores or ()))
        parts.append(Text("conform.no_scores") if scores is None else Text("conform.scores", scores=shown))
    parts += [_compact({field: said["view"][field] for field in seen})] if seen else []
    return Series(parts, plain=True)


def _scene(failure: Failure, adapter: Adapter) -> Iterator[Words]:
    request = failure.case.request
    if failure.ask in ("game", "bid"):
        yield from _game(failure, adapter) if failure.ask == "game" else _auction(request, adapter)
        return
    if failure.ask == "deal":
        yield from _hands(adapter.system, records.read_deal(request, adapter.system)[0])
        return
    if failure.ask in ("winner", "legal"):
        position = adapter.consult(request, _moment(request, adapter.system)).position
        yield observe(adapter.system, position).trick()
    elif failure.ask in ("call", "discard"):
        with suppress(InputError):
            yield bid_words(
                fields.a_number(request.get("bid"), "bid"), fields.a_suit(request.get("trump"), "trump")
            )
    else:
        key = "conform.contract" if request.get("bid") else "conform.no_contract"
        yield Text(key, bid=request.get("bid"), points=request.get("points"))
    if failure.ask in ("legal", "call", "discard") and "hand" in request:
        yield Text("position.hand", cards=cards.show_cards(sum(fields.some_cards(request["hand"], "hand"))))
    if failure.ask == "discard" and request.get("discards"):
        laid_away = sum(fields.some_cards(request["discards"], "discards"))
        yield Text("conform.discarded", cards=cards.show_cards(laid_away))
        request = request | {"discards": None}
    if failure.ask == "score":
        adjutant = request.get("adjutant")
        partner = Text("position.alone") if adjutant is None else Text("position.adjutant", seat=adjutant)
        yield Series([Text("position.napoleon", seat=request.get("napoleon")), partner], plain=True)
    for field, value in request.items():
        if field not in _PUT_IN_WORDS and value not in (None, [], 0):
            yield shortened(f"{field}: {_compact(value)}")


def _hands(system: System, hands: Sequence[int]) -> Iterator[Words]:
    """The poorest first, since most redeals are for a poor hand."""
    points = [system.state.points_in(x.card_set(hand)).value for hand in hands]
    for seat in sorted(range(len(hands)), key=points.__getitem__):
        yield Text("conform.dealt", seat=seat, points=points[seat], cards=cards.show_cards(hands[seat]))


def _moment(request: Json, system: System) -> dict[Expr, int]:
    """The trump and the trick, which a reader wants to see even where the rules do not read them."""
    with suppress(InputError):
        trump = fields.a_suit(request.get("trump"), "trump")
        trick = fields.a_number(request.get("trick"), "trick")
        return {system.state.trump: trump, system.state.trick_number: trick}
    return {}


def _auction(request: Json, adapter: Adapter) -> Iterator[Words]:
    earlier = records.read_moves(request["bids"], "bids", adapter.system.model)
    if earlier:
        yield Text("conform.so_far", moves=Series(map(Move.words, earlier), plain=True))
    yield Text("conform.proposed", move=adapter.proposal(request).move.words())
    if isinstance(hand := request.get("hand"), list):
        held = {cards.parse_card(str(card)) or 0 for card in hand}
        yield Text("position.hand", cards=cards.show_cards(sum(held)))


def _game(failure: Failure, adapter: Adapter) -> Iterator[Words]:
    record = adapter.replayed(failure.case.request).record
    index = parting_move(failure) if failure.kind == "wrong" else None
    game = adapter.replayed(game_request(record.up_to(index))).game
    system, state = adapter.system, game.state
    yield Text("conform.a_game", moves=len(record.moves))
    if (viewer := failure.case.request.get("viewer")) is not None:
        yield Text("conform.viewer", seat=viewer)
    yield from (
        move.words()
        for move in record.moves[:index]
        if move.announcement and move.points and game.system.flow.is_contracted(game.at)
    )
    if (seen := observe(system, game.position)).has_contract:
        yield Series(seen.parties(), plain=True)
    elif moves := record.moves[:index]:
        yield Text("conform.so_far", moves=Series(map(Move.words, moves), plain=True))
    if game.values[state.discards]:
        yield Text("conform.discarded", cards=cards.show_cards(game.values[state.discards]))
    for move in record.moves[: None if index is None else index + 1]:
        yield from (Text("replay.declares", seat=move.seat, name=key.name) for key in move.declare)
    for position in [game.position] if seen.table else game.answering("winner")[-1:]:
        yield observe(system, position).trick()
    is_of_the_deal = not record.moves[:index] and not misseen(failure)
    yield from _hands(system, record.hands) if is_of_the_deal else ()
    if index is not None:
        move = record.moves[index]
        yield Text("conform.move", index=index, move=move.words())
        if move.seat in state.seats and not is_of_the_deal:
            yield Text("position.hand", cards=cards.show_cards(seen.hand(move.seat)))
