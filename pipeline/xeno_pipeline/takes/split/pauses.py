"""Finds the stretches of voice in a long recording."""

import numpy as np

from xeno_pipeline.takes.audio.sound import Sound, running_level, runs, without_rumble
from xeno_voice.audio.files import encode_wav

Span = tuple[float, float]  # seconds
PAUSE, PAUSE_WITH_SCRIPT = 0.6, 0.25  # seconds; with a script, pieces that belong together are joined again
_RATE, _STEP = 8000, 80  # Hz, and samples
_OVER_NOISE, _UNDER_VOICE, _LEAST_UNDER = 4.0, 42.0, 12.0  # dB
_RUMBLE = _RATE // 200  # samples: anything slower would hide the pauses
_CLICK = 0.06  # seconds
_BEFORE, _AFTER = 0.25, 0.35  # seconds kept round each piece, for the bake to trim


def find_pieces(sound: Sound, pause: float) -> list[Span]:
    """A pause is `pause` seconds near the room's own level, however loud the room and the actor are."""
    samples = without_rumble(sound.at_rate(_RATE).samples, _RUMBLE)
    samples /= max(1e-9, np.abs(samples).max())
    window = round(pause * _RATE)
    levels = running_level(samples, window)
    level = levels[:: _RATE // 50]
    noise, voice = np.percentile(level[level > -120] if (level > -120).any() else level, [3, 95])
    threshold = min(voice - _LEAST_UNDER, max(noise + _OVER_NOISE, voice - _UNDER_VOICE))
    voiced = np.ones(len(samples), np.bool_)
    last = len(samples) - window  # where the last whole window starts
    starts = np.append(np.arange(0, last, _STEP), last) if last >= 0 else np.arange(0)
    for first, after in runs(levels[starts + window // 2] <= threshold):
        voiced[starts[first] : starts[after - 1] + window] = False
    return [(start / _RATE, end / _RATE) for start, end in runs(voiced) if end - start > _CLICK * _RATE]


def with_margins(pieces: list[Span], first: int, last: int, duration: float) -> Span:
    """From one piece to another, with some of the pause on each side, but never past its middle."""
    start, end = pieces[first][0], pieces[last][1]
    earliest = (pieces[first - 1][1] + start) / 2 if first else 0.0
    latest = (pieces[last + 1][0] + end) / 2 if last + 1 < len(pieces) else duration
    return max(earliest, start - _BEFORE), min(latest, end + _AFTER)


def excerpt(sound: Sound, span: Span) -> Sound:
    return Sound(sound.samples[round(span[0] * sound.rate) : round(span[1] * sound.rate)], sound.rate)


def as_wav(sound: Sound) -> bytes:
    return encode_wav(sound.samples / max(1.0, abs(sound.samples).max()), sound.rate, bits=24)
