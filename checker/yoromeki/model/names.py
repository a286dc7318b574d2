"""Namespaces. A file sees its own names before its parents', so a parent can grow without breaking it."""

from collections.abc import Mapping

from yoromeki.diagnostics import Span, refusal, suggestion
from yoromeki.messages import Text
from yoromeki.model.definitions import WINNABLE, Key
from yoromeki.spelling import fold
from yoromeki.syntax.tree import Name

# A file's own questions share the namespace of values, since both are read by name.
NAMESPACES = ("rule", "value", "setting", "option", "declaration", "promise")
# Options and settings also answer to their display names, which are kept apart so that a name always wins.
ALIASES = {"option": "option title", "setting": "setting title"}


def lookup(
    names: Mapping[str, Mapping[str, Key]], namespace: str, text: str, span: Span | None = None
) -> Key:
    aliases = names[ALIASES[namespace]] if namespace in ALIASES else {}
    found = [key for key in (names[namespace].get(text), aliases.get(text)) if key]
    if found:
        return max(found, key=lambda key: key.level)
    help = suggestion(text, [*names[namespace], *aliases])
    elsewhere = next((other for other in NAMESPACES if text in names[other]), None)
    if elsewhere:
        help = Text("errors.other_kind_help", name=text, kind=Text(f"words.{elsewhere}"))
    raise refusal(
        "errors.unknown", span, help, kind=Text(f"words.{namespace}"), name=span.text if span else text
    )


class Names:
    def __init__(self, inherited: Mapping[str, Mapping[str, Key]] | None, level: int) -> None:
        self.level = level
        self.spaces: dict[str, dict[str, Key]] = {
            space: dict(inherited[space]) if inherited else {} for space in (*NAMESPACES, *ALIASES.values())
        }
        self.spaces["promise"].setdefault(WINNABLE.name, WINNABLE)
        self._declared: dict[tuple[str, str], Span] = {}

    def declare(self, kind: str, name: Name, option: Key | None, title: str = "") -> Key:
        space = "value" if kind == "question" else kind
        key = Key(kind, name.text, self.level, option)
        self._enter(space, name.text, key, name.span)
        if title and kind in ALIASES:
            self._enter(ALIASES[kind], fold(title), key, name.span)
        return key

    def _enter(self, space: str, text: str, key: Key, span: Span) -> None:
        earlier = self._declared.setdefault((space, text), span)
        if earlier is not span:
            help = Text("errors.duplicate_help", line=earlier.line)
            raise refusal("errors.duplicate", span, help, kind=Text(f"words.{key.kind}"), name=text)
        self.spaces[space][text] = key

    def find(self, namespace: str, name: Name) -> Key:
        return lookup(self.spaces, namespace, name.text, name.span)
