import pytest
from rich.cells import cell_len

from glowboard.devices import View
from glowboard.devices.terminal.keys import input_for, read_keys
from glowboard.devices.terminal.screen import Screen, draw
from glowboard.protocol.inputs import Point, Press
from glowboard.protocol.messages import PixelMirror, TextMirror
from tests.support.terminal import ENTER, Terminal

JOIN_URL = "http://192.168.100.100:8080/#" + "t" * 22


def screen(state, side=16, **fields):
    grid = PixelMirror(side, side, bytes(3 * side * side))
    lcd = TextMirror(("\x1b[2J" + "x" * 16,) * 4)
    return Screen("main", View(state, None), grid, lcd, "mqtt://127.0.0.1:1883", **fields)


def test_keys_in_either_form_of_escape_sequence():
    keys, rest = read_keys(b"\x1b[C\x1bOD\r\nM\x1b[15~x\x1b[1;5A")
    assert (keys, rest) == (["right", "left", "ok", "menu", "up"], b"")


def test_an_arrow_may_arrive_in_two_parts():
    keys, rest = read_keys(b" \x1b[")
    assert (keys, read_keys(rest + b"B")) == (["ok"], (["down"], b""))


@pytest.mark.parametrize(
    ("moves", "key", "target"),
    [
        ([], "down", "a2"),
        ([], "up", "a1"),
        (["a2"], "down", "b2"),
        (["a2", "b2", "c2"], "down", "a1"),
    ],
)
def test_up_and_down_move_by_row(table, moves, key, target):
    state = table.send("new_match", moves=moves)
    assert input_for(key, state) == Point(target, turn=state.turn)


def test_in_a_menu_up_and_down_step_through_it(table):
    assert input_for("down", table.state) == Press("right", turn=table.state.turn)


@pytest.mark.parametrize("side", [5, 8, 16, 32, 128])
def test_any_panel_fits_80x24_with_the_keys_and_addresses(table, side):
    state = table.send("new_match", players=[{"name": "李" * 24}, {"name": "[red]x"}])
    shown = screen(state, side, web="http://127.0.0.1:8080/board", alert="trouble " * 50)
    lines = [line.plain for line in draw(shown, 80, 24)]
    assert len(lines) == 24
    assert max(map(cell_len, lines)) < 80
    assert "Enter ok" in lines[-2]
    assert "mqtt://127.0.0.1:1883" in lines[-1]
    assert "http://127.0.0.1:8080/board" in lines[-1]
    assert "[red]x" in "".join(lines)
    assert "\x1b" not in "".join(lines)


def test_a_game_with_many_kinds_of_piece_is_also_drawn_in_characters(table):
    state = table.send("new_match", game="chess", moves=["g1f3"])
    shown = screen(state)._replace(lcd=TextMirror(("", "")))
    rows = [line.plain[34:].split() for line in draw(shown, 80, 24)]
    knight = state.pieces[state.board.cells[45].piece].symbol
    assert ["3", knight] in rows
    assert list("abcdefgh") in rows


def test_the_phone_code_fits_80x24(table):
    lines = draw(screen(table.state, join_url=JOIN_URL, shows_join_code=True), 80, 24)
    assert sum("▀" in line.plain[:34] for line in lines) >= 15


def test_a_tiny_window_does_no_harm(table):
    assert len(draw(screen(table.state), 3, 2)) == 2


def test_it_says_what_is_missing_and_recovers_in_any_order(bare_stack):
    with Terminal(bare_stack) as terminal:
        terminal.start("device", "terminal", "--broker", bare_stack.url)
        terminal.wait_text("No broker")
        terminal.type(ENTER)
        bare_stack.start_broker()
        terminal.wait_text("No engine")
        terminal.type(ENTER)
        bare_stack.start_engine()
        terminal.wait_text("Opponent")
        client = bare_stack.client()
        assert client.do("sync")["phase"] == "welcome"
        client.do("new_match", players=[{"name": "Ada", "device": "phone"}, {}])
        terminal.wait_text("Ada to move")
        terminal.type(ENTER)
        terminal.wait_text("it is Ada's turn")
