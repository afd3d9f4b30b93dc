"""The `[devices.home_assistant]` section."""

import re

from msgspec import Struct

from glowboard.devices.common.device import TopicAccess


class HomeAssistantSettings(Struct, frozen=True):
    discovery_prefix: str = "homeassistant"

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[\w.-]+(/[\w.-]+)*", self.discovery_prefix):
            raise ValueError(
                'discovery_prefix is a topic such as "homeassistant", with no spaces, + or #'
            )

    @property
    def status_topic(self) -> str:
        """Where Home Assistant says that it has started."""
        return f"{self.discovery_prefix}/status"

    def config_topic(self, table_id: str) -> str:
        return f"{self.discovery_prefix}/device/glowboard/{table_id}/config"

    def topic(self, table_id: str, *levels: str) -> str:
        return "/".join([self.discovery_prefix, "glowboard", table_id, *levels])

    def outside_topics(self) -> dict[str, TopicAccess]:
        return {
            self.config_topic("+"): "write",
            self.topic("#"): "readwrite",
            self.status_topic: "read",
        }
