"""The web device as a real process, and people at it with real browsers."""

import copy
import re
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from playwright.sync_api import expect, sync_playwright

from tests.support.machine import PATIENCE_SECONDS, find_program, free_port, program, wait_for
from tests.support.stack import Stack

# Not `localhost`, which browsers count as secure: on a LAN they withhold such features.
LAN_NAME = "table.test"
PHONE = {"viewport": {"width": 390, "height": 740}, "is_mobile": True, "has_touch": True}
SMALL_PHONE = {**PHONE, "viewport": {"width": 320, "height": 568}}
LAPTOP = {"viewport": {"width": 1280, "height": 760}}

# Chromium heeds only the last such list, so this one repeats what matters in Playwright's.
_UNWANTED_FEATURES = [
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "PaintHolding"),
    *("AimEnabled", "LensOverlay", "MediaRouter", "OptimizationHints", "Translate"),
    # Each of these starts a process or a frame, for every window or load, that no test needs.
    *("PreloadTopChromeWebUI", "WebUIOmniboxAimPopup", "WebUIOmniboxPopup"),
    *("RenderDocument", "SpareRendererForSitePerProcess"),
]
_CHROMIUM_FLAGS = [
    f"--disable-features={','.join(_UNWANTED_FEATURES)}",
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-site-isolation-trials",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_NOTE_TAPS = "addEventListener('click', (tap) => { window.lastTap = tap }, true)"
_DOUBLE_TAP_MS = 300

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@contextmanager
def chromium():
    # The shell draws pages with the same engine but has no windows, which saves much CPU.
    path = find_program("chromium-headless-shell") or program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_CHROMIUM_FLAGS)
        yield browser
        browser.close()


class Site:
    """`glowboard device web` on loopback, with `lan` or without. Settings: `top`, then `more`."""

    def __init__(self, stack, lan=False, more="", top="", address=LAN_NAME):
        self.stack, self.lan, self.port = stack, lan, free_port()
        self.local_origin = f"http://127.0.0.1:{self.port}"
        self.origin = f"http://{LAN_NAME}:{self.port}" if lan else self.local_origin
        self.client = stack.client("buttons")
        self._instance, self._fields = None, {}
        opened = f'lan = true\nbind = "127.0.0.1"\naddress = "{address}"' if lan else ""
        stack.settings(f"{top}\n[devices.web]\nport = {self.port}\n{opened}\n{more}")

    def start(self, *arguments):
        self.process = self.stack.start_device("web", *arguments)
        return self

    def ready(self):
        def is_new(presence):
            return presence["online"] and presence["instance"] != self._instance

        self._instance = self.client.wait_on("devices/web", is_new)["instance"]
        return self

    def at(self, table):
        """One of its tables: addresses lead there, and the client hears no other."""
        site = copy.copy(self)
        filters = "glowboard/devices/#", f"glowboard/tables/{table}/#"
        site.client = self.stack.client("buttons", table=table, filters=filters)
        site.client.wait_state()
        site._fields = {"table": table}
        return site

    @property
    def join_url(self):
        return (self.stack.data / "join-url.txt").read_text().strip()

    @property
    def token(self):
        return urlsplit(self.join_url).fragment if self.lan else ""

    def query(self, **fields):
        return f"?{urlencode(self._fields | fields)}".removesuffix("?")

    def url(self, path="/", origin=None, **fields):
        fragment = f"#{self.token}" if self.lan else ""
        return (origin or self.origin) + path + self.query(**fields) + fragment

    def wait_guests(self, count):
        return self.client.wait_on("devices/web", lambda it: len(it.get("guests", ())) == count)


class Visitor:
    """One tab. It finds everything by role and name, as a screen reader does."""

    def __init__(self, context, faults):
        self.context, self.faults = context, faults
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE_SECONDS * 1000)
        self.page.add_init_script(_NOTE_TAPS)
        self.page.on("pageerror", lambda error: faults.append(str(error)))
        self.page.on("console", self._note_violation)

    def visit(self, url):
        self.page.goto(url)
        return self

    def new_tab(self):
        return Visitor(self.context, self.faults).visit(self.page.url)

    def button(self, name):
        in_front = self.page.locator("dialog[open], body:not(:has(dialog[open]))")
        return in_front.get_by_role("button", name=re.compile(rf"^{re.escape(name)}(?!\w)"))

    def cell(self, name):
        return self.page.get_by_role("grid").get_by_label(re.compile(rf"^{name},"))

    def tap(self, *names):
        """Tap buttons or cells. No finger is this quick, so a tap taken for a double is redone."""
        for name in names:
            self.button(name).click()
            # Unlike `evaluate`, this asks again if the tap is opening another page.
            was_ignored = self.page.wait_for_function("`${window.lastTap?.defaultPrevented}`")
            if was_ignored.json_value() == "true":
                self.page.wait_for_timeout(_DOUBLE_TAP_MS)
                self.button(name).click()

    def double_tap(self, name):
        """Two taps 150 ms apart by their own stamps, with the table's answer in between."""
        self.page.wait_for_timeout(_DOUBLE_TAP_MS)
        box, before = self.button(name).bounding_box(), self.page.locator("main").aria_snapshot()
        spot = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        screen, now = self.context.new_cdp_session(self.page), time.time()
        for moment in (now, now + 0.15):
            for kind in ("mousePressed", "mouseReleased"):
                press = {"type": kind, "button": "left", "clickCount": 1, "timestamp": moment}
                screen.send("Input.dispatchMouseEvent", {**press, **spot})
            wait_for(lambda: self.page.locator("main").aria_snapshot() != before, "the answer")

    def swipe(self, across, down):
        """From the middle of the board."""
        box = self.page.get_by_role("grid").bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        screen = self.context.new_cdp_session(self.page)
        path = {"Start": [{"x": x, "y": y}], "Move": [{"x": x + across, "y": y + down}], "End": []}
        for kind, points in path.items():
            screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    def choose(self, group, option):
        self.page.get_by_role("group", name=group, exact=True).get_by_label(option).check()

    def paste(self, label, text):
        """Into the middle of what is there, as a finger does it."""
        self.page.get_by_label(label).click()
        self.page.get_by_label(label).dispatch_event("paste")
        self.page.keyboard.insert_text(text)

    def controls(self):
        """The names of the buttons that can be used, other than cells and the mute."""
        found = self.page.locator("main button:enabled:not(.cell)")
        return found.evaluate_all("(all) => all.map((it) => it.ariaLabel ?? it.textContent)")

    def sit(self, seat, name, color=None):
        self.tap(f"Seat {seat}")
        self.page.get_by_label("Name").fill(name)
        if color:
            self.choose("Colour", color)
        self.tap("Sit down")
        expect(self.button(f"Seat {seat}")).to_contain_text(re.compile("You|Here"))
        expect(self.page.get_by_role("dialog")).to_have_count(0)

    def sees(self, headline):
        expect(self.page.get_by_role("heading", level=1)).to_have_text(headline)
        return self

    def is_asked(self, title, words):
        """A sheet is open, and says what will happen."""
        expect(self.page.get_by_role("dialog", name=title)).to_contain_text(words)
        return self

    def sees_cell(self, name, words):
        expect(self.cell(name)).to_have_attribute("aria-label", re.compile(re.escape(words)))

    def is_told(self, words):
        expect(self.page.get_by_role("alert").filter(has_text=words).first).to_be_visible()

    def is_connected(self):
        expect(self.page.locator("#app:not(.stale) > main:not(.entrance)")).to_be_visible()
        return self

    def _note_violation(self, message):
        if "Content Security Policy" in message.text or "TrustedHTML" in message.text:
            self.faults.append(message.text)


class Crowd:
    """Opens browsers, each with storage of its own. A script error in any is a failure.

    A new browser costs more than most tests, so those of one `with` block serve the next too.
    """

    def __init__(self, browser):
        self._browser = browser
        self._idle = defaultdict(list)
        self._busy = []
        self._faults = []

    def __enter__(self):
        self._faults.clear()
        return self

    def __exit__(self, *_exception):
        while self._busy:
            visitor, kind = self._busy.pop()
            if kind and visitor.context.pages == [visitor.page]:
                visitor.page.evaluate("localStorage.clear()")
                self._idle[kind].append(visitor.visit("about:blank"))
            else:
                visitor.context.close()
        assert not self._faults

    def open(self, url, screen=PHONE, **options):
        # With no GPU, the board's pulse takes more CPU than all the rest of a test.
        usual = "reduce" if screen.get("is_mobile") else "no-preference"
        motion = options.pop("reduced_motion", usual)
        kind = repr({**screen, **options, "viewport": None})
        visitor = self._idle[kind].pop() if self._idle[kind] else self._new(screen, options)
        self._busy.append((visitor, kind))
        visitor.page.set_viewport_size(screen["viewport"])
        visitor.page.emulate_media(reduced_motion=motion)
        return visitor.visit(url)

    def open_new(self, url, script=""):
        """A phone that is used only once, so it has no cache and may run `script` in each page."""
        visitor = self._new(PHONE, {"reduced_motion": "reduce"})
        self._busy.append((visitor, None))
        visitor.page.add_init_script(script or ";")
        return visitor.visit(url)

    def _new(self, screen, options):
        return Visitor(self._browser.new_context(**screen, **options), self._faults)


@contextmanager
def live_site(**settings):
    """For scripts, which have no fixtures: a table that is open to phones, and a crowd."""
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder)) as stack:
        stack.start_broker()
        site = Site(stack, lan=True, **settings).start()
        stack.start_engine()
        with chromium() as browser, Crowd(browser) as crowd:
            yield site.ready(), crowd
