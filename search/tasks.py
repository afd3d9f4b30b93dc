"""What the AI asks of a worker process, and what the worker reports."""

from pathlib import Path
from typing import Any

from msgspec import Struct

from glowboard.protocol.messages import Review, TreeNode
from glowboard.protocol.state import Options, SeatNumber
from glowboard.search import Algorithm


class Setup(Struct, frozen=True):
    """The first thing that a worker is sent. `games` holds the solvers' settings by game id."""

    algorithm: Algorithm
    games: dict[str, dict[str, Any]]
    settings_folder: Path


class Task(Struct, frozen=True):
    """`file` defines the game. Without one, it is installed."""

    game: str
    file: Path | None


class Inspect(Task, frozen=True):
    """Load an installed game, or all that a file defines. `thorough` sets up every solver too."""

    thorough: bool


class ChooseMove(Task, frozen=True):
    options: Options
    moves: tuple[str, ...]
    level: str
    seed: float


class BuildTree(Task, frozen=True):
    options: Options
    moves: tuple[str, ...]
    depth: int
    first: SeatNumber


class ReviewGame(Task, frozen=True):
    options: Options
    moves: tuple[str, ...]
    seconds_each: float


class Request(Struct, frozen=True):
    """`deadline` is on the monotonic clock. However long loading takes, it gets `min_seconds`."""

    task: Task
    deadline: float
    min_seconds: float


class Ready(Struct, tag=True):
    """The process has started."""


class Working(Struct, tag=True):
    """The game has loaded, or the search has just looked at its budget."""


class Logged(Struct, tag=True):
    level: int
    text: str


class GameFacts(Struct):
    """Why a game did not load, why its solver's settings are refused, and what that lacks."""

    id: str
    failure: str | None = None
    settings_error: str | None = None
    missing: tuple[str, ...] = ()


class Answer(Struct, tag=True, omit_defaults=True):
    """The result of a task, or its `error`. Only a review has answers that are not `final`."""

    games: tuple[GameFacts, ...] = ()
    move: str | None = None
    tree: TreeNode | None = None
    review: Review | None = None
    error: str | None = None
    final: bool = True


Report = Ready | Working | Logged | Answer
