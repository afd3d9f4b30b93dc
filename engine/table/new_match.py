"""The `new_match` input: a whole match set up at once."""

from msgspec import UNSET
from msgspec.structs import replace

from glowboard.engine.table import seats
from glowboard.engine.table.context import Context
from glowboard.engine.table.game_adapter import set_up
from glowboard.engine.table.match import Seat, TableMatch
from glowboard.engine.table.phases import start_match
from glowboard.engine.table.table import Step, Table
from glowboard.games.library import options_of
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import NewMatch, NewPlayer
from glowboard.protocol.state import SeatNumber


def new_match(table: Table, request: NewMatch, sender: str, context: Context) -> Step:
    seats.require_manager(table.match, sender, context)
    settings = context.config.settings
    game = settings.game if request.game is None else request.game
    options = request.options
    if options is None:
        options = settings.options if game == settings.game else {}
    first = request.first or settings.first
    position, moves = set_up(context.library, game, options, first, request.moves or ())
    if position.result:
        raise Refusal("illegal_move", "the opening ends the game")
    match = TableMatch(
        phase="playing",
        seats=_line_up(table, request.players or (NewPlayer(), NewPlayer()), sender, context),
        game=game,
        options=options_of(position.game),
        games=request.games or settings.games,
        first=first,
        moves=moves,
    )
    return start_match(table, seats.require_ais(match, context), position, context)


def _line_up(
    table: Table, players: tuple[NewPlayer, NewPlayer], sender: str, context: Context
) -> tuple[Seat, Seat]:
    one = _seat(table, 1, players[0], sender, context)
    two = _seat(table, 2, players[1], sender, context)
    if one.device and one.device == two.device and not (one.is_computer and two.is_computer):
        raise Refusal("bad_input", f"{one.device} cannot hold both seats: only an AI may")
    if one.color != two.color:
        return one, two
    # A colour that was asked for outranks a seated person's, which outranks a default.
    if players[0].color and players[1].color:
        raise Refusal("color_taken", f"both players cannot be {one.color}")
    if players[1].color or (two.is_held_by_person and not players[0].color):
        return replace(one, color=seats.free_color(two.color)), two
    return one, replace(two, color=seats.free_color(one.color))


def _seat(
    table: Table, number: SeatNumber, player: NewPlayer, sender: str, context: Context
) -> Seat:
    old = table.match.seat(number)
    if old.is_held_by_person:
        if player.kind != "computer" and player.device in (UNSET, old.device):
            name, color = player.name or old.name, player.color or old.color
            return replace(old, name=name, color=color, score=0)
        entitled = context.is_control(sender) or old.device == sender
        if not entitled and not seats.has_lapsed(table, number, context):
            raise Refusal("seat_taken", f"{old.name} has seat {number}")
    color = player.color or seats.DEFAULT_COLORS[number - 1]
    device = None if player.device is UNSET else player.device
    by_default = number in context.config.match_setup.computers and device is None
    if player.kind == "computer" or (player.kind is None and by_default):
        seat = seats.computer_seat(color, player.level or context.config.settings.level)
        return replace(seat, name=player.name or seat.name, device=device, assigned=not device)
    return Seat(player.name or context.config.name(number), color, device=device)
