"""The `[engine]` settings."""

from collections.abc import Sized
from typing import Annotated

from msgspec import Meta, Struct

from glowboard.protocol.errors import UserError
from glowboard.protocol.inputs import Id

MAX_TABLES = 2000
# Holds the command that switches the machine off. Without it, no menu offers Shut down.
SHUTDOWN_VARIABLE = "GLOWBOARD_SHUTDOWN_COMMAND"

Rate = Annotated[int, Meta(ge=1, le=1_000_000)]


class EngineSettings(Struct, frozen=True, kw_only=True):
    id: Id = "engine"
    sender_inputs_per_second: Rate = 200
    device_inputs_per_second: Rate = 500


def require_few_enough(tables: Sized) -> None:
    if len(tables) > MAX_TABLES:
        raise UserError(
            f"an engine serves at most {MAX_TABLES:,} tables, not {len(tables):,}. "
            "Share them among several engines, each with its own --id, --data and --table"
        )
