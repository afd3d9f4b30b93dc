"""The ready settings, and the build guide that must agree with them."""

import re
from argparse import Namespace
from xml.etree import ElementTree

import pytest

from glowboard.cli.settings import load_settings
from glowboard.devices.neopixel_grid.checks import check_power
from tests.support.install import CONFIG
from tests.support.machine import ROOT

GUIDE = (ROOT / "docs/build.md").read_text()
SVG = "{http://www.w3.org/2000/svg}"
# The Pi's 40 pins, from pin 1, in pairs.
HEADER = """
    3.3V 5V   D2 5V     D3 GND    D4 D14    GND D15   D17 D18   D27 GND
    D22 D23   3.3V D24  D10 GND   D9 D25    D11 D8    GND D7    D0 D1
    D5 GND    D6 D12    D13 GND   D19 D16   D26 D20   GND D21
"""
SHARED = "LEDs and LCD"
CLASSIC = SHARED, "Classic and 16×16"
# The signals of the tables that are laid out as grids, in reading order.
GRIDS = {
    "Arcade": [f"key {file}{rank}" for rank in "321" for file in "abc"],
    "Real pieces": [f"sensor {line} {each}" for each in range(1, 9) for line in ("row", "column")],
}


def load(build):
    return load_settings(Namespace(config=str(CONFIG / f"{build}.toml")))


def pins_of(build):
    return {
        purpose: pin
        for section in load(build).devices.values()
        for purpose, pin in section.device.pins(section.settings).items()
        if "reserved" not in purpose
    }


def under(heading):
    return GUIDE.split(f"### {heading}\n")[1].split("\n#")[0]


def pin_table(*headings):
    wires = []
    for heading in headings:
        wires += re.findall(r"(?m)^\| (.+?) \| (.+?) \| (\d+) \|", under(heading))
        in_grid = re.findall(r"(D\d+) \((\d+)\)", under(heading))
        wires += [(name, *each) for name, each in zip(GRIDS.get(heading, ()), in_grid, strict=True)]
    return [(signal, pin, int(place)) for signal, pin, place in wires]


def signals(wires):
    return {signal: pin for signal, pin, _ in wires if pin.startswith("D")}


@pytest.mark.parametrize("build", sorted(path.stem for path in CONFIG.glob("*.toml")))
def test_every_build_loads_with_the_ai_the_web_and_enough_power(build):
    settings = load(build)
    assert settings.table_configs()["main"].game_fault is None
    assert {"ai", "web"} <= settings.devices.keys()
    for section in settings.devices.values():
        if section.type == "neopixel_grid":
            assert check_power(section.settings).level == "ok"
    assert build in ("default", "docker") or f"(../config/{build}.toml)" in GUIDE


def test_the_pocket_build_plays_the_computer_with_no_choice_of_colour():
    config = load("pocket").table_configs()["main"]
    assert config.match_setup.players[1].kind == "computer" and not config.settings.choose_colors


@pytest.mark.parametrize(
    ("build", "headings"),
    [
        ("classic", CLASSIC),
        ("pi5-16x16", CLASSIC),
        ("docker", CLASSIC),
        ("arcade", (SHARED, "Arcade")),
        ("pocket", ("Pocket",)),
        ("real-pieces", (*CLASSIC, "Real pieces")),
    ],
)
def test_the_pin_table_agrees_with_the_settings_and_the_header(build, headings):
    table = pin_table(*headings)
    assert signals(table) == pins_of(build)
    for _, pin, place in table:
        assert HEADER.split()[place - 1] == pin.replace(" ", "")


def test_the_tables_bring_power_to_the_leds_the_shifter_and_the_capacitor():
    assert re.search(r"\| The LED supply's \+ \|.*5V.*74AHCT125's VCC.*capacitor", under(SHARED))


def test_each_wire_of_the_diagram_starts_where_the_pin_table_says():
    picture = ElementTree.parse(ROOT / "docs/images/wiring.svg")
    header = picture.find(f"{SVG}g[@id='header']")
    circles, numbers = header.findall(f"{SVG}circle"), header.findall(f"{SVG}text")
    places = {
        (circle.get("cx"), circle.get("cy")): int(number.text)
        for circle, number in zip(circles, numbers, strict=True)
    }
    wires = [
        (title.text, label.text, places[re.match(r"M(\d+) (\d+)", path.get("d")).groups()])
        for title, path, label in picture.findall(f"{SVG}g[@class='wire']")
    ]
    assert signals(wires) == pins_of("classic")
    assert {wire[1:] for wire in wires} == {row[1:] for row in pin_table(*CLASSIC)}
