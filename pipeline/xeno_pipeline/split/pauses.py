"""Finds the stretches of voice in a long recording."""

import warnings

import numpy as np

from xeno_pipeline.audio.encode import to_pcm
from xeno_pipeline.audio.sound import Sound, running_level, without_rumble

Span = tuple[float, float]  # seconds
_RATE, _STEP = 8000, 10  # Hz, ms
_OVER_NOISE, _UNDER_VOICE, _LEAST_UNDER = 4.0, 42.0, 12.0  # dB
_RUMBLE = _RATE // 200  # samples: anything slower would hide the pauses
_CLICK = 0.06  # seconds
_BEFORE, _AFTER = 0.25, 0.35  # seconds kept round each piece, for the bake to trim


def find_pieces(sound: Sound, pause: float) -> list[Span]:
    """A pause is `pause` seconds near the room's own level, however loud the room and the actor are."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about pydub's own source, and ffmpeg, which this does not need
        from pydub import AudioSegment, silence
    samples = without_rumble(sound.at_rate(_RATE).samples, _RUMBLE)
    samples /= max(1e-9, np.abs(samples).max())
    level = running_level(samples, round(pause * _RATE))[:: _RATE // 50]
    noise, voice = np.percentile(level[level > -120] if (level > -120).any() else level, [3, 95])
    threshold = min(voice - _LEAST_UNDER, max(noise + _OVER_NOISE, voice - _UNDER_VOICE))
    segment = AudioSegment(to_pcm(samples).tobytes(), sample_width=2, frame_rate=_RATE, channels=1)
    found = silence.detect_nonsilent(segment, round(1000 * pause), threshold, _STEP)
    return [(start / 1000, end / 1000) for start, end in found if end - start > 1000 * _CLICK]


def with_margins(pieces: list[Span], first: int, last: int, duration: float) -> Span:
    """From one piece to another, with some of the pause on each side, but never past its middle."""
    start, end = pieces[first][0], pieces[last][1]
    earliest = (pieces[first - 1][1] + start) / 2 if first else 0.0
    latest = (pieces[last + 1][0] + end) / 2 if last + 1 < len(pieces) else duration
    return max(earliest, start - _BEFORE), min(latest, end + _AFTER)


def excerpt(sound: Sound, span: Span) -> Sound:
    return Sound(sound.samples[round(span[0] * sound.rate) : round(span[1] * sound.rate)], sound.rate)
