"""The games that hung or ended the engine, remembered so that it does not run them again."""

import logging
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from glowboard.games.file_stamp import Stamp, stamp_of

log = logging.getLogger(__name__)

FILE_NAME = "disabled-games.json"


class Entry(Struct, frozen=True):
    """One game's fault. It stands until one of `files` changes, or games get more `seconds`.

    A game that `is_suspect` was running when the engine died of no known cause. It still runs.
    """

    fault: str
    files: dict[str, Stamp]
    seconds: float
    at_load: bool = False
    is_suspect: bool = False


class DisabledGames:
    """`faults` says why each is disabled, by a game's id or by the path of a file that hung."""

    def __init__(self, folder: Path, seconds: float = 0) -> None:
        self.folder, self.seconds = folder, seconds
        stored: dict[str, Entry] = {}
        with suppress(OSError, ValueError, msgspec.MsgspecError):
            stored = msgspec.json.decode((folder / FILE_NAME).read_bytes(), type=dict[str, Entry])
        self.entries = {
            name: entry
            for name, entry in stored.items()
            if seconds <= entry.seconds and entry.files == _stamps(entry.files)
        }
        self.faults = faults_of(self.entries)
        self._as_loaded: dict[str, Stamp] = {}

    def stamp_as_loaded(self, file: str) -> Stamp:
        """First asked as the file loads. A fault is that version's, though it is mended later."""
        if file not in self._as_loaded:
            self._as_loaded[file] = stamp_of(Path(file)) if file else None
        return self._as_loaded[file]

    def add(
        self, name: str, fault: str, files: Iterable[str], at_load: bool, is_suspect: bool = False
    ) -> None:
        stamps = {file: self.stamp_as_loaded(file) for file in files if file}
        self.update({name: Entry(fault, stamps, self.seconds, at_load, is_suspect)})

    def update(self, entries: Mapping[str, Entry]) -> None:
        self.entries.update(entries)
        self.faults.update(faults_of(entries))
        self._save()

    def remove(self, names: Iterable[str]) -> bool:
        """Returns whether any of them was here and has been removed."""
        present = self.entries.keys() & names
        for name in present:
            del self.entries[name]
            self.faults.pop(name, None)
        return bool(present) and self._save()

    def _save(self) -> bool:
        path = self.folder / FILE_NAME
        draft = path.with_suffix(".new")
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(msgspec.json.format(msgspec.json.encode(self.entries)))
            draft.replace(path)
        except (OSError, ValueError) as error:
            log.error("cannot write %s: %s", path, error)
            return False
        return True


def faults_of(entries: Mapping[str, Entry]) -> dict[str, str]:
    return {name: entry.fault for name, entry in entries.items() if not entry.is_suspect}


def _stamps(files: Iterable[str]) -> dict[str, Stamp]:
    return {file: stamp_of(Path(file)) for file in files if file}
