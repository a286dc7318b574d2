"""What a front end needs to speak: messages, lines and refusals. Lines are lazy, so it needs `deep` too."""

from yoromeki.diagnostics import refusal, suggestion
from yoromeki.limits import deep
from yoromeki.messages import LANGUAGES, Speakable, Text, quoted
from yoromeki.report.page import Line, render
from yoromeki.spelling import fold

__all__ = ["LANGUAGES", "Line", "Speakable", "Text", "deep", "fold", "quoted", "render"]
__all__ += ["refusal", "suggestion"]
