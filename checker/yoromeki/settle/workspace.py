"""Which file the workbench keeps its work in, and which others it may read."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import count, islice, pairwise
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from yoromeki import limits
from yoromeki.diagnostics import InputError, Source, Span, refusal, suggestion
from yoromeki.files import MARK, is_ours, neighbours
from yoromeki.messages import Text
from yoromeki.model.load import SUFFIX, load, load_shipped, shipped
from yoromeki.replacing import replace_file
from yoromeki.settle.draft import Draft
from yoromeki.settle.rule_file import RuleFile
from yoromeki.settle.switching import switched, with_setting
from yoromeki.settle.tidying import tidied
from yoromeki.settle.writing import string
from yoromeki.spelling import fold
from yoromeki.syntax.grammar import words_of
from yoromeki.syntax.tree import Name

# The first line of a file that the workbench named itself. It takes up no other file unasked.
_OWN_LINE = "# yoromeki web\n"
_MOST_NEARBY = 5


@cache
def widest_house() -> str:
    """The shipped rule set that offers the most options. Of equals, the one that the others extend."""
    models = {name: load_shipped(name).model for name in shipped()}
    return max(models, key=lambda name: (len(models[name].options), -len(models[name].lineage)))


def starter(house: str, language: str) -> str:
    return f"ruleset {string(Text('web.new_title').say(language))} extends {house}\n"


class Shelf(NamedTuple):
    """Houses that are on no disk, by their file names. Any of them may extend another."""

    texts: Mapping[str, str]

    def draft(self, text: str, language: str) -> Draft:
        limits.FILE_BYTES.enforce(len(text.encode("utf-8", "replace")))
        return Draft(text, partial(Source, f"house{SUFFIX}"), language, parents=self._parent)

    def _parent(self, name: Name) -> Source | None:
        wanted = PureWindowsPath(name.text).name.removesuffix(SUFFIX)
        if name.text in shipped():
            return None
        for file, text in self.texts.items():
            if fold(file).removesuffix(SUFFIX) == wanted:
                limits.FILE_BYTES.enforce(len(text.encode("utf-8", "replace")))
                return Source(file, text)
        hint = suggestion(wanted, shipped()) or Text("web.open_parent_help")
        raise refusal("web.no_kept_parent", name.span, hint, name=wanted)


class Workspace(NamedTuple):
    """Plain values only, since each job's process gets a copy."""

    path: str
    starter: str  # the text until the file exists
    encoding: str
    parent: str  # what the file said after `extends` when it was given

    @staticmethod
    def of(rules: str | None, language: str) -> "Workspace":
        house = fold(rules) if rules and fold(rules) in shipped() and not Path(rules).is_file() else None
        first = starter(house or widest_house(), language)
        if rules is None or house:
            file, first = _home(f"my_{house or 'house'}"), _OWN_LINE + first
        else:
            file = RuleFile.read(Path(rules))
            if file.data is None and not (file.path.suffix == SUFFIX and file.path.parent.is_dir()):
                load(rules)  # refuses it, as every other command does
        # Notepad adds this ending, and Explorer hides it.
        if file.data is None and (twin := Path(f"{file.path}.txt")).is_file():
            hint = Text("web.saved_as_text_help", file=file.path.name, twin=twin.name)
            raise refusal("web.saved_as_text", None, hint, file=str(file.path), twin=twin.name)
        parent = _parent_in(Source("", file.text))
        return Workspace(str(file.path), first, file.encoding, parent.text if parent else "")

    def read(self) -> RuleFile:
        return RuleFile.read(Path(self.path))

    def saved(self, file: RuleFile, text: str) -> RuleFile:
        """A file that the workbench named stays its own when the first line is typed over."""
        if not self.starter.startswith(_OWN_LINE) or text.startswith(_OWN_LINE):
            return file.saved(text)
        with suppress(OSError):
            receipt = _receipt(file.path)
            if not receipt.exists() or is_ours(receipt):
                replace_file(receipt, f"# {MARK}\n{_digest(file.text)}\n{_digest(text)}\n".encode())
        return file.saved(text)

    def nearby(self) -> list[str]:
        """Rule files in the same folder, one of which may be this one under another name."""
        names = (Path(one).name for one in neighbours(Path(self.path).with_suffix(SUFFIX)))
        return sorted(name for name in names if not name.startswith("."))[:_MOST_NEARBY]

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
        self.saved(file, tidied(draft).text)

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
        text = RuleFile.read(path).text
        return text.startswith(_OWN_LINE) or _digest(text).encode() in _receipt(path).read_bytes()
    except (OSError, InputError):
        return False


def _receipt(path: Path) -> Path:
    """It tells which text the workbench last saved there."""
    return path.with_name(f".{path.name}.web")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()


def _parent_in(source: Source) -> Span | None:
    """Read from the first few words, so that an error further down does not hide it."""
    return next(
        (name for word, name in pairwise(islice(words_of(source), 2, 5)) if fold(word.text) == "extends"),
        None,
    )
