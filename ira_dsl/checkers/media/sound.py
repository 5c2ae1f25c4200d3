"""Whether two recordings sound the same. Runs isolated.

Encoders keep the shape of the low frequencies, and two different recordings share none of it. So the
waves are lined up, which undoes an encoder's delay, and must then agree in every half second.
"""

from typing import TYPE_CHECKING

from ira_dsl.checkers.media.reader import Source, first_stream, opened

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Wave = NDArray[np.float32]

_RATE = 8000
_WINDOW = _RATE // 2
_ALIGNED = 20 * _RATE
_AGREEMENT = 0.7
# Of the mean power. An encoder may drop or blur what is quieter.
_AUDIBLE = 0.02
_SILENCE = 1e-8


def _wave(source: Source) -> "Wave":
    import av
    import numpy as np

    samples = bytearray()
    with opened(source) as container:
        resampler = av.AudioResampler("flt", "mono", _RATE, frame_size=_ALIGNED)
        for packet in container.demux(first_stream(container, "audio", source.path)):
            try:
                frames = packet.decode()
            except av.InvalidDataError:  # Players skip a bad frame; a real loss shows in the comparison.
                continue
            for frame in frames:
                samples += b"".join(each.to_ndarray().tobytes() for each in resampler.resample(frame))
        samples += b"".join(each.to_ndarray().tobytes() for each in resampler.resample(None))
    return np.nan_to_num(np.frombuffer(samples, np.float32), copy=False, posinf=0, neginf=0)


def fault_in_sound(copy: Source, original: Source, start: float, end: float | None) -> str | None:
    """Say how `copy` differs from that part of `original`, if it does."""
    import numpy as np

    heard, whole = _wave(copy), _wave(original)
    first = round(start * _RATE)
    length = len(whole[first : None if end is None else round(end * _RATE)])
    # Encoders pad the ends, and converters drop a little of them.
    slack = round(min(_RATE, 0.2 * _RATE + 0.02 * length))
    if abs(len(heard) - length) > slack:
        return f"it lasts {len(heard) / _RATE:.1f} seconds, not {length / _RATE:.1f}"
    around = np.pad(whole, (slack, 2 * slack))[first : first + len(heard) + 2 * slack]
    if not length or not len(heard):
        return "it is empty"
    if min(_power(heard), _power(around)) < _SILENCE:
        return None if max(_power(heard), _power(around)) < _SILENCE else "only one of them is silent"
    offset = _best_offset(heard, around)
    moment = _first_disagreement(heard, around[offset : offset + len(heard)])
    return None if moment is None else f"they differ at {moment:.1f} seconds"


def _power(wave: "Wave") -> float:
    return float(wave @ wave) / len(wave)


def _best_offset(heard: "Wave", around: "Wave") -> int:
    import numpy as np

    start = max(range(0, len(heard), _ALIGNED), key=lambda at: np.square(heard[at : at + _ALIGNED]).sum())
    part = heard[start : start + _ALIGNED]
    play = len(around) - len(heard)
    context = around[start : start + len(part) + play]
    size = 1 << len(context).bit_length()
    products = np.fft.irfft(np.fft.rfft(context, size) * np.fft.rfft(part, size).conj())[: play + 1]
    energy = np.concatenate([[0], np.square(context, dtype=np.float64).cumsum()])
    return int(np.argmax(products / np.sqrt(energy[len(part) :] - energy[: -len(part)] + 1e-6)))


def _first_disagreement(heard: "Wave", expected: "Wave") -> float | None:
    import numpy as np

    starts = np.arange(0, max(1, len(heard) - _WINDOW // 2), _WINDOW)
    shared, own, others = (
        np.add.reduceat(left * right, starts, dtype=np.float64)
        for left, right in ((heard, expected), (heard, heard), (expected, expected))
    )
    audible = (own > _AUDIBLE * own.mean()) | (others > _AUDIBLE * others.mean())
    wrong = np.flatnonzero(audible & (shared <= _AGREEMENT * np.sqrt(own * others)))
    # In a long recording, a lone burst of hiss may have been replaced by the encoder's own noise.
    return float(starts[wrong[0]]) / _RATE if len(wrong) > len(starts) // 100 else None
