"""JSON Schemas of the messages. `python -m glowboard.protocol.schema DIR` writes them out."""

import json
import sys
from pathlib import Path
from typing import Any

import msgspec

from glowboard.protocol.inputs import AnyInput
from glowboard.protocol.messages import Analysis, Ask, Catalog, Event, Mirror, Presence, Reply
from glowboard.protocol.state import State

MESSAGES: dict[str, Any] = {
    "state": State,
    "input": AnyInput,
    "reply": Reply,
    "event": Event,
    "presence": Presence,
    "catalog": Catalog,
    "mirror": Mirror,
    "ask": Ask,
    "analysis": Analysis,
}


def schema_of(message: str) -> dict[str, Any]:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | msgspec.json.schema(MESSAGES[message])


def write_schemas(folder: Path) -> None:
    for message in MESSAGES:
        text = json.dumps(schema_of(message), indent=1, ensure_ascii=False)
        (folder / f"{message}.json").write_text(f"{text}\n", encoding="utf-8")


if __name__ == "__main__":
    write_schemas(Path(sys.argv[1]))
