import pytest

from tests.support.artifacts import damaged, ffmpeg, read_or_refuse, verdict_on
from tests.support.judging import assert_passes, judge, make_state

ENDINGS = ["mp3", "wav", "flac", "ogg", "m4a", "mp4", "mkv", "avi"]


@pytest.fixture(scope="module")
def target(tmp_path_factory):
    root = make_state(tmp_path_factory.mktemp("media"), {})
    tune = "-f lavfi -i aevalsrc=0.4*sin(2*PI*({}+70*floor(2*t))*t):s=22050:d=4"
    ffmpeg(
        root / "home/user",
        f"-f lavfi -i testsrc=s=64x48:r=5:d=4 {tune.format(300)} {tune.format(337)} "
        + "".join(f"-map 0 -map 1 -pix_fmt yuv420p a.{each} " for each in ENDINGS[5:])
        + "".join(f"-map 1 -metadata title=Café a.{each} " for each in ENDINGS[:5])
        + "-map 1 -metadata title=Other retagged.mp3 -map 2 -metadata title=Café other.mp3 "
        "-map 1 -ar 48000 -ac 2 -af volume=0.3 -write_xing 0 -id3v2_version 0 plain.mp3 "
        "-map 1 -f mp2 layer2.mp3 -map 1 -ss 1 -t 2 part.mp3 -map 1 -af volume=0 silent.mp3 "
        "-map 1 -af volume=0:enable=gte(t\\,3) faded.mp3 "
        "-map 0 -vf vflip -map 1 -pix_fmt yuv420p flipped.mp4 "
        "-map 0 -map 1 -crf 18 -b:a 96k -pix_fmt yuv420p -movflags faststart again.mp4",
    )
    return root


def test_another_layer_of_mpeg_audio_is_no_mp3(target):
    result = judge('media("layer2.mp3").duration > 0', target)
    assert result.status == "fail" and "mp2" in result.reason.lower()


def bytes_of(target, name):
    return (target / "home/user" / name).read_bytes()


@pytest.mark.parametrize("ending", ENDINGS)
def test_every_format_reads_the_same(target, ending):
    it, kind = f'media("a.{ending}")', ending.replace("m4a", "mp4")
    assert_passes(
        f'{it}.format == "{kind}" and abs({it}.duration - 4) < 0.25 and {it}.audio.channels == 1', target
    )
    assert_passes(f'{it}.sounds_like(media("a.wav")) and not {it}.sounds_like(media("other.mp3"))', target)
    tagged = ending in ENDINGS[:5]
    assert_passes(f'{it}.tags["title"] == "Café"' if tagged else f"{it}.video.width == 64", target)


@pytest.mark.parametrize(
    "condition",
    [
        'media("a.mp3").video == None and media("a.mp3").audio.codec == "mp3"',
        'media("plain.mp3").sounds_like(media("a.mp4")) and media("plain.mp3").audio.sample_rate == 48000',
        'media("part.mp3").sounds_like(media("a.mp4"), start=1, end=3)',
        'media("a.mp3") == media("retagged.mp3") != media("other.mp3")',
        'media("flipped.mp4").frame(2).looks_like(media("a.mp4").frame(2).flip("vertical"))',
        'not media("a.mp4").frame(1).looks_like(media("a.mp4").frame(3))',
    ],
)
def test_reading(target, condition):
    assert_passes(condition, target)


@pytest.mark.parametrize(
    ("name", "part", "fault"),
    [
        ("part.mp3", "", "seconds, not 4.0"),
        ("part.mp3", ", 1.5, 3.5", "they differ"),
        ("silent.mp3", "", "silent"),
        ("faded.mp3", "", "they differ at 3.0"),
    ],
)
def test_other_sounds_are_explained(target, name, part, fault):
    result = judge(f'media("{name}").sounds_like(media("a.wav"){part})', target)
    assert result.status == "fail" and fault in result.reason


@pytest.mark.parametrize("name", [*(f"a.{ending}" for ending in ENDINGS if ending != "ogg"), "again.mp4"])
def test_a_truncated_file_fails(target, tmp_path, name):
    data = bytes_of(target, name)
    verdict = verdict_on(f'media("{name}").duration > 0', tmp_path, {name: data[: len(data) * 3 // 4]})
    assert verdict.startswith("fail")


def test_a_tag_in_an_old_encoding_does_not_hide_the_sound(target, tmp_path):
    data = bytes_of(target, "a.wav").replace("Café".encode(), b"Caf\xe9\0")
    condition = 'media("a.wav").tags["title"] == "Caf\ufffd" and media("a.wav").duration == 4'
    assert verdict_on(condition, tmp_path, {"a.wav": data}).startswith("pass")


def test_renaming_is_not_converting(target, tmp_path):
    verdict = verdict_on('media("a.mp3").duration > 0', tmp_path, {"a.mp3": bytes_of(target, "a.m4a")})
    assert verdict == "fail: /home/user/a.mp3 is named .mp3, but its bytes are mp4"


@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile '{}'\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{}\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_is_not_followed(target, tmp_path, playlist):
    verdict = verdict_on(
        'media("a").duration > 0', tmp_path, {"a": playlist.format(target / "home/user/a.mp3")}
    )
    assert verdict.startswith("fail") and "not audio or video" in verdict


@pytest.mark.parametrize(
    ("new", "ignore", "expected"),
    [
        ("retagged.mp3", [], 'tag "title" was "Café", is now "Other"'),
        ("retagged.mp3", ["tag title"], "pass"),
        ("other.mp3", ["tags"], "its sound differs"),
        ("again.mp4", [], "pass"),
        ("flipped.mp4", [], "its picture differs"),
        ("flipped.mp4", ["video"], "pass"),
    ],
)
def test_unchanged(target, tmp_path, new, ignore, expected):
    name = f"a{new[-4:]}"
    states = ({name: bytes_of(target, each)} for each in (new, name))
    assert expected in verdict_on(f'unchanged("{name}", {ignore!r})', tmp_path, *states)


@pytest.mark.parametrize("ending", ENDINGS)
def test_damage_is_never_our_own_fault(target, ending):
    data = bytes_of(target, f"a.{ending}")
    assert read_or_refuse(f"a.{ending}", data, [b"", *damaged(data, 10)])
