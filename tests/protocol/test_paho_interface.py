"""paho is used through its public interface alone, so that any 2.x release will do."""

import ast
import re
from pathlib import Path

import paho.mqtt.client as paho
import pytest

ROOT = Path(__file__).parents[2]
PRIVATE = re.compile(r"_(?!_)\w+")
PAHO_NAMES = {*dir(paho), *dir(paho.Client(paho.CallbackAPIVersion.VERSION2))}
PAHO_NAMES |= {*dir(paho.MQTTMessage()), *dir(paho.MQTTMessageInfo(0))}


def private_uses(source):
    """Subclasses of paho's client, and private names that are imported or reached from outside."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.ClassDef(bases=bases):
                yield from (name for name in map(ast.unparse, bases) if name.endswith("Client"))
            case ast.Attribute(value=ast.Name(id="self")):
                pass
            case ast.Attribute(attr=name) | ast.Constant(value=str(name)):
                if PRIVATE.fullmatch(name) and name in PAHO_NAMES:
                    yield name
            case ast.Import() | ast.ImportFrom() if "paho" in (line := ast.unparse(node)):
                yield from filter(PRIVATE.fullmatch, re.findall(r"\w+", line))


@pytest.mark.parametrize(
    "source",
    [
        "self._client._sock.close()",
        "client._sock_send = send",
        "getattr(client, '_out_messages')",
        "class Connection(paho.Client): pass",
        "from paho.mqtt import _packet",
        "import paho.mqtt._packet",
    ],
)
def test_a_private_use_is_found(source):
    assert list(private_uses(source))


def test_the_source_uses_no_private_name_of_paho():
    folders = [marker.parent for marker in ROOT.glob("*/__init__.py")] + [ROOT / "examples"]
    sources = {
        path.relative_to(ROOT).as_posix(): text
        for folder in folders
        for path in folder.rglob("*.py")
        if folder.name != "tests" and "paho" in (text := path.read_text(encoding="utf-8"))
    }
    assert "protocol/connection.py" in sources
    assert [(path, name) for path, text in sources.items() for name in private_uses(text)] == []
