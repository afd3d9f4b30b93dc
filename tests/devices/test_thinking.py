"""Words keep off the cells of a board on which someone is thinking, on every display of pixels."""

import pytest
from msgspec.structs import replace

from glowboard.cli.preview import mid_play
from glowboard.devices.common.font import HEIGHT, Marquee
from glowboard.devices.common.pixels.display import pixel_display
from glowboard.devices.common.pixels.layout import Box, Panel
from glowboard.devices.max7219.run import display_of
from glowboard.devices.max7219.settings import MatrixSettings
from glowboard.host.library import Library
from glowboard.protocol.state import Clock, Notice, Offer, TimeControl
from tests.support.displays import grid_of, has_spelt, scene_of

ROOMY = Panel(16, 16), Panel(32, 16), Panel(32, 32)
SMALL = Panel(8, 8), Panel(12, 12, "ring"), None  # the last is the MAX7219
AT_ONCE, LATER = (0.5, 1.5), (5.5, 7, 9.5, 12)


@pytest.fixture
def is_covered(monkeypatch):
    def cells_in(ink, panel, scene, times):
        monkeypatch.setattr(Marquee, "rows", lambda self, *_: (ink * self.width,) * HEIGHT)
        display = pixel_display(panel) if panel else display_of(MatrixSettings())
        for mirror in (display.mirror(display.draw(scene, now), scene) for now in times):
            pixels = Panel(mirror.width, mirror.height).pixels
            yield [
                mirror.rgb[3 * at : 3 * at + 3] for box in mirror.cells for at in pixels(Box(*box))
            ]

    def is_covered(state, panel, times):
        """Whether the cells look different when all words are solid, and when they are blank."""
        solid, blank = ([*cells_in(ink, panel, scene_of(state), times)] for ink in "#.")
        return solid != blank

    return is_covered


@pytest.mark.parametrize("game", Library().names())
def test_words_never_cover_a_board_unasked_and_only_a_small_panel_lends_it(game, is_covered):
    state = mid_play(Library(), game, {})
    seats = len(state.players)
    state = replace(
        state,
        players=tuple(replace(each, idle=True) for each in state.players),
        clock=Clock(TimeControl(90), (90,) * seats, state.to_move),
        game_status="Your go",
    )
    unasked = [
        replace(state, notice=Notice("refused", "not there")),
        replace(state, notice=Notice("storage", "the disk is full")),
        replace(state, offer=Offer("draw", 1, (seats,))),
    ]
    asked = [] if state.real_time else [replace(state, cursor="pass"), replace(state, hint="go")]
    for panel in (*ROOMY, *SMALL):
        assert not any(is_covered(each, panel, AT_ONCE + LATER) for each in unasked), panel
        times = AT_ONCE + LATER if panel in ROOMY else LATER
        assert not any(is_covered(each, panel, times) for each in asked), panel


@pytest.mark.parametrize("panel", SMALL)
def test_a_small_panel_spells_the_word_under_the_cursor(table, panel, is_covered):
    assert is_covered(replace(table.send("new_match"), cursor="pass"), panel, AT_ONCE)


def test_the_board_makes_room_for_a_word_and_takes_it_back(table):
    grid = grid_of(table)
    table.send("new_match", game="draughts")
    whole = grid.at().rows
    table.press("ok", "left")
    grid.at(30)
    assert has_spelt(grid.film(3, rate=5), "back")
    table.press("ok")
    assert grid.at(1).rows[:4] == whole[:4]
