"""The package installs from a wheel and from a git URL, and does the main job outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from helpers import ROOT, require

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
SHIPPED = ["pyproject.toml", "README.md", ".gitignore", "checker", "grammar", "spec"]


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """A copy of what is on disk, committed or not."""
    folder = tmp_path_factory.mktemp("sources")
    for name in SHIPPED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    return folder


def wheel(sources, folder):
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, sources], check=True)
    return next(folder.glob("*.whl"))


def git_url(sources, folder):
    require(shutil.which("git"), "git")
    git = ["git", "-C", sources, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in ("init --quiet", "add --all", "commit --quiet --no-gpg-sign --message test"):
        subprocess.run([*git, *command.split()], check=True)
    return f"git+{sources.as_uri()}"


@pytest.mark.parametrize(("package", "rules"), [(wheel, "standard"), (git_url, "simple")])
@pytest.mark.slow
def test_installed_package_builds(package, rules, sources, tmp_path):
    target = tmp_path / "installed"
    subprocess.run([*PIP, "install", "--no-deps", "--target", target, package(sources, tmp_path)], check=True)
    # Without `site`, the dependencies are found but the link to the checkout is not.
    path = os.pathsep.join([str(target), sysconfig.get_path("purelib")])
    command = [sys.executable, "-S", target / "bin" / "yoromeki"]
    for arguments in (["init"], ["list", "quiet_ends"], ["build", rules, "-o", "out"]):
        subprocess.run(
            [*command, *arguments], cwd=tmp_path, env=os.environ | {"PYTHONPATH": path}, check=True
        )
    assert {"engine.py", "engine.ts"} < {one.name for one in (tmp_path / "out").iterdir()}

    def data(folder):
        return {one.relative_to(folder) for one in folder.rglob("*.*") if "__pycache__" not in one.parts}

    assert data(ROOT / "checker" / "yoromeki") <= data(target / "yoromeki")
