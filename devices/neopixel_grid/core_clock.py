"""Whether the clock that times SPI is steady.

Before the Pi 5, SPI is timed by the core clock, which slows when the Pi is idle. Every bit then
reads as a one, and the LEDs lock at full white, past any current limit.
"""

import re
import subprocess

from glowboard.devices.common import pi

CONFIG = "/boot/firmware/config.txt"
_DANGER = "the LEDs could lock at full white, past max_milliamps"


def require_steady(vouched: bool) -> str:
    """Return why the clock is known to be steady, or raise `pi.Unavailable`.

    `vouched` is the `steady_clock` setting, which counts only if the firmware cannot be asked.
    """
    model = pi.model()
    if model.is_pi5:
        return "this model's SPI has a clock of its own"
    booted = _booted_settings()
    highest = booted.get("core_freq", 0)
    if re.search("Pi (CM)?4", model.name):
        wanted = max(highest, 500)  # a 4K screen raises it
        usual_lowest, lines = 200, f"core_freq={wanted} and core_freq_min={wanted}"
    else:
        usual_lowest, lines = 250, "core_freq=250"
    cure = f"Put {lines} in {CONFIG}, a line each below [all], and reboot"
    if booted.get("core_freq_fixed") or highest == (booted.get("core_freq_min") or usual_lowest):
        return "the firmware holds the core clock still"
    if booted:
        raise pi.Unavailable(f"the SPI clock changes with the Pi's load, so {_DANGER}", cure)
    if vouched:
        return "steady_clock says so"
    raise pi.Unavailable(
        f"vcgencmd cannot say whether the SPI clock is steady. If it is not, {_DANGER}",
        f"{cure}. Then let this user run vcgencmd ('sudo usermod -aG video $USER', and log in "
        "again); or, in a container, set steady_clock = true",
    )


def _booted_settings() -> dict[str, int]:
    """The firmware's clock settings now in effect. config.txt may have changed since the boot."""
    command = ["vcgencmd", "get_config", "int"]
    try:
        said = subprocess.check_output(command, stderr=subprocess.DEVNULL, text=True, timeout=10)
    except (OSError, subprocess.SubprocessError):
        return {}
    return {key: int(value) for key, value in re.findall(r"(?m)^(\w+_freq\w*)=(\d+)$", said)}
