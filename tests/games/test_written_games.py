"""Games as people publish them, and the words for a pick that cannot be made."""

import time
from random import Random

import pytest

from glowboard.games import FinishedGame, Outcome
from glowboard.games.notation import replay
from glowboard.host.referee import read_game
from glowboard.protocol.errors import Refusal
from tests.support.ai import level_player, search_with
from tests.support.games import nodes_budget
from tests.support.reference import LIBRARY

FEN = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"
OPEN = "e2e4 e7e5 g1f3"
PASSING = "f5 f6 d3 g5 h5 h4 f7 h6"


def read(game, text):
    return " ".join(read_game(LIBRARY.spec(game, {}), "test", (text,)).moves)


@pytest.mark.parametrize(
    ("game", "text", "moves"),
    [
        ("draughts", "1. 11-15 23-19", "c3d4 d6c5"),
        ("draughts", '[FEN "B:W21-32:B1-12"] 1. 11-15', "c3d4"),
        ("draughts", "[Event “A”] 1. 11–15 23–19", "c3d4 d6c5"),
        (
            "draughts",
            '\ufeff[Event "A (b)"]\r\n1.11-15! {so (so} 23-19 (22-18 (24-20)) *',
            "c3d4 d6c5",
        ),
        ("draughts", "g3h4 b6c5 f2g3 c5d4 c3e5 F6XF2", "g3h4 b6c5 f2g3 c5d4 c3e5 f6d4f2"),
        ("reversi", "F5d6c3d3c4", "f5 d6 c3 d3 c4"),
        ("reversi", f"{PASSING} c5", f"{PASSING} pass c5"),
        ("reversi", f"{PASSING} PA c5".replace(" ", ""), f"{PASSING} pass c5"),
        ("chess", "1. e4 e5 (1... c5 2. Nf3) 2. Nf3", OPEN),
        ("chess", "1. e4 e5 2. Qh5?! ∓ Nc6", "e2e4 e7e5 d1h5 b8c6"),
        ("chess", '[White "Ada"]\r\n\r\n1. E4 ; a note\r\ne5 {Be4; then} 2. nf3 1-0', OPEN),
        ("chess", "1. e4 a6 2. e5 d5 3. exd6 e.p. cxd6", "e2e4 a7a6 e4e5 d7d5 e5d6 c7d6"),
    ],
)
def test_it_is_read(game, text, moves):
    assert read(game, text) == moves


@pytest.mark.parametrize(
    ("game", "text", "words"),
    [
        ("draughts", "1. 11-15 23-19 2. 15-11", "move 3: '15-11' is not a legal move"),
        ("draughts", '[FEN "B:W18,24:B11,16"] 1. 11-15 *', "only from the usual position"),
        ("draughts", '[Event "A"] 1. 11-15 1-0\n\n' * 2, "more than one game"),
        ("chess", '[Event "A"] 1. e4 e5 *\n\n[Event "B"] 1. d4 *', "more than one game"),
        ("chess", "1. e4 e5 2. Ke3 *", "^2. Ke3 is not a legal move$"),
        ("chess", "1. e4 e5 (1... Ke7) *", r"^1\.\.\. Ke7, in a variation, is not"),
        ("chess", "1. d4 d5 2. Nf3 e6 3. Nd2 *", "3. Nd2 could be more than one move"),
        ("tictactoe", "b2 B2", "move 2: b2 is taken"),
    ],
)
def test_what_cannot_be_read_names_the_move_and_the_cause(game, text, words):
    with pytest.raises(Refusal, match=words):
        read(game, text)


def test_a_new_match_takes_a_whole_pgn_with_its_position(table):
    state = table.send("new_match", game="chess", begins=2, moves=f'[FEN "{FEN}"]\n\n1. e4 Kd7 *')
    assert (state.options["fen"], state.moves) == (FEN, ("e2e4", "e8d7"))


def test_an_exported_game_of_draughts_reads_back():
    game, rng, moves = LIBRARY.create("draughts", {}), Random(1), []
    while not isinstance(outcome := game.outcome(position := replay(game, moves)), Outcome):
        moves.append(game.move_text(rng.choice(game.legal_moves(position))))
    names = ("Ada [x]", 'Bo "B"')
    finished = FinishedGame(
        "main", "2026-01-02T03:04:05Z", "draughts", {}, names, tuple(moves), outcome.winner, ""
    )
    assert read("draughts", game.export(finished)) == " ".join(moves)


@pytest.mark.parametrize("game", ["chess", "draughts"])
@pytest.mark.parametrize(
    ("moment", "date"), [("2026-01-02T03:04:05+00:00", "2026.01.01"), ("damaged", "????.??.??")]
)
def test_an_export_has_the_local_date(game, moment, date, request):
    finished = FinishedGame("main", moment, game, {}, ("Ada", "Bo"), (), None, "agreed")
    request.addfinalizer(time.tzset)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "MST7")
        time.tzset()
        assert f'[Date "{date}"]' in LIBRARY.create(game, {}).export(finished)


def test_a_flag_is_a_draw_if_the_only_move_takes_the_last_piece():
    game = LIBRARY.create("chess", {"fen": "7K/6q1/8/8/8/8/8/k7 w - - 0 1"})
    assert game.is_draw_on_time(game.start(), 0)


JUMP = "g3h4 b6c5 f2g3 c5d4 c3e5"


@pytest.mark.parametrize(
    ("game", "moves", "taps", "words"),
    [
        ("draughts", "", "c3 c4", "move one square diagonally"),
        ("draughts", "c3d4 h6g5", "d4 c3", "only a king moves back"),
        ("draughts", JUMP, "h6", "you must capture"),
        ("draughts", JUMP, "f6 d4 c3", "keep jumping"),
        ("chess", "", "g1 g3", "that knight cannot go to g3"),
        ("chess", "e4 e5 Qh5", "f7", "your king would be in check"),
        ("kalah", "", "d3", "choose a pit in your own row"),
        ("dots", "", "a1", "choose a gap between two dots"),
        ("reversi", "", "a1", "a1 traps no piece"),
        ("ultimate", "e5", "a1", "play in the centre board"),
        ("ultimate", "e5", "e5", "e5 is taken"),
    ],
)
def test_a_tap_that_does_nothing_says_why(table, game, moves, taps, words):
    table.send("new_match", game=game, moves=moves)
    *good, bad = taps.split()
    for cell in good:
        table.send("tap", cell=cell)
    with pytest.raises(Refusal, match=words):
        table.send("tap", cell=bad)


def test_a_tap_on_the_end_of_a_double_jump_plays_it(table):
    table.send("new_match", game="draughts", moves=JUMP)
    table.send("tap", cell="f6")
    assert table.send("tap", cell="f2").moves[-1] == "f6d4f2"


def test_hard_blocks_an_open_three():
    game = LIBRARY.create("tictactoe", {"width": 15, "height": 15})
    position = replay(game, ["h8", "j5", "i8", "k6", "j8"])
    hard = level_player("hard", search_with(), lambda rng: nodes_budget(10**6, rng.random()))
    moves = {game.move_text(hard(game, position, Random(seed))) for seed in range(10)}
    assert moves <= {"g8", "k8"}
