"""How the chess pieces look. Keys are FEN letters: capitals for White."""

from glowboard.games import Piece

WHITE_RGB, BLACK_RGB = "#ffffff", "#ffb000"

# Squares have no gap between them at four pixels, so those glyphs leave a column dark.
_GLYPHS = {
    "pawn": (
        "... .#. .#.",
        ".... .... .#.. ###.",
        "..... ..... ..#.. ..#.. .###.",
        "....... ....... ...#... ..###.. ...#... ...#... ..###..",
    ),
    "knight": (
        "##. .## .##",
        "##.. ###. .##. .##.",
        "..#.. .###. ##.#. ..##. .###.",
        "...#... ..###.. .#####. .#..##. ...###. ..####. .#####.",
    ),
    "bishop": (
        ".#. #.# .#.",
        ".#.. #.#. .#.. ###.",
        "..#.. .#.#. .###. ..#.. .###.",
        "...#... ..##... .##.##. .#####. ..###.. ...#... .#####.",
    ),
    "rook": (
        "#.# ### ###",
        ".... #.#. ###. ###.",
        "..... .#.#. .###. .###. .###.",
        "....... .#.#.#. .#####. ..###.. ..###.. ..###.. .#####.",
    ),
    "queen": (
        "#.# .#. ###",
        "#.#. ###. .#.. ###.",
        "#.#.# #.#.# .###. ..#.. .###.",
        "#..#..# #..#..# .#.#.#. .#####. ..###.. ..###.. .#####.",
    ),
    "king": (
        ".#. ### .#.",
        ".#.. ###. .#.. ###.",
        "..#.. .###. ..#.. .###. .###.",
        "...#... ..###.. ...#... .#####. .#####. ..###.. .#####.",
    ),
}


def _piece_set(letters: str, symbols: str, rgb: str) -> dict[str, Piece]:
    return {
        letter: Piece(
            name, symbol, tuple(tuple(each.split()) for each in glyphs), rgb, minor=name == "pawn"
        )
        for letter, symbol, (name, glyphs) in zip(letters, symbols, _GLYPHS.items(), strict=True)
    }


PIECES = _piece_set("PNBRQK", "♙♘♗♖♕♔", WHITE_RGB) | _piece_set("pnbrqk", "♟♞♝♜♛♚", BLACK_RGB)
