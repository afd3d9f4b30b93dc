"""Which games, at which sizes, the Game menu offers."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from glowboard.engine.table.context import Context, is_guest
from glowboard.engine.table.taps import keys_cover
from glowboard.games.game import AnyGame
from glowboard.games.library import Library, describe, options_of
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import Options


class Offer(NamedTuple):
    id: str
    title: str
    game: str
    options: Options
    size: tuple[int, int]
    gravity: bool


def offer_id(game_id: str, options: Options) -> str:
    """The game's id and a digest of its options, short enough to be a `pick`."""
    return f"{game_id[:50]}:{crc32(repr(sorted(options.items())).encode()):08x}"


def title_of(game: AnyGame, context: Context) -> str:
    """The title of the preset that this is, or else the game's own."""
    wanted = offer_id(game.id, options_of(game))
    return next((each.title for each in _all(context) if each.id == wanted), game.title)


def offers_for(sender: str, present: AnyGame, context: Context) -> list[Offer]:
    """Those that the settings list and the sender can play and see. The present one is always."""
    listed, current = (
        context.config.settings.menu_games,
        _offer(present, f"{present.title} (last played)"),
    )
    offers = [
        each
        for each in _all(context)
        if each.id == current.id
        or ((not listed or each.game in listed) and _suits(each, sender, context))
    ]
    if any(each.id == current.id for each in offers):
        return offers
    return [*offers, current]


def _suits(offer: Offer, sender: str, context: Context) -> bool:
    if is_guest(sender):
        return True
    own = context.roster.presence(sender)
    if own and own.keys and not keys_cover(own.keys, offer.size, offer.gravity):
        return False
    limits = [each.largest_board for _, each in context.devices() if each.largest_board]
    width, height = offer.size
    return not limits or any(width <= limit[0] and height <= limit[1] for limit in limits)


def _all(context: Context) -> tuple[Offer, ...]:
    """Every preset, the configured game's first, and any custom options in the settings."""
    configured = context.config.match_setup
    library = context.library
    presets = tuple(
        each for each in _presets(library, configured.game) if library.is_available(each.game)
    )
    wanted = offer_id(configured.game, configured.options)
    if any(each.id == wanted for each in presets):
        return presets
    try:
        game = library.create(configured.game, configured.options)
    except Refusal:
        return presets
    return _offer(game, f"{game.title} (custom)"), *presets


@lru_cache(maxsize=16)
def _presets(library: Library, first_game: str) -> tuple[Offer, ...]:
    offers: dict[str, Offer] = {}
    for game in sorted(library.available(), key=lambda each: each.id != first_game):
        for preset in describe(game).presets:
            title = f"{preset.title} ({game.id})" if preset.title in offers else preset.title
            with suppress(Refusal):
                offers[title] = _offer(library.create(game.id, preset.options), title)
    return tuple(offers.values())


def _offer(game: AnyGame, title: str) -> Offer:
    options, size = options_of(game), (game.width, game.height)
    return Offer(offer_id(game.id, options), title, game.id, options, size, game.gravity)
