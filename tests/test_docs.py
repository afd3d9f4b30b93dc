"""The docs agree with the code."""

import doctest
import inspect
import json
import re
import shlex
import typing
from typing import get_args

import msgspec
import pytest

from glowboard import devices, games
from glowboard.cli.main import COMMANDS, main
from glowboard.engine.service.settings import EngineSettings
from glowboard.engine.table.settings import TableSettings
from glowboard.protocol.broker import BrokerSettings
from glowboard.protocol.errors import ErrorCode
from glowboard.protocol.inputs import AnyInput
from glowboard.protocol.schema import MESSAGES, schema_of
from glowboard.protocol.state import State
from tests.support.machine import ROOT, program

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text(name):
    return (ROOT / name).read_text()


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", text(name), re.DOTALL)


def fields(*structs):
    return [field.name for struct in structs for field in msgspec.structs.fields(struct)]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("message", MESSAGES)
def test_the_published_schemas_are_those_of_the_message_types(message):
    assert json.loads(text(f"docs/schema/{message}.json")) == json.loads(
        json.dumps(schema_of(message))
    )


def test_the_protocol_names_every_field_input_and_error():
    inputs = [each.__struct_config__.tag for each in get_args(AnyInput)]
    words = [*fields(State, *get_args(AnyInput)), *inputs, *get_args(ErrorCode)]
    assert [word for word in words if f"`{word}`" not in text("docs/protocol.md")] == []


def test_the_settings_page_names_every_key_and_command():
    words = [*fields(BrokerSettings, EngineSettings, TableSettings), *COMMANDS]
    page = text("docs/settings.md")
    assert [word for word in words if not re.search(f"`{word}[` ]", page)] == []


@pytest.mark.parametrize("name", ["README.md", "docs/settings.md", "docs/reliability.md"])
def test_the_sample_settings_load(name, tmp_path):
    (sample,) = blocks(name, "toml")
    (tmp_path / "sample.toml").write_text(sample)
    assert main(["check-config", str(tmp_path / "sample.toml")]) == 0


def test_the_mosquitto_pub_examples_play_a_move(each_stack):
    each_stack.start_engine()
    client = each_stack.client()
    client.wait_state()
    for count, line in enumerate(blocks("docs/protocol.md", "sh")[0].splitlines()):
        client.wait_state(lambda state, count=count: state["seq"] == count + 1)
        name, *words = shlex.split(line)
        command = each_stack.spawn(program(name), "-h", "127.0.0.1", "-p", each_stack.port, *words)
        assert command.wait() == 0
    assert json.loads(command.output)["moves"] == ["b2"]


def test_the_games_of_the_guide_are_the_examples_and_pass_the_check():
    """The other programs in the guides are run by tests/examples and test_drivers.py."""
    chomp, added, *others = blocks("docs/write-a-game.md", "python")
    assert [chomp, *others] == [text(f"examples/{name}.py") for name in ("chomp", "pig", "catch")]
    with_options = chomp.replace("class Chomp(Game):\n", added)
    for code in (chomp, with_options, *others, text("examples/hex.py")):
        names = {}
        exec(code, names)
        assert games.check_game(list(names.values())[-1], games=2) > 2


def test_the_examples_in_the_public_names_docstrings_run():
    public = [getattr(package, name) for package in (games, devices) for name in package.__all__]
    modules = {inspect.getmodule(each) for each in public if callable(each)}
    failed, tried = map(sum, zip(*map(doctest.testmod, modules - {None, typing}), strict=True))
    assert failed == 0 and tried > 20
    assert [each for each in public if callable(each) and ">>> " not in each.__doc__] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^) ]+)\)", page.read_text()):
        path, _, anchor = target.partition("#")
        linked = page.parent / path if path else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), target
