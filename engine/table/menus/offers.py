"""Which games, at which sizes, the Game menu offers."""

from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from glowboard.engine.table.context import Context, is_guest
from glowboard.engine.table.table import Table
from glowboard.engine.table.taps import keys_cover
from glowboard.host.library import Library
from glowboard.host.loader import Variant
from glowboard.protocol.state import Options


class Offer(NamedTuple):
    id: str
    title: str
    variant: Variant


def offer_id(game_id: str, options: Options) -> str:
    """The game's id and a digest of its options, short enough to be a `pick`."""
    return f"{game_id[:50]}:{crc32(repr(sorted(options.items())).encode()):08x}"


def title_of(game: Variant, context: Context) -> str:
    """The title of the preset that this is, or else the game's own."""
    wanted = offer_id(game.game, game.options)
    return next((each.title for each in _all(context) if each.id == wanted), game.title)


def offers_for(sender: str, table: Table, context: Context) -> list[Offer]:
    """The listed games that the sender can play and see, and always the present game."""
    present = table.position.variant
    listed, current = (
        context.config.settings.menu_games,
        _offer(present, f"{present.title} (last played)"),
    )
    offers = [
        each
        for each in _all(context)
        if each.id == current.id
        or ((not listed or each.variant.game in listed) and _suits(each, sender, table, context))
    ]
    if any(each.id == current.id for each in offers):
        return offers
    return [*offers, current]


def _suits(offer: Offer, sender: str, table: Table, context: Context) -> bool:
    if is_guest(sender):
        return True
    own = context.roster.presence(sender)
    if own and own.keys and not keys_cover(own.keys, offer.variant.size, offer.variant.gravity):
        return False
    (width, height), colors = offer.variant.size, offer.variant.colors
    boards = [each.senses for _, each in context.devices() if each.senses]
    if (boards or table.sensed) and not offer.variant.real_pieces:
        return False
    if any(width > board[0] or height > board[1] for board in boards):
        return False
    displays = [each for _, each in context.devices() if each.largest_board]
    return not displays or any(
        width <= board[0] and height <= board[1] and colors <= (each.most_seats or colors)
        for each in displays
        if (board := each.largest_board)
    )


def _all(context: Context) -> tuple[Offer, ...]:
    """Every preset, the configured game's first, and any custom options in the settings."""
    configured, library = context.config.variant, context.library
    presets = _presets(library, configured.game)
    custom = _offer(configured, f"{configured.title} (custom)")
    offers = presets if any(each.id == custom.id for each in presets) else (custom, *presets)
    return tuple(each for each in offers if library.is_available(each.variant.game))


@lru_cache(maxsize=16)
def _presets(library: Library, first_game: str) -> tuple[Offer, ...]:
    offers: dict[str, Offer] = {}
    for game in sorted(library.available(), key=lambda each: each.info.id != first_game):
        for preset, variant in zip(game.info.presets, game.variants, strict=True):
            title = f"{preset.title} ({variant.game})" if preset.title in offers else preset.title
            offers[title] = _offer(variant, title)
    return tuple(offers.values())


def _offer(game: Variant, title: str) -> Offer:
    return Offer(offer_id(game.game, game.options), title, game)
