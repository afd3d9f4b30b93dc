"""The terminal device's loop."""

import logging
import sys
from contextlib import suppress

from glowboard.devices import Session
from glowboard.devices.common.files import JOIN_URL_FILE, PROBLEM_FILE, read_line
from glowboard.devices.terminal import TerminalSettings
from glowboard.devices.terminal.key_queue import Typist
from glowboard.devices.terminal.keys import read_keys
from glowboard.devices.terminal.mirrors import Mirrors
from glowboard.devices.terminal.screen import Scene, draw
from glowboard.devices.terminal.tty import Tty
from glowboard.protocol.messages import PixelMirror, TextMirror

FRAME_SECONDS = 1 / 30


def run(settings: TerminalSettings, session: Session) -> None:
    if sys.stderr.isatty():
        # Log lines would scribble over the board, which shows the same trouble.
        logging.disable()
    mirrors, typist = Mirrors(session), Typist(session)
    with Tty() as tty, suppress(EOFError):
        session.start()
        unread, shown = b"", None
        # Until a key is touched, the code for phones stands in for the board at the welcome.
        inviting: bool | None = None
        while session.running:
            view, web = session.view(), mirrors.web_address()
            at_welcome = view.state is not None and view.state.phase == "welcome"
            scene = Scene(
                table=session.table,
                view=view,
                grid=mirrors.find(PixelMirror, settings.grid),
                lcd=mirrors.find(TextMirror, settings.lcd),
                broker=str(session.link.address),
                web=web,
                join_url=read_line(session.data / JOIN_URL_FILE) if web else None,
                inviting=at_welcome if inviting is None else inviting,
                alert=typist.refusal or read_line(session.data / PROBLEM_FILE),
            )
            if (scene, size := tty.size) != shown:
                tty.show(draw(scene, *size), size)
                shown = (scene, size)
            keys, unread = read_keys(unread + tty.read(FRAME_SECONDS))
            for key in keys:
                if key == "quit":
                    return
                inviting = key == "phone" and not scene.inviting
                if key != "phone":
                    typist.type(key)
