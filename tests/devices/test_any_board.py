"""Other people's games combine the parts of the wider picture in ways that ours do not."""

import random

from msgspec.structs import replace

from glowboard.devices import sample_state
from glowboard.devices.common.pixels.display import pixel_display
from glowboard.devices.common.pixels.layout import Panel
from glowboard.devices.common.symbols import live_board
from glowboard.devices.common.text.display import text_display
from glowboard.devices.max7219.run import display_of
from glowboard.devices.max7219.settings import MatrixSettings
from glowboard.devices.terminal import screen
from glowboard.protocol.cells import cell_names
from glowboard.protocol.state import Board, BoardRegion, Cell, Highlight, Layout, Piece
from tests.support.displays import scene_of


def any_state(chance):
    def some(items):
        return tuple(chance.sample(items, chance.choice([0, 0, len(items), len(items) // 2])))

    def cell():
        count = chance.choice([None, None, 0, 3, 48, -1, 10**9]) if has_counts else None
        return chance.choice([None, Cell(chance.choice([None, 1, 2]), chance.choice("xo?"), count)])

    def labels(count):
        return tuple(chance.choices(["", "a", "李", "long"], k=chance.choice([0, count])))

    def region():
        left, top = chance.randrange(width), chance.randrange(height)
        size = chance.randint(1, width - left), chance.randint(1, height - top)
        return BoardRegion(
            left, top, *size, chance.choice([None, 2]), chance.choice([None, "#102030"])
        )

    width, height = chance.choice([1, 2, 3, 5, 8, 14]), chance.choice([1, 2, 3, 4, 7])
    names, has_counts = cell_names(width, height), chance.random() < 0.5
    indices = range(len(names))
    layout = Layout(
        some(range(height)),
        some(range(width)),
        some(indices),
        column_labels=labels(width),
        row_labels=labels(height),
        links=tuple((each, chance.choice(indices)) for each in some(indices)),
        offset_rows=chance.random() < 0.3,
        grounds=tuple((each, "#804000") for each in some(indices)),
    )
    flags = (chance.random() < 0.3 for _ in range(3))
    regions = tuple(region() for _ in range(chance.choice([0, 1, 5])))
    looks = ["fill", "ring", "dot", "new", None]
    state = sample_state(
        board=Board(width, height, tuple(cell() for _ in names), *flags, layout, regions),
        pieces={"x": Piece("x", "", (("#",),), minor=True), "o": Piece("o", "李", rgb="#ffffff")},
        cursor=chance.choice(names),
        choices=some(names),
        picked=some(names)[:1],
        highlights=tuple(Highlight(each, "own", look=chance.choice(looks)) for each in some(names)),
    )
    return replace(state, players=tuple(replace(each, points=7) for each in state.players))


def test_every_display_draws_any_board():
    chance = random.Random(1)
    for _ in range(250):
        scene = scene_of(any_state(chance))
        sides = (chance.choice([3, 4, 8, 16, 21]) for _ in range(2))
        panel = Panel(*sides, chance.choice(["shared", "ring", "none"]))
        for display in (pixel_display(panel), display_of(MatrixSettings())):
            mirror = display.mirror(display.draw(scene, 0), scene)
            assert all(
                0 <= x <= mirror.width - width and 0 <= y <= mirror.height - height
                for x, y, width, height in mirror.cells
            )
        assert [*map(len, text_display(16, 2).draw(scene, 5))] == [16, 16]
        lines = screen.draw(screen.Screen("main", scene.view, None, None, ""), 80, 24)
        assert len(lines) == 24
        assert len(live_board(scene.view.state, 80)) == scene.view.state.board.height + 1
