import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.machine import NO_DATA, find_program
from tests.support.stack import Stack

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def table():
    """The pure engine on a clock that the test advances."""
    from tests.support.table import PlayedTable

    return PlayedTable()


@pytest.fixture
def bare_stack(tmp_path):
    """A scratch folder with nothing started yet. A test that fails shows each process's log."""
    with Stack(tmp_path, "mosquitto" if find_program("mosquitto") else "embedded") as stack:
        yield stack
        for process in stack.processes:
            print(f"--- {process.log.name}\n{process.output[-2000:]}")


@pytest.fixture
def stack(bare_stack):
    """A running broker: Mosquitto if it is installed, since it starts soonest."""
    bare_stack.start_broker()
    return bare_stack


@pytest.fixture(params=["embedded", "mosquitto"])
def each_stack(bare_stack, request):
    """A running broker, once of each kind."""
    bare_stack.kind = request.param
    bare_stack.start_broker()
    return bare_stack


def _fail_a_skip_in_ci(report):
    """CI installs all that the tests need, except reference data, which no clone comes with."""
    if report.skipped and os.environ.get("GLOWBOARD_NO_SKIPS"):
        _file, _line, reason = report.longrepr
        if not reason.endswith(NO_DATA):
            report.outcome = "failed"
            report.longrepr = f"a skip is a failure here: {reason}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_a_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_a_skip_in_ci((yield))
