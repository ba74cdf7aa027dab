"""The track of keys that give only a part of it: what they leave out is read from their curves."""

from bisect import bisect_left, bisect_right
from itertools import pairwise
from operator import itemgetter

from xeno_voice.project.curves import Curve, sample, thinned
from xeno_voice.project.track import MANNERS, VOWELS, Cue, Track

_VISEME_OF_SHAPE = {"aa": "aa", "ih": "ih", "ou": "ou", "ee": "E", "oh": "oh"}
LONGEST = 3600.0  # seconds
_WEAKEST = 0.55  # a vowel's strength, however little the jaw opens
JAW_TOLERANCE = 0.025


def fitted_track(
    duration: float, visemes: list[tuple[float, str]], strengths: Curve, jaw: Curve, curves: dict[str, Curve]
) -> Track:
    """A viseme has the strength that is nearest to it in time."""
    jaw, visemes = jaw or _jaw_of(curves), visemes or _visemes_of(curves)
    duration = min(LONGEST, duration or max((timed[-1][0] for timed in (jaw, visemes) if timed), default=0.0))
    cues = [
        Cue(time, name, _nearest(strengths, time) if strengths else _strength(name, jaw, time, end))
        for (time, name), (end, _) in pairwise([*visemes, (duration, "")])
    ]
    return Track(duration, cues, jaw)


def opening_at(curves: dict[str, Curve], time: float) -> float:
    return max(0.0, min(1.0, sum(sample(curve, time) for curve in curves.values())))


def _jaw_of(curves: dict[str, Curve]) -> Curve:
    times = _key_times(curves)
    return thinned(times, [opening_at(curves, time) for time in times], JAW_TOLERANCE) if times else []


def _key_times(curves: dict[str, Curve]) -> list[float]:
    return sorted({time for curve in curves.values() for time, _ in curve})


def _visemes_of(curves: dict[str, Curve]) -> list[tuple[float, str]]:
    visemes: list[tuple[float, str]] = []
    times = _key_times(curves)
    for start, end in pairwise([*times, *times[-1:]]):
        weight, shape = max((sample(curve, (start + end) / 2), shape) for shape, curve in curves.items())
        name = _VISEME_OF_SHAPE[shape] if weight > 0.2 else "sil"
        if not visemes or visemes[-1][1] != name:
            visemes.append((start, name))
    return visemes


def _nearest(strengths: Curve, time: float) -> float:
    at = bisect_left(strengths, time, key=itemgetter(0))
    return min(strengths[max(0, at - 1) : at + 1], key=lambda key: abs(key[0] - time))[1]


def _strength(viseme: str, jaw: Curve, start: float, end: float) -> float:
    """A vowel is as strong as the jaw is open."""
    if viseme not in VOWELS:
        return 1.0
    within = jaw[bisect_left(jaw, start, key=itemgetter(0)) : bisect_right(jaw, end, key=itemgetter(0))]
    widest = max(sample(jaw, start), sample(jaw, end), *(way for _, way in within))
    return round(max(_WEAKEST, min(1.0, widest / MANNERS[viseme].most)), 2)
