"""Declarations outside card play: where each stands among the phases, and how rules read it."""

from collections import defaultdict
from collections.abc import Sequence

from yoromeki.diagnostics import Span, refusal
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Terms
from yoromeki.ir.expr import FALSE, ZERO, Expr
from yoromeki.ir.sayings import TRUMPS, meaning
from yoromeki.ir.state import Spoken, State
from yoromeki.lowering.rules import NOTHING
from yoromeki.lowering.scope import Scope
from yoromeki.lowering.setup import Setup
from yoromeki.messages import Text
from yoromeki.model.definitions import Announcement, Key, Model
from yoromeki.model.vocabulary import NOBODY, PHASE_ORDERS, PhaseName, Speaker, Type

_NOBODY = x.number(NOBODY)
_OPENINGS = {order[0] for order in PHASE_ORDERS}


def phases_of(setup: Setup, numbers: Sequence[int], span: Span) -> tuple[PhaseName | Announcement, ...]:
    """Those that `phases` lists, and each other announcement at the place that it names."""
    announcements = setup.model.announcements.values()
    known: list[PhaseName | Announcement] = [*PhaseName, *announcements]
    phases = [known[number] for number in numbers if number != NOBODY]
    built_in = tuple(one for one in phases if isinstance(one, PhaseName))
    if built_in not in PHASE_ORDERS or phases[-1] is not built_in[-1] or len({*phases}) < len(phases):
        raise refusal("errors.phases", span, Text("errors.phases_help"))
    unlisted = sorted(
        (one for one in announcements if one not in phases), key=lambda one: (one.level, one.name)
    )
    beside = defaultdict[tuple[bool, object], list[Announcement]](list)
    for one in (one for one in unlisted if one.beside):
        assert one.beside
        is_after, anchor = one.beside
        anchor = built_in[0] if anchor in _OPENINGS else anchor
        beside[(is_after, anchor) if anchor in built_in else (False, PhaseName.PLAY)].append(one)
    phases = [one for phase in phases for one in (*beside[False, phase], phase, *beside[True, phase])]
    for early in phases[: phases.index(built_in[0])]:
        if isinstance(early, Announcement) and early.speaker is Speaker.NAPOLEON:
            raise refusal("errors.too_early", early.span if early in unlisted else span, name=early.name)
    return tuple(one for one in phases if isinstance(one, PhaseName) or setup.on(one.option) is not FALSE)


def phase_scope(model: Model, key: Key, scope: Scope) -> Scope:
    return scope.giving(phase=x.number(model.phase_number(key)))


def saying_scope(model: Model, state: State, said: Spoken, scope: Scope) -> Scope:
    """While a move is judged. To decline a contract is to keep the one that stands."""
    scope = phase_scope(model, said.announcement.key, scope).giving(saying=said.saying)
    if said.announcement.kind is not Type.CONTRACT:
        return scope
    bid, trump = amended(state, said.saying)
    standing = {"standing_bid": state.bid, "standing_trump": state.trump, "standing_bidder": state.napoleon}
    return scope.giving(bid=bid, trump=trump, **standing)


def amended(state: State, code: Expr) -> Terms:
    pairs = zip((state.bid, state.trump), meaning(Type.CONTRACT, code), strict=True)
    return tuple(x.if_(x.is_(code, 0), old, new) for old, new in pairs)


def code_in(model: Model, state: State, key: Key, scope: Scope) -> Expr:
    """What the scope's player has said, or the one speaker. While it is judged, it is the move's."""
    if key not in state.said:
        return ZERO
    said, saying = state.said[key], scope.value_of("saying")
    is_judged = saying and scope.value_of("phase") is x.number(model.phase_number(key))
    if said.announcement.speaker is not Speaker.PLAYERS:
        return said.saying if is_judged else said.codes[0]
    player = scope.player or _NOBODY
    code = x.select(player, said.codes, ZERO)
    return x.if_(x.equal(player, state.turn), said.saying, code) if is_judged else code


def value_of(model: Model, state: State, key: Key, scope: Scope) -> Terms:
    kind, code = model.types[key], code_in(model, state, key, scope)
    if code is ZERO:
        return NOTHING[kind]
    speaker = [x.if_(x.is_(code, 0), _NOBODY, state.napoleon)] * (kind is Type.CONTRACT)
    return (*speaker, *meaning(kind, code))


def has_said(model: Model, state: State, key: Key, scope: Scope) -> Expr:
    speakers = {Speaker.NAPOLEON: x.equal(scope.player or _NOBODY, state.napoleon), Speaker.TABLE: FALSE}
    is_his = speakers.get(model.announcements[key].speaker, x.TRUE)
    return x.and_(is_his, x.less(ZERO, code_in(model, state, key, scope)))


def given_code(model: Model, state: State, key: Key, scope: Scope) -> Expr:
    """The move that an example describes."""
    if model.types[key] is Type.CONTRACT:
        return x.add(x.multiply(state.offer, x.number(TRUMPS)), state.offer_trump)
    return x.ONE if model.types[key] is Type.TRUTH else code_in(model, state, key, scope)
