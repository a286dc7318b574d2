"""Finds the errors that show only when rules are lowered, in the parts that a command would not lower."""

from collections.abc import Iterator
from functools import cache

from yoromeki.core.program import Core
from yoromeki.core.scope import Scope
from yoromeki.diagnostics import Problems
from yoromeki.model.choices import Choice, with_needs
from yoromeki.model.definitions import Key, Model, Node
from yoromeki.model.load import Loaded

_CAN_FAIL = ("/", "%", "*", "+", "-")


def vet_game(loaded: Loaded, choice: Choice) -> None:
    """Lowers a user's whole game, so that every command refuses what one would."""
    if not loaded.model.source.shipped:
        Core(loaded, choice).flow  # noqa: B018


def vet_arithmetic(loaded: Loaded, choice: Choice) -> None:
    """Division by zero and numbers out of range, even in an option that is off or an unread value."""

    @cache
    def core_with(option: Key | None) -> Core:
        return Core(loaded, with_needs(loaded.model, choice, [option]) if option else choice)

    problems = Problems()
    for node, option in _written(loaded.model):
        if any(part.op in _CAN_FAIL for part in node.walk()):
            with problems:
                core = core_with(None if option in choice.options else option)
                core.lowerer.terms(node, Scope(core.state.turn))
    problems.finish()


def _written(model: Model) -> Iterator[tuple[Node, Key | None]]:
    """Each expression of the user's own files, with the option that it stands in."""
    rules = [rule for versions in model.versions.values() for rule in versions]
    found = [
        *((rule, node) for rule in rules for node in (rule.claim.condition, rule.claim.subject)),
        *((let, let.value) for versions in model.values.values() for let in versions),
        *((promise, promise.condition) for promise in model.promises),
    ]
    for definition, node in found:
        if node and not definition.span.source.shipped:
            yield node, definition.option or definition.key.option
