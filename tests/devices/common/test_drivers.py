"""The examples in docs/write-a-display.md, run as they are written."""

import re
from unittest.mock import Mock

import pytest

from glowboard.devices import FakeSession, UserError, sample_state, serve_pixels, serve_text
from tests.support.machine import ROOT

PAGE = (ROOT / "docs" / "write-a-display.md").read_text()
PIXELS, TEXT, TEST = re.findall(r"```python\n(.*?)```", PAGE, re.S)


def test_the_panel_of_about_twenty_lines_gets_the_real_picture(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(PIXELS + TEST, names)
    names["test_the_border_is_red"]()
    assert len([line for line in PIXELS.splitlines() if line]) <= 22
    assert set((tmp_path / "panel.ppm").read_bytes()[-768:]) == {0}


def test_the_text_driver_is_handed_each_change_once(table, capsys):
    names = {}
    exec(TEXT, names)
    device = names["DEVICE"]
    device.run(device.settings(), FakeSession([table.state, table.state, table.press("right")]))
    welcome, game, dark = capsys.readouterr().out.splitlines()
    assert "> Play" in welcome and "> Game" in game and not dark.strip(" |")


def test_frames_keep_to_the_brightness_and_the_size_is_announced():
    driver, session = Mock(), FakeSession([sample_state(), sample_state(brightness=50)])
    serve_pixels(session, lambda: driver, 5, 6, brightness=1)
    full, half, dark = (call.args[0] for call in driver.show.call_args_list)
    assert (len(full), len(full[0]), session.presence.largest_board) == (6, 5, (5, 6))
    assert (full[2][1], half[2][1], dark[2][1]) == ((255,) * 3, (128,) * 3, (0,) * 3)
    driver.close.assert_called_once()


@pytest.mark.parametrize(
    ("serve", "size", "options", "complaint"),
    [
        (serve_pixels, (0, 8), {}, "1 to 128"),
        (serve_pixels, (8, 8), {"brightness": 30}, "0 to 1"),
        (serve_pixels, (64, 64), {}, "max_milliamps of"),
        (serve_text, (8, 1), {}, "16 to 40 columns"),
    ],
)
def test_what_cannot_work_is_refused(serve, size, options, complaint):
    with pytest.raises(UserError, match=complaint):
        serve(FakeSession(), Mock(), *size, **options)
