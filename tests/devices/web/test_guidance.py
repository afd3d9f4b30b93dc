"""What a page shows so that nobody has to guess."""

from playwright.sync_api import expect

from tests.support.web import LAPTOP

PROMOTION = {"fen": "7k/P7/8/8/8/8/8/K7 w - - 0 1"}


def test_board_has_one_cursor_and_its_words_can_be_clicked(site, crowd):
    site.client.do("new_match", game="chess", options=PROMOTION)
    board = crowd.open(site.url("/board", site.local_origin), LAPTOP, reduced_motion="reduce")
    places = [board.button(name).bounding_box() for name in ("OK", "a8")]
    board.tap("a7")
    expect(board.page.get_by_text("a7 → …")).to_be_visible()
    assert [board.button(name).bounding_box() for name in ("OK", "a8")] == places
    board.tap("Mute")
    board.page.keyboard.press("Enter")
    expect(board.button("Knight")).to_be_visible()
    board.tap("h8")
    expect(board.page.locator(".toast")).not_to_be_empty()
    board.tap("Knight")
    site.client.wait_state(lambda state: state["moves"] == ["a7a8n"])
    expect(board.page.get_by_role("link", name="See the last game")).to_be_visible()
    board.tap("a1")
    board.is_told("The game is over")


def test_a_hint_shows_only_to_whoever_asked(site, crowd):
    table = site.client.table
    ai = site.stack.client(f"{table}-ai", table=table)
    presence = {"online": True, "role": "ai", "tables": [table], "games": ["tictactoe"]}
    ai.publish(f"devices/{ai.name}", {**presence, "levels": ["best"]})
    ada, bob = crowd.open(site.url()), crowd.open(site.url())
    ada.sit(1, "Ada")
    bob.sit(2, "Bob")
    site.client.do("new_match", first=1)
    ada.tap("Hint")
    ai.wait_state(lambda state: state["hint_wanted"])
    ai.do("suggest", move="b2")
    ada.sees_cell("b2", "hint")
    bob.tap("a1")
    bob.is_told("It is Ada's turn")
    assert "hint" not in bob.cell("b2").get_attribute("aria-label")
    assert "Hint:" not in bob.page.locator("#app").text_content()
    ai.close()
