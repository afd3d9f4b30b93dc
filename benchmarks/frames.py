"""CPU for a 16×16 frame, and how steadily the grid keeps 60 frames a second.

CPU is this thread's time over ten seconds of each scene at 60 frames a second. "Draw" is the
renderer and the flash limiter; "all" adds gamma, the current limit and the mirror's bytes.

The rate is that of the device's own loop, with a real broker and engine, through Adafruit's drivers
on the tests' fake Pi while the cursor steps ten times a second. Blinka itself waits out the wire
time on a Pi 4; for the other back ends the fake waits as long as 800 kbit/s would take.

`--cpu` leaves the rate out.
"""

import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any
from unittest.mock import patch

from glowboard.cli.preview import mid_play
from glowboard.devices import Session, View
from glowboard.devices.common.pixels.display import pixel_display
from glowboard.devices.common.pixels.power import Dimmer
from glowboard.devices.common.scene import Scene
from glowboard.devices.neopixel_grid.run import light_of, run
from glowboard.devices.neopixel_grid.settings import GridSettings
from glowboard.devices.neopixel_grid.wiring import wiring_of
from glowboard.protocol.broker import BrokerSettings
from glowboard.protocol.state import State
from tests.support.displays import WIN
from tests.support.fake_pi import FakePi
from tests.support.games import DRAW
from tests.support.stack import Stack
from tests.support.table import PlayedTable

RATE = 60
WIRE_BITS_A_SECOND = 800_000
STEADY_CLOCK = "core_freq=500\ncore_freq_min=500"
BACK_ENDS = {
    "gpio, Pi 4": ("4", GridSettings(driver="gpio")),
    "gpio, Pi 5": ("5", GridSettings(driver="gpio")),
    "spi": ("4", GridSettings(driver="spi")),
}


def scenes() -> Iterator[tuple[str, State]]:
    table: Any = PlayedTable()
    yield "welcome", table.state
    yield "menu", table.press("right")
    for game in table.library.names():
        yield game, mid_play(table.library, game, {})
    yield "clock", table.send("new_match", moves=DRAW[:6], clock={"seconds": 12})
    for name, games, moves in (("won game", 3, WIN), ("won match", 1, WIN), ("tie", 1, DRAW)):
        table.send("new_match", games=games, clock=None)
        yield name, table.play(*moves)


def frame_milliseconds(state: State) -> tuple[list[float], list[float]]:
    settings = GridSettings()
    panel, sources = wiring_of(settings)
    display, dimmer = pixel_display(panel), Dimmer(light_of(settings), sources)
    scene = Scene().following(View(state, None), 0)
    drawing, whole = [], []
    for number in range(10 * RATE):
        began = time.thread_time()
        frame = display.draw(scene, number / RATE)
        drawing.append(1000 * (time.thread_time() - began))
        dimmer.levels(frame)
        display.mirror(frame, scene)
        whole.append(1000 * (time.thread_time() - began))
    return drawing, whole


def frame_times(stack: Any, model: str, settings: GridSettings) -> list[float]:
    """When each frame reached the LEDs, over five seconds of play."""
    times: list[float] = []

    def latch(data: bytes) -> None:
        times.append(time.monotonic())
        if model == "5" or settings.driver == "spi":
            time.sleep(8 * len(data) / WIRE_BITS_A_SECOND)

    client = stack.client()
    client.do("new_match")
    with (
        tempfile.TemporaryDirectory() as folder,
        FakePi(folder, model=model, spi_buffer=8192, config=STEADY_CLOCK) as pi,
        patch.object(pi, "latch_leds", latch),
        Session(BrokerSettings(url=stack.url), "grid", "display", ["main"], stack.data) as session,
    ):
        grid = threading.Thread(target=run, args=(settings, session))
        grid.start()
        client.wait_online("grid")
        began = time.monotonic()
        while time.monotonic() < began + 5:
            client.press("right")
            time.sleep(0.1)
        played = [each for each in times if each > began]
        session.stop()
        grid.join()
    client.wait_online("grid", False)
    return played


def p99(values: list[float]) -> float:
    return statistics.quantiles(values, n=100)[-1]


def main() -> None:
    print(f"{'ms of CPU a frame':18}{'draw':>8}{'all':>8}{'all, p99':>10}")
    for name, state in scenes():
        drawing, whole = frame_milliseconds(state)
        means = f"{statistics.mean(drawing):8.3f}{statistics.mean(whole):8.3f}"
        print(f"{name:18}{means}{p99(whole):10.3f}")
    if "--cpu" in sys.argv:
        return
    print(f"\n{'256 pixels':18}{'frames/s':>9}{'median gap':>12}{'p99 gap':>9}")
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder)) as stack:
        stack.start_broker()
        stack.start_engine()
        for name, (model, settings) in BACK_ENDS.items():
            gaps = [1000 * (b - a) for a, b in pairwise(frame_times(stack, model, settings))]
            rate, median = 1000 / statistics.mean(gaps), statistics.median(gaps)
            print(f"{name:18}{rate:9.1f}{median:9.1f} ms{p99(gaps):6.1f} ms")


if __name__ == "__main__":
    main()
