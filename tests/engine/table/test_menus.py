from tests.support.games import FIRST_WINS, Hop
from tests.support.table import PlayedTable


def focus(state):
    return state.menu.items[state.menu.index]


def test_the_menu_offers_3x3_and_4x4_and_previews_the_choice(table):
    assert table.choose("Game").menu.items[:2] == ("Tic-tac-toe 3×3", "Tic-tac-toe 4×4")
    state = table.press("right", "ok")
    assert (focus(state), state.menu.details[1], state.board.width) == (
        "Game",
        "Tic-tac-toe 4×4",
        4,
    )


def test_the_configured_size_stays_on_offer():
    table = PlayedTable(options={"width": 7})
    table.choose("Game", "Tic-tac-toe 3×3", "Game", "Tic-tac-toe (custom)")
    assert table.state.board.width == 7


def test_choices_last_across_matches_and_restarts(table):
    table.add_ai()
    table.choose("Opponent", "Computer", "easy", "Begins", "Computer", "Length", "1 game")
    table.press("ok", "menu")
    table.choose("Play", "blue")
    table.send("stop")
    table = PlayedTable(record=table.table.saved)
    table.add_ai()
    state = table.press("ok", "ok")
    assert (state.phase, state.to_move, state.match.games) == ("playing", 2, 1)
    assert [(each.color, each.level) for each in state.players] == [
        ("blue", None),
        ("red", "easy"),
    ]


def test_two_computers_need_no_colours(table):
    table.add_ai()
    state = table.choose("Opponent", "Two computers", "Play")
    assert (state.phase, [player.device for player in state.players]) == ("playing", ["ai", "ai"])


def test_play_says_when_there_is_no_computer():
    table = PlayedTable(opponent="computer")
    assert table.state.menu.details[0] == "No computer"
    assert table.refusal("press", button="ok") == "no_computer"
    assert table.add_ai().menu.details[0] == ""


def test_a_games_usual_length_comes_and_goes_with_it():
    table = PlayedTable(plug_ins=[Hop])
    assert table.choose("Game", "Hop").match.games == 1
    assert table.choose("Game", "Tic-tac-toe 3×3").match.games == 3


def test_the_held_ok_menu_lists_what_applies(table):
    table.send("new_match")
    assert table.press("menu").menu.items == (
        "Resume",
        "Call off",
        "Brightness",
        "Sound",
        "New match",
    )
    table.press("menu", "ok")
    table.add_ai()
    table.play("b2")
    table.send("join", by="phone", seat=2)
    items = table.press("menu").menu.items
    assert items[:6] == ("Resume", "Undo", "Hint", "Offer draw", "Resign", "Free seats")
    table.press("right", "ok")
    table.send("answer", by="phone", accept=True)
    assert (table.state.menu, table.state.moves) == (None, ())


def test_new_match_asks_first(table):
    table.send("new_match", moves=["b2"])
    assert table.press("menu", "left", "ok", "ok").moves == ("b2",)
    assert table.press("menu", "left", "ok", "right", "ok").phase == "welcome"


def test_the_menu_answers_only_its_opener_and_the_tables_controls(table):
    table.send("new_match")
    table.press("menu", by="phone")
    assert table.refusal("press", by="other", button="ok") == "not_allowed"
    assert table.refusal("pick", by="other", choice="Call off") == "illegal_move"
    assert table.press("menu", by="terminal").menu is None


def test_the_menu_closes_after_30_idle_seconds(table):
    table.send("new_match")
    table.press("menu")
    table.advance(20)
    table.press("right")
    assert table.advance(29).menu is not None
    assert table.advance(1).menu is None


def test_focus_stays_on_its_item_while_the_game_goes_on(table):
    table.send("new_match")
    assert focus(table.press("menu", "right")) == "Call off"
    assert focus(table.play("b2", by="phone")) == "Call off"


def test_the_phone_item_shows_a_gateways_code_for_two_minutes(table):
    assert "Phone" not in table.announce("web", tables=["main"]).menu.items
    table.announce("web", tables=["main"], phone=True)
    code = {"address": "pi.local:8080", "code": "123456"}
    assert table.refusal("phone_code", by="web", **code) == "not_allowed"
    assert table.refusal("pick", by="pad", choice="Phone") == "not_allowed"
    assert table.choose("Phone").menu.items == ("Please wait",)
    assert table.refusal("phone_code", by="web", guest="g", **code) == "not_allowed"
    menu = table.send("phone_code", by="web", **code).menu
    assert (menu.title, menu.items) == ("pi.local:8080", ("Code 123456",))
    assert table.advance(120).menu.kind == "welcome"


def test_an_item_is_picked_by_its_id_as_well_as_its_label(table):
    table.add_ai()
    assert table.state.menu.id == "welcome"
    assert table.choose("opponent").menu.ids == ("person", "computer", "two_computers")
    assert table.choose("computer").players[1].kind == "computer"
    menu = table.choose("game").menu
    assert len(set(menu.ids)) == len(menu.items)
    assert table.choose(menu.ids[menu.items.index("Chess")]).game == "chess"


def test_each_status_has_an_id(table):
    seen = [table.state, table.choose("play"), table.send("new_match", games=2)]
    seen += [table.play(*FIRST_WINS), table.press("ok"), table.play(*FIRST_WINS)]
    ids = ["welcome", "choose_color", "to_move", "game_won", "to_move", "match_tied"]
    assert [state.status_id for state in seen] == ids


def test_a_gateway_can_withdraw_its_code_or_say_why_it_has_none(table):
    table.announce("web", tables=["main"], phone=True)
    table.phone("board", "pick", choice="Phone")
    assert table.send("phone_code", by="web", address="No network").menu.items == ("No network",)
    assert table.send("phone_code", by="web").menu.kind == "welcome"
    table.choose("Phone")
    assert table.announce("web", online=False).menu.kind == "welcome"


def test_brightness_shows_at_once_and_is_kept_with_the_sound(table):
    table.choose("Brightness")
    assert table.press("right", "right").brightness == 50
    assert table.press("menu").brightness == 100
    table.choose("Brightness", "25%", "Sound")
    state = table.restart()
    assert (state.brightness, state.sound) == (25, False)


def test_a_watching_phone_cannot_dim_the_table_but_an_automation_can(table):
    table.send("new_match", players=[{"device": "a"}, {}])
    assert table.phone_refusal("g", "adjust", brightness=10) == "not_allowed"
    assert table.send("adjust", by="home", brightness=10).brightness == 10


def test_shutting_down_is_for_the_tables_own_controls_and_asks_first(table):
    assert "shut_down" not in table.state.menu.ids
    table.can_shut_down = True
    assert "shut_down" in table.state.menu.controls_only
    assert table.phone_refusal("g", "pick", choice="Shut down") == "not_allowed"
    table.choose("Shut down")
    assert table.phone_refusal("g", "pick", choice="Yes") == "not_allowed"
    table.press("ok")
    assert table.shut_downs == 0
    assert table.choose("Shut down", "Yes").notice.kind == "shutdown"
    assert table.shut_downs == 1
    assert table.refusal("press", button="ok") == "wrong_phase"
    assert table.advance(5000).notice.kind == "shutdown"


def offered_games(table, **sender):
    table.send("pick", choice="Game", **sender)
    games = {each.partition(":")[0] for each in table.state.menu.ids}
    table.press("menu")
    return games


def test_the_settings_can_list_the_games_on_the_menu():
    table = PlayedTable(menu_games=("tictactoe", "chess"))
    assert offered_games(table) == {"tictactoe", "chess"}
    assert table.send("new_match", game="connect4").game == "connect4"


def test_nine_keys_are_offered_only_what_they_can_play(table):
    table.announce("buttons", role="controller", tables=["main"], keys=[3, 3])
    assert table.choose("Game").menu.items == ("Tic-tac-toe 3×3",)
    table.press("menu")
    assert "chess" in offered_games(table, by="terminal")


def test_a_game_that_no_display_can_show_is_offered_only_to_phones(table):
    table.announce("grid", role="display", tables=["main"], largest_board=[7, 7])
    assert {"connect4"} == offered_games(table) & {"connect4", "chess"}
    assert "chess" in offered_games(table, by="web", guest="g")
    table.announce("matrix", role="display", tables=["main"], largest_board=[8, 8])
    assert "chess" in offered_games(table)


def test_a_display_of_one_colour_is_not_offered_pieces_that_differ_by_colour(table):
    table.announce("matrix", role="display", tables=["main"], largest_board=[8, 8], most_seats=2)
    assert offered_games(table) & {"2048", "dots", "kalah", "snake"} == {"dots", "kalah", "snake"}
    table.announce("grid", role="display", tables=["main"], largest_board=[4, 4])
    assert "2048" in offered_games(table)


def test_the_buttons_can_ask_what_stands_on_a_square(table):
    table.send("new_match", moves=["b2", "a1"])
    assert "Look" not in table.press("menu").menu.items
    table.send("new_match", game="chess")
    table.press("menu")
    seen = [
        table.choose("Look").menu,
        *(table.press(each).menu for each in ("down", "right", "up", "up")),
    ]
    assert [(menu.ids[menu.index], menu.details[menu.index]) for menu in seen] == [
        ("a2", "White pawn"),
        ("a1", "White rook"),
        ("b1", "White knight"),
        ("b2", "White pawn"),
        ("b3", "empty"),
    ]
    assert table.press("ok").menu is None
