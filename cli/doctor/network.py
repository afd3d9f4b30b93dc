"""Findings about the broker, the engine and each device's presence."""

import shlex
from collections.abc import Iterator

from msgspec.structs import replace

from glowboard.cli.device_sections import DeviceSection
from glowboard.cli.doctor.probe import BrokerProbe, Unreachable
from glowboard.cli.settings import Settings
from glowboard.devices.common.device import Finding
from glowboard.protocol.broker import DEFAULT_PORT, LOOPBACK, Address, parse_url
from glowboard.protocol.errors import UserError
from glowboard.protocol.topics import Topics

_START = "Start the table with 'glowboard play', or 'sudo systemctl start glowboard.target'"
_NOTICE_ADVICE = {
    "storage": "Free some space on the disk, or make the data folder writable",
    "computer_away": "Start the AI with 'glowboard device ai'",
}


class Network:
    """The checks that need the broker. `probe` is None if it could not be reached.

    A broker that saves retained messages still says "online" after a power cut, so a presence
    counts only once a heartbeat confirms it. The embedded broker saves nothing.

    `guessed` means that nothing ties the broker's address to these settings: any engine that is
    found there is another table's.
    """

    def __init__(self, settings: Settings, embedded: bool, guessed: bool = False) -> None:
        self.probe: BrokerProbe | None = None
        self._settings = settings
        self._embedded = embedded
        self._guessed = guessed

    def check_broker(self) -> Iterator[Finding]:
        urls = self._settings.broker.urls or (str(Address(LOOPBACK, DEFAULT_PORT)),)
        findings = [self._try(url) for url in urls]
        for finding in findings:
            spare = self.probe and finding.level == "fault"
            yield finding._replace(level="warning") if spare else finding

    def check_engine(self) -> Iterator[Finding]:
        if (probe := self.probe) is None:
            return
        for table in self._settings.tables:
            state = probe.states.get(table)
            if state is None:
                advice = (
                    f"{self._see_why('engine', 'engine')}. If it is running, check broker.prefix, "
                    "and that the broker's ACL lets this login read the table"
                )
                yield Finding("fault", f"no engine serves the table '{table}'", advice)
            elif absence := self._absence(probe, probe.topics.engine(state.engine)):
                text = f"the engine of the table '{table}' {absence}"
                yield Finding("fault", text, self._see_why("engine", "engine"))
            elif state.notice:
                advice = _NOTICE_ADVICE.get(state.notice.kind, "The engine's log says more")
                yield Finding("fault", f"the table '{table}' says: {state.notice.text}", advice)
            else:
                yield Finding("ok", f"the table '{table}' is served: {state.status}")

    def check_presence(self, section: DeviceSection) -> Iterator[Finding]:
        if (probe := self.probe) is None:
            return
        topic = probe.topics.device(section.id)
        if absence := self._absence(probe, topic):
            advice = self._see_why(f"device {section.name}", f"device-{section.name}")
            yield Finding("fault", f"'{section.id}' {absence}", advice)
        elif (tables := probe.presences[topic].tables) and set(tables).isdisjoint(section.tables):
            text = f"the '{section.id}' on this broker belongs to the table '{tables[0]}'"
            advice = f"Give this one another id under [devices.{section.name}], and start it"
            yield Finding("fault", text, advice)
        else:
            page = probe.presences[topic].url
            yield Finding("ok", f"'{section.id}' is online" + (f" at {page}" if page else ""))

    def _try(self, url: str) -> Finding:
        settings, address = self._settings, parse_url(url)
        topics = Topics(settings.broker.prefix)
        # Once one broker of a list has answered, the others are only tested for a login.
        probe = (
            BrokerProbe(topics, (), ())
            if self.probe
            else BrokerProbe(
                topics, settings.tables, [each.id for each in background_devices(settings)]
            )
        )
        try:
            probe.listen(replace(settings.broker, url=url), for_heartbeats=not self._embedded)
        except Unreachable as error:
            elsewhere = "Start that broker, or correct its address and its mqtt:// or mqtts://"
            advice = _START if self._embedded else elsewhere
            return Finding("fault", f"no broker answers at {address}: {error}", advice)
        except UserError as error:
            advice = "Correct username, password_file or ca_file under [broker]"
            return Finding("fault", str(error), advice)
        if self._guessed and probe.has_engine():
            advice = f"{_START}. To examine one that is running, give its --data, or --broker"
            return Finding("fault", f"the broker at {address} belongs to another table", advice)
        self.probe = self.probe or probe
        return Finding("ok", f"{address} answers")

    def _absence(self, probe: BrokerProbe, topic: str) -> str | None:
        presence = probe.presences.get(topic)
        if presence is None:
            return "has not been heard on this broker"
        if not presence.online:
            return "has gone offline"
        if not self._embedded and topic in probe.unconfirmed():
            return "was online, but has missed its heartbeat"
        return None

    def _see_why(self, command: str, unit: str) -> str:
        path = self._settings.path
        flag = f" --config {shlex.quote(str(path))}" if path else ""
        return (
            f"To see why, run 'glowboard {command}{flag}', "
            f"or for a service 'journalctl -u glowboard-{unit}'"
        )


def background_devices(settings: Settings) -> list[DeviceSection]:
    """The devices that should be running, whether or not anyone is at a terminal."""
    return [each for each in settings.devices.values() if not each.device.needs_terminal]
