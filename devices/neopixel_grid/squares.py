"""One LED under each square of a board with real pieces: it lights what to do, not the pieces."""

from glowboard.devices.common import marks
from glowboard.devices.common.display import Display
from glowboard.devices.common.pixels.canvas import Canvas
from glowboard.devices.common.pixels.colors import GOLD, TEAL, WHITE, Frame, Rgb, dim, from_hex
from glowboard.devices.common.pixels.flashes import FlashLimiter
from glowboard.devices.common.pixels.layout import Box, Panel
from glowboard.devices.common.scene import Scene
from glowboard.devices.common.timing import hint_is_lit
from glowboard.protocol.messages import Mirror, PixelMirror
from glowboard.protocol.state import State

BLINK_SECONDS = 1.0
_TO_DO = ("clear", "fill", "swap")
_COLORS = {"last_move": dim(WHITE, 0.3), "win": GOLD, "hint": TEAL}


def under_pieces(display: Display[Frame], panel: Panel) -> Display[Frame]:
    """Change how `display` draws the board. Menus and errors look as they do on any grid."""
    limiter = FlashLimiter(panel.width * panel.height)

    def draw(scene: Scene, now: float) -> Frame:
        state = _board_on_show(scene, panel)
        frame = _draw(panel, state, now - scene.turn_at) if state else display.draw(scene, now)
        return limiter.limit(frame, now)

    def mirror(frame: Frame, scene: Scene) -> Mirror:
        usual, state = display.mirror(frame, scene), _board_on_show(scene, panel)
        assert isinstance(usual, PixelMirror)
        boxes = _boxes(panel, state) if state else usual.cells
        return PixelMirror(usual.width, usual.height, usual.rgb, boxes)

    return display._replace(draw=draw, mirror=mirror)


def _board_on_show(scene: Scene, panel: Panel) -> State | None:
    state, room = scene.view.live, panel.whole
    if state is None or scene.shutting_down or not marks.shows_board(state):
        return None
    return state if state.board.width <= room.width and state.board.height <= room.height else None


def _boxes(panel: Panel, state: State) -> tuple[Box, ...]:
    """A smaller game lies in the corner at a1, as it does on the sensors."""
    room, board = panel.whole, state.board
    top = room.top + room.height - board.height
    return tuple(
        Box(room.left + x, top + y, 1, 1) for y in range(board.height) for x in range(board.width)
    )


def _draw(panel: Panel, state: State, elapsed: float) -> Frame:
    canvas, boxes = Canvas(panel), _boxes(panel, state)
    for index, color in _lights(state, elapsed).items():
        canvas.fill(panel.pixels(boxes[index]), color)
    return canvas.frame


def _lights(state: State, elapsed: float) -> dict[int, Rgb]:
    """Each lit cell's colour. Pieces to lift blink, so nobody has to tell red from green."""
    lights: dict[int, Rgb] = {}
    is_dim = elapsed / BLINK_SECONDS % 1 >= 0.6
    to_do = [each for each in state.highlights if each.kind in _TO_DO]
    last_mover = [each.seat for each in state.highlights if each.kind == "last_move"][-1:]
    for each in to_do or state.highlights:
        is_old = each.kind == "last_move" and [each.seat] != last_mover
        if is_old or (each.kind == "hint" and not hint_is_lit(elapsed)):
            continue
        color = _COLORS.get(each.kind) or from_hex(each.rgb or "#ffffff")
        color = dim(color, 0.2) if is_dim and each.kind in ("clear", "swap") else color
        lights |= dict.fromkeys(marks.cells_of(state, (each.cell,)), color)
    lights |= dict.fromkeys(marks.cells_of(state, state.picked), WHITE)
    # While players move sensed pieces by hand, the cursor would only distract.
    has_cursor = state.picked or state.menu or not state.sensed
    if has_cursor and not is_dim and (cursor := marks.cursor_cell(state)) is not None:
        lights[cursor] = WHITE
    return lights
