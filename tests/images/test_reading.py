import struct
import zlib

import pytest
from PIL import Image as Pillow
from PIL import ImageDraw

from ira_dsl.checkers.images import Image
from ira_dsl.outcomes import Unknown
from tests.support.artifacts import damaged, read_or_refuse, saved, scene, verdict_on
from tests.support.requirements import PROJECT

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")

PHOTO = scene(size=(48, 32))
POSTER = (PROJECT / "examples/reference/after/home/user/poster.xcf").read_bytes()
KINDS = ["png", "jpeg", "gif", "bmp", "tiff", "webp", "ico"]


def animation(*seeds: int) -> bytes:
    first, *others = (scene(seed, (48, 32)) for seed in seeds)
    return saved(first, "GIF", save_all=True, append_images=others)


def png_claiming(side: int) -> bytes:
    header = b"IHDR" + struct.pack(">II", side, side) + saved(PHOTO)[24:29]
    return saved(PHOTO)[:12] + header + struct.pack(">I", zlib.crc32(header)) + saved(PHOTO)[33:]


@pytest.mark.parametrize("kind", KINDS)
def test_the_format_comes_from_the_bytes(kind):
    assert Image(saved(PHOTO, kind), "it").format == kind


@pytest.mark.parametrize(
    ("picture", "kind", "mode"),
    [
        (PHOTO.quantize(16), "png", "indexed"),
        (PHOTO.quantize(16).convert("RGB"), "png", "rgb"),
        (PHOTO.convert("LA"), "png", "gray"),
        (PHOTO.convert("CMYK"), "jpeg", "cmyk"),
    ],
)
def test_modes(picture, kind, mode):
    assert Image(saved(picture, kind), "it").mode == mode


def test_a_palette_entry_can_be_transparent():
    indexed = Pillow.frombytes("P", (4, 1), b"\0\1\1\2")
    indexed.putpalette([9, 9, 9, 255, 0, 0, 0, 0, 255])
    found = Image(saved(indexed, transparency=0), "it")
    assert (found.transparency, found.colors, found.has_alpha) == (0.25, 2, True)
    assert [found.crop(x, 0, 1, 1).color for x in (0, 1)] == [None, "#ff0000"]


def test_sixteen_bits_are_scaled():
    assert Image(saved(Pillow.new("I;16", (4, 4), 0x4040)), "it").color == "#404040"


def test_a_photo_is_read_the_right_way_up():
    exif = Pillow.Exif()
    exif[0x0112] = 6
    assert Image(saved(PHOTO, "JPEG", exif=exif, quality=95), "it") == Image(saved(PHOTO), "it").rotate(90)


def test_colours_are_found_despite_strays():
    picture = Pillow.new("RGB", (200, 100), "white")
    ImageDraw.Draw(picture).rectangle((80, 30, 119, 69), (250, 240, 20))
    picture.putpixel((2, 2), (255, 255, 0))
    found = Image(saved(picture), "it")
    assert found.locate("yellow") == found.locate("#faf014") == (80, 30, 40, 40)
    assert found.share("yellow") == pytest.approx(0.08, abs=0.001)


def test_a_gimp_file_has_layers_but_no_pixels():
    found = Image(POSTER, "it")
    assert [(each.name, each.box) for each in found.layers] == [
        ("Sun", (10, 5, 20, 20)),
        ("Background", (0, 0, 60, 40)),
    ]
    with pytest.raises(Unknown, match="from an export"):
        found.looks_like(found.flip("vertical"))


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (saved(PHOTO, "JPEG"), "fail: /home/user/a.png is named .png, but its bytes are jpeg"),
        (saved(PHOTO)[:900], "fail: /home/user/a.png is a broken png image"),
        (b"<svg/>", "fail: /home/user/a.png is not a png image"),
        (b"", "fail: /home/user/a.png is not a png image"),
        (png_claiming(10_000), "unknown: /home/user/a.png is past the limit on pixels"),
        (png_claiming(100_000), "unknown: /home/user/a.png is past the limit on pixels"),
    ],
    ids=["renamed", "truncated", "drawing", "empty", "large", "bomb"],
)
def test_bad_files(tmp_path, data, expected):
    assert verdict_on('image("a.png").width > 0', tmp_path, {"a.png": data}).startswith(expected)


def test_a_jpeg_of_endless_scans_is_refused():
    data = saved(Pillow.new("L", (2000, 2000)), "JPEG", progressive=True)
    with pytest.raises(Unknown, match="frames or scans"):
        assert Image(data[:-2] + data[data.rindex(b"\xff\xda") : -2] * 1000 + data[-2:], "it").width


def test_a_sliver_counts_as_a_strip():
    with pytest.raises(Unknown, match="limit on pixels"):
        assert Image(saved(Pillow.new("1", (1, 1_000_000))), "it").width


def test_a_file_that_was_always_misnamed_can_be_read(tmp_path):
    files = {"a.png": saved(PHOTO, "JPEG")}
    assert verdict_on('image("a.png") == before(image("a.png"))', tmp_path, files, files).startswith("pass")


def test_unchanged_finds_one_pixel_unless_its_region_is_ignored(tmp_path):
    marked = PHOTO.copy()
    marked.putpixel((5, 6), (0, 0, 0))
    states = {"a.png": saved(marked)}, {"a.png": saved(PHOTO)}
    assert "pixels differ in region 5,6,1,1" in verdict_on('unchanged("a.png")', tmp_path, *states)
    assert verdict_on('unchanged("a.png", ["region 5,6,1,1"])', tmp_path, *states).startswith("pass")


def test_unchanged_looks_at_every_frame(tmp_path):
    verdict = verdict_on(
        'unchanged("a.gif")', tmp_path, {"a.gif": animation(1, 2, 3)}, {"a.gif": animation(1, 2, 4)}
    )
    assert verdict.startswith("fail") and "of frame 3" in verdict


@pytest.mark.parametrize("kind", [*KINDS, "xcf"])
def test_damage_is_never_our_own_fault(kind):
    data = POSTER if kind == "xcf" else saved(PHOTO, kind)
    assert read_or_refuse(f"a.{kind}", data, damaged(data, 60))
