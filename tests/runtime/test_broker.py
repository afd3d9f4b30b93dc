"""Each fault of amqtt that the embedded broker mends, shown with bare sockets."""

import socket
import struct

import psutil
import pytest

from tests.support.machine import PATIENCE_SECONDS

DISCONNECT, PING = b"\xe0\x00", b"\xc0\x00"


@pytest.fixture
def embedded(bare_stack):
    bare_stack.kind = "embedded"
    bare_stack.start_broker()
    return bare_stack


def field(text):
    return struct.pack("!H", len(text)) + text.encode()


def packet(kind, body):
    return bytes([kind, len(body)]) + body


def connect(stack, client_id, keepalive=60, login=""):
    """A connection whose will is `gone`, retained on glowboard/<client id>."""
    flags = 0x2E | (0xC0 if login else 0)
    body = field("MQTT") + struct.pack("!BBH", 4, flags, keepalive) + field(client_id)
    body += field(f"glowboard/{client_id}") + field("gone") + (field(login) * 2 if login else b"")
    stream = socket.create_connection(("127.0.0.1", stack.port), PATIENCE_SECONDS)
    stream.sendall(packet(0x10, body))
    assert stream.recv(4) == b"\x20\x02\x00\x00"
    return stream


def publication(topic, text):
    return packet(0x31, field(f"glowboard/{topic}") + text.encode())


def test_a_silent_client_is_dropped_and_its_will_fires(embedded):
    client = embedded.client()
    with connect(embedded, "sleeper", keepalive=1):
        assert client.wait_on("sleeper") == b"gone"


def test_a_client_gets_no_retained_message_that_it_did_not_ask_for(embedded):
    client = embedded.client()
    client.publish("private", "hello", retain=True)
    client.wait_on("private")
    with connect(embedded, "stranger") as stream:
        for _ in range(3):
            stream.sendall(PING)
            assert stream.recv(100) == b"\xd0\x00"


@pytest.mark.parametrize("login", ["", "anyone"])
def test_a_takeover_closes_the_old_connection_and_fires_its_will_first(embedded, login):
    client = embedded.client()
    with connect(embedded, "twin") as old, connect(embedded, "twin", login=login) as new:
        new.sendall(publication("twin", "here"))
        assert old.recv(100) == b""
        client.wait_on("twin", lambda heard: heard == b"here")
        assert client.heard("twin") == [b"gone", b"here"]
        assert embedded.client().wait_on("twin") == b"here"


def test_publishing_and_leaving_at_once_loses_nothing_and_fires_no_will(embedded):
    client = embedded.client()
    for number in range(30):
        with connect(embedded, "hasty") as stream:
            stream.sendall(
                publication("said", f"a{number}") + publication("said", "b") + DISCONNECT
            )
    with connect(embedded, "hasty") as stream:
        stream.sendall(publication("end", "end"))
        client.wait_on("end")
        assert client.heard("said") == [each for n in range(30) for each in (b"a%d" % n, b"b")]
        assert client.heard("hasty") == []


def test_a_client_that_stops_reading_is_dropped(embedded):
    client = embedded.client(filters=["glowboard/frozen"])
    with connect(embedded, "frozen", keepalive=600) as stream:
        stream.sendall(packet(0x82, b"\x00\x01" + field("glowboard/bulk") + b"\x00"))
        assert stream.recv(5)[0] == 0x90
        for _ in range(30):
            client.publish("bulk", b"x" * 1_000_000)
        assert client.wait_on("frozen") == b"gone"


def test_it_listens_on_loopback_only(embedded):
    sockets = psutil.Process(embedded.broker.pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]


def test_a_retained_message_that_nobody_hears_yet_is_kept(embedded):
    deaf = embedded.client(filters=["glowboard/other"])
    deaf.publish("unheard", "kept", retain=True)
    deaf.publish("other", "done")
    deaf.wait_on("other")
    assert embedded.client().wait_on("unheard") == b"kept"
