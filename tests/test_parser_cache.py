"""The cache of the parser changes no result, whatever state it is in. Each test has an install of its own."""

import hashlib
import os
import pickle
import shutil
import subprocess
import sys

import pytest

from helpers import ROOT

# With `interegular`, which only the tests install, Lark takes ten times as long over the grammar.
SCRIPT = """
import sys
sys.modules["interegular"] = None
from yoromeki import api
assert api.__file__.startswith(sys.argv[1])
print(api.load("simple").answer({"ask": "outcome", "points": 11})["outcome"])
"""


class Install:
    def __init__(self, folder):
        self.folder, self.home = folder, folder / "home"
        for name in ("checker", "grammar", "spec"):
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("*.pickle", "*.tmp"))
        self.beside_the_code = folder / "checker" / "yoromeki" / "syntax" / "__pycache__"

    def start(self):
        places = dict.fromkeys(("HOME", "TMPDIR"), str(self.home)) | {
            "PYTHONPATH": str(self.folder / "checker")
        }
        environment = os.environ | places | {"XDG_CACHE_HOME": "", "LOCALAPPDATA": ""}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen([sys.executable, "-c", SCRIPT, self.folder], env=environment, **pipes)

    def works(self, times=1):
        processes = [self.start() for _ in range(times)]
        return [process.communicate(timeout=120)[0] for process in processes] == ["napoleon\n"] * times

    def caches(self):
        return sorted(self.folder.rglob("parser.*.pickle")) + sorted(self.folder.rglob("*.tmp"))

    def block(self, folder):
        """Permissions would not stop root."""
        shutil.rmtree(folder, ignore_errors=True)
        folder.touch()


@pytest.fixture
def install(tmp_path):
    return Install(tmp_path)


def test_several_first_runs_leave_one_cache_which_the_next_run_keeps(install):
    assert install.works(times=3)
    (cache,) = install.caches()
    written = cache.stat().st_ino
    assert install.works() and cache.parent == install.beside_the_code and cache.stat().st_ino == written


def test_a_damaged_cache_is_replaced(install):
    assert install.works()
    (cache,) = install.caches()
    whole = cache.read_bytes()
    for damaged in (whole[: len(whole) // 2], whole.replace(b"overrides", b"overridez")):
        cache.write_bytes(damaged)
        assert install.works() and cache.read_bytes() != damaged


def test_a_changed_grammar_is_compiled_again(install):
    assert install.works()
    grammar = install.folder / "grammar" / "yoromeki.lark"
    grammar.write_bytes(grammar.read_bytes().replace(b'"extends"', b'"follows"'))
    assert "InputError" in install.start().communicate(timeout=120)[0]


def test_a_read_only_install_uses_the_home_and_a_read_only_home_no_cache(install):
    install.block(install.beside_the_code)
    assert install.works() and [one.parent for one in install.caches()] == [install.home / ".cache/yoromeki"]
    install.block(install.home)
    assert install.works() and install.caches() == []


class MakesFolder:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


@pytest.mark.skipif(sys.platform == "win32", reason="files have no such permissions there")
def test_a_cache_that_another_user_could_have_written_is_not_unpickled(install):
    assert install.works()
    (cache,), sign = install.caches(), install.folder / "unpickled"
    data = pickle.dumps(MakesFolder(sign))

    def is_unpickled(mode, owner):
        cache.write_bytes(hashlib.sha256(data).digest() + data)
        cache.chmod(mode)
        os.chown(cache, owner, -1)
        assert install.works()
        return sign.exists()

    assert not is_unpickled(0o666, os.geteuid())
    if os.geteuid() == 0:
        assert not is_unpickled(0o644, 12345)
    assert is_unpickled(0o600, os.geteuid())
