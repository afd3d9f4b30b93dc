"""A match belongs to its line-up, and a result to the people who played."""

import pytest

from glowboard.engine.table.lineup.rights import _actor
from tests.support.games import FIRST_WINS, Hop
from tests.support.table import PlayedTable

COMPUTER = {"kind": "computer"}
MEDDLING = [
    ("resign", {}),
    ("resign", {"seat": 1}),
    ("tap", {"cell": "c3"}),
    ("move", {"move": "c3"}),
    ("join", {"seat": 2}),
    ("undo", {}),
    ("offer", {"what": "draw"}),
    ("new_match", {"clock": {"move_seconds": 5}}),
    ("rematch", {}),
    ("stop", {}),
    ("adjust", {"sound": False}),
    ("press", {"button": "menu"}),
    ("press", {"button": "ok"}),
]


def board(state):
    return [(each.name, each.score) for each in state.players]


def rights(table, guest):
    return table.state.rights.get(f"web/{guest}") or table.state.rights["*/*"]


def seated(table, *names):
    """The phones a, b and so on sit down. Phone z looks on."""
    guests = "abcd"[: len(names)]
    table.phones(*guests, "z")
    for seat, (guest, name) in enumerate(zip(guests, names, strict=True), start=1):
        table.phone(guest, "join", seat=seat, name=name)
    return table


@pytest.fixture
def family(table):
    seated(table, "Ada", "Bo").phone("a", "new_match", games=2)
    return table


@pytest.fixture
def three(table):
    """Ada, Bo and Cy have each drawn a line in Dots and Boxes."""
    table.add_ai()
    table.choose("Game", "Dots for 3")
    seated(table, "Ada", "Bo", "Cy")
    table.begin(game="dots", options={"players": 3, "rows": 1}, games=2)
    return table


def test_a_winner_who_leaves_afterwards_is_still_the_winner(table):
    seated(table, "Ada", "Bo").phone("a", "new_match", games=1)
    table.move(*FIRST_WINS)
    assert table.phone("a", "leave").match.winner == 1


def play_out(table):
    while table.state.legal:
        table.move(table.state.legal[0])
    return table.state


def share_a_phone(table):
    table.phone("a", "join", seat=1, name="Ada")
    table.phone("a", "join", seat=2, name="Bo", shared=True)
    table.phone("a", "new_match")


def finish_a_match(table):
    seated(table, "Ada", "Bo").send("new_match", games=1)
    table.move(*FIRST_WINS)


@pytest.mark.parametrize(
    "story",
    [
        share_a_phone,
        lambda table: table.send("new_match"),
        lambda table: table.choose("Play"),
        lambda table: seated(table, "Ada", "Bo"),
        lambda table: (seated(table, "Ada", "Bo").send("new_match"), table.move(*FIRST_WINS)),
        finish_a_match,
    ],
    ids=["shared phone", "buttons", "colours", "welcome", "game over", "match over"],
)
def test_a_phone_without_a_seat_only_watches(table, story):
    table.phones("a", "z")
    story(table)
    assert rights(table, "z").can == rights(table, "z").joins == ()
    for type, fields in MEDDLING:
        assert table.phone_refusal("z", type, **fields)


def test_at_a_table_that_nobody_is_using_a_phone_gets_playing_in_one_tap(table):
    table.send("join", seat=1, name="Gran", shared=True)
    state = table.phone("a", "press", button="ok")
    assert (state.phase, rights(table, "a").owns) == ("playing", (1, 2))
    assert board(state) == [("Player 1", 0), ("Player 2", 0)]


def test_a_seated_phone_leaves_the_other_seat_open_and_its_clock_full(table):
    seated(table, "Ada").phone("a", "new_match", clock={"seconds": 30})
    table.move("b2")
    assert table.advance(27).players[1].open
    state = table.phone("z", "join", seat=2, name="Cat")
    assert (state.clock.left, state.clock.running) == ((30, 30), None)
    assert table.move("a1").clock.running == 1


def test_the_buttons_take_an_open_seat_by_playing_it(table):
    seated(table, "Ada").phone("a", "new_match")
    table.move("b2")
    assert not table.press("right").players[1].open
    assert table.phone_refusal("z", "join", seat=2) == "seat_taken"


def test_when_all_are_gone_the_match_is_kept_but_anyone_may_start_another(family):
    family.move(*FIRST_WINS[:3])
    family.phones("z")
    family.advance(60)
    assert rights(family, "z").can == ("new_match", "stop")
    for type, fields in [("resign", {"seat": 2}), ("tap", {"cell": "c3"}), ("join", {"seat": 2})]:
        assert family.phone_refusal("z", type, **fields)
    state = family.phone("z", "new_match")
    assert ([each.device for each in state.players], family.results) == (["web/z"] * 2, [])


def test_someone_who_was_away_comes_back_to_their_seat_and_their_win(family):
    family.move(*FIRST_WINS[:4])
    family.phones("b")
    assert not family.advance(4).players[0].away
    assert family.advance(1).status == "Ada is away"
    family.advance(61)
    assert family.refusal("move", move="c1") == "not_your_turn"
    assert not family.phones("a", "b").players[0].away
    family.move("c1")
    assert family.results == [("Ada", "Bo")]


def test_the_buttons_are_gone_after_five_idle_minutes_on_their_turn(table):
    table.begin()
    table.advance(299)
    table.send("adjust", by="home_assistant", brightness=50)
    assert table.phone_refusal("z", "new_match") == "not_allowed"
    table.advance(1)
    assert (table.phone("z", "new_match").moves, table.results) == ((), [])


def test_pages_left_open_do_not_hold_the_welcome_for_ever(table):
    seated(table, "Ada", "Bo").advance(899)
    assert table.phone_refusal("z", "join", seat=1) == "seat_taken"
    table.advance(1)
    assert board(table.phone("z", "join", seat=1, name="Cy"))[0] == ("Cy", 0)


def test_a_freed_seat_goes_on_under_the_same_name_on_any_device(family):
    family.move(
        *FIRST_WINS,
    )
    family.press("menu")
    family.choose("Free seats")
    assert family.phone_refusal("z", "join", seat=1, name="Cat") == "not_allowed"
    assert board(family.phone("z", "join", seat=1, name="ada")) == [("ada", 1), ("Bo", 0)]
    family.press("ok")
    family.move(*FIRST_WINS)
    assert family.results == [("Ada", "Bo"), ("Bo", "ada")]


def test_an_unnamed_player_at_the_buttons_moves_to_a_phone_and_gives_a_name(table):
    table.phones("a")
    table.send("new_match")
    table.play(*FIRST_WINS)
    assert table.phone_refusal("a", "join", seat=1) == "seat_taken"
    table.press("menu")
    table.choose("Free seats")
    assert board(table.phone("a", "join", seat=1, name="Ada")) == [("Ada", 1), ("Player 2", 0)]


def test_a_player_can_change_neither_name_nor_seat_to_shed_a_game(family):
    family.move(*FIRST_WINS[:4])
    assert family.phone_refusal("b", "join", seat=2, name="Zed") == "not_allowed"
    assert family.phone_refusal("b", "join", seat=1) == "seat_taken"
    assert family.phone("b", "join", seat=2, color="cyan").players[1].name == "Bo"


def test_a_shared_phone_keeps_both_names_when_it_changes_a_colour(table):
    share_a_phone(table)
    state = table.phone("a", "join", seat=1, color="cyan")
    assert (board(state), rights(table, "a").owns) == ([("Ada", 0), ("Bo", 0)], (1, 2))


@pytest.mark.parametrize("way", ["resign", "leave", "stop"])
def test_until_everyone_has_moved_a_game_is_called_off(family, way):
    assert not family.move("b2").match.counts
    assert (rights(family, "a").on_resign, rights(family, "a").on_stop) == (None, None)
    state = family.phone("a", way)
    assert (state.phase, state.notice.kind, family.finished) == ("welcome", "called_off", [])


@pytest.mark.parametrize(
    ("way", "phase"),
    [
        ("resign", "game_over"),
        ("leave", "match_over"),
        ("stop", "welcome"),
        ("new_match", "playing"),
    ],
)
def test_after_that_a_player_loses_by_resigning_or_walking_out(family, way, phase):
    family.move(*FIRST_WINS[:4])
    assert rights(family, "b").on_stop == "loss"
    assert (family.phone("b", way).phase, family.results) == (phase, [("Ada", "Bo")])
    ended = next(each for each in family.events if each.type == "game_over")
    assert [each.score for each in ended.players] == [1, 0]


def test_walking_out_on_a_computer_or_on_oneself_loses_nothing(table):
    table.add_ai()
    table.begin(players=[{}, COMPUTER])
    table.begin()
    table.send("stop")
    assert table.results == []


def test_the_table_s_controls_stop_other_people_s_match_with_no_result(family):
    family.move(*FIRST_WINS[:4])
    assert (family.send("stop").phase, family.results) == ("welcome", [])


@pytest.mark.parametrize(("moves", "results"), [(1, []), (3, [("Ada", "Bo")])])
def test_an_opponent_who_is_there_may_claim_the_game_of_one_who_has_gone(family, moves, results):
    family.move(*FIRST_WINS[:moves])
    assert family.phone_refusal("a", "resign", seat=2) == "not_allowed"
    family.phones("a")
    family.advance(60)
    assert (rights(family, "a").forfeits, rights(family, "a").on_claim) == (
        2,
        "win" if results else None,
    )
    assert family.refusal("resign", seat=2) == "not_allowed"
    family.phone("a", "resign", seat=2)
    assert family.results == results


def test_a_newcomer_is_not_shown_with_the_last_match_s_score(family):
    family.move(*FIRST_WINS[:4])
    state = family.phone("b", "leave")
    assert (state.status, state.result.text) == ("Ada wins the match", "Bo left")
    state = family.phone("z", "join", seat=2, name="Cat")
    assert (state.phase, board(state)) == ("welcome", [("Ada", 0), ("Cat", 0)])


def test_one_of_two_who_share_a_phone_can_go_home(table):
    share_a_phone(table)
    table.move(*FIRST_WINS[:2])
    table.phone("a", "leave", seat=2)
    assert (table.results, rights(table, "a").owns) == ([("Ada", "Bo")], (1,))


@pytest.mark.parametrize(
    "start",
    [
        {"moves": FIRST_WINS[:2]},
        {"game": "chess", "options": {"fen": "4k3/8/8/8/8/8/R7/R3K2q w - - 0 1"}},
    ],
)
def test_a_game_from_an_opening_or_a_set_position_is_kept_but_not_ranked(table, start):
    assert not table.begin(**start).match.ranked
    table.send("resign")
    assert [match.ranked for match in table.finished] == [False]


def test_resigning_at_chess_against_a_bare_king_is_a_draw(table):
    table.begin(game="chess", options={"fen": "4k3/8/8/8/8/8/8/R3K3 w - - 0 1"})
    assert table.state.rights["*"].on_resign == "draw"
    assert table.send("resign").result.winner is None


def test_one_request_gives_the_next_move_to_a_seat_whatever_the_position(table):
    options = {"fen": "4k3/8/8/8/8/8/8/R3K3 b - - 0 1"}
    state = table.send("new_match", game="chess", options=options, begins=1)
    assert (state.to_move, state.players[0].side) == (1, "Black")


def test_a_take_back_is_asked_for_and_reaches_back_to_the_asker_s_move(family):
    family.move("a1", "b1", "c3", "c2")
    assert rights(family, "a").asks_undo
    state = family.phone("a", "undo")
    assert (len(state.moves), state.offer.waiting, state.status_id) == (4, (2,), "offer")
    for guest in "az":
        assert family.phone_refusal(guest, "answer", accept=True) == "not_allowed"
    state = family.phone("b", "answer", accept=True)
    assert (state.moves, state.offer) == (("a1", "b1"), None)


@pytest.mark.parametrize(
    "decline",
    [
        lambda table: table.phone("b", "answer", accept=False),
        lambda table: table.advance(30),
        lambda table: table.move("c2"),
    ],
    ids=["no", "silence", "a move"],
)
def test_a_declined_offer_is_not_repeated_before_the_asker_s_next_move(family, decline):
    family.move("a1", "b1", "c3")
    family.phone("a", "offer", what="draw")
    assert decline(family).offer is None
    assert family.phone_refusal("a", "undo") == "not_allowed"
    family.move(*["c2", "a3"][len(family.state.moves) - 3 :])
    assert family.phone("a", "offer", what="draw").offer


def test_the_buttons_answer_an_offer_in_a_menu(table):
    seated(table, "Ada").begin()
    assert table.phone("a", "offer", what="draw").menu.title == "Ada: draw?"
    assert table.phone_refusal("a", "pick", choice="Yes") == "illegal_move"
    state = table.press("right", "ok")
    assert (state.result.reason, state.menu, table.results) == (
        "agreed",
        None,
        [{"Ada", "Player 2"}],
    )


def test_a_computer_takes_no_draw_offers_but_allows_a_take_back(table):
    table.add_ai()
    table.begin(players=[{}, COMPUTER])
    assert table.refusal("offer", what="draw") == "not_allowed"
    assert table.send("undo").moves == ()


def test_the_opponent_s_open_menu_does_not_take_a_pick_of_the_same_name():
    class Noisy(Hop):
        def legal_moves(self, position):
            return [(position[0], 3, "sound"), (position[0], 3, "soft")]

    table = seated(PlayedTable([Noisy], game="hop"), "Ada", "Bo")
    table.send("new_match")
    table.phone("b", "press", button="menu")
    for choice in ("a1", "d1", "sound"):
        state = table.phone("a", "pick", choice=choice)
    assert (state.moves, state.sound) == (("a1d1sound",), True)


def test_a_tournament_has_the_table_between_its_games_until_it_is_stopped(table):
    table.announce("cup")
    players = [COMPUTER | {"device": f"cup/{name}"} for name in ("ant", "bee")]
    table.send("new_match", by="cup", players=players, games=1, tournament="spring")
    table.move(*FIRST_WINS)
    assert table.advance(600).phase == "match_over"
    for type, fields in MEDDLING:
        assert table.phone_refusal("z", type, **fields)
    assert table.refusal("press", button="ok") == "not_allowed"
    table.press("menu", by="web")
    assert table.choose("Stop", "Yes", by="web").phase == "welcome"


def test_a_phone_may_take_an_empty_seat_s_colour_and_is_not_asked_again(table):
    state = table.phone("a", "join", seat=1, color="blue")
    assert [each.color for each in state.players] == ["blue", "red"]
    assert table.phone_refusal("b", "join", seat=2, color="blue") == "color_taken"
    assert table.phone("a", "press", button="ok").phase == "playing"


def test_only_its_owner_changes_a_name_through_new_match(family):
    players = [{"name": "Zed"}, {"name": "Bob"}]
    assert board(family.phone("b", "new_match", players=players)) == [("Ada", 0), ("Bob", 0)]


def test_a_tournament_label_gives_no_power_over_a_person(table):
    table.phone("a", "join", seat=1, name="Ada")
    assert table.phone_refusal("a", "new_match", tournament="mine") == "not_allowed"
    table.send("new_match", by="pad", tournament="mine")
    assert table.refusal("resign", by="pad", seat=1) == "not_allowed"


def test_giving_one_s_seat_to_the_computer_moves_one_over(table):
    table.add_ai()
    state = seated(table, "Ada").phone("a", "new_match", players=[COMPUTER, {"kind": "human"}])
    assert [each.device for each in state.players] == ["ai", "web/a"]


def test_a_bot_is_stored_as_itself_whatever_level_was_asked_for(table):
    table.add_bot("one_ahead")
    table.begin(players=[{}, COMPUTER | {"device": "one_ahead", "level": "easy"}])
    table.send("resign")
    assert table.results == [("one_ahead", "Player 1")]


@pytest.mark.parametrize(("one", "two"), [("Sam", "sam"), ("José", "Jose\u0301")])
def test_one_name_in_two_seats_is_told_apart(table, one, two):
    table.send("join", by="a", seat=2, name=one)
    assert board(table.send("join", by="b", seat=1, name=two)) == [(f"{two} (2)", 0), (one, 0)]


@pytest.mark.parametrize("name", ["\u2800", "\u200b", "\u3164 ", "\ufe0f"])
def test_a_name_that_shows_nothing_is_refused(table, name):
    assert table.refusal("join", seat=1, name=name) == "bad_input"


def test_the_buttons_offer_the_names_of_those_who_played_on_phones(table):
    finish_a_match(table)
    table.press("menu")
    table.choose("Free seats")
    state = table.press("ok") and table.choose("Players", "Seat 1", "Player 1", "Seat 1", "Ada")
    assert board(state)[0] == ("Ada", 0)


@pytest.mark.parametrize("again", ["rematch", "right", "wait"])
def test_the_last_match_is_remembered_however_it_began(table, again):
    table.add_ai()
    players = [{"name": "Ada"}, COMPUTER | {"level": "easy"}]
    size, clock = {"width": 5, "height": 4}, {"move_seconds": 30}
    table.begin(game="connect4", options=size, games=1, first=2, players=players, clock=clock)
    table.send("resign")
    table.restart()
    if again == "wait":
        assert table.advance(60).phase == "welcome"
        table.choose("Play", "red")
    else:
        table.press("right") if again == "right" else table.send("rematch")
    state = table.state
    assert (state.game, state.board.width, state.to_move) == ("connect4", 5, 2)
    assert [(each.name, each.level) for each in state.players] == [
        ("Ada", None),
        ("Computer", "easy"),
    ]
    assert (state.match.games, state.clock.left) == (1, (30, 30))


def test_three_have_places_and_take_turns_to_begin(three):
    state = play_out(three)
    points = [each.points for each in state.players]
    assert state.result.places == tuple(1 + sum(other > own for other in points) for own in points)
    assert (three.finished[0].points, three.press("ok").to_move) == (tuple(points), 2)


def test_one_of_three_who_resigns_comes_last_and_a_computer_plays_on(three):
    state = three.phone("a", "resign")
    assert (state.phase, state.players[0].out, state.players[0].device) == ("playing", True, "ai")
    assert three.phone_refusal("a", "move", move=state.legal[0]) == "not_your_turn"
    three.restart()
    assert play_out(three).result.places[0] == 3
    assert three.press("ok").players[0].device == "web/a"


def test_the_last_two_of_three_are_placed_by_who_resigns_next(three):
    three.phone("a", "resign")
    result = three.phone("c", "resign").result
    assert (result.places, result.winner) == ((3, 1, 2), 2)


def test_with_no_computer_online_the_rest_share_a_place(three):
    three.announce("ai", online=False)
    result = three.phone("b", "resign").result
    assert (result.places, result.winner) == ((1, 3, 1), None)


def test_an_offer_among_three_needs_both_others(three):
    three.phone("a", "offer", what="draw")
    assert three.phone("c", "answer", accept=True).offer.waiting == (2,)
    assert three.phone("b", "answer", accept=True).result.places == (1, 1, 1)


def test_a_smaller_game_takes_nobody_s_seat(three):
    three.send("stop")
    assert three.phone_refusal("a", "new_match", game="tictactoe") == "seat_taken"
    three.phone("b", "leave")
    assert board(three.phone("a", "new_match", game="tictactoe")) == [("Ada", 0), ("Cy", 0)]


def test_the_buttons_set_up_four_with_three_computers(table):
    table.add_ai()
    table.add_bot("for_two")
    assert "for_two" not in table.choose("Game", "Dots for 4", "Opponents").menu.items
    state = table.choose("Three computers", "Play", "cyan")
    assert [each.kind for each in state.players] == ["human", *["computer"] * 3]
    assert (
        len({each.color for each in state.players})
        == len({each.name for each in state.players})
        == 4
    )


def test_the_menu_leaves_out_a_game_with_more_seats_than_a_display_can_show(table):
    table.announce("matrix", tables=["main"], largest_board=[8, 8], most_seats=3)
    items = table.choose("Game").menu.items
    assert "Dots for 3" in items and "Dots for 4" not in items


def test_the_colours_are_red_and_blue_until_the_settings_change():
    table = PlayedTable()
    assert [each.color for each in table.state.players] == ["red", "blue"]
    table = PlayedTable(record=table.table.saved, colors=("cyan",))
    assert [each.color for each in table.state.players] == ["cyan", "red"]


def test_choosing_the_computer_asks_for_its_level_and_goes_on_to_play(table):
    table.add_ai()
    assert table.choose("Opponent", "Computer").menu.id == "level"
    state = table.choose("easy")
    assert (state.menu.ids[state.menu.index], state.players[1].level) == ("play", "easy")


def test_the_pieces_keep_their_seats_whoever_of_three_begins(table):
    state = table.send("new_match", game="ludo", options={"players": 3}, first=3)
    assert (state.to_move, state.board.cells[0].seat) == (3, 3)


def test_tables_with_controls_of_their_own_share_what_was_worked_out_about_rights():
    def published(control):
        table = PlayedTable(controls=(control,))
        state = table.send("new_match", players=[{"device": "web/a"}, {"device": "web/b"}])
        return state.rights[control]

    first, worked_out = published("kitchen"), _actor.cache_info().misses
    assert published("attic") == first and "stop" in first.can
    assert _actor.cache_info().misses == worked_out
