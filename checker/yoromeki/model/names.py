"""Namespaces. A file sees its own names before its parents', so a parent can grow without breaking it."""

from collections import Counter
from collections.abc import Mapping

from yoromeki.diagnostics import Span, refusal, suggestion
from yoromeki.messages import Text
from yoromeki.model.definitions import WINNABLE, Key
from yoromeki.spelling import fold, is_japanese
from yoromeki.syntax.tree import Name

# A file's own questions share the namespace of values, since both are read by name.
NAMESPACES = ("rule", "value", "setting", "option", "declaration", "promise")
# Things also answer to their display names, which are kept apart so that in one file a name always wins.
ALIASES = {space: f"{space} title" for space in NAMESPACES}
# These are chosen by their display names, so two may not share one.
_CHOSEN = ("option", "setting")
_SHARED = "shared title"


def find(names: Mapping[str, Mapping[str, Key]], namespace: str, text: str) -> Key | None:
    found = [key for key in (names[namespace].get(text), names[ALIASES[namespace]].get(text)) if key]
    return max(found, key=lambda key: key.level, default=None)


def lookup(
    names: Mapping[str, Mapping[str, Key]], namespace: str, text: str, span: Span | None = None
) -> Key:
    key, kind = find(names, namespace, text), Text(f"words.{namespace}")
    if key and key.kind == _SHARED:
        hint = Text("errors.ambiguous_title_help")
        raise refusal("errors.ambiguous_title", span, hint, kind=kind, name=text)
    if key:
        return key
    help = suggestion(text, [*names[namespace], *names[ALIASES[namespace]]])
    elsewhere = next((other for other in NAMESPACES if find(names, other, text)), None)
    if elsewhere == "value" and namespace == "setting":
        help = Text("errors.value_as_question_help", name=text)
    elif elsewhere:
        help = Text("errors.other_kind_help", name=text, kind=Text(f"words.{elsewhere}"))
    elif "・" in text and any(find(names, namespace, part) for part in text.split("・")):
        help = Text("errors.dot_help")
    raise refusal("errors.unknown", span, help, kind=kind, name=text)


class Names:
    def __init__(self, inherited: Mapping[str, Mapping[str, Key]] | None, level: int) -> None:
        self.level = level
        spaces = (*NAMESPACES, *ALIASES.values())
        self.spaces: dict[str, dict[str, Key]] = {
            one: {**inherited[one]} if inherited else {} for one in spaces
        }
        self.spaces["promise"].setdefault(WINNABLE.name, WINNABLE)
        self._declared: dict[tuple[str, str], Span] = {}
        self._numbered: Counter[str] = Counter()
        for key in (key for space in NAMESPACES for key in self.spaces[space].values()):
            self._numbered[key.kind] = max(self._numbered[key.kind], key.number)

    def declare(self, kind: str, name: Name, option: Key | None, title: str = "") -> Key:
        space = "value" if kind == "question" else kind
        is_numbered = not title.strip() or is_japanese(name.text)
        self._numbered[kind] += is_numbered
        key = Key(kind, name.text, self.level, option, self._numbered[kind] * is_numbered)
        self._enter(space, name.text, key, name.span)
        if title and kind in _CHOSEN:
            self._enter(ALIASES[kind], fold(title), key, name.span)
        elif not fold(title).isascii():  # an English title must not take the place of a name
            rival = self.spaces[ALIASES[space]].get(fold(title))
            shared = rival and rival.level == self.level
            self.spaces[ALIASES[space]][fold(title)] = Key(_SHARED, title, self.level) if shared else key
        return key

    def _enter(self, space: str, text: str, key: Key, span: Span) -> None:
        earlier = self._declared.setdefault((space, text), span)
        if earlier is not span:
            help = Text("errors.duplicate_help", line=earlier.line)
            raise refusal("errors.duplicate", span, help, kind=Text(f"words.{key.kind}"), name=text)
        self.spaces[space][text] = key

    def find(self, namespace: str, name: Name) -> Key:
        return lookup(self.spaces, namespace, name.text, name.span)
