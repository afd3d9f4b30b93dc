"""Someone else's program: plain paho and JSON, with none of the product's code."""

import itertools
import json
import socket
import threading

import paho.mqtt.client as paho

from tests.support.machine import PATIENCE_SECONDS


class Client:
    """Hears everything under `glowboard/`, and sends inputs as the device `name`."""

    def __init__(
        self, port, name="tester", table="main", login=None, filters=("glowboard/#",), qos=1
    ):
        self.name, self.table = name, table
        self.messages = []
        self.latest = {}
        self._news = threading.Condition()
        self._ids = itertools.count()
        self._subscribed = False
        self.paho = paho.Client(paho.CallbackAPIVersion.VERSION2)
        self.paho.on_socket_open = lambda _client, _data, stream: stream.setsockopt(
            socket.IPPROTO_TCP, socket.TCP_NODELAY, 1
        )
        self.paho.on_connect = lambda *_: self.paho.subscribe([(each, qos) for each in filters])
        self.paho.on_subscribe = lambda *_: self._note_subscribed(True)
        self.paho.on_disconnect = lambda *_: self._note_subscribed(False)
        self.paho.on_message = self._hear
        self.paho.reconnect_delay_set(0.1, 0.1)
        if login:
            self.paho.username_pw_set(*login)
        self.paho.connect("127.0.0.1", port)
        self.paho.loop_start()
        self.wait_connected()

    def close(self):
        self.paho.disconnect()
        self.paho.loop_stop()

    def wait(self, condition, what="a message"):
        with self._news:
            value = self._news.wait_for(condition, PATIENCE_SECONDS)
        assert value, f"gave up waiting for {what}; the last state was {self.state}"
        return value

    def wait_connected(self):
        self.wait(lambda: self._subscribed, "the broker")

    def wait_on(self, topic, condition=bool):
        """The latest message on `glowboard/<topic>`, once it meets the condition."""

        def met():
            message = self.latest.get(f"glowboard/{topic}")
            return message is not None and condition(message) and message

        return self.wait(met, f"{topic} to meet its condition")

    def wait_state(self, condition=bool):
        return self.wait_on(f"tables/{self.table}/state", condition)

    def wait_mirror(self, device, condition=bool):
        return self.wait_on(f"tables/{self.table}/mirror/{device}", condition)

    def wait_online(self, device, online=True):
        return self.wait_on(f"devices/{device}", lambda heard: heard["online"] == online)

    @property
    def state(self):
        return self.latest.get(f"glowboard/tables/{self.table}/state")

    def heard(self, topic):
        """Every message so far on `glowboard/<topic>`."""
        return [message for each, message in self.messages if each == f"glowboard/{topic}"]

    def publish(self, topic, payload, retain=False):
        """Publish on `glowboard/<topic>`; anything but text and bytes goes as JSON."""
        if not isinstance(payload, str | bytes):
            payload = json.dumps(payload)
        sent = self.paho.publish(f"glowboard/{topic}", payload, qos=1, retain=retain)
        sent.wait_for_publish(PATIENCE_SECONDS)

    def send(self, type, **fields):
        """Send an input and return its reply, by which time `state` is up to date."""
        request = f"{id(self)}-{next(self._ids)}"
        seen = len(self.messages)
        topic = f"glowboard/tables/{self.table}/reply/{self.name}"
        self.publish(
            f"tables/{self.table}/input/{self.name}", {"type": type, "id": request, **fields}
        )

        def reply():
            replies = (message for each, message in self.messages[seen:] if each == topic)
            return next((each for each in replies if each["id"] == request), None)

        return self.wait(reply, f"the reply to {type}")

    def do(self, type, **fields):
        """Send an input that must be accepted, and return the state."""
        reply = self.send(type, **fields)
        assert reply["ok"], reply
        return self.state

    def press(self, *buttons):
        return [self.do("press", button=button) for button in buttons][-1]

    def play(self, *moves):
        return [self.do("move", move=move) for move in moves][-1]

    def _note_subscribed(self, subscribed):
        with self._news:
            self._subscribed = subscribed
            self._news.notify_all()

    def _hear(self, _client, _data, message):
        try:
            payload = json.loads(message.payload)
        except (ValueError, RecursionError):
            payload = message.payload
        with self._news:
            self.messages.append((message.topic, payload))
            self.latest[message.topic] = payload
            self._news.notify_all()
