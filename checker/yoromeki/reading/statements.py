"""What the statements of a rule file read, and the values that are fixed, under one choice of options."""

from collections.abc import Iterator
from functools import cached_property

from yoromeki.diagnostics import InputError
from yoromeki.flow.system import System
from yoromeki.ir.expr import FALSE, TRUE, Expr
from yoromeki.lowering.scope import Scope
from yoromeki.model.definitions import Definition, Key, Let, Node, Note, Promise, Rule
from yoromeki.model.vocabulary import FUNCTIONS, TALLIES, VALUES, Type

# In a rule, these pick among the trick or the hand, so alone they have another value.
SELECTORS = ("highest", "lowest", "first", "last", "otherwise")
KEEPS_POOL = ("union", "intersection", "minus", "if", "value", *SELECTORS)
_NO_TERMS = ("rule", "option")


def roots_of(one: Definition | Note) -> list[Node]:
    match one:
        case Rule():
            return [*filter(None, (one.claim.subject, one.claim.condition))]
        case Let():
            return [one.value]
        case Promise():
            return [one.condition]
    return []


class Statements:
    def __init__(self, system: System) -> None:
        # A system of its own, since lowering a value that no rule reads can add to the state.
        self.system, self.model = System(system.loaded, system.choice), system.model
        self._fixable: dict[Key, bool] = {}
        self._lowered: dict[Node | Key, Expr | None] = {}

    @cached_property
    def rules(self) -> list[Rule]:
        versions = (rule for group in self.model.versions.values() for rule in group)
        return [rule for rule in versions if self.system.lowerer.rules.active(rule) is TRUE]

    @cached_property
    def in_force(self) -> frozenset[Rule]:
        return frozenset(self.rules)

    @cached_property
    def lets(self) -> dict[Key, Let]:
        stated = (pair for lets in self.model.values.values() for pair in self.system.setup.in_force(lets))
        return {let.key: let for let, holds in stated if holds is TRUE}

    @cached_property
    def notes(self) -> list[Note]:
        return [note for note in self.model.notes if self.system.setup.on(note.option) is TRUE]

    @cached_property
    def named(self) -> dict[Key | None, Definition]:
        """For each key, the statement in force, or else the first."""
        model = self.model
        stated = (*model.questions, *model.declarations, *model.settings.values(), *model.options.values())
        first = (*model.rules[::-1], *model.lets[::-1], *stated, *model.promises)
        return {one.key: one for one in (*first, *self.lets.values(), *self.rules)}

    @cached_property
    def uses(self) -> tuple[set[Key | None], set[Key | None]]:
        """The values that are read as a claim's cards, and those that are read in any other way."""
        rules = [rule for rule in self.model.rules if rule.claim.subject and rule.claim.form != "answer"]
        picking = {rule.claim.subject for rule in rules}
        stated = (*self.model.rules, *self.model.promises)
        pending = [(root, root in picking) for one in stated for root in roots_of(one)]
        found: dict[bool, set[Key | None]] = {True: set(), False: set()}
        while pending:
            node, picks = pending.pop()
            if node.key and node.op == "value" and node.key not in found[picks]:
                found[picks].add(node.key)
                pending += ((let.value, picks) for let in self.model.values[node.key])
            pending += (
                (one, picks and node.op in KEEPS_POOL and one.type is Type.CARDS) for one in node.args
            )
        return found[True], found[False]

    def nodes(self, one: Definition | Node) -> Iterator[Node]:
        """All that it reads, through the values that it names. One that is never true here is left out."""
        pending, seen = [one] if isinstance(one, Node) else roots_of(one), set()
        while pending:
            node = pending.pop()
            let = self.lets.get(node.key) if node.key and node.op == "value" else None
            if node not in seen and not (let and node.type is Type.TRUTH and self.lowered(node) is FALSE):
                seen.add(node)
                yield node
                pending += [let.value] if let else node.args[::-1]

    def named_by(self, one: Definition) -> list[Definition]:
        """The values, settings, questions and declarations that it speaks of."""
        targets = one.claim.targets if isinstance(one, Rule) else ()
        keys = dict.fromkeys([*(node.key for node in self.nodes(one)), *targets])
        return [self.named[key] for key in keys if key in self.named and key and key.kind not in _NO_TERMS]

    def node_for(self, key: Key) -> Node:
        """The expression that is just this name."""
        op = "value_of" if key.kind == "setting" else key.kind
        return Node(op, self.model.types.get(key, Type.NUMBER), self.named[key].span, key=key)

    def lowered(self, node: Node) -> Expr | None:
        """None where it is refused, as a value may be that no game of this house reads."""
        place = node.key if node.key and node.op in ("value", "question") else node
        if place not in self._lowered:
            lowerer = self.system.lowerer
            try:
                with lowerer.demands.gathered():
                    self._lowered[place] = lowerer.one(node, Scope(lowerer.state.turn))
            except InputError:
                self._lowered[place] = None
        return self._lowered[place]

    def _may_be_fixed(self, node: Node) -> bool:
        """It reads nothing of the game, and has no selector. Only those are worth lowering.

        Recursion through `all` or a generator would use the C stack, of which a browser has little.
        """
        if node.op == "value" and node.key:
            if node.key not in self._fixable:
                self._fixable[node.key] = node.key in self.lets and self._may_be_fixed(
                    self.lets[node.key].value
                )
            return self._fixable[node.key]
        builtin = VALUES.get(node.op) or FUNCTIONS.get(node.op)
        is_asked = node.op == "applies" or (node.key and node.key.is_built_in)
        if node.op in (*SELECTORS, *TALLIES) or is_asked or (builtin and builtin.needs):
            return False
        return not [one for one in node.args if not self._may_be_fixed(one)]

    def fixed(self, node: Node) -> int | None:
        """The value, where it is the same in every game. Cards are those of the deck."""
        if node.type not in (Type.NUMBER, Type.CARDS, Type.TRUTH, Type.SUIT):
            return None
        if not self._may_be_fixed(node):
            return None
        if not (value := self.lowered(node)) or value.op != "const":
            return None
        return value.value & self.system.lowerer.deck.mask if node.type is Type.CARDS else value.value
