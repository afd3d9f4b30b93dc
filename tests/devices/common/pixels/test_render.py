"""What a person sees on the grid. See `Picture` for the letters."""

from itertools import combinations, pairwise

import pytest
from msgspec.structs import replace

from glowboard.devices.common.pixels.colors import BLACK, luminance
from glowboard.devices.common.pixels.layout import Panel
from glowboard.devices.common.pixels.render import Renderer
from glowboard.devices.neopixel_grid.settings import Ring
from glowboard.protocol.state import Highlight, Notice, Piece
from tests.support.displays import WIN, grid_of, has_spelt, red_and_green, scene_of
from tests.support.games import DRAW


def letters(film, x, y):
    return {picture.letter(x, y) for picture in film}


def test_three_by_three_on_five_by_five_is_a_pixel_a_cell(table):
    grid = grid_of(table, 5)
    table.press("ok", "ok", "ok")
    table.play("b2", "a1")
    assert grid.at(2).rows == ["rrrrr", "rW..r", "r.R.r", "rG..r", "rrrrr"]


def test_on_eight_by_eight_cells_are_two_by_two(table):
    grid = grid_of(table, 8)
    table.press("ok", "ok", "ok")
    table.play("b2")
    assert grid.at(2).rows == [
        "gggggggg",
        "gWW. . g",
        "gWW    g",
        "g. RR. g",
        "g  RR  g",
        "g. . . g",
        "g      g",
        "gggggggg",
    ]


def test_on_sixteen_by_sixteen_there_are_glyphs_and_lines(table):
    grid = grid_of(table)
    table.press("ok", "ok", "ok")
    table.play("a3", "b3")
    assert grid.at(2).rows[:6] == [
        "rrrrrrrrrrrrrrrr",
        "rR  R. GG .    r",
        "r RR .G  G. WW r",
        "r RR .G  G. WW r",
        "rR  R. GG .    r",
        "r..............r",
    ]


def test_a_board_is_centred_on_a_wide_panel(table):
    grid = grid_of(table, 11, 5)
    table.send("new_match")
    assert grid.at(0).rows[2] == "r   ...   r"


def test_the_border_pulses_smoothly_and_stays_below_the_marks(table):
    grid = grid_of(table)
    table.send("new_match")
    levels = [picture[0, 0][0] for picture in grid.film(2, rate=60)]
    assert min(levels) < 0.2 and max(levels) == pytest.approx(0.4)
    assert max(abs(a - b) for a, b in pairwise(levels)) < 0.01


def test_the_border_previews_the_colour_being_chosen(table):
    grid = grid_of(table, 8)
    table.press("ok")
    seen = []
    for _ in range(6):
        seen.append(grid.at(1).letter(0, 0))
        table.press("right")
    assert seen == list("rgbymc")


def test_with_no_room_for_a_ring_a_free_row_pulses(table):
    grid = grid_of(table, 5, 4)
    table.send("new_match")
    assert grid.at(0).rows == ["rrrrr", " W.. ", " ... ", " ... "]


def test_with_no_free_row_the_pieces_of_the_mover_pulse(table):
    grid = grid_of(table, 3)
    table.send("new_match", moves=["b2", "a1"])
    film = grid.film(2)
    assert len({picture[1, 1] for picture in film}) > 10
    assert len({picture[0, 2] for picture in film}) == 1


def test_after_a_move_the_marks_of_the_mover_blink_and_then_rest(table):
    grid = grid_of(table, 5)
    table.send("new_match", moves=["a1", "b1"])
    table.play("c1")
    film = grid.film(1.2)
    assert (letters(film, 1, 3), letters(film, 2, 3)) == ({"R", "r"}, {"G"})
    assert letters(grid.film(2), 1, 3) == {"R"}
    table.send("undo")
    assert letters(grid.film(1), 2, 3) == {"G"}


def test_the_cursor_blinks_white_and_shows_at_once_where_it_lands(table):
    grid = grid_of(table, 5)
    table.send("new_match")
    assert letters(grid.film(0.7), 1, 1) == {"W", "w"}
    table.press("right")
    assert grid.at(0).rows[1] == "r.W.r"


def test_a_hint_is_teal_with_a_rhythm_of_its_own(table):
    grid = grid_of(table, 5)
    table.add_ai()
    table.send("new_match", players=[{"color": "cyan"}, {}])
    table.send("hint")
    assert all("T" in repr(picture) for picture in grid.film(1))
    table.send("suggest", by="ai", move="b2")
    rhythm = "".join(picture.letter(2, 2) for picture in grid.film(1.75, rate=20))
    assert [len(blink) > 2 for blink in rhythm.split(".") if blink] == [True, True]
    assert set(rhythm) == {"T", "."} and rhythm.endswith("." * 15)


def test_the_winning_line_stands_out(table):
    grid = grid_of(table, 5)
    table.send("new_match", moves=["a1", "b1", "c3", "b2", "a2", "c1"])
    table.play("a3")
    for picture in grid.film(3):
        assert luminance(picture[1, 2]) > 5 * luminance(picture[3, 1])


@pytest.mark.parametrize("side", [3, 5, 8, 16])
def test_each_ending_has_an_animation_of_its_own(side):
    films = []
    for games, moves in [(3, WIN), (3, DRAW), (1, WIN), (1, DRAW)]:
        table = red_and_green()
        grid = grid_of(table, side)
        table.send("new_match", games=games)
        table.play(*moves)
        films.append(grid.film(8, rate=2))
        assert films[-1][0] != films[-1][1]
    assert all(one != other for one, other in combinations(films, 2))


def test_the_welcome_is_calm(table):
    film = grid_of(table).film(12, rate=5)
    assert len({picture[0, 0] for picture in film}) > 50
    assert max(abs(luminance(a[0, 0]) - luminance(b[0, 0])) for a, b in pairwise(film)) < 0.03


@pytest.mark.parametrize("side", [3, 5, 8, 16])
def test_every_item_of_a_menu_looks_different(table, side):
    grid = grid_of(table, side)
    table.press("right", "ok")
    films = []
    for _ in table.state.menu.items:
        films.append(grid.film(7, rate=1))
        table.press("right")
    assert all(one != other for one, other in combinations(films, 2))


def test_a_menu_is_spelt_out_above_its_place_in_the_list(table):
    grid = grid_of(table)
    table.send("new_match", moves=["b2"])
    table.press("menu", "right")
    assert grid.at(0).rows[5:] == [
        "W W W  W WW   W ",
        "W W WW W W W W W",
        "W W W WW W W W W",
        "W W W  W W W W W",
        "WWW W  W WW   W ",
        *[" " * 16] * 5,
        "  . A . . . .   ",
    ]


def test_a_board_that_does_not_fit_gets_a_sign_and_one_log_line(table, caplog):
    grid = grid_of(table, 3)
    table.send("new_match", options={"width": 4, "height": 4})
    assert [picture.rows for picture in grid.film(1, rate=2)] == [["A A", " A ", "A A"]] * 2
    assert caplog.messages == ["a 4x4 board does not fit this 3x3 grid"]


def test_a_ring_shows_only_the_border(table):
    grid = grid_of(table, 3, ring=Ring(first=9, count=12))
    table.send("new_match")
    assert grid.at(0).rows == ["rrrrr", "rW..r", "r...r", "r...r", "rrrrr"]
    table.send("new_match", options={"width": 4, "height": 4})
    assert grid.at(1).rows[1:4] == [" A A ", "  A  ", " A A "]


def test_trouble_is_plain_to_see_and_passes(table):
    grid = grid_of(table, 8)
    table.send("new_match")
    for lost, letter in [("broker", "R"), ("engine", "A"), ("unreadable", "V"), (None, "r")]:
        grid.lose(lost)
        assert grid.at(2).letter(0, 0) == letter


def test_a_notice_lights_the_corners_and_is_spelt_out_while_nobody_thinks(table):
    grid = grid_of(table)
    table.add_ai()
    table.send("new_match", players=[{}, {"kind": "computer"}])
    table.announce("ai", online=False)
    assert grid.at(0.5).rows[0] == "A" + "r" * 14 + "A"
    table.play("b2")
    assert grid.at(5.5).rows[2] == "    A  A  A     "


def test_it_is_dark_while_the_table_sleeps(table):
    grid = grid_of(table)
    table.advance(15 * 60)
    assert set(grid.at(1).frame) == {BLACK}


def test_connect_four_has_no_border_below_and_shows_the_landing_cell(table):
    grid = grid_of(table, 8)
    table.send("new_match", game="connect4", moves=["1", "2"])
    table.press("right")
    rows = grid.at(0).rows
    assert (rows[0], rows[5], rows[6], rows[7]) == ("r" * 8, " .W.....", " RG.....", " " * 8)
    assert grid_of(table).at(0).rows[15] == " " * 16


def test_chess_at_a_pixel_a_cell(table):
    pytest.importorskip("chess")
    grid = grid_of(table, 8)
    table.send("new_match", game="chess", moves=["e2e4", "g8f6"])
    table.choose("g1")
    assert grid.at(0).rows == [
        "AAAAAAZA",
        "aaaaaaaa",
        "b b bAb ",
        " b b b b",
        "b b w b ",
        " b b V g",
        "wwwwgwww",
        "WWWWWWGW",
    ]
    table.choose("back")
    assert table.state.cursor == "g1" and letters(grid.film(2), 6, 7) == {"V", "W"}


def test_a_king_in_check_is_marked_and_a_word_is_spelt_out(table):
    pytest.importorskip("chess")
    grid = grid_of(table, 8)
    table.send("new_match", game="chess", options={"fen": "3r3k/2P5/8/8/8/8/8/3K4 w - - 0 1"})
    assert letters(grid.film(2), 3, 7) == {"R", "W"}
    table.choose("c7", "d8")
    words = []
    for _ in table.state.choices:
        words.append(repr(grid.at(0.5)))
        table.press("right")
    assert len(set(words)) == 5


def test_on_thirty_two_by_thirty_two_each_chess_piece_has_its_own_shape(table):
    pytest.importorskip("chess")
    grid = grid_of(table, 32)
    table.send("new_match", game="chess")
    rows = [row.replace("b", " ") for row in grid.at(0).rows]
    corners = [(1, 1), (5, 1), (9, 1), (13, 1), (16, 1), (1, 5)]
    shapes = {tuple(row[x : x + 3] for row in rows[y : y + 3]) for x, y in corners}
    assert len(shapes) == 6 and ("A A", "AAA", "AAA") in shapes


def test_a_strange_state_is_drawn_as_far_as_it_makes_sense(table):
    table.send("new_match", moves=["b2", "a1"])
    state = replace(
        table.state,
        pieces={"X": Piece("x", "x", ((), ("",), ("#", "###")), rgb="#000000")},
        highlights=(Highlight("z9", "hint"), Highlight("c3", "new"), Highlight("?", "last_move")),
        picked=("nowhere",),
    )
    frame = Renderer(Panel(16, 16)).draw(scene_of(state), 0)
    assert {(1, 0, 0), (0, 1, 0)} <= set(frame)


@pytest.mark.parametrize("border", ["shared", "ring", "none"])
def test_any_panel_can_show_any_stage(table, border):
    states = [table.state, table.press("right"), table.press("left", "ok")]
    states += [table.send("new_match", game="connect4"), table.send("new_match", games=1)]
    scenes = [scene_of(state) for state in (*states, table.play(*WIN), None)]
    sides = [3, 4, 7, 13] if border == "ring" else [1, 2, 3, 6, 13]
    for panel in (Panel(width, height, border) for width in sides for height in sides):
        for scene in scenes:
            for now in (0, 2.5, 5, 8):
                frame = Renderer(panel).draw(scene, now)
                assert len(frame) == panel.width * panel.height
                assert all(0 <= level <= 1 for color in set(frame) for level in color)


def test_a_game_fault_is_spelt_out_whole(table):
    text = "nim.play, line 7"
    table.press("right")
    table.table = replace(table.table, notice=Notice("game", text))
    assert has_spelt(grid_of(table).film(14, rate=5), text)


def test_a_player_who_is_away_and_a_pause_are_spelt_out(table):
    table.phones("ada")
    table.phone("ada", "join", seat=1, name="Ada")
    table.phone("ada", "new_match")
    table.phones()
    table.advance(70)
    assert has_spelt(grid_of(table).film(9, rate=5), "away")
    table = red_and_green()
    table.add_ai()
    table.send("new_match", players=[{"kind": "computer"}] * 2)
    table.send("adjust", paused=True)
    assert has_spelt(grid_of(table).film(9, rate=5), "Paused")


def test_the_border_drains_with_the_clock_and_is_full_for_the_next_player(table):
    grid = grid_of(table)
    table.begin(clock={"move_seconds": 20})
    lit = [repr(grid.at(seconds)).count("r") for seconds in (0, 10, 5, 4.9)]
    assert lit == [60, 30, 15, 1]
    table.play("b2")
    assert repr(grid.at(1)).count("g") == 57


def test_the_question_before_resigning_is_short(table):
    table.begin()
    table.press("menu")
    table.choose("resign")
    assert has_spelt(grid_of(table).film(4, rate=5), "Resign?")
