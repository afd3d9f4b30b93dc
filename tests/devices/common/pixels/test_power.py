import pytest
from hypothesis import given
from hypothesis import strategies as st

from glowboard.devices.common.pixels.colors import BLACK, FAINT, RED, WHITE
from glowboard.devices.common.pixels.playing import border_pulse
from glowboard.devices.common.pixels.power import Dimmer, least_milliamps
from glowboard.devices.neopixel_grid.run import light_of
from glowboard.devices.neopixel_grid.settings import GridSettings

colors = st.tuples(*[st.floats(0, 1)] * 3)


def levels(frame, percent=100, **settings):
    return Dimmer(light_of(GridSettings(**settings)), tuple(range(len(frame)))).levels(
        frame, percent
    )


def milliamps(leds):
    return len(leds) + sum(map(sum, leds)) / 255 * 55 / 3


def test_gamma_and_brightness_are_rounded_once():
    assert levels([(1, 0.5, 0.25)], brightness=1) == [(255, 55, 12)]
    assert levels([(1, 0.5, 0.25)], brightness=0.4, gamma=1) == [(102, 51, 26)]


def test_the_current_limit_is_on_by_default_and_is_used_to_the_full():
    assert 750 < milliamps(levels([WHITE] * 256)) <= 850
    assert milliamps(levels([WHITE] * 256, max_milliamps=0, brightness=1)) == pytest.approx(
        256 * 56
    )


@given(
    st.lists(colors, min_size=1, max_size=4),
    st.integers(0, 3000),
    st.sampled_from(["GRB", "GRBW"]),
    st.integers(1, 100),
)
def test_no_picture_draws_more_than_the_limit(palette, spare, order, percent):
    frame = palette * 60
    limit = least_milliamps(len(frame)) + spare
    assert (
        milliamps(levels(frame, percent, max_milliamps=limit, brightness=1, order=order)) <= limit
    )


def test_faint_lines_survive_gamma_and_the_limit():
    lit = levels([FAINT, BLACK, *[RED] * 254], brightness=0.05, max_milliamps=320)
    assert lit[:2] == [(1, 1, 1), (0, 0, 0)]
    assert levels([WHITE], brightness=0) == [(0, 0, 0)]


@pytest.mark.parametrize("limit", [0, 850])
def test_each_step_of_the_brightness_menu_shows_even_at_the_current_limit(limit):
    drawn = [
        milliamps(levels([RED] * 256, percent, max_milliamps=limit)) - 256
        for percent in (100, 75, 50, 25, 10)
    ]
    shares = [each / drawn[0] for each in drawn]
    assert shares == pytest.approx([1, 0.75, 0.5, 0.25, 0.1], abs=0.01)


def test_the_pulse_is_smooth_and_stays_below_the_marks_when_dim():
    pulse = [
        levels([*[border_pulse(RED, step / 60)] * 60, RED], brightness=0.05) for step in range(60)
    ]
    totals = {sum(red for red, _, _ in leds[:60]) for leds in pulse}
    assert len(totals) >= 10 and len({leds[0] for leds in pulse}) >= 3
    assert all(1 <= led[0] < leds[60][0] / 2.5 for leds in pulse for led in leds[:60])
