"""A rule set as one program file: its system as functions, and a driver that is the same for all rules."""

from typing import Literal

from yoromeki.engines.plan import Plan
from yoromeki.engines.python import PythonWriter
from yoromeki.engines.typescript import TypeScriptWriter
from yoromeki.flow.system import System


def engine_source(system: System, target: Literal["python", "typescript"], language: str) -> str:
    """The rules must be proved: a game in the engine does not look for troubles."""
    writer = {"python": PythonWriter, "typescript": TypeScriptWriter}[target]
    # Names are given as the rules are lowered, so what was asked of this system before must not count.
    return writer(Plan(System(system.loaded, system.choice), language)).source()
