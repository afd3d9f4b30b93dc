"""The gallery of broken games, at the engine's boundary and in the conformance kit."""

import re
from itertools import count

import pytest

from glowboard.engine.table.game_adapter import set_up
from glowboard.games import (
    BrokenGame,
    Game,
    HighlightStyle,
    Layout,
    Outcome,
    Piece,
    Region,
    check_game,
)
from glowboard.games.conformance import advice_for
from glowboard.games.library import Library
from glowboard.protocol.errors import Refusal
from glowboard.protocol.messages import decode, encode
from glowboard.protocol.state import State
from tests.support import broken_games as gallery
from tests.support.broken_games import Sound, broken, giving
from tests.support.games import Hop
from tests.support.table import PlayedTable

COUNTER = count()


@pytest.fixture(autouse=True)
def without_installed_games(monkeypatch):
    """Looking for them takes longer than all the rest of a test."""
    monkeypatch.setattr("glowboard.games.library.entry_points", lambda group: [])


def use_every_member(game):
    position, _ = set_up(Library(games=[game]), "sample", {}, 1)
    position.is_draw_on_time()
    try:
        position.legal_text("anything")
    except Refusal as refusal:
        if refusal.code != "illegal_move":
            raise
    for text in ("a1", "b1", "c1"):
        position = position.after(text)
    return position


def assert_caught(game, place):
    with pytest.raises(Refusal) as refusal:
        use_every_member(game)
    message = refusal.value.message
    assert re.fullmatch(rf"sample (failed|is not available): .+ \({place}\)", message), message
    assert len(message.encode()) and len(message) <= 200
    with pytest.raises(BrokenGame, match=place):
        check_game(game)


def cases(values_by_member):
    return [(member, value) for member, values in values_by_member.items() for value in values]


def test_the_game_that_the_gallery_is_made_from_is_sound():
    assert use_every_member(Sound).result.winner == 1
    assert check_game(Sound) == 150


@pytest.mark.parametrize("method", gallery.METHODS)
def test_an_error_names_the_game_the_method_and_the_line(method):
    for fail in gallery.RAISING:
        if method == "read_move" and fail is gallery.raises_what_cannot_be_shown:
            continue  # Here a ValueError means "not a move".
        named = fail.__name__ if method == "__init__" else method
        line = fail.__code__.co_firstlineno + 1
        assert_caught(broken(**{method: fail}), f"in {named}, broken_games.py line {line}")


@pytest.mark.parametrize(("method", "answer"), cases(gallery.BAD_ANSWERS), ids=ascii)
def test_a_bad_answer_is_refused_by_name(method, answer):
    line = giving(None).__code__.co_firstlineno
    assert_caught(broken(**{method: giving(answer)}), f"in {method}, broken_games.py line {line}")


@pytest.mark.parametrize(("name", "value"), cases(gallery.BAD_ATTRIBUTES), ids=ascii)
def test_a_bad_attribute_is_refused_by_name(name, value):
    assert_caught(broken(**{name: value}), f"in {name}, broken_games.py")


def test_an_attribute_s_line_is_found():
    class Untitled(Sound):
        title = None

    with pytest.raises(Refusal, match=r"in title, test_checked.py line \d+"):
        use_every_member(Untitled)


@pytest.mark.parametrize(
    "members",
    [
        {"legal_moves": lambda *call: iter(Sound.legal_moves(*call))},
        {"cells": lambda *call: (held and list(held) for held in Sound.cells(*call))},
        {"picks": lambda game, _, move: [game.move_text(move)]},
        {"to_move": lambda _, at: None if len(at) == 3 else len(at) % 2 == 1},
        {"outcome": lambda _, at: Outcome(0, "all laid", [0, -1]) if len(at) == 3 else None},
        {"describe_move": giving(None)},
        {"sides": "XO", "pieces": {}, "match_games": 0},
    ],
)
def test_what_the_first_release_played_still_plays(members):
    table = PlayedTable(plug_ins=[broken(**members)], game="sample")
    table.send("new_match")
    state = table.play("a1", "b1", "c1")
    assert state.result.winner == 1
    assert decode(encode(state), State) == state


def test_a_plain_game_keeps_a_hook_s_name_for_itself_and_is_told():
    game = type("Own", (Hop,), {"scores": gallery.raises, "layout": "mine"})
    assert not issubclass(game, Sound) and issubclass(game, Game)
    assert check_game(game)
    assert "`layout`, `scores`" in advice_for(game)[0] and "ExtendedGame" in advice_for(game)[0]
    assert advice_for(Hop) == advice_for(Sound) == []


@pytest.mark.parametrize(
    ("members", "report"),
    [
        ({"status": giving("two\nlines")}, "not one short line"),
        ({"scores": lambda *_: (next(COUNTER), 0)}, "changed the position"),
        ({"cells": giving([(0, "stone", -1)] * 3)}, "below 0"),
        ({"layout": Layout(absent=(0,))}, "absent"),
        ({"side_pieces": ("stone", "rock")}, "'rock' is not a key"),
        ({"read_move": lambda _, position, text: 0}, "as another move"),
        ({"read_move": lambda _, position, text: [0][len(text)]}, "IndexError"),
        ({"evaluate": gallery.raises}, "in evaluate"),
        ({"evaluate": giving("good")}, "in evaluate"),
        ({"solver": gallery.exits}, "in solver"),
    ],
)
def test_the_kit_is_stricter_than_the_engine(members, report):
    with pytest.raises(BrokenGame, match=report):
        check_game(broken(**members))


def test_a_game_with_every_addition_conforms():
    game = broken(
        scores=lambda _, at: (len(at), 0),
        status=giving("Lay a stone"),
        regions=giving([Region(0, 0, 2, 1, 1, "#102030")]),
        highlights=giving([(0, "home")]),
        highlight_styles={"home": HighlightStyle("#00ff00", "Home", "dot")},
        read_move=lambda _, position, text: int(text),
        layout=Layout(thin_columns=(1,)),
    )
    assert check_game(game)
    assert use_every_member(game).board.regions[0].seat == 2


def test_a_colour_by_name_is_refused_with_an_example():
    game = broken(pieces={"stone": Piece("stone", "o", rgb="red")})
    with pytest.raises(Refusal, match='Expected a colour such as "#ff0000"'):
        use_every_member(game)
