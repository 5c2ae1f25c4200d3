import pytest

from tests.support.judging import make_state
from tests.support.language import FILES, Obstructed


@pytest.fixture(scope="session")
def state(tmp_path_factory):
    return Obstructed(make_state(tmp_path_factory.mktemp("state"), FILES))
