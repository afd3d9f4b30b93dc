from argparse import Namespace

import pytest

from glowboard.cli.commands.device import find_section
from glowboard.cli.settings import load_settings


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "table.toml").write_text(text)
        return load_settings(Namespace(config=str(tmp_path / "table.toml")))

    return load


def test_several_tables_and_no_devices_get_leds_and_an_lcd_each(load):
    settings = load("[tables.den]\n[tables.main]\n[tables.hall]")
    for kind in ("neopixel_grid", "lcd"):
        names = [name for name, each in settings.devices.items() if each.type == kind]
        found = [find_section(settings, name) for name in names]
        assert [(each.id, *each.tables) for each in found] == [
            (f"den-{kind}", "den"),
            (kind, "main"),
            (f"hall-{kind}", "hall"),
        ]


def test_only_the_first_eight_tables_get_displays(load):
    settings = load("\n".join(f"[tables.t{number}]" for number in range(50)))
    assert [each.type for each in settings.devices.values()].count("lcd") == 8
