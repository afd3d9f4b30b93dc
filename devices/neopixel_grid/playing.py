"""A game in progress."""

from glowboard.devices.common.scene import Scene
from glowboard.devices.common.timing import hint_is_lit
from glowboard.devices.neopixel_grid.board import BoardPainter
from glowboard.devices.neopixel_grid.colors import (
    GREEN,
    RED,
    TEAL,
    VIOLET,
    WHITE,
    Rgb,
    dim,
    from_hex,
    mix,
    seat_color,
    wave,
)
from glowboard.protocol.state import Cell, State

BORDER_PEAK = 0.4  # any brighter, and it blends with marks of its colour
PULSE_SECONDS = 2.0
BLINK_SECONDS = 0.5
BLINKS = 2
CURSOR_SECONDS = 0.9


def border_pulse(color: Rgb, elapsed: float) -> Rgb:
    return dim(color, wave(elapsed, PULSE_SECONDS, 0.16, BORDER_PEAK))


def draw_playing(painter: BoardPainter, scene: Scene, now: float) -> None:
    state, border = painter.state, painter.layout.border
    since_turn = now - scene.turn_at
    blinking = since_turn < BLINKS * BLINK_SECONDS and since_turn / BLINK_SECONDS % 1 >= 0.5
    pulse = 1.0 if border else wave(since_turn, PULSE_SECONDS, 0.65)

    def shade(_index: int, cell: Cell, color: Rgb) -> Rgb:
        if blinking and scene.mover and cell.seat == scene.mover:
            return dim(color, 0.25)
        return dim(color, pulse) if cell.seat == state.to_move else color

    painter.background()
    for index, color in painter.last_moves():
        painter.underlay(index, color)
    painter.pieces(shade)
    painter.canvas.fill(border, border_pulse(seat_color(state, state.to_move), since_turn))
    for index in painter.marked("check"):
        if since_turn % 1.2 < 0.7:
            painter.cover(index, RED)
    if state.to_move and state.player(state.to_move).kind != "computer":
        _draw_picks(painter, now - scene.focus_at)
    _draw_hint(painter, now - scene.alert_at)


def _draw_picks(painter: BoardPainter, elapsed: float) -> None:
    state, indices = painter.state, painter.indices
    lit = elapsed % CURSOR_SECONDS < 0.55
    if state.picked:
        for index in (indices[pick] for pick in state.picked if pick in indices):
            painter.cover(index, GREEN)
        for index in (indices[pick] for pick in state.choices if pick in indices):
            if state.board.cells[index] is None:
                painter.cover(index, dim(GREEN, 0.4))
            elif lit and index != indices.get(state.cursor or ""):  # alternate with its piece
                painter.cover(index, dim(GREEN, 0.6))
    cursor = indices.get(state.cursor or "")
    if cursor is None:
        return
    color = _cursor_color(state)
    if state.board.gravity:
        for above in range(cursor % state.board.width, cursor, state.board.width):
            if state.board.cells[above] is None:
                painter.cover(above, dim(mix(seat_color(state, state.to_move), color, 0.6), 0.3))
    if lit:
        painter.cover(cursor, color)
    elif state.board.cells[cursor] is None:
        painter.cover(cursor, dim(color, 0.35))


def _cursor_color(state: State) -> Rgb:
    """White, unless that could be a piece."""
    colors = {piece.rgb for piece in state.pieces.values() if piece.rgb}
    return VIOLET if any(min(from_hex(each)) > 0.7 for each in colors) else WHITE


def _draw_hint(painter: BoardPainter, elapsed: float) -> None:
    if hint_is_lit(elapsed):
        for index in painter.marked("hint"):
            painter.cover(index, TEAL)
    if painter.state.hint_wanted:
        track = painter.layout.border or painter.canvas.panel.ring()
        head = int(elapsed / PULSE_SECONDS * len(track))
        comet = range(head, head + max(1, len(track) // 10))
        painter.canvas.fill([track[place % len(track)] for place in comet], TEAL)
