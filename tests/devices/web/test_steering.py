"""Dice, and games whose buttons are moves."""

import re

from playwright.sync_api import expect

from tests.devices.web.test_everyone import MISFITS
from tests.devices.web.test_one_to_six import choose_game
from tests.support.web import SMALL_PHONE

WAYS = ["left", "down", "right", "up"]


def presses(site):
    heard = site.client.heard(f"tables/{site.client.table}/input/web")
    return [(each["button"], each.get("seat")) for each in heard if each["type"] == "press"]


def test_keys_and_swipes_act_at_once_and_a_die_shows_its_pips(site, crowd):
    phone = crowd.open(site.url(), SMALL_PHONE)
    choose_game(phone, "2048")
    phone.tap("Start")
    phone.sees("Your move")
    expect(phone.page.locator("dialog")).to_have_count(0)  # the state can come before the answer
    assert phone.page.evaluate(MISFITS) == []
    for way in WAYS * 3:
        phone.page.keyboard.press(f"Arrow{way.title()}")
    phone.swipe(-60, 10)
    phone.button("Up").tap()
    site.client.wait(lambda: len(presses(site)) >= 14)
    assert [way for way, _ in presses(site)] == [*WAYS * 3, "left", "up"]
    site.client.wait_state(lambda state: sum(each in WAYS for each in state["moves"]) >= 7)

    site.client.do("new_match", game="ludo")
    (face,) = site.client.wait_state(lambda state: state["roll"])["roll"]
    die = phone.page.get_by_role("img", name=f"Rolled {face}")
    expect(die.locator("circle")).to_have_count(face)
    phone.page.get_by_role("link", name="Insight").click()
    expect(phone.page.get_by_text("Ludo has no tree")).to_be_visible()


def test_two_steer_snakes_at_one_phone_and_watch_the_game_again(site, crowd):
    phone = crowd.open(site.url(), SMALL_PHONE)
    choose_game(phone, "Snake for 2")
    phone.page.get_by_label("Steps a second").fill("2")
    phone.tap("Start")
    phone.page.get_by_role("group", name="Player 2").get_by_label("Down").tap()
    phone.sees("Player 1 wins the match")
    assert presses(site) == [("down", 2)]

    phone.page.get_by_role("link", name="See the last game").click()
    phone.tap("Start")
    phone.sees_cell("c13", "Player 1’s head")
    phone.tap("Watch")
    expect(phone.button("End")).to_be_disabled()
    # Where the tail ends up depends on the food, which falls by chance.
    expect(phone.cell("c13")).not_to_have_attribute("aria-label", re.compile("head"))
    expect(phone.button("Review")).to_have_count(0)
