"""Which sound the table should make, and its notes."""

from typing import NamedTuple

from glowboard.devices.buzzer.settings import Sound
from glowboard.devices.common.words import countdown, is_running, table_news
from glowboard.protocol.messages import Event
from glowboard.protocol.state import State


class Note(NamedTuple):
    hertz: float
    seconds: float


# Least important first. Each tune has its own rhythm, since some buzzers have only one pitch.
TUNES: dict[Sound, tuple[Note, ...]] = {
    "click": (Note(1568, 0.01),),
    "move": (Note(1047, 0.07),),
    "refusal": (Note(262, 0.09), Note(262, 0.09)),
    "draw": (Note(784, 0.25), Note(659, 0.35)),
    "win": (Note(784, 0.09), Note(1047, 0.09), Note(1319, 0.09), Note(1568, 0.35)),
}


def importance(sound: Sound) -> int:
    return list(TUNES).index(sound)


def sound_of_event(event: Event) -> Sound | None:
    match event.type:
        case "moved":
            return "move"
        case "refused":
            return "refusal"
        case "game_over":
            return "win" if event.winner else "draw"
    return None


def sound_of_change(before: State | None, after: State | None) -> Sound | None:
    """The sound for a change that has no event: `table_news`, the countdown or a click."""
    if before is None or after is None:
        return None
    if (news := table_news(after)) and news != table_news(before):
        return "move" if after.offer else "refusal"
    if countdown(after) != countdown(before) and is_running(after):
        return "move"
    return "click" if is_click(before, after) else None


def is_click(before: State | None, after: State | None) -> bool:
    """Whether someone has moved the cursor or picked. False if either state is unknown."""
    if before is None or after is None or after.asleep or before.moves != after.moves:
        return False
    return _focus(before) != _focus(after)


def _focus(state: State) -> object:
    """What is selected. A menu's other items are left out: they change as devices come and go."""
    menu = state.menu
    item = menu and (menu.id, (menu.ids or menu.items)[menu.index])
    return item, None if state.real_time else state.cursor, state.picked
