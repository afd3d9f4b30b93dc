"""Finished games: the list, stepping through one, its review, and the ranking."""

import re

from playwright.sync_api import expect

from glowboard.engine.store.ranking import MAX_QUICK_GAMES
from tests.support.results import store_games
from tests.support.web import LAPTOP

A_PAGE = 20
# A remark may have gone again before the test looks.
NOTE_REMARKS = """
    window.remarks = [];
    const note = () => remarks.push(document.querySelector("main [role=status]")?.textContent);
    const changes = {characterData: true, childList: true, subtree: true};
    new MutationObserver(note).observe(document, changes);
"""


def test_a_loser_is_shown_where_they_went_wrong(open_site, crowd):
    site = open_site("ai", lan=True)
    phone = crowd.open(site.url())
    phone.sit(2, "Ada", "Cyan")
    site.client.do("new_match", games=1, moves=["b2", "a2", "a1", "c3", "c1", "b1"])
    site.client.play("a3")
    turn = site.client.do("sync")["turn"]

    phone.page.get_by_role("link", name="Where did I go wrong?").click()
    mistake = phone.button("Ada: 2. a2")
    expect(mistake).to_contain_text("ProvenThrew away a draw. Better:")
    expect(phone.page.get_by_text("1 of 7")).to_be_visible()
    expect(phone.page.get_by_role("grid").get_by_label("hint")).to_have_count(1)
    phone.tap("Forward")
    phone.sees_cell("a2", "Ada’s nought")
    assert site.client.do("sync")["turn"] == turn

    site.client.do("new_match", games=1, moves=["a1", "b1", "a2", "b2"])
    site.client.play("a3")
    phone.page.reload()
    expect(mistake).to_be_visible()
    expect(phone.page.locator(".sides > span").last).to_have_attribute("style", re.compile("cyan"))
    graph = phone.page.get_by_role("img", name="Chances")
    graph.click(position={"x": graph.bounding_box()["width"] * 6 / 7, "y": 20})
    expect(phone.page.get_by_text("6 of 7")).to_be_visible()

    phone.visit(site.url("/history", paste=1))
    phone.page.get_by_label("Moves, as").fill("1. b2 B2")
    phone.tap("Review")
    phone.is_told("Move 2: b2 is taken")
    phone.page.get_by_label("Moves, as").fill("1. b2 A2")
    phone.tap("Review")
    expect(phone.button("O: 2. a2")).to_contain_text("Proven")
    phone.page.reload()
    expect(phone.page.get_by_role("grid").get_by_label("hint")).to_have_count(1)
    phone.sees_cell("b2", "cross")
    phone.page.go_back()
    phone.tap("Play on")
    phone.button("Start").press("Enter")
    phone.sees_cell("a2", "nought")


def test_games_are_listed_stepped_through_downloaded_and_ranked(open_site, crowd):
    site = open_site(lan=True)
    buttons = site.client
    players = [{"name": "Ada"}, {"name": "Bob"}]
    buttons.do("new_match", game="chess", players=players)
    buttons.play("f2f3", "e7e5", "g2g4", "d8h4")
    for _ in range(A_PAGE):
        buttons.do("new_match", players=[{"name": "Cy"}, {"name": "Ada"}])
        buttons.play("a1", "b2")
        buttons.do("resign", seat=1)

    laptop = crowd.open(site.url("/ranking"), LAPTOP, reduced_motion="reduce")
    page = laptop.page
    expect(page.get_by_role("row", name=f"Ada {A_PAGE} 0 1 {A_PAGE}")).to_be_visible()
    laptop.choose("Order by", "Wins")
    expect(page.get_by_role("rowheader")).to_have_text(["Ada", "Bob", "Cy"])
    page.get_by_label("Game").select_option(label="Chess")
    expect(page.get_by_role("rowheader")).to_have_text(["Bob", "Ada"])
    page.get_by_label("Since").fill("2999-01-01")
    expect(page.get_by_text("No games to rank")).to_be_visible()

    page.get_by_role("link", name="Games").click()
    games = page.get_by_role("listitem")
    expect(games).to_have_count(A_PAGE)
    laptop.tap("Older")
    expect(games).to_contain_text(["Bob won · Checkmate"])
    laptop.tap("Newer")
    expect(games).to_have_count(A_PAGE)
    page.get_by_label("Player").fill("bob")
    page.keyboard.press("Enter")
    expect(games).to_have_count(1)
    games.click()

    laptop.sees_cell("h4", "Bob’s queen")
    page.keyboard.press("ArrowLeft")
    laptop.sees_cell("h4", "empty")
    laptop.tap("1. f3")
    laptop.sees_cell("e5", "empty")
    with page.expect_download() as download:
        laptop.tap("Download PGN")
    assert download.value.suggested_filename == "chess-1.pgn"
    assert "1. f3 e5 2. g4 Qh4#" in download.value.path().read_text()

    ai = {"online": True, "role": "ai", "tables": ["main"], "games": ["chess"]}
    buttons.publish("devices/new", ai)
    page.reload()
    laptop.tap("Review this game")
    answer = {"id": buttons.wait_on("tables/main/ask/web", bool)["id"], "turn": 0, "tree": None}
    guess = {"ply": 2, "side": 0, "lost": "draw", "exact": False, "cells": ["e2", "e4"]}
    mistakes = [{**guess, "better": "e2e4", "better_words": "e4"}]
    review = {"done": 3, "total": 4, "proven": 0, "mistakes": mistakes}
    buttons.publish("tables/main/analysis/new", {**answer, "review": review})
    expect(page.get_by_text("Reviewed 3 of 4 moves")).to_be_visible()
    expect(laptop.button("Ada: 2. g4")).to_contain_text("EstimateProbably threw away a draw")
    buttons.publish("devices/new", {"online": False})
    laptop.is_told("The computer has gone away")
    page.go_back()
    expect(games).to_have_count(1)


def test_a_forgotten_name_leaves_the_pages_that_are_open(open_site, stack, crowd):
    store_games(stack.data, [("Ada", "Bob", 1)])
    site = open_site()
    pages = [crowd.open(site.url(path)).page for path in ("/ranking", "/history")]
    pages[1].get_by_role("listitem").click()
    expect(pages[1].get_by_role("heading", name="Ada won")).to_be_visible()
    expect(pages[0].get_by_role("rowheader")).to_have_text(["Ada", "Bob"])
    assert stack.run("players", "forget", "Ada").returncode == 0
    expect(pages[0].get_by_role("rowheader")).to_have_text(["Bob"])
    expect(pages[1].get_by_role("heading", name="Forgotten player won")).to_be_visible()


def test_a_pending_ranking_says_so_and_is_asked_for_again(open_site, stack, crowd):
    games = MAX_QUICK_GAMES + 1
    store_games(stack.data, [("Ada", "Bob", 1)] * games)
    phone = crowd.open_new(open_site().url("/ranking"), NOTE_REMARKS)
    expect(phone.page.get_by_role("row", name=f"Ada {games} 0 0")).to_be_visible()
    remarks = phone.page.evaluate("remarks")
    assert ([*dict.fromkeys(filter(None, remarks))], remarks[-1]) == (
        ["Working out the ratings…"],
        "",
    )
