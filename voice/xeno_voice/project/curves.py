"""A value over time, as keys joined by straight lines."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from operator import itemgetter

Curve = list[tuple[float, float]]
_JUMP = 0.001  # seconds
_FRAMES = 100  # a second
_TOLERANCE = 0.005


def sample(curve: Curve, time: float) -> float:
    """Linear between keys, zero outside them."""
    if not curve or not curve[0][0] <= time <= curve[-1][0]:
        return 0.0
    after = bisect_right(curve, time, key=itemgetter(0))
    if after == len(curve):
        return curve[-1][1]
    (t0, w0), (t1, w1) = curve[after - 1], curve[after]
    return w0 + (w1 - w0) * (time - t0) / (t1 - t0)


def spanning(curve: Curve, duration: float) -> Curve:
    """The curve from 0 to `duration`, for a format that holds the nearest key where ours falls to zero."""
    edges = [(curve[0][0] - _JUMP, 0.0)] if curve and curve[0][1] else []
    edges += [*curve, (curve[-1][0] + _JUMP, 0.0)] if curve and curve[-1][1] else curve
    return [
        (0.0, sample(curve, 0.0)),
        *(key for key in edges if 0 < key[0] < duration),
        (duration, sample(curve, duration)),
    ]


def frames(start: float, end: float) -> list[float]:
    """Both ends, and every hundredth of a second between them."""
    steps = range(math.floor(start * _FRAMES + 0.1) + 1, math.ceil(end * _FRAMES - 0.1))
    return [start, *(step / _FRAMES for step in steps), end] if end > start else [start]


def thinned(times: Sequence[float], values: Sequence[float], tolerance: float = _TOLERANCE) -> Curve:
    """Keys that pass within `tolerance` of every value, and exactly through those of 0. `times` must rise."""
    kept, low, high = [0], -math.inf, math.inf  # the slopes from the last key that fit every value since
    for at in range(1, len(times)):
        if not low <= (values[at] - values[kept[-1]]) / (times[at] - times[kept[-1]]) <= high:
            kept.append(at - 1)
            low, high = -math.inf, math.inf
        rise, run = values[at] - values[kept[-1]], times[at] - times[kept[-1]]
        slack = tolerance if values[at] else 0.0
        low, high = max(low, (rise - slack) / run), min(high, (rise + slack) / run)
    return [(times[at], round(values[at], 3)) for at in dict.fromkeys([*kept, len(times) - 1])]


def spliced(curve: Curve, part: Curve) -> Curve:
    """With `part` in place of the keys that lie within it."""
    before, after = [key for key in curve if key[0] < part[0][0]], [key for key in curve if key[0] > part[-1][0]]
    if before and before[-1] == curve[-1] and any(weight for _, weight in (before[-1], part[0])):
        before.append((min(part[0][0], before[-1][0] + _JUMP), 0.0))  # it was zero after its last key
    if after and after[0] == curve[0] and any(weight for _, weight in (after[0], part[-1])):
        after.insert(0, (max(part[-1][0], after[0][0] - _JUMP), 0.0))
    whole = before + part + after
    return whole if any(weight for _, weight in whole) else []
