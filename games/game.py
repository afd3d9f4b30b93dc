"""The interface that every game implements."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from msgspec import Struct

from glowboard.games.solver import Solver
from glowboard.protocol.cells import cell_names
from glowboard.protocol.messages import Preset
from glowboard.protocol.state import Options, Piece

Position = TypeVar("Position", bound=Hashable)
Move = TypeVar("Move")


class GameOptions(Struct, frozen=True, forbid_unknown_fields=True):
    """Subclass this with flat fields that all have defaults."""


class Outcome(NamedTuple):
    """How a game ended. `winner` is a side, or None for a draw; `line` holds cell indices."""

    winner: int | None
    reason: str
    line: tuple[int, ...] = ()


class FinishedGame(Struct, frozen=True):
    """A game from the store. `names` and `winner` are indexed by side, not by seat."""

    table: str
    finished_at: str
    game: str
    options: Options
    names: tuple[str, str]
    moves: tuple[str, ...]
    winner: int | None
    reason: str


class Game(ABC, Generic[Position, Move]):
    """The rules of a game for two sides, 0 and 1, as pure functions of immutable positions.

    Cells are indices in reading order from the top left; `cell_name` names one.
    """

    id: ClassVar[str]
    title: ClassVar[str]
    sides: ClassVar[tuple[str, str]] = ("First", "Second")
    options_type: ClassVar[type[GameOptions]] = GameOptions
    presets: ClassVar[Sequence[Preset]] = ()
    match_games: ClassVar[int | None] = None
    pieces: ClassVar[Mapping[str, Piece]] = {}
    checkered: ClassVar[bool] = False
    facing: ClassVar[bool] = False
    gravity: ClassVar[bool] = False
    last_move_rgb: ClassVar[tuple[str, str] | None] = None
    export_format: ClassVar[str | None] = None

    width: int
    height: int

    def __init__(self, options: Any) -> None:
        """Take an instance of `options_type`. Raise ValueError if it cannot be played."""
        self.options = options

    @abstractmethod
    def start(self) -> Position:
        """The first position."""

    @abstractmethod
    def to_move(self, position: Position) -> int:
        """The side whose turn it is. The same side may move twice."""

    @abstractmethod
    def legal_moves(self, position: Position) -> Sequence[Move]:
        """At least one move. Asked only while there is no outcome."""

    @abstractmethod
    def play(self, position: Position, move: Move) -> Position:
        """The position after a legal move."""

    @abstractmethod
    def outcome(self, position: Position) -> Outcome | None:
        """None while the game goes on."""

    @abstractmethod
    def cells(self, position: Position) -> Sequence[tuple[int | None, str] | None]:
        """For each cell None, or its side (None if neutral) and its key in `pieces`."""

    @abstractmethod
    def move_text(self, move: Move) -> str:
        """The move as it is sent and stored: no spaces, and never changed once released."""

    def picks(self, position: Position, move: Move) -> tuple[str, ...]:
        """The cell names or words that a player picks, in order, to make the move."""
        return (self.move_text(move),)

    def describe_move(self, position: Position, move: Move) -> str:
        """The move as people would say it, in a few characters."""
        return self.move_text(move)

    def highlights(self, position: Position) -> Sequence[tuple[int, str]]:
        """Cells to mark, each with a kind such as `check`."""
        return ()

    def evaluate(self, position: Position) -> float | None:
        """How good an unfinished position is for the side to move, strictly within -1 to 1."""
        return None

    def solver(self, settings: Mapping[str, Any]) -> Solver[Position, Move] | None:
        """A faster search of the game's own, given its section of the AI's settings."""
        return None

    def export(self, finished: FinishedGame) -> str | None:
        """The game as text in `export_format`, such as `pgn`."""
        return None

    def cell_name(self, cell: int) -> str:
        return cell_names(self.width, self.height)[cell]


AnyGame = Game[Any, Any]
