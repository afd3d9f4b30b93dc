"""Plays a match at random against the computer. Usage: python bot.py [mqtt://]HOST[:PORT]"""

import json
import queue
import random
import sys
from urllib.parse import urlsplit

import paho.mqtt.client as mqtt

TABLE, ME = "glowboard/tables/main", {"kind": "computer", "device": "bot", "name": "Bot"}
broker = urlsplit("//" + (sys.argv[1:] or ["localhost"])[0].removeprefix("mqtt://"))
inbox: queue.Queue[mqtt.MQTTMessage] = queue.Queue()
client = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2)
client.username_pw_set(broker.username, broker.password)
client.on_message = lambda _client, _data, message: None if message.retain else inbox.put(message)


def send(**fields: object) -> None:
    client.publish(f"{TABLE}/input/bot", json.dumps(fields), qos=1)


try:
    client.connect(broker.hostname or "localhost", broker.port or 1883)
    client.subscribe([(f"{TABLE}/state", 1), (f"{TABLE}/reply/bot", 1)])
    client.loop_start()
    send(type="new_match", games=1, players=[ME, {"kind": "computer", "level": "easy"}])
    while (heard := json.loads(inbox.get(timeout=5).payload)).get("phase") != "match_over":
        if heard.get("error") == "no_computer":  # no AI is online, so play both seats
            send(type="new_match", games=1, players=[ME, ME])
        elif heard.get("error") not in (None, "stale_turn"):
            sys.exit(f"The engine says: {heard['message']}")
        elif heard.get("to_move") and heard["players"][heard["to_move"] - 1]["device"] == "bot":
            send(type="move", move=random.choice(heard["legal"]), turn=heard["turn"])
    print(heard["status"])
except (OSError, ValueError, queue.Empty) as error:
    sys.exit(f"No engine answers at {broker.hostname}: {str(error) or 'nothing for 5 seconds'}")
