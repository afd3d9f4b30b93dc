"""A table under any inputs from any devices."""

import copy
import json

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from jsonschema import Draft202012Validator

from glowboard.engine.table.restore import open_table
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import BUTTONS
from glowboard.protocol.messages import encode
from glowboard.protocol.state import COLORS, LEVELS
from tests.support.games import Hop
from tests.support.machine import ROOT
from tests.support.table import PlayedTable

STATE_SCHEMA = Draft202012Validator(json.loads((ROOT / "docs/schema/state.json").read_text()))

senders = st.sampled_from(
    [{"by": name} for name in ("buttons", "buttons", "pad", "ai")]
    + [{"by": "web", "guest": guest} for guest in "ab"]
)
seats = st.sampled_from([1, 2])
player = {
    "name": st.sampled_from(["Ada", "Computer", "Play"]),
    "color": st.sampled_from(COLORS),
    "kind": st.sampled_from(["human", "computer"]),
    "level": st.sampled_from(LEVELS),
}
new_player = st.fixed_dictionaries(
    {}, optional={**player, "device": st.sampled_from([None, "pad", "ai", "web/a"])}
)
new_match = {
    "game": st.sampled_from(["tictactoe", "hop", "hop", "gone"]),
    "games": st.integers(1, 3),
    "first": seats,
    "moves": st.lists(st.sampled_from(["a1", "b2", "a1b1"]), max_size=2),
    "players": st.tuples(new_player, new_player),
}


def reaches_a_game(table):
    """Search the presses of a three-button board, whose owner may wait, for a running game."""
    seen, frontier = set(), [table.table]
    while frontier:
        start = frontier.pop(0)
        for button in ("ok", "right", "left"):
            trial = copy.copy(table)
            trial.table, trial.events, trial.finished = start, [], []
            try:
                state = trial.press(button)
            except Refusal:
                state = trial.state
            if state.phase == "playing" and state.menu is None and not state.asleep:
                return True
            key = (state.phase, state.menu, tuple(player.kind for player in state.players))
            if key not in seen:
                seen.add(key)
                frontier.append(trial.table)
    return False


class AnyInputs(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.table = PlayedTable(plug_ins=[Hop])
        self.last = self.table.state

    def attempt(self, type, **fields):
        before = (encode(self.table.state), encode(self.table.table.saved), len(self.table.events))
        try:
            self.table.send(type, **fields)
        except Refusal as refusal:
            assert refusal.code != "game_error", refusal.message
            after = encode(self.table.state), encode(self.table.table.saved)
            assert (*after, len(self.table.events)) == before

    @rule(sender=senders, buttons=st.lists(st.sampled_from([*BUTTONS, "ok"]), max_size=6))
    def press(self, sender, buttons):
        for button in buttons:
            self.attempt("press", button=button, **sender)

    @rule(sender=senders, index=st.integers(0, 9), type=st.sampled_from(["pick", "point"]))
    def pick(self, sender, index, type):
        state = self.table.state
        offered = [*(state.menu.items if state.menu else ()), *state.choices, "nothing"]
        self.attempt(type, choice=offered[index % len(offered)], **sender)

    @rule(sender=senders, index=st.integers(0, 9), type=st.sampled_from(["move", "suggest"]))
    def move(self, sender, index, type):
        offered = [*self.table.state.legal, "z9"]
        self.attempt(type, move=offered[index % len(offered)], **sender)

    @rule(sender=senders, fields=st.fixed_dictionaries({}, optional=new_match))
    def start(self, sender, fields):
        self.attempt("new_match", **fields, **sender)

    @rule(sender=senders, fields=st.fixed_dictionaries({"seat": seats}, optional=player))
    def join(self, sender, fields):
        self.attempt("join", **fields, **sender)

    @rule(
        sender=senders,
        type=st.sampled_from(["leave", "undo", "resign", "hint", "sync"]),
        lag=st.sampled_from([0, 0, 1]),
    )
    def ask(self, sender, type, lag):
        self.attempt(type, turn=self.table.state.turn - lag, **sender)

    @rule(seconds=st.sampled_from([1, 5, 31, 61, 400, 1000]))
    def wait(self, seconds):
        self.table.advance(seconds)

    @rule(online=st.booleans())
    def ai_comes_or_goes(self, online):
        games = ["tictactoe", "hop"]
        self.table.announce("ai", online=online, role="ai", tables=["main"], games=games)

    @rule(guests=st.lists(st.sampled_from("ab")), phone=st.booleans())
    def phones_come_or_go(self, guests, phone):
        self.table.announce("web", tables=["main"], guests=guests, phone=phone)

    @rule()
    def power_cut(self):
        before = self.table.state
        self.table.table = open_table(self.table.table.saved, self.table.context)
        after = self.table.state
        for field in ("turn", "phase", "board", "moves", "match", "result"):
            assert getattr(after, field) == getattr(before, field)

    @invariant()
    def the_state_fits_the_schema(self):
        STATE_SCHEMA.validate(json.loads(encode(self.table.state)))

    @invariant()
    def the_state_is_coherent(self):
        state, last = self.table.state, self.last
        one, two = state.players
        assert one.color != two.color
        assert one.device is None or one.device != two.device or one.kind == two.kind == "computer"
        finished = one.score + two.score + state.match.draws
        assert finished == state.match.number - (state.result is None) <= state.match.games
        if state.phase == "playing":
            assert state.cursor in state.choices
            assert all(player.device for player in state.players if player.kind == "computer")
        else:
            assert (state.to_move, state.cursor, state.legal, state.choices) == (None, None, (), ())
        assert state.turn >= last.turn + (state.moves != last.moves)
        self.last = state

    @invariant()
    def three_buttons_can_reach_a_running_game(self):
        assert reaches_a_game(self.table)


TestAnyInputs = AnyInputs.TestCase
TestAnyInputs.settings = settings(max_examples=60, stateful_step_count=40)
