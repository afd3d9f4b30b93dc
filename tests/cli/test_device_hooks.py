"""A plug-in gets from `Device`'s hooks all that a built-in device gets."""

import json
import subprocess
import sys

import pytest

from glowboard.cli.install.acl import split_blocks
from tests.support.install import refused, succeed

PLUG_IN = """
import enum
from msgspec import Struct
from glowboard.devices import Device, Flag, UserError

class Tone(enum.Enum):
    SOFT = "soft"
    LOUD = "very_loud"

class Settings(Struct, frozen=True):
    base: str = "home"
    tone: Tone = Tone.SOFT

def run(settings, session):
    raise UserError(f"ran with {settings.tone}")

DEVICE = Device(
    settings=Settings,
    role="display",
    run=run,
    flags=(Flag("--tone", "tone", "100% optional", takes="value"), Flag("--data", "base", "")),
    outside_topics=lambda settings: {f"{settings.base}/#": "readwrite", "hub/status": "read"},
    gateway=True,
    many_tables=True,
)
"""


@pytest.fixture
def stack(bare_stack):
    """With the device `bridge` installed, beside one that cannot be imported."""
    site = bare_stack.folder / "site"
    (info := site / "bridge-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: bridge\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[glowboard.devices]\nbridge = bridge:DEVICE\nbroken = no_such_module:DEVICE\n"
    )
    (site / "bridge.py").write_text(PLUG_IN)
    bare_stack.env["PYTHONPATH"] = str(site)
    return bare_stack


def test_it_gets_its_acl_rules(stack):
    stack.settings('[tables.main]\n[tables.den]\n[devices.bridge]\nbase = "house"')
    succeed(stack, "mosquitto", "init")
    _, rules = split_blocks((stack.folder / "deploy/mosquitto/broker/acl").read_text())
    assert (
        set(rules["table"])
        > set(rules["bridge"])
        > {
            "topic readwrite house/#",
            "topic read hub/status",
            "topic read glowboard/tables/den/mirror/+",
            "topic write glowboard/tables/main/mirror/bridge",
        }
    )


def test_its_outside_topics_cannot_cover_glowboard_s_own(stack):
    stack.settings('[devices.bridge]\nbase = "glowboard"')
    assert "Glowboard's own topics" in refused(stack, "mosquitto", "init")


def test_play_passes_its_flag_on(stack):
    stack.settings("[devices.bridge]")
    assert '--tone: must be one of "soft", "very_loud"' in refused(stack, "play", "--tone", "x")
    assert "--lan needs a [devices.web] section" in refused(stack, "play", "--lan")
    process = stack.start("play", "--mqtt-port", stack.port, "--tone", "Very-Loud")
    process.wait_output("bridge cannot start: ran with Tone.LOUD")


def test_its_enum_is_read_and_printed(stack):
    stack.settings('[devices.bridge]\ntone = "Very Loud"')
    assert json.loads(succeed(stack, "check-config"))["devices"]["bridge"]["tone"] == "very_loud"


def test_importing_the_devices_loads_no_hardware_or_heavy_library():
    script = (
        "import sys; from glowboard.cli.device_sections import loadable_devices\n"
        "import glowboard.cli.commands.device\n"
        "assert len(loadable_devices()) >= 7; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = {"aiohttp", "amqtt", "board", "chess", "digitalio", "ifaddr", "rich", "segno"}
    heavy |= {"glowboard.games", "glowboard.devices.common.pi_checks", "psutil"}
    assert heavy & set(loaded) == set()
