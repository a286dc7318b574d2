"""Runs the examples of a rule file."""

from typing import NamedTuple

from yoromeki import cards
from yoromeki.diagnostics import Problems, Span, refusal
from yoromeki.fields import not_in_deck
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.asks import checks_of
from yoromeki.ir.evaluate import Position
from yoromeki.ir.sayings import code_of
from yoromeki.lowering import builtins
from yoromeki.lowering.announcements import given_code
from yoromeki.lowering.scope import Scope
from yoromeki.model.choices import example_choice
from yoromeki.model.definitions import WINNER, Case, Example, Key, Model, Rule
from yoromeki.model.load import Loaded, checked
from yoromeki.model.names import lookup
from yoromeki.model.vocabulary import GIVENS, QUESTIONS, TOTALS, Type
from yoromeki.runtime.explanation import Explanation
from yoromeki.runtime.troubles import Inspector, Trouble


class Failure(NamedTuple):
    example: Example
    case: Case
    system: System
    question: Key | None  # the last one asked
    rules: tuple[Rule, ...]  # those that decided it
    got: tuple[Type, tuple[int, ...]] | None  # the left side, where the case expects two things to be equal
    trouble: Trouble | None


def run_examples(loaded: Loaded) -> tuple[int, list[Failure]]:
    """How many ran, and the cases that failed. A shipped parent's are left to the product's own tests."""
    failures: list[Failure] = []
    ran, problems = 0, Problems()
    for model in loaded.model.lineage:
        if not model.examples or (model.source.shipped and model is not loaded.model):
            continue
        own = loaded if model is loaded.model else checked(model)
        systems: dict[object, System] = {}
        for example in model.examples:
            with problems:
                choice = example_choice(model, example)
                identity = (choice.options, frozenset(choice.settings.items()))
                if identity not in systems:
                    systems[identity] = System(own, choice)
                failures += filter(None, (_run(example, case, systems[identity]) for case in example.cases))
                ran += 1
    problems.finish()
    return ran, failures


def _about_auction(case: Case) -> bool:
    nodes = list(case.expected.walk())
    asked = [one.key.name for one in nodes if one.op == "question" and one.key and one.key.is_built_in]
    judges_bid = any(one.op in ("bid_allowed", "pass_allowed") for one in nodes)
    return judges_bid or any(QUESTIONS[name].group == "auction" for name in asked)


def _about_a_contract(case: Case, model: Model) -> bool:
    judged = (one.key for one in case.expected.walk() if one.op == "may_declare" and one.key)
    return any(model.types.get(key) is Type.CONTRACT for key in judged)


def _run(example: Example, case: Case, system: System) -> Failure | None:
    amending = _about_a_contract(case, system.model)
    state, lowerer, bidding = system.state, system.lowerer, amending or _about_auction(case)
    numbers = {name: value for name, value, _ in case.givens if isinstance(value, int)}
    values = _Setting(case, system, bidding, amending).values
    scope = builtins.offer_scope(state, Scope(state.turn)) if bidding else Scope(state.turn)
    if "points" in numbers:
        left = numbers.get("points_left", 0)
        rest = max(0, state.shape.all_points.value - numbers["points"] - left)
        numbers = {"allies_points": rest, "points_left": left} | numbers
    scope = scope.giving(**{name: x.number(numbers[name]) for name in TOTALS if name in numbers})
    with lowerer.demands.gathered() as asked:
        holds = lowerer.one(case.expected, scope)
    values = dict.fromkeys(state.history, 0) | values
    values |= {old: values[one] for one, old in state.first_copies.items()}
    values |= {
        one.saying: Position(values).of(given_code(system.model, state, key, scope))
        for key, one in state.said.items()
    }
    position = Position(values)
    checks = [check for check in checks_of(asked) if position.of(check.when)]
    if len(case.table) != state.shape.players and any(check.ask.question is WINNER for check in checks):
        raise refusal("records.cards_length", case.span, found=len(case.table), players=state.shape.players)
    troubles = Inspector(checks).troubles(values)
    if not troubles and position.of(holds):
        return None
    last = troubles[0].ask if troubles else checks[-1].ask if checks else None
    rules = tuple(say.rule for say in Explanation(last, position).standing) if last else ()
    got = None
    if case.expected.op == "==":
        left_side = case.expected.args[0]
        got = (left_side.type, tuple(map(position.of, lowerer.terms(left_side, scope))))
    question = last.question if last else None
    return Failure(example, case, system, question, rules, got, troubles[0] if troubles else None)


class _Setting:
    """The position that a case describes. What it leaves unsaid is as plain as can be."""

    def __init__(self, case: Case, system: System, bidding: bool, amending: bool) -> None:
        self._state = state = system.state
        self._names = system.model.names
        announced = [
            one for one in case.givens if one[0] not in GIVENS or one[1] in system.model.announcements
        ]
        self._case = case = case._replace(givens=tuple(one for one in case.givens if one not in announced))
        self._said = {name: value for name, value, _ in case.givens if isinstance(value, int)}
        self.values = {one: value.value for one, value in state.initial.items() if value.op == "const"}
        self.values |= {state.offer: 0, state.offer_trump: cards.NO_SUIT, state.card: 0}
        self.values |= dict.fromkeys(state.declaring.values(), 0)
        self._said = {"standing_bidder": 0} | self._said if amending else self._said
        self._assign(bidding)
        self._seat_players(bidding)
        self._deal()
        for given in announced:
            self._announce(*given)
        turn, taken = self.values[state.turn], self._said.get("taken", 0)
        self.values |= dict.fromkeys(state.taken, 0) | {state.taken[turn]: taken}
        self.values[state.points_taken[turn]] = Position({}).of(state.points_in(x.card_set(taken)))

    def _announce(self, name: str, value: int | Key, span: Span) -> None:
        key = value if isinstance(value, Key) else lookup(self._names, "declaration", name, span)
        if key not in self._state.said:
            raise refusal("replay.no_such_declaration", span, name=key.name)
        announcement, _, codes, saying = self._state.said[key]
        code = 1 if isinstance(value, Key) else code_of(announcement.kind, value)
        if code > saying.high:
            most = saying.high - (announcement.kind is Type.PLAYER)
            raise refusal("errors.given_range", span, name=name, low=0, high=most)
        self.values[codes[self.values[self._state.turn] % len(codes)]] = code

    def _assign(self, bidding: bool) -> None:
        s, case = self._state, self._case
        targets = {"bid": s.offer, "trump": s.offer_trump} if bidding else {}
        targets |= {"standing_bid": s.bid, "standing_trump": s.trump, "standing_bidder": s.napoleon}
        targets |= {
            "trick": s.trick_number,
            "hand": s.hands[0],
            "taken": s.played,
            **dict.fromkeys(TOTALS, s.discarded_points),
        }
        targets |= dict.fromkeys(("player", "declared", "passed", "trick_taker"), s.turn)
        for name, value, span in case.givens:
            variable = targets.get(name) or getattr(s, name)
            # With no cards in play, one trick past the last stands for the end of the game.
            highest = variable.high - (name == "trick" and bool(case.table or "hand" in self._said))
            if isinstance(value, Key):
                if value not in s.declared:
                    raise refusal("replay.no_such_declaration", span, name=value.name)
            elif variable.kind == "set" and value & ~variable.mask:
                raise not_in_deck(next(cards.each_card(value & ~variable.mask)), span)
            elif variable.kind == "int" and not variable.low <= value <= highest:
                raise refusal("errors.given_range", span, name=name, low=max(variable.low, 0), high=highest)
            elif name not in ("hand", "taken", "passed", "trick_taker", *TOTALS):
                self.values[variable] = value
        if len(case.table) > s.shape.players:
            raise refusal("records.cards_length", case.span, found=len(case.table), players=s.shape.players)
        for card in case.table:
            if not card & s.shape.deck.value:
                raise not_in_deck(card, case.span)
        self.values |= dict(zip(s.table, case.table, strict=False)) | {s.position: len(case.table)}
        self.values[s.discarded_points] = Position(self.values).of(s.points_in(s.discards))
        self.values[s.played] |= self._said.get("taken", 0)

    def _seat_players(self, bidding: bool) -> None:
        s, said, values = self._state, self._said, self.values
        if bidding and "standing_bid" in said:
            values |= {s.napoleon: said.get("standing_bidder", s.seats[-1]), s.bids_made: 1}
        elif not bidding:
            values[s.napoleon] = said.get("napoleon", 0)
        if not bidding and said.get("adjutant") == values[s.napoleon] >= 0:
            raise refusal("records.own_adjutant", self._case.span)
        values[s.leader] = said.get("leader", max(0, values[s.napoleon]) * (not bidding))
        values[s.turn] = said.get("player", (values[s.leader] + len(self._case.table)) % s.shape.players)
        for name, value, _ in self._case.givens:
            if isinstance(value, Key):
                values |= {s.declared[value][values[s.turn]]: 1, s.declared_now[value]: 1}
            elif name == "passed":
                values |= {s.passed[value]: 1, s.passes: values[s.passes] + 1}
        values[s.passes] = max(values[s.passes], values[s.passes_in_a_row])
        taker = said.get("trick_taker", values[s.leader])
        values |= dict.fromkeys(s.takers[: values[s.trick_number] - 1], taker)

    def _deal(self) -> None:
        """The cards that the case does not mention go round the other hands."""
        s, said, values = self._state, self._said, self.values
        hands = {values[s.turn]: said["hand"]} if "hand" in said else {}
        others = [seat for seat in s.seats if seat not in hands]
        placed = sum(self._case.table)
        for name in ("hand", "kitty", "discards", "played", "taken"):
            placed |= said.get(name, 0)
        rest = list(cards.each_card(s.shape.deck.value & ~placed))[::-1]
        hands |= {seat: sum(rest[n :: len(others)][: s.shape.hand_size]) for n, seat in enumerate(others)}
        for seat, hand in hands.items():
            values |= {s.hands[seat]: hand, s.dealt[seat]: hand}
        values.setdefault(s.kitty, sum(rest[len(others) * s.shape.hand_size :]))
