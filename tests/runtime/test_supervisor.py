import sys
import time

import pytest

from glowboard.protocol.errors import UserError
from glowboard.runtime.reporter import Reporter
from glowboard.runtime.supervisor import Child, Supervisor, pause_before_restart
from tests.support.machine import PATIENCE_SECONDS


def test_the_pause_before_a_restart_doubles_up_to_half_a_minute():
    assert [pause_before_restart(deaths) for deaths in (0, 1, 2, 7, 5000)] == [0, 0.5, 1, 30, 30]


def test_any_command_can_be_supervised_and_an_essential_one_s_mistake_is_raised(tmp_path):
    command = [sys.executable, "-c", "print('glowboard: no disk'); raise SystemExit(2)"]
    reporter = Reporter(tmp_path / "log", tmp_path / "problem")
    deadline = time.monotonic() + PATIENCE_SECONDS
    with (
        Supervisor([Child("store", command, essential=True)], {}, reporter) as supervisor,
        pytest.raises(UserError, match="store: no disk"),
    ):
        while supervisor.poll(now := time.monotonic()) and now < deadline:
            time.sleep(0.01)
