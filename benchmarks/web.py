"""The web device as phones meet it: the delay of a tap, the first load, and coming back.

Two phone-sized Chromium browsers play over plain HTTP on loopback, through a real web device,
engine and embedded broker. A tap is timed from the click event in one page until the other page's
document shows the mark, by the clock that both browsers share; painting is not included. The first
load is every byte that the server sends to an empty cache, headers and socket included, until the
page shows the table. Coming back is timed from the end of a silent outage, in which the other
player moved, until the page shows that move.
"""

import statistics
import time

from tests.support.games import DRAW
from tests.support.web import LAN_NAME, Site, Visitor, live_site
from tests.support.web_wire import WiFi

GAMES = 8
OUTAGE_SECONDS = [0.5, 1.5, 2.3, 3.1, 4.6, 8.2]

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


def main() -> None:
    with live_site() as (site, crowd):
        phones = [crowd.open(site.url()), crowd.open(site.url())]
        phones[0].sit(1, "Ada")
        phones[1].sit(2, "Bob")
        taps = tap_delays(site, phones)
        with WiFi(site.port) as wifi:
            phone = crowd.open(f"http://{LAN_NAME}:{wifi.port}/#{site.token}").is_connected()
            first_load = wifi.downloaded
            returns = return_delays(site, phone, wifi)
    rows = [
        (f"tap to the other phone, median of {len(taps)}", statistics.median(taps), "ms"),
        ("  95th percentile", statistics.quantiles(taps, n=20)[-1], "ms"),
        ("first load", first_load / 1000, "kB"),
        (f"current after an outage, worst of {len(returns)}", max(returns), "ms"),
    ]
    for name, figure, unit in rows:
        print(f"{name:40}{figure:8.1f} {unit}")


if __name__ == "__main__":
    main()
