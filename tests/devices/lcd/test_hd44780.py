"""Adafruit's LCD drivers on a fake Pi."""

import pytest

from glowboard.devices import UserError
from glowboard.devices.common.output import RETRY_SECONDS, Output
from glowboard.devices.lcd import DEVICE
from glowboard.devices.lcd.run import display_of
from glowboard.devices.lcd.settings import LcdSettings
from tests.support.fake_pi import FakePi

each_driver = pytest.mark.parametrize("driver", ["parallel", "mcp23008", "pcf8574"])
SCORE_10 = ("Score 10        ", "Ada             ")
SCORE_9 = ("Score 9         ", "Ada             ")


def output(driver, **settings):
    display = display_of(LcdSettings(driver=driver, backlight="D16", **settings))
    return Output(display.connect, display.dark)


def trouble(level="fault", **settings):
    findings = DEVICE.checks(LcdSettings(**settings))
    return " | ".join(f"{each.text}. {each.advice}" for each in findings if each.level == level)


@each_driver
def test_it_writes_only_what_changed_and_goes_dark_on_exit(tmp_path, driver):
    with FakePi(tmp_path, lcd=driver) as pi:
        with output(driver) as lcd:
            lcd.show(SCORE_10, 0)
            assert (pi.lcd.lines(), pi.lcd.backlight) == (list(SCORE_10), True)
            pi.lcd.written = 0
            lcd.show(SCORE_9, 1)
            lcd.show(SCORE_9, 2)
            assert (pi.lcd.lines(), pi.lcd.written, pi.lcd.backlight) == (list(SCORE_9), 2, True)
            assert not trouble(driver=driver)
        assert (pi.lcd.lines(), pi.lcd.backlight) == ([" " * 16] * 2, False)


@pytest.mark.parametrize(("columns", "rows"), [(20, 4), (16, 4), (20, 2), (40, 2)])
def test_each_row_lands_on_its_own_row(tmp_path, columns, rows):
    lines = tuple(f"{row}".ljust(columns - 1, "-") + "abcd"[row] for row in range(rows))
    with (
        FakePi(tmp_path, lcd="parallel") as pi,
        output("parallel", columns=columns, rows=rows) as lcd,
    ):
        lcd.show(lines, 0)
        assert pi.lcd.lines(columns, rows) == list(lines)


@each_driver
def test_a_garbled_lcd_is_rewritten(tmp_path, driver):
    with FakePi(tmp_path, lcd=driver) as pi, output(driver) as lcd:
        lcd.show(SCORE_10, 0)
        pi.lcd.clock(rs=0, nibble=1)
        lcd.show(SCORE_9, 1)
        assert pi.lcd.lines() != list(SCORE_9)
        lcd.show(SCORE_9, 15)
        assert (pi.lcd.lines(), pi.lcd.backlight) == (list(SCORE_9), True)


@pytest.mark.parametrize("driver", ["mcp23008", "pcf8574"])
def test_after_an_i2c_error_it_is_set_up_and_drawn_again(tmp_path, driver, caplog):
    with FakePi(tmp_path, lcd=driver) as pi, output(driver) as lcd:
        lcd.show(SCORE_10, 0)
        pi.cut_i2c()
        for second in range(1, 4):
            lcd.show(SCORE_9, second)
        pi.lcd.memory[:] = bytes(len(pi.lcd.memory))  # it lost its power too
        pi.cut_i2c(False)
        lcd.show(SCORE_9, 3 + RETRY_SECONDS)
        assert (pi.lcd.lines(), pi.lcd.backlight) == (list(SCORE_9), True)
    assert caplog.text.count("the display failed") == 1


@pytest.mark.parametrize(
    ("build", "cure"),
    [
        ({"lcd": "pcf8574", "lcd_address": 0x3F}, "try address = 0x3f"),
        ({}, "check its SDA"),
        ({"absent": ["i2c-1"]}, "do_i2c 0"),
        ({"denied": ["i2c-1"]}, "usermod -aG i2c"),
        ({"lcd": "pcf8574", "uninstalled": ["adafruit_pcf8574"]}, "'hardware' extra"),
    ],
)
def test_the_device_and_the_doctor_give_the_same_advice(tmp_path, build, cure):
    with FakePi(tmp_path, **build):
        with pytest.raises(UserError, match=cure), output("pcf8574"):
            pass
        assert cure in trouble(driver="pcf8574")


def test_the_doctor_suspects_the_wrong_backpack(tmp_path):
    with FakePi(tmp_path, lcd="pcf8574"):
        assert 'driver = "pcf8574"' in trouble("warning", driver="mcp23008", address=0x27)


def test_a_pin_in_use_is_named_and_the_others_are_let_go(tmp_path):
    with FakePi(tmp_path, lcd="parallel") as pi:
        with pytest.raises(UserError, match="D8 is held"), output("parallel", d7="D8"):
            pass
        with output("parallel") as lcd:
            lcd.show(SCORE_9, 0)
            assert pi.lcd.lines() == list(SCORE_9)


@each_driver
def test_the_refresh_never_blanks_a_healthy_lcd(tmp_path, driver):
    with FakePi(tmp_path, lcd=driver) as pi, output(driver) as lcd:
        lcd.show(SCORE_9, 0)
        pi.lcd.blinks = pi.lcd.written = 0
        lcd.show(SCORE_9, 15)
        assert (pi.lcd.lines(), pi.lcd.written, pi.lcd.blinks) == (list(SCORE_9), 32, 0)


def test_the_refresh_mends_any_stray_pulse_and_a_loss_of_power(tmp_path):
    with FakePi(tmp_path, lcd="parallel") as pi, output("parallel") as lcd:
        lcd.show(SCORE_9, 0)
        for nibble in range(16):
            pi.lcd.clock(rs=0, nibble=nibble)
            lcd.show(SCORE_9, 15 * (nibble + 1))
            assert (pi.lcd.lines(), pi.lcd.half) == (list(SCORE_9), False)
        pi.lcd.memory[:] = bytes(len(pi.lcd.memory))
        lcd.show(SCORE_9, 999)
        assert pi.lcd.lines() == list(SCORE_9)
