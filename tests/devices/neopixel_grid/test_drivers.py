"""Adafruit's NeoPixel drivers on a fake Pi, and WLED on a loopback socket."""

import socket
import struct

import pytest

from glowboard.devices import UserError
from glowboard.devices.neopixel_grid import DEVICE
from glowboard.devices.neopixel_grid.colors import BLACK, BLUE, GREEN, RED, WHITE
from glowboard.devices.neopixel_grid.run import display_of
from glowboard.devices.neopixel_grid.settings import GridSettings
from tests.support.fake_pi import FakePi

FULL = {"brightness": 1, "max_milliamps": 0}


def show(frame, **settings):
    leds = display_of(GridSettings(**settings)).connect()
    leds.show(frame, 0)
    leds.close()


def faults(level="fault", **settings):
    findings = [each for each in DEVICE.checks(GridSettings(**settings)) if each.level == level]
    assert all(each.advice for each in findings)
    return " | ".join(f"{each.text}. {each.advice}" for each in findings)


@pytest.mark.parametrize(
    ("model", "root", "driver", "pin"),
    [
        ("3", True, "gpio", "D18"),
        ("4", True, "gpio", "D13"),
        ("zero2", True, "gpio", "D21"),
        ("4", False, "gpio", "D10"),
        ("5", False, "gpio", "D26"),
        ("4", False, "spi", "D18"),
        ("5", False, "spi", "D18"),
    ],
)
def test_every_model_and_back_end_lights_the_same_leds(tmp_path, model, root, driver, pin):
    settings = {"driver": driver, "pin": pin, "width": 2, "height": 2, **FULL}
    with FakePi(tmp_path, model=model, root=root) as pi:
        show([RED, GREEN, BLUE, WHITE], **settings)
        assert DEVICE.needs_root(GridSettings(**settings)) == root
        assert not faults(**settings)
    assert pi.leds() == [(0, 255, 0), (255, 0, 0), (255, 255, 255), (0, 0, 255)]


@pytest.mark.parametrize("driver", ["gpio", "spi"])
@pytest.mark.parametrize("width", [3, 4])  # Blinka takes 3 x 4 bytes for 4 x 3
def test_an_rgbw_strip_shows_white_with_its_white_led(tmp_path, driver, width):
    with FakePi(tmp_path) as pi:
        frame = [RED, WHITE, BLUE, BLACK][:width]
        show(frame, driver=driver, width=width, height=1, order="GRBW", **FULL)
    assert pi.leds(4)[:3] == [(0, 255, 0, 0), (0, 0, 0, 255), (0, 0, 255, 0)]


@pytest.mark.parametrize(
    ("width", "height", "buffer"), [(14, 12, 4096), (13, 13, 8192), (32, 32, 28672)]
)
def test_over_spi_the_last_led_lights_too(tmp_path, width, height, buffer):
    settings = {"driver": "spi", "width": width, "height": height, **FULL}
    with FakePi(tmp_path, spi_buffer=buffer) as pi:
        show([BLUE] * width * height, **settings)
        assert not faults(**settings)
    assert pi.leds() == [(0, 0, 255)] * width * height


@pytest.mark.parametrize(
    ("build", "settings", "cure"),
    [
        ({}, {"driver": "spi"}, "spidev.bufsiz=8192"),
        ({"absent": ["spidev0.0"]}, {"driver": "spi"}, "do_spi 0"),
        ({"absent": ["spidev0.0"]}, {"pin": "D10"}, "do_spi 0"),
        ({"denied": ["spidev0.0"]}, {"driver": "spi"}, "usermod -aG spi"),
        ({"denied": ["gpiochip0"]}, {}, "usermod -aG gpio"),
        ({}, {"pin": "D17"}, "D10, D12, D13, D18, D19, D21"),
        ({"uninstalled": ["_rpi_ws281x"]}, {}, "'pi' extra"),
        (
            {"model": "5", "uninstalled": ["adafruit_raspberry_pi5_neopixel_write"]},
            {},
            "'pi5' extra",
        ),
        ({"model": "5", "absent": ["pio0"]}, {}, "rpi-eeprom-update"),
        ({"model": "5", "denied": ["pio0"]}, {}, "udev"),
    ],
)
def test_the_device_and_the_doctor_give_the_same_advice(tmp_path, build, settings, cure):
    settings = {"driver": "gpio", **settings}
    with FakePi(tmp_path, **build):
        with pytest.raises(UserError, match=cure):
            show([BLACK] * 256, **settings)
        assert cure in faults(**settings)


def test_pwm_without_root_fails_at_the_start(tmp_path):
    with FakePi(tmp_path, root=False):
        with pytest.raises(UserError, match="sudo"):
            display_of(GridSettings(driver="gpio")).connect()
        assert "need root" in faults("warning", driver="gpio")


def test_the_doctor_finds_audio_that_disturbs_the_leds(tmp_path):
    with FakePi(tmp_path, audio=True, config="dtparam=i2s=on  # a DAC\n"):
        assert "dtparam=audio=off" in faults(driver="gpio", pin="D18")
        assert "I2S" in faults(driver="gpio", pin="D21")
        assert not faults(driver="spi", width=8)


@pytest.mark.parametrize(("config", "warned"), [("#core_freq=250", True), ("core_freq=250", False)])
def test_spi_on_a_pi_3_needs_a_steady_clock(tmp_path, config, warned):
    with FakePi(tmp_path, model="3", config=config):
        assert ("core_freq=250" in faults("warning", driver="spi", width=8)) == warned


def test_the_doctor_checks_the_power_budget(tmp_path):
    with FakePi(tmp_path):
        assert "raise max_milliamps" in faults(driver="gpio", width=32, height=32)
        assert "limit is off" in faults("warning", driver="gpio", max_milliamps=0)


def test_wled_gets_row_major_rgb_in_ddp_packets():
    with socket.socket(type=socket.SOCK_DGRAM) as wled:
        wled.bind(("127.0.0.1", 0))
        wled.settimeout(30)
        address = {"host": "127.0.0.1", "port": wled.getsockname()[1]}
        settings = GridSettings(driver="wled", width=32, height=16, **address, **FULL)
        leds, packets = display_of(settings).connect(), []
        for _ in range(9):
            leds.show([BLACK] * 32 + [RED] + [BLACK] * 478 + [(0.5, 0.5, 0.5)], 0)
            packets += [wled.recv(2000), wled.recv(2000)]
        leds.close()
    headers = [struct.unpack(">BBBBIH", packet[:10]) for packet in packets]
    assert headers[:2] == [(0x40, 1, 0x0B, 1, 0, 1440), (0x41, 2, 0x0B, 1, 1440, 96)]
    assert [header[1] for header in headers] == [*range(1, 16), 1, 2, 3]
    data = packets[0][10:] + packets[1][10:]
    assert data == bytes(96) + b"\xff\0\0" + bytes(478 * 3) + bytes([55] * 3)
    assert not faults(driver="wled", **address)
