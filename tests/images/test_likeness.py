import pytest
from PIL import Image as Pillow
from PIL import ImageEnhance, ImageFilter, ImageOps

from ira_dsl.checkers.images import Image
from tests.support.artifacts import saved, scene, white_slide

PHOTO = scene()
DARK = ImageEnhance.Brightness(PHOTO).enhance(0.7)


def png(picture) -> Image:
    return Image(saved(picture), "it")


def jpeg(picture, quality=85) -> Image:
    return Image(saved(picture, "JPEG", quality=quality), "it")


def partly(edited, box):
    mixed = PHOTO.copy()
    mixed.paste(edited.crop(box), box)
    return mixed


def cut_out(picture, hidden):
    """Only the middle is left, and the rest holds another colour."""
    cut = Pillow.new("RGBA", picture.size, (*hidden, 0))
    cut.paste(picture.crop((60, 30, 180, 130)), (60, 30))
    return cut


@pytest.mark.parametrize(
    ("copy", "equal", "alike", "same_scene"),
    [
        pytest.param(png(PHOTO.convert("RGBA")), True, True, True, id="opaque alpha"),
        pytest.param(jpeg(PHOTO, 75), True, True, True, id="jpeg"),
        pytest.param(png(PHOTO.resize((130, 86))), False, True, True, id="scaled"),
        pytest.param(png(PHOTO.quantize(128)), False, True, True, id="palette"),
        pytest.param(jpeg(ImageEnhance.Brightness(PHOTO).enhance(0.95)), False, False, True, id="dimmed"),
        pytest.param(png(PHOTO.convert("L")), False, False, True, id="gray"),
        pytest.param(png(cut_out(PHOTO, (0, 0, 0))), False, False, True, id="background removed"),
        pytest.param(png(PHOTO.resize((130, 160))), False, False, False, id="squashed"),
        pytest.param(png(PHOTO.crop((12, 8, 228, 152))), False, False, False, id="cropped"),
        pytest.param(png(ImageOps.mirror(PHOTO)), False, False, False, id="mirrored"),
        pytest.param(png(partly(scene(1), (120, 80, 240, 160))), False, False, False, id="painted over"),
        pytest.param(png(Pillow.new("RGB", PHOTO.size)), False, False, False, id="black"),
        pytest.param(png(Pillow.new("RGBA", PHOTO.size)), False, False, False, id="erased"),
    ],
)
def test_three_degrees_of_likeness(copy, equal, alike, same_scene):
    original = png(PHOTO)
    for one, other in ((copy, original), (original, copy)):
        assert (one == other, one.looks_like(other).holds, one.same_scene(other).holds) == (
            equal,
            alike,
            same_scene,
        )


def test_one_letter_tells_white_slides_apart():
    slide = white_slide("Compost", "Keep it damp")
    assert png(slide).looks_like(jpeg(slide.resize((640, 360)))).holds
    assert not png(slide).looks_like(png(white_slide("Compost", "Keep it dump"))).holds
    assert jpeg(slide) != jpeg(white_slide("Compost", "Keep it dump"))


def test_the_colour_of_transparent_pixels_is_not_seen():
    one, other = png(cut_out(PHOTO, (255, 0, 0))), png(cut_out(PHOTO, (0, 0, 0)))
    assert one == other and one.similarity(other) == 1 and one.color == other.color
    assert one.transparency == pytest.approx(1 - 120 * 100 / (240 * 160))


def test_white_shapes_on_nothing_differ():
    white = cut_out(Pillow.new("RGB", PHOTO.size, "white"), (0, 0, 0))
    assert not png(white).looks_like(png(ImageOps.flip(white).rotate(40))).holds


def test_transformations():
    original = png(PHOTO)
    assert (
        original.flip("horizontal")
        == png(PHOTO.transpose(Pillow.FLIP_LEFT_RIGHT))
        != original.flip("vertical")
    )
    assert original.rotate(90) == png(PHOTO.transpose(Pillow.ROTATE_270)) != original.rotate(-90)
    assert (
        original.crop(40, 0, 160, 160) == png(PHOTO.crop((40, 0, 200, 160))) != original.crop(41, 0, 160, 160)
    )
    assert original.resize(100, 100).looks_like(png(PHOTO.resize((100, 100), Pillow.LANCZOS))).holds
    assert original.invert() == png(ImageOps.invert(PHOTO))


@pytest.mark.parametrize(
    ("edited", "change"),
    [
        (DARK, "darker"),
        (PHOTO.point(lambda level: 255 * (level / 255) ** 0.7), "brighter"),
        (ImageEnhance.Contrast(PHOTO).enhance(1.5), "more contrast"),
        (ImageEnhance.Contrast(PHOTO).enhance(0.6), "less contrast"),
        (ImageEnhance.Color(PHOTO).enhance(1.4), "more saturated"),
        (ImageEnhance.Color(PHOTO).enhance(0.5), "less saturated"),
        (PHOTO.convert("L"), "gray"),
        (PHOTO.filter(ImageFilter.GaussianBlur(5)), "blurred"),
        (PHOTO.filter(ImageFilter.UnsharpMask(3, 100, 0)), "sharpened"),
    ],
)
def test_an_adjustment_must_be_made_and_made_all_over(edited, change):
    original = png(PHOTO)
    assert jpeg(edited).adjusted_from(original, change, by=0.1).holds
    assert not jpeg(PHOTO).adjusted_from(original, change).holds
    assert not jpeg(partly(edited, (0, 0, 120, 160))).adjusted_from(original, change).holds


@pytest.mark.parametrize(
    ("edited", "change", "fault"),
    [
        (DARK.convert("L"), "darker", "lost its colour"),
        (ImageEnhance.Brightness(scene(1)).enhance(0.5), "darker", "same scene"),
        (ImageEnhance.Brightness(PHOTO).enhance(0.01), "darker", "same scene"),
        (ImageEnhance.Brightness(PHOTO).enhance(0.15), "darker", "nearly all black"),
        (partly(DARK, (0, 0, 190, 160)), "darker", "only part"),
        (PHOTO.point(lambda level: level - 40), "more saturated", "only its brightness"),
        (cut_out(DARK, (0, 0, 0)), "darker", "transparent"),
    ],
)
def test_a_wrong_adjustment_is_explained(edited, change, fault):
    finding = png(edited).adjusted_from(png(PHOTO), change)
    assert not finding.holds and fault in finding.detail
