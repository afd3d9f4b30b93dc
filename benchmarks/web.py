"""The web device as phones meet it: the delay of a tap, the first load, and coming back.

Two phone-sized Chromium browsers play over plain HTTP on loopback, through a real web device,
engine and embedded broker. A tap is timed from the click event in one page until the other page's
document shows the mark, by the clock that both browsers share; painting is not included. The first
load is every byte that the server sends to an empty cache, headers and socket included, until the
page shows the table. Coming back is timed from the end of a silent outage, in which the other
player moved, until the page shows that move; a dead connection is one that never carries a byte
again. The cost of tables is the web process's CPU time, from its start until a page is open at the
last table, and then for a new match at every table. That part uses Mosquitto, because the embedded
broker compares each message with every subscription. `--tables` measures it alone.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.support.games import DRAW
from tests.support.stack import Stack
from tests.support.web import LAN_NAME, Site, Visitor, live_site
from tests.support.web_wire import Line, WiFi

GAMES = 4
OUTAGE_SECONDS = [0.5, 1.5, 2.3, 3.1, 4.6, 8.2]
TABLE_COUNTS = [1, 100, 1000]

WATCH = """(cell) => { window.shown = new Promise((resolve) => {
    const watcher = new MutationObserver(() => {
        if (!document.querySelector(`[aria-label^="${cell},"] .mark`)) return;
        resolve(performance.timeOrigin + performance.now());
        watcher.disconnect();
    });
    watcher.observe(document.body, {childList: true, subtree: true});
}) }"""


def tap_delays(site: Site, phones: list[Visitor]) -> list[float]:
    delays = []
    for _ in range(GAMES):
        site.client.do("new_match")
        for number, cell in enumerate(DRAW):
            mover, other = phones[number % 2], phones[1 - number % 2]
            mover.sees("Your move")
            other.sees_cell(cell, "empty")
            other.page.evaluate(WATCH, cell)
            mover.tap(cell)
            shown = other.page.evaluate("window.shown")
            delays.append(shown - mover.page.evaluate("performance.timeOrigin + lastTap.timeStamp"))
    return delays


def return_delays(site: Site, phone: Visitor, wifi: WiFi) -> list[float]:
    delays = []
    for seconds in OUTAGE_SECONDS:
        site.client.do("new_match", players=[{"device": None}, {}])
        phone.is_connected().sees_cell("b2", "empty")
        phone.page.evaluate(WATCH, "b2")
        wifi.drop()
        site.client.play("b2")
        time.sleep(seconds)
        restored = time.time() * 1000
        wifi.restore()
        delays.append(phone.page.evaluate("window.shown") - restored)
    return delays


def replacement_delay(site: Site, phone: Visitor, wifi: WiFi) -> float:
    site.client.do("new_match", players=[{"device": None}, {}])
    phone.is_connected().sees_cell("b2", "empty")
    phone.page.evaluate(WATCH, "b2")
    wifi.forget_connections()
    died = time.time() * 1000
    site.client.play("b2")
    return float(phone.page.evaluate("window.shown")) - died


def cost_of_tables(count: int) -> tuple[float, float, float]:
    """Seconds of CPU to start and for a state at each table, and MiB of memory."""
    tables = ["main", *(f"table-{number}" for number in range(1, count))]
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder), "mosquitto") as stack:
        stack.start_broker()
        site = Site(stack, more="".join(f"[tables.{table}]\n" for table in tables))
        stack.start_engine()
        site.client.wait_on(f"tables/{tables[-1]}/state")
        process = psutil.Process(site.start().ready().process.pid)
        line = Line(site, query=f"?table={tables[-1]}").ready()
        started = sum(process.cpu_times()[:2])
        for number, table in enumerate(tables):
            # The engine takes only so many inputs a second from one device.
            topic = f"glowboard/tables/{table}/input/sender-{number}"
            site.client.paho.publish(topic, '{"type": "new_match"}')
        line.wait("view", lambda view: view["state"]["phase"] == "playing")
        return started, sum(process.cpu_times()[:2]) - started, process.memory_info().rss / 2**20


def main() -> None:
    print(f"{'tables':>6}{'CPU to start':>16}{'a state at each':>18}{'memory':>12}")
    for count in TABLE_COUNTS:
        start, states, memory = cost_of_tables(count)
        print(f"{count:6}{start:14.2f} s{states:16.2f} s{memory:8.0f} MiB")
    if "--tables" in sys.argv:
        return
    with live_site() as (site, crowd):
        phones = [crowd.open(site.url()), crowd.open(site.url())]
        phones[0].sit(1, "Ada")
        phones[1].sit(2, "Bob")
        taps = tap_delays(site, phones)
        for phone in phones:
            phone.page.close()
        with WiFi(site.port) as wifi:
            phone = crowd.open(f"http://{LAN_NAME}:{wifi.port}/#{site.token}").is_connected()
            first_load = wifi.downloaded
            returns = return_delays(site, phone, wifi)
            replaced = replacement_delay(site, phone, wifi)
    rows = [
        (f"tap to the other phone, median of {len(taps)}", statistics.median(taps), "ms"),
        ("  95th percentile", statistics.quantiles(taps, n=20)[-1], "ms"),
        ("first load", first_load / 1000, "kB"),
        (f"current after an outage, worst of {len(returns)}", max(returns), "ms"),
        ("a dead connection is replaced in", replaced, "ms"),
    ]
    for name, figure, unit in rows:
        print(f"{name:40}{figure:8.1f} {unit}")


if __name__ == "__main__":
    main()
