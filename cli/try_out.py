"""`glowboard play FILE.py`: a temporary table for one file's game, reloaded when it is saved."""

import json
from contextlib import closing
from pathlib import Path

from glowboard.cli.game_findings import fault_in_play
from glowboard.host.file_stamp import Stamp, stamp_of
from glowboard.host.library import Library
from glowboard.protocol.errors import Refusal, UserError

SETTINGS = """game_files = [{file}]

[tables.main]
game = {game}
menu_games = {games}
opponent = "computer"
level = "easy"
choose_colors = false
"""


class TryOut:
    """The try-out keeps its settings and results in `folder`, apart from any real table's.

    Only its run file is in `usual_data`, where a bot looks for a table.
    """

    def __init__(self, file: Path, folder: Path, usual_data: Path) -> None:
        if not file.is_file():
            raise UserError(f"there is no file {file}")
        self.file, self.folder, self.usual_data = file.absolute(), folder, usual_data
        self.settings = folder / "settings.toml"
        self._stamps = self._stamps_now()
        self.write_settings()

    def was_saved(self) -> bool:
        """Whether the game's file, or any .py file beside it, has changed since the last call."""
        before, self._stamps = self._stamps, self._stamps_now()
        return before != self._stamps and self.file.exists()

    def write_settings(self) -> None:
        """Raises `UserError`, and changes nothing, if the game cannot be played."""
        with closing(Library([self.file])) as library:
            ids = library.ids_in(self.file)
            try:
                if fault := fault_in_play(library, ids[0], []):
                    raise UserError(fault)
            except Refusal as refusal:
                raise UserError(refusal.message) from None
        values = {"file": str(self.file), "game": ids[0], "games": ids}
        quoted = {key: json.dumps(value, ensure_ascii=False) for key, value in values.items()}
        self.settings.write_text(SETTINGS.format(**quoted), encoding="utf-8")

    def forget_match(self) -> None:
        """Delete the database, since its moves may not be legal under the new rules."""
        for each in self.folder.glob("*.sqlite3*"):
            each.unlink()

    def _stamps_now(self) -> dict[Path, Stamp]:
        return {each: stamp_of(each) for each in (self.file, *self.file.parent.glob("*.py"))}
