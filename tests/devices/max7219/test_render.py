"""What a person sees on the one-colour matrix."""

from itertools import combinations

import pytest
from msgspec.structs import replace

from glowboard.devices.common import font
from glowboard.devices.max7219.run import mirror_of
from glowboard.protocol.state import Notice
from tests.support.displays import WIN, matrix_of, scene_of
from tests.support.games import DRAW
from tests.support.table import PlayedTable

DARK, ALL_LIT = ["." * 8] * 8, ["#" * 8] * 8


def has_spelt(film, text):
    """Whether every part of the text came by."""
    rows, seen = font.bitmap(text), {tuple(picture[1:6]) for picture in film}
    rows = [row.ljust(8, ".") for row in rows]
    return all(tuple(row[at : at + 8] for row in rows) in seen for at in range(len(rows[0]) - 7))


def test_all_is_lit_for_a_second_and_then_the_menu_shows(table):
    matrix = matrix_of(table)
    assert matrix.at(0.9) == ALL_LIT
    assert matrix.at(0.2) == [
        "........",
        "##..#...",
        "#.#.#...",
        "##..#...",
        "#...#...",
        "#...###.",
        "........",
        "#.......",
    ]
    table.press("right", "right")
    film = matrix.film(9)
    assert has_spelt(film, "Opponent: Person") and film[-1][7] == "..#....."


def test_squares_and_diagonals_at_0_3_and_6(table):
    matrix = matrix_of(table)
    table.send("new_match", moves=["b2", "c1", "c3", "a1"])
    assert matrix.at(0.1) == [
        "#.....##",
        "......##",
        "........",
        "...##...",
        "...##...",
        "........",
        "#.....#.",
        ".#.....#",
    ]


def test_the_cursor_is_one_dot_that_circles_its_cell(table):
    matrix = matrix_of(table)
    table.send("new_match")
    matrix.at(1)
    cells = {picture[0][:2] + picture[1][:2] for picture in matrix.film(1)}
    assert cells == {"#...", ".#..", "..#.", "...#"}


def test_a_press_is_acknowledged_but_rapid_presses_do_not_strobe(table):
    matrix = matrix_of(table)
    table.send("new_match", moves=["b2"])
    matrix.at(1)
    table.press("right")
    assert matrix.at(0.02) == DARK and matrix.at(0.1) != DARK
    blinks = 0
    for _ in range(10):
        table.press("right")
        blinks += matrix.at(0) == DARK
        matrix.at(0.1)
    assert 0 < blinks <= 3


@pytest.mark.parametrize(("first", "score"), [(1, "1-0"), (2, "0-1")])
def test_the_board_then_the_winner_then_the_score(table, first, score):
    matrix = matrix_of(table)
    table.send("new_match", first=first)
    table.play(*WIN)
    assert matrix.at(2.5)[0] == ("##......" if first == 1 else "#.......")
    assert has_spelt([matrix.at(0.6)], f"P{first}")
    assert has_spelt(matrix.film(5), score)


def test_a_draw_is_half_the_matrix_and_a_match_result_is_spelt_out(table):
    matrix = matrix_of(table)
    table.send("new_match", games=1)
    table.play(*DRAW)
    assert matrix.at(3.1) == ["####...."] * 8
    assert has_spelt(matrix.film(10), "Match tied")


def test_a_pocket_table_goes_from_play_straight_to_the_computer():
    table = PlayedTable(opponent="computer", choose_colors=False)
    table.add_ai()
    matrix = matrix_of(table)
    table.press("ok", "ok")
    assert matrix.at(1)[:2] == ["##......"] * 2
    table.announce("ai", online=False)
    assert has_spelt(matrix.film(12), "No computer")


def test_at_a_pixel_a_cell_the_seats_and_the_cursor_differ_by_rhythm(table):
    matrix = matrix_of(table)
    table.send("new_match", game="connect4", moves=["3", "4"])
    matrix.at(1)
    film = matrix.film(3)
    rhythms = ["".join(picture[6][x] for picture in film) for x in (1, 2, 3, 4)]
    assert all(one != other for one, other in combinations(rhythms, 2))


def test_a_hint_blinks_its_cell(table):
    matrix = matrix_of(table)
    table.add_ai()
    table.send("new_match")
    table.send("hint")
    table.send("suggest", by="ai", move="c1")
    assert {picture[7] for picture in matrix.film(2)} == {"......##", "........"}


def test_trouble_and_a_board_too_big_are_spelt_out_and_sleep_is_dark(table):
    matrix = matrix_of(table)
    table.send("new_match", options={"width": 9})
    assert has_spelt(matrix.film(5), "Too big")
    matrix.lose("broker")
    assert has_spelt(matrix.film(5), "No broker")
    matrix.lose(None)
    table.advance(15 * 60)
    assert matrix.at(1) == DARK


def test_counts_are_bars_and_words_come_only_while_no_person_is_thinking(table):
    matrix = matrix_of(table)
    table.send("new_match", game="kalah", moves=["d1"])
    assert matrix.at(1.4)[3:] == ["........", *["..#.###."] * 3, ".......#"]
    assert {tuple(picture[4:7]) for picture in matrix.film(15, rate=1)} == {("..#.###.",) * 3}
    table.add_ai()
    table.send("new_match", game="kalah", moves=["d1"], players=[{"kind": "computer"}] * 2)
    film = matrix.film(15)
    assert has_spelt(film, "Move again") and has_spelt(film, "1-0")


def test_legal_cells_glint_where_they_are_not_obvious(table):
    matrix = matrix_of(table)
    table.send("new_match", game="reversi")
    assert {picture[5] for picture in matrix.film(2)} == {"........", "...#...."}


@pytest.mark.parametrize(("game", "full", "half"), [("tictactoe", 4, 2), ("connect4", 8, 4)])
def test_the_clock_drains_beside_the_board(table, game, full, half):
    matrix = matrix_of(table)
    table.begin(game=game, clock={"move_seconds": 4})

    def lit(picture):
        return (picture[2] + picture[5] if game == "tictactoe" else picture[0]).count("#")

    assert [lit(matrix.at(seconds)) for seconds in (0.1, 2)] == [full, half]


def test_the_corners_blink_for_a_fault_and_for_a_short_clock_that_has_no_room(table):
    def corners():
        return {picture[7][::7] for picture in matrix.film(1)}

    matrix = matrix_of(table)
    table.begin(game="reversi", clock={"seconds": 15})
    assert corners() == {".."}
    matrix.at(5)
    assert corners() == {"..", "##"}
    table.add_ai()
    table.send("new_match", game="reversi", players=[{}, {"kind": "computer"}], clock=None)
    assert corners() == {".."}
    table.announce("ai", online=False)
    assert corners() == {"..", "##"}


def test_an_unreadable_state_and_a_game_fault_are_spelt_out(table):
    table.table = replace(table.table, notice=Notice("game", "nim.play, line 7"))
    matrix = matrix_of(table)
    assert has_spelt(matrix.film(16), "Fault nim.play, line 7")
    matrix.lose("unreadable")
    assert has_spelt(matrix.film(9), "Unreadable state")


def test_the_mirror_says_where_the_cells_are(table):
    assert mirror_of(frozenset(), scene_of(table.state)).cells == ()
    cells = mirror_of(frozenset(), scene_of(table.send("new_match"))).cells
    assert cells[3:5] == ((0, 3, 2, 2), (3, 3, 2, 2))
