"""A tournament's rules and results, and finding again one that was interrupted."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from random import Random
from typing import NamedTuple

from glowboard.bots.entrants import Entrant
from glowboard.bots.round_robin import Pairing, Played, pairings, remaining
from glowboard.engine.store import tournaments
from glowboard.host.loader import GameSpec
from glowboard.host.referee import Line
from glowboard.protocol.errors import UserError
from glowboard.protocol.messages import encode
from glowboard.protocol.state import Options
from glowboard.protocol.text import name_key

_OPENING_TRIES = 1000


class Rules(NamedTuple):
    """Each pair of entrants plays `games` games. Each game begins with `openings` random moves."""

    game: str
    options: Options
    games: int
    move_seconds: float
    openings: int = 0


@dataclass
class Tournament:
    """`label` marks its games in the history. `left` and `played` change as it goes on."""

    label: str
    rules: Rules
    entrants: Sequence[Entrant]
    played: list[Played]
    left: list[Pairing]
    # The moves with which the nth game of each pairing begins.
    openings: Sequence[tuple[str, ...]] = ()

    def __post_init__(self) -> None:
        self.table = tournaments.Standings(each.name for each in self.entrants)
        self._meetings: Counter[Pairing] = Counter()
        self._count(self.played)

    def add(self, game: Played) -> None:
        self.played.append(game)
        self._count([game])

    def opening_for(self, pairing: Pairing) -> tuple[str, ...] | None:
        return self.openings[self._meetings[pairing]] if self.openings else None

    def _count(self, games: Sequence[Played]) -> None:
        self._meetings.update(each.names for each in games)
        self.table.add([(*each.names, each.result.winner) for each in games])

    @property
    def length(self) -> int:
        return self.rules.games * len(self.entrants) * (len(self.entrants) - 1) // 2


def open_tournament(
    rules: Rules, entrants: Sequence[Entrant], data: Path, label: str | None = None
) -> Tournament:
    """The tournament with this label. With no label, these bots' unfinished one, or a new one."""
    if label:
        return _stored(label, rules, entrants, data)
    entrants = sorted(entrants, key=lambda each: each.name)
    bots = [(each.name, each.file and each.file.read_bytes()) for each in entrants]
    digest = hashlib.sha256(encode([rules if rules.openings else rules[:4], bots])).hexdigest()[:6]
    labels = (f"{rules.game[:40]}-{digest}-{number}" for number in count(1))
    return next(each for label in labels if (each := _stored(label, rules, entrants, data)).left)


def random_opening(spec: GameSpec, length: int, seed: str) -> tuple[str, ...]:
    """`length` random moves, after which the game is not over."""
    rng, line = Random(seed), Line(spec)
    for _ in range(_OPENING_TRIES):
        line.follow(())
        while (legal := list(line.picture(1).legal)) and len(line.moves) < length:
            line.follow((*line.moves, rng.choice(legal)))
        if legal:
            return tuple(line.moves)
    raise UserError(f"{spec.id} is over before {length} moves: give fewer --openings")


def _stored(label: str, rules: Rules, entrants: Sequence[Entrant], data: Path) -> Tournament:
    # The store keeps the spelling that a player first had.
    names = {name_key(each.name): each.name for each in entrants}
    played = []
    for game in tournaments.games_of(data, label):
        if (game.game, game.options) != (rules.game, rules.options):
            raise UserError(f"the tournament '{label}' is of another game: give another --name")
        one, two = (names.get(name_key(name)) for name in game.names)
        if one and two:
            played.append(Played((one, two), game.result))
    planned = pairings(sorted(names.values()), rules.games)
    return Tournament(label, rules, entrants, played, remaining(planned, played))
