"""What one statement of a rule file says and reads, under one choice of options."""

from collections.abc import Iterator

from yoromeki.cards import NO_SUIT, show_cards
from yoromeki.diagnostics import InputError
from yoromeki.flow.system import System
from yoromeki.ir.expr import FALSE, TRUE, Expr
from yoromeki.lowering.scope import Scope
from yoromeki.model.definitions import Claim, Definition, Key, Let, Node, Note, Promise, Rule, Setting
from yoromeki.model.vocabulary import Type
from yoromeki.rulebook.words import Code
from yoromeki.spelling import without_comments

# In a rule, these pick among the trick or the hand, so alone they have another value.
_SELECTORS = ("highest", "lowest")


class Statements:
    def __init__(self, system: System) -> None:
        self._system, model = system, system.model
        versions = (rule for group in model.versions.values() for rule in group)
        self.rules = [rule for rule in versions if system.lowerer.rules.active(rule) is TRUE]
        stated = (pair for lets in model.values.values() for pair in system.setup.in_force(lets))
        self.lets = {let.key: let for let, holds in stated if holds is TRUE}
        self.notes = [note for note in model.notes if system.setup.on(note.option) is TRUE]
        named = (*self.lets.values(), *model.settings.values(), *model.questions, *model.declarations)
        self._named: dict[Key | None, Definition] = {one.key: one for one in named}

    def nodes(self, one: Rule | Let) -> Iterator[Node]:
        """All that it reads, through the values that it names. One that is never true here is left out."""
        roots = [one.value] if isinstance(one, Let) else [one.claim.condition, one.claim.subject]
        pending, seen = [*filter(None, roots)], set()
        while pending:
            node = pending.pop()
            let = self.lets.get(node.key) if node.key and node.op == "value" else None
            if node not in seen and not (let and node.type is Type.TRUTH and self._lowered(let) is FALSE):
                seen.add(node)
                yield node
                pending += [let.value] if let else node.args[::-1]

    def named_by(self, one: Rule | Let) -> list[Definition]:
        """The values, settings, questions and declarations that it speaks of."""
        targets = one.claim.targets if isinstance(one, Rule) else ()
        keys = [*(node.key for node in self.nodes(one)), *targets]
        return [self._named[key] for key in dict.fromkeys(keys) if key in self._named]

    def _lowered(self, let: Let) -> Expr | None:
        """None where it is refused, as a value may be that no game of this house reads."""
        lowerer = self._system.lowerer
        try:
            with lowerer.demands.gathered():
                node = Node("value", let.value.type, let.span, key=let.key)
                return lowerer.one(node, Scope(lowerer.state.turn))
        except InputError:
            return None

    def value(self, key: Key) -> int | str | None:
        """A number or some cards, where it is the same in every game. Many cards are left to a sentence."""
        one = self._named.get(key)
        if isinstance(one, Setting):
            return self._system.setup.setting(key).value
        if not isinstance(one, Let) or one.value.type not in (Type.NUMBER, Type.CARDS):
            return None
        value = self._lowered(one)
        if not value or value.op != "const" or any(node.op in _SELECTORS for node in self.nodes(one)):
            return None
        if value.kind == "int":
            return value.value
        held = value.mask & self._system.lowerer.deck.mask
        is_told = held.bit_count() > NO_SUIT and one.prose.say("en")
        return None if is_told or not held else show_cards(held)

    def sentences(self, one: Definition | Note) -> list[object]:
        """The author's, or else its source text, after whatever the author said of its option."""
        if one.prose.say("en"):
            return [one.prose]
        match one:
            case Rule():
                text = _claim_text(one.claim)
            case Let():
                text = f"{one.name} = {one.value.span.text}"
            case Promise():
                text = one.condition.span.text
            case _:
                return []
        option = self._system.model.options[one.option].prose if one.option else one.prose
        return [*[option] * bool(option.say("en")), Code(without_comments(text))]


def _claim_text(claim: Claim) -> str:
    """In the rule language, with each expression as it was typed."""
    subject = claim.subject.span.text if claim.subject else ""
    first, *others = [key.name for key in claim.targets] or [""]
    targets = ", ".join([first, *others])
    said = {
        "wins": f"{subject} wins",
        "cannot_win": f"{subject} cannot win",
        "answer": f"{claim.question and claim.question.name} is {subject}",
        "priority": f"{first} overrides {', '.join(others)}",
    }.get(claim.form, f"{claim.form.replace('_', ' ')} {claim.verb} {subject or targets}")
    condition = f"when {claim.condition.span.text}" if claim.condition else ""
    return "\n".join([said, "if possible" * claim.if_possible, condition])
