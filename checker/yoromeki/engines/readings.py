"""What a driver reads from a game without changing it: views, results and the trick so far."""

from collections.abc import Iterator

from yoromeki.engines import specialise
from yoromeki.engines.outlining import Outliner
from yoromeki.engines.routines import Routine, naming
from yoromeki.flow.flow import Flow
from yoromeki.ir import expr as x
from yoromeki.ir.expr import ZERO, Expr
from yoromeki.ir.state import UNFINISHED
from yoromeki.lowering.scope import Scope
from yoromeki.model.definitions import GAME_QUESTIONS, Node
from yoromeki.model.vocabulary import NOBODY, TOTALS, Type


def readings(lowerer: Outliner, flow: Flow) -> Iterator[Routine]:
    s, player = lowerer.state, lowerer.functions.player
    seat = lowerer.functions.parameter("seat", Type.PLAYER, player)
    end, sight = flow.scope(flow.asked_at["score"]), flow.sight(seat)
    totals = {name: lowerer.one(Node(name, Type.NUMBER, lowerer.model.span), end) for name in TOTALS}
    points = lowerer.functions.parameter("points", Type.NUMBER, x.integer("", 0, s.shape.all_points.high))
    has_score, score = flow.ask(
        "score", end._replace(player=player).giving(**totals | {"points": points})
    ).answer
    winner = flow.ask("winner")
    (suit_led,) = lowerer.rules.read(GAME_QUESTIONS["suit_led"], flow.scope(flow.asked_at["play"]))
    values: dict[str, tuple[Type, Expr, tuple[Expr, ...]]] = {
        "points": (Type.NUMBER, totals["points"], ()),
        "side": (Type.SIDE, flow.ask("side", end._replace(player=player)).answer[0], (player,)),
        "has_score": (Type.TRUTH, has_score, (player, points)),
        "score": (Type.NUMBER, score, (player, points)),
        "suit_led": (Type.SUIT, suit_led, ()),
        "is_backward": (Type.TRUTH, s.backward, ()),
        "taker": (Type.PLAYER, s.played_by(winner.answer[0]), ()),
        "sees_kitty": (Type.TRUTH, sight.kitty, (seat,)),
        "knows_adjutant": (Type.TRUTH, sight.adjutant, (seat,)),
        "sees_discards": (Type.TRUTH, sight.discards, (seat,)),
        "discards_told": (Type.PLAYER, sight.discards_told, ()),
        "discards_shown": (Type.CARDS, sight.discards_shown, ()),
        "face_down": (Type.CARDS, sight.face_down, (seat,)),
    }
    is_known = x.or_(sight.discards, x.not_(x.is_(s.ending, UNFINISHED)))
    seen = s.points_in(x.if_(is_known, s.discards, sight.discards_shown))
    given = x.if_(x.equal(_given_the_discards(lowerer, flow, end), player), seen, ZERO)
    values["points_seen"] = (
        Type.NUMBER,
        x.add(x.select(player, s.points_taken, ZERO), given),
        (seat, player),
    )
    for name, (kind, value, parameters) in values.items():
        yield Routine(f"get_{name}", ["state", *parameters], "value", [value], type=kind)
    deciding = (say for say in winner.says if say.rule.claim.form == "wins")
    yield naming("get_deciding_rules", ["state"], ((say.rule.name, say.stands) for say in deciding))


def _given_the_discards(lowerer: Outliner, flow: Flow, scope: Scope) -> Expr:
    """The player whose side they count for, where a rule names one that all can tell."""
    s, nobody = lowerer.state, x.number(NOBODY)

    def named(node: Node | None) -> Expr:
        if node and node.op == "if":
            return x.if_(lowerer.one(node.args[0], scope), *map(named, node.args[1:]))
        if node and node.op == "value" and node.key:
            lets = lowerer.setup.in_force(lowerer.model.values[node.key])
            return next(named(let.value) for let, holds in lets if holds.high)
        is_side = node and node.op == "of" and node.args[0].key is GAME_QUESTIONS["side"]
        return lowerer.one(node.args[1], scope) if node and is_side else nobody

    says = flow.ask("discards_count_for", scope).says if s.shape.kitty_size.high else []
    owner = specialise.first_of([(say.stands, named(say.rule.claim.subject)) for say in says], nobody)
    public = {s.napoleon, s.bid, s.trump, s.trick_number, *s.takers, *s.declared_flags, *s.said_codes}
    return owner if public.issuperset(x.variables(owner)) else nobody
