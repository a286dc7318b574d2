"""Fetches Pyodide and z3's wheel with the user's own npm and pip, and so from the user's own registries."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from yoromeki.api.saving import cache_folder, replace_file
from yoromeki.api.words import Text, refusal

_SECONDS = 600


class Pinned(NamedTuple):
    file: str
    sha256: str
    tool: str
    arguments: tuple[str, ...]  # the folder to put it in follows


PYODIDE = Pinned(
    "pyodide-314.0.8.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    "npm",
    ("pack", "--ignore-scripts", "pyodide@314.0.8", "--pack-destination"),
)
# Later versions of z3 have no wheel for the browser.
Z3 = Pinned(
    "z3_solver-5.3.3.0-py3-none-pyemscripten_2026_0_wasm32.whl",
    "9381d9516345f53b21a8f4df243c5d608e9625aac658c3fb3975457bad260f60",
    "pip",
    (
        *("download", "--no-deps", "--only-binary=:all:", "--python-version=3.14"),
        *("--platform=pyemscripten_2026_0_wasm32", "z3-solver==5.3.3.0", "--dest"),
    ),
)


def fetched(pinned: Pinned, tell: Callable[[Text], None]) -> bytes:
    """It is kept among the user's caches, and checked each time."""
    kept = cache_folder() / pinned.file
    with suppress(OSError):
        if hashlib.sha256(data := kept.read_bytes()).hexdigest() == pinned.sha256:
            return data
    tell(Text("site.fetching", file=pinned.file, tool=pinned.tool))
    data = _downloaded(pinned)
    if (found := hashlib.sha256(data).hexdigest()) != pinned.sha256:
        raise refusal(
            "site.wrong_hash",
            None,
            Text("site.registry_help", tool=pinned.tool),
            file=pinned.file,
            found=found,
        )
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        replace_file(kept, data)
    return data


def _downloaded(pinned: Pinned) -> bytes:
    """In the current folder, whose `.npmrc` counts among the user's settings."""
    tool = [sys.executable, "-m", "pip"] if pinned.tool == "pip" else [shutil.which(pinned.tool) or ""]
    if not tool[0]:
        raise refusal("site.no_npm", None, Text("site.no_npm_help"))
    with tempfile.TemporaryDirectory() as folder:
        command = [*tool, *pinned.arguments, folder]
        try:
            done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS)
            said = done.stderr.decode(errors="replace").strip().splitlines()
            cause = next((line for line in said if "error" in line.lower()), "".join(said[-1:]))
            if (file := Path(folder, pinned.file)).is_file():
                return file.read_bytes()
        except (OSError, subprocess.TimeoutExpired) as error:
            cause = str(error)
    hint = Text("site.registry_help", tool=pinned.tool)
    raise refusal("site.not_fetched", None, hint, file=pinned.file, tool=pinned.tool, cause=cause)
