import pytest

from glowboard.bots.entrants import read_entrants
from glowboard.protocol.errors import UserError

FILES = ["ada/bot.py", "ben/Bot.py", "José's bot.py", f"{'x' * 40}.py"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in FILES:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()


def test_each_kind_of_entrant_gets_a_name_of_its_own():
    entrants = read_entrants([*FILES, "Computer:Easy", "online:Queen Bee"])
    names = ["ada/bot", "ben/Bot", "José's bot", "x" * 24, "Computer (easy)", "Queen Bee"]
    assert [each.name for each in entrants] == names
    assert [each.is_online for each in entrants] == [False] * 5 + [True]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ([], "2 to 64 entrants, not 1"),
        (["gone.py"], "cannot read the bot gone.py"),
        (["ada"], "ada is a folder"),
        (["computer"], "computer:easy, computer:medium"),
        (["computer:genius"], "needs a level"),
        (["./ada/bot.py"], "would both be called 'ada/bot'"),
        (["online: "], "cannot be called"),
    ],
)
def test_a_mistake_is_named(words, said):
    with pytest.raises(UserError, match=said):
        read_entrants(["ada/bot.py", *words])
