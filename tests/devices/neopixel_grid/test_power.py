import pytest
from hypothesis import given
from hypothesis import strategies as st

from glowboard.devices.neopixel_grid.colors import BLACK, FAINT, RED, WHITE
from glowboard.devices.neopixel_grid.power import Dimmer, least_milliamps
from glowboard.devices.neopixel_grid.settings import GridSettings

colors = st.tuples(*[st.floats(0, 1)] * 3)


def levels(frame, **settings):
    return Dimmer(GridSettings(**settings), tuple(range(len(frame)))).levels(frame)


def milliamps(leds):
    return len(leds) + sum(map(sum, leds)) / 255 * 55 / 3


def test_gamma_and_brightness_are_rounded_once():
    assert levels([(1, 0.5, 0.25)], brightness=1) == [(255, 55, 12)]
    assert levels([(1, 0.5, 0.25)], brightness=0.2, gamma=1) == [(51, 26, 13)]


def test_the_current_limit_is_on_by_default_and_is_used_to_the_full():
    assert 750 < milliamps(levels([WHITE] * 256)) <= 850
    assert milliamps(levels([WHITE] * 256, max_milliamps=0, brightness=1)) == pytest.approx(
        256 * 56
    )


@given(
    st.lists(colors, min_size=1, max_size=4), st.integers(0, 3000), st.sampled_from(["GRB", "GRBW"])
)
def test_no_picture_draws_more_than_the_limit(palette, spare, order):
    frame = palette * 60
    limit = least_milliamps(len(frame)) + spare
    assert milliamps(levels(frame, max_milliamps=limit, brightness=1, order=order)) <= limit


def test_faint_lines_survive_gamma_and_the_limit():
    lit = levels([FAINT, BLACK, *[RED] * 254], brightness=0.05, max_milliamps=320)
    assert lit[:2] == [(1, 1, 1), (0, 0, 0)]
    assert levels([WHITE], brightness=0) == [(0, 0, 0)]
