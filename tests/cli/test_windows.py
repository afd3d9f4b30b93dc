import subprocess
import sys

# The standard library is imported first, so that only Glowboard takes this for Windows.
WINDOWS = """
import argparse, importlib.metadata, logging, runpy, signal, sys
sys.platform = "win32"
del signal.SIGHUP
runpy.run_module("glowboard.cli", run_name="__main__")
"""


def test_windows_gets_one_line_that_points_to_wsl():
    done = subprocess.run([sys.executable, "-c", WINDOWS], capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "wsl --install" in done.stderr
