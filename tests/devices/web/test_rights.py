"""The pages offer what `state.rights` allows, and keep names and sides with their people."""

import re

from playwright.sync_api import expect

from tests.support.web import SMALL_PHONE

WORDS = re.compile(r"^[A-Z][^`$]+$")
BLACK_TO_MOVE = "4k3/4p3/8/8/8/8/4P3/4K3 b - - 0 1"


def names(state):
    return [player["name"] for player in state["players"]]


def two_at_play(site, crowd):
    ada, bob = crowd.open(site.url()), crowd.open(site.url())
    ada.sit(1, "Ada")
    bob.sit(2, "Bob")
    ada.tap("Play")
    ada.sees("Your move").tap("b2")
    return ada, bob.sees("Your move")


def test_a_game_is_called_off_until_both_have_moved_and_then_leaving_loses_it(site, crowd):
    ada, bob = two_at_play(site, crowd)
    ada.sees("Bob to move").tap("Call off")
    ada.is_asked("Call the game off?", "no result").tap("Call off")
    bob.sees("Called off: no result").tap("Play")
    ada.sees("Your move").tap("b2")
    ada.sees("Bob to move").tap("Call off")
    bob.sees("Your move").tap("a1")
    expect(ada.page.get_by_role("dialog")).to_have_count(0)  # It would now be a resignation.

    bob.sees("Ada to move").tap("New match")
    bob.is_asked("New match", "Ada wins this game").tap("Close", "Leave")
    bob.is_asked("Leave the table?", "Ada wins this game").tap("Leave")
    ada.sees("Ada wins the match")
    expect(bob.page.get_by_text("You are watching. Tap “Sit here” to play.")).to_be_visible()
    ada.tap("New match")
    expect(ada.page.get_by_role("group", name="Seat 2").get_by_label("A friend")).to_be_checked()
    ada.tap("Close")

    # The phone is handed to Cat, who sits down just before Ada would have taken that seat too.
    ada.tap("Seat 2")
    bob.tap("Seat 2")
    expect(bob.page.get_by_label("Name")).to_have_value("")
    bob.tap("Close")
    bob.sit(2, "Cat")
    expect(ada.is_asked("Take seat 2", "Cat has this seat").button("Sit down")).to_be_disabled()


def test_a_take_back_and_a_draw_are_offered_and_answered(site, crowd):
    ada, bob = two_at_play(site, crowd)
    bob.tap("a1")
    ada.sees("Your move").tap("Ask to undo")
    expect(ada.page.get_by_text("Waiting for Bob to answer.")).to_be_visible()
    bob.sees("Ada asks to take back").tap("Decline")
    expect(ada.sees("Your move").page.locator(".remarks")).to_have_text("Bob said no")
    expect(ada.button("Offer draw")).to_be_disabled()
    bob.tap("Ask to undo")
    ada.tap("Allow it")
    bob.sees("Your move").tap("c3")
    bob.sees("Ada to move").tap("Offer draw")
    ada.sees("Bob offers a draw").tap("Agree a draw")
    bob.sees("A draw")


def test_board_on_the_tables_computer_frees_the_seats_of_any_table(open_site, crowd):
    site = open_site(lan=True, more="[tables.main]\n[tables.porch]").at("porch")
    ada, board = crowd.open(site.url()), crowd.open(site.url("/board", site.local_origin))
    ada.sit(1, "Ada", "Green")  # which is the empty seat's colour
    board.is_connected().page.get_by_role("link", name="Play").click()
    board.tap("Free seats")
    expect(ada.button("Seat 1: Player 1 Sit here")).to_be_visible()


def test_a_watcher_sees_no_controls_and_resigning_asks_about_one_game(site, crowd):
    ada, watcher, buttons = crowd.open(site.url()), crowd.open(site.url()), site.client
    ada.sit(2, "Ada")
    expect(watcher.button("Seat 2: Ada")).to_be_disabled()
    assert [each[:7] for each in watcher.controls()] == ["Seat 1:", "Rules"]
    expect(ada.button("Clock")).to_be_attached()
    expect(ada.button("Free seats")).to_have_count(0)

    buttons.do("new_match")
    buttons.play("b2")
    watcher.sees("Ada to move")
    expect(watcher.page.get_by_text("You are watching.", exact=True)).to_be_visible()
    assert watcher.controls() == ["Rules"]
    watcher.tap("a1")
    watcher.is_told("It is Ada's turn")
    expect(ada.sees("Your move").button("Undo")).to_be_disabled()

    ada.tap("Menu")
    expect(ada.button("Resume")).to_be_visible()
    ada.page.keyboard.press("Escape")
    expect(ada.button("Resume")).to_have_count(0)

    ada.tap("Call off")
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
    near.sees("Your move").tap("b1")
    buttons.wait_state(lambda state: state["moves"] == ["c3", "c1", "b1"])


def test_two_people_are_named_on_one_phone_and_errors_are_in_the_pages_words(site, crowd):
    phone = crowd.open(site.url(), SMALL_PHONE)
    phone.sit(1, "Ada")
    for width, height in [(667, 320), (320, 568)]:
        phone.page.set_viewport_size({"width": width, "height": height})
        expect(phone.button("OK")).to_be_in_viewport(ratio=1)

    phone.tap("Seat 2")
    phone.page.get_by_label("Name").fill("\N{ZERO WIDTH SPACE}")
    phone.tap("Sit down")
    expect(phone.page.locator("dialog .problem")).to_have_text(WORDS)
    phone.page.get_by_label("Name").fill("Bob")
    phone.tap("Sit down")
    site.client.wait_state(lambda state: names(state) == ["Ada", "Bob"])
    expect(phone.button("Seat 2: Bob Here")).to_be_visible()
    phone.tap("Seat 1")
    phone.choose("Colour", "Cyan")
    phone.tap("Save")
    state = site.client.wait_state(lambda state: state["players"][0]["color"] == "cyan")
    assert names(state) == ["Ada", "Bob"]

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
    phone.tap("Right")
    expect(phone.button("Play i8")).to_be_visible()
    phone.tap("Left", "OK")
    phone.sees("Bob to move").tap("a1", "a1")
    site.client.wait_state(lambda state: state["moves"] == ["h8", "a1"])

    phone.tap("New match")
    phone.page.get_by_role("combobox", name="Game").select_option(label="Chess")
    phone.paste("Start position", BLACK_TO_MOVE)
    phone.choose("Who begins", "Ada")
    phone.tap("Start")
    phone.sees("Ada to move").sees_cell("e8", "Ada’s king")
    sent = site.client.heard(f"tables/{site.client.table}/input/web")
    assert [each.get("game") for each in sent].count("chess") == 1
    expect(phone.page.get_by_text("Chess · unranked")).to_be_visible()

    phone.tap("e7", "e6")
    phone.sees("Bob to move").tap("e2", "e3")
    phone.sees("Ada to move").tap("Leave")
    phone.is_asked("Leave the table?", "no result").choose("Who is leaving", "Bob")
    phone.is_asked("Leave the table?", "Ada wins this game").tap("Leave")
    phone.sees("Ada wins the match").sit(2, "Cat")
    assert names(site.client.do("sync")) == ["Ada", "Cat"]


def test_a_bot_is_chosen_by_name_with_a_clock_and_its_game_can_be_claimed(open_site, crowd):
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

    bot = site.stack.client("zed")
    bot.play("a1")
    phone.sees("Your move").tap("b2")
    clocks = phone.page.get_by_role("timer")
    expect(clocks.first).to_have_text(re.compile("2:[0-4].|2:5[0-8]"))
    late = crowd.open(site.url("/board"))
    assert late.page.get_by_role("timer").first.inner_text() <= "2:58"

    zed = {"kind": "computer", "device": "zed"}
    site.client.do("new_match", players=[zed, {}])
    expect(phone.button("Seat 1: Zed Not moving")).to_be_visible()
    expect(phone.button("Call the game off")).to_be_visible()
    bot.play("a1")
    phone.sees("Your move").tap("b2", "Claim the game")
    phone.is_asked("Zed forfeits?", "Ada wins this game").tap("Claim the game")
    expect(phone.sees("Ada wins").page.locator(".remarks")).to_have_text("Zed stopped playing")

    phone.tap("Leave", "Leave")
    expect(phone.button("Leave")).to_have_count(0)
    site.client.do("new_match", players=[zed, zed])
    phone.tap("Pause")
    phone.sees("Paused").tap("Go on")
    site.client.wait_state(lambda state: not state["paused"])
