from glowboard.protocol.state import LEVELS

BACK_RANK_MATE = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"


def start(stack, chess_settings, seconds=0.05):
    quick = f"[devices.ai]\npause_seconds = 0\nthink_seconds = {seconds}\n"
    stack.settings(f"{quick}[devices.ai.games.chess]\n{chess_settings}")
    stack.start_engine()
    ai, player = stack.start_device("ai"), stack.client()
    player.wait_on("devices/ai", lambda heard: heard.get("tables"))
    return ai, player


def test_every_level_answers_in_chess_and_connect_four(stack):
    ai, player = start(stack, "uci = false")
    for game, opening in (("chess", "e2e4"), ("connect4", "4")):
        for level in LEVELS:
            computer = {"kind": "computer", "level": level}
            player.do("new_match", game=game, moves=[opening], players=[{}, computer])
            player.wait_state(lambda state: len(state["moves"]) == 2)
    assert "failed" not in ai.output


def test_a_chess_engine_that_crashes_is_reported_and_the_hint_still_comes(stack):
    ai, player = start(stack, 'uci = "false"', seconds=20)
    player.do("new_match", game="chess", options={"fen": BACK_RANK_MATE})
    player.do("hint")
    assert player.wait_state(lambda state: state["hint"])["hint"] == "Ra8#"
    ai.wait_output("so the built-in one moves")
    assert ai.stop() == 0
