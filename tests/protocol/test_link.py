"""The link against a real broker, including what it overrides in paho."""

import pytest

from glowboard.protocol import connection
from glowboard.protocol.broker import BrokerSettings
from glowboard.protocol.connection import Message
from glowboard.protocol.link import Link
from tests.support.machine import wait_for

WILL = Message("glowboard/will", b"gone")


def connected(link):
    wait_for(lambda: link.poll(0.01) is not None and link.connected, "the link")
    return link


@pytest.mark.parametrize("read_bytes", [3, 64 * 1024])
def test_packets_survive_being_split_anywhere(each_stack, monkeypatch, read_bytes):
    monkeypatch.setattr(connection, "_READ_BYTES", read_bytes)
    link = connected(Link(BrokerSettings(url=each_stack.url), "test", ["loop"]))
    # A payload of PUBACK's own bytes must not be taken for one.
    sent, heard = [b"\x40\x02" * size for size in range(1, 30)], []
    with link.batch():
        for payload in sent:
            link.publish("loop", payload)

    def all_are_back():
        for _ in range(100):
            heard.extend(message.payload for message in link.poll(0))
        return len(heard) == len(sent) and link._connection.settled

    wait_for(all_are_back)
    assert heard == sent
    link.close()


def test_nothing_published_offline_is_sent_later_and_a_clean_close_fires_no_will(stack):
    client = stack.client()
    link = Link(BrokerSettings(url=stack.url), "test", will=WILL)
    assert not link.publish("glowboard/said", b"early")
    connected(link).close(Message("glowboard/said", b"goodbye"))
    client.wait_on("said")
    client.publish("said", "later")
    client.wait_on("said", lambda heard: heard == b"later")
    assert [message for _, message in client.messages] == [b"goodbye", b"later"]
