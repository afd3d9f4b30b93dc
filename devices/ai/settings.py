"""The `[devices.ai]` section."""

from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from glowboard.search import Algorithm


class AiSettings(Struct, frozen=True):
    """`games` holds, by game id, the settings of that game's own solver.

    Paths in those start from `folder`, which by default is that of the settings file.
    """

    pause_seconds: Annotated[float, Meta(ge=0, le=60)] = 0.6
    think_seconds: Annotated[float, Meta(ge=0.01, le=3600)] = 1.0
    algorithm: Algorithm = "auto"
    seed: int | None = None
    games: dict[str, dict[str, Any]] = field(default_factory=dict)
    folder: Path = Path()
    cores: Annotated[int, Meta(ge=1, le=256)] | None = None
