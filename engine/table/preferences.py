"""The `adjust` input: brightness, sound, and pausing two computers."""

from msgspec.structs import replace

from glowboard.engine.table.context import Context, is_guest
from glowboard.engine.table.rights import require_manager, rights_of
from glowboard.engine.table.table import Table
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import Adjust


def adjust(table: Table, request: Adjust, sender: str, context: Context) -> Table:
    # A home automation may dim the table in mid-match, but a phone that is watching may not.
    if is_guest(sender) or request.paused is not None:
        require_manager(table, sender, context)
    if request.paused is not None:
        if "pause" not in rights_of(table, sender, context).can:
            raise Refusal("not_allowed", "only a match between two computers can be paused")
        table = replace(table, match=replace(table.match, paused=request.paused))
    old = table.preferences
    sound = old.sound if request.sound is None else request.sound
    brightness = request.brightness or old.brightness
    return replace(table, preferences=replace(old, brightness=brightness, sound=sound))
