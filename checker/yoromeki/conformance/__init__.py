"""Other people's programs: whether one keeps the rules, and which rules it keeps."""

from yoromeki.conformance.identifying import Identification, identify
from yoromeki.conformance.testing import Conformance, conform

__all__ = ["Conformance", "Identification", "conform", "identify"]
