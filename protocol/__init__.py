"""The MQTT contract: topic names, message types, and the one link that every process uses."""
