"""Each test file gets a desktop of its own, and one connection to it."""

import pytest

from tests.support.desktop import running_desktop


@pytest.fixture(scope="module")
def desktop():
    with running_desktop() as desktop:
        yield desktop


@pytest.fixture(scope="module")
def vm(desktop):
    with desktop.server.connect() as target:
        yield target


@pytest.fixture
def started(desktop):
    """Wrap what a test launches, so that it ends with the test."""
    processes = []
    yield lambda process: processes.append(process) or process
    for process in processes:
        desktop.stop(process)
    desktop.wait_until_idle()
