"""Copies of the database: making a backup, restoring one, and finding those in a data folder."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from glowboard.engine.store import database, locks
from glowboard.protocol.errors import UserError

_OWN_NAMES = "glowboard.*.sqlite3"
# Places in SQLite's header.
_MAGIC, _JOURNAL_KIND, _APPLICATION_ID = slice(0, 16), slice(18, 19), slice(68, 72)


def back_up(folder: Path, target: Path, replace: bool = False) -> None:
    """Overwrites only an earlier backup. If that would lose games, `replace` must be set."""
    path = folder / database.FILE_NAME
    with _writing_to(target):
        _check_target(target, path)
    source = database.open_for_reading(path)
    if source is None:
        raise UserError(f"nothing is stored in {folder} yet")
    with closing(source), database.reporting_errors(path, "read"):
        database.require_sound(source, path)
        with _writing_to(target), database.drafting(source, target) as draft:
            _check_target(target, path)  # A table may have started on it meanwhile.
            lacking = len(_games_in_backup(target) - _games(draft))
            if lacking and not replace:
                raise UserError(
                    f"{target} has {lacking:,} game{'s' * (lacking > 1)} that {path} lacks: "
                    "name another file, or add --replace to lose them"
                )


def restore(folder: Path, backup: Path) -> tuple[int, Path | None]:
    """Returns how many games there now are, and where the database that was there is kept."""
    path = folder / database.FILE_NAME
    with database.reporting_errors(backup, "read"):
        if not backup.is_file():
            raise UserError(f"there is no file {backup}")
        if _is_same(backup, path):
            raise UserError(f"{backup} is the database itself: name a backup")
    with (
        closing(_open_backup(backup)) as source,
        database.reporting_errors(backup, "read"),
        _writing_to(path),
        locks.turn(folder),
        locks.without_engine(folder) as is_alone,
    ):
        if not is_alone:
            raise UserError(f"a table is running on {folder}: stop it first")
        with database.drafting(source, path) as draft:
            [(games,)] = draft.execute("SELECT count(*) FROM games").fetchall()
            draft.execute("PRAGMA journal_mode = WAL")
            kept = _keep(path)
            database.remove_log(path)
    return games, kept


def copies_in(folder: Path) -> list[Path]:
    """The backups, and the copies kept by upgrades and restores, at any depth. No live database."""
    found: list[Path] = []
    own = folder / database.FILE_NAME
    for parent, folders, names in os.walk(folder):
        if Path(parent) != folder and _is_a_tables_own(Path(parent, database.FILE_NAME)):
            folders.clear()
            continue
        for path in (Path(parent, name) for name in names):
            # Closing any descriptor of a file drops the locks that SQLite holds on it.
            if not (path.is_symlink() or _is_same(path, own)) and _is_copy(path):
                found.append(path)
    return sorted(found)


def _is_copy(path: Path) -> bool:
    if path.match(f"{_OWN_NAMES}-wal"):
        return not path.with_suffix(".sqlite3").exists()
    # A file with one of our names counts even with no header: it may be damaged or half written.
    return path.match(_OWN_NAMES) or path.match(".glowboard.*.partial") or _is_ours(_header(path))


def _is_a_tables_own(path: Path) -> bool:
    """Whether this is a live database. A backup may have the same name, but is not in WAL mode."""
    has_its_name = database.FILE_NAME in (path.name, path.resolve().name)
    return has_its_name and _header(path)[_JOURNAL_KIND] == b"\x02"


def _is_ours(header: bytes) -> bool:
    is_sqlite = header[_MAGIC] == b"SQLite format 3\0"
    return is_sqlite and int.from_bytes(header[_APPLICATION_ID]) == database.APPLICATION_ID


def _header(path: Path) -> bytes:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(_APPLICATION_ID.stop)
    return b""


def _is_same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return one.resolve() == other.resolve()


@contextmanager
def _writing_to(target: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.OperationalError, OSError) as error:
        raise UserError(f"cannot write {target}: {database.cause_of(error)}") from None


def _check_target(target: Path, source: Path) -> None:
    if target.is_dir():
        raise UserError(f"{target} is a folder: name a file, such as {target / 'games.sqlite3'}")
    if not target.parent.is_dir():
        raise UserError(f"there is no folder {target.parent}")
    if _is_same(target, source):
        problem = "is the database itself"
    elif target.resolve().name.endswith(database.LOG_ENDINGS):
        problem = "has a name that SQLite uses for its logs"
    elif _is_a_tables_own(target):
        problem = "is a table's own database, which only `glowboard restore` replaces"
    elif database.log_of(target).exists() or (target.exists() and not target.is_file()):
        problem = "is in use"
    else:
        return
    raise UserError(f"{target} {problem}: name another file")


def _games_in_backup(path: Path) -> set[int]:
    # An empty file, as from `mktemp`, may be overwritten, unless it is a table's damaged database.
    if not path.exists() or not (path.stat().st_size or path.name == database.FILE_NAME):
        return set()
    try:
        with closing(_open_backup(path)) as earlier:
            return _games(earlier)
    except UserError:
        raise UserError(
            f"{path} exists, and is not a backup that this release can read: name another file"
        ) from None


def _games(connection: sqlite3.Connection) -> set[int]:
    """A hash of each game, from the columns that no migration or rename changes."""
    columns = "table_name, turn, finished_at, game, options, moves, reason"
    return set(map(hash, connection.execute(f"SELECT {columns} FROM games")))


def _open_backup(path: Path) -> sqlite3.Connection:
    connection = None
    try:
        if (connection := database.open_for_reading(path)) is None:
            raise UserError(f"there is no file {path}")
        database.require_sound(connection, path)
    except database.Damaged as damage:
        if connection:
            connection.close()
        raise UserError(f"{path} is damaged, or is not a backup ({damage.cause})") from None
    return connection


def _keep(path: Path) -> Path | None:
    """Keep a database that is being replaced: as a backup if it is sound, else byte for byte."""
    if not (path.exists() or database.log_bytes(path)):
        return None
    kept = database.next_kept(path)
    try:
        with closing(_open_backup(path)) as replaced:
            database.copy_to(replaced, kept)
    except (UserError, sqlite3.DatabaseError):
        database.keep_bytes(path, kept)
    return kept if kept.exists() else database.log_of(kept)
