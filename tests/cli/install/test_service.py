"""The systemd units: systemd accepts them, and their commands make a table."""

import json
import os
import pwd
import re
import shlex
import subprocess

import pytest

from tests.support.fake_pi import FakePi
from tests.support.install import CONFIG, Guarded, code_block, private_web, refused, succeed
from tests.support.machine import program, wait_for

USER = "daemon"
CLASSIC = (CONFIG / "classic.toml").read_text()


def write_units(stack, *flags):
    """Each service's text by its short name, once systemd has found nothing to say of them."""
    succeed(stack, "service", "--user", USER, *flags)
    folder = stack.folder / "deploy/systemd"
    command = [program("systemd-analyze"), "verify", *folder.glob("glowboard*")]
    verdict = subprocess.run(command, capture_output=True, text=True)
    assert verdict.returncode == 0 and "glowboard" not in verdict.stderr, verdict.stderr
    services = sorted(folder.glob("*.service"))
    wanted = values((folder / "glowboard.target").read_text(), "Wants")
    assert sorted(wanted) == [path.name for path in services]
    return {path.stem.removeprefix("glowboard-"): path.read_text() for path in services}


def values(unit, key):
    return re.findall(rf"(?m)^{key}=(.*)$", unit)


def start(stack, name, unit, env):
    variables = dict(shlex.split(each)[0].split("=", 1) for each in values(unit, "Environment"))
    variables["GLOWBOARD_SHUTDOWN_COMMAND"] = "false"  # No test may hold the real one.
    (command,) = values(unit, "ExecStart")
    return stack.spawn(*shlex.split(command), name=name, env=variables | env)


def test_the_classic_build_plays_from_its_units_under_the_acl(bare_stack, tmp_path):
    stack, pi = bare_stack, FakePi(tmp_path, lcd="pcf8574")
    settings, _ = private_web(CLASSIC)
    stack.settings(settings)
    broker = Guarded(stack)
    broker.add_auditor()
    stack.settings(settings + broker.broker_section)
    program("mosquitto")
    units = write_units(stack, "--mosquitto", "deploy/mosquitto")
    assert [name for name in units if values(units[name], "User") != [USER]] == [
        "device-neopixel_grid"
    ]
    assert broker.login("table")[1] not in "".join(units.values())

    del stack.env["GLOWBOARD_CONFIG"], stack.env["GLOWBOARD_DATA"]
    processes = [start(stack, name, unit, pi.env) for name, unit in units.items()]
    client = broker.client("auditor")
    for device in ("neopixel_grid", "lcd", "buttons", "ai", "web"):
        client.wait_online(device)
    wait_for(lambda: "Play" in pi.lcd.lines()[1], "the welcome")
    pi.push(13)
    wait_for(lambda: "colour" in pi.lcd.lines()[0] and any(map(any, pi.leds())), "the set-up")
    client.wait_mirror("neopixel_grid")
    assert (stack.data / "join-url.txt").exists()
    assert [process.stop() for process in processes] == [0] * 7


@pytest.mark.parametrize(
    ("model", "driver", "user"), [("4", "gpio", "root"), ("4", "spi", USER), ("5", "gpio", USER)]
)
def test_only_a_grid_that_needs_root_gets_it(bare_stack, tmp_path, model, driver, user):
    bare_stack.env |= FakePi(tmp_path, model=model).env
    bare_stack.settings(f'[devices.neopixel_grid]\ndriver = "{driver}"')
    users = {name: values(unit, "User") for name, unit in write_units(bare_stack).items()}
    assert users == {"broker": [USER], "engine": [USER], "device-neopixel_grid": [user]}


def test_parts_restart_unless_they_can_never_start_and_old_units_go(bare_stack):
    units = write_units(bare_stack)
    assert "device-web" in units and "device-terminal" not in units
    for unit in units.values():
        assert values(unit, "Restart") == ["always"]
        assert values(unit, "RestartPreventExitStatus") == ["2"]
        assert values(unit, "StartLimitIntervalSec") == ["0"]
    assert values(units["engine"], "RestartSec") == ["0.1"]
    bare_stack.settings(code_block("install.md", "# second.toml"))
    assert list(write_units(bare_stack, "--devices-only")) == ["device-far_lcd"]


def test_it_prints_the_commands_of_the_documentation(bare_stack):
    printed = succeed(bare_stack, "service", "--user", USER).replace(f"{bare_stack.folder}/", "")
    documented = code_block("install.md", "daemon-reload")
    assert re.findall("sudo .*", printed) == re.findall("sudo .*", documented)


def test_only_the_engine_is_given_shut_down_and_its_user_only_that_right(bare_stack):
    units = write_units(bare_stack)
    assert [name for name in units if "SHUTDOWN" in units[name]] == ["engine"]
    assert "poweroff" in values(units["engine"], "Environment")[-1]
    rule = bare_stack.folder / "deploy/systemd/50-glowboard.rules"
    actions = ["power-off", "power-off-multiple-sessions", "power-off-ignore-inhibit", "reboot"]
    script = f"""
        const polkit = {{ Result: {{ YES: "yes" }}, addRule: (rule) => (polkit.rule = rule) }};
        {rule.read_text()}
        const granted = (user) => {json.dumps(actions)}.filter(
            (id) => polkit.rule({{ id: `org.freedesktop.login1.${{id}}` }}, {{ user }}));
        console.log(JSON.stringify([granted("{USER}"), granted("nobody")]));
    """
    verdict = subprocess.run([program("node"), "-e", script], capture_output=True, check=True)
    assert json.loads(verdict.stdout) == [actions[:2], []]
    assert "SHUTDOWN" not in write_units(bare_stack, "--no-shutdown")["engine"]
    assert not rule.exists()


def test_an_awkward_path_stays_one_word(bare_stack):
    unit = write_units(bare_stack, "--no-shutdown", "--data", '/srv/100% "mine"\nUser=root')[
        "engine"
    ]
    assert values(unit, "User") == [USER]
    assert values(unit, "Environment") == [r'"GLOWBOARD_DATA=/srv/100%% \x22mine\x22\x0aUser=root"']


def test_games_are_saved_in_the_home_of_the_user_who_runs_the_table(bare_stack):
    del bare_stack.env["GLOWBOARD_DATA"]
    (variable,) = values(write_units(bare_stack)["broker"], "Environment")
    assert variable == f"GLOWBOARD_DATA={pwd.getpwnam(USER).pw_dir}/.local/share/glowboard"


def test_root_must_name_a_user_unless_it_came_by_sudo(bare_stack, tmp_path):
    bare_stack.env |= FakePi(tmp_path, root=True).env | {"SUDO_USER": ""}
    assert "--user" in refused(bare_stack, "service")
    bare_stack.env["SUDO_USER"] = USER
    assert f"glowboard-engine.service, as {USER}" in succeed(bare_stack, "service")


@pytest.mark.parametrize(
    ("flags", "env", "message"),
    [
        (["--user", "no-such-user"], {}, "there is no user 'no-such-user'"),
        (["--devices-only"], {}, "needs the broker's address"),
        (["--dir", f"{os.devnull}/units"], {}, "Not a directory"),
        ([], {"GLOWBOARD_BROKER_PASSWORD": "hunter2"}, "password_file"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(bare_stack, flags, env, message):
    assert message in refused(bare_stack, "service", "--user", USER, *flags, env=env)
    assert not (bare_stack.folder / "deploy").exists()
