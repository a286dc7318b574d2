"""Replaces files on the disk: each one whole, and all of them or none."""

import os
import re
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

_PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.5)
_TEMPORARY = r"\.([0-9]{1,9})\.(?:[0-9]+\.(?:new|old)\.)?yoromeki\.tmp"
_ABANDONED_AFTER = 3600  # seconds. By then its writer's number may be another process's.
_one_at_a_time = threading.Lock()


def patiently(action: Callable[[], T]) -> T:
    """On Windows, a virus scanner or OneDrive holds a file for a moment whenever it has changed."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            return action()
        time.sleep(pause)
    return action()


def replace_file(path: Path, data: bytes) -> None:
    replace_all({path: data}, make_folders=False)


def replace_all(files: Mapping[Path, bytes], *, make_folders: bool = True) -> None:
    """In their order, once all are on the disk. An `OSError` has the file that failed as its `filename`."""
    path = None
    try:
        with _one_at_a_time, ExitStack() as undo, ExitStack() as temporary, ExitStack() as restore:
            swept, ready = set(), {}
            for number, (path, data) in enumerate(files.items()):
                if make_folders:
                    _make_folder(path.parent, undo)
                target = Path(os.path.realpath(path))
                if target.parent not in swept:
                    swept.add(target.parent)
                    _sweep(target.parent)
                new, old = (
                    target.with_name(f".{os.getpid()}.{number}.{age}.yoromeki.tmp") for age in ("new", "old")
                )
                temporary.callback(_remove, new)
                temporary.callback(_remove, old)
                _prepare(target, data, new, old if len(files) > 1 else None)
                ready[path] = target, new, old
            for path in files:
                target, new, old = ready[path]
                if len(files) > 1:
                    restore.callback(_put_back, target, new, old)
                patiently(partial(new.replace, target))
            restore.pop_all()
            undo.pop_all()
    except OSError as error:
        error.filename = str(path)
        raise


def _make_folder(folder: Path, undo: ExitStack) -> None:
    for one in reversed([one for one in (folder, *folder.parents) if not one.is_dir()]):
        one.mkdir(exist_ok=True)
        undo.callback(_remove_folder, one)


def _prepare(target: Path, data: bytes, new: Path, old: Path | None) -> None:
    """The old file is copied, not moved, so that its name is never without a file."""
    import shutil

    with new.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if target.exists():
        shutil.copymode(target, new)
        if old:
            patiently(partial(shutil.copy2, target, old))


def _put_back(target: Path, new: Path, old: Path) -> None:
    if not new.exists():
        patiently(partial(old.replace, target) if old.exists() else target.unlink)


def _remove(path: Path) -> None:
    with suppress(OSError):  # the next write sweeps it up
        if os.path.lexists(path):
            patiently(path.unlink)


def _remove_folder(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _sweep(folder: Path) -> None:
    """Removes what a process left there when it was killed."""
    for path in folder.glob(".*.yoromeki.tmp"):
        if found := re.fullmatch(_TEMPORARY, path.name):
            import psutil

            with suppress(OSError):
                writer, age = int(found[1]), time.time() - path.stat().st_ctime
                if writer == os.getpid() or age > _ABANDONED_AFTER or not psutil.pid_exists(writer):
                    path.unlink()
