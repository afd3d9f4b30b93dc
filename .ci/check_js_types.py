"""Generates the messages' types, and runs tsc on the scripts. See tsconfig.json."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
TOOLS = ROOT / "node_modules/.bin"
TYPES = ROOT / "build/types/messages.d.ts"


def with_draft_7_tuples(node: dict[str, Any]) -> dict[str, Any]:
    """json2ts does not know `prefixItems`, and would type such a list as `never[]`."""
    if "prefixItems" in node:
        node["additionalItems"] = node.get("items", True)
        node["items"] = node.pop("prefixItems")
    return node


def merged_schema() -> dict[str, Any]:
    """Every message in one schema, so that a type which several share is declared once."""
    types: dict[str, Any] = {}
    for path in sorted((ROOT / "docs/schema").glob("*.json")):
        schema = json.loads(path.read_bytes(), object_hook=with_draft_7_tuples)
        found = schema.pop("$defs")
        found.setdefault(path.stem.title(), schema)
        for name, definition in found.items():
            if types.setdefault(name, definition) != definition:
                sys.exit(f"{path}: another schema has a different type called {name}")
    messages = [{"$ref": f"#/$defs/{name}"} for name in types]
    return {"title": "AnyMessagePart", "anyOf": messages, "$defs": types}


def write_types() -> None:
    command = [str(TOOLS / "json2ts"), "--additionalProperties=false"]
    types = subprocess.check_output(command, input=json.dumps(merged_schema()).encode())
    TYPES.parent.mkdir(parents=True, exist_ok=True)
    TYPES.write_bytes(types)


def type_errors() -> list[str]:
    """tsc cannot leave out a file that another imports, so the exempt files' errors are dropped."""
    patterns = json.loads((ROOT / "biome.json").read_bytes())["files"]["includes"]
    exempt = tuple(f"{each[1:]}(" for each in patterns if each.startswith("!"))
    command = [str(TOOLS / "tsc"), "--pretty", "false"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    errors = re.findall(r"(?m)^\S.*(?:\n .*)*", done.stdout + done.stderr)
    if done.returncode and not errors:
        return [f"tsc failed with status {done.returncode}"]
    # A syntax error (TS1000 to TS1999) in any file stops tsc from checking the others.
    return [each for each in errors if not each.startswith(exempt) or re.search(r"TS1\d{3}:", each)]


if __name__ == "__main__":
    write_types()
    sys.exit("\n".join(type_errors()) or 0)
