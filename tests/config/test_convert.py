import datetime
import enum
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal

import pytest
from msgspec import Meta, Struct

from glowboard.config.convert import Place, convert
from glowboard.config.masking import masked
from glowboard.config.reader import SettingsError
from glowboard.devices import Pin

Byte = Annotated[int, Meta(ge=0, le=255)]


class Tone(enum.Enum):
    SOFT = "soft"
    LOUD = "loud"


@dataclass
class Beep:
    pitch: Byte


class Settings(Struct, frozen=True):
    tone: Tone | None = None
    quiet_from: datetime.time | None = None
    price: Decimal = Decimal(0)
    pins: frozenset[Pin] = frozenset()
    step: Annotated[int, Meta(multiple_of=5)] = 0
    gain: float = 1.0
    speed: Literal["auto"] | float = "auto"
    rows: tuple[tuple[Byte, ...], ...] = ()
    levels: dict[str, Byte] = {}
    beep: Beep | None = None
    token: Annotated[str, Meta(extra={"secret": True})] | None = None


def read(**section):
    return convert(section, Settings, Place("x", Path()))


@pytest.mark.parametrize(
    ("key", "typed", "meant"),
    [
        ("tone", " LOUD", Tone.LOUD),
        ("quiet_from", "21:30:00", datetime.time(21, 30)),
        ("quiet_from", datetime.time(21, 30), datetime.time(21, 30)),
        ("price", "1.10", Decimal("1.10")),
        ("pins", 18, frozenset({"D18"})),
        ("gain", "2", 2.0),
        ("speed", "0.5", 0.5),
        ("speed", "Auto", "auto"),
        ("rows", [["0x10", 2.0]], ((16, 2),)),
        ("beep", {"Pitch": "7"}, Beep(7)),
    ],
)
def test_the_types_that_msgspec_knows_are_read_as_people_type_them(key, typed, meant):
    value = getattr(read(**{key: typed}), key)
    assert (value, type(value)) == (meant, type(meant))


@pytest.mark.parametrize(
    ("key", "typed", "message"),
    [
        (
            "tone",
            "lood",
            """x.tone: must be one of "soft", "loud", not "lood". Did you mean 'loud'?""",
        ),
        ("quiet_from", "late", 'x.quiet_from: must be a time such as 21:30:00, not "late".'),
        ("step", 7, "x.step: must be a whole number in steps of 5, not 7."),
        ("gain", float("inf"), "x.gain: must be a number, not Infinity."),
        ("gain", True, "x.gain: must be a number, not true."),
        ("rows", [[1], [2, 300]], "x.rows: must be a whole number from 0 up to 255, not 300."),
        (
            "levels",
            {"a": 1, "b": -1},
            "x.levels.b: must be a whole number from 0 up to 255, not -1.",
        ),
        ("beep", {"pitch": 1.5}, "x.beep.pitch: must be a whole number from 0 up to 255, not 1.5."),
        ("token", 1234, "x.token: must be text in quotes, not that."),
    ],
)
def test_a_mistake_names_its_key_and_what_is_allowed(key, typed, message):
    with pytest.raises(SettingsError) as caught:
        read(**{key: typed})
    assert str(caught.value) == message


def test_an_optional_secret_is_masked():
    assert masked(read(token="abc"))["token"] == "***"


def test_an_empty_path_as_a_default_is_the_folder_of_the_settings_file():
    class Files(Struct):
        folder: Path = Path()
        log: Path = Path("log.txt")

    place = Place("x", Path("/etc/glowboard"))
    assert convert({}, Files, place) == Files(Path("/etc/glowboard"), Path("log.txt"))
    assert convert({"folder": "bots"}, Files, place).folder == Path("/etc/glowboard/bots")
