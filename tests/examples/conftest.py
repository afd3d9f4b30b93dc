import shutil

import pytest

from tests.support.machine import ROOT, pip


@pytest.fixture(scope="session")
def packages(tmp_path_factory):
    """The example packages, installed apart: a plug-in would cost every other test a process."""
    folder = tmp_path_factory.mktemp("packages")
    sources = [
        shutil.copytree(each.parent, folder / each.parent.name)
        for each in ROOT.glob("examples/*/pyproject.toml")
    ]
    pip("install", "--no-deps", "--no-build-isolation", "--target", folder / "site", *sources)
    return folder / "site"


@pytest.fixture
def installed(packages, monkeypatch):
    """Name it before any fixture that loads games or starts processes."""
    monkeypatch.syspath_prepend(packages)
    monkeypatch.setenv("PYTHONPATH", str(packages))
