import pytest

from glowboard.devices.web.access import CODE_SECONDS, CODE_TRIES, MenuCodes
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import Menu

WAITING = Menu("Phone", ("Please wait",), 0, "phone", ids=("waiting",))
SHOWING = Menu("table.test:8080", ("Code 000000",), 0, "phone")


def opens(codes, digits, now=0):
    try:
        codes.check(digits, now)
    except Refusal:
        return False
    return True


def test_a_code_is_made_once_for_each_opening_of_the_menu():
    codes, made = MenuCodes(), set()
    for _ in range(5):
        code = codes.follow("main", WAITING, 0)
        assert codes.follow("main", WAITING, 0) == code
        assert codes.follow("main", SHOWING, 0) is None
        assert len(code) == 6 and opens(codes, code)
        made.add(code)
    assert len(made) > 1


@pytest.mark.parametrize("menu", [None, Menu("Menu", ("Please wait",), 0, "pause")])
def test_a_code_dies_when_its_menu_closes(menu):
    codes = MenuCodes()
    code = codes.follow("main", WAITING, 0)
    codes.follow("porch", menu, 0)
    assert opens(codes, code)
    assert codes.follow("main", menu, 0) is None
    assert not opens(codes, code)


def test_a_code_expires_even_if_the_menu_never_closes():
    codes = MenuCodes()
    code = codes.follow("main", WAITING, 0)
    assert opens(codes, code, CODE_SECONDS - 1)
    assert not opens(codes, code, CODE_SECONDS)


@pytest.mark.parametrize("wrong_tries", [CODE_TRIES - 1, CODE_TRIES])
def test_few_tries_are_allowed(wrong_tries):
    codes = MenuCodes()
    code = codes.follow("main", WAITING, 0)
    assert not any(opens(codes, "wrong!") for _ in range(wrong_tries))
    assert opens(codes, code) == (wrong_tries < CODE_TRIES)
