"""The `glowboard` command."""
