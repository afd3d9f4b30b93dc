"""Small screens, keyboards, screen readers, reduced motion, and names that look like markup."""

from playwright.sync_api import expect

from glowboard.devices.web.page import BURST
from tests.support.web import LAPTOP, SMALL_PHONE

MARKUP = "<img src=x onerror=f()>"
SHEETS = [("Seat 1", "Your seat"), ("New match", "Who begins"), ("Leave", "next person")]
MISFITS = """() => {
    const scope = document.querySelector("dialog[open]") ?? document;
    const small = [...scope.querySelectorAll("a, button, input, select")].filter((target) => {
        const {width, height} = target.getBoundingClientRect();
        return Math.min(width, height) < 43.9;
    });
    const boxes = [document.documentElement, ...document.querySelectorAll("dialog, .fields")];
    const wide = boxes.filter((box) => box.scrollWidth > Math.min(box.clientWidth, 320));
    return [...small, ...wide].map((each) => each.outerHTML.slice(0, 100));
}"""

# No answer gets in while this runs, so the table hears it all at once, as after a stall.
HOLD_RIGHT_THEN_M = """(repeats) => {
    const down = (key, repeat, timeStamp) => {
        const event = new KeyboardEvent("keydown", {key, repeat, bubbles: true});
        document.body.dispatchEvent(Object.defineProperty(event, "timeStamp", {value: timeStamp}));
    };
    for (let each = 0; each < repeats; each++) down("ArrowRight", each > 0, 100 * each);
    down("m", false, 100 * repeats);
}"""


def test_every_screen_fits_320_pixels_with_large_targets_and_names_as_text(open_site, crowd):
    site = open_site("ai", lan=True)
    phone = crowd.open(site.origin, SMALL_PHONE)

    def fits(text):
        expect(phone.page.get_by_text(text).first).to_be_visible()
        assert phone.page.evaluate(MISFITS) == []
        assert phone.page.locator("img[src=x]").count() == 0

    fits("Join the table")
    phone.page.goto(site.url())
    fits("Opponent")
    site.client.do("join", seat=2, name="W" * 24)
    phone.sit(1, MARKUP)
    for button, text in SHEETS:
        phone.tap(button)
        fits(text)
        phone.tap("Close")
    site.client.do("new_match", options={"width": 6, "height": 6, "k": 3}, first=2)
    fits(f"{'W' * 24} to move")
    assert phone.page.evaluate("document.documentElement.scrollHeight") == 568
    site.client.play("a1")
    phone.sees("Your move").tap("b2")
    fits("Resign")
    site.client.do("resign")
    site.client.do("new_match", moves=["a1", "b1"])
    phone.page.goto(site.url("/board"))
    fits(f"{MARKUP} to move")
    for url, text in [
        (site.url("/history"), "resigned"),
        (site.url("/ranking"), "Rating"),
        (site.url("/history", game=1), "2 of"),
    ]:
        phone.page.goto(url)
        fits(text)
    phone.page.goto(site.url("/insight"))
    phone.choose("Moves ahead", "3")
    phone.tap("Look ahead")
    fits("more moves than fit")
    expect(phone.page.get_by_role("rowheader", name=MARKUP)).to_be_visible()


def test_a_keyboard_and_a_screen_reader_can_play_without_motion(site, crowd):
    laptop = crowd.open(site.url(), LAPTOP, reduced_motion="reduce")
    keys, spoken = laptop.page.keyboard, laptop.page.get_by_role("status")
    laptop.sees("Welcome")
    keys.press("ArrowRight")
    expect(spoken.last).to_have_text("Glowboard: Game Tic-tac-toe 3×3")

    keys.press("ArrowLeft")
    keys.press("Enter")
    expect(spoken.last).to_have_text("Cursor on a3")
    for key in ["Tab"] * 11 + ["ArrowDown", "ArrowRight", "Enter"]:
        keys.press(key)
    expect(spoken.first).to_have_text("Last move b2. Player 2 to move")
    expect(laptop.cell("b2")).to_be_focused()

    laptop.cell("b2").blur()
    laptop.page.evaluate(HOLD_RIGHT_THEN_M, 3 * BURST)
    expect(laptop.button("Resume")).to_be_visible()
    keys.press("Enter")

    running = "document.getAnimations().map((each) => each.animationName)"
    expect(laptop.page.get_by_role("grid")).to_be_visible()
    laptop.page.emulate_media(reduced_motion="no-preference")
    assert "pulse" in laptop.page.evaluate(running)
    laptop.page.emulate_media(reduced_motion="reduce")
    laptop.tap("a1")
    laptop.sees_cell("a1", "nought")
    assert laptop.page.evaluate(running) == []


def test_a_sleeping_table_is_woken_by_a_tap_and_trouble_is_shown(open_site, crowd):
    site = open_site(more="[tables.main]\nsleep_minutes = 0.02")
    site.client.do("new_match")
    phone = crowd.open(site.url())
    phone.tap("Wake the table")
    site.client.wait(lambda: site.client.heard("tables/main/reply/web"))
    assert site.client.heard("tables/main/input/web")[0]["button"] == "ok"

    site.client.publish("devices/bot", {"online": False})
    site.client.do("new_match", players=[{}, {"kind": "computer", "device": "bot"}])
    phone.is_told("Bot is away")


def test_the_first_load_is_under_100_kb(site, crowd):
    phone = crowd.open_new(site.url()).is_connected()
    sizes = phone.page.evaluate("performance.getEntries().map((each) => each.transferSize ?? 0)")
    assert 10_000 < sum(sizes) < 100_000
    assert not phone.page.evaluate("performance.getEntries().some((it) => /replay/.test(it.name))")
