from types import SimpleNamespace

import pytest

from glowboard.devices import View
from glowboard.devices.terminal import key_queue
from glowboard.protocol.broker import ANSWER_SECONDS, STALL_SECONDS
from glowboard.protocol.connection import Message
from glowboard.protocol.messages import Reply, encode
from glowboard.protocol.topics import Topics


@pytest.mark.parametrize(
    ("seconds", "buttons"),
    [(STALL_SECONDS + 0.5, ["right", "left"]), (ANSWER_SECONDS + 0.5, ["right"])],
)
def test_keys_outlast_a_stall_but_not_an_outage(table, monkeypatch, seconds, buttons):
    clock, sent, listeners = SimpleNamespace(monotonic=lambda: 0), [], []
    monkeypatch.setattr(key_queue, "time", clock)
    session = SimpleNamespace(
        id="terminal",
        table="main",
        topics=Topics("glowboard"),
        listen=lambda _topic, callback: listeners.append(callback),
        view=lambda: View(table.state, None),
        send=lambda message: sent.append(message) or True,
    )
    keys = key_queue.KeyQueue(session)
    keys.add("right")
    keys.add("left")
    clock.monotonic = lambda: seconds
    listeners[0](Message("", encode(Reply(sent[0].id, True))))
    assert [each.button for each in sent] == buttons
