"""The Markdown code fence that comes along when a file is pasted from a chat."""

import re

from yoromeki.diagnostics import Source, Span, refusal
from yoromeki.messages import Text
from yoromeki.spelling import fold_in_place

_SIGNS = ("```", "~~~", "｀｀｀", "～～～")
_FENCE = r"(?:`{3,}+|~{3,}+)"
# A language's name goes with the fence. Anything else on its line is content, as some chats have it.
_LINE = rf"(?m)^ *+{_FENCE}(?: *+[\w+.:/-]++(?: ++\w++=\S++)*+ *+(?=$|\{{|ruleset\b))?"
_CLOSING = rf"(?<![`~]){_FENCE}(?= *+$)"


def _fences(text: str) -> list[tuple[int, int]]:
    """Where each starts and ends. No line of a rule file or of JSON can start like one."""
    if not any(sign in text for sign in _SIGNS):
        return []
    folded = fold_in_place(text)
    found = [one.span() for one in re.finditer(_LINE, folded)]
    if len(found) % 2 and (last := re.compile(_CLOSING).search(folded.rstrip(), found[-1][1])):
        found.append(last.span())
    return found


def unfenced(text: str) -> str:
    """With spaces for the fences, so that every character is at its old offset."""
    pieces, done = list[str](), 0
    for start, end in _fences(text):
        pieces += text[done:start], " " * (end - start)
        done = end
    return "".join(pieces) + text[done:]


def _first_word(text: str, start: int, end: int) -> tuple[int, int] | None:
    """With the rest of its line. Comments do not count."""
    found = re.search(r"(?m)^ *+([^#\s].*)", fold_in_place(text[start:end]))
    return (start + found.start(1), start + found.end(1)) if found else None


def _blocks(text: str) -> list[tuple[int, int]]:
    """Each opening fence and its closing one in turn, where one of them was not copied too."""
    fences, end = _fences(text), len(text)
    if len(fences) == 1 and not _first_word(text, fences[0][1], end):
        return [(0, 0), *fences]
    return fences + [(end, end)] * (len(fences) % 2)


def end_inside(text: str) -> int:
    """Where the last closing fence starts, or else the end."""
    return blocks[-1][0] if (blocks := _blocks(text)) else len(text)


def refuse_text_outside(source: Source) -> None:
    """It may be talk, or a rule that was meant. To read it or to pass over it would be a guess."""
    if not (fences := _blocks(text := source.text)):
        return
    starts, ends = [0, *(end for _, end in fences[1::2])], [*(start for start, _ in fences[::2]), len(text)]
    for start, end in zip(starts, ends, strict=True):
        if outside := _first_word(text, start, end):
            fence = "~~~" if "~" in fold_in_place(text[slice(*fences[0])]) else "```"
            help = Text("errors.outside_fence_help")
            raise refusal("errors.outside_fence", Span(source, *outside), help, fence=fence)
