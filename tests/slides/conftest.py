import pytest

from tests.support.decks import poster, saved, showcase
from tests.support.judging import make_state
from tests.support.office import convert


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A state with each built deck as `NAME.pptx`, and as LibreOffice saves it in `again/`."""
    decks = {"showcase.pptx": saved(showcase()), "poster.pptx": saved(poster())}
    root = make_state(tmp_path_factory.mktemp("decks"), decks)
    home = root / "home/user"
    for to in ("pptx", "odp"):
        convert([home / name for name in decks], to, home / "again")
    return root


@pytest.fixture(scope="session")
def odp(built):
    return (built / "home/user/again/showcase.odp").read_bytes()
