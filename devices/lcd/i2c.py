"""What to say when a display is not on the I2C bus."""

from glowboard.devices.common import pi


def no_answer(address: int, found: list[int]) -> pi.Unavailable:
    problem = f"no LCD answers at I2C address {address:#04x}"
    if not found:
        return pi.Unavailable(problem, "Nothing does: check its SDA, SCL, power and ground wires")
    others = " or ".join(f"{each:#04x}" for each in found)
    return pi.Unavailable(problem, f"Something answers elsewhere: try address = {others}")
