"""The rule for displays of pixels: words never cover a board on which someone is thinking.

That player sees only the words that they asked for, in a band above the board. A panel too small
for both shows the words once, like a menu item, and goes back to the board.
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
    """Whether a person is to move, even if idle but not if away, or a real-time game is running."""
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
