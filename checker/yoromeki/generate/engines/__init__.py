"""A rule set as one program file: its core as functions, and a driver that is the same for all rules."""

from typing import Literal

from yoromeki.core.program import Core
from yoromeki.generate.engines.plan import Plan
from yoromeki.generate.engines.python import PythonWriter
from yoromeki.generate.engines.typescript import TypeScriptWriter


def engine_source(core: Core, target: Literal["python", "typescript"], language: str) -> str:
    """The rules must be proved: a game in the engine does not look for troubles."""
    writer = {"python": PythonWriter, "typescript": TypeScriptWriter}[target]
    # Names are given as the rules are lowered, so what was asked of this core before must not count.
    return writer(Plan(Core(core.loaded, core.choice), language)).source()
