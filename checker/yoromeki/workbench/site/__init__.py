"""The workbench as a folder of static files, in which the checker runs in Web Workers."""

import hashlib
import json
from collections.abc import Callable, Mapping
from pathlib import Path

from yoromeki.api.page import Editor
from yoromeki.api.saving import MARK, write_tree
from yoromeki.api.words import Text
from yoromeki.workbench.site.parts import parts

_OWN, _PAGE = Path(__file__).parent / "files", Path(__file__).parent.parent / "static"
# No host can be relied on for a header. The preview inherits this policy, and its script is inline.
_POLICY = (
    "default-src 'self'; script-src 'self' blob: 'wasm-unsafe-eval' 'unsafe-inline'; "
    "worker-src 'self' blob:; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-src blob:; "
    "base-uri 'none'; form-action 'none'"
)


def write_site(folder: Path, tell: Callable[[Text], None]) -> int:
    """Gives the bytes that a first visit loads."""
    files = site_files(parts(tell))
    write_tree(folder, files)
    return sum(map(len, files.values()))


def site_files(packed: Mapping[str, bytes]) -> dict[str, bytes]:
    """All but the last few have their content's hash in their path, so no cache can mix two releases."""
    names = {name: f"parts/{name}.{_digest(data)}.bin" for name, data in packed.items()}
    listed = {name: {"path": names[name], "bytes": len(data)} for name, data in packed.items()}
    page = {one.name: one.read_bytes() for folder in (_PAGE, _OWN) for one in sorted(folder.glob("*.*"))}
    page["start.json"] = json.dumps({"texts": Editor().texts(), "parts": listed}, ensure_ascii=False).encode()
    release = _digest(b"".join(page.values()))
    index, keeper, licences = (
        page.pop(name).decode() for name in ("index.html", "offline.js", "licences.txt")
    )
    files = {names[name]: data for name, data in packed.items()}
    files |= {f"{release}/{name}": data for name, data in page.items()}
    head = [
        f"<!-- {MARK} -->",
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<link rel="manifest" href="manifest.json">',
        '<link rel="apple-touch-icon" href="static/icon-180.png">',
    ]
    index = index.replace("<title>", "\n  ".join([*head, "<title>"])).replace('"static/', f'"{release}/')
    files |= {
        "licences.txt": licences.encode(),
        "manifest.json": _manifest(release),
        "index.html": index.encode(),
    }
    kept = json.dumps({"name": release, "files": [*files]})
    return files | {"offline.js": keeper.replace('{ name: "", files: [""] }', kept).encode()}


def _manifest(release: str) -> bytes:
    icons = [
        {"src": f"{release}/icon-{size}.png", "sizes": f"{size}x{size}", "type": "image/png"}
        for size in (180, 512)
    ]
    looks = {"display": "standalone", "background_color": "#f5f2ea", "theme_color": "#1f5c47", "icons": icons}
    return json.dumps({"name": "yoromeki", "start_url": "./", "scope": "./", **looks}).encode()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
