import json

from tests.support.machine import ROOT

FILE = ROOT / "examples" / "hexapawn.py"


def test_the_commands_of_the_manual_work_on_a_file_named_in_the_settings(bare_stack):
    bare_stack.settings(f'game_files = ["{FILE}"]')
    assert "hexapawn passed" in bare_stack.run("games", "--check", "hexapawn").stdout
    assert "Possible games    134\n" in bare_stack.run("games", "--analyse", "hexapawn").stdout
    solution = json.loads(bare_stack.run("solve", "hexapawn", "--json").stdout)
    assert (solution["value"], solution["exact"]) == (-1, True)


def test_the_computer_plays_a_game_from_a_file(stack):
    stack.settings(f'game_files = ["{FILE}"]\n[devices.ai]\npause_seconds = 0\nthink_seconds = 20')
    stack.start_engine()
    stack.start_device("ai")
    player = stack.client()
    player.wait_on("devices/ai", lambda ai: "hexapawn" in ai.get("games", ()))
    state = player.do("new_match", game="hexapawn", players=[{}, {"kind": "computer"}])
    while state["phase"] == "playing":
        player.press("ok", "ok")
        state = player.wait_state(lambda now: now["to_move"] != 2)
    assert state["result"]["winner"] == 2
