"""The menus before a match: the welcome, its options, and the colours."""

from functools import partial
from typing import Any

from msgspec.structs import replace

from glowboard.engine.table import phases, sitting
from glowboard.engine.table.context import Context
from glowboard.engine.table.lineup import computers, seats
from glowboard.engine.table.lineup.rights import Actor
from glowboard.engine.table.match import Seat, SeatChoice
from glowboard.engine.table.menus import offers
from glowboard.engine.table.menus.machine import machine_items
from glowboard.engine.table.menus.page import Item, Page
from glowboard.engine.table.menus.pause import free_seats_items
from glowboard.engine.table.menus.phone import phone_items
from glowboard.engine.table.table import MenuName, OpenMenu, Step, Table
from glowboard.protocol.state import (
    COLORS,
    LEVELS,
    Color,
    Level,
    SeatNumber,
    TimeControl,
)

# By the number of computers that play.
_OPPONENTS = (
    ("person", "Person"),
    ("computer", "Computer"),
    *(
        (f"{word}_computers", f"{word.capitalize()} computers")
        for word in ("two", "three", "four", "five", "six")
    ),
)
_LEVEL_WORDS = {
    "easy": "For beginners",
    "medium": "Makes mistakes",
    "hard": "Rarely slips",
    "best": "Often unbeatable",
}
_LENGTHS = (1, 3, 5, 7)
_CLOCKS = (
    None,
    TimeControl(move_seconds=5),
    TimeControl(move_seconds=30),
    TimeControl(60),
    TimeControl(180, 2),
    TimeControl(300),
    TimeControl(600, 5),
)


def welcome_page(table: Table, _menu: OpenMenu, context: Context) -> Page:
    match, setup = table.match, table.match_setup
    has_ai_seat = any(seat.assigned for seat in match.seats)
    waiting = (
        "No computer"
        if has_ai_seat and not computers.online(table.position.variant, context)
        else ""
    )
    items = [
        Item("play", "Play", lambda actor: sitting.play(table, actor, context), waiting),
        _submenu(table, "game", "Game", offers.title_of(table.position.variant, context)),
        _submenu(table, "opponent", _opponent_title(table), _opponent(table)[1]),
    ]
    if has_ai_seat:
        items.append(_submenu(table, "level", "Level", setup.level))
    if len(match.seats) > 1:
        items.append(_submenu(table, "first", "Begins", match.seat(match.first).name))
    items += [
        _submenu(table, "length", "Length", _length_label(setup.games)),
        *phone_items(table, context),
        *free_seats_items(table, context),
    ]
    if not table.position.variant.is_real_time:
        items.append(_submenu(table, "clock", "Clock", _clock_label(setup.clock)))
    if table.preferences.recent_names and any(map(_is_the_tables, match.seats)):
        items.append(_submenu(table, "players", "Players", ""))
    return Page("Glowboard", "welcome", [*items, *machine_items(table, context)])


def game_page(table: Table, menu: OpenMenu, context: Context) -> Page:
    def choose(offer: offers.Offer, actor: Actor) -> Table:
        if not actor.is_control:
            seated = zip(table.match.seats, actor.facts.seats, strict=True)
            present = [seat for seat, facts in seated if not facts.is_gone]
            seats.require_room(present, offer.variant, actor.sender)
        # Reset the match's length if the old game or the new one has a usual length.
        games, old, new = table.match_setup.games, table.position.variant, offer.variant
        if new.game != old.game and (old.match_games or new.match_games):
            games = context.config.match_length(new)
        return _change(table, context, "game", game=new.game, options=new.options, games=games)

    offered = offers.offers_for(menu.opener or "", table, context)
    items = [Item(offer.id, offer.title, partial(choose, offer)) for offer in offered]
    return Page("Game", "option", items, offers.offer_id(table.match.game, table.match.options))


def opponent_page(table: Table, _menu: OpenMenu, context: Context) -> Page:
    match = table.match
    vacant = [number for number in match.numbers[::-1] if not match.seat(number).is_held_by_person]

    def choose(opponents: list[SeatChoice], _actor: Actor) -> Table:
        chosen = dict(zip(vacant, opponents, strict=False))
        names = {
            number: seat.name
            for number, seat in enumerate(match.seats, start=1)
            if seat.named and _is_the_tables(seat)
        }
        players = tuple(
            chosen.get(each) or SeatChoice(name=names.get(each)) for each in match.numbers
        )
        changed = _change(table, context, "opponent", players=players)
        has_levels = opponents and not opponents[0].device
        return replace(changed, menu=OpenMenu("level")) if has_levels else changed

    computer = SeatChoice("computer", level=table.match_setup.level)
    items = [
        Item(*kind, partial(choose, [computer] * count))
        for count, kind in enumerate(_OPPONENTS[: len(vacant) + 1])
    ]
    online = computers.online(table.position.variant, context) if vacant else {}
    for device in (device for device, each in online.items() if not each.is_own_ai):
        name = context.roster.name_of(device)
        label = f"{name} ({device})" if any(item.label == name for item in items) else name
        bot = SeatChoice("computer", name, "best", device)
        items.append(Item(_bot_id(device), label, partial(choose, [bot])))
    return Page(_opponent_title(table), "option", items, _opponent(table)[0])


def level_page(table: Table, _menu: OpenMenu, context: Context) -> Page:
    def choose(level: Level, _actor: Actor) -> Table:
        players = tuple(
            replace(each, level=level) if each.kind == "computer" and not each.device else each
            for each in table.match_setup.players
        )
        return _change(table, context, "play", level=level, players=players)

    items = [Item(level, level, partial(choose, level), _LEVEL_WORDS[level]) for level in LEVELS]
    return Page("Level", "option", items, table.match_setup.level)


def first_page(table: Table, _menu: OpenMenu, context: Context) -> Page:
    labels = [seat.name for seat in table.match.seats]
    if len(set(labels)) < len(labels):
        labels = [f"{label} {number}" for number, label in enumerate(labels, start=1)]
    items = [
        _option(table, context, "first", f"seat_{each}", labels[each - 1], first=each)
        for each in table.match.numbers
    ]
    return Page("Who begins", "option", items, f"seat_{table.match.first}")


def length_page(table: Table, _menu: OpenMenu, context: Context) -> Page:
    lengths = sorted({*_LENGTHS, context.config.match_setup.games, table.match_setup.games})
    items = [
        _option(table, context, "length", str(each), _length_label(each), games=each)
        for each in lengths
    ]
    return Page("Match length", "option", items, str(table.match_setup.games))


def clock_page(table: Table, _menu: OpenMenu, context: Context) -> Page:
    present = table.match_setup.clock
    items = [
        _option(table, context, "clock", _clock_id(each), _clock_label(each), clock=each)
        for each in dict.fromkeys([*_CLOCKS, context.config.settings.clock, present])
    ]
    return Page("Clock", "option", items, _clock_id(present))


def players_page(table: Table, _menu: OpenMenu, _context: Context) -> Page:
    def choose(number: SeatNumber, _actor: Actor) -> Table:
        return replace(table, menu=OpenMenu("name", seat=number))

    items = [
        Item(f"seat_{number}", f"Seat {number}", partial(choose, number), seat.name)
        for number, seat in enumerate(table.match.seats, start=1)
        if _is_the_tables(seat)
    ]
    done = Item("done", "Done", lambda _: phases.with_home_menu(table))
    return Page("Players", "option", [*items, done])


def name_page(table: Table, menu: OpenMenu, context: Context) -> Page:
    number, match = min(menu.seat or 1, len(table.match.seats)), table.match
    seat = match.seat(number)

    def choose(name: str | None, _actor: Actor) -> Table:
        named = sitting.name_seat(table, number, name, context) if _is_the_tables(seat) else table
        focus = f"seat_{number + 1}" if number < len(match.seats) else "done"
        return replace(named, menu=OpenMenu("players", focus))

    taken = [each.name for each in match.seats if each is not seat]
    names = [name for name in table.preferences.recent_names if name not in taken]
    items = [Item(f"name:{name}", name, partial(choose, name)) for name in names]
    items.append(Item("unnamed", context.config.name(number), partial(choose, None)))
    return Page(f"Seat {number}", "option", items, f"name:{seat.name}")


def color_page(table: Table, _menu: OpenMenu, context: Context) -> Page:
    number: SeatNumber = table.match.choosing or 1
    match, seat = table.match, table.match.seat(number)
    settled = [
        each.color
        for other, each in enumerate(match.seats, start=1)
        if each.is_held_by_person or (other < number and not each.is_computer)
    ]

    def choose(color: Color, _actor: Actor) -> Step:
        colored = replace(table, match=seats.recolored(match, number, color))
        return phases.next_chooser(colored, number, context)

    colors = [color for color in COLORS if color not in settled]
    items = [Item(color, color, partial(choose, color)) for color in colors]
    return Page(f"{seat.name}: colour", "color", items, seat.color, number)


def _submenu(table: Table, name: MenuName, label: str, detail: str) -> Item:
    return Item(
        name, label, lambda actor: replace(table, menu=OpenMenu(name, opener=actor.sender)), detail
    )


def _option(
    table: Table, context: Context, parent: str, item_id: str, label: str, **change: Any
) -> Item:
    return Item(item_id, label, lambda _: _change(table, context, parent, **change))


def _change(table: Table, context: Context, parent: str, **change: Any) -> Table:
    """Change the match on offer, and go back to the welcome's item `parent`."""
    setup = replace(table.match_setup, **change)
    match, position = phases.waiting_match(setup, table.match.seats, context)
    for number in match.numbers[: len(table.match.seats)]:
        # A bot that has sat down needs no presence to keep its seat until the match.
        seat = table.match.seat(number)
        has_no_presence = seat.device and context.roster.presence(seat.device) is None
        if (
            seat.is_computer
            and has_no_presence
            and not match.seat(number).is_held_by_person
            and "players" not in change
        ):
            match = match.with_seat(number, seat)
    table = replace(table, match_setup=setup, match=match, position=position)
    return phases.with_home_menu(table, parent)


def _is_the_tables(seat: Seat) -> bool:
    return not (seat.is_computer or seat.device)


def _opponent_title(table: Table) -> str:
    return {1: "Player", 2: "Opponent"}.get(len(table.match.seats), "Opponents")


def _opponent(table: Table) -> tuple[str, str]:
    """The id and label of the present choice."""
    playing = [seat for seat in table.match.seats if seat.is_computer]
    if len(playing) == 1 and playing[0].named and playing[0].device:
        return _bot_id(playing[0].device), playing[0].name
    return _OPPONENTS[len(playing)]


def _bot_id(device: str) -> str:
    return f"bot:{device}"


def _length_label(games: int) -> str:
    return "1 game" if games == 1 else f"{games} games"


def _clock_id(clock: TimeControl | None) -> str:
    if clock is None:
        return "off"
    return (
        f"{clock.allowance:g}/move"
        if clock.move_seconds
        else f"{clock.allowance:g}+{clock.increment:g}"
    )


def _clock_label(clock: TimeControl | None) -> str:
    if clock is None:
        return "Off"
    minutes, seconds = divmod(clock.allowance, 60)
    time = f"{clock.allowance:g} s" if seconds else f"{minutes:g} min"
    if clock.move_seconds:
        return f"{time} a move"
    return f"{time} + {clock.increment:g} s" if clock.increment else time
