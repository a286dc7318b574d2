"""What a worker needs to run the checker. Each part is gzipped here, since a host may not compress at all."""

import gzip
import io
import tarfile
import zipfile
from collections.abc import Callable, Iterator, Mapping
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from yoromeki.api.saving import DATA
from yoromeki.api.words import Text
from yoromeki.workbench.site.fetching import PYODIDE, Z3, fetched

# The copies that are installed here, so that the page and the command agree. Each works as pure Python.
_LIBRARIES = ("charset_normalizer", "jinja2", "lark", "markupsafe", "rich", "segno")
_FROM_PYODIDE = {
    "loader": "pyodide.mjs",
    "runtime": "pyodide.asm.mjs",
    "python": "pyodide.asm.wasm",
    "lock": "pyodide-lock.json",
}
_FOR_A_TERMINAL = ("cli", "lsp", "workbench")
_NO_DATE = (1980, 1, 1, 0, 0, 0)


def parts(tell: Callable[[Text], None]) -> dict[str, bytes]:
    with tarfile.open(fileobj=io.BytesIO(fetched(PYODIDE, tell))) as archive:
        pyodide = {Path(one.name).name: file.read() for one in archive if (file := archive.extractfile(one))}
    wheel = _unzipped(fetched(Z3, tell))
    # The wheel holds the library twice, and C headers.
    solver = {name: data for name, data in wheel.items() if name.endswith((".py", "/libz3.so"))}
    plain = {part: pyodide[name] for part, name in _FROM_PYODIDE.items()}
    plain["stdlib"] = _zipped(_unzipped(pyodide["python_stdlib.zip"]))
    plain |= {
        "solver": _zipped(solver),
        "libraries": _zipped(dict(_libraries())),
        "checker": _zipped(dict(_checker())),
    }
    return {name: gzip.compress(data, 6, mtime=0) for name, data in plain.items()}


def _libraries() -> Iterator[tuple[str, bytes]]:
    for name in _LIBRARIES:
        spec = find_spec(name)
        assert spec and spec.origin
        yield from _tree(Path(spec.origin).parent, name, (".py", ".lark"))
        licences = (one for one in metadata.files(name) or () if one.name.upper().startswith("LICEN"))
        yield from ((f"{name}/{one.name}", one.read_binary()) for one in licences)


def _checker() -> Iterator[tuple[str, bytes]]:
    """Laid out as in a wheel."""
    package = _tree(Path(__file__).parents[2], "yoromeki")
    yield from (one for one in package if one[0].split("/")[1] not in (*_FOR_A_TERMINAL, "_data"))
    for folder in ("spec", "grammar"):
        yield from _tree(DATA / folder, f"yoromeki/_data/{folder}")


def _tree(folder: Path, under: str, kinds: tuple[str, ...] = ("",)) -> Iterator[tuple[str, bytes]]:
    for path in sorted(folder.rglob("*")):
        inner = path.relative_to(folder)
        if path.is_file() and path.name.endswith(kinds) and "__pycache__" not in inner.parts:
            yield f"{under}/{inner.as_posix()}", path.read_bytes()


def _unzipped(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _zipped(files: Mapping[str, bytes]) -> bytes:
    """Not compressed file by file: the whole compresses better, and is quicker to read."""
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, _NO_DATE), content)
    return data.getvalue()
