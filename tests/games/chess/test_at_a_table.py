import pytest

from glowboard.games.chess.pieces import PIECES
from glowboard.protocol.cells import cell_indices
from glowboard.protocol.state import Cell
from tests.support.reference import press_through


def start(table, fen):
    return table.send("new_match", game="chess", options={"fen": fen})


def on(state, cell):
    return state.board.cells[cell_indices(8, 8)[cell]]


def marks(state, kind):
    return {each.cell: each.rgb for each in state.highlights if each.kind == kind}


def test_three_buttons_play_from_the_menu_to_checkmate(table):
    press_through(table, "Game", "Chess", "Play", "red", "green")
    assert table.state.match.games == 1
    state = press_through(table, *["f2", "f3", "e7", "e5", "g2", "g4", "d8", "h4"])
    assert (state.phase, state.result.reason, state.result.winner) == ("match_over", "checkmate", 2)
    assert state.last_move == "Qh4#"


def test_a_picked_piece_offers_its_targets_and_back(table):
    table.send("new_match", game="chess")
    assert press_through(table, "g1").choices == ("f3", "h3", "back")
    state = press_through(table, "back")
    assert (state.picked, state.moves, len(state.choices)) == ((), (), 10)


@pytest.mark.parametrize("name", ["queen", "rook", "bishop", "knight"])
def test_a_pawn_becomes_the_piece_that_is_picked(table, name):
    start(table, "8/4P3/8/8/8/k7/7P/7K w - - 0 1")
    assert press_through(table, "e7", "e8").choices == ("queen", "rook", "bishop", "knight", "back")
    state = press_through(table, name)
    assert state.pieces[on(state, "e8").piece].name == name


def test_castling_is_the_kings_move_and_takes_the_rook_along(table):
    start(table, "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1")
    state = press_through(table, "e1", "g1", "e8", "c8")
    assert (on(state, "f1"), on(state, "d8")) == (Cell(1, "R"), Cell(2, "r"))
    assert state.last_move == "O-O-O"


def test_en_passant_removes_the_pawn_that_passed(table):
    table.send("new_match", game="chess", moves=["e2e4", "a7a6", "e4e5", "d7d5"])
    assert on(press_through(table, "e5", "d6"), "d5") is None


def test_each_sides_latest_move_and_a_king_in_check_are_marked(table):
    table.send("new_match", game="chess")
    state = table.play("e2e4", "f7f6", "d1h5")
    green, cornflower = "#2e8b57", "#6495ed"
    expected = {"d1": green, "h5": green, "f7": cornflower, "f6": cornflower}
    assert marks(state, "last_move") == expected
    assert list(marks(state, "check")) == ["e8"]
    assert not marks(table.play("g7g6"), "check")


def test_with_black_to_move_in_the_fen_the_first_seat_is_still_white(table):
    state = start(table, "4k3/4p3/8/8/8/8/4P3/4K3 b - - 0 1")
    assert (state.to_move, state.match.first, state.player(1).side) == (2, 1, "White")


def test_undo_takes_back_a_repetition(table):
    table.send("new_match", game="chess", moves=("g1f3 g8f6 f3g1 f6g8 " * 2).split()[:-1])
    table.send("undo")
    assert table.play("f3g1").result is None
    assert table.play("f6g8").result.reason == "repetition"


@pytest.mark.parametrize("size", [3, 4, 5, 7])
def test_every_piece_has_a_glyph_of_its_own_at_each_size(size):
    glyphs = {glyph for piece in PIECES.values() for glyph in piece.glyphs if len(glyph) == size}
    assert len(glyphs) == 6


def test_the_move_list_reads_as_players_write_it(table):
    start(table, "6k1/5ppp/3b4/8/8/8/5PPP/6K1 b - - 0 15")
    state = table.play("Bxh2+")
    assert [(each.cell, each.text) for each in state.highlights if each.text] == [("g1", "Check")]
    state = table.play("16. Kxh2")
    assert (state.moves, state.recent_moves) == (("d6h2", "g1h2"), ("15… Bxh2+", "16. Kxh2"))


def test_a_hint_that_is_a_promotion_names_the_piece(table):
    table.add_ai()
    start(table, "8/5P1k/5K2/8/8/8/8/8 w - - 0 1")
    table.send("hint")
    assert table.send("suggest", "ai", move="f7f8r").hint == "f8=R rook"
