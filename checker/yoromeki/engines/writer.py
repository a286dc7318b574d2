"""Writes a plan as source text. What the target languages spell differently is left to a subclass."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from yoromeki import cards
from yoromeki.engines import facts, naming
from yoromeki.engines.forms import Form
from yoromeki.engines.plan import Plan, Routine, Section
from yoromeki.ir.expr import Expr
from yoromeki.model.definitions import Definition
from yoromeki.model.vocabulary import CONSTANTS, Type

_WIDTH = 110
_SETS = {mask: name.upper() for name, (kind, mask) in CONSTANTS.items() if kind is Type.CARDS}
_SETS |= zip((*cards.SUIT_CARDS, cards.JOKERS), "SPADES HEARTS DIAMONDS CLUBS JOKERS".split(), strict=True)


class Writer(ABC):
    suffix: str
    comment_sign: str
    tab: str
    gap: int  # blank lines between definitions

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._remarked: set[Definition] = set()
        self._constants: dict[tuple[object, ...], str] = {}
        self._definitions: list[str] = []
        # Each constant that is named after a rule ends in `_TABLE`, and none of the driver's does.
        self._constant_names = naming.Namer(())
        state, fields = plan.state, naming.Namer([*plan.lists, "kitty", "copy", "constructor"])
        self.fields = {one: fields.fresh(naming.identifier(one.name, "kept")) for one in plan.initial}
        self.fields[state.kitty] = "kitty"
        self.parameters = {state.offer: "m.offer", state.offer_trump: "m.suit", state.naming: "m.suit"}
        self.parameters |= {said.saying: "m.offer" for said in state.said.values()}
        self.parameters |= {plan.seat: "m.seat", state.card: "m.card"}
        self.parameters |= {flag: f"m.declaring[{n}]" for n, flag in enumerate(state.declaring.values())}

    def source(self) -> str:
        plan = self.plan
        sections = [*plan.steps.values(), plan.readings, *plan.queries.values()]
        functions = [block for section in sections for block in self._section(section)]
        about = (facts.about_cards, facts.about_rules, facts.about_requests)
        blocks = [
            "\n".join([*map(self.comment, facts.header(plan)), "", self._template("prelude")]),
            *("\n".join(line for fact in group(plan) for line in self.fact_lines(fact)) for group in about),
            "\n".join(self._definitions),
            self._template("records"),
            "\n".join(self.state_class()),
            *functions,
            "\n".join(self.step_list()),
            self._template("game"),
            self._template("adapter"),
        ]
        return ("\n" * (self.gap + 1)).join(filter(None, blocks)) + "\n"

    def _template(self, part: str) -> str:
        return _read_template(f"{part}.{self.suffix}.txt")

    def _section(self, section: Section) -> list[str]:
        blocks = ["\n".join(self.function(routine, section)) for routine in section.routines.values()]
        folded = [line for rule in section.rules for line in self.remark(rule)]
        return ["\n".join([self.comment(f"--- {section.title} ---"), *folded]), *blocks]

    def comment(self, text: str) -> str:
        return f"{self.comment_sign} {text}"

    def remark(self, definition: Definition | None) -> list[str]:
        """A rule's sentence, the first time that the rule is met."""
        if definition is None or definition in self._remarked:
            return []
        self._remarked.add(definition)
        return [self.comment(naming.remark(self.plan.reader, definition, self.plan.language))]

    def indented(self, lines: Iterable[str]) -> list[str]:
        return [self.tab + line if line else line for line in lines]

    def bracketed(
        self, opening: str, items: Sequence[str], closing: str, *, packed: bool = False
    ) -> list[str]:
        """On one line if it fits, or else with one item on each, or as many as fit."""
        if len(whole := opening + ", ".join(items) + closing) <= _WIDTH - 2 * len(self.tab):
            return [whole]
        lines: list[str] = []
        for item in items:
            if packed and lines and len(self.tab + lines[-1] + item) + 2 <= _WIDTH:
                lines[-1] += f" {item},"
            else:
                lines.append(f"{item},")
        return [opening, *self.indented(lines), closing]

    def card_set(self, mask: int) -> str:
        """The name of a constant that holds these cards."""
        if (mask,) not in self._constants:
            few = "_".join(cards.codes(mask)) if mask.bit_count() <= 4 else "CARDS"
            shape = self.plan.state.shape
            known = {**_SETS, shape.point_cards.mask: "POINT_CARDS", shape.deck.mask: "DECK"}
            known = {shape.deck.mask & ~one: f"ALL_BUT_{name}" for one, name in known.items()} | known
            name = self._constants[mask,] = self._constant_names.fresh(known.get(mask, few))
            shown = self.tab[:2] + self.comment(cards.show_cards(mask)) if name.startswith("CARDS") else ""
            self._definitions.append(self.set_constant(name, mask) + shown)
        return self._constants[mask,]

    def table(self, expr: Expr, form: Form, label: naming.Label | None) -> str:
        """The name of a constant that holds a lookup's values."""
        players = self.plan.state.shape.players
        wish = label.name if label else naming.identifier(f"by_{form.args[0].name}".rstrip("_"), "by")
        is_round = all(one == (form.values[0] + step) % players for step, one in enumerate(form.values))
        if expr.kind == "int" and len(form.values) == players and is_round:
            wish = f"seat_plus_{form.values[0]}"
        key = (wish, expr.kind, form.values)
        if key not in self._constants:
            name = self._constants[key] = self._constant_names.fresh(f"{wish.upper()}_TABLE")
            self._definitions += self.table_constant(name, expr, form.values)
        return self._constants[key]

    def initial_lists(self) -> Iterator[tuple[str, Expr, Expr | None]]:
        """Each list's name and first member, and the value that all start with: none for the hands."""
        for name, members in self.plan.lists.items():
            value = self.plan.state.initial.get(members[0], members[0])
            yield name, members[0], value if value.op == "const" else None

    @abstractmethod
    def fact_lines(self, fact: facts.Fact) -> list[str]: ...
    @abstractmethod
    def set_constant(self, name: str, mask: int) -> str: ...
    @abstractmethod
    def table_constant(self, name: str, expr: Expr, values: Sequence[int]) -> list[str]: ...
    @abstractmethod
    def state_class(self) -> list[str]: ...
    @abstractmethod
    def step_list(self) -> list[str]: ...
    @abstractmethod
    def function(self, routine: Routine, section: Section) -> list[str]: ...


@cache
def _read_template(name: str) -> str:
    return (Path(__file__).parent / "templates" / name).read_text(encoding="utf-8").strip("\n")
