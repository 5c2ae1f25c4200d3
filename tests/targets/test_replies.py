"""A target that lies or babbles gets a fault, never a crash or a malformed observation."""

import contextlib
import itertools
import json
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ira_dsl.evidence import Observation, Request
from ira_dsl.limits import EVIDENCE_SIZE, FILE_SIZE
from ira_dsl.targets.probe import frames
from ira_dsl.targets.replies import Cut, Fault, Garbled, Replies, Stall

MARK = b"0123456789abcdef"
FACTS = {"kind": "file", "size": 4, "mode": 0o644, "modified": 1.5, "link": None, "locked": False}
ANSWER = {"index": 0, "facts": FACTS, "blob": True, "problem": None, "message": ""}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda values: st.lists(values, max_size=2) | st.dictionaries(st.text(max_size=3), values, max_size=2),
    max_leaves=4,
)


def frame(header, blob: bytes = b"data") -> bytes:
    encoded = header if isinstance(header, bytes) else json.dumps(header).encode()
    return frames.head(MARK, encoded, blob) + blob


def replies_from(chunks, timeout: float = 5) -> Replies:
    chunks = filter(None, chunks)
    return Replies(lambda seconds: next(chunks, b""), MARK.decode(), timeout, EVIDENCE_SIZE)


def answer(chunks, kind: str = "read", timeout: float = 5) -> Observation:
    return replies_from(chunks, timeout).observations([Request(kind, ("/a",))])[0]


@settings(derandomize=True)
@given(noise=st.binary(), size=st.integers(1, 40))
def test_noise_between_frames_is_skipped_however_it_is_split(noise, size):
    stream = noise + frame({"wait": 1}, b"") + MARK[:-1] + b"!" + noise + frame(ANSWER)
    chunks = [stream[start : start + size] for start in range(0, len(stream), size)]
    assert answer(chunks) == Observation(FACTS, b"data")


def test_no_damage_to_a_frame_goes_unnoticed():
    whole = frame(ANSWER)
    for at in range(1, len(whole)):
        for damaged in (
            whole[:at],
            whole[:at] + b"\xfe" + whole[at + 1 :],
            whole[:at] + b"\xfe" + whole[at:],
        ):
            with pytest.raises((Garbled, Cut)):
                answer([damaged])


@settings(derandomize=True, max_examples=300)
@given(field=st.sampled_from([*ANSWER, *FACTS, "wait"]), value=JSON)
def test_any_value_in_any_field(field, value):
    header = ANSWER | ({"facts": FACTS | {field: value}} if field in FACTS else {field: value})
    with contextlib.suppress(Fault):
        observation = answer([frame(header)])
        assert observation.blob == b"data" and observation.facts["size"] >= 0
        assert json.loads(json.dumps(observation.facts, allow_nan=False)).keys() == FACTS.keys()


@pytest.mark.parametrize(
    ("kind", "header"),
    [
        ("read", b"[" * 100_000),
        ("read", b"\xff"),
        ("read", b"[]"),
        ("read", b'{"index": ' + b"9" * 5000 + b"}"),
        ("read", ANSWER | {"index": 1}),
        ("read", ANSWER | {"blob": False}),
        ("read", ANSWER | {"problem": "pass"}),
        ("glob", ANSWER | {"problem": "absent"}),
        ("glob", ANSWER | {"blob": False, "facts": {"paths": [1]}}),
        ("tree", ANSWER | {"blob": False, "facts": {"entries": {"a": {"kind": "file"}}}}),
        ("windows", b'{"index": 0, "facts": {"width": NaN}}'),
    ],
    ids=itertools.count(),
)
def test_lies_are_garbled(kind, header):
    with pytest.raises(Garbled):
        answer([frame(header)], kind)


@pytest.mark.parametrize("header", [{}, {"home": 1}, {"home": "relative"}])
def test_a_greeting_names_an_absolute_home(header):
    with pytest.raises(Garbled):
        replies_from([frame(header, b"")]).home()


def test_a_blob_past_the_limit_is_refused_before_it_is_received():
    with pytest.raises(Garbled, match="larger than the limits"):
        answer([MARK + frames.PREFIX.pack(2, FILE_SIZE.most + 1, 0)])


@pytest.mark.parametrize("chunk", [b"y\n" * 500_000, frame({"wait": 1})], ids=["noise", "delays"])
def test_an_endless_stream_ends(chunk):
    with pytest.raises(Garbled):
        answer(itertools.repeat(chunk))


def test_a_trickle_is_a_stall():
    def trickle():
        for byte in frame(ANSWER):
            time.sleep(0.01)
            yield bytes([byte])

    with pytest.raises(Stall):
        answer(trickle(), timeout=0.4)
