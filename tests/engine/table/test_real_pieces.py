"""Reading moves from the cells that are occupied, and putting real pieces right."""

import runpy
from contextlib import suppress
from random import Random

import chess.pgn
import pytest
from msgspec.structs import replace

from glowboard.engine.table.timers import next_due
from glowboard.protocol.errors import Refusal
from tests.support.hands import Hand
from tests.support.machine import ROOT, data_file
from tests.support.table import PlayedTable

HEXAPAWN = runpy.run_path(str(ROOT / "examples/hexapawn.py"))["Hexapawn"]
CASTLES = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"


def board_for(game="chess", fen=None, table=None, **fields):
    table = table or PlayedTable([HEXAPAWN])
    table.send("new_match", game=game, **({"options": {"fen": fen}} if fen else {}), **fields)
    hand = Hand(table)
    hand.set_up()
    return table, hand


def marked(state):
    kinds = {}
    for each in state.highlights:
        if each.kind in ("clear", "fill", "swap", "reach"):
            kinds[each.kind] = f"{kinds.get(each.kind, '')} {each.cell}".strip()
    return kinds


def fumble(table, hand, rng, move):
    """Returns whether the table had to ask."""
    before = table.table
    picks, moves = before.position.legal[move], (*before.match.moves, move)
    if picks == ("pass",):
        assert table.press("ok").moves == moves
        return False
    state = hand.fumble(rng, picks, table.context.picture(replace(before.match, moves=moves)).board)
    if asked := state.status_id == "which_move":
        state = table.choose(*picks[len(state.picked) :])
    assert state.moves == moves and not marked(state)
    return asked


@pytest.mark.parametrize("quarter", range(4))
def test_no_move_of_a_hundred_real_games_is_misread_and_only_promotions_ask(quarter):
    with data_file("chess_games.pgn").open() as file:
        games = list(iter(lambda: chess.pgn.read_game(file), None))
    assert len(games) == 100
    rng, table = Random(quarter), PlayedTable()
    for game in games[quarter::4]:
        _, hand = board_for(table=table)
        for move in game.mainline_moves():
            if table.table.match.phase == "playing":  # Here a third repetition ends a game.
                assert fumble(table, hand, rng, move.uci()) == bool(move.promotion)


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("draughts", {}),
        ("hexapawn", {"size": 5}),
        ("reversi", {}),
        ("connect4", {}),
        ("tictactoe", {}),
    ],
)
def test_no_move_of_a_seeded_game_is_misread(game, options):
    for seed in range(4):
        rng, (table, hand) = Random(seed), board_for(game, options=options)
        while table.state.phase == "playing":
            fumble(table, hand, rng, rng.choice(table.state.legal))


def test_a_move_counts_once_it_has_settled_and_can_be_corrected_until_then():
    table, hand = board_for()
    assert marked(hand.do("-e2")) == {"reach": "e3 e4"}
    assert hand.do("+e3", pause=0.7).moves == ()
    assert hand.do("-e3 +e4", pause=0.7).moves == ()
    hand.report()  # The same list again does not start the wait again.
    assert table.advance(0.2).moves == ("e2e4",)
    assert [each.move for each in table.events if each.move] == ["e2e4"]


def test_a_piece_in_the_air_is_no_capture_though_its_prey_was_touched_before():
    table, hand = board_for(moves=["e2e4", "d7d5"])
    hand.do("-d5 +d5 -e4", pause=10)
    assert len(table.state.moves) == 2 and marked(table.state) == {"reach": "d5 e5"}
    assert hand.play("-d5 +d5").moves[-1] == "e4d5"


def test_castling_may_begin_with_the_rook_and_a_rook_s_move_only_takes_longer():
    table, hand = board_for(fen=CASTLES)
    assert hand.do("-h1 +f1", pause=2).moves == ()
    assert hand.play("-e1 +g1").moves == ("e1g1",)
    assert marked(hand.play("-e8 +c8")) == {"clear": "a8", "fill": "d8"}
    hand.play("-c8 +e8 -a8 +d8")
    assert table.advance(3).moves == ("e1g1", "a8d8")


def test_en_passant_waits_for_the_pawn_to_be_taken_off():
    _, hand = board_for(moves=["e2e4", "a7a6", "e4e5", "d7d5"])
    assert marked(hand.play("-e5 +d6")) == {"clear": "d5"}
    assert hand.play("-d5").moves[-1] == "e5d6"


def test_a_promotion_asks_and_stops_asking_if_the_pawn_goes_back():
    table, hand = board_for(fen="8/P6k/8/8/8/8/8/K7 w - - 0 1")
    state = hand.play("-a7 +a8")
    assert (state.picked, state.cursor, state.status_id) == (("a7", "a8"), "queen", "which_move")
    assert hand.play("-a8 +a7").picked == ()
    hand.play("-a7 +a8")
    assert table.press("right", "ok").moves == ("a7a8r",) and not marked(table.state)


def test_an_answer_that_does_not_wait_for_the_move_before_it_is_read_too():
    table, hand = board_for()
    hand.play("-e2 +e4 -e7 +e5")
    assert table.advance(0).moves == ("e2e4", "e7e5")


def test_a_piece_that_closes_two_switches_is_not_two_moves():
    table, hand = board_for("tictactoe")
    assert hand.play("+a1 +b1").moves == () and marked(table.state) == {"clear": "a1 b1"}
    assert hand.play("-a1").moves == ("b1",)


def test_an_illegal_move_is_shown_and_may_be_corrected():
    _, hand = board_for()
    state = hand.play("-e2 +e5")
    assert state.status_id == "fix_board"
    assert [each.text for each in state.highlights] == ["Clear e5", "Fill e2"]
    assert hand.play("-d2 +d4").moves == ()
    hand.play("-d4 +d2 -e5 +e2 -g1 +g3")
    assert hand.play("-g3 +f3").moves == ("g1f3",)


def test_after_a_piece_is_knocked_over_no_move_is_read_until_the_board_agrees():
    _, hand = board_for()
    assert marked(hand.play("-a7")) == {"fill": "a7"}
    state = hand.play("-e2 +e4 +a7")
    assert state.moves == () and marked(state) == {"clear": "e4", "fill": "e2"}
    assert hand.play("-e4 +e2 -e2 +e4").moves == ("e2e4",)


def test_set_up_an_undo_and_a_restart_each_show_what_to_put_right():
    table = PlayedTable(game="chess")
    hand = Hand(table)
    assert not marked(hand.report())
    assert table.send("new_match").highlights[0].text == "Fill 32 cells"
    hand.set_up()
    hand.play("-e2 +e4")
    assert marked(table.send("undo")) == {"clear": "e4", "fill": "e2"}
    assert table.advance(5).moves == () and table.restart().sensed is None
    assert marked(hand.report()) == {"clear": "e4", "fill": "e2"}
    assert table.advance(5).moves == ()


def against_a_bot(**fields):
    table = PlayedTable()
    table.add_bot("bot")
    players = [{}, {"kind": "computer", "device": "bot"}]
    table, hand = board_for(table=table, players=players, **fields)
    hand.play("-e2 +e4")
    return table, hand


def test_the_clock_stands_while_a_person_makes_the_computer_s_capture():
    table, hand = against_a_bot(clock={"seconds": 60, "increment": 2})
    table.move("d7d5")
    assert table.advance(20).clock.running is None
    assert hand.do("-d7 +d5", pause=0).clock.running == 1
    hand.do("-a2", pause=5)
    hand.play("+a3")
    left = table.state.clock.left[0]
    assert left == 60 - 5 + 2  # The time to settle is nobody's.
    assert marked(table.move("d5e4")) == {"clear": "d5", "swap": "e4"}
    assert marked(hand.do("-e4 -d5", pause=9)) == {"fill": "e4"}
    state = hand.do("+e4", pause=0)
    assert (state.clock.running, state.clock.left[0], marked(state)) == (1, left, {})
    assert hand.play("-a1 -h8").clock.running == 1  # Knocking pieces over buys no time.


def test_a_move_that_stands_on_the_board_beats_the_flag():
    table, hand = against_a_bot(clock={"seconds": 10})
    table.move("d7d5")
    hand.do("-d7 +d5 -a2", pause=0)
    table.advance(9.9)
    assert hand.do("+a3", pause=0.2).moves[-1] == "a2a3" and table.state.result is None


def test_the_board_cannot_move_for_the_computer():
    _, hand = against_a_bot()
    state = hand.play("-e7 +e5")
    assert state.moves == ("e2e4",) and marked(state) == {"clear": "e5", "fill": "e7"}


def test_a_board_that_goes_away_holds_up_nothing():
    table, hand = against_a_bot(clock={"seconds": 60})
    table.announce("sensors", tables=["main"])
    table.move("d7d5")
    state = table.announce("sensors", online=False)
    assert (state.sensed, state.clock.running, marked(state)) == (None, 1, {})
    table.announce("sensors", tables=["main"])
    assert hand.report().clock.running is None
    assert table.send("sense", "sensors", occupied=None).clock.running == 1


@pytest.mark.parametrize(
    ("game", "fields", "words"),
    [
        ("chess", {"occupied": ["a1", "z9"]}, "there is no cell 'z9': Chess is played on 8×8"),
        ("tictactoe", {"occupied": ["h8"]}, "no cell 'h8': Tic-tac-toe is played on 3×3"),
        ("chess", {"occupied": [], "size": [3, 3]}, "Chess is played on 8×8, not on 3×3"),
        ("chess", {"occupied": [], "guest": "ann"}, "only a device at the table"),
        ("kalah", {"occupied": []}, "Kalah cannot be played with real pieces"),
    ],
)
def test_a_list_that_cannot_be_right_is_refused_with_the_reason(game, fields, words):
    with pytest.raises(Refusal, match=words):
        PlayedTable(game=game).send("sense", "sensors", **fields)


def test_the_menu_offers_the_games_that_fit_the_board_and_can_be_sensed():
    table = PlayedTable([HEXAPAWN])
    table.announce("sensors", tables=["main"], senses=[8, 8])
    games = {each.partition(":")[0] for each in table.choose("game").menu.ids}
    wanted = {"chess", "draughts", "reversi", "tictactoe", "connect4", "hexapawn"}
    assert games == wanted


@pytest.mark.parametrize("game", ["chess", "draughts", "reversi", "tictactoe"])
def test_no_mix_of_hands_and_buttons_leaves_the_table_stuck_or_busy(game):
    rng, (table, hand) = Random(game), board_for(game, clock={"seconds": 30})
    for _ in range(400):
        state = table.state
        near = [each for path in table.table.position.legal.values() for each in path]
        cell = rng.choice([each for each in near if each[-1].isdigit()] or ["a1"])
        with suppress(Refusal):
            match rng.choice("hhhhhhwwsbbum"):
                case "h":
                    hand.do(f"{'-' if cell in hand.occupied else '+'}{cell}")
                case "w":
                    table.advance(rng.choice((0.5, 4)))
                case "s":
                    hand.set_up()
                case "b":
                    table.press(rng.choice(("ok", "right", "menu")))
                case "u":
                    table.send("undo")
                case "m":
                    table.send("move", move=rng.choice(state.legal or ["none"]))
        if table.state.game != game or table.state.phase != "playing":
            table.send("new_match", game=game, clock={"seconds": 30})
        for _ in range(3):
            table.advance(0)
        assert next_due(table.table, table.context) > table.now
        assert (table.table.stopped_at is None) != table.table.sensed.holds_clock
