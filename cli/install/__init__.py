"""What `glowboard service` and `glowboard mosquitto` write."""
