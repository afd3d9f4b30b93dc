"""Adafruit's SSD1306 driver on a fake Pi."""

from string import printable

import pytest

from glowboard.devices import UserError
from glowboard.devices.common.output import Output
from glowboard.devices.common.text.letters import letter
from glowboard.devices.common.words import to_ascii
from glowboard.devices.lcd import DEVICE
from glowboard.devices.lcd.run import display_of
from glowboard.devices.lcd.settings import LcdSettings
from tests.support.fake_pi import FakePi

LINES = ("Fj".ljust(16), "]".rjust(16))


def output(**settings):
    display = display_of(LcdSettings(driver="ssd1306", **settings))
    return Output(display.connect, display.dark)


def part(rows, left, top, scale):
    return tuple(row[left : left + 5] for row in rows[top : top + 8 * scale : scale])


@pytest.mark.parametrize(("height", "tops"), [(64, (8, 40)), (32, (0, 16))])
def test_it_draws_tall_letters_and_goes_dark_on_exit(tmp_path, height, tops):
    with FakePi(tmp_path, lcd="ssd1306") as pi:
        with output(height=height) as oled:
            oled.show(LINES, 0)
            rows = pi.backpack.oled.rows()
            places = [(1, tops[0]), (9, tops[0]), (121, tops[1])]
            assert [part(rows, *place, 2) for place in places] == [*map(letter, "Fj]")]
            assert {each.level for each in DEVICE.checks(LcdSettings(driver="ssd1306"))} == {"ok"}
        assert pi.backpack.oled.rows() == ["." * 128] * height


def test_four_rows_of_21_upside_down_dimmed_and_refreshed(tmp_path):
    lines = (*[" " * 21] * 3, "g".rjust(21))
    settings = {"columns": 21, "rows": 4, "height": 32, "upside_down": True}
    with FakePi(tmp_path, lcd="ssd1306") as pi, output(**settings) as oled:
        chip = pi.backpack.oled
        oled.show(lines, 0)
        oled.show(lines, 1, brightness=25)
        assert chip.contrast == 63
        chip.on = chip.pump = 0
        oled.show(lines, 15)
        upright = [row[::-1] for row in chip.rows()[::-1]]
        assert part(upright, 121, 24, 1) == letter("g")


def test_the_device_and_the_doctor_find_its_other_address(tmp_path):
    with FakePi(tmp_path, lcd="ssd1306", lcd_address=0x3D):
        with pytest.raises(UserError, match="address = 0x3d"), output():
            pass
        *_, finding = DEVICE.checks(LcdSettings(driver="ssd1306"))
        assert "address = 0x3d" in finding.advice
        *_, finding = DEVICE.checks(LcdSettings(driver="pcf8574", address=0x3D))
        assert 'driver = "ssd1306"' in finding.advice


def test_too_many_columns_are_refused():
    with pytest.raises(ValueError, match="at most 21 columns"):
        LcdSettings(driver="ssd1306", columns=22)


def test_every_character_that_can_be_shown_has_a_letter_of_its_own():
    characters = set(to_ascii(printable))
    assert len({letter(each) for each in characters}) == len(characters)
    assert {len(row) for each in characters for row in letter(each)} == {5}
