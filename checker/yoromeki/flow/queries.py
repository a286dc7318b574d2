"""The adapter protocol's questions about one position, and how a request's fields fill their variables."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from yoromeki.cards import NO_SUIT
from yoromeki.flow.flow import Flow
from yoromeki.flow.moves import Move
from yoromeki.flow.phases.tricks import blocked_cards
from yoromeki.flow.promises import rival_replacements
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Check, Terms, checks_of
from yoromeki.ir.expr import FALSE, TRUE, ZERO, Expr
from yoromeki.ir.state import State
from yoromeki.lowering.lowerer import Lowerer
from yoromeki.lowering.scope import Scope
from yoromeki.model.definitions import GAME_QUESTIONS, Node
from yoromeki.model.vocabulary import NOBODY, Type

# How a field's JSON value becomes a variable's value:
#   number, truth, suit, cards   as they are; a seat is a number
#   seat, card                   may be null: nobody, no card
#   nth                          the card at `place` in a list, or none past its end
#   length                       how long a list is
#   declared                     whether a list of {"seat", "declare"} holds `name`, by seat `place` if given
#   dealt                        in a whole deal, the hand of seat `place`, or else the kitty
#   said                         the code of the announcement `name` in a list of moves, likewise
Form = Literal[
    "number", "truth", "suit", "cards", "seat", "card", "nth", "length", "declared", "dealt", "said"
]

QUESTION_OF = {"winner": "winner", "legal": "play", "outcome": "outcome", "score": "score"}  # by request
# These came after the first release, so a program may never have heard of them.
BEFORE_PLAY = {"deal": "void_deal", "call": "call", "discard": "discard"}
_QUESTIONS = QUESTION_OF | BEFORE_PLAY
_RESULTS = ("outcome", "score")


class Input(NamedTuple):
    variable: Expr
    field: str
    form: Form
    default: int | None = None  # where the field may be absent or null
    place: int | None = None
    name: str = ""
    bounds: tuple[int, int] | None = None  # for a number or a length
    kind: Type | None = None  # of an announcement


class Query(NamedTuple):
    inputs: tuple[Input, ...]
    lacks_named_suit: Expr
    checks: tuple[Check, ...]
    outputs: tuple[Expr, ...]
    trouble: Expr


class Queries:
    """Outputs: `winner` a position, `score` a flag and the scores, and the others their question's answer."""

    def __init__(self, lowerer: Lowerer, flow: Flow, supposed: Mapping[Node, Terms] = {}) -> None:
        self._lowerer, self._flow, self._supposed = lowerer, flow, tuple(supposed.items())
        self._built: dict[str, Query] = {}
        state = lowerer.state
        self.points = x.integer("points", 0, state.shape.all_points.high)
        self.uncounted = x.renamed(self.points, "uncounted_points")
        self.left = x.renamed(self.points, "points_left")
        self.questions = {ask: name for ask, name in _QUESTIONS.items() if name in flow.asked_at}

    def __getitem__(self, ask: str) -> Query:
        if ask not in self._built:
            with self._lowerer.demands.gathered() as asked:
                self._lowerer.demands.add(dict.fromkeys(rival_replacements(self._lowerer.setup), TRUE))
                terms = self.outputs(ask)
            checks = tuple(checks_of(asked))
            self._built[ask] = self._query(ask, checks, terms)
        return self._built[ask]

    def scope(self, ask: str) -> Scope:
        """In which that request's question is asked."""
        s, scope = self._lowerer.state, self._flow.scope(self._flow.asked_at[_QUESTIONS[ask]])
        if ask not in _RESULTS:
            return scope if ask in ("winner", "deal") else scope.giving(hand=s.hand, hand_owner=s.turn)
        allies = x.maximum(x.subtract(x.subtract(s.shape.all_points, self.uncounted), self.points), ZERO)
        left = ZERO if self._flow.ask("play_over").answer[0] is FALSE else self.left
        return scope.giving(points=self.points, allies_points=allies, points_left=left)._replace(
            supposed=self._supposed
        )

    def outputs(self, ask: str) -> Terms:
        own: dict[str, Callable[[], Terms]] = {"winner": self._winner, "legal": self._legal}
        own["score"] = self._score
        return own[ask]() if ask in own else self._read(_QUESTIONS[ask], self.scope(ask))

    def _read(self, question: str, scope: Scope) -> tuple[Expr, ...]:
        return self._lowerer.rules.read(GAME_QUESTIONS[question], scope)

    def _winner(self) -> tuple[Expr, ...]:
        self._read("suit_led", self.scope("winner"))
        (winner,) = self._read("winner", self.scope("winner"))
        position = x.number(NOBODY)
        for place, card in enumerate(self._lowerer.state.table):
            position = x.if_(x.meets(card, winner), x.number(place), position)
        return (position,)

    def _legal(self) -> tuple[Expr, ...]:
        self._read("suit_led", self.scope("legal"))
        (playable,) = self._read("play", self.scope("legal"))
        return (x.minus(playable, self.blocked()),)

    def blocked(self) -> Expr:
        """What `legal` leaves out: the cards that can be played neither with a declaration nor without."""
        s, setup, scope = self._lowerer.state, self._lowerer.setup, self.scope("legal")
        (legal,) = self._flow.ask("play", scope).answer
        blocked = blocked_cards(
            s, {self._flow.ask("declare", scope, key): setup.on(key.option) for key in s.declaring}
        )
        # It may call for no field that the request could do without before.
        known = {*x.variables(legal), s.trump, s.trick_number, s.position, *s.table, s.hand, s.named_suit}
        return blocked if known.issuperset(x.variables(blocked)) else x.EMPTY

    def _score(self) -> tuple[Expr, ...]:
        seats = self._lowerer.state.seats
        scores = [self._read("score", self.scope("score")._replace(player=x.number(seat))) for seat in seats]
        return (x.or_(*(score[0] for score in scores)), *(score[1] for score in scores))

    def _query(self, ask: str, checks: tuple[Check, ...], outputs: tuple[Expr, ...]) -> Query:
        state = self._lowerer.state
        explaining = [say.applies for check in checks for say in check.ask.says]
        read = x.variables(*outputs, *(check.trouble for check in checks), *explaining)
        if ask in ("winner", "legal"):
            read += [state.position, *state.table]
        read += [state.hand] * (ask in ("legal", "discard"))
        lacks = self._lacks_named_suit() if state.named_suit in read else FALSE
        if not set(read).issuperset(x.variables(lacks)):
            lacks = FALSE
        known = self._known_inputs(ask)
        inputs = tuple(
            known.get(one) or _as_copy(one, known) or _by_own_name(one) for one in dict.fromkeys(read)
        )
        return Query(inputs, lacks, checks, outputs, x.or_(*(check.trouble for check in checks)))

    def _lacks_named_suit(self) -> Expr:
        state = self._lowerer.state
        with self._lowerer.demands.gathered():
            (names,) = self._read("names_suit", self.scope("winner")._replace(player=state.leader))
        at_the_lead = x.Substitution({state.card: state.table[0], state.position: ZERO})
        return x.and_(x.some(state.table[0]), at_the_lead.apply(names), x.is_(state.named_suit, NO_SUIT))

    def _known_inputs(self, ask: str) -> dict[Expr, Input]:
        s = self._lowerer.state
        players = s.shape.players
        table, lengths = ("cards", (players, players)) if ask == "winner" else ("table", (0, players - 1))
        inputs = [
            Input(s.trump, "trump", "suit"),
            Input(s.named_suit, "named_suit", "suit", NO_SUIT),
            Input(s.trick_number, "trick", "number", bounds=(1, s.shape.hand_size + (ask in _RESULTS))),
            Input(s.position, table, "length", bounds=lengths),
            Input(s.turn, "seat", "number", bounds=(0, players - 1)),
            Input(s.napoleon, "napoleon", "number", bounds=(0, players - 1)),
            Input(s.adjutant, "adjutant", "seat", bounds=(0, players - 1)),
            *(_by_own_name(one)._replace(default=0) for one in (self.uncounted, self.left)),
            *(Input(card, table, "nth", place=place) for place, card in enumerate(s.table)),
        ]
        if ask == "deal":
            held = (pair for some in (s.dealt, s.hands) for pair in enumerate(some))
            inputs += (Input(one, "hands", "dealt", place=seat) for seat, one in held)
            inputs.append(Input(s.kitty, "hands", "dealt"))
        for key, by_seat in s.declared.items():
            inputs += (Input(by_seat[seat], "declared", "declared", 0, seat, key.name) for seat in s.seats)
            inputs.append(Input(s.declared_now[key], "declared_in_trick", "declared", 0, None, key.name))
        return {one.variable: one for one in (*inputs, *said_inputs(s))}


def said_inputs(state: State) -> Iterator[Input]:
    for announcement, _, codes, _ in state.said.values():
        for seat, code in enumerate(codes):
            yield Input(
                code,
                "said",
                "said",
                0,
                seat if len(codes) > 1 else None,
                announcement.name,
                kind=announcement.kind,
            )


def said_code(one: Input, moves: Iterable[Move]) -> int:
    """A value that no move could have counts as the highest."""
    own = (move for move in moves if move.announcement and move.announcement.name == one.name)
    return min([0, *(move.points for move in own if one.place in (None, move.seat))][-1], one.variable.high)


def _as_copy(variable: Expr, known: Mapping[Expr, Input]) -> Input | None:
    """An earlier trump or adjutant is written as the present one is."""
    forms = (one for one in known.values() if one.field in ("trump", "adjutant"))
    now = next((one for one in forms if variable.name.startswith(f"{one.field}_")), None)
    return now and now._replace(variable=variable, field=variable.name)


def _by_own_name(variable: Expr) -> Input:
    if variable.kind == "int":
        return Input(variable, variable.name, "number", bounds=(variable.low, variable.high))
    form: Form = "truth" if variable.kind == "bool" else "card" if variable.high == 1 else "cards"
    return Input(variable, variable.name, form)
