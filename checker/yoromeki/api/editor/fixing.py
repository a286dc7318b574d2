"""Where the line that a finding offers goes in the file."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from yoromeki.check.findings import Finding
from yoromeki.diagnostics import Source, Span
from yoromeki.messages import Text
from yoromeki.model.definitions import Definition, Rule
from yoromeki.settle.draft import Draft
from yoromeki.syntax import tree
from yoromeki.syntax.context import Words
from yoromeki.syntax.parser import parse

_STATEMENTS = ("ruling ", "replace ", "waive ", "drop option ")
_RANKS = ("overrides ", "yields to ")


class Edit(NamedTuple):
    words: Text
    span: Span
    text: str


def edits_for(finding: Finding, source: Source) -> Iterator[Edit]:
    """Its fix, and then the opposite priority that a conflict's help offers."""
    lines = [finding.fix] * bool(finding.fix)
    lines += (
        str(one.fields["line"])
        for one in finding.help
        if isinstance(one, Text) and one.key == "findings.help_or"
    )
    culprits = finding.trouble.culprits if finding.trouble else ()
    rule = next((one for one in culprits if isinstance(one, Rule)), None)
    for line in filter(None, lines):
        if line.startswith(_STATEMENTS):
            yield appended(line, source)
        elif rule:
            yield _in_rule(line, rule)


def appended(line: str, source: Source) -> Edit:
    draft = Draft(source.text, lambda text: source)
    end, after = len(draft.body), draft.adding(line).body
    return Edit(Text("editor.add", line=line), Span(source, end, end), after[end:])


@lru_cache(maxsize=2)
def _claims(source: Source) -> dict[int, Span]:
    """By where each rule's name starts."""
    words, statements = Words(source), parse(source).statements
    members = (one for top in statements for one in (top.members if isinstance(top, tree.Option) else [top]))
    starts = {one.name.span.start: one.claim.span.start for one in members if isinstance(one, tree.Rule)}
    return {name: Span(source, start, words.claim_end(start)) for name, start in starts.items()}


def _in_rule(line: str, rule: Definition) -> Edit:
    claim = _claims(rule.span.source)[rule.span.start]
    if not line.startswith(_RANKS):
        return Edit(Text("editor.restate", line=line, rule=rule.name), claim, line)
    words, text = Text("editor.add_to_rule", line=line, rule=rule.name), claim.source.lined
    indent = text[claim.start - claim.column + 1 : claim.start]
    rest = re.compile(r"[^\S\n]*(?:[#＃].*)?$", re.MULTILINE).match(text, claim.end)
    if rest and not indent.strip():
        return Edit(words, Span(claim.source, rest.end(), rest.end()), f"\n{indent}{line}")
    return Edit(words, claim._replace(start=claim.end), f" {line}")
