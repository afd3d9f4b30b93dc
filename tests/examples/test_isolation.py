from glowboard.games import check_game
from tests.support.machine import ROOT


def test_the_manual_shows_the_entry_point_that_the_package_has():
    line = 'isolation = "glowboard_isolation:Isolation"'
    for path in ("docs/write-a-game.md", "examples/isolation/pyproject.toml"):
        assert line in (ROOT / path).read_text()


def test_the_installed_package_conforms_and_plays_with_its_own_words(installed, table):
    assert check_game(table.library.spec("isolation", {}).load(), games=5) > 50
    state = table.send("new_match", game="isolation")
    assert (state.game_status, set(state.legal)) == ("47 squares left", {"d2", "e3", "g3"})
    while state.phase == "playing":
        state = table.press("ok")
    assert state.result.text == "No jump left"
