"""The released commit, taken from git history. Tests that use it skip where the clone lacks it."""

import importlib
import re
import subprocess
import sysconfig
import tempfile
import tomllib
import venv
from functools import cache
from pathlib import Path

import msgspec
import pytest

from tests.support.machine import ROOT, program

COMMIT = "255404905d67574219bd684f6064ed464e958e7d"


def source():
    """The folder of the release's files."""
    return _extract(Path(_scratch().name))


@cache
def python():
    """A Python that has the release installed, and today's dependencies but none of our code."""
    folder = source().with_name("venv")
    venv.create(folder, symlinks=True)
    packages = next(folder.glob("lib/*/site-packages"))
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "glowboard" not in entry.name and entry.name != "__pycache__":
            (packages / entry.name).symlink_to(entry)
    (packages / "glowboard").mkdir()
    for name, part in _pyproject(source())["tool"]["setuptools"]["package-dir"].items():
        packages.joinpath(*name.split(".")).symlink_to(source() / part)
    _register(source(), packages)
    return folder / "bin/python"


def install_example(name, packages):
    """Install a released package from examples/ in a folder for PYTHONPATH. Returns its module."""
    project = source() / "examples" / name
    _register(project, packages)
    module = packages / f"glowboard_{name}.py"
    module.write_bytes((project / module.name).read_bytes())
    return module


@cache
def state_type():
    """The release's `State`, loaded under another package name so that today's is untouched."""
    package = source().with_name("renamed") / "released_protocol"
    package.mkdir(parents=True)
    for file in (source() / "protocol").glob("*.py"):
        text = re.sub(r"\bglowboard\.protocol\b", package.name, file.read_text("utf-8"))
        (package / file.name).write_text(text, "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(package.parent)
        return importlib.import_module(f"{package.name}.state").State


def decode_state(state):
    """Today's `State`, or its JSON as a dict, as a released device reads it.

    Raises `msgspec.ValidationError` where that device would drop the whole state.
    """
    return msgspec.json.decode(msgspec.json.encode(state), type=state_type())


@cache
def _scratch():
    """Kept until the run ends, and then removed."""
    return tempfile.TemporaryDirectory(prefix="glowboard-release-")


@cache
def _extract(scratch):
    git = [program("git"), "-C", ROOT]
    found = subprocess.run([*git, "cat-file", "-e", COMMIT], capture_output=True, text=True)
    if found.returncode:
        cause = found.stderr.strip() or "try git fetch --unshallow"
        pytest.skip(f"the released commit {COMMIT[:7]} is not in this copy's history: {cause}")
    archive = subprocess.check_output([*git, "archive", COMMIT])
    (scratch / "source").mkdir()
    subprocess.run(["tar", "-x", "-C", scratch / "source"], input=archive, check=True)
    return scratch / "source"


def _pyproject(project):
    return tomllib.loads((project / "pyproject.toml").read_text("utf-8"))


def _register(project, packages):
    """Write the name and entry points that pip would, without the seconds that a build takes."""
    about = _pyproject(project)["project"]
    record = packages / f"{about['name'].replace('-', '_')}-{about['version']}.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text(f"Name: {about['name']}\nVersion: {about['version']}\n")
    lines = []
    for group, points in about["entry-points"].items():
        lines += [f"[{group}]", *(f"{name} = {target}" for name, target in points.items())]
    (record / "entry_points.txt").write_text("\n".join(lines))
