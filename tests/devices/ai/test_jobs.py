import pytest

from glowboard.devices.ai.jobs import RESEND_SECONDS, Job, question_for
from glowboard.protocol.inputs import Move, Suggest


def question(table, device="ai", games=("tictactoe",)):
    return question_for(table.state, device, games)


@pytest.fixture
def table(table):
    table.add_ai()
    table.send("new_match", players=[{}, {"kind": "computer", "level": "hard"}])
    return table


def test_a_move_is_wanted_only_on_its_own_turn(table):
    assert question(table) is None
    table.play("b2")
    assert (question(table).moves, question(table).level) == (("b2",), "hard")
    assert question(table, device="another-ai") is None


def test_a_hint_is_at_the_best_level_and_only_for_a_game_that_it_knows(table):
    table.send("hint")
    assert (question(table).is_hint, question(table).level) == (True, "best")
    assert question(table, games=()) is None


def test_opening_the_menu_leaves_the_question_alone(table):
    table.play("b2")
    before = question(table)
    table.press("menu")
    assert question(table) == before


def test_a_move_waits_for_the_pause_and_is_sent_again_with_its_turn(table):
    turn = table.play("b2").turn
    job = Job(question(table), asked_at=0, send_at=0.6)
    assert job.due(0.7) is None
    job.move = "a1"
    sent = [job.due(now) for now in (0.5, 1, 1.1, 1 + RESEND_SECONDS)]
    assert sent == [None, Move("a1", turn=turn), None, Move("a1", turn=turn)]


def test_a_hint_is_a_suggestion(table):
    turn = table.send("hint").turn
    assert Job(question(table), 0, 0, move="b2").due(0) == Suggest("b2", turn=turn)
