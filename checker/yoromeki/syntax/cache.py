"""Keeps Lark's parser between runs, since compiling the grammar takes longer than most commands.

Lark's `cache` option would unpickle whatever lies in the shared temporary folder, and two processes can
write its file at once. So this uses `Lark.save` and `Lark.load`, on a file that is checked first.
"""

import hashlib
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from lark import Lark

_OTHERS_MAY_WRITE = 0o022


def cached(build: Callable[[], Lark], *inputs: bytes) -> Lark:
    """`inputs` are all that the parser depends on. Where nothing can be kept, it is built each time."""
    name = f"parser.{sys.implementation.cache_tag}.{_digest(b''.join(inputs))[:8].hex()}.pickle"
    for folder in _folders():
        with suppress(Exception):  # Unpickling may raise anything.
            return _read(folder / name)
    parser = build()
    for folder in _folders():
        with suppress(OSError):
            _write(folder / name, parser)
            break
    return parser


def _folders() -> Iterator[Path]:
    """Beside the byte code, and for a read-only install among the user's caches."""
    yield Path(__file__).parent / "__pycache__"
    if cache_folder().is_absolute():
        yield cache_folder()


def cache_folder() -> Path:
    return Path(
        os.getenv("XDG_CACHE_HOME") or os.getenv("LOCALAPPDATA") or os.path.expanduser("~/.cache"), "yoromeki"
    )


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def _read(path: Path) -> Lark:
    with path.open("rb") as file:
        status = os.fstat(file.fileno())
        # A pickle can run code. On Windows, the folders keep other users out.
        if hasattr(os, "geteuid") and (status.st_uid != os.geteuid() or status.st_mode & _OTHERS_MAY_WRITE):
            raise PermissionError(path)
        digest, data = file.read(hashlib.sha256().digest_size), file.read()
    if digest != _digest(data):
        raise ValueError(path)
    return Lark.load(io.BytesIO(data))


def _write(path: Path, parser: Lark) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # Not `tempfile`, which on Windows tries billions of names in a folder that it may not write.
    draft = path.with_suffix(f".{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            parser.save(saved := io.BytesIO())
            file.write(_digest(saved.getvalue()) + saved.getvalue())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
