"""The picture on a panel of RGB LEDs, whatever drives it."""
