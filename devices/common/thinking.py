"""The rule for displays of pixels: words never cover a board on which someone is thinking.

Such a person is shown only the words that they have asked for, and the board makes room for those.
A panel too small for both spells them once, as it would a menu's item, and goes back to the board.
"""

from typing import NamedTuple

from glowboard.devices.common import marks, words
from glowboard.devices.common.scene import Scene
from glowboard.protocol.state import State


class Asked(NamedTuple):
    text: str
    since: float
    is_hint: bool = False


def is_thinking(state: State) -> bool:
    """One who is idle may be deep in thought. In real time, all think until it is paused."""
    if state.phase != "playing" or state.menu or state.paused or not state.to_move:
        return False
    is_there = marks.person_is_to_move(state) and not state.player(state.to_move).away
    return is_there or state.real_time is not None


def asked_words(state: State, scene: Scene) -> Asked | None:
    """A hint that no cell can show, or the word under the cursor: whichever came later."""
    if not is_thinking(state):
        return None
    hint, word = words.spoken_hint(state), words.word_in_focus(state)
    if word and not words.arrow_in_focus(state) and (not hint or scene.focus_at > scene.hint_at):
        return Asked(word, scene.focus_at)
    return Asked(f"Hint: {hint}", scene.hint_at, is_hint=True) if hint else None
