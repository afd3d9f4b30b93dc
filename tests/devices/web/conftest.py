import pytest

from tests.support.web import Crowd, Site, chromium


@pytest.fixture(scope="package")
def shared_crowd():
    """Not for longer: Playwright keeps an event loop running, which would upset other tests."""
    with chromium() as browser:
        yield Crowd(browser)


@pytest.fixture
def crowd(shared_crowd, stack):
    with shared_crowd:
        yield shared_crowd


@pytest.fixture
def open_site(stack):
    """Starts an engine, the web device and any other devices. The client is the table's buttons."""
    sites = []

    def start(*devices, **settings):
        site = Site(stack, **settings).start()
        sites.append(site)
        for name in devices:
            stack.start_device(name)
        site.engine = stack.start_engine()
        for name in devices:
            site.client.wait_online(name)
        return site.ready()

    yield start
    assert not any("Traceback" in site.process.output for site in sites)


@pytest.fixture
def site(open_site):
    """Open to phones, over plain HTTP under a name that browsers do not count as secure."""
    return open_site(lan=True)
