"""A table under any inputs from any devices."""

import copy
import json
from operator import sub

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from jsonschema import Draft202012Validator
from msgspec.structs import replace

from glowboard.engine.store import writer
from glowboard.engine.table.timers import next_due, tick
from glowboard.engine.table.view import differs, state_of
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import BUTTONS
from glowboard.protocol.messages import encode
from glowboard.protocol.state import COLORS, LEVELS
from glowboard.protocol.text import MAX_NAME_LENGTH, name_key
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
    "name": st.sampled_from(["Ada", "ADA", "Bo", "Computer", "Play", "Player 2", "W" * 24]),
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


def as_fields(sender):
    by, _, guest = sender.partition("/")
    return {"by": by, "guest": guest} if guest else {"by": by}


def is_same(was, seat):
    is_handed_over = was.sender is None and not was.named
    return (
        is_handed_over
        or name_key(was.name) == name_key(seat.name)
        or (was.sender is not None and was.sender in (seat.device, seat.played_by))
    )


def sides(state):
    return {each.device: each.side for each in state.players if each.kind == "human"}


def game_of(state):
    return state.phase, state.moves, state.result is None, state.match.number


class AnyInputs(RuleBasedStateMachine):
    """Each check compares the `old` state with the new one, across an input or a wait."""

    def __init__(self):
        super().__init__()
        self.table = PlayedTable(plug_ins=[Hop])
        # By side, the senders who have moved in this game: kept apart from the engine's own notes.
        self.movers = {}
        self.validated = set()

    def attempt(self, type, **fields):
        table, old, before = self.table, self.table.state, self.table.table
        stored = len(table.finished)
        sender = f"web/{fields['guest']}" if "guest" in fields else fields["by"]
        try:
            new = table.send(type, **fields)
        except Refusal as refusal:
            assert refusal.code != "game_error", refusal.message
            error = refusal.code
        else:
            error, finished = None, table.finished[stored:]
            self.check_scores_follow_players(before.match, finished)
            self.check_guest_spoils_nothing(type, sender, old, new, before.match, finished)
            self.check_sides_and_clocks(type, old, new)
            self.note_moves(type, sender, old, new, finished)
        if sender != "buttons" and error != "stale_turn":
            rights = old.rights.get(sender) or old.rights["*/*" if "/" in sender else "*"]
            self.check_rights_were_true(type, fields, rights, old, error)

    def note_moves(self, type, sender, old, new, finished):
        if type not in ("new_match", "rematch") and len(new.moves) == len(old.moves) + 1:
            self.movers.setdefault(old.players[old.to_move - 1].side, set()).add(sender)
        elif type == "new_match" or len(new.moves) < len(old.moves) or not new.moves:
            self.movers = {}
        if finished:
            self.check_absent_players_had_moved(old, new, sender, finished[0])

    def check_absent_players_had_moved(self, old, new, sender, match):
        """Nobody is stored with a game that they were away from, from its start to its end."""
        moved = set(self.table.table.position.movers())
        for player, seat in zip(old.players, match.seats, strict=True):
            had_gone = player.away and (seat.left or match.result.reason != "resigned")
            if had_gone and player.kind == "human" and seat.sender != sender:
                assert player.seat in moved or len(new.moves) > len(old.moves)

    def check_rights_were_true(self, type, fields, rights, old, error):
        if type in ("undo", "hint", "leave"):
            assert (not error) == (type in rights.can), type
        elif type == "resign" and "seat" not in fields:
            assert (not error) == bool(rights.resigns or rights.forfeits)
        elif type == "move" and fields["move"] in old.legal:
            assert (not error) == ("move" in rights.can)
        elif type == "join":
            assert (error != "seat_taken") == (fields["seat"] in rights.joins)
        elif type == "new_match" or (type == "rematch" and old.phase == "match_over"):
            assert (error != "not_allowed") == (type in rights.can)

    def check_scores_follow_players(self, old, finished):
        for match in finished:
            shown = self.table.table.match
            for number, (was, stored) in enumerate(zip(old.seats, match.seats, strict=True), 1):
                if match.result.winner == number:
                    assert shown.seat(number).name == stored.name
                elif match.result.winner and was.took_over_from:
                    assert stored.name == was.took_over_from.name
        if not finished:
            # Whoever shows a score had it before, under that name or on that device.
            for seat in self.table.table.match.seats:
                assert not seat.score or any(
                    was.score == seat.score and is_same(was, seat) for was in old.seats
                )

    def check_guest_spoils_nothing(self, type, sender, old, new, match, finished):
        """Not for another person, who holds a seat and is there."""
        others = [
            each
            for each in old.players
            if each.kind == "human" and each.device not in (None, sender) and not each.away
        ]
        if "/" not in sender or not others:
            return
        for each in others:
            if finished and match.seat(each.seat).is_untried_successor:
                continue  # the seat may go back to the player whose result this is
            names = {player.device: player.name for player in new.players}
            assert each.device in names
            assert names[each.device] == each.name or not match.seat(each.seat).named
        if not match.is_running or type == "join":
            return
        if all(seat.sender != sender for seat in match.seats):
            assert game_of(new) == game_of(old)
        other = others[0]
        own_side = old.players[2 - other.seat].side
        both_moved = other.device in self.movers.get(other.side, ()) and sender in self.movers.get(
            own_side, ()
        )
        if old.phase == "playing" and both_moved and not other.idle and type != "undo":
            assert finished or len(new.moves) >= len(old.moves) - 1 >= 1

    def check_sides_and_clocks(self, type, old, new):
        assert new.turn >= old.turn + (new.moves != old.moves)
        if old.phase == new.phase == "playing" and new.turn == old.turn:
            for device in sides(old).keys() & sides(new).keys() - {None}:
                assert sides(new)[device] == sides(old)[device]
            assert new.board == old.board
            assert new.clock is old.clock is None or new.clock.left == old.clock.left
        elif old.clock and type == "move":
            gains = [
                now - before for now, before in zip(new.clock.left, old.clock.left, strict=True)
            ]
            assert gains == [old.clock.control.increment * (old.to_move == n) for n in (1, 2)]

    def pass_time(self, seconds):
        """As the engine does: tick only when due. Nothing may be missed between those ticks."""
        table, end = self.table, self.table.now + seconds
        while table.now < end:
            old, before, stored = table.state, table.table, len(table.finished)
            due = max(table.now, min(end, next_due(before, table.context)))
            if due - table.now > 0.5:
                probe = replace(table.context, now=due - 0.25)
                early = tick(before, probe).table
                assert early.saved == before.saved
                assert not differs(state_of(early, probe, old.engine, old.seq), old)
            elapsed = due - table.now
            table.now = due
            old_at_due, new = table.state, table.advance(0)
            assert next_due(table.table, table.context) > table.now
            for match in table.finished[stored:]:
                self.check_absent_players_had_moved(old_at_due, new, None, match)
            if old.clock and new.turn == old.turn:
                spent = [elapsed * (old.clock.running == number) for number in (1, 2)]
                assert [*map(sum, zip(new.clock.left, spent, strict=True))] == [*old.clock.left]
            if new.turn != old.turn:
                self.movers = {}

    @initialize(
        seated=st.sampled_from(["", "a", "ab", "ab"]),
        games=st.integers(1, 3),
        clock=new_match["clock"],
        moves=st.integers(0, 4),
    )
    def a_family_sits_down(self, seated, games, clock, moves):
        self.table.phones(*"abc")
        for seat, (guest, name) in enumerate(zip(seated, ["Ada", "Bo"], strict=False), start=1):
            self.table.phone(guest, "join", seat=seat, name=name)
        if seated:
            self.table.send("new_match", games=games, clock=clock)
            self.the_players_play_on(moves)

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
                self.attempt("move", move=state.legal[0], **as_fields(mover))

    @rule(
        seat=seats,
        type=st.sampled_from(["leave", "resign", "new_match", "join", "join"]),
        name=player["name"],
        wanted=seats,
    )
    def a_player_tries_a_way_out(self, seat, type, name, wanted):
        fields = {
            "join": {"seat": wanted, **({"name": name} if wanted == seat else {})},
            "new_match": {"players": [{"name": name}, {}]},
        }
        sender = self.table.table.match.seat(seat).sender or "web/c"
        self.attempt(type, **fields.get(type, {}), **as_fields(sender))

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
        self.pass_time(seconds)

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
        if before.clock:
            assert min(map(sub, after.clock.left, before.clock.left)) >= 0
        self.table.advance(0)

    @invariant()
    def the_state_fits_the_schema(self):
        state = self.table.state
        # Validating is slow, so it is done once for each kind of state.
        kind = state.game, state.status_id, state.menu and state.menu.id, state.clock is None
        if kind not in self.validated:
            self.validated.add(kind)
            STATE_SCHEMA.validate(json.loads(encode(state)))

    @invariant()
    def the_state_is_coherent(self):
        state = self.table.state
        one, two = state.players
        assert one.color != two.color
        assert name_key(one.name) != name_key(two.name)
        assert max(len(one.name), len(two.name)) <= MAX_NAME_LENGTH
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

    @invariant()
    def three_buttons_can_reach_a_running_game(self):
        assert reaches_a_game(self.table)

    def teardown(self):
        assert phone_reaches_a_game(self.table)


TestAnyInputs = AnyInputs.TestCase
# Shrinking a failure of this size would outlast the test's time limit.
TestAnyInputs.settings = settings(max_examples=40, stateful_step_count=40, phases=[Phase.generate])


def phone(guest, type, **fields):
    return lambda machine: machine.attempt(type, by="web", guest=guest, **fields)


def bo_goes_out(machine):
    machine.table.phones("a", "c")
    machine.pass_time(61)


# Chance seldom strings these together, so every three of them are tried.
FAMILY_STEPS = [
    phone("a", "resign"),
    phone("a", "resign", seat=2),
    phone("a", "undo"),
    phone("a", "join", seat=2),
    phone("a", "new_match", players=[{}, {"name": "Zed"}], clock={"seconds": 50}),
    phone("b", "leave"),
    phone("b", "new_match"),
    phone("c", "join", seat=2, name="Cy"),
    phone("c", "press", button="ok"),
    bo_goes_out,
    lambda machine: machine.the_players_play_on(1),
    lambda machine: machine.power_cut(),
]


def try_every_step(machine, depth):
    for step in FAMILY_STEPS:
        branch = copy.copy(machine)
        branch.movers, branch.table = copy.deepcopy(machine.movers), copy.copy(machine.table)
        branch.table.roster = copy.deepcopy(machine.table.roster)
        branch.table.events, branch.table.finished = [], []
        step(branch)
        branch.the_state_is_coherent()
        if depth > 1 and branch.table.table != machine.table.table:
            try_every_step(branch, depth - 1)


@pytest.mark.parametrize("moves", [0, 4])
def test_any_three_steps_of_a_family(moves):
    machine = AnyInputs()
    machine.a_family_sits_down("ab", games=2, clock=None, moves=moves)
    try_every_step(machine, 3)
