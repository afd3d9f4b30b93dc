"""A second engine or device stops with a message, and the first goes on."""

import pytest


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--id", "second"], "another engine is using the data folder"),
        (["--data", "elsewhere"], "an engine called 'engine' is already running"),
        (["--data", "elsewhere", "--id", "second"], "'engine' already serves table 'main'"),
    ],
)
def test_a_second_engine_gives_way(each_stack, flags, words):
    first = each_stack.start_engine()
    client = each_stack.client()
    client.do("new_match", moves=["b2"])
    second = each_stack.run("engine", *flags)
    assert (second.returncode, words in second.stderr) == (2, True), second.stderr
    client.wait_state(lambda state: (state["engine"], state["moves"]) == ("engine", ["b2"]))
    assert client.play("a1")["moves"] == ["b2", "a1"]
    newcomer = each_stack.client("newcomer")
    assert newcomer.wait_state()["moves"] == ["b2", "a1"]
    assert newcomer.wait_on("engines/engine")["online"]
    assert first.poll() is None


def test_a_second_device_gives_way(each_stack):
    first = each_stack.start_device("lcd")
    client = each_stack.client()
    instance = client.wait_online("lcd")["instance"]
    second = each_stack.run("device", "lcd")
    assert (second.returncode, "'lcd' is already running" in second.stderr) == (2, True)
    client.wait_on("devices/lcd", lambda heard: heard["online"] and heard["instance"] == instance)
    assert first.poll() is None


def test_engines_with_different_tables_share_a_broker(stack):
    stack.start_engine()
    stack.start_engine("--data", "elsewhere", "--id", "second", "--table", "den")
    assert stack.client(table="den").do("sync")["engine"] == "second"
    assert stack.client().do("sync")["engine"] == "engine"
