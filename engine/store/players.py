"""Who results belong to. Games refer to a player by id, so each name is stored once.

A player is identified by a kind and a `name_key`. A forgotten player loses the name but keeps
the id, so that opponents keep their results.
"""

import re
import sqlite3
from collections.abc import Container, Sequence
from typing import NamedTuple

from glowboard.protocol.text import name_key

FORGOTTEN_NAME = "Forgotten player"
# What may follow a name, to say which kind of player is meant.
SUFFIXES = {"human": " (person)", "computer": " (bot)"}

# SQL for the name to show for row `p` of players. A person with a computer's name gets a suffix.
SHOWN_NAME = (
    "p.name || CASE WHEN p.kind = 'human' AND EXISTS "
    "(SELECT 1 FROM players WHERE key = p.key AND kind = 'computer') "
    f"THEN '{SUFFIXES['human']}' ELSE '' END"
)


class Who(NamedTuple):
    """Identifies a player in any database file, even a player who has no results."""

    kind: str
    key: str

    @classmethod
    def of(cls, kind: str, name: str) -> "Who":
        return cls(kind, name_key(name))


class Player(NamedTuple):
    id: int
    kind: str
    name: str


def id_of(connection: sqlite3.Connection, kind: str, name: str) -> int:
    """The player's id. A new player is added, and keeps this spelling of the name."""
    if known := get(connection, Who.of(kind, name)):
        return known.id
    added = connection.execute(
        "INSERT INTO players (kind, key, name) VALUES (?, ?, ?)", [kind, name_key(name), name]
    )
    assert added.lastrowid is not None
    return added.lastrowid


def get(connection: sqlite3.Connection, who: Who) -> Player | None:
    query = "SELECT id, kind, name FROM players WHERE kind = ? AND key = ?"
    row = connection.execute(query, who).fetchone()
    return Player(*row) if row else None


def ids_called(connection: sqlite3.Connection, typed_name: str, partly: bool = False) -> list[int]:
    """The id of the player with this name. `partly` adds all players whose names contain it."""
    meant = next(filter(None, (get(connection, who) for who in _meanings(typed_name))), None)
    query = "SELECT id FROM players WHERE kind != 'forgotten' AND instr(key, ?)"
    others = connection.execute(query, [name_key(typed_name)]).fetchall() if partly else []
    return [each[0] for each in (meant, *others) if each]


def meant_by(typed_name: str, everyone: Container[Who]) -> Who | None:
    return next((who for who in _meanings(typed_name) if who in everyone), None)


def without_suffix(typed_name: str, who: Who) -> str:
    return typed_name if name_key(typed_name) == who.key else typed_name.rsplit(maxsplit=1)[0]


def shown_names(connection: sqlite3.Connection) -> dict[int, str | None]:
    """Each player's name by id, with None for a forgotten player."""
    name = f"CASE WHEN p.kind != 'forgotten' THEN {SHOWN_NAME} END"
    return dict(connection.execute(f"SELECT p.id, {name} FROM players p"))


def rename(connection: sqlite3.Connection, player: Player, new: str) -> None:
    """If another player of that kind has the new name, the two become one."""
    kept = get(connection, Who.of(player.kind, new)) or player
    if kept.id != player.id:
        _merge(connection, player.id, kept.id)
    connection.execute(
        "UPDATE players SET key = ?, name = ? WHERE id = ?", [name_key(new), new, kept.id]
    )


def forget(connection: sqlite3.Connection, player: Player) -> None:
    connection.execute("DELETE FROM tallies WHERE player = ?", [player.id])
    connection.execute(
        "UPDATE players SET kind = 'forgotten', key = id, name = ? WHERE id = ?",
        [FORGOTTEN_NAME, player.id],
    )


def replace_name(text: str, name: str, new: str) -> str:
    return re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", lambda _: new, text)


def without_names(text: str, names: Sequence[str], places: Sequence[int]) -> str:
    """Take the names out of a result's text, so that the text survives a rename.

    Each name becomes the control character of its seat's number, which no name can hold.
    If two seats have the same name, it is taken to mean the loser.
    """
    for index in sorted(range(len(names)), key=lambda index: (-len(names[index]), -places[index])):
        text = replace_name(text, names[index], chr(index + 1))
    return text


def with_names(text: str, names: Sequence[str]) -> str:
    return text.translate(dict(enumerate(names, start=1)))


def _meanings(name: str) -> list[Who]:
    """The players that a typed name may mean, likeliest first: a person before a computer."""
    key = name_key(name)
    plain = [Who(kind, key) for kind in SUFFIXES]
    return plain + [Who(kind, key.removesuffix(suffix)) for kind, suffix in SUFFIXES.items()]


def _merge(connection: sqlite3.Connection, old: int, kept: int) -> None:
    for statement in (
        "UPDATE seats SET player = :kept WHERE player = :old",
        "INSERT INTO tallies SELECT table_name, :kept, game, wins, draws, losses FROM tallies "
        "WHERE player = :old ON CONFLICT (table_name, player, game) DO UPDATE SET "
        "wins = wins + excluded.wins, draws = draws + excluded.draws, "
        "losses = losses + excluded.losses",
        "DELETE FROM tallies WHERE player = :old",
        "DELETE FROM players WHERE id = :old",
    ):
        connection.execute(statement, {"old": old, "kept": kept})
