import pytest

from tests.support.handbook import PHOTO, write_handbook
from tests.support.judging import make_state
from tests.support.office import convert


@pytest.fixture(scope="session")
def handbooks(tmp_path_factory):
    """A home with `a.docx` from python-docx, and LibreOffice's `saved/a.docx`, `a.odt` and `saved/a.odt`."""
    root = make_state(tmp_path_factory.mktemp("handbooks"), {"photo.png": PHOTO})
    home = root / "home/user"
    original = write_handbook(home / "a.docx")
    convert([original], "docx", home / "saved")
    convert(convert([original], "odt", home), "odt", home / "saved")
    return root
