"""Adafruit's MAX7219 driver on a fake Pi."""

import pytest

from glowboard.devices import Pin
from glowboard.devices.common.output import Output
from glowboard.devices.max7219 import DEVICE
from glowboard.devices.max7219.run import display_of
from glowboard.devices.max7219.settings import MatrixSettings
from tests.support.displays import matrix_rows
from tests.support.fake_pi import FakePi

DOT = frozenset({(1, 0)})


def output(**settings):
    display = display_of(MatrixSettings(driver="spi", **settings))
    return Output(display.connect, display.dark)


@pytest.mark.parametrize(
    ("settings", "lit"),
    [
        ({}, (1, 0)),
        ({"rotation": 90}, (7, 1)),
        ({"rotation": 180}, (6, 7)),
        ({"rotation": 270}, (0, 6)),
        ({"flip": True}, (6, 0)),
    ],
)
def test_the_picture_turns_clockwise(tmp_path, settings, lit):
    with FakePi(tmp_path, matrix_cs=4) as pi:
        with output(intensity=9, **settings) as matrix:
            matrix.show(DOT, 0)
            assert (pi.matrix.rows(), pi.matrix.intensity) == (matrix_rows({lit}), 9)
        assert pi.matrix.rows() == matrix_rows(set())


def test_registers_that_noise_has_changed_are_put_right(tmp_path):
    with FakePi(tmp_path, matrix_cs=4) as pi, output() as matrix:
        matrix.show(DOT, 0)
        pi.matrix.memory[:16] = b"\xff" * 16
        matrix.show(DOT, 2)
        assert (pi.matrix.rows(), pi.matrix.intensity) == (matrix_rows(DOT), 3)


def test_chip_select_must_be_an_ordinary_pin():
    with pytest.raises(ValueError, match="SPI driver holds"):
        MatrixSettings(cs=Pin("CE0"))


def test_the_doctor_sees_whether_spi_is_on(tmp_path):
    with FakePi(tmp_path, absent=["spidev0.0"]):
        *fine, last = DEVICE.checks(MatrixSettings(driver="spi"))
    assert [each.level for each in fine] == ["ok", "ok"]
    assert "Raspberry Pi 4B" in fine[0].text
    assert (last.level, last.text) == ("fault", "SPI is not enabled")
