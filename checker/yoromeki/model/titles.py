"""What a player calls a rule, a value or an option."""

import re
from typing import NamedTuple

from yoromeki.messages import Text, catalogue
from yoromeki.model.definitions import Definition, Key, Note
from yoromeki.spelling import is_japanese
from yoromeki.syntax.tree import Prose


class Name(NamedTuple):
    """Its display name or its name, whichever is in the reader's language. If neither is, a number."""

    name: str
    prose: Prose = Prose()
    key: Key | None = None

    def say(self, language: str) -> str:
        title, plain = self.prose.title.strip(), self.name.replace("_", " ").strip() or self.name
        if language == "en" and (english := self.prose.english_title.strip()):
            return english
        if title and (language == "ja" or not is_japanese(title)):
            return title
        if is_japanese(plain) != (language == "ja") and self.key and self.key.number:
            return Text(f"words.untitled_{self.key.kind}", number=self.key.number).say(language)
        return title if title and is_japanese(plain) else plain[0].upper() + plain[1:]


def title_of(one: Definition | Note) -> Name:
    return Name(one.name, one.prose, one.key if isinstance(one, Definition) else None)


def has_numbered_name(text: str, language: str) -> bool:
    """Such words must not be stored, since the numbers shift when a rule is removed."""
    forms = (one[language] for key, one in catalogue("words").items() if key.startswith("untitled_"))
    return any(re.search(form.format(number=r"\d"), text) for form in forms)
