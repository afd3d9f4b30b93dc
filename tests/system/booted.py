"""The commands of docs/install.md, on an emulated Debian. `make test-system` runs this file.

It boots Debian 13 for x86-64 in QEMU, with no network but ports forwarded from loopback. Docker's
two base images are stand-ins that already hold the libraries, so the build downloads nothing and
does not compile Connect Four's prover.

It needs root on an x86-64 Debian, about 5 GB of disk, and
`apt install e2fsprogs git mmdebstrap openssh-client qemu-system-x86`. It fetches packages with that
machine's own apt and pip settings, and keeps them in `~/.cache/glowboard-system-test`. Delete that
folder to get newer ones.
"""

import fcntl
import os
import platform
import re
import shlex
import shutil
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection

import pytest
from platformdirs import user_cache_path

from tests.support.client import Client
from tests.support.install import code_block
from tests.support.machine import ROOT, wait_for
from tests.system.guest import PATIENCE_SECONDS, Guest
from tests.system.image import TOOLS, Image

pytestmark = pytest.mark.timeout(2 * PATIENCE_SECONDS, func_only=True)

PAD = "Glowboard test pad"
PAD_SETTINGS = f'\n[devices.pad]\ntype = "buttons"\ndriver = "evdev"\ndevice = "{PAD}"\n'
AGAINST_THE_COMPUTER = [{"name": "Ada"}, {"kind": "computer", "level": "easy"}]


@pytest.fixture(scope="module")
def computer():
    missing = sorted({package for tool, package in TOOLS.items() if not shutil.which(tool)})
    if os.geteuid() != 0 or platform.machine() != "x86_64":
        pytest.exit("this needs root on an x86-64 Debian, to install the guest in a chroot", 2)
    if missing:
        pytest.exit(f"some tools are missing: apt install {' '.join(missing)}", 2)
    cache = user_cache_path("glowboard-system-test", ensure_exists=True)
    with (cache / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            pytest.exit(f"another run is using {cache}: wait for it to end", 2)
        image, folder = Image(cache), cache / "run"
        image.prepare()
        shutil.rmtree(folder, ignore_errors=True)  # left by a run that failed early, or was killed
        folder.mkdir()
        with closing(Guest(image, folder)) as guest:
            yield guest
        shutil.rmtree(folder)


@pytest.fixture
def guest(computer, monkeypatch, request):
    """Switched on. After a failure it shows its logs."""
    monkeypatch.setattr("tests.support.client.PATIENCE_SECONDS", PATIENCE_SECONDS / 4)
    failures = request.session.testsfailed
    if not computer.is_on:
        computer.switch_on()
    yield computer
    if request.session.testsfailed > failures and computer.is_on:
        print(computer.run("sudo journalctl --no-pager --lines 100 --unit 'glowboard*'"))
        print(computer.run("[ ! -d deploy/mosquitto ] || docker compose logs --tail 20"))


def eventually(attempt, what):
    """A forwarded port accepts a connection even while nothing listens behind it."""

    def succeeded():
        with suppress(OSError):
            if value := attempt():
                return value
        time.sleep(1)
        return None

    return wait_for(succeeded, what, PATIENCE_SECONDS / 4)


def command_for(purpose):
    """The commands in a row of one of the guide's tables."""
    guide = (ROOT / "docs/install.md").read_text()
    (row,) = re.findall(rf"(?m)^\| {re.escape(purpose)} \|(.*)", guide)
    return "\n".join(re.findall(r"`(.*?)`", row))


def wait_for_page(guest):
    def page():
        with closing(HTTPConnection("127.0.0.1", guest.ports[8080], timeout=60)) as connection:
            connection.request("GET", "/")
            return b"<title>Glowboard" in connection.getresponse().read()

    eventually(page, "the web page")


@contextmanager
def started_table(guest):
    """A client of the table that systemd runs, once its parts are up."""
    with closing(Client(guest.inner_broker)) as client:
        for device in ("ai", "web", "pad"):
            client.wait_online(device)
        client.wait_state()
        yield client


@contextmanager
def plugged_in_pad(guest, client):
    """Gives a function that presses a button, and returns the state that follows."""

    def push(button):
        print(button, file=pad.stdin, flush=True)

    def sent(button):
        inputs = client.heard("tables/main/input/pad")
        return [each for each in inputs if each.get("button") == button]

    def press(button):
        before, count = client.state, len(sent(button))
        push(button)
        (message,) = client.wait(lambda: sent(button)[count:], "the pad's press")
        if message.get("turn", before["turn"]) != before["turn"]:
            return press(button)  # refused, since the pad heard of this turn later than we did
        return client.wait_state(lambda state: state["seq"] > before["seq"])

    def is_read():
        push("right")
        return sent("right")

    command = f"sudo .venv/bin/python tests/system/pad.py '{PAD}'"
    with guest.start(command, stdin=subprocess.PIPE) as pad:
        eventually(is_read, "the table to find the pad")
        yield press


def choose(press, client, item):
    for _ in client.state["menu"]["ids"]:
        menu = client.state["menu"]
        if menu["items"][menu["index"]].startswith(item):
            return press("ok")
        press("right")
    raise AssertionError(f"'{item}' is not in {menu}")


def test_the_compose_stack_plays_a_game(guest):
    files = (ROOT / "Dockerfile").read_text() + (ROOT / "docker-compose.yml").read_text()
    guest.run("sudo cat /dev/vdb | docker import --change 'ENV PATH=/usr/sbin:/usr/bin' - stand-in")
    for name in set(re.findall(r"(?:FROM|image:) (\S+:\S+)", files)):
        guest.run(f"docker tag stand-in {name}")
    *start, join = code_block("install.md", "docker compose up").splitlines()
    for command in start:
        guest.run(command)
    wait_for_page(guest)
    assert "http://localhost:8080" in guest.run(join)
    password = re.search(r"password +(\S+)", guest.run(command_for("add a device's login")))[1]

    with closing(Client(guest.ports[1883], "box", login=("box", password))) as box:
        box.wait_state()
        match = {"games": 1, "players": AGAINST_THE_COMPUTER}
        eventually(lambda: box.send("new_match", **match)["ok"], "the AI")
        while (state := box.wait_state(lambda now: now["to_move"] != 2))["phase"] == "playing":
            box.play(state["legal"][0])
    assert state["phase"] == "match_over" and len(state["moves"]) >= 5
    assert "Ada" in guest.run(command_for("see [the ranking](results.md)"))
    assert guest.run("docker compose ps --all --format '{{.State}}'").split() == ["running"] * 6
    guest.run("docker compose down")


def test_a_table_starts_at_boot_outlives_a_power_cut_and_shuts_down(guest):
    guest.run(f"echo {shlex.quote(PAD_SETTINGS)} >> config/classic.toml")
    guest.run(code_block("install.md", "daemon-reload"))
    guest.run("sync")  # the set-up is on disk, and only the engine can put the match there
    with started_table(guest) as client, plugged_in_pad(guest, client) as press:
        client.do("new_match", players=[{"name": "Ada"}, {"name": "Bo"}], moves=["b2"])
        press("ok")
        before = client.wait_state(lambda state: len(state["moves"]) == 2)
        guest.cut_power()

    guest.switch_on()
    with started_table(guest) as client, plugged_in_pad(guest, client) as press:
        after = client.state
        assert (after["phase"], after["moves"]) == ("playing", before["moves"])
        assert [player["name"] for player in after["players"]] == ["Ada", "Bo"]
        press("ok")
        client.wait_state(lambda state: len(state["moves"]) == 3)
        wait_for_page(guest)

        # The guest has no pins, so the classic build's LCD stays down with its cause.
        lcd = "systemctl show --property ActiveState,NRestarts glowboard-device-lcd"
        eventually(lambda: "ActiveState=failed" in guest.run(lcd), "the LCD to give up")
        assert "NRestarts=0" in guest.run(lcd)
        assert "pip install" in guest.run("sudo journalctl --boot --unit glowboard-device-lcd")

        press("menu")
        choose(press, client, "Shut down")
        assert choose(press, client, "Yes")["notice"]["kind"] == "shutdown"
        assert "reboot: Power down" in guest.wait_off()
