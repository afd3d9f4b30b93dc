"""A table as Home Assistant knows it: its entities, their values, and what its commands mean."""

from contextlib import suppress
from itertools import zip_longest
from typing import Any, get_args

from glowboard.devices.home_assistant.settings import HomeAssistantSettings
from glowboard.protocol.inputs import BUTTONS, Adjust, Press
from glowboard.protocol.messages import Event
from glowboard.protocol.state import MAX_SEATS, Phase, State

Json = dict[str, Any]

MAX_VALUE_LENGTH = 255  # Home Assistant's limit


def discovery(settings: HomeAssistantSettings, table: str, table_id: str, presence: str) -> Json:
    """The message that makes a table one device. `presence` is the topic that holds our will."""

    def value(key: str, platform: str, name: str, **more: object) -> Json:
        source = {"state_topic": settings.topic(table_id, "state")}
        template = {"value_template": f"{{{{ value_json.{key} }}}}"}
        return {key: {"platform": platform, "name": name, **source, **template, **more}}

    def command(name: str) -> Json:
        return {"command_topic": settings.topic(table_id, "set", name)}

    entities = {
        **value("status", "sensor", "Status", icon="mdi:gamepad-variant"),
        **value("game", "sensor", "Game", icon="mdi:checkerboard"),
        **value("phase", "sensor", "Phase", device_class="enum", options=get_args(Phase)),
        **value("turn", "sensor", "Turn", icon="mdi:account-arrow-right"),
        **value("sound", "switch", "Sound", icon="mdi:volume-high", **command("sound")),
        **value(
            "brightness",
            "number",
            "Brightness",
            icon="mdi:brightness-6",
            min=1,
            max=100,
            unit_of_measurement="%",
            **command("brightness"),
        ),
        "game_over": {
            "platform": "event",
            "name": "Game over",
            "state_topic": settings.topic(table_id, "game_over"),
            "event_types": ["win", "draw", "ended"],
        },
    }
    for seat in range(1, MAX_SEATS + 1):
        entities |= value(f"player_{seat}", "sensor", f"Player {seat}", icon="mdi:account")
        entities |= value(f"score_{seat}", "sensor", f"Score {seat}", icon="mdi:counter")
    for button in BUTTONS:
        name = "OK" if button == "ok" else button.capitalize()
        entities[button] = {"platform": "button", "name": name, "payload_press": button}
        entities[button] |= command("press")
    is_online = "{{ 'online' if value_json.online else 'offline' }}"
    return {
        "device": {"identifiers": [table_id], "name": f"Glowboard {table}", "model": "Table"},
        "origin": {"name": "Glowboard"},
        "availability_mode": "all",
        "availability": [
            {"topic": presence, "value_template": is_online},
            {"topic": settings.topic(table_id, "availability")},
        ],
        "components": {
            key: {**entity, "unique_id": f"{table_id}-{key}"} for key, entity in entities.items()
        },
    }


def values(state: State) -> Json:
    """The entities' values. None may change with every tick: Home Assistant records each change."""
    has_turn = state.phase == "playing" and not state.real_time
    mover = state.player(state.to_move) if state.to_move and has_turn else None
    seats: Json = {}
    for seat, player in zip_longest(range(1, MAX_SEATS + 1), state.players):
        seats[f"player_{seat}"] = player and player.name
        seats[f"score_{seat}"] = player and player.score
    return {
        "status": state.status[:MAX_VALUE_LENGTH],
        "game": (state.title or state.game)[:MAX_VALUE_LENGTH],
        "phase": state.phase,
        "turn": mover and mover.name,
        **seats,
        "sound": "ON" if state.sound else "OFF",
        "brightness": state.brightness,
    }


def game_over(event: Event) -> Json:
    winner = event.players[event.winner - 1] if event.players and event.winner else None
    players, places = event.players or (), event.result.places if event.result else ()
    return {
        "event_type": "win" if event.winner else "ended" if len(players) == 1 else "draw",
        "players": [player.name for player in players],
        "places": places,
        "points": [player.points for player in players],
        "game": event.game,
        "reason": event.result and event.result.reason,
        "seat": event.winner or None,
        "winner": winner and winner.name,
        "color": winner and winner.color,
    }


def input_for(command: str, payload: bytes) -> Press | Adjust | None:
    word = payload[:64].decode(errors="replace").strip().lower()
    if command == "press" and word in BUTTONS:
        return Press(word)
    if command == "sound" and word in ("on", "off"):
        return Adjust(sound=word == "on")
    with suppress(ValueError):
        if command == "brightness" and 1 <= float(word) <= 100:
            return Adjust(brightness=round(float(word)))
    return None
