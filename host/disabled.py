"""The games that hung or crashed, remembered so that the engine does not offer them again."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from glowboard.host.file_stamp import Stamp, stamp_of
from glowboard.protocol.atomic import write_atomically

log = logging.getLogger(__name__)

FILE_NAME = "disabled-games.json"


class Entry(Struct, frozen=True):
    """One game's fault. It lapses when one of `files` changes, or games get more `seconds`."""

    fault: str
    files: dict[str, Stamp]
    seconds: float
    at_load: bool = False


class DisabledGames:
    """`faults` says why each game is disabled, by its id or by the path of a file that hung."""

    def __init__(self, folder: Path, seconds: float = 0) -> None:
        self.folder, self.seconds = folder, seconds
        stored: dict[str, Entry] = {}
        with suppress(OSError, ValueError, msgspec.MsgspecError):
            stored = msgspec.json.decode((folder / FILE_NAME).read_bytes(), type=dict[str, Entry])
        self.entries = {
            name: entry
            for name, entry in stored.items()
            if entry.fault and seconds <= entry.seconds and entry.files == _stamps(entry.files)
        }
        self.faults = {name: entry.fault for name, entry in self.entries.items()}

    @property
    def unloadable(self) -> dict[str, str]:
        """The faults of the games that hung or crashed while loading, so callers can skip them."""
        return {name: entry.fault for name, entry in self.entries.items() if entry.at_load}

    def add(self, name: str, fault: str, files: dict[str, Stamp], at_load: bool) -> None:
        self.entries[name], self.faults[name] = Entry(fault, files, self.seconds, at_load), fault
        self._save()
        log.error(
            "%s is disabled: %s. Mend its file, or run 'glowboard games --enable %s'; then restart",
            *(name, fault, name),
        )

    def remove(self, names: Iterable[str]) -> bool:
        """Returns whether any of these games was disabled, and the change has been saved."""
        present = self.entries.keys() & names
        for name in present:
            del self.entries[name]
            self.faults.pop(name, None)
        return bool(present) and self._save()

    def _save(self) -> bool:
        path = self.folder / FILE_NAME
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            write_atomically(path, msgspec.json.format(msgspec.json.encode(self.entries)).decode())
        except (OSError, ValueError) as error:
            log.error("cannot write %s: %s", path, error)
            return False
        return True


def _stamps(files: Iterable[str]) -> dict[str, Stamp]:
    return {file: stamp_of(Path(file)) for file in files if file}
