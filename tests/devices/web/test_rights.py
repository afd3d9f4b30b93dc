"""The pages offer what `state.rights` allows, and keep names and sides with their people."""

import re

from playwright.sync_api import expect

from tests.support.web import SMALL_PHONE

WORDS = re.compile(r"^[A-Z][^`$]+$")
BLACK_TO_MOVE = "4k3/4p3/8/8/8/8/4P3/4K3 b - - 0 1"


def names(state):
    return [player["name"] for player in state["players"]]


def test_a_watcher_is_pointed_to_an_away_seat_by_its_label(site, crowd):
    ada, bob, watcher = (crowd.open(site.url()) for _ in range(3))
    ada.sit(1, "Ada")
    bob.sit(2, "Bob")
    ada.tap("New match", "Start")
    ada.sees("Your move").tap("b2")
    advice = watcher.page.get_by_text("You are watching")
    expect(advice).to_have_text("You are watching.")

    bob.sees("Your move").tap("a1", "Seat 2", "Leave the seat")
    expect(watcher.button("Seat 2: Bob Away")).to_be_enabled()
    expect(advice).to_have_text("You are watching. Tap a seat marked Away to play.")


def test_a_watcher_sees_no_controls_and_resigning_asks_about_one_game(site, crowd):
    ada, watcher, buttons = crowd.open(site.url()), crowd.open(site.url()), site.client
    ada.sit(2, "Ada")
    expect(watcher.button("Seat 2: Ada")).to_be_disabled()
    expect(watcher.button("Clock")).to_be_attached()
    expect(watcher.button("Free seats")).to_have_count(0)

    buttons.do("new_match")
    buttons.play("b2")
    watcher.sees("Ada to move")
    assert watcher.controls() == ["Rules"]
    expect(watcher.page.get_by_role("grid").get_by_role("button")).to_have_count(0)
    expect(ada.sees("Your move").button("Undo")).to_be_disabled()

    ada.tap("Menu")
    expect(ada.button("Resume")).to_be_visible()
    ada.page.keyboard.press("Escape")
    expect(ada.button("Resume")).to_have_count(0)

    ada.tap("Resign")
    expect(ada.page.get_by_role("dialog")).to_be_visible()
    buttons.do("new_match")
    expect(ada.page.get_by_role("dialog")).to_have_count(0)

    # Board is a guest from elsewhere, and on this machine it is like the buttons.
    buttons.play("b2")
    far = crowd.open(site.url("/board")).sees("Ada to move")
    near = crowd.open(site.url("/board", site.local_origin))
    ada.sees("Your move").tap("a1")
    far.sees("Player 1 to move").tap("c3")
    far.is_told("turn")
    near.sees("Player 1 to move").tap("a3")
    buttons.wait_state(lambda state: state["moves"] == ["b2", "a1", "a3"])
    assert "guest" not in buttons.heard(f"tables/{buttons.table}/input/web")[-1]

    # A game that was begun on Board can go on in the same browser's Play page.
    buttons.do("new_match")
    near.sees_cell("a3", "empty")
    near.tap("c3")
    ada.sees("Your move").tap("c1")
    near.page.get_by_role("link", name="Play").click()
    near.sees("Player 1 to move").tap("b1")
    buttons.wait_state(lambda state: state["moves"] == ["c3", "c1", "b1"])


def test_two_people_are_named_on_one_phone_and_errors_are_in_the_pages_words(site, crowd):
    phone = crowd.open(site.url(), SMALL_PHONE)
    phone.sit(1, "Ada")
    for width, height in [(667, 320), (320, 568)]:
        phone.page.set_viewport_size({"width": width, "height": height})
        expect(phone.button("OK")).to_be_in_viewport(ratio=1)

    phone.tap("Seat 2")
    phone.choose("This phone is", "Shared by two")
    phone.page.get_by_label("Name").fill("\N{ZERO WIDTH SPACE}")
    phone.tap("Sit down")
    expect(phone.page.locator("dialog .problem")).to_have_text(WORDS)
    phone.page.get_by_label("Name").fill("Bob")
    phone.tap("Sit down")
    site.client.wait_state(lambda state: names(state) == ["Ada", "Bob"])
    expect(phone.button("Seat 2: Bob Open")).to_be_visible()  # and is not asked to sit again

    phone.tap("New match")
    phone.page.get_by_role("spinbutton", name="In a row").fill("5")
    phone.tap("Start")
    expect(phone.page.locator("dialog .problem")).to_have_text(re.compile("^5 in a row"))
    phone.tap("Close", "New match")
    for side in ("Width", "Height"):
        phone.page.get_by_label(side).fill("15")
    phone.tap("Start")
    state = site.client.wait_state(lambda state: state["phase"] == "playing")
    assert (names(state), state["options"]["k"]) == (["Ada", "Bob"], 5)

    phone.sees("Ada to move").tap("g8", "h8")
    expect(phone.button("Play h8")).to_be_in_viewport(ratio=1)
    assert site.client.do("sync")["moves"] == []
    phone.tap("Play h8")
    phone.sees("Bob to move").tap("a1", "a1")
    site.client.wait_state(lambda state: state["moves"] == ["h8", "a1"])

    phone.tap("New match")
    phone.page.get_by_role("combobox", name="Game").select_option(label="Chess")
    phone.paste("Start position", BLACK_TO_MOVE)
    phone.choose("Who begins", "Ada")
    phone.tap("Start")
    phone.sees("Ada to move").sees_cell("e8", "Ada’s king")


def test_a_bot_is_chosen_by_name_with_a_clock_and_can_be_made_to_forfeit(open_site, crowd):
    site = open_site(lan=True, more="[tables.main]\nstall_seconds = 1")
    bot = {"online": True, "role": "ai", "tables": ["main"], "games": ["tictactoe"], "name": "Zed"}
    site.client.publish("devices/zed", bot, retain=True)
    phone = crowd.open(site.url())
    phone.sit(1, "Ada", "Blue")
    phone.tap("New match")
    phone.choose("Seat 1", "Computer")
    phone.page.get_by_label("Player of seat 1").select_option(label="Zed")
    phone.choose("Who begins", "Zed")
    phone.page.get_by_label("Clock").select_option(label="3 min + 2 s")
    phone.tap("Start")
    state = site.client.wait_state(lambda state: state["phase"] == "playing")
    assert (names(state), state["players"][1]["color"]) == (["Zed", "Ada"], "blue")
    assert state["clock"]["control"] == {"seconds": 180, "increment": 2}

    clocks = phone.page.get_by_role("timer")
    expect(clocks).to_have_text([re.compile("2:[0-4].|2:5[0-7]"), "3:00"])
    late = crowd.open(site.url("/board"))
    assert late.page.get_by_role("timer").first.inner_text() <= "2:57"

    zed = {"kind": "computer", "device": "zed"}
    site.client.do("new_match", players=[zed, {}])
    expect(phone.button("Seat 1: Zed Not moving")).to_be_visible()
    phone.tap("End the game")
    expect(phone.page.get_by_role("dialog")).to_have_accessible_name("Zed forfeits?")
    phone.tap("End the game")
    expect(phone.sees("Ada wins").page.locator(".remarks")).to_have_text("Zed stopped playing")

    site.client.do("new_match", players=[zed, zed])
    phone.tap("Pause")
    phone.sees("Paused").tap("Go on")
    site.client.wait_state(lambda state: not state["paused"])
