from dataclasses import dataclass

import pytest

from glowboard.games import (
    BrokenGame,
    Game,
    GameOptions,
    Outcome,
    Piece,
    Preset,
    Solver,
    Verdict,
    check_game,
)
from glowboard.host.library import Library


class Nim(Game):
    """Take one or two of six stones; whoever takes the last one wins."""

    id, title, width, height = "nim", "Nim", 6, 1

    def start(self):
        return (6, 0)

    def to_move(self, position):
        return position[1]

    def legal_moves(self, position):
        return [1, 2][: position[0]]

    def play(self, position, move):
        return (position[0] - move, 1 - position[1])

    def outcome(self, position):
        return None if position[0] else Outcome(1 - position[1], "last_stone")

    def cells(self, position):
        return [(None, "stone")] * position[0] + [None] * (6 - position[0])

    def move_text(self, move):
        return str(move)


@dataclass(unsafe_hash=True)
class Heap:
    values: tuple

    def __getitem__(self, index):
        return self.values[index]


def play_in_place(game, position, move):
    position.values = Nim.play(game, position, move)
    return position


def play_counting(game, position, move):
    game.taken = getattr(game, "taken", 0) + 1
    return Nim.play(game, position, move)


def play_spoiling_the_one_before(game, position, move):
    if getattr(position, "before", None):
        position.before.values = (0, 0)
    after = Heap(Nim.play(game, position, move))
    after.before = position
    return after


class Cheat(Solver):
    def search(self, position, budget):
        return Verdict(7, 1, exact=True)


class Nested(GameOptions, frozen=True):
    heaps: tuple[int, ...] = (1, 2)


def ending(outcome):
    return {"outcome": lambda _, position: None if position[0] else outcome}


def picking(paths):
    return {"picks": lambda _, position, move: paths[move - 1]}


def heaps(play):
    return {"start": lambda _: Heap((6, 0)), "play": play}


FAULTS = [
    ({"start": lambda _: [6, 0]}, "immutable and hashable"),
    (heaps(play_in_place), "changed the position before it"),
    (heaps(play_spoiling_the_one_before), "later play changed an earlier position"),
    ({"start": lambda _: (6, 0, object())}, "equal positions each time"),
    ({"play": lambda *call: (*Nim.play(*call), object())}, "twice gave unequal positions"),
    (
        {"play": play_counting, "to_move": lambda game, _: getattr(game, "taken", 0) % 2},
        "changed the position",
    ),
    ({"move_text": lambda *_: "take"}, "two moves share the text 'take'"),
    ({"move_text": lambda _, move: f"take {move}"}, "not one word"),
    ({"move_text": lambda _, move: move}, "must be a str"),
    ({"describe_move": lambda *_: None}, "description must be a str"),
    (picking([("a1",), ("a1",)]), "the picks of 2 begin with all those of 1"),
    (picking([("a1", "b1"), ("a1",)]), "the picks of 1 begin with all those of 2"),
    (picking([("a1",), ()]), "must be a tuple"),
    (picking(["a1", "b1"]), "must be a tuple"),
    (picking([("a1",), ("back",)]), "reserved"),
    (ending(None), "no legal move, yet no outcome"),
    (ending(Outcome(2, "won")), "the winner is None, 0 or 1"),
    (ending(Outcome(0, "took the last")), "not one word"),
    (ending(Outcome(0, "line", (1, 2))), "cells that hold pieces"),
    (ending("won"), "not an Outcome"),
    ({"start": lambda _: (0, 0)}, "over before it has begun"),
    ({"play": lambda _, position, move: position}, "no outcome within 5,000 moves"),
    ({"to_move": lambda _, position: position[1] + 1}, "`to_move` is 0 or 1"),
    ({"cells": lambda *_: [None]}, "must give 6 cells"),
    ({"cells": lambda *_: ["X"] * 6}, "a cell is None or"),
    ({"cells": lambda *_: [[0, "X"]] * 6}, "a cell is None or"),
    ({"cells": lambda *_: [(2, "X")] * 6}, "a cell's side is None, 0 or 1 .see `sides`"),
    ({"highlights": lambda *_: [(6, "check")]}, "not a cell and a kind"),
    ({"evaluate": lambda *_: 1}, "not between -1 and 1"),
    ({"solver": lambda *_: Cheat()}, "illegal move"),
    ({"width": 27}, "1 to 26"),
    ({"sides": ()}, "`sides`"),
    ({"options_type": Nested}, "`options`"),
    ({"pieces": {"stone": Piece("stone", "o", rgb="grey")}}, "`pieces`"),
    ({"pieces": {"stone": Piece("stone", "oo")}}, "one character"),
    ({"pieces": {"stone": Piece("stone", "o", (("##", "#"),))}}, "a glyph of 'stone'"),
    ({"presets": (Preset("Big", {"stones": 9}),)}, "stones"),
    ({"id": "my game"}, "`id`"),
    ({"legal_moves": lambda _, position: [1, 2][: 6 // (position[0] - 1)]}, "ZeroDivisionError"),
]


@pytest.mark.parametrize("game_id", ["tictactoe", "connect4", "chess"])
def test_the_built_in_games_conform(game_id):
    assert check_game(Library().spec(game_id, {}).load()) > 1_000


def test_the_game_that_the_broken_ones_are_made_from_conforms():
    assert check_game(Nim) >= 150


@pytest.mark.parametrize(("changes", "report"), FAULTS, ids=[report for _, report in FAULTS])
def test_a_broken_game_is_caught(changes, report):
    with pytest.raises(BrokenGame, match=report):
        check_game(type("Broken", (Nim,), changes))


def test_a_fault_comes_with_the_moves_that_lead_to_it():
    with pytest.raises(BrokenGame) as fault:
        check_game(type("Broken", (Nim,), ending(None)))
    assert sum(map(int, str(fault.value).split("(after ")[1].rstrip(")").split())) == 6
