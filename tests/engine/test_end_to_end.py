"""Real processes on both brokers, driven by plain paho."""

from tests.support.games import FIRST_WINS


def test_two_people_play_a_match_and_it_is_counted(each_stack):
    each_stack.start_engine()
    client = each_stack.client()
    assert client.wait_state()["phase"] == "welcome"
    client.press("ok", "ok", "ok")
    for _ in range(2):
        assert client.play(*FIRST_WINS)["phase"] == "game_over"
        client.press("ok")
    state = client.play(*FIRST_WINS)
    assert (state["phase"], state["match"]["winner"]) == ("match_over", 1)
    assert client.send("stats")["stats"] == [
        {"name": "Player 1", "game": "tictactoe", "wins": 2, "draws": 0, "losses": 1},
        {"name": "Player 2", "game": "tictactoe", "wins": 1, "draws": 0, "losses": 2},
    ]
