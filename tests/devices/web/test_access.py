import pytest
import segno
from msgspec.structs import replace

from glowboard.devices.web import addresses
from glowboard.devices.web.access import CODE_SECONDS, CODE_TRIES, Access, MenuCodes
from glowboard.devices.web.settings import WebSettings
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import PhoneCode
from glowboard.protocol.state import Menu

WAITING = Menu("Phone", ("Please wait",), 0, "phone", ids=("waiting",))
SHOWING = Menu("table.test:8080", ("Code 000000",), 0, "phone", ids=("code",))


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


def test_a_dead_code_is_withdrawn_but_not_another_gateways(tmp_path):
    access = Access(WebSettings(lan=True, address="table.test"), 8080, tmp_path)
    assert access.answer_menu("main", SHOWING) == PhoneCode()
    assert access.answer_menu("main", replace(SHOWING, title="other.test:8080")) is None
    code = access.answer_menu("porch", WAITING).code
    assert access.answer_menu("porch", SHOWING) is None
    assert access.table_of_code(code) == "porch"


def test_with_no_network_the_menu_and_the_board_say_so(tmp_path, monkeypatch):
    monkeypatch.setattr(addresses, "interfaces", lambda: [("lo", "127.0.0.1")])
    access = Access(WebSettings(lan=True), 8080, tmp_path)
    assert access.answer_menu("main", WAITING) == PhoneCode("No network")
    assert access.poster(None)["qr"] == []


def test_each_tables_qr_code_leads_to_that_table(tmp_path):
    access = Access(WebSettings(lan=True, address="pi.local"), 80, tmp_path)
    code = segno.make_qr(f"http://pi.local:80/?table=porch#{access.token}", error="L")
    rows = access.poster("porch")["qr"]
    assert [[dot == "#" for dot in row] for row in rows] == [list(row) for row in code.matrix]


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
