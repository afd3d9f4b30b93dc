"""A bot that plays at random through any outage, and remembers what it was promised."""

import itertools
import json
import threading
import time

RETRY_SECONDS = 0.15
PACE_SECONDS = 0.04  # so that the long form fits in one match of 999 games


class Bot:
    """Plays the shared seats. `acknowledged` maps (game number, move index) to the move."""

    def __init__(self, client, rng):
        self.client = client
        self.acknowledged = {}
        self._rng = rng
        self._ids = itertools.count()
        self._sent = {}
        self._read = 0
        self._playing = threading.Event()
        self._thread = None

    def start(self):
        self._playing.set()
        self._thread = threading.Thread(target=self._play, daemon=True)
        self._thread.start()

    def stop(self):
        self._playing.clear()
        if self._thread:
            self._thread.join()

    def is_to_move(self, state):
        return (
            state["phase"] == "playing"
            and state["players"][state["to_move"] - 1]["kind"] == "human"
        )

    def step(self):
        """Try to move the game on. Each retry picks afresh, so only `turn` keeps it safe."""
        state = self.client.state
        assert state["phase"] != "match_over", "the match ran out before the faults did"
        if state["phase"] == "game_over":
            self.send(state, "press", button="ok")
        elif self.is_to_move(state):
            self.send(state, "move", move=self._rng.choice(state["legal"]))
        else:
            self._await_news(state)

    def send(self, state, type, **fields):
        request = str(next(self._ids))
        if type == "move":
            self._sent[request] = ((state["match"]["number"], len(state["moves"])), fields["move"])
        topic = f"glowboard/tables/{self.client.table}/input/{self.client.name}"
        payload = {"type": type, "id": request, "turn": state["turn"], **fields}
        self.client.paho.publish(topic, json.dumps(payload), qos=1)
        self._await_news(state)

    def collect(self):
        """Take in the replies so far. Two accepted moves for one turn are a fault."""
        fresh = self.client.messages[self._read :]
        self._read += len(fresh)
        for topic, reply in fresh:
            ours = topic.endswith(f"/{self.client.table}/reply/{self.client.name}")
            if ours and reply["ok"] and reply["id"] in self._sent:
                place, move = self._sent.pop(reply["id"])
                assert place not in self.acknowledged, f"two moves were accepted at {place}"
                self.acknowledged[place] = move

    def _await_news(self, state):
        deadline = time.monotonic() + RETRY_SECONDS
        while self.client.state is state and time.monotonic() < deadline:
            time.sleep(0.002)

    def _play(self):
        while self._playing.is_set():
            self.step()
            time.sleep(PACE_SECONDS)
