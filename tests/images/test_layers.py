"""The pixels of layers. GIMP 2.10 saved the files, each with an empty layer over the PNG of its name."""

import struct
import zlib
from contextlib import suppress
from pathlib import Path

import pytest

from ira_dsl.checkers.images import Image
from ira_dsl.outcomes import Absent, Unknown
from tests.support.artifacts import damaged

DATA = Path(__file__).with_name("data")


def read(name: str) -> Image:
    return Image((DATA / name).read_bytes(), name)


@pytest.mark.parametrize("mode", ["rgb", "indexed"])
def test_a_layer_gives_the_pixels_that_were_put_in_it(mode):
    file = read(f"{mode}.xcf")
    assert file.layer("Picture").pixels.tobytes() == read(f"{mode}.png").pixels.tobytes()
    assert (file.layer("Empty").size, file.layer("Empty").transparency) == ((5, 4), 1)


def test_tiles_compressed_with_zlib():
    header = b"gimp xcf v008\0" + struct.pack(">6IB4I", 2, 1, 0, 150, 17, 1, 2, 0, 0, 55, 0)
    layer = struct.pack(">4I2s4I", 2, 1, 0, 2, b"a\0", 0, 0, 89, 0)
    tiles = struct.pack(">4I3I", 2, 1, 3, 105, 2, 1, 117) + zlib.compress(b"abcdef")
    assert Image(header + layer + tiles, "it").layer("a").pixels.tobytes() == b"abcdef"


def test_what_cannot_be_read_says_why():
    with pytest.raises(Unknown, match="8-bit"):
        read("deep.xcf").layer("Picture")
    with pytest.raises(Absent, match=r'it has \["Empty", "Picture"\]'):
        read("rgb.xcf").layer("Notes")


def test_damage_is_never_our_own_fault():
    survivors = []
    for data in damaged((DATA / "rgb.xcf").read_bytes(), 200):
        with suppress(Absent, Unknown):
            survivors.append(Image(data, "it").layer("Picture").pixels)
    assert 0 < len(survivors) < 200
