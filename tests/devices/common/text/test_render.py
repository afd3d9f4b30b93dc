"""What a person reads on the LCD."""

from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from glowboard.devices.common.text.render import render
from glowboard.devices.common.words import clock_text
from glowboard.protocol.state import Notice
from tests.support.displays import WIN, lcd_of, red_and_green, scene_of
from tests.support.games import DRAW


def lower_lines(lcd, seconds):
    """Each different thing that the second row says, in order."""
    return list(dict.fromkeys(lines[1].strip() for lines in lcd.film(seconds, rate=5)))


def test_from_the_welcome_to_the_first_move(table):
    lcd = lcd_of(table)
    assert lcd.at(0) == ("Glowboard    1/8", "> Play          ")
    table.press("right")
    assert lcd.at(0) == ("> Game       2/8", "Tic-tac-toe 3x3 ")
    table.press("left", "ok", "right", "right")
    assert lcd.at(0) == ("Player 1: colour", "> blue          ")
    table.press("ok", "ok")
    assert lcd.at(0) == ("Player 1    blue", "Player 2   green")
    assert lcd.at(2) == ("Player 1 begins ", "Hold ok for menu")
    assert lcd.at(2) == (">Blue  0-0 Green", "Player 1 (X)  a3")
    table.press("ok")
    assert lcd.at(0) == ("Blue  0-0 >Green", "Player 2 (O)  b3")


def test_a_press_ends_the_introduction(table):
    lcd = lcd_of(table)
    table.send("new_match")
    lcd.at(0.1)
    table.press("right")
    assert lcd.at(0)[1] == "Player 1 (X)  b3"


def test_wins_draws_and_the_result_of_the_match(table):
    lcd = lcd_of(table)
    table.send("new_match", players=[{"name": "Ada"}, {"name": "Bo"}])
    table.play(*WIN)
    assert lcd.at(0)[0] == "Ada    1-0    Bo"
    assert lower_lines(lcd, 4) == ["Ada wins!", "ok: next game"]
    table.press("ok")
    assert lcd.at(0) == ("Bo begins       ", "Game 2 of 3     ")
    table.play(*WIN)
    table.press("ok")
    table.play(*DRAW)
    assert lower_lines(lcd, 5) == ["Match is a tie", "It's a draw", "ok: new match"]
    table.begin(games=1, players=[{"name": "Ada"}, {"name": "Bo"}])
    table.send("resign")
    assert lower_lines(lcd, 8) == [
        "Bo wins match",
        "Ada resigned",
        "ok: new match",
        "right: rematch",
    ]


def test_twenty_by_four_says_more_at_once(table):
    lcd = lcd_of(table, 20, 4)
    table.press("right")
    assert [line.rstrip() for line in lcd.at(0)] == [
        "Glowboard        2/8",
        "  Play",
        "> Game",
        "    Tic-tac-toe 3x3",
    ]
    table.send("new_match", moves=["b2"])
    assert lcd.at(0) == (
        " Player 1      red 0",
        ">Player 2    green 0",
        "Player 2 (O)      a3",
        "Last move: b2       ",
    )


@pytest.mark.parametrize(
    ("name", "shown"),
    [("Łukasz", "Lukasz"), ("Zoë", "Zoe"), ("a\\b~", "a/b-"), ("北京", "BeiJing"), ("\ue000", "?")],
)
def test_names_are_transliterated(name, shown):
    table = red_and_green(names=(name, "Bo"))
    table.send("new_match")
    assert lcd_of(table).at(0)[0].split() == [shown, "red"]


@cache
def a_turn_and_a_result():
    table = red_and_green()
    return table.begin(moves=["c3"]), table.send("resign")


@given(
    st.text(min_size=1, max_size=24),
    st.integers(1, 999),
    st.sampled_from([(16, 2), (20, 4), (16, 4), (40, 2)]),
    st.floats(0, 20),
)
def test_no_name_pushes_a_score_off_or_reaches_the_chip_unspelt(name, points, size, now):
    for state in a_turn_and_a_result():
        players = tuple(replace(each, name=name, score=points) for each in state.players)
        lines = render(*size, scene_of(replace(state, players=players)), now)
        assert [len(line) for line in lines] == [size[0]] * size[1]
        assert all(" " <= letter <= "}" and letter != "\\" for letter in "".join(lines))
        if size[1] == 2:
            assert f"{points}-{points}" in lines[0]
        else:
            assert all(line.endswith(f" {points}") for line in lines[:2])


def test_a_hint_is_named_at_once_and_alternates_with_the_cursor(table):
    lcd = lcd_of(table)
    table.add_ai()
    table.send("new_match", moves=["a1"])
    lcd.at(3)
    table.send("hint")
    assert lower_lines(lcd, 1) == ["Hint: thinking"]
    table.send("suggest", by="ai", move="b2")
    assert lower_lines(lcd, 4) == ["Hint: b2", "Player 2 (O)  a3"]
    table.press("right")
    assert lower_lines(lcd, 4) == ["Player 2 (O)  b3", "Hint: b2"]


@pytest.mark.parametrize("size", [(16, 2), (20, 4)])
def test_a_notice_can_be_read_at_every_stage(table, size):
    states = [table.state, table.press("right"), table.send("new_match"), table.play(*WIN)]
    for state in states:
        scene = scene_of(replace(state, notice=Notice("storage", "Not saved: the disk is full")))
        read = " ".join(line for tenth in range(120) for line in render(*size, scene, tenth / 10))
        assert "Not saved" in read and "disk is full" in read


def test_the_address_for_a_phone_can_be_read_whole(table):
    narrow, tall = lcd_of(table), lcd_of(table, 20, 4)
    table.announce("web", role="controller", tables=["main"], phone=True)
    table.choose("Phone")
    table.send("phone_code", by="web", address="192.168.100.200:18080", code="123456")
    film = narrow.film(4)
    assert {lines[1] for lines in film} == {"Code 123456     "}
    assert {"192.168.100.200:", "68.100.200:18080"} <= {lines[0] for lines in film}
    assert [line.strip() for line in tall.at(0)[1:]] == ["192.168.100.200", ":18080", "Code 123456"]


def test_chess_names_pieces_moves_check_and_mate(table):
    pytest.importorskip("chess")
    lcd = lcd_of(table)
    table.send("new_match", game="chess")
    assert lcd.at(0) == ("Player 1   White", "Player 2   Black")
    table.play("e2e4", "f7f5")
    assert lower_lines(lcd, 3) == ["White pawn e4", "Last: f5"]
    table.choose("e4")
    assert lower_lines(lcd, 1) == ["pawn e4-e5"]
    table.press("right")
    assert lower_lines(lcd, 1) == ["pawn e4-f5"]
    table.press("right")
    assert lcd.at(0)[1].startswith("> back")
    table.play("d1h5")
    assert lower_lines(lcd, 5) == ["Check", "Black pawn g7", "Last: Qh5+"]
    table.send("new_match", game="chess", games=1, moves=["f2f3", "e7e5", "g2g4"])
    table.play("d8h4")
    assert lower_lines(lcd, 4)[:2] == ["P2 wins match", "Checkmate"]
    table.send("new_match", game="chess", games=1, options={"fen": "k7/8/8/1Q6/8/8/8/K7 w - - 0 1"})
    table.play("b5b6")
    assert lower_lines(lcd, 4)[:2] == ["It's a draw", "Stalemate"]


def test_trouble_is_named_and_sleep_is_blank(table):
    lcd = lcd_of(table)
    for lost, said in [
        ("broker", "No broker"),
        ("engine", "No engine"),
        ("unreadable", "Unreadable state"),
        (None, "Glowboard"),
    ]:
        lcd.lose(lost)
        assert lcd.at(0)[0].startswith(said)
    table.send("new_match", moves=["b2"])
    table.advance(15 * 60)
    assert lcd.at(0) == (" " * 16,) * 2
    table.press("ok")
    assert lcd.at(0) == ("Welcome back 1/2", "> Resume        ")


def test_the_computer_is_not_cut_off_in_mid_word(table):
    table.add_ai()
    table.send("new_match", players=[{}, {"kind": "computer"}], moves=["b2", "a1"])
    assert lcd_of(table).at(0)[0].split() == [">Red", "0-0", "CPU"]
    table.send("new_match", players=[{"name": "Alexa"}, {"kind": "computer"}], moves=["b2", "a1"])
    assert lcd_of(table).at(0)[0].split() == [">Alexa", "0-0", "CPU"]


def test_a_cursor_that_has_already_moved_skips_the_introduction(table):
    table.send("new_match")
    table.press("right")
    assert lcd_of(table).at(0)[1] == "Player 1 (X)  b3"


@pytest.mark.parametrize(
    ("names", "shown"),
    [
        (("Team Red", "Team Blue"), ["Red", "Blue"]),
        (("Alexandra", "Alexander"), ["Alex1", "Alex2"]),
        (("Zoë", "Zoe"), ["Zoe1", "Zoe2"]),
        (("Ada Lovelace", "Bo Lovelace"), ["Ada", "Bo"]),
        (("Team 1", "Table 1"), ["Team", "Table"]),
    ],
)
def test_names_are_told_apart(names, shown):
    table = red_and_green(names=names)
    table.send("new_match", moves=["b2"])
    first, *_, second = lcd_of(table).at(0)[0].replace(">", " ").split()
    assert [first, second] == shown


@pytest.mark.parametrize(
    ("levels", "shown"),
    [(("easy", "hard"), ">easy  0-0  hard"), (("best",) * 2, ">CPU1  0-0  CPU2")],
)
def test_two_computers_are_told_apart_and_a_pause_is_shown(table, levels, shown):
    table.add_ai()
    table.send("new_match", players=[{"kind": "computer", "level": each} for each in levels])
    table.send("adjust", paused=True)
    assert lcd_of(table).at(0) == (shown, "Paused: press ok")


def test_a_long_name_is_whole_at_a_win_and_the_question_says_who_resigns():
    table = red_and_green(names=("Ada Lovelace", "Christopher"), games=1)
    lcd = lcd_of(table)
    table.begin()
    table.press("menu")
    table.choose("resign")
    assert lcd.at(0) == ("Ada resigns?    ", "> No            ")
    table.press("right", "ok")
    assert any(line.startswith("Christopher wins") for line in lower_lines(lcd, 3))


def test_players_who_are_away_or_idle_are_named(table):
    state = table.send("new_match", players=[{"name": "Ada"}, {"name": "Bo"}], moves=["b2"])
    ada, bo = state.players
    scene = scene_of(replace(state, players=(replace(ada, away=True), replace(bo, idle=True))))
    assert [render(16, 2, scene, now)[1].strip() for now in (0, 2.5)] == [
        "Ada is away",
        "Bo is idle",
    ]


def test_a_game_fault_is_shown_a_page_at_a_time_and_then_the_menu(table):
    text = "nim failed in legal_moves (nim.py, line 12): ZeroDivisionError"
    scene = scene_of(replace(table.state, notice=Notice("game", text)))
    *pages, menu = (render(16, 2, scene, 2.5 * page) for page in range(4))
    assert "".join(line for page in pages for line in page).replace(" ", "") == text.replace(
        " ", ""
    )
    assert menu[1].strip() == "> Play"


def test_the_clock_counts_down_with_no_new_state(table):
    lcd, tall, wide = lcd_of(table), lcd_of(table, 20, 4), lcd_of(table, 40)
    table.begin(games=1, clock={"seconds": 180})
    assert [lcd.at(seconds)[0] for seconds in (0, 61)] == [">3:00  vs   3:00", ">1:59  vs   3:00"]
    table.play("b2")
    assert lcd.at(0.5)[0] == "1:59   vs  >3:00"
    assert tall.at(1)[:2] == (" Player 1 red 1:59 0", ">P2     green 2:59 0")
    assert wide.at(0)[0].split() == ["Red", "1:59", "vs", ">Green", "2:59"]
    assert lcd.at(999)[0] == "1:59   vs  >0:00"


@pytest.mark.parametrize(
    ("seconds", "room", "text"),
    [(0.01, 5, "0:01"), (600, 5, "10:00"), (600, 4, "10m"), (5400, 4, "1h30"), (86400, 4, "24h")],
)
def test_a_time_fits_its_room(seconds, room, text):
    assert clock_text(seconds, room) == text


def test_points_counts_labels_and_the_status_of_a_game(table):
    lcd = lcd_of(table)
    table.send("new_match", game="reversi", moves=["e6"])
    assert lcd.at(0) == ("Red 4   >Green 1", "P2 (green)    d6")
    table.send("new_match", game="kalah", games=3, moves=["d1"])
    assert lower_lines(lcd, 4)[:2] == ["Move again", "red 4 seeds b1"]
    assert lcd.at(2.5)[0] == "Games won: 0-0  "
    for _ in range(3):
        table.play(table.state.legal[-1])
    one, two = (player.points for player in table.send("resign").players)
    assert lcd.at(0)[0] == f"P1: {one}      P2: {two}"
    assert "Games won: 1-0" in lower_lines(lcd, 8)
    table.send("new_match", game="connect4", moves=["4"])
    table.press("right")
    assert lcd.at(0)[1] == "P2 (green)     2"


def test_look_says_what_stands_on_a_square(table):
    table.send("new_match", game="kalah")
    table.press("menu")
    table.choose("look")
    assert [line.strip() for line in lcd_of(table).at(0)] == ["Look: b1", "South seeds: 4"]


def test_a_status_that_has_not_changed_gives_way_to_the_cursor(table):
    lcd = lcd_of(table)
    table.send("new_match", options={"width": 15, "height": 15})
    lcd.at(1)
    table.play("h8")
    assert lower_lines(lcd, 3) == ["P2 (green)   a15", table.state.game_status]


def test_games_won_appear_once_there_are_any_and_say_what_they_are(table):
    lcd, wide = lcd_of(table), lcd_of(table, 40)
    table.send("new_match")
    table.play("c3")
    assert {lines[0] for lines in lcd.film(9, rate=1)} == {"Red   0-0 >Green"}
    assert wide.at(0)[0] == "Player 1 (red)     0-0 >Player 2 (green)"
    table.play("a1", "b1")
    table.send("resign")
    table.press("ok")
    table.play("c3")
    assert [lcd.at(seconds)[0] for seconds in (0, 6.5)] == [">Red   1-0 Green", "Games won: 1-0  "]
    table.press("right")
    assert lcd.at(0)[0] == ">Red   1-0 Green"
