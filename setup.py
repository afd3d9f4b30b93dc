"""Compiles Connect Four's prover where that is possible. All else is in pyproject.toml."""

import os
import runpy
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError

COMPILED = runpy.run_path("games/connect4/compiled.py")
SOURCE, NAME = COMPILED["SOURCE"], COMPILED["module_name"]()


def can_compile() -> bool:
    """On a 32-bit system, mypy's own parts may have no wheels, and would fail the build."""
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")[0]
    headers = Path(sysconfig.get_path("include"), "Python.h")
    usual_python = sys.implementation.name == "cpython" and sys.maxsize > 2**32
    return usual_python and headers.exists() and shutil.which(compiler) is not None


class BuildProver(build_ext):
    def build_extension(self, extension: Extension) -> None:
        target = Path(self.get_ext_fullpath(extension.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        folders = [target.parent, SOURCE.parent] if self.editable_mode else [target.parent]
        for folder in folders:
            for module in folder.glob(f"{COMPILED['PREFIX']}*"):
                if not module.name.startswith(NAME):
                    module.unlink()
        if self.editable_mode and (in_place := SOURCE.with_name(target.name)).exists():
            shutil.copy(in_place, target)
            return
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(SOURCE, Path(folder, f"{NAME}.py"))
            command = [sys.executable, "-m", "mypyc", f"{NAME}.py"]
            settings = {"MYPYC_OPT_LEVEL": "2", "MYPYC_DEBUG_LEVEL": "0"}
            if subprocess.call(command, cwd=folder, env=os.environ | settings):
                raise CompileError("mypyc failed, so Connect Four's prover will be interpreted")
            shutil.copy(Path(folder, target.name), target)


if can_compile():
    setup(
        setup_requires=["mypy>=2.5,<3"],
        ext_modules=[Extension(f"glowboard.games.connect4.{NAME}", [], optional=True)],
        cmdclass={"build_ext": BuildProver},
    )
else:
    setup()
