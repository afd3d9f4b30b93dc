"""Confining a host: it may read Python and what it is given, and write only in a scratch folder.

Most kernels have Landlock, which needs no set-up. Raspberry Pi OS lacks it, and has bubblewrap.
"""

import errno
import os
import shutil
import site
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

Way = Literal["landlock", "bubblewrap"]

_OUR_PARTS = ("bots", "games", "host", "protocol", "search")
_SYSTEM = (
    *("/usr", "/lib", "/lib64", "/bin", "/sys/devices/system/cpu"),
    *("/etc/ld.so.cache", "/etc/alternatives", "/etc/localtime"),
)
_DEVICES = ("/dev/null", "/dev/zero", "/dev/urandom")
_KEPT_VARIABLES = ("PATH", "LANG", "LC_", "LD_LIBRARY_PATH", "PYTHON", "OPENBLAS_", "OMP_")
_BUBBLEWRAP = ("bwrap", "--unshare-all", "--die-with-parent", "--cap-drop", "ALL")
# What Landlock leaves open: the network, other processes, and a file's length and attributes.
_DENIED_CALLS = """
    socket io_uring_setup setsid setpgid tkill pidfd_send_signal rt_sigqueueinfo rt_tgsigqueueinfo
    truncate chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes futimesat
    utimensat setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr
"""


class Confinement(NamedTuple):
    way: Way
    readable: Sequence[Path]
    scratch: Path

    def environment(self) -> dict[str, str]:
        """A minimal environment for the child, since the user's environment may hold passwords."""
        kept = {key: value for key, value in os.environ.items() if key.startswith(_KEPT_VARIABLES)}
        scratch = str(self.scratch)
        return kept | {"HOME": scratch, "TMPDIR": scratch, "PYTHONUSERBASE": site.getuserbase()}

    def launcher(self) -> list[str]:
        """A `Host`'s launcher. The child must still call `enter` before any untrusted code."""
        if self.way == "landlock":
            return []
        binds = [word for path in self._paths() for word in ("--ro-bind", str(path), str(path))]
        scratch = str(self.scratch)
        own = "--dev", "/dev", "--bind", scratch, scratch, "--chdir", scratch, "--remount-ro", "/"
        return [*_BUBBLEWRAP, *binds, *own, "--"]

    def enter(self) -> None:
        if self.way == "bubblewrap":
            return
        import pyseccomp as seccomp
        from landlock import FSAccess, Ruleset

        rules, to_read = Ruleset(), FSAccess.READ_FILE | FSAccess.EXECUTE
        for path in self._paths():
            rules.allow(path, rules=to_read | FSAccess.READ_DIR if path.is_dir() else to_read)
        rules.allow(*_DEVICES, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
        rules.allow(
            self.scratch, rules=FSAccess.all() & ~(FSAccess.MAKE_CHAR | FSAccess.MAKE_BLOCK)
        )
        calls, denied = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EPERM)
        for name in _DENIED_CALLS.split():
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != -1:
                calls.add_rule(denied, name)
        for name in ("kill", "tgkill"):
            calls.add_rule(denied, name, seccomp.Arg(0, seccomp.NE, os.getpid()))
        rules.apply()
        calls.load()

    def _paths(self) -> list[Path]:
        python = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib")]
        python += [*site.getsitepackages(), site.getusersitepackages()]
        # A virtual environment may be a project's folder or a home, so allow only these parts.
        for prefix in (sys.prefix, sys.base_prefix):
            python += [f"{prefix}/{part}" for part in ("bin", "lib", "pyvenv.cfg")]
        ours = [Path(__file__).parents[1] / part for part in _OUR_PARTS]
        paths = dict.fromkeys([*map(Path, (*_SYSTEM, *python)), *ours, *self.readable])
        return [path for path in paths if path.exists()]


@cache
def ways() -> tuple[Way, ...]:
    """The ways of confining a host that work on this system, the best first."""
    found: list[Way] = []
    if sys.platform == "linux":
        with suppress(ImportError, OSError, RuntimeError):
            import pyseccomp  # noqa: F401 (it needs the system's libseccomp)
            from landlock import landlock_abi_version

            landlock_abi_version()
            found.append("landlock")
    if shutil.which("bwrap"):  # It needs user namespaces, which a system may forbid.
        trial = [*_BUBBLEWRAP, "--ro-bind", "/", "/", "--dev", "/dev", "true"]
        if subprocess.run(trial, capture_output=True, check=False).returncode == 0:
            found.append("bubblewrap")
    return tuple(found)


def why_not() -> str:
    """Why this system cannot confine a host, and what to install if that would help."""
    if sys.platform != "linux":
        return "only Linux can confine a bot's file"
    if shutil.which("bwrap"):
        return "this system has no Landlock, and does not let bubblewrap make user namespaces"
    return "this system has no Landlock, so it needs bubblewrap: sudo apt install bubblewrap"
