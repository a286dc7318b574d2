"""Other people's programs: whether one keeps the rules."""

from yoromeki.conformance.testing import Conformance, conform

__all__ = ["Conformance", "conform"]
