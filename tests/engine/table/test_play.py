import pytest

from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import PhoneHint
from tests.support.games import FIRST_WINS, Hop, Trapdoor
from tests.support.table import PlayedTable

AGAINST_COMPUTER = [{}, {"kind": "computer"}]


@pytest.fixture
def hop():
    table = PlayedTable(plug_ins=[Hop, Trapdoor])
    table.send("new_match", game="hop")
    return table


def test_the_cursor_skips_taken_cells_and_wraps(table):
    table.send("new_match", moves=["b3", "c1"])
    assert [table.press("right").cursor for _ in range(2)] == ["c3", "a2"]
    assert table.press("left", "left", "left").cursor == "b1"
    assert table.press("ok").cursor == "a3"


def test_point_moves_the_cursor_without_picking(table):
    table.send("new_match", moves=["b2"])
    state = table.send("point", choice="c1")
    assert (state.cursor, state.moves) == ("c1", ("b2",))
    assert table.refusal("point", choice="b2") == "illegal_move"


def test_columns_run_left_to_right_whatever_their_height(table):
    state = table.send("new_match", game="connect4", moves=["3", "3", "6"])
    assert state.choices == ("a1", "b1", "c3", "d1", "e1", "f2", "g1")


def test_a_move_of_several_picks_with_a_word_and_back(hop):
    assert hop.press("ok").choices == ("b1", "c1", "d1", "back")
    state = hop.choose("d1")
    assert (state.picked, state.choices) == (("a1", "d1"), ("loud", "soft", "back"))
    state = hop.press("left", "ok")
    assert (state.picked, state.cursor) == (("a1",), "d1")
    state = hop.press("ok", "right", "ok")
    assert (state.moves, state.result.reason) == (("a1d1soft",), "home")


def test_a_side_may_move_twice_and_undo_takes_one(hop):
    assert hop.play("a1b1").to_move == 1
    assert hop.play("b1c1").to_move == 2
    assert hop.send("undo").moves == ("a1b1",)


def test_a_piece_that_the_game_does_not_describe_still_has_a_name(hop):
    assert hop.state.pieces["stone"].name == "stone"
    assert hop.state.board.cells[0].seat is None


def test_a_game_that_raises_is_named(hop):
    hop.send("new_match", game="trapdoor")
    with pytest.raises(Refusal, match=r"trapdoor failed: KeyError.*floor"):
        hop.play("a1c1")
    assert hop.play("a1b1").moves == ("a1b1",)


def test_each_sides_latest_move_is_marked(table):
    marks = table.send("new_match", moves=["b2", "a3", "c1"]).highlights
    assert [(mark.cell, mark.kind, mark.seat) for mark in marks] == [
        ("a3", "last_move", 2),
        ("c1", "last_move", 1),
    ]


def test_a_taken_cell_is_named_in_the_refusal(table):
    table.send("new_match", moves=["b2"])
    with pytest.raises(Refusal, match="b2 is taken"):
        table.play("b2")
    with pytest.raises(Refusal, match="b2 is taken"):
        table.choose("b2")
    assert table.play("A1").moves == ("b2", "a1")


@pytest.mark.parametrize("type", ["move", "undo", "resign", "hint", "suggest"])
def test_play_needs_a_game(table, type):
    assert table.refusal(type, move="b2") == "wrong_phase"
    table.send("new_match")
    table.play(*FIRST_WINS)
    assert table.refusal(type, move="c3") == "wrong_phase"


def test_undo_needs_a_move(table):
    assert table.send("new_match").can == ("resign",)
    assert table.refusal("undo") == "not_allowed"
    assert table.play("b2").can == ("undo", "resign")


def test_against_a_computer_undo_goes_back_to_the_persons_turn(table):
    table.add_ai()
    table.send("new_match", players=AGAINST_COMPUTER, first=2, moves=["b2", "a3", "c1", "a1"])
    assert table.send("undo").moves == ("b2", "a3", "c1")
    assert table.send("undo").moves == ("b2",)
    assert table.refusal("undo") == "not_allowed"


def test_only_its_holder_takes_back_a_held_seats_move(table):
    table.send("new_match", players=[{"device": "phone"}, {}], moves=["b2"])
    assert table.refusal("undo") == "not_allowed"
    table.send("undo", by="phone")
    assert table.send("answer", accept=True).moves == ()


@pytest.mark.parametrize(
    ("players", "by", "winner"),
    [
        ([{}, {}], "buttons", 2),
        ([{"device": "phone"}, {}], "buttons", 1),
        ([{}, {"device": "phone"}], "phone", 1),
    ],
)
def test_whose_resignation_it_is(table, players, by, winner):
    table.begin(players=players)
    result = table.send("resign", by=by).result
    assert (result.winner, result.reason, result.line) == (winner, "resigned", ())


def test_a_bystander_cannot_resign(table):
    table.send("new_match", players=[{"device": "a"}, {"device": "b"}])
    assert table.refusal("resign") == "not_allowed"


def test_a_hint_is_wanted_until_an_ai_answers(table):
    table.send("new_match")
    assert table.refusal("hint") == "no_computer"
    assert "hint" in table.add_ai().can
    assert table.refusal("suggest", by="ai", move="b2") == "not_allowed"
    assert table.send("hint").hint_wanted
    assert table.refusal("suggest", by="ai", move="z9") == "illegal_move"
    assert table.refusal("suggest", by="web", guest="g", move="b2") == "not_allowed"
    state = table.send("suggest", by="ai", move="b2")
    assert (state.hint_wanted, state.hint) == (False, "b2")
    assert [(mark.cell, mark.kind) for mark in table.press("right").highlights] == [("b2", "hint")]


@pytest.mark.parametrize(
    ("rival", "is_shared"), [({"device": "web/bo"}, False), ({"kind": "computer"}, True)]
)
def test_a_phones_hint_stays_off_the_displays_if_another_person_plays(table, rival, is_shared):
    table.add_ai()
    table.send("new_match", players=[{"device": "web/ada"}, rival], first=1)
    table.send("hint", by="web", guest="ada")
    state = table.send("suggest", by="ai", move="b2")
    assert (state.hint == "b2", bool(state.highlights)) == (is_shared, is_shared)
    assert state.phone_hint == (None if is_shared else PhoneHint("web/ada", "b2", ("b2",)))
    assert table.send("move", by="web", guest="ada", move="a1").phone_hint is None


def test_a_move_ends_the_wish_for_a_hint(table):
    table.add_ai()
    table.send("new_match")
    table.send("hint")
    assert not table.play("a1").hint_wanted


def test_a_match_survives_a_restart_after_its_first_move_is_undone(table):
    table.send("new_match")
    table.play("b2")
    table.send("undo")
    state = table.restart()
    assert (state.phase, state.notice) == ("playing", None)
