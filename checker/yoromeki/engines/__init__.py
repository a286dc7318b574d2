"""A rule set as one program file: its rules as functions, and a driver that is the same for all rules."""

from typing import Literal

from yoromeki.engines.c import C
from yoromeki.engines.dialect import Dialect
from yoromeki.engines.plan import plan_of
from yoromeki.engines.python import Python
from yoromeki.engines.typescript import TypeScript
from yoromeki.engines.writer import Writer
from yoromeki.flow.system import System
from yoromeki.limits import deep

Target = Literal["python", "typescript", "c"]


@deep()
def engine_sources(system: System, targets: list[Target], language: str) -> list[str]:
    """The rules must be proved: a game in the engine does not look for troubles."""
    plan = plan_of(system, language)
    dialects: dict[Target, Dialect] = {"python": Python(), "typescript": TypeScript(), "c": C(plan)}
    return [Writer(plan, dialects[target]).source() for target in targets]


def engine_source(system: System, target: Target, language: str) -> str:
    return engine_sources(system, [target], language)[0]
