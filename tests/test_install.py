"""The package works from outside the checkout."""

import shutil
import subprocess
import sys
import sysconfig
import urllib.request
import zipfile

import pytest

from glowboard.games.connect4.compiled import compiled_prover
from tests.support.games import FIRST_WINS
from tests.support.machine import ROOT, free_port, pip

PARTS = (
    "bots",
    "cli",
    "config",
    "devices",
    "engine",
    "games",
    "host",
    "protocol",
    "runtime",
    "search",
)


def build_wheel(source):
    """The wheel, and what it holds besides the source files."""
    for part in PARTS:
        shutil.copytree(
            ROOT / part, source / part, ignore=shutil.ignore_patterns("__pycache__", "*.so")
        )
    for name in ("pyproject.toml", "setup.py", "README.md"):
        shutil.copy(ROOT / name, source)
    files = {f"glowboard/{path.relative_to(source)}" for path in source.glob("*/**/*.*")}
    pip("wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", source / "dist", source)
    built = next((source / "dist").glob("*.whl"))
    names = {name for name in zipfile.ZipFile(built).namelist() if ".dist-info" not in name}
    assert files <= names
    return built, names - files


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    built, extra = build_wheel(tmp_path_factory.mktemp("source"))
    assert all("/connect4/_prover_" in name for name in extra)
    return built


def test_a_wheel_builds_although_the_compiler_fails(tmp_path, monkeypatch):
    monkeypatch.setenv("CC", "false")
    assert build_wheel(tmp_path)[1] == set()


def test_a_compiler_that_is_killed_stops_the_install_and_says_why(tmp_path, monkeypatch):
    if not compiled_prover():
        pytest.skip("this machine cannot compile")
    (tools := tmp_path / "tools").mkdir()
    (tools / "mypyc.py").write_text("exit('gcc: Killed signal terminated program cc1')")
    monkeypatch.setenv("PYTHONPATH", str(tools))
    with pytest.raises(subprocess.CalledProcessError) as failure:
        build_wheel(tmp_path)
    assert b"too little memory" in failure.value.stderr


def test_a_table_runs_from_the_wheel(wheel, bare_stack):
    venv = bare_stack.folder / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    pip("--python", venv / "bin/python", "install", "--no-deps", "--no-index", wheel)
    # The dependencies are borrowed. A folder named in a .pth file has its own .pth files
    # ignored, so the editable checkout stays out of sight.
    packages = next(venv.glob("lib/*/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    where = "import glowboard.engine as part; print(part.__file__)"
    assert str(packages) in subprocess.check_output([venv / "bin/python", "-Pc", where], text=True)
    if compiled_prover():  # so this machine can compile
        where = f"import {compiled_prover().__name__} as part; print(part.__file__)"
        assert str(packages) in subprocess.check_output(
            [venv / "bin/python", "-Pc", where], text=True
        )

    glowboard, web_port = venv / "bin/glowboard", free_port()
    assert subprocess.check_output([glowboard, "--version"], text=True).startswith("glowboard 1.")
    flags = ["--mqtt-port", bare_stack.port, "--web-port", web_port]
    play = bare_stack.spawn(glowboard, "play", *flags)
    play.wait_output("Glowboard is ready")
    client = bare_stack.client()
    client.press("ok", "ok", "ok")
    client.play(*FIRST_WINS)
    client.wait_mirror("lcd", lambda mirror: "wins" in mirror["lines"][1])
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(f"http://127.0.0.1:{web_port}/board") as page:
        assert b"Glowboard" in page.read()
    assert play.stop() == 0
