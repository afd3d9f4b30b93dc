"""The menus before a match: the welcome, its options, and the colours."""

from functools import lru_cache, partial
from typing import Any
from zlib import crc32

from msgspec.structs import replace

from glowboard.engine.table import phases, seats
from glowboard.engine.table.context import Context
from glowboard.engine.table.match import SEATS
from glowboard.engine.table.menus.page import Item, Page
from glowboard.engine.table.menus.phone import phone_items
from glowboard.engine.table.table import MenuName, OpenMenu, Step, Table
from glowboard.games.library import Library, describe, options_of
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import COLORS, LEVELS, Color, Options, SeatNumber

# By the number of computers that play.
_OPPONENTS = (("person", "Person"), ("computer", "Computer"), ("two_computers", "Two computers"))
_LENGTHS = (1, 3, 5, 7)

Offer = tuple[str, Options]


def welcome_page(table: Table, context: Context) -> Page:
    match, setup = table.match, table.match_setup
    computers = sum(seat.is_computer for seat in match.seats)

    def submenu(label: str, name: MenuName, detail: str) -> Item:
        return Item(name, label, lambda _: replace(table, menu=OpenMenu(name)), detail)

    def free_seats(sender: str) -> Table:
        if not context.is_control(sender):
            raise Refusal("not_allowed", "only the table's own controls can free the seats")
        return _choose(seats.free(table, list(SEATS), context), context, "play")

    title = _game_title(table, context)
    waiting = any(seat.assigned for seat in match.seats) and not context.find_ai(match.game)
    items = [
        Item(
            "play",
            "Play",
            lambda _: phases.begin_choosing_colors(table, context),
            "No computer" * waiting,
        ),
        submenu("Game", "game", title),
        submenu("Opponent", "opponent", _OPPONENTS[computers][1]),
    ]
    if computers:
        items.append(submenu("Level", "level", setup.level))
    items += [
        submenu("Begins", "first", match.seat(setup.first).name),
        submenu("Length", "length", _length_label(setup.games)),
        *phone_items(table, context),
    ]
    if seats.any_held_by_person(match):
        items.append(Item("free_seats", "Free seats", free_seats))
    return Page("Glowboard", "welcome", items)


def game_page(table: Table, context: Context) -> Page:
    def choose(game_id: str, options: Options, _sender: str) -> Table:
        # A game's usual match length comes and goes with the game.
        games = table.match_setup.games
        if game_id != table.match_setup.game:
            if table.position.game.match_games:
                games = context.config.settings.games
            games = context.library.find(game_id).match_games or games
        return _choose(table, context, "game", game=game_id, options=options, games=games)

    offers = _offers(context)
    items = [
        Item(_offer_id(*offer), title, partial(choose, *offer)) for title, offer in offers.items()
    ]
    present = _offer_id(table.match_setup.game, table.match_setup.options)
    return Page("Game", "option", items, present)


def opponent_page(table: Table, context: Context) -> Page:
    vacant = [number for number in (2, 1) if not table.match.seat(number).is_held_by_person]

    def choose(count: int, _sender: str) -> Table:
        return _choose(table, context, "opponent", computers=tuple(vacant[:count]))

    kinds = _OPPONENTS[: len(vacant) + 1]
    items = [Item(*kind, partial(choose, count)) for count, kind in enumerate(kinds)]
    present, _ = _OPPONENTS[sum(seat.is_computer for seat in table.match.seats)]
    return Page("Opponent", "option", items, present)


def level_page(table: Table, context: Context) -> Page:
    items = [_option(table, context, "level", level, level=level) for level in LEVELS]
    return Page("Level", "option", items, table.match_setup.level)


def first_page(table: Table, context: Context) -> Page:
    labels = [seat.name for seat in table.match.seats]
    if labels[0] == labels[1]:
        labels = [f"{labels[0]} {number}" for number in SEATS]
    items = [_option(table, context, "first", labels[each - 1], first=each) for each in SEATS]
    return Page("Who begins", "option", items, str(table.match_setup.first))


def length_page(table: Table, context: Context) -> Page:
    lengths = sorted({*_LENGTHS, context.config.settings.games})
    items = [_option(table, context, "length", _length_label(each), games=each) for each in lengths]
    return Page("Match length", "option", items, str(table.match_setup.games))


def color_page(table: Table, context: Context) -> Page:
    match = table.match
    number: SeatNumber = match.choosing or 1
    one = match.seat(1)
    settled = one.color if number == 2 and not one.is_computer else None

    def choose(color: Color, _sender: str) -> Step:
        return phases.choose_color(table, number, color, context)

    items = [Item(color, color, partial(choose, color)) for color in COLORS if color != settled]
    seat = match.seat(number)
    return Page(f"{seat.name}: colour", "color", items, seat.color, number)


def _option(table: Table, context: Context, parent: str, label: str, **choice: Any) -> Item:
    """An item that sets one value, which is also its id."""
    (value,) = choice.values()
    return Item(str(value), label, lambda _: _choose(table, context, parent, **choice))


def _choose(table: Table, context: Context, parent: str, **choice: Any) -> Table:
    """Make a choice and go back to the welcome, on the item that it was made under."""
    setup = replace(table.match_setup, **choice)
    match, position = phases.waiting_match(setup, table.match.seats, context)
    if "computers" not in choice:
        # A bot that has taken a seat keeps it until another opponent is chosen.
        for number in SEATS:
            if (seat := table.match.seat(number)).is_computer and not seat.assigned:
                match = match.with_seat(number, seat)
    table = replace(table, match_setup=setup, match=match, position=position)
    return phases.with_home_menu(table, parent)


def _offers(context: Context) -> dict[str, Offer]:
    """Every preset by title, the configured game's first."""
    library, configured = context.library, context.config.match_setup
    offers, own = _presets(library, configured.game), (configured.game, configured.options)
    if own in offers.values():
        return offers
    return {f"{library.find(configured.game).title} (custom)": own, **offers}


@lru_cache(maxsize=16)
def _presets(library: Library, first_game: str) -> dict[str, Offer]:
    offers: dict[str, Offer] = {}
    for game in sorted(library.available(), key=lambda each: each.id != first_game):
        for preset in describe(game).presets:
            label = f"{preset.title} ({game.id})" if preset.title in offers else preset.title
            offers[label] = (game.id, options_of(library.create(game.id, preset.options)))
    return offers


def _offer_id(game_id: str, options: Options) -> str:
    """The game's id and a digest of its options, short enough to be a `pick`."""
    return f"{game_id[:50]}:{crc32(repr(sorted(options.items())).encode()):08x}"


def _game_title(table: Table, context: Context) -> str:
    chosen = (table.match_setup.game, table.match_setup.options)
    titles = (title for title, offer in _offers(context).items() if offer == chosen)
    return next(titles, table.position.game.title)


def _length_label(games: int) -> str:
    return "1 game" if games == 1 else f"{games} games"
