"""A table under any inputs from any devices."""

import copy
import json

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from jsonschema import Draft202012Validator

from glowboard.engine.store import writer
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import BUTTONS
from glowboard.protocol.messages import encode
from glowboard.protocol.state import COLORS, LEVELS
from glowboard.protocol.text import name_key
from tests.support.games import Hop
from tests.support.machine import ROOT
from tests.support.table import PlayedTable

STATE_SCHEMA = Draft202012Validator(json.loads((ROOT / "docs/schema/state.json").read_text()))

senders = st.sampled_from(
    [{"by": name} for name in ("buttons", "buttons", "pad", "ai")]
    + [{"by": "web", "guest": guest} for guest in "abc"]
)
seats = st.sampled_from([1, 2])
player = {
    "name": st.sampled_from(["Ada", "ADA", "Bo", "Computer", "Play"]),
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
    "clock": st.sampled_from([None, {"seconds": 50, "increment": 1}]),
    "moves": st.lists(st.sampled_from(["a1", "b2", "a1b1"]), max_size=2),
    "players": st.tuples(new_player, new_player),
}


def reaches_a_game(table):
    """Steer a copy of the table to a running game, with right and ok alone."""
    table = copy.copy(table)
    table.events, table.finished = [], []
    for _ in range(12):
        state = table.state
        menu = state.menu
        if state.phase == "playing" and not (menu or state.asleep or state.paused):
            return True
        if menu and menu.id == "welcome":
            wanted = "opponent" if menu.details[0] else "play"
        else:
            wanted = menu and {"resume", "person", "done", "unnamed"}.intersection(menu.ids)
            wanted = wanted and wanted.pop()
        try:
            steps = (menu.ids.index(wanted) - menu.index) % len(menu.ids) if wanted else 0
            table.press(*["right"] * steps * (not state.asleep), "ok")
        except Refusal:
            # Someone else's menu closes by itself, and held ok leaves the colours.
            table.press("menu") if state.phase == "setup" else table.advance(121)
    return False


def phone_reaches_a_game(table):
    """With everyone else gone, a new phone can sit down and play, with no help from the buttons."""
    table = copy.copy(table)
    table.events, table.finished = [], []
    table.roster = copy.deepcopy(table.roster)
    for _ in range(3):  # a clock may run out first, and then the result is cleared
        table.advance(1000)
    table.phone("new", "new_match", game="hop", clock=None, players=[{"device": "web/new"}, {}])
    return table.phone("new", "move", move="a1b1").moves == ("a1b1",)


def is_same(was, seat):
    is_handed_over = was.sender is None and not was.named
    return (
        is_handed_over
        or name_key(was.name) == name_key(seat.name)
        or was.sender in (seat.device, seat.played_by)
    )


class AnyInputs(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.table = PlayedTable(plug_ins=[Hop])
        self.last = self.table.state

    def attempt(self, type, **fields):
        table, old = self.table, self.table.state
        before = (encode(old), encode(table.table.saved), len(table.events))
        self.before = old
        old_match, stored = table.table.match, len(table.finished)
        sender = f"web/{fields['guest']}" if "guest" in fields else fields["by"]
        try:
            table.send(type, **fields)
        except Refusal as refusal:
            assert refusal.code != "game_error", refusal.message
            assert (encode(table.state), encode(table.table.saved), len(table.events)) == before
            accepted = False
        else:
            accepted = True
            self.check_results_follow_players(type, sender, old_match, table.finished[stored:])
        if "guest" in fields and fields.get("turn", old.turn) == old.turn:
            rights = old.rights.get(sender) or old.rights["*/*"]
            self.check_rights_were_true(type, fields, rights, old, accepted)

    def check_rights_were_true(self, type, fields, rights, old, accepted):
        if type in ("undo", "hint", "leave"):
            assert accepted == (type in rights.can), type
        elif type == "resign":
            assert accepted == bool(rights.resigns or rights.forfeits)
        elif type == "move" and fields["move"] in old.legal:
            assert accepted == ("move" in rights.can)
        elif type == "join" and accepted:
            assert fields["seat"] in rights.joins

    def check_results_follow_players(self, type, sender, old, finished):
        new = self.table.table.match
        if type in ("join", "leave", "move") and not finished:
            # Whoever shows a score had it before, under that name or on that device.
            for seat in new.seats:
                assert not seat.score or any(
                    was.score == seat.score and is_same(was, seat) for was in old.seats
                )
        for match in finished:
            loser = match.result.winner and match.seat(3 - match.result.winner)
            was = loser and old.seat(3 - match.result.winner)
            if loser and was.took_over_from:
                assert loser == was.took_over_from
            elif loser and was.left and was.played_by == sender:
                assert loser.name == was.name
        if "/" in sender and old.is_running and type != "join" and self.is_watching(sender, old):
            assert (new.moves, new.result, new.number) == (old.moves, old.result, old.number)

    def is_watching(self, sender, match):
        others = [seat for seat in match.seats if seat.is_held_by_person and seat.device != sender]
        takes_part = any(seat.sender == sender for seat in match.seats)
        present = [each for each in self.before.players if each.device and not each.away]
        return not takes_part and any(
            seat.device == each.device for seat in others for each in present
        )

    @initialize(seated=st.sampled_from(["", "a", "ab"]), games=st.integers(1, 3))
    def a_family_sits_down(self, seated, games):
        self.table.phones(*"abc")
        for seat, (guest, name) in enumerate(zip(seated, ["Ada", "Bo"], strict=False), start=1):
            self.table.phone(guest, "join", seat=seat, name=name)
        if seated:
            self.table.send("new_match", games=games)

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

    @rule(
        sender=senders,
        cells=st.lists(st.sampled_from(["a1", "a2", "b2", "c2", "b1", "d1"]), max_size=4),
    )
    def tap(self, sender, cells):
        for cell in cells:
            self.attempt("tap", cell=cell, **sender)

    @rule(moves=st.integers(1, 9))
    def the_players_play_on(self, moves):
        for _ in range(moves):
            state = self.table.state
            if state.legal:
                mover = self.table.table.match.seat(state.to_move).sender or "buttons"
                by, _, guest = mover.partition("/")
                self.attempt(
                    "move", move=state.legal[0], by=by, **{"guest": guest} if guest else {}
                )

    @rule(sender=senders, fields=st.fixed_dictionaries({}, optional=new_match))
    def start(self, sender, fields):
        self.attempt("new_match", **fields, **sender)

    @rule(
        sender=senders,
        fields=st.fixed_dictionaries({"seat": seats}, optional=player | {"shared": st.booleans()}),
    )
    def join(self, sender, fields):
        self.attempt("join", **fields, **sender)

    @rule(
        sender=senders,
        type=st.sampled_from(["leave", "undo", "resign", "hint", "sync", "rematch"]),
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

    @rule(guests=st.lists(st.sampled_from("abc")), phone=st.booleans())
    def phones_come_or_go(self, guests, phone):
        self.table.announce("web", tables=["main"], guests=guests, phone=phone)

    @rule()
    def power_cut(self):
        before = self.table.state
        stored = writer.decode_table(writer.encode_table(self.table.table.saved))
        assert stored == self.table.table.saved
        after = self.table.restart()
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
        assert name_key(one.name) != name_key(two.name)
        assert one.device is None or one.device != two.device or one.kind == two.kind == "computer"
        finished = one.score + two.score + state.match.draws
        assert finished == state.match.number - (state.result is None) <= state.match.games
        if state.phase == "playing":
            assert state.cursor in state.choices
            assert all(
                each.device or each.away for each in state.players if each.kind == "computer"
            )
        else:
            assert (state.to_move, state.cursor, state.legal, state.choices) == (None, None, (), ())
        assert state.turn >= last.turn + (state.moves != last.moves)
        self.last = state

    @invariant()
    def three_buttons_can_reach_a_running_game(self):
        assert reaches_a_game(self.table)

    def teardown(self):
        assert phone_reaches_a_game(self.table)


TestAnyInputs = AnyInputs.TestCase
# Shrinking a failure of this size would outlast the test's time limit.
TestAnyInputs.settings = settings(max_examples=60, stateful_step_count=40, phases=[Phase.generate])
