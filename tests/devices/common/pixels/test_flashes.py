"""Flashes are counted as WCAG counts them, in the mirror, for each pixel and for all."""

import random

import pytest

from glowboard.devices.common.pixels.colors import to_bytes
from glowboard.devices.common.pixels.layout import Panel
from glowboard.devices.common.pixels.render import Renderer
from tests.support.displays import WIN, Picture, Watcher, grid_of
from tests.support.games import DRAW

RATE = 60
LINEAR = [
    each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4
    for each in (byte / 255 for byte in range(256))
]


def flashes_a_second(levels):
    """The most pairs of opposing changes, each of a tenth of full light, in any one second."""
    changes, heading, extreme = [], 0, levels[0]
    for at, level in enumerate(levels):
        if (level - extreme) * heading > 0:
            extreme = level
        elif abs(level - extreme) >= 0.1:
            changes.append(at)
            heading, extreme = 1 if level > extreme else -1, level
    return max((sum(0 <= each - at < RATE for each in changes) for at in changes), default=0) / 2


def luminance(red, green, blue):
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def saturated_red(red, green, blue):
    """Scaled so that WCAG's threshold, 20 in 320, is a tenth too."""
    return max(0, red - green - blue) * 1.6


def worst(film):
    light = [[LINEAR[byte] for byte in to_bytes(picture.frame)] for picture in film]
    tracks = set()
    for measure in (luminance, saturated_red):
        frames = [list(map(measure, each[::3], each[1::3], each[2::3])) for each in light]
        tracks |= {tuple(sum(each) / len(each) for each in frames), *zip(*frames, strict=True)}
    return max(map(flashes_a_second, tracks))


def unlimited(table, side):
    draw = Renderer(Panel(side, side)).draw
    return Watcher(table, lambda scene, now: Picture(draw(scene, now), side))


def frantic(table, grid):
    """A child on the buttons, then two computers with no pause: twelve inputs a second."""
    film = []
    steps = [(table.press, each) for each in ["right"] * 12 + ["left"] * 12 + ["ok"]]
    steps += [
        (table.press, each) for each in ["left", "right"] * 8 + ["ok", "ok"] + ["right", "left"] * 8
    ]
    for moves in (WIN, DRAW, WIN):
        steps += [*((table.play, move) for move in moves), (table.press, "ok")]
    for act, what in steps:
        act(what)
        film += grid.film(5 / RATE, RATE)
    return film


@pytest.mark.parametrize("side", [5, 16])
def test_however_fast_the_table_changes_there_are_at_most_three_flashes(table, side):
    assert worst(frantic(table, grid_of(table, side))) <= 3


@pytest.mark.parametrize("side", [3, 5])
def test_pixels_that_flash_in_turn_do_not_add_up_to_more(table, side):
    grid, film, child = grid_of(table, side), [], random.Random(side)
    table.add_ai()
    for _ in range(300):
        table.press(child.choice(["left", "right", "right", "ok", "ok", "ok", "menu"]))
        film += grid.film(child.choice([1, 3, 5, 10]) / RATE, RATE)
    assert worst(film) <= 3


def test_a_red_border_against_a_blue_one_is_a_flash_too(table):
    grid, film = grid_of(table, 5), []
    table.send("new_match", players=[{"color": "red"}, {"color": "blue"}], moves=["a1"])
    for _ in range(10):
        table.play("b2")
        film += grid.film(0.05, RATE)
        table.send("undo")
        film += grid.film(0.05, RATE)
    assert worst(film) <= 3


def test_the_same_play_would_flash_without_the_limiter(table):
    assert worst(frantic(table, unlimited(table, 5))) > 3


def test_the_fastest_snake_chasing_its_tail_is_limited_too(table):
    grids, frames = (grid_of(table, 8), unlimited(table, 8)), []
    table.send("new_match", game="snake", options={"size": 8, "speed": 20})
    table.advance(0)
    table.advance(3)
    for frame in range(2 * RATE):
        if frame % 3 == 0:
            table.press("left")
        table.advance(1 / RATE)
        frames.append([grid.at() for grid in grids])
    limited, free = map(worst, zip(*frames, strict=True))
    assert table.state.phase == "playing" and limited <= 3 < free


def test_the_animations_keep_to_the_limit_by_themselves(table):
    grid = unlimited(table, 8)
    table.add_ai()
    table.press("right")
    films = [grid.film(4, RATE)]
    table.send("new_match", moves=["b2"])
    table.send("hint")
    table.send("suggest", by="ai", move="a3")
    films.append(grid.film(4, RATE))
    for games, moves in [(3, WIN[:-1]), (3, WIN), (1, WIN), (1, DRAW)]:
        table.send("new_match", games=games)
        table.play(*moves)
        films.append(grid.film(8, RATE))
    assert 0 < max(map(worst, films)) <= 3


def test_a_held_pixel_catches_up(table):
    grid, ideal = grid_of(table, 5), unlimited(table, 5)
    table.send("new_match")
    for button in ["right", "left"] * 3:
        table.press(button)
        grid.at(0.05)
    assert grid.at(0.35) == ideal.at(0)
