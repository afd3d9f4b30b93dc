"""`glowboard doctor` on tables that are well, and on tables that are not."""

import signal
import threading
from itertools import pairwise

import pytest
from msgspec import Struct

from glowboard.cli.device_sections import DeviceSection
from glowboard.cli.doctor.local import check_hardware
from glowboard.devices.common.device import Device, Finding
from glowboard.runtime.run_file import running_play
from tests.support.fake_pi import FakePi
from tests.support.install import CONFIG, Guarded, refused
from tests.support.machine import free_port, wait_for

CLASSIC = CONFIG / "classic.toml"


def examine(stack, *flags, env=None):
    """The report, and each fault in it together with its advice."""
    done = stack.run("doctor", *flags, env=env)
    assert done.stderr == ""
    lines = [line.strip() for line in done.stdout.splitlines()]
    for line, following in pairwise(lines):
        assert following.startswith("->") == line.startswith(("fault", "warning")), line
    faults = [f"{a} {b}" for a, b in pairwise(lines) if a.startswith("fault")]
    assert done.returncode == bool(faults)
    return done.stdout, faults


def test_with_no_flags_it_finds_what_play_runs_and_forgets_it_after_a_crash(bare_stack):
    stack = bare_stack
    path = stack.folder / "mine.toml"
    path.write_text('[devices.max7219]\nid = "matrix"\n[devices.terminal]')
    play = stack.start("play", "--config", path, "--mqtt-port", stack.port)
    play.wait_output("Glowboard is ready")
    client = stack.client()
    report, faults = examine(stack)
    assert not faults and report.endswith("All is well.\n")
    assert all(each in report for each in (str(path), stack.url, "'matrix' is online", "Welcome"))
    assert not [topic for topic in client.latest if "doctor" in topic]
    play.stop(signal.SIGKILL)
    client.wait(lambda: not client.paho.is_connected(), "the broker to follow play")
    assert running_play(stack.data) is None


def test_it_names_the_engine_and_each_device_that_is_missing(stack):
    path = stack.settings("[broker]\ntimeout_seconds = 1\n[devices.lcd]\n[devices.ai]")
    client = stack.client()
    engine, lcd = stack.start_engine(), stack.start_device("lcd")
    client.wait_online("lcd")
    lcd.stop(signal.SIGKILL)
    engine.stop()
    client.wait_online("lcd", False)
    _, (engine, lcd, ai) = examine(stack)
    assert "the engine of the table 'main' has gone offline" in engine
    assert "'lcd' has gone offline" in lcd and f"glowboard device lcd --config {path}" in lcd
    assert "'ai' has not been heard" in ai


def test_an_online_that_the_broker_only_remembers_is_a_fault(stack):
    stack.settings("[devices.lcd]\n[devices.ai]")
    client, done = stack.client(), threading.Event()
    presence = {"online": True, "heartbeat": 0.1, "url": "\x1b[2Jpage"}
    client.publish("devices/lcd", presence, retain=True)

    def beat():
        while not done.wait(0.1):
            client.publish("devices/ai", presence, retain=True)

    beating = threading.Thread(target=beat)
    beating.start()
    try:
        report, (engine, lcd) = examine(stack)
    finally:
        done.set()
        beating.join()
    assert "no engine serves the table 'main'" in engine
    assert "'lcd' was online, but has missed its heartbeat" in lcd
    assert "'ai' is online" in report and "\x1b" not in report


def test_it_passes_on_the_trouble_that_a_table_reports(bare_stack):
    bare_stack.settings('[tables.main]\nopponent = "computer"\n[devices.terminal]')
    play = bare_stack.start("play", "--mqtt-port", bare_stack.port)
    play.wait_output("Glowboard is ready")
    client = bare_stack.client()
    ai = {"online": True, "role": "ai", "tables": ["main"], "games": ["tictactoe"]}
    client.publish("devices/ai", ai)
    client.do("new_match", first=2)
    client.publish("devices/ai", {"online": False})
    notice = client.wait_state(lambda state: state.get("notice"))["notice"]
    _, (fault,) = examine(bare_stack)
    assert notice["text"] in fault and "glowboard device ai" in fault
    assert play.stop() == 0


def test_a_wrong_password_is_a_fault_and_a_dead_spare_broker_a_warning(bare_stack):
    stack = bare_stack
    broker = Guarded(stack).start()
    stack.settings(broker.broker_section + "timeout_seconds = 1\n[devices.lcd]")
    report, (fault,) = examine(stack, env={"GLOWBOARD_BROKER_PASSWORD": "hunter2"})
    assert "refused the password of 'table'" in fault and "hunter2" not in report
    dead = f"mqtt://127.0.0.1:{free_port()}"
    report, _ = examine(stack, "--broker", f"{dead},{stack.url}")
    assert f"warning  no broker answers at {dead}" in report and f"{stack.url} answers" in report


def test_a_damaged_database_is_named_and_left_alone(bare_stack):
    bare_stack.data.mkdir()
    database = bare_stack.data / "glowboard.sqlite3"
    database.write_text("not a database" * 100)
    _, (fault, _) = examine(bare_stack, "--broker", bare_stack.url)
    assert f"{database} is damaged" in fault
    assert database.read_text() == "not a database" * 100


@pytest.mark.parametrize(
    ("build", "pi", "expected"),
    [
        ("classic", {"lcd": "pcf8574"}, []),
        ("pi5-16x16", {"model": "5", "root": False, "lcd": "pcf8574"}, []),
        ("pocket", {"model": "zero2", "root": False, "matrix_cs": 4}, []),
        ("classic", {"lcd": "pcf8574", "lcd_address": 0x3F, "audio": True}, ["audio=off", "0x3f"]),
        ("pi5-16x16", {"model": "5", "absent": ["pio0", "i2c-1"]}, ["/dev/pio0", "do_i2c"]),
        ("pocket", {"matrix_cs": 4, "denied": ["spidev0.0"]}, ["usermod -aG spi"]),
    ],
)
def test_it_checks_the_hardware_of_each_build_with_no_broker(bare_stack, build, pi, expected):
    flags = "--config", CONFIG / f"{build}.toml", "--broker", bare_stack.url
    report, (broker, *faults) = examine(bare_stack, *flags, env=FakePi(bare_stack.folder, **pi).env)
    assert "no broker answers" in broker and "this is a Raspberry Pi" in report
    assert len(faults) == len(expected)
    assert all(
        word in fault.lower() or word in fault for word, fault in zip(expected, faults, strict=True)
    )


@pytest.mark.parametrize("error", [ZeroDivisionError("oops"), SystemExit("oops")])
def test_checks_that_crash_are_a_finding_after_those_that_they_made(error):
    def checks(_settings):
        yield Finding("ok", "so far")
        raise error

    device = Device(settings=Struct, role="display", run=print, checks=checks)
    first, second = check_hardware(DeviceSection("odd", "odd", device, None, ("main",)))
    assert first.text == "so far"
    assert second.level == "fault" and "oops" in second.text and second.advice


def start_test(stack, pi, name):
    flags = "--config", CLASSIC, "--broker", stack.url
    return stack.start("doctor", "--test", name, *flags, env=pi.env)


def test_the_wiring_tests_need_no_broker_and_end_on_ctrl_c(bare_stack, tmp_path):
    pi = FakePi(tmp_path, lcd="pcf8574")
    names = "neopixel_grid", "lcd", "buttons"
    grid, _, buttons = tests = [start_test(bare_stack, pi, name) for name in names]
    grid.wait_output("A red top left corner")
    wait_for(lambda: pi.leds()[:1] == [(0, 76, 0)], "a red first LED")
    wait_for(lambda: pi.lcd.lines()[1] == "[Row 2.........]", "the LCD's pattern")
    buttons.wait_output("Press each button")
    pi.push(5)
    buttons.wait_output("\nleft\n")
    assert [test.stop(signal.SIGINT) for test in tests] == [0, 0, 0]
    assert set(pi.leds()) == {(0, 0, 0)}


def test_a_wiring_test_warns_that_the_device_is_running(stack, tmp_path):
    stack.client().publish("devices/lcd", {"online": True}, retain=True)
    test = start_test(stack, FakePi(tmp_path, lcd="pcf8574"), "lcd")
    test.wait_output("systemctl stop glowboard-device-lcd")


def test_a_mistake_is_one_line(bare_stack):
    assert "Did you mean 'lcd'?" in refused(bare_stack, "doctor", "--test", "lcdd")
    assert "ai has no test" in refused(bare_stack, "doctor", "--test", "ai")
    bare_stack.settings("[devices.lcd]\ncolums = 20")
    assert "Did you mean 'columns'?" in refused(bare_stack, "doctor")
