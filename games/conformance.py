"""Checking that a game keeps the promises of `Game`, by playing it at random."""

import time
from collections.abc import Mapping
from itertools import pairwise
from random import Random
from typing import Any, NamedTuple

from glowboard.games.checked import CheckedGame, checked
from glowboard.games.faults import BadAnswer, GameFault, definition_of
from glowboard.games.game import AnyGame, Hooks
from glowboard.games.library import Library, describe
from glowboard.games.notation import find_move
from glowboard.games.solver import Budget, Solver
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import BACK, Board, Highlight, Result
from glowboard.protocol.topics import is_id

LONGEST_GAME = 5_000
LONGEST_TEXT = 64
# No further game starts once this many moves have been checked.
ENOUGH_MOVES = 3_000
# A solver is asked to take one second, but may first have to load.
SOLVER_SECONDS = 20
_HASHABLE = "positions must be immutable and hashable, as tuples are"


class BrokenGame(AssertionError):
    """A game broke a rule of the interface. The message says which, and after what moves."""


class _Facts(NamedTuple):
    """All that a game says about one position."""

    result: Result | None
    board: Board
    side: int
    moves: tuple[tuple[str, tuple[str, ...]], ...]
    highlights: list[Highlight]
    scores: tuple[int, int] | None
    status: str | None
    move_number: str | None


def check_game(
    game: type[AnyGame], options: Mapping[str, Any] | None = None, *, games: int = 50, seed: int = 0
) -> int:
    """Play seeded random games with these options, or else with the defaults and each preset.

    Raises `BrokenGame` at the first fault. Returns how many moves were played.
    """
    game_id = getattr(game, "id", "")
    if not (isinstance(game_id, str) and is_id(game_id)):
        raise BrokenGame(f"`id` must be letters, digits, _ and - ({definition_of(game, 'id')})")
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
    return sum(_check_setup(checked(setup), games, Random(seed)) for setup in setups)


def advice_for(game: type[AnyGame]) -> list[str]:
    """What is allowed, but may not be what the author meant."""
    hooks = [name for name in vars(Hooks) if not name.startswith("_") and hasattr(game, name)]
    if issubclass(game, Hooks) or not hooks:
        return []
    names = ", ".join(f"`{name}`" for name in hooks)
    return [f"{game.id} has {names}, which Glowboard uses only in a subclass of ExtendedGame"]


def _check_setup(rules: CheckedGame, games: int, rng: Random) -> int:
    known: dict[Any, _Facts] = {}
    moves: list[str] = []
    played = 0
    try:
        _check_constants(rules)
        for number in range(games):
            moves = []
            positions = _play(rules, rng, known, moves)
            if number == 0:
                _check_solver(rules, rng.choice(positions[:-1]))
            if (played := played + len(moves)) >= ENOUGH_MOVES:
                break
    except Exception as error:
        where = f"after {' '.join(moves)}" if moves else "at the start"
        if len(moves) >= LONGEST_GAME:
            where = "in a random game"
        raise BrokenGame(f"{rules.call.name}: {_cause(rules, error)} ({where})") from error
    return played


def _cause(rules: CheckedGame, error: Exception) -> str:
    if isinstance(error, GameFault):
        return error.detail
    if isinstance(error, BadAnswer):
        return f"{error} ({definition_of(type(rules.game), error.member)})"
    return f"{type(error).__name__}: {error}"


def _play(rules: CheckedGame, rng: Random, known: dict[Any, _Facts], moves: list[str]) -> list[Any]:
    """One game. `moves` grows as it goes, so that a fault can be reported with them."""
    with rules.call:
        position, history = rules.start(), []
        _require(_is_hashable(position), "start", _HASHABLE)
        _require(position == rules.start(), "start", "`start` must give equal positions each time")
        _require(not rules.outcome(position), "outcome", "the game is over before it has begun")
    while True:
        facts = _facts(rules, position)
        with rules.call:
            _check_position(rules, position, facts)
        _require_same(known.setdefault(position, facts), facts)
        history.append((position, facts))
        if facts.result is not None:
            break
        too_long = f"there is no outcome within {LONGEST_GAME:,} moves"
        _require(len(moves) < LONGEST_GAME, "outcome", too_long)
        with rules.call:
            move = rng.choice(rules.legal_moves(position))
            (text,) = rules.move_text([move])
            _check_spellings(rules, position, move, text)
            after = rules.play(position, move)
        _require(_is_hashable(after), "play", _HASHABLE)
        is_unchanged = _facts(rules, position) == facts
        _require(is_unchanged, "play", f"playing {text} changed the position before it")
        with rules.call:
            again = rules.play(position, find_move(rules.game, position, text))
        _require(after == again, "play", f"playing {text} twice gave unequal positions")
        position = after
        moves.append(text)
    for earlier, facts in history:
        _require(_facts(rules, earlier) == facts, "play", "later play changed an earlier position")
    return [earlier for earlier, _ in history]


def _facts(rules: CheckedGame, position: Any) -> _Facts:
    with rules.call:
        result = rules.outcome(position)
        legal = () if result else rules.legal_moves(position)
        return _Facts(
            result,
            rules.board(position, 1)[0],
            rules.to_move(position),
            tuple(zip(rules.move_text(legal), rules.picks(position, legal), strict=True)),
            rules.highlights(position),
            rules.scores(position),
            rules.status(position),
            None if result else rules.move_number(position),
        )


def _require_same(before: _Facts, now: _Facts) -> None:
    methods = {"result": "outcome", "board": "cells", "side": "to_move", "moves": "legal_moves"}
    for name, one, other in zip(_Facts._fields, before, now, strict=True):
        _require(one == other, methods.get(name, name), "equal positions gave unequal answers")


def _check_position(rules: CheckedGame, position: Any, facts: _Facts) -> None:
    cells, indices = facts.board.cells, rules.cell_indices
    for held in set(map(type, rules.game.cells(position))):
        _require(held is not list, "cells", "a cell is None or a tuple (side, piece), not a list")
    for cell in set(filter(None, cells)):
        _require(_is_text(cell.piece), "cells", f"the piece {cell.piece!r} is not a short text")
        _require((cell.count or 0) >= 0, "cells", f"the count {cell.count} is below 0")
    absent = facts.board.layout.absent if facts.board.layout else ()
    _require(not any(cells[at] for at in absent), "cells", "a piece stands on an absent cell")
    for mark in facts.highlights:
        _require(_is_word(mark.kind), "highlights", f"the kind {mark.kind!r} is not one word")
    for method, text in (("status", facts.status), ("move_number", facts.move_number)):
        _require(not text or _is_text(text), method, f"{text!r} is not one short line")
    if (result := facts.result) is not None:
        _require(
            _is_word(result.reason), "outcome", f"the reason {result.reason!r} is not one word"
        )
        is_held = all(name in indices and cells[indices[name]] for name in result.line)
        _require(is_held, "outcome", f"the line {result.line} must be cells that hold pieces")
        return
    _check_moves(facts.moves)
    picks = rules.game.picks(position, rules.legal_moves(position)[0])
    _require(isinstance(picks, tuple), "picks", f"the picks {picks!r} must be a tuple")
    on_absent = {pick for _, path in facts.moves for pick in path if indices.get(pick) in absent}
    _require(not on_absent, "picks", f"the absent cells {sorted(on_absent)} cannot be picked")
    rules.evaluate(position)
    rules.is_draw_on_time(position, facts.side)


def _check_moves(moves: tuple[tuple[str, tuple[str, ...]], ...]) -> None:
    for text, path in moves:
        _require(_is_word(text), "move_text", f"the move text {text!r} is not one short word")
        _require(all(map(_is_text, path)), "picks", f"the picks of {text} must be short texts")
        _require(BACK not in path, "picks", f"{text} has the pick '{BACK}', which is reserved")
    for text, following in pairwise(sorted(text for text, _ in moves)):
        _require(text != following, "move_text", f"two moves share the text {text!r}")
    for (path, text), (longer, other) in pairwise(sorted((path, text) for text, path in moves)):
        is_apart = longer[: len(path)] != path
        _require(is_apart, "picks", f"the picks of {other} begin with all those of {text}")


def _check_spellings(rules: CheckedGame, position: Any, move: Any, text: str) -> None:
    words = rules.describe_move(position, move)
    _require(_is_text(words), "describe_move", f"{text} has no description")
    for typed in ("", "?", text[:-1], f"{text}9", str(words)):
        if (meant := rules.read_move(position, typed)) is not None:
            rules.move_text([meant])
    if (meant := rules.read_move(position, text)) is not None:
        is_same = rules.move_text([meant]) == [text]
        _require(is_same, "read_move", f"it reads {text} as another move")


def _check_constants(rules: CheckedGame) -> None:
    game, constants = rules.game, rules.constants
    _require(game.match_games != 0, "match_games", "`match_games` is at least 1")
    _require(len(game.sides) == 2, "sides", "`sides` must be a pair")
    pieces = rules.pieces(constants.empty_board)
    for key, piece in pieces.items():
        _require(len(piece.symbol) == 1, "pieces", f"the symbol of {key!r} must be one character")
        for glyph in piece.glyphs:
            is_bitmap = len(set(map(len, glyph))) == 1 and set("".join(glyph)) <= set("#.")
            rule = f"a glyph of {key!r} is not rows of # and . of one length"
            _require(is_bitmap, "pieces", rule)
    for key in constants.side_pieces or ():
        _require(key in pieces, "side_pieces", f"{key!r} is not a key in `pieces`")


def _check_solver(rules: CheckedGame, position: Any) -> None:
    def search(solver: Solver[Any, Any]) -> None:
        verdict = solver.search(position, Budget(deadline=time.monotonic() + 1, depth=2))
        is_legal = getattr(verdict, "move", None) in rules.legal_moves(position)
        _require(is_legal, "solver", "its solver chose an illegal move")

    with rules.call._replace(extra_seconds=SOLVER_SECONDS):
        rules.solver(search)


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


def _require(kept: object, member: str, rule: str) -> None:
    if not kept:
        raise BadAnswer(rule, member)
