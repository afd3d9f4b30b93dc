"""The lines on a display of characters, whatever drives it."""
