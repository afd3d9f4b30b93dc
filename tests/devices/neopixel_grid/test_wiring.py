import tomllib
from pathlib import Path

import pytest

from glowboard.cli.device_sections import read_section
from glowboard.config.convert import Place
from glowboard.devices.neopixel_grid.settings import GridSettings, Ring, Tiles
from glowboard.devices.neopixel_grid.wiring import wiring_of


def path(**settings):
    """The pixel that each LED shows, where the picture's pixels are lettered in reading order."""
    sources = wiring_of(GridSettings(**{"width": 3, "height": 2, **settings})).sources
    return "".join("abcdefghijklmnopqrstuvwxyz-"[source] for source in sources)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"serpentine": False}, "abcdef"),
        ({}, "abcfed"),
        ({"start": "top-right"}, "cbadef"),
        ({"start": "bottom-left"}, "defcba"),
        ({"start": "bottom-right", "serpentine": False}, "fedcba"),
        ({"vertical": True}, "adebcf"),
        ({"vertical": True, "start": "bottom-right"}, "fcbeda"),
        ({"rotation": 90, "serpentine": False}, "ecafdb"),
        ({"rotation": 180, "serpentine": False}, "fedcba"),
        ({"rotation": 270, "serpentine": False}, "bdface"),
        ({"driver": "wled", "host": "127.0.0.1", "start": "top-right"}, "abcdef"),
        ({"map": ((4, -1), (0, 2))}, "c-d-a"),
        ({"group": 2}, "aabbccffeedd"),
        ({"map": (((0, 3), 1), (2, (4, 5)))}, "abcadd"),
    ],
)
def test_the_strip_runs_as_the_settings_say(settings, expected):
    assert path(**settings) == expected


def test_tiles_are_chained_and_each_is_wired_alike():
    square = {"width": 4, "height": 4}
    assert path(**square, tiles=Tiles(2, 2)) == "abfe" + "cdhg" + "ijnm" + "klpo"
    snake = Tiles(2, 2, start="bottom-left", serpentine=True)
    assert path(**square, tiles=snake) == "ijnm" + "klpo" + "cdhg" + "abfe"


def test_nine_leds_and_a_ring_of_any_length():
    nine = ((0, 1, 2), (5, 4, 3), (6, 7, 8))
    assert path(map=nine, ring=Ring(9, 4)) == "ghinmlqrs" + "aeyu"
    assert path(map=nine, ring=Ring(10, 16)) == "ghinmlqrs-" + "abcdejotyxwvupkf"


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"driver": "wled"}, "needs host"),
        ({"host": "http://wled"}, "alone"),
        ({"tiles": Tiles(3, 1)}, "does not divide"),
        ({"map": ((0, 1), (2,))}, "equally long"),
        ({"map": ((0, 1), (1, 2))}, "LED 1 is in map 2 times"),
        ({"map": ((),)}, "no LED"),
        ({"map": (tuple(range(129)),)}, "at most 128"),
        ({"map": ((0,),), "tiles": Tiles(2, 2)}, "not both"),
        ({"map": ((0,),), "group": 2}, "leave out group"),
        ({"group": 2, "ring": Ring(256, 12)}, "LED 256 is in both"),
        ({"width": 128, "height": 128, "group": 2}, "at most 16384 LEDs"),
        ({"ring": Ring(250, 12)}, "LED 250 is in both"),
        ({"width": 128, "height": 1, "ring": Ring(128, 4)}, "at most 126"),
    ],
)
def test_wiring_that_cannot_be_is_refused(settings, complaint):
    with pytest.raises(ValueError, match=complaint):
        GridSettings(**settings)


def test_every_second_run_of_tiles_may_be_upside_down():
    snake = Tiles(2, 2, serpentine=True, turned=True)
    assert (
        path(width=4, height=4, serpentine=False, tiles=snake) == "abef" + "cdgh" + "polk" + "nmji"
    )


@pytest.mark.parametrize(
    ("text", "size", "sources"),
    [
        ("width = 3\nheight = 3\nmap = [0,1,2,5,4,3,6,7,8]", (3, 3), (0, 1, 2, 5, 4, 3, 6, 7, 8)),
        (f"map = {list(range(256))}", (16, 16), tuple(range(256))),
        ("map = [[[0, 1], 2], [3, [4, 5]]]", (2, 2), (0, 0, 1, 2, 3, 3)),
    ],
)
def test_maps_as_people_write_them(text, size, sources):
    section = read_section("neopixel_grid", tomllib.loads(text), ["main"], Place("devices", Path()))
    wiring = wiring_of(section.settings)
    assert (wiring.panel[:2], wiring.sources) == (size, sources)
