"""The interface that every game implements."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from datetime import datetime
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct

from glowboard.games.solver import Solver
from glowboard.protocol.cells import cell_names
from glowboard.protocol.messages import Preset
from glowboard.protocol.state import Layout, Options, Piece, TimeControl

Position = TypeVar("Position", bound=Hashable)
Move = TypeVar("Move")

# `to_move` returns this when chance moves next, as when dice are rolled or a tile appears.
CHANCE = -1


class GameOptions(Struct, frozen=True, forbid_unknown_fields=True):
    """Subclass this with flat fields that all have defaults.

    >>> class Size(GameOptions, frozen=True):
    ...     width: int = 5
    """


class Outcome(NamedTuple):
    """How a game ended. `winner` is a side, or None for a draw; `line` holds cell indices.

    `places` go by side, with 1 for first. Without them, all but the winner share second place.
    In a game for one, `winner` is 0 if it was solved.

    >>> three_in_a_row = Outcome(0, "line", line=(0, 1, 2))
    >>> tie_for_first = Outcome(None, "equal_boxes", places=(1, 3, 1))
    """

    winner: int | None
    reason: str
    line: tuple[int, ...] = ()
    places: tuple[int, ...] = ()


class Region(NamedTuple):
    """A rectangle of cells with a divider round it, perhaps owned by a `side` or tinted.

    >>> yard = Region(left=0, top=0, width=2, height=2, side=1)
    """

    left: int
    top: int
    width: int
    height: int
    side: int | None = None
    rgb: str | None = None


class HighlightStyle(NamedTuple):
    """How displays draw one kind of highlight, and the words that they say for it.

    >>> highlight_styles = {"danger": HighlightStyle("#ff0000", "Look out", "ring")}
    """

    rgb: str = "#ffb000"
    text: str | None = None
    look: Literal["fill", "ring", "dot"] = "ring"


# A side (None if neutral), a key in `pieces`, and perhaps a number to show.
CellContent = tuple[int | None, str] | tuple[int | None, str, int] | None


class FinishedGame(Struct, frozen=True):
    """A stored game. `names`, `winner`, `places`, `points` and `colors` go by side, not by seat.

    >>> def export(self, finished: FinishedGame) -> str:
    ...     return f"{' v '.join(finished.names)}: {' '.join(finished.moves)}"
    """

    table: str
    finished_at: str
    game: str
    options: Options
    names: tuple[str, ...]
    moves: tuple[str, ...]
    winner: int | None
    reason: str
    clock: TimeControl | None = None
    places: tuple[int, ...] = ()
    points: tuple[int, ...] | None = None
    colors: tuple[str, ...] = ()

    @property
    def local_date(self) -> str:
        """The day on which it ended here, as PGN and PDN write it: `2026.01.02`."""
        try:
            return datetime.fromisoformat(self.finished_at).astimezone().strftime("%Y.%m.%d")
        except (ValueError, OverflowError):
            return "????.??.??"


class Game(ABC, Generic[Position, Move]):
    """The rules of a game for one to six sides, as pure functions of immutable positions.

    Sides count from 0. Cells are indices in reading order from the top left.

    >>> from glowboard.games import load_game
    >>> game = load_game("connect4")
    >>> position = game.play(game.start(), game.legal_moves(game.start())[0])
    >>> game.to_move(position), game.outcome(position)
    (1, None)
    """

    id: ClassVar[str]
    options_type: ClassVar[type[GameOptions]] = GameOptions
    presets: ClassVar[Sequence[Preset]] = ()
    match_games: ClassVar[int | None] = None
    pieces: ClassVar[Mapping[str, Piece]] = {}
    checkered: ClassVar[bool] = False
    facing: ClassVar[bool] = False
    gravity: ClassVar[bool] = False
    last_move_rgb: ClassVar[Sequence[str] | None] = None
    export_format: ClassVar[str | None] = None
    rules: ClassVar[str] = ""
    highlight_styles: ClassVar[Mapping[str, HighlightStyle]] = {
        "check": HighlightStyle("#ff0000", "Check", "fill")
    }
    reasons: ClassVar[Mapping[str, str]] = {"line": "", "full": ""}
    buttons: ClassVar[Mapping[str, str]] = {}
    three_buttons: ClassVar[Mapping[str, str] | None] = None
    real_pieces: ClassVar[bool] = True

    title: str
    width: int
    height: int
    sides: Sequence[str] = ("First", "Second")
    side_pieces: Sequence[str] | None = None
    layout: Layout | None = None
    from_set_position: bool = False

    def __init__(self, options: Any) -> None:
        """Take an instance of `options_type`. Raise ValueError if it cannot be played."""
        self.options = options

    @abstractmethod
    def start(self) -> Position:
        """The first position."""

    @abstractmethod
    def to_move(self, position: Position) -> int:
        """The side whose turn it is, or `CHANCE`. The same side may move twice."""

    @abstractmethod
    def legal_moves(self, position: Position) -> Sequence[Move]:
        """At least one move. Asked only while a side is to move and there is no outcome."""

    @abstractmethod
    def play(self, position: Position, move: Move) -> Position:
        """The position after a legal move."""

    @abstractmethod
    def outcome(self, position: Position) -> Outcome | None:
        """None while the game goes on."""

    @abstractmethod
    def cells(self, position: Position) -> Sequence[CellContent]:
        """For each cell None, or its side (None if neutral), its key in `pieces`, and any count."""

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

    def scores(self, position: Position) -> Sequence[int] | None:
        """The running score by side, such as discs or boxes."""
        return None

    def status(self, position: Position) -> str | None:
        """A few words on the position that the board does not show."""
        return None

    def regions(self, position: Position) -> Sequence[Region]:
        """Rectangles of cells that displays set apart, such as a player's yard."""
        return ()

    def move_number(self, position: Position) -> str | None:
        """What a move list writes before the move made here. None counts the moves from 1."""
        return None

    def read_move(self, position: Position, text: str) -> Move | None:
        """The move that people mean by a spelling other than `move_text`."""
        return None

    def read_moves(self, position: Position, text: str) -> Sequence[str] | None:
        """The moves in a game that is written in a form of its own, such as PGN."""
        return None

    def read_options(self, text: str) -> Options:
        """Any options that a written game sets, as a PGN does with its FEN tag."""
        return {}

    def why_not(self, position: Position, picks: tuple[str, ...]) -> str | None:
        """A few words on why the last of these picks, a cell's name, cannot be made."""
        return None

    def is_draw_on_time(self, position: Position, side: int) -> bool:
        """Whether this side, on resigning or running out of time, draws instead of losing."""
        return False

    def chances(self, position: Position) -> Sequence[tuple[Move, float]]:
        """When `CHANCE` is to move: each move that it may make, with its weight."""
        return ()

    def dice(self, move: Move) -> Sequence[int]:
        """The faces, 1 to 6, that displays should show for a move of chance."""
        return ()

    def tick_seconds(self, position: Position) -> float | None:
        """Seconds until the engine plays the next move: 0 for at once, None to wait for it."""
        return None

    def idle_move(self, position: Position) -> Move:
        """The move that is made at a tick for a side that has asked for none."""
        return self.legal_moves(position)[0]

    def evaluate(self, position: Position) -> float | None:
        """How good an unfinished position is for the side to move, strictly within -1 to 1."""
        return None

    def solver(self, settings: Mapping[str, Any]) -> Solver[Position, Move] | None:
        """The game's own, faster search. `settings` is the game's section of the AI's settings."""
        return None

    def export(self, finished: FinishedGame) -> str | None:
        """The game as text in `export_format`, such as `pgn`."""
        return None

    def cell_name(self, cell: int) -> str:
        """The cell's name, as in chess: `a1` is at the bottom left.

        >>> from glowboard.games import load_game
        >>> load_game("tictactoe").cell_name(0)
        'a3'
        """
        return cell_names(self.width, self.height)[cell]


AnyGame = Game[Any, Any]
