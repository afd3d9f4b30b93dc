import re
import sys

from tests.support.machine import PATIENCE_SECONDS, ROOT, wait_for

BOT = ROOT / "examples" / "bot.py"


def run_bot(stack, address):
    bot = stack.spawn(sys.executable, BOT, address, name="bot")
    return bot.wait(PATIENCE_SECONDS), bot.output.strip()


def test_it_finishes_a_match_against_the_computer(each_stack):
    each_stack.settings("[devices.ai]\npause_seconds = 0")
    each_stack.start_device("ai")
    each_stack.start_engine()
    client = each_stack.client()
    wait_for(lambda: client.send("new_match", players=[{}, {"kind": "computer"}])["ok"], "the AI")
    status, output = run_bot(each_stack, each_stack.url)
    state = client.wait_state(lambda state: state["phase"] == "match_over")
    assert (status, output) == (0, state["status"])
    assert [player["device"] for player in state["players"]] == ["bot", "ai"]


def test_with_no_ai_online_it_plays_itself(stack):
    stack.start_engine()
    assert run_bot(stack, f"127.0.0.1:{stack.port}")[0] == 0
    assert stack.client().wait_state()["phase"] == "match_over"


def test_it_says_so_when_no_engine_answers(stack):
    status, output = run_bot(stack, stack.url)
    assert (status, output) == (1, "No engine answers at 127.0.0.1: nothing for 5 seconds")


def test_it_says_so_when_there_is_no_broker(bare_stack):
    status, output = run_bot(bare_stack, bare_stack.url)
    assert status == 1
    assert "Connection refused" in output


def test_the_guide_quotes_the_bot_as_it_is():
    guide = (ROOT / "docs" / "mqtt-bot.md").read_text()
    quotes = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    lines = [line.strip() for quote in quotes for line in quote.splitlines()]
    assert len(lines) > 10
    assert set(lines) <= {line.strip() for line in BOT.read_text().splitlines()}
