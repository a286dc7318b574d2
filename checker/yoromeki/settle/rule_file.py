"""The one file that the product may overwrite: the rule file that it was given."""

import codecs
import hashlib
import re
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from yoromeki import limits
from yoromeki.files import decode, encoding_of, read_bytes, unwritable, with_line_feeds
from yoromeki.replacing import patiently, replace_file

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class ChangedOnDisk(Exception):
    """Someone else has written the file since it was read."""


class RuleFile(NamedTuple):
    """The file as it was when it was read or last saved."""

    path: Path
    data: bytes | None  # none while there is no such file

    @staticmethod
    def read(path: Path) -> "RuleFile":
        data = read_bytes(path, limits.FILE_BYTES.most)
        limits.FILE_BYTES.enforce(len(data or b""))
        return RuleFile(path, data)

    @property
    def text(self) -> str:
        return decode(self.data or b"", str(self.path))

    @property
    def version(self) -> str:
        return "" if self.data is None else hashlib.sha256(self.data).hexdigest()

    @property
    def encoding(self) -> str:
        """One that writes no byte order mark of its own."""
        data = self.data or b""
        found = encoding_of(data) or "utf_8"
        if found in ("utf_16", "utf_32"):
            return f"{found}_le" if data.startswith(codecs.BOM_LE) else f"{found}_be"
        return found

    def saved(self, text: str) -> "RuleFile":
        data = self._encoded(text)
        limits.FILE_BYTES.enforce(len(data))
        if RuleFile.read(self.path).data != self.data:
            raise ChangedOnDisk
        try:
            if self.data is not None:
                # A rename would go through even where the file itself is protected.
                patiently(lambda: self.path.open("ab")).close()
            replace_file(self.path, data)
        except OSError as error:
            raise unwritable(error, self.path) from None
        return RuleFile(self.path, data)

    def _encoded(self, text: str) -> bytes:
        """Each line that is unchanged keeps its bytes. Text that the encoding cannot hold becomes UTF-8."""
        _ = self.text  # a damaged file is refused, not overwritten
        encoding, whole = self.encoding, self.data or b""
        body = whole.removeprefix("\ufeff".encode(encoding, "ignore"))
        old, new = _LINE.findall(body.decode(encoding)), _LINE.findall(text)
        ending = max(("\n", "\r\n", "\r"), key=[line[len(line.rstrip("\r\n")) :] for line in old].count)
        # CP932 has two codes for some characters, so encoding a line again could change it.
        is_cp932 = encoding == "cp932"
        kept = body.splitlines(keepends=True) if is_cp932 else [one.encode(encoding) for one in old]
        lines = [line.replace("\n", ending).encode(encoding, "replace") for line in new]
        unchanged = SequenceMatcher(None, [*map(with_line_feeds, old)], new).get_matching_blocks()
        for before, after, size in unchanged:
            lines[after : after + size] = kept[before : before + size]
        data = whole[: len(whole) - len(body)] + b"".join(lines)
        if decode(data, str(self.path)) == text:
            return data
        return codecs.BOM_UTF8 + text.replace("\n", ending).encode("utf-8", "replace")
