"""Whose fault it is when a host gives no answer."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from glowboard.games.check.faults import Frame, place_in, theirs
from glowboard.protocol.errors import Refusal

How = Literal["raised", "hung", "crashed", "killed"]


class Fault(Exception):
    """Other people's code raised, hung or crashed, or else its process was killed."""

    def __init__(self, cause: str, frames: Sequence[Frame] = (), how: How = "raised") -> None:
        super().__init__(cause)
        self.cause, self.frames, self.how = cause, theirs(frames), how

    @property
    def is_stuck(self) -> bool:
        return self.how in ("hung", "crashed")

    def located(self, file: str = "") -> str:
        """The cause, with the method and the deepest line in this file."""
        place = place_in(self.frames, file) or Path(file).name
        return f"{self.cause} ({place})" if place else self.cause


class OurFault(Refusal):
    """Glowboard or the machine failed, and no game or bot is to blame."""

    def __init__(self, cause: str, frames: Sequence[Frame] = ()) -> None:
        place = f" ({Path(frames[-1].file).name} line {frames[-1].line})" if frames else ""
        super().__init__("internal", f"Glowboard itself failed: {cause}{place}")


def fault_for(cause: str, frames: Sequence[Frame]) -> Fault | OurFault:
    """A `Fault` if any of the error's frames is in other people's code, or else an `OurFault`."""
    return Fault(cause, frames) if theirs(frames) else OurFault(cause, frames)
