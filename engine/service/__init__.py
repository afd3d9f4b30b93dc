"""The engine on MQTT: it admits inputs, commits them in batches, then publishes."""
