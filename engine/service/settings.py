"""The `[engine]` settings."""

from typing import Annotated

from msgspec import Meta, Struct

from glowboard.protocol.inputs import Id

MAX_TABLES = 2000
# Holds the command that switches the machine off. Without it, no menu offers Shut down.
SHUTDOWN_VARIABLE = "GLOWBOARD_SHUTDOWN_COMMAND"

Rate = Annotated[int, Meta(ge=1, le=1_000_000)]


class EngineSettings(Struct, frozen=True, kw_only=True):
    id: Id = "engine"
    sender_inputs_per_second: Rate = 200
    device_inputs_per_second: Rate = 500
