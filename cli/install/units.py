"""The text of the systemd units: one for each process, a target, and the rule for Shut down."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from glowboard.runtime.process import USER_ERROR

TARGET = "glowboard.target"
HEADING = "# Written by `glowboard service`."
SHUTDOWN_COMMAND = "systemctl --no-ask-password poweroff"
SHUTDOWN_RULE = "50-glowboard.rules"
# logind asks for the second while someone else is logged in, at the console or by SSH.
_SHUTDOWN_ACTIONS = (
    "org.freedesktop.login1.power-off",
    "org.freedesktop.login1.power-off-multiple-sessions",
)


class Unit(NamedTuple):
    """`setup` and `service` are more lines for the [Unit] and [Service] sections."""

    name: str
    command: Sequence[str]
    user: str
    setup: Sequence[str] = ()
    service: Sequence[str] = ()
    restart_seconds: float = 2

    @property
    def file_name(self) -> str:
        return f"glowboard-{self.name}.service"

    def text(self) -> str:
        program, *arguments = self.command
        words = [quoted(program), *(quoted(word).replace("$", "$$") for word in arguments)]
        return _lines(
            "[Unit]",
            f"Description=Glowboard {self.name}",
            f"PartOf={TARGET}",
            "StartLimitIntervalSec=0",
            *self.setup,
            "",
            "[Service]",
            f"ExecStart={' '.join(words)}",
            f"User={self.user}",
            f"SyslogIdentifier=glowboard-{self.name}",
            *self.service,
            "Restart=always",
            f"RestartSec={self.restart_seconds}",
            "# This status is a fault that only a person can mend.",
            f"RestartPreventExitStatus={USER_ERROR}",
            "TimeoutStopSec=10",
            "NoNewPrivileges=yes",
        )


def target_text(units: Sequence[Unit]) -> str:
    return _lines(
        "[Unit]",
        "Description=Glowboard",
        *(f"Wants={unit.file_name}" for unit in units),
        "",
        "[Install]",
        "WantedBy=multi-user.target",
    )


def shutdown_rule_text(user: str) -> str:
    """A polkit rule that lets this user switch the machine off, and grants nothing else."""
    actions = " ||\n         ".join(f'action.id === "{each}"' for each in _SHUTDOWN_ACTIONS)
    return (
        f"//{HEADING.removeprefix('#')}\n"
        "polkit.addRule(function (action, subject) {\n"
        f"    if (subject.user === {json.dumps(user)} &&\n"
        f"        ({actions})) {{\n"
        "        return polkit.Result.YES;\n"
        "    }\n"
        "});\n"
    )


def quoted(word: str) -> str:
    """One word, whatever it holds. To systemd, % begins a specifier even inside quotes."""
    if re.fullmatch(r"[\w/.:=@,+-]+", word):
        return word
    escaped = re.sub(r'["\\\x00-\x1f\x7f]', lambda found: f"\\x{ord(found[0]):02x}", word)
    return f'"{escaped.replace("%", "%%")}"'


def _lines(*lines: str) -> str:
    return "\n".join([HEADING, *lines, ""])
