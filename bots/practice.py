"""A bot against a level or another bot, in this process, so that it can be debugged."""

import random
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from glowboard.bots.entrants import Entrant
from glowboard.bots.runner import BotFile, BrokenRule
from glowboard.games import CHANCE, board_text
from glowboard.games.check.answers import checked
from glowboard.games.check.kit import LONGEST_GAME
from glowboard.games.game import AnyGame
from glowboard.games.solver import counted_budget
from glowboard.protocol.errors import UserError
from glowboard.search.algorithms import searcher
from glowboard.search.levels import STRENGTHS, choose_move
from glowboard.search.solvers import Solvers

MOVE_SECONDS = 1.0
# A level's search is counted in positions, so that a seed repeats its moves.
LEVEL_SECONDS = 0.2


class Side(NamedTuple):
    name: str
    choose: Callable[[Any], Any]
    begin: Callable[[], object] = bool


class Score(NamedTuple):
    wins: int
    draws: int
    losses: int
    has_failed: bool


def practise(game: AnyGame, mine: Entrant, other: Entrant, games: int, seed: int) -> Score:
    """Print every move. The opponent takes all the other sides, and the sides rotate."""
    random.seed(seed)  # for bots that use the `random` module
    rng, results, has_failed = random.Random(seed), [], False
    with Solvers({}) as solvers:
        me, opponent = (_side(game, each, solvers, rng) for each in (mine, other))
        for number in range(games):
            own = number % len(game.sides)
            sides = [me if side == own else opponent for side in range(len(game.sides))]
            print(f"\nGame {number + 1} of {games}: {me.name} is {game.sides[own]}")
            result, failed = _play(game, sides, own, rng)
            results.append(result)
            has_failed |= failed
    return Score(results.count(1), results.count(0), results.count(-1), has_failed)


def _side(game: AnyGame, entrant: Entrant, solvers: Solvers, rng: random.Random) -> Side:
    if entrant.file:
        bot = _loaded(entrant.file)
        return Side(
            entrant.name,
            lambda position: bot.move(game, position, MOVE_SECONDS),
            lambda: bot.new_game(game),
        )
    search, speed = searcher("auto", solvers), solvers.speed(game)

    def choose(position: Any) -> Any:
        budget = counted_budget(LEVEL_SECONDS, speed, rng)
        return choose_move(search, STRENGTHS[entrant.level or "best"], game, position, budget)

    return Side(entrant.name, choose)


def _loaded(file: Path) -> BotFile:
    try:
        return BotFile(file.absolute())
    except BrokenRule as error:
        raise UserError(f"{file} {error}") from None
    except Exception as error:
        _print_traceback(error)
        raise UserError(f"{file} cannot be loaded") from None


def _play(game: AnyGame, sides: list[Side], own: int, rng: random.Random) -> tuple[int, bool]:
    """1 if the side `own` wins, 0 for a draw and -1 for a loss; and whether a bot failed."""
    rules, begun = checked(game), set[Side]()
    position = rules.start()
    for _ in range(LONGEST_GAME):
        if (result := rules.outcome(position)) and (outcome := game.outcome(position)):
            ending = "No winner" if outcome.winner is None else f"{sides[outcome.winner].name} wins"
            if len(sides) == 1:
                ending = "Game over" if outcome.winner is None else "Solved"
            scores = f", scores {list(points)}" if (points := rules.scores(position)) else ""
            print(f"{board_text(game, position)}\n{ending}: {result.text or result.reason}{scores}")
            is_first = result.places[own] == 1 and len(sides) > 1
            return (1 if outcome.winner == own else 0 if is_first else -1), False
        if (side := rules.to_move(position)) == CHANCE:
            name, (move,) = "Chance", rng.choices(*rules.chances(position))
        else:
            print(board_text(game, position))
            name = (player := sides[side]).name
            try:
                if player not in begun:
                    begun.add(player)
                    player.begin()
                move = player.choose(position)
            except Exception as error:
                _print_traceback(error)
                cause = error if isinstance(error, BrokenRule) else "raised an error"
                print(f"{name} {cause}, and forfeits")
                return (-1 if side == own else 1), True
        words = rules.describe_move(position, move)
        print(f"{name} plays {words}" + ("" if move == words else f" (in Python, {move!r})"))
        position = rules.play(position, move)
    print(f"Stopped after {LONGEST_GAME:,} moves, as a draw")
    return 0, False


def _print_traceback(error: Exception) -> None:
    """Print the traceback, starting at the first frame in the bot's own code."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals["__name__"].startswith("glowboard."):
        frames = frames.tb_next
    if not isinstance(error, BrokenRule):
        print("".join(traceback.format_exception(type(error), error, frames)), end="")
