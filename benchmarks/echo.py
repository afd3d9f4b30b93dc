"""The yardstick: a bare paho client that answers each input with a state-sized payload.

Usage: echo.py PORT PREFIX BYTES [DATABASE]. With a database it first commits one row.
"""

import socket
import sqlite3
import sys
from typing import Any

import paho.mqtt.client as paho
from paho.mqtt.enums import CallbackAPIVersion


def main(port: str, prefix: str, size: str, database: str = "") -> None:
    answer = b"x" * int(size)
    store = sqlite3.connect(database, isolation_level=None) if database else None
    if store:
        store.execute("PRAGMA journal_mode = WAL")
        store.execute("PRAGMA synchronous = FULL")
        store.execute("CREATE TABLE inputs (payload BLOB)")

    def echo(client: paho.Client, _data: Any, message: paho.MQTTMessage) -> None:
        if store:
            store.execute("INSERT INTO inputs VALUES (?)", [message.payload])
        client.publish(message.topic.rsplit("/", 2)[0] + "/state", answer, qos=1, retain=True)

    client = paho.Client(CallbackAPIVersion.VERSION2)
    client.on_socket_open = lambda _client, _data, stream: stream.setsockopt(
        socket.IPPROTO_TCP, socket.TCP_NODELAY, 1
    )
    client.on_subscribe = lambda *_: print("ready", flush=True)
    client.on_message = echo
    client.connect("127.0.0.1", int(port))
    client.subscribe(f"{prefix}/tables/+/input/+", qos=1)
    client.loop_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
