"""Which file the workbench keeps its work in, and which others it may read."""

from collections.abc import Mapping, Sequence
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from yoromeki import limits
from yoromeki.diagnostics import Source, Span, refusal
from yoromeki.messages import Text
from yoromeki.model.load import SUFFIX, load, load_shipped, shipped
from yoromeki.settle.draft import Draft
from yoromeki.settle.editing import mended
from yoromeki.settle.rule_file import RuleFile
from yoromeki.settle.switching import switched, with_setting
from yoromeki.settle.writing import string
from yoromeki.spelling import fold
from yoromeki.syntax.grammar import words_of

# The first line of a file that the workbench named itself. It takes up no other file unasked.
_OWN_LINE = "# yoromeki web\n"


def widest_house() -> str:
    """The shipped rule set that offers the most options. Of equals, the one that the others extend."""
    models = {name: load_shipped(name).model for name in shipped()}
    return max(models, key=lambda name: (len(models[name].options), -len(models[name].lineage)))


class Workspace(NamedTuple):
    """Plain values only, since each job's process gets a copy."""

    path: str
    starter: str  # the text until the file exists
    encoding: str
    parent: str  # what the file said after `extends` when it was given

    @staticmethod
    def of(rules: str | None, language: str) -> "Workspace":
        house = fold(rules) if rules and fold(rules) in shipped() and not Path(rules).is_file() else None
        starter = f"ruleset {string(Text('web.new_title').say(language))} extends {house or widest_house()}\n"
        if rules is None or house:
            file, starter = _home(f"my_{house or 'house'}"), _OWN_LINE + starter
        else:
            file = RuleFile.read(Path(rules))
            if file.data is None and not (file.path.suffix == SUFFIX and file.path.parent.is_dir()):
                load(rules)  # refuses it, as every other command does
        parent = _parent_in(Source("", file.text))
        return Workspace(str(file.path), starter, file.encoding, parent.text if parent else "")

    def read(self) -> RuleFile:
        return RuleFile.read(Path(self.path))

    def text_of(self, file: RuleFile) -> str:
        return self.starter if file.data is None else file.text

    def draft(self, text: str, language: str) -> Draft:
        limits.FILE_BYTES.enforce(len(text.encode(self.encoding, "replace")))
        return Draft(text, self._guarded_source, language, self.encoding)

    def switch(self, use: Sequence[str], settings: Mapping[str, int]) -> None:
        """The page has no switches but the file's, so those of the command line are written into it."""
        if not use and not settings:
            return
        file = self.read()
        draft = self.draft(self.text_of(file), "en")
        for name, value in settings.items():
            draft = with_setting(draft, name, value)
        for name in use:
            draft = switched(draft, name, on=True)
        file.saved(mended(draft)[0].text)

    def _guarded_source(self, text: str) -> Source:
        """Only a source with a path can lead to other files, and only the given file's `extends` gets one."""
        path = Path(self.path)
        source = Source(path.name, text)
        parent = _parent_in(source)
        if not parent:
            return source
        if parent.text == self.parent:
            return Source(path.name, text, path)
        if fold(parent.text) not in shipped():
            raise refusal("web.other_parent", parent, Text("web.other_parent_help"))
        # `check` would take the file beside this one, so a verdict on the shipped one would mislead.
        beside = {path.with_name(name + SUFFIX) for name in (parent.text, fold(parent.text))} - {path}
        if any(one.is_file() for one in beside):
            hint = Text("web.other_parent_help")
            raise refusal("web.hidden_parent", parent, hint, name=parent.text + SUFFIX)
        return source


def _home(stem: str) -> RuleFile:
    """In the current folder: the workbench's own file from last time, or else a name that is free."""
    for number in count(1):
        path = Path(f"{stem}{f'_{number}' if number > 1 else ''}{SUFFIX}")
        if not path.is_symlink() and (not path.exists() or _is_own(path)):
            break
    return RuleFile.read(path)


def _is_own(path: Path) -> bool:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(len(_OWN_LINE)) == _OWN_LINE
    except OSError:
        return False


def _parent_in(source: Source) -> Span | None:
    """Read from the first four words, so that an error further down does not hide it."""
    words = list(islice(words_of(source), 4))
    return words[3] if len(words) == 4 and fold(words[2].text) == "extends" else None
