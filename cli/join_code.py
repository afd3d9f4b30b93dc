"""The join code as a QR code, for `play` and `join`."""

import io
import sys

import segno


def code_for(url: str) -> segno.QRCode:
    return segno.make_qr(url, error="L")


def draw(code: segno.QRCode) -> None:
    if not sys.stdout.encoding.lower().startswith("utf"):
        code.terminal(border=2)
        return
    drawing = io.StringIO()
    code.terminal(drawing, border=2, compact=True)
    # White on black whatever the terminal's theme, since not every camera reads a negative.
    line = "\x1b[97;40m{}\x1b[0m" if sys.stdout.isatty() else "{}"
    print(*map(line.format, drawing.getvalue().splitlines()), sep="\n")
