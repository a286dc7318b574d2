"""Finds the errors that show only when rules are lowered, in the parts that a command would not lower."""

from functools import cache

from yoromeki.diagnostics import Problems
from yoromeki.flow.system import System
from yoromeki.lowering.scope import Scope
from yoromeki.model.choices import Choice, with_needs
from yoromeki.model.definitions import Key
from yoromeki.model.load import Loaded

_CAN_FAIL = ("/", "%", "*", "+", "-")


def vet_game(loaded: Loaded, choice: Choice) -> None:
    """Lowers a user's whole game, so that every command refuses what one would."""
    if not loaded.model.source.shipped:
        System(loaded, choice).transitions  # noqa: B018


def vet_arithmetic(loaded: Loaded, choice: Choice) -> None:
    """Division by zero and numbers out of range, even in an option that is off or an unread value."""

    @cache
    def system_with(option: Key | None) -> System:
        return System(loaded, with_needs(loaded.model, choice, [option]) if option else choice)

    problems = Problems()
    for definition, node in loaded.model.expressions():
        option = definition.option or definition.key.option
        if not definition.span.source.shipped and any(part.op in _CAN_FAIL for part in node.walk()):
            with problems:
                system = system_with(None if option in choice.options else option)
                system.lowerer.terms(node, Scope(system.state.turn))
    problems.finish()
