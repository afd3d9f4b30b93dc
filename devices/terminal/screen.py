"""What the terminal shows, as lines of styled text."""

import textwrap
from itertools import zip_longest
from typing import NamedTuple

from rich.text import Text

from glowboard.devices import View
from glowboard.devices.terminal.pictures import grid_picture, qr_picture
from glowboard.devices.terminal.symbols import symbol_board
from glowboard.protocol.messages import PixelMirror, TextMirror
from glowboard.protocol.state import Menu, State
from glowboard.protocol.text import plain

_PANEL_COLUMNS = 37
_FOOTER_ROWS = 4
_MENU_ROWS = 8
_LCD_STYLE = "bold #e8f4ff on #1546c8"
_ALERT_STYLE = "bold #ffb000"
_TROUBLES = {"broker": "No broker: trying again", "engine": "No engine: waiting for it"}


class Screen(NamedTuple):
    """`join_url` is set when phones can join, and drawn as a code if `shows_join_code`."""

    table: str
    view: View
    grid: PixelMirror | None
    lcd: TextMirror | None
    broker: str
    web: str | None = None
    join_url: str | None = None
    shows_join_code: bool = False
    alert: str = ""


def draw(screen: Screen, columns: int, rows: int) -> list[Text]:
    body_rows = max(rows - _FOOTER_ROWS - 1, 1)
    left = _panel(screen, max(min(_PANEL_COLUMNS, columns // 2), 1), body_rows)
    left_width = max(map(len, left), default=0)
    lines = [Text.assemble((" Glowboard", "bold"), (f"  table {screen.table}", "dim"))]
    top = [Text()] if len(left) < body_rows else []
    for panel, sidebar in zip_longest(top + left, [Text(), *_sidebar(screen)], fillvalue=Text()):
        lines.append(Text.assemble(" ", panel, " " * (left_width - len(panel) + 3), sidebar))
    lines = (lines + [Text()] * rows)[: body_rows + 1] + _footer(screen, columns)
    for line in lines:
        # The last column stays empty: writing there makes some terminals scroll.
        line.truncate(columns - 1)
    return lines[-rows:]


def _panel(screen: Screen, columns: int, rows: int) -> list[Text]:
    if screen.shows_join_code and screen.join_url:
        code = qr_picture(screen.join_url)
        fits = len(code) <= rows
        return code if fits else [Text("Too small for the code."), Text("Run: glowboard join")]
    if screen.grid is None or screen.view.trouble == "broker":
        return [Text("Waiting for the grid".ljust(32), "dim")]
    return grid_picture(screen.grid, columns, rows - 1 or 1)


def _sidebar(screen: Screen) -> list[Text]:
    state, trouble = screen.view
    lines = _lcd(screen.lcd) if screen.lcd and trouble != "broker" else []
    if trouble or state is None:
        return [*lines, Text(_TROUBLES[trouble or "engine"], _ALERT_STYLE)]
    lines += [*_players(state), Text()]
    if state.asleep:
        return [*lines, Text("Asleep: press any arrow", "dim")]
    if state.menu:
        return lines + _menu(state.menu)
    lines.append(Text(plain(state.status), _ALERT_STYLE if state.notice else "bold"))
    if state.phase in ("game_over", "match_over"):
        lines.append(Text("Enter goes on", "dim"))
    # A few LEDs a cell cannot tell many kinds of piece apart.
    return [*lines, *symbol_board(state)] if len(state.pieces) > 2 else lines


def _lcd(mirror: TextMirror) -> list[Text]:
    shown = [plain(line)[:40] for line in mirror.lines[:4]]
    width = max(map(len, shown), default=0)
    edge = "#1546c8"
    return [
        Text("▄" * (width + 2), edge),
        *(Text(f" {line:{width}} ", _LCD_STYLE) for line in shown),
        Text("▀" * (width + 2), edge),
    ]


def _players(state: State) -> list[Text]:
    return [
        Text.assemble(
            "▶ " if player.seat == state.to_move else "  ",
            ("██", f"bright_{player.color}"),
            f" {player.score} ",
            (plain(player.name), "bold"),
            (plain(f" {player.side} {player.level or ''}"), "dim"),
        )
        for player in state.players
    ]


def _menu(menu: Menu) -> list[Text]:
    first = max(0, min(menu.index - _MENU_ROWS // 2, len(menu.items) - _MENU_ROWS))
    lines = [Text(plain(menu.title), "bold")]
    for index in range(first, min(first + _MENU_ROWS, len(menu.items))):
        style = "reverse" if index == menu.index else ""
        detail = plain(menu.details[index]) if menu.details else ""
        lines.append(
            Text.assemble((f" {plain(menu.items[index]):<10} ", style), (f" {detail}", "dim"))
        )
    return lines


def _footer(screen: Screen, columns: int) -> list[Text]:
    alert = textwrap.wrap(plain(screen.alert), max(columns - 3, 10), max_lines=2, placeholder="…")
    keys = [("← →", "move"), ("↑ ↓", "row"), ("Enter", "ok"), ("m", "menu"), ("q", "quit")]
    if screen.join_url:
        keys.append(("p", "board" if screen.shows_join_code else "phone code"))
    addresses = [("broker", screen.broker), *[("web", plain(screen.web or ""))] * bool(screen.web)]
    return [
        *(Text(f" {line}", _ALERT_STYLE) for line in ["", "", *alert][-2:]),
        Text(" ").join(
            Text.assemble((f" {key}", "bold"), (f" {use} ", "dim")) for key, use in keys
        ),
        Text(" ").join(Text.assemble((f" {name}", "dim"), f" {at} ") for name, at in addresses),
    ]
