import pytest

from tests.support.rollouts import make_task


@pytest.fixture
def task(tmp_path):
    return make_task(tmp_path / "task")
