import contextlib
import re
import signal
import socket

import psutil
import pytest

from glowboard.cli.main import COMMANDS, main
from tests.support.games import FIRST_WINS
from tests.support.machine import ROOT, free_port, wait_for
from tests.support.terminal import DOWN, ENTER, RIGHT, Terminal

ONLY_LCD = "[devices.lcd]\n"


def play(stack, *flags):
    process = stack.start("play", "--mqtt-port", stack.port, *flags)
    process.wait_output("Glowboard is ready")
    return process


def children(process):
    return {" ".join(each.cmdline()[5:7]): each for each in psutil.Process(process.pid).children()}


def are_gone(processes):
    def is_alive(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE
        return False

    return not any(map(is_alive, processes))


def test_with_no_settings_and_no_terminal_it_runs_a_whole_headless_table(bare_stack):
    process = play(bare_stack, "--web-port", free_port())
    devices = {f"device {name}" for name in ("neopixel_grid", "lcd", "web", "ai")}
    assert set(children(process)) == {"broker", "engine", *devices}
    client = bare_stack.client()
    client.press("ok", "ok", "ok")
    client.play(*FIRST_WINS)
    client.wait_mirror("lcd", lambda mirror: "Player 1 wins" in mirror["lines"][1])
    assert process.stop() == 0
    assert "Traceback" not in process.output


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_it_leaves_no_process_behind(bare_stack, how):
    bare_stack.settings(ONLY_LCD)
    process = play(bare_stack)
    started = children(process).values()
    assert len(started) == 3
    process.stop(how)
    wait_for(lambda: are_gone(started), "the children to end")


def test_it_restarts_each_child_that_dies(bare_stack):
    bare_stack.settings(ONLY_LCD)
    process = play(bare_stack)
    client = bare_stack.client()
    client.do("new_match", moves=["b2"], players=[{}, {"name": "Bo"}])
    for child in children(process).values():
        child.kill()
    wait_for(lambda: process.output.count("serving main") > 1, "the engine to return")
    client = bare_stack.client()
    client.wait_mirror("lcd", lambda mirror: "Bo" in mirror["lines"][1])
    assert client.wait_state()["moves"] == ["b2"]
    assert "lcd stopped (Killed): restarting it" in process.output


def test_a_child_that_can_never_start_is_reported_once_and_the_rest_go_on(bare_stack):
    bare_stack.settings(f'{ONLY_LCD}[devices.buttons]\nright = "D6"\nok = "D13"')
    process = play(bare_stack)
    assert bare_stack.client().press("ok")["phase"] == "setup"
    process.stop()
    (report,) = [line for line in process.output.splitlines() if "buttons" in line]
    assert re.match(r"buttons cannot start: .*Raspberry Pi", report)


def test_it_uses_a_given_broker_and_keeps_the_password_off_command_lines(stack):
    stack.settings(ONLY_LCD)
    process = stack.start("play", env={"GLOWBOARD_BROKER": f"ada:s3cret@127.0.0.1:{stack.port}"})
    process.wait_output("Glowboard is ready")
    started = children(process)
    assert set(started) == {"engine", "device lcd"}
    assert "s3cret" not in process.output + str([each.cmdline() for each in started.values()])


@pytest.mark.parametrize(
    "words", [("play", "--mqtt-port"), ("play", "--web-port"), ("broker", "--mqtt-port")]
)
def test_a_port_in_use_is_a_clear_message(bare_stack, words):
    with socket.create_server(("127.0.0.1", bare_stack.port)):
        done = bare_stack.run(*words, bare_stack.port)
    message = f"glowboard: port {bare_stack.port} is in use. Choose another with {words[1]}\n"
    assert (done.returncode, done.stderr) == (2, message)


def test_on_a_desktop_it_opens_the_board_page_unless_told_not_to(bare_stack):
    browser, opened = bare_stack.folder / "browser", bare_stack.folder / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" >> {opened}\n')
    browser.chmod(0o755)
    bare_stack.settings("[devices.web]")
    bare_stack.env.pop("SSH_CONNECTION", None)
    bare_stack.env |= {"DISPLAY": ":no-such-screen", "BROWSER": str(browser)}
    play(bare_stack, "--web-port", free_port(), "--no-browser").stop()
    port = free_port()
    play(bare_stack, "--web-port", port)
    wait_for(lambda: opened.exists() and f":{port}/" in opened.read_text(), "the browser")
    assert opened.read_text() == f"http://127.0.0.1:{port}/board\n"


@pytest.mark.parametrize("quit_key", ["q", "\x03"])
def test_a_first_game_in_the_terminal(bare_stack, quit_key):
    bare_stack.settings(f"{ONLY_LCD}[devices.terminal]\n[devices.neopixel_grid]")
    with Terminal(bare_stack) as terminal:
        mode = terminal.mode
        process = terminal.start("play", "--mqtt-port", bare_stack.port)
        terminal.wait_text("> Play", "Enter ok", f"broker {bare_stack.url}")
        terminal.type(ENTER * 3, ENTER, DOWN, ENTER, ENTER, DOWN, RIGHT, ENTER, ENTER)
        terminal.wait_text("Player 1 wins", "1-0")

        def shows_a_red_mark():
            cells = (cell for row in terminal.screen.buffer.values() for cell in row.values())
            return terminal.text and any(
                re.fullmatch("[c-f].[0-3].[0-3].", each.bg) for each in cells
            )

        wait_for(shows_a_red_mark, "a red mark in true colour")
        started = children(process).values()
        terminal.type(quit_key)
        assert process.wait() == 0
        assert are_gone(started)
        assert terminal.mode == mode
        wait_for(lambda: terminal.written.endswith(b"\x1b[?25h"), "the cursor to return")
        assert terminal.written.count(b"?1049h") == terminal.written.count(b"?1049l") == 1


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit) as stopped:
        main([command, "--help"])
    assert stopped.value.code == 0
    assert capsys.readouterr().out.startswith(f"usage: glowboard {command}")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["device", "lcb"], "Did you mean 'lcd'"),
        (["device", "buttons"], "needs a [devices.buttons] section"),
        (["device", "terminal"], "needs a terminal"),
        (["device", "lcd", "--table", "a", "--table", "b"], "serves one table"),
        (["engine", "--table", "a/b"], "letters, digits"),
        (["engine", "--broker", "http://pi"], "mqtt://"),
        (["play", "--mqtt-port", "99999"], "1 to 65535"),
    ],
)
def test_a_mistake_exits_2_with_one_line(bare_stack, words, message):
    done = bare_stack.run(*words)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert message in done.stderr


def test_a_game_s_file_is_played_at_once_and_follows_its_saves(bare_stack):
    mine, size = bare_stack.folder / "mine.py", bare_stack.folder / "size.py"
    chomp = (ROOT / "examples/chomp.py").read_text().replace('"Chomp", 5', '"Chomp", WIDTH')
    mine.write_text(chomp.replace("from glowboard", "from size import WIDTH\nfrom glowboard"))
    size.write_text("WIDTH = 5")
    process = play(bare_stack, mine, "--web-port", free_port())
    client = bare_stack.client()
    assert client.wait_state()["game"] == "chomp"
    bare_stack.start("bot", ROOT / "examples/bots/lucky.py", "--game", mine)
    client.wait_on("devices/bot-lucky", lambda bot: bot.get("games") == ["chomp"])
    size.write_text("WIDTH = ")
    process.wait_output("Not reloaded: mine.py failed to load")
    size.write_text("WIDTH = 7")
    client.wait_state(lambda state: state["board"]["width"] == 7)
    assert process.stop() == 0
    assert not list(bare_stack.data.glob("*.sqlite3"))
