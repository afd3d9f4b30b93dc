"""Topic names."""

import re
from functools import lru_cache
from typing import NamedTuple

ID_PATTERN = "[A-Za-z0-9_-]{1,64}"
ID_RULE = "1 to 64 letters, digits, '_' or '-'"
DEFAULT_PREFIX = "glowboard"
DEFAULT_TABLE = "main"
ANY = "+"

_ID = re.compile(ID_PATTERN)
# None of ours is longer, and a longer one must not fill the cache of routes.
_LONGEST_SUFFIX = 200


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def default_device_id(name: str, table: str) -> str:
    """Ids are unique on a broker, so a device of any table but `main` carries its table's name."""
    return name if table == DEFAULT_TABLE else f"{table}-{name}"


class Route(NamedTuple):
    """A topic taken apart. `kind` is the name of the `Topics` method that builds it."""

    kind: str
    table: str = ""
    id: str = ""


class Topics(NamedTuple):
    """Builds topics under one prefix. Pass `ANY` for an id to make a filter."""

    prefix: str = DEFAULT_PREFIX

    def state(self, table: str) -> str:
        return f"{self.prefix}/tables/{table}/state"

    def events(self, table: str) -> str:
        return f"{self.prefix}/tables/{table}/events"

    def input(self, table: str, device: str) -> str:
        return f"{self.prefix}/tables/{table}/input/{device}"

    def reply(self, table: str, device: str) -> str:
        return f"{self.prefix}/tables/{table}/reply/{device}"

    def mirror(self, table: str, device: str) -> str:
        return f"{self.prefix}/tables/{table}/mirror/{device}"

    def ask(self, table: str, device: str) -> str:
        return f"{self.prefix}/tables/{table}/ask/{device}"

    def analysis(self, table: str, device: str) -> str:
        return f"{self.prefix}/tables/{table}/analysis/{device}"

    def device(self, device: str) -> str:
        return f"{self.prefix}/devices/{device}"

    def engine(self, engine: str) -> str:
        return f"{self.prefix}/engines/{engine}"

    def catalog(self, engine: str) -> str:
        return f"{self.prefix}/engines/{engine}/catalog"

    def route(self, topic: str) -> Route:
        """Take a topic apart. One that is not ours, or holds a malformed id, has the kind ""."""
        is_short = len(topic) <= len(self.prefix) + _LONGEST_SUFFIX
        return _route(self.prefix, topic) if is_short else Route("")


@lru_cache(maxsize=4096)
def _route(prefix: str, topic: str) -> Route:
    if topic.startswith(f"{prefix}/"):
        match topic[len(prefix) + 1 :].split("/"):
            case ["tables", table, kind, device] if is_id(table) and is_id(device):
                return Route(kind, table, device)
            case ["tables", table, "state" | "events" as kind] if is_id(table):
                return Route(kind, table)
            case ["devices", device] if is_id(device):
                return Route("device", id=device)
            case ["engines", engine] if is_id(engine):
                return Route("engine", id=engine)
            case ["engines", engine, "catalog"] if is_id(engine):
                return Route("catalog", id=engine)
    return Route("")
