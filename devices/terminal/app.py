"""The terminal device's loop."""

import logging
import sys
import time
from contextlib import suppress

from glowboard.devices import Session
from glowboard.devices.common.files import PROBLEM_FILE, read_line
from glowboard.devices.common.join_code import read_join_code
from glowboard.devices.common.result_guard import ResultGuard
from glowboard.devices.common.scene import Scene
from glowboard.devices.terminal import TerminalSettings
from glowboard.devices.terminal.key_queue import KeyQueue
from glowboard.devices.terminal.keys import KEYS, steered_seats
from glowboard.devices.terminal.mirrors import Mirrors
from glowboard.devices.terminal.screen import Screen, clocks_of, draw, largest_board_in
from glowboard.devices.terminal.tty import Tty
from glowboard.protocol.messages import PixelMirror, TextMirror
from glowboard.protocol.topics import DEFAULT_TABLE

FRAME_SECONDS = 1 / 30


def run(settings: TerminalSettings, session: Session) -> None:
    if sys.stderr.isatty():
        # Log lines would overwrite the screen, which reports the same problems itself.
        logging.disable()
    mirrors, key_queue, guard = Mirrors(session), KeyQueue(session), ResultGuard()
    with Tty() as tty, suppress(EOFError):
        size = tty.size
        session.announce(largest_board=largest_board_in(*size), arrows=True)
        session.start()
        shown, scene = None, Scene()
        # Until a key is touched, the join code replaces the board at the welcome.
        shows_join_code: bool | None = None
        while session.running:
            view, web = session.view(), mirrors.web_address()
            scene = scene.following(view, now := time.monotonic())
            if size != (size := tty.size):
                session.announce(largest_board=largest_board_in(*size))
            at_welcome = view.state is not None and view.state.phase == "welcome"
            # The default table's link omits its name, so that the QR code fits a small terminal.
            linked_table = None if session.table == DEFAULT_TABLE else session.table
            join_code = read_join_code(session.data) if web else None
            screen = Screen(
                table=session.table,
                view=view,
                grid=mirrors.find(PixelMirror, settings.grid),
                lcd=mirrors.find(TextMirror, settings.lcd),
                broker=str(session.link.address),
                web=web,
                join_url=join_code.link(linked_table) if join_code else None,
                shows_join_code=at_welcome if shows_join_code is None else shows_join_code,
                alert=key_queue.refusal or read_line(session.data / PROBLEM_FILE),
                clocks=clocks_of(scene, now),
                roll=scene.dice(now),
                steers=steered_seats(view.live, session.id) if view.live else (),
            )
            # In real time, players are still pressing keys as a game ends: do not skip the result.
            guarded = view.live if view.live and view.live.real_time else None
            if guarded:
                guard.see(guarded, now)
            if (screen, size) != shown:
                tty.show(draw(screen, *size), size)
                shown = (screen, size)
            if key := KEYS.get(tty.keyboard.read(FRAME_SECONDS)):
                if key == "quit":
                    return
                shows_join_code = key == "phone" and not screen.shows_join_code
                if key != "phone" and (not guarded or guard.allows(key, guarded, now)):
                    key_queue.add(key)
