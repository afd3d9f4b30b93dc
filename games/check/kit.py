"""The conformance kit: it plays a game at random, and checks that its answers agree."""

import time
from collections.abc import Mapping
from contextlib import closing
from random import Random
from typing import Any, NamedTuple

from glowboard.games.check.answers import CheckedGame, Picks, checked, create
from glowboard.games.check.declared import describe
from glowboard.games.check.faults import GameFault, blaming, require
from glowboard.games.game import CHANCE, AnyGame
from glowboard.games.notation import find_move
from glowboard.games.solver import Budget
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import Board, Highlight, Result

LONGEST_GAME = 5_000
# No further game starts once this many moves have been checked.
ENOUGH_MOVES = 3_000
_HASHABLE = "positions must be immutable and hashable, as tuples are"


class BrokenGame(AssertionError):
    """A game broke a rule of the interface. The message says which, and after what moves.

    >>> def test_my_game():
    ...     check_game(MyGame)  # a BrokenGame fails the test, as an assert would
    """


class _Facts(NamedTuple):
    """All that a game says about one position, named after the methods that say it."""

    outcome: Result | None
    cells: Board
    to_move: int
    legal_moves: tuple[tuple[str, Picks], ...]
    highlights: list[Highlight]
    scores: tuple[int, ...] | None
    status: str | None
    move_number: str | None
    chances: list[float] | None
    tick_seconds: float | None
    idle_move: Any


def check_game(
    game: type[AnyGame], options: Mapping[str, Any] | None = None, *, games: int = 50, seed: int = 0
) -> int:
    """Play seeded random games with these options, or else with the defaults and each preset.

    Raises `BrokenGame` at the first fault. Returns how many moves were played.

    >>> from glowboard.games.kalah import Kalah
    >>> check_game(Kalah, games=2) > 0
    True
    """
    try:
        with blaming(game):
            choices = [{}, *(preset.options for preset in describe(game).presets)]
        made = [create(game, each) for each in (choices if options is None else [options])]
    except Refusal as refusal:
        raise BrokenGame(refusal.message) from None
    setups = {setup.options: setup for setup in made}.values()
    return sum(_check_setup(checked(setup), games, Random(seed)) for setup in setups)


def _check_setup(rules: CheckedGame, games: int, rng: Random) -> int:
    known: dict[Any, _Facts] = {}
    moves: list[str] = []
    played = 0
    try:
        with blaming(type(rules.game)):
            for number in range(games):
                moves = []
                positions = _play(rules, rng, known, moves)
                if number == 0:
                    choices = [each for each in positions[:-1] if rules.to_move(each) != CHANCE]
                    require(choices, "no side ever has a move to make", "to_move")
                    _check_solver(rules, rng.choice(choices))
                if (played := played + len(moves)) >= ENOUGH_MOVES:
                    break
    except Refusal as error:
        where = f"after {' '.join(moves)}" if moves else "at the start"
        if len(moves) >= LONGEST_GAME:
            where = "in a random game"
        cause = error.detail if isinstance(error, GameFault) else error.message
        raise BrokenGame(f"{rules.game.id}: {cause} ({where})") from error
    return played


def _play(rules: CheckedGame, rng: Random, known: dict[Any, _Facts], moves: list[str]) -> list[Any]:
    """Play one game and return its positions. Appends to `moves`, for the report of a fault."""
    position, history = rules.start(), []
    require(_is_hashable(position), _HASHABLE, "start")
    require(position == rules.start(), "`start` must give equal positions each time", "start")
    require(not rules.outcome(position), "the game is over before it has begun", "outcome")
    while True:
        facts = _facts(rules, position)
        before = known.setdefault(position, facts)
        for method, one, other in zip(_Facts._fields, before, facts, strict=True):
            require(one == other, "equal positions gave unequal answers", method)
        history.append((position, facts))
        # A game in real time need never end.
        if facts.outcome or ("tick_seconds" in rules.defines and len(moves) >= ENOUGH_MOVES):
            break
        too_long = f"there is no outcome within {LONGEST_GAME:,} moves"
        require(len(moves) < LONGEST_GAME, too_long, "outcome")
        if facts.chances:
            (move,) = rng.choices(rules.moves(position), facts.chances)
            rules.dice(move)
        else:
            rules.evaluate(position)
            if "why_not" in rules.defines:
                firsts = {picks[0] for _, picks in facts.legal_moves}
                for name in rules.cell_indices.keys() - firsts:
                    rules.why_not(position, (name,))
            rules.is_draw_on_time(position, facts.to_move)
            move = rng.choice(rules.legal_moves(position))
        (text,) = rules.move_text([move])
        _check_spellings(rules, position, move, text)
        after = rules.play(position, move)
        require(_is_hashable(after), _HASHABLE, "play")
        is_unchanged = _facts(rules, position) == facts
        require(is_unchanged, f"playing {text} changed the position before it", "play")
        again = rules.play(position, find_move(rules.game, position, text))
        require(after == again, f"playing {text} twice gave unequal positions", "play")
        position = after
        moves.append(text)
    line, cells = facts.outcome.line if facts.outcome else (), facts.cells.cells
    is_held = all(cells[rules.cell_indices[name]] for name in line)
    require(is_held, f"the line {line} must be cells that hold pieces", "outcome")
    for earlier, facts in history:
        require(_facts(rules, earlier) == facts, "later play changed an earlier position", "play")
    return [earlier for earlier, _ in history]


def _facts(rules: CheckedGame, position: Any) -> _Facts:
    result = rules.outcome(position)
    side = rules.to_move(position)
    is_chance, is_choice = not result and side == CHANCE, not result and side != CHANCE
    legal = {} if result else rules.move_text(rules.moves(position))
    tick = rules.tick_seconds(position) if is_choice else None
    return _Facts(
        result,
        rules.board(position, 1)[0],
        side,
        tuple((rules.picks(position, legal) if is_choice else dict.fromkeys(legal, ())).items()),
        rules.highlights(position),
        rules.scores(position),
        rules.status(position),
        None if result else rules.move_number(position),
        rules.chances(position)[1] if is_chance else None,
        tick,
        None if tick is None else rules.idle_move(position),
    )


def _check_spellings(rules: CheckedGame, position: Any, move: Any, text: str) -> None:
    if rules.to_move(position) == CHANCE:
        return
    for typed in ("", "?", text[:-1], f"{text}9", rules.describe_move(position, move), text):
        if (meant := rules.read_move(position, typed)) is not None:
            is_same = text in rules.move_text([meant])
            require(is_same or typed != text, f"it reads {text} as another move", "read_move")


def _check_solver(rules: CheckedGame, position: Any) -> None:
    with blaming(type(rules.game), "solver"):
        if solver := rules.game.solver({}):
            with closing(solver):
                budget = Budget(time.monotonic() + 1, 2, cancelled=CheckedGame.on_call or bool)
                verdict = solver.search(position, budget)
            is_legal = getattr(verdict, "move", None) in rules.legal_moves(position)
            require(is_legal, "its solver chose an illegal move")


def _is_hashable(position: object) -> bool:
    try:
        hash(position)
    except TypeError:
        return False
    return True
