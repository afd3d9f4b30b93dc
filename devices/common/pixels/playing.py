"""Drawing a game in progress on a panel of pixels."""

from math import ceil

from glowboard.devices.common import marks
from glowboard.devices.common.pixels.board import DIVIDER, BoardPainter
from glowboard.devices.common.pixels.canvas import Canvas
from glowboard.devices.common.pixels.colors import AMBER, TEAL, Rgb, dim, from_hex, mix, wave
from glowboard.devices.common.pixels.layout import GLYPH_SIZE
from glowboard.devices.common.scene import SHORT_OF_TIME_SECONDS, Scene
from glowboard.devices.common.timing import hint_is_lit
from glowboard.protocol.state import Cell

BORDER_TROUGH = 0.16
BORDER_PEAK = 0.4  # any brighter, and it blends with marks of its colour
PULSE_SECONDS = 2.0
BLINK_SECONDS = 0.5
BLINKS = 2
CURSOR_SECONDS = 0.9
_LEAST_EDGE = 8  # pixels; with fewer, the pieces pulse too


def border_pulse(color: Rgb, elapsed: float) -> Rgb:
    return dim(color, wave(elapsed, PULSE_SECONDS, BORDER_TROUGH, BORDER_PEAK))


def draw_playing(canvas: Canvas, painter: BoardPainter, scene: Scene, now: float) -> None:
    state, border, since_turn = painter.state, painter.border, now - scene.turn_at
    blinking = since_turn < BLINKS * BLINK_SECONDS and since_turn / BLINK_SECONDS % 1 >= 0.5
    left = scene.seconds_left(state.to_move, now)
    is_short = left is not None and left < SHORT_OF_TIME_SECONDS
    beat = 0 if state.paused else 2 * since_turn if is_short else since_turn
    has_border = painter.layout.border or len(border) >= _LEAST_EDGE
    # Not everyone can tell three colours apart. With no room for shapes, the mover's pieces pulse.
    is_crowd = len(state.players) > 2 and max(painter.layout.boxes[0][2:]) < GLYPH_SIZE
    has_turns = len(state.players) > 1 and not state.real_time
    pulses = has_turns and (is_crowd or not has_border)
    pulse = wave(beat, PULSE_SECONDS, 0.65) if pulses else 1.0

    def shade(_index: int, cell: Cell, color: Rgb) -> Rgb:
        if blinking and scene.mover and cell.seat == scene.mover:
            return dim(color, 0.25)
        return dim(color, pulse) if pulse < 1 and cell.seat == state.to_move else color

    painter.background(canvas)
    lit = border[: ceil(len(border) * scene.share_left(now))]
    if has_turns or state.clock:
        canvas.fill(lit, border_pulse(painter.palette.side(state.to_move), beat))
    elif state.real_time:
        canvas.fill(painter.layout.border, DIVIDER)
    painter.last_moves(canvas)
    painter.pieces(canvas, shade)
    _draw_picks(canvas, painter, now - scene.focus_at)
    draw_highlights(canvas, painter, since_turn)
    _draw_cursor(canvas, painter, now - scene.focus_at)
    _draw_hint(canvas, painter, now - scene.alert_at)


def draw_highlights(canvas: Canvas, painter: BoardPainter, elapsed: float) -> None:
    """Draw the game's own highlights. A mark with no room beside its piece alternates with it."""
    for index, highlight in painter.highlights:
        color = from_hex(highlight.rgb) if highlight.rgb else AMBER
        beside = {"dot": painter.dot, "ring": painter.ring}.get(highlight.look or "")
        if beside and beside(canvas, index, color):
            continue
        if painter.state.board.cells[index] is None:
            canvas.fill(painter.layout.cells[index], dim(color, 0.5))
        elif elapsed % 1.2 < 0.7:
            painter.cover(canvas, index, color)


def _cursor_is_lit(elapsed: float) -> bool:
    return elapsed % CURSOR_SECONDS < 0.55


def _draw_picks(canvas: Canvas, painter: BoardPainter, elapsed: float) -> None:
    state, color = painter.state, painter.palette.legal
    if not state.picked:
        cursor = marks.cursor_cell(state)
        for index in painter.legal:
            is_on_piece = state.board.cells[index] and not painter.layout.tall
            if index != cursor:  # a dot must not outshine its piece
                painter.dot(canvas, index, dim(color, 0.6) if is_on_piece else color)
        return
    for index in marks.cells_of(state, state.picked):
        painter.cover(canvas, index, color)
    for index in painter.legal:
        if state.board.cells[index] is None:
            painter.cover(canvas, index, dim(color, 0.4))
        elif _cursor_is_lit(elapsed):  # alternate with its piece
            painter.cover(canvas, index, dim(color, 0.6))


def _draw_cursor(canvas: Canvas, painter: BoardPainter, elapsed: float) -> None:
    state, color = painter.state, painter.palette.cursor
    cursor = marks.cursor_cell(state)
    if cursor is None:
        return
    if state.board.gravity and not marks.is_looking(state):
        trail = dim(mix(painter.palette.side(state.to_move), color, 0.6), 0.3)
        for above in range(cursor % state.board.width, cursor, state.board.width):
            if state.board.cells[above] is None:
                painter.cover(canvas, above, trail)
    if _cursor_is_lit(elapsed):
        painter.point_at(canvas, cursor, color)
    elif state.board.cells[cursor] is None:
        painter.cover(canvas, cursor, dim(color, 0.35))


def _draw_hint(canvas: Canvas, painter: BoardPainter, elapsed: float) -> None:
    if hint_is_lit(elapsed):
        for index in painter.hinted:
            painter.cover(canvas, index, TEAL)
    if painter.state.hint_wanted:
        track = painter.layout.border or canvas.panel.ring()
        head = int(elapsed / PULSE_SECONDS * len(track))
        comet = range(head, head + max(1, len(track) // 10))
        canvas.fill([track[place % len(track)] for place in comet], TEAL)
