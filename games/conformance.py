"""Checking that a game keeps the promises of `Game`, by playing it at random."""

import time
import traceback
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import msgspec

from glowboard.games.game import AnyGame, Outcome
from glowboard.games.library import Library, describe, options_of
from glowboard.games.notation import find_move
from glowboard.games.solver import Budget
from glowboard.protocol.cells import MAX_SIDE
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import BACK, Options, Piece, Rgb
from glowboard.protocol.topics import is_id

LONGEST_GAME = 5_000
LONGEST_TEXT = 64
# No further game starts once this many moves have been checked.
ENOUGH_MOVES = 3_000


class BrokenGame(AssertionError):
    """A game broke a rule of the interface. The message says which, and after what moves."""


class _Facts(NamedTuple):
    """All that a game says about one position."""

    outcome: Outcome | None
    cells: tuple[Any, ...]
    side: int
    moves: tuple[tuple[str, tuple[str, ...]], ...] = ()


def check_game(
    game: type[AnyGame], options: Mapping[str, Any] | None = None, *, games: int = 50, seed: int = 0
) -> int:
    """Play seeded random games with these options, or else with the defaults and each preset.

    Raises `BrokenGame` at the first fault. Returns how many moves were played.
    """
    game_id = getattr(game, "id", "")
    _require(is_id(game_id), "`id` must be letters, digits, _ and -")
    library = Library(games=[game])
    try:
        library.find(game_id)
        choices = [{}, *(preset.options for preset in describe(game).presets)]
        made = [
            library.create(game_id, each) for each in (choices if options is None else [options])
        ]
    except Refusal as refusal:
        raise BrokenGame(refusal.message) from None
    setups = {setup.options: setup for setup in made}.values()
    return sum(_check_setup(setup, games, Random(seed)) for setup in setups)


def _check_setup(game: AnyGame, games: int, rng: Random) -> int:
    known: dict[Any, _Facts] = {}
    moves: list[str] = []
    played = 0
    try:
        _check_description(game)
        for number in range(games):
            moves = []
            positions = _play(game, rng, known, moves)
            if number == 0:
                _check_solver(game, rng.choice(positions[:-1]))
            if (played := played + len(moves)) >= ENOUGH_MOVES:
                break
    except Exception as error:
        cause = error if isinstance(error, BrokenGame) else _located(error)
        where = f"after {' '.join(moves)}" if moves else "at the start"
        if len(moves) >= LONGEST_GAME:
            where = "in a random game"
        raise BrokenGame(f"{game.id}: {cause} ({where})") from error
    return played


def _located(error: Exception) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error}, in {Path(frame.filename).name} line {frame.lineno}"


def _play(game: AnyGame, rng: Random, known: dict[Any, _Facts], moves: list[str]) -> list[Any]:
    """One game. `moves` grows as it goes, so that a fault can be reported with them."""
    position, history = game.start(), []
    _require(position == game.start(), "`start` must give equal positions each time")
    _require(game.outcome(position) is None, "the game is over before it has begun")
    while True:
        _require(_is_hashable(position), "positions must be immutable and hashable, as tuples are")
        facts = _facts(game, position)
        _check_position(game, position, facts)
        _require(known.setdefault(position, facts) == facts, "equal positions gave unequal answers")
        history.append((position, facts))
        if facts.outcome is not None:
            break
        _require(len(moves) < LONGEST_GAME, f"there is no outcome within {LONGEST_GAME:,} moves")
        move = rng.choice(game.legal_moves(position))
        text = game.move_text(move)
        _require(_is_text(game.describe_move(position, move)), f"{text} has no description")
        after = game.play(position, move)
        _require(_facts(game, position) == facts, f"playing {text} changed the position before it")
        again = game.play(position, find_move(game, position, text))
        _require(after == again, f"playing {text} twice gave unequal positions")
        position = after
        moves.append(text)
    for earlier, facts in history:
        _require(_facts(game, earlier) == facts, "later play changed an earlier position")
    return [earlier for earlier, _ in history]


def _facts(game: AnyGame, position: Any) -> _Facts:
    outcome, cells = game.outcome(position), tuple(game.cells(position))
    if outcome is not None:
        return _Facts(outcome, cells, game.to_move(position))
    moves = game.legal_moves(position)
    paths = tuple((game.move_text(move), game.picks(position, move)) for move in moves)
    return _Facts(None, cells, game.to_move(position), paths)


def _check_position(game: AnyGame, position: Any, facts: _Facts) -> None:
    _require(facts.side in (0, 1), f"`to_move` is 0 or 1, not {facts.side!r}")
    board = range(game.width * game.height)
    _require(len(facts.cells) == len(board), f"`cells` must give {len(board)} cells")
    for held in facts.cells:
        if held is None:
            continue
        is_pair = isinstance(held, tuple) and len(held) == 2 and held[0] in (0, 1, None)
        _require(is_pair and _is_text(held[1]), f"a cell is None or (side, piece), not {held!r}")
    for cell, kind in game.highlights(position):
        _require(cell in board and _is_word(kind), f"{(cell, kind)} is not a cell and a kind")
    if (outcome := facts.outcome) is not None:
        _require(
            isinstance(outcome, Outcome), f"`outcome` gave {outcome!r}, not an Outcome or None"
        )
        _require(
            outcome.winner in (0, 1, None), f"the winner is 0, 1 or None, not {outcome.winner}"
        )
        _require(_is_word(outcome.reason), f"the reason {outcome.reason!r} is not one word")
        held_cells = all(cell in board and facts.cells[cell] for cell in outcome.line)
        _require(held_cells, f"the outcome's line {outcome.line} must be cells that hold pieces")
        return
    _require(facts.moves, "there is no legal move, yet no outcome either")
    _check_moves(facts.moves)
    value = game.evaluate(position)
    _require(value is None or -1 < value < 1, f"`evaluate` gave {value}, not between -1 and 1")


def _check_moves(moves: tuple[tuple[str, tuple[str, ...]], ...]) -> None:
    for text, path in moves:
        _require(_is_word(text), f"the move text {text!r} is not one short word")
        is_path = isinstance(path, tuple) and path and all(map(_is_text, path))
        _require(is_path, f"the picks of {text} must be a tuple of cell names or words")
        _require(BACK not in path, f"{text} has the pick '{BACK}', which is reserved")
    for text, following in pairwise(sorted(text for text, _ in moves)):
        _require(text != following, f"two moves share the text {text!r}")
    for (path, text), (longer, other) in pairwise(sorted((path, text) for text, path in moves)):
        _require(
            longer[: len(path)] != path, f"the picks of {other} begin with all those of {text}"
        )


def _check_description(game: AnyGame) -> None:
    fits = 1 <= game.width <= MAX_SIDE and 1 <= game.height <= MAX_SIDE
    _require(fits, f"`width` and `height` are 1 to {MAX_SIDE}")
    _require(game.match_games is None or game.match_games >= 1, "`match_games` is at least 1")
    for name, value, shape in (
        ("options", options_of(game), Options),
        ("sides", game.sides, tuple[str, str]),
        ("pieces", dict(game.pieces), dict[str, Piece]),
        ("last_move_rgb", game.last_move_rgb, tuple[Rgb, Rgb] | None),
    ):
        try:
            msgspec.json.decode(msgspec.json.encode(value), type=shape)
        except msgspec.ValidationError as error:
            raise BrokenGame(f"`{name}` cannot be sent to devices: {error}") from None
    for key, piece in game.pieces.items():
        _require(len(piece.symbol) == 1, f"the symbol of {key!r} must be one character")
        for glyph in piece.glyphs:
            is_bitmap = len(set(map(len, glyph))) == 1 and set("".join(glyph)) <= set("#.")
            _require(is_bitmap, f"a glyph of {key!r} is not rows of # and . of one length")


def _check_solver(game: AnyGame, position: Any) -> None:
    if solver := game.solver({}):
        try:
            verdict = solver.search(position, Budget(deadline=time.monotonic() + 1, depth=2))
        finally:
            solver.close()
        _require(verdict.move in game.legal_moves(position), "its solver chose an illegal move")


def _is_text(text: Any) -> bool:
    return isinstance(text, str) and text.isprintable() and 1 <= len(text) <= LONGEST_TEXT


def _is_word(text: Any) -> bool:
    return _is_text(text) and " " not in text


def _is_hashable(position: object) -> bool:
    try:
        hash(position)
    except TypeError:
        return False
    return True


def _require(kept: object, rule: str) -> None:
    if not kept:
        raise BrokenGame(rule)
