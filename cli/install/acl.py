"""Mosquitto's ACL: which topics a login gets, from the roles in config/mosquitto.acl."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import get_args

from glowboard.cli.device_sections import DeviceSection
from glowboard.devices.common.device import TopicAccess
from glowboard.protocol.errors import UserError
from glowboard.protocol.topics import DEFAULT_PREFIX, DEFAULT_TABLE, Topics

ROLES = ("controller", "display", "ai", "gateway", "engine")


def split_blocks(acl: str) -> tuple[str, dict[str, list[str]]]:
    """What stands before the first `user` line, and each user's lines."""
    preamble, *rest = re.split(r"^user +(\S.*?) *$", acl, flags=re.MULTILINE)
    blocks: dict[str, list[str]] = {}
    for user, block in zip(rest[::2], rest[1::2], strict=True):
        blocks.setdefault(user, []).extend(filter(None, block.splitlines()))
    return preamble, blocks


def join_blocks(preamble: str, blocks: dict[str, list[str]]) -> str:
    paragraphs = ("\n".join([f"user {user}", *lines]) for user, lines in blocks.items())
    return "\n\n".join([preamble.strip(), *paragraphs]) + "\n"


def role_rules(role: str, own_id: str, tables: Sequence[str], prefix: str) -> list[str]:
    def fill(rule: str, table: str) -> str:
        start, _, topic = rule.partition(f" {DEFAULT_PREFIX}/")
        words = {role: own_id, DEFAULT_TABLE: table}
        return "/".join(
            [f"{start} {prefix}", *(words.get(each, each) for each in topic.split("/"))]
        )

    rules = [line for line in _role_blocks()[role] if line.startswith("topic")]
    return merged([fill(rule, table) for rule in rules] for table in tables)


def section_rules(section: DeviceSection, prefix: str) -> list[str]:
    device = section.device
    roles = ("gateway", device.role) if device.gateway else (device.role,)
    own = [role_rules(role, section.id, section.tables, prefix) for role in roles]
    topics = device.outside_topics(section.settings)
    return merged([*own, [outside_rule(access, topic, prefix) for topic, access in topics.items()]])


def outside_rule(access: str, topic_filter: str, prefix: str) -> str:
    """A rule for someone else's topics, such as a wireless button's."""
    if access not in get_args(TopicAccess):
        raise UserError(f"access to {topic_filter!r} is read, write or readwrite, not {access!r}")
    levels = topic_filter.split("/")
    wild = [each for each in levels if "+" in each or "#" in each]
    malformed = set(wild) - {"+", "#"} or "#" in levels[:-1] or not topic_filter.isprintable()
    if malformed or not topic_filter or topic_filter != topic_filter.strip():
        raise UserError(f"{topic_filter!r} is not a topic, or a filter such as 'zigbee2mqtt/#'")
    if _reaches_below(levels, prefix.split("/")):
        raise UserError(
            f"'{topic_filter}' would also cover Glowboard's own topics under {prefix}/: "
            "begin it with a word of its own"
        )
    return f"topic {access} {topic_filter}"


def presence_rules(own_id: str, prefix: str) -> set[str]:
    """The rules that let a login publish this id's presence."""
    topics = Topics(prefix)
    return {f"topic readwrite {topic}" for topic in (topics.device(own_id), topics.engine(own_id))}


def merged(lists: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(rule for rules in lists for rule in rules))


def _reaches_below(levels: Sequence[str], prefix: Sequence[str]) -> bool:
    for level, ours in zip(levels, prefix, strict=False):
        if level not in ("+", ours):
            return level == "#"
    return len(levels) > len(prefix)


@cache
def _role_blocks() -> dict[str, list[str]]:
    return split_blocks(files("glowboard.config").joinpath("mosquitto.acl").read_text("utf-8"))[1]
