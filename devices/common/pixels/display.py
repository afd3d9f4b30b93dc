"""A panel of RGB LEDs as a `Display`."""

from collections.abc import Callable

from glowboard.devices.common import marks
from glowboard.devices.common.display import Display
from glowboard.devices.common.output import Driver
from glowboard.devices.common.pixels.captions import captioned_layout
from glowboard.devices.common.pixels.colors import BLACK, Frame, to_bytes
from glowboard.devices.common.pixels.flashes import FlashLimiter
from glowboard.devices.common.pixels.layout import Panel
from glowboard.devices.common.pixels.render import Renderer
from glowboard.devices.common.scene import Scene
from glowboard.protocol.messages import PixelMirror

FRAMES_A_SECOND = 60
VIRTUAL_FRAMES_A_SECOND = 20
_SCREEN_GAMMA = 2.2


def pixel_display(
    panel: Panel, connect: Callable[[], Driver[Frame]] | None = None, mirrored: bool | None = None
) -> Display[Frame]:
    renderer, limiter = Renderer(panel), FlashLimiter(panel.width * panel.height)

    def mirror(frame: Frame, scene: Scene) -> PixelMirror:
        state = scene.view.live
        layout = None
        if state and marks.shows_board(state):
            layout = captioned_layout(panel, state, scene)
        rgb = to_bytes(frame, 255 * (scene.brightness / 100) ** (1 / _SCREEN_GAMMA))
        return PixelMirror(panel.width, panel.height, rgb, layout.boxes if layout else ())

    return Display(
        draw=lambda scene, now: limiter.limit(renderer.draw(scene, now), now),
        dark=[BLACK] * (panel.width * panel.height),
        frames_a_second=FRAMES_A_SECOND if connect else VIRTUAL_FRAMES_A_SECOND,
        connect=connect,
        mirror=mirror,
        mirrored=mirrored,
        largest_board=(panel.whole.width, panel.whole.height),
    )
