"""The grid as a running device, and its wiring test."""

import logging
from functools import partial

from glowboard.devices.common.display import Display, serve, show_pattern
from glowboard.devices.common.scene import Scene
from glowboard.devices.common.session import Session
from glowboard.devices.neopixel_grid import pattern
from glowboard.devices.neopixel_grid.checks import check_power
from glowboard.devices.neopixel_grid.colors import BLACK, Frame, to_bytes
from glowboard.devices.neopixel_grid.flashes import FlashLimiter
from glowboard.devices.neopixel_grid.layout import Panel, layout_of
from glowboard.devices.neopixel_grid.power import Dimmer
from glowboard.devices.neopixel_grid.render import render
from glowboard.devices.neopixel_grid.settings import GridSettings
from glowboard.devices.neopixel_grid.strips import Strip
from glowboard.devices.neopixel_grid.wiring import wiring_of
from glowboard.devices.neopixel_grid.wled import Wled
from glowboard.protocol.messages import PixelMirror

log = logging.getLogger(__name__)

FRAMES_A_SECOND = 60
VIRTUAL_FRAMES_A_SECOND = 20


class Renderer:
    """Calls `render`, limits flashes, and warns once of a board that does not fit."""

    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self._limiter = FlashLimiter(panel.width * panel.height)
        self._board_size: tuple[int, int] | None = None

    def draw(self, scene: Scene, now: float) -> Frame:
        state = scene.view.live
        if state and (size := (state.board.width, state.board.height)) != self._board_size:
            self._board_size = size
            if layout_of(self._panel, state.board) is None:
                room = self._panel.whole[2:]
                log.warning("a %dx%d board does not fit this %dx%d grid", *size, *room)
        return self._limiter.limit(render(self._panel, scene, now), now)


class Leds:
    def __init__(self, settings: GridSettings, sources: tuple[int, ...]) -> None:
        self._dimmer = Dimmer(settings, sources)
        is_wled = settings.driver == "wled"
        self._line = (
            Wled(settings.host, settings.port) if is_wled else Strip(settings, len(sources))
        )

    def show(self, frame: Frame, now: float) -> None:
        self._line.send(self._dimmer.levels(frame))

    def close(self) -> None:
        self._line.close()


def display_of(settings: GridSettings) -> Display[Frame]:
    panel, sources = wiring_of(settings)
    virtual = settings.driver == "virtual"

    def mirror(frame: Frame) -> PixelMirror:
        return PixelMirror(panel.width, panel.height, to_bytes(frame))

    return Display(
        draw=Renderer(panel).draw,
        dark=[BLACK] * (panel.width * panel.height),
        frames_a_second=VIRTUAL_FRAMES_A_SECOND if virtual else FRAMES_A_SECOND,
        connect=None if virtual else partial(Leds, settings, sources),
        mirror=mirror,
        mirrored=settings.mirror,
    )


def run(settings: GridSettings, session: Session) -> None:
    if settings.driver != "virtual" and (power := check_power(settings)).level == "fault":
        log.warning("%s. %s", power.text, power.advice)
    serve(display_of(settings), session)


def test(settings: GridSettings, session: Session) -> None:
    print(pattern.LEGEND, flush=True)
    show_pattern(display_of(settings), pattern.frames(wiring_of(settings)), 0.4, session)
