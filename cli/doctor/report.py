"""Printing findings as they come, under their headings."""

import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Iterable

from glowboard.devices.common.device import Finding
from glowboard.protocol.text import plain

_COLORS = {"ok": 32, "warning": 33, "fault": 31}
_MARGIN = " " * 11


class Report:
    def __init__(self, colored: bool) -> None:
        self.counts: Counter[str] = Counter()
        self._colored = colored

    def add(self, heading: str, findings: Iterable[Finding]) -> None:
        """A heading with nothing to say is left out."""
        for index, (level, text, advice) in enumerate(findings):
            if index == 0:
                print(heading)
            self.counts[level] += 1
            label = f"{level:9}"
            if self._colored:
                label = f"\x1b[{_COLORS.get(level, 0)}m{label}\x1b[0m"
            print(f"  {label}{_wrapped(text)}", flush=True)
            if advice:
                print(f"{_MARGIN}{_wrapped(f'-> {advice}')}", flush=True)

    def verdict(self) -> str:
        tallies = [
            f"{count} {level}{'s' * (count > 1)}"
            for level in ("fault", "warning")
            if (count := self.counts[level])
        ]
        return f"Found {' and '.join(tallies)}." if tallies else "All is well."


def _wrapped(text: str) -> str:
    """Only for a person's screen: in a pipe, one finding is one line."""
    if not sys.stdout.isatty():
        return plain(text)
    width = max(shutil.get_terminal_size().columns - len(_MARGIN), 20)
    lines = textwrap.wrap(plain(text), width, break_long_words=False, break_on_hyphens=False)
    return f"\n{_MARGIN}".join(lines)
