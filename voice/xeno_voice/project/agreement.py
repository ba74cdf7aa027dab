"""Keeps a keys file's track and its `vrm` curves in step, whichever of the two someone edits.

The file's `checks` hold a checksum of each for every fifth of a second, which tells where each has been changed.
"""

import math
import zlib
from collections.abc import Collection, Sequence

import msgspec

from xeno_voice.project.curves import Curve, frames, sample, spliced, thinned
from xeno_voice.project.fitting import LONGEST
from xeno_voice.project.rig import shipped_rig
from xeno_voice.project.track import Track

_STRETCH = 0.2  # seconds
_DIGITS = 5
_REACH, _SEAM = 0.11, 0.04  # seconds beyond a change that are derived afresh, and those of them that blend old and new


def checks(duration: float, timed: Sequence[Sequence[tuple[float, object]]]) -> list[str]:
    """A viseme counts in every stretch that it lasts into, and a key in its own."""
    count = max(1, math.ceil(min(duration, LONGEST) / _STRETCH))
    stretches: list[list[object]] = [[] for _ in range(count)]
    for number, keys in enumerate(timed):
        places = [min(count - 1, max(0, int(time / _STRETCH))) for time, _ in keys]
        for (time, value), first, last in zip(keys, places, [*places[1:], count - 1], strict=False):
            for place in range(first, last + 1 if isinstance(value, str) else first + 1):
                stretches[place].append((number, float(time), float(value) if isinstance(value, int) else value))
    return [f"{zlib.crc32(msgspec.json.encode(stretch)):08x}"[:_DIGITS] for stretch in stretches]


def joined(of_track: list[str], of_curves: list[str]) -> str:
    return f"{''.join(of_track)} {''.join(of_curves)}"


def parted(text: str) -> tuple[list[str], list[str]]:
    of_track, of_curves = (
        [half[at : at + _DIGITS] for at in range(0, len(half), _DIGITS)] for half in text.partition(" ")[::2]
    )
    return of_track, of_curves


def differing(old: list[str], new: list[str]) -> set[int]:
    """The stretches. If the take's length has been changed, nothing can be told."""
    return {at for at in range(len(old)) if old[at] != new[at]} if len(old) == len(new) else set()


def curves_following(
    track: Track, curves: dict[str, Curve], changed: Collection[int], sparing: Collection[int] = ()
) -> dict[str, Curve]:
    rig, curves = shipped_rig("vrm"), dict(curves)
    for first, last in _runs(changed):
        start = max(0.0, round(first * _STRETCH - _REACH * (first - 1 not in sparing), 2))
        end = min(track.duration, round((last + 1) * _STRETCH + _REACH * (last + 1 not in sparing), 2))
        times = frames(start, end)
        derived = [rig.weights(track, time) for time in times]
        shares = [
            min(1.0, (time - start) / _SEAM if start else 1.0, (end - time) / _SEAM if end < track.duration else 1.0)
            for time in times
        ]
        for shape, curve in curves.items():
            values = [
                share * weights[shape] + (1 - share) * sample(curve, time)
                for time, share, weights in zip(times, shares, derived, strict=True)
            ]
            curves[shape] = spliced(curve, thinned(times, values))
    return curves


def jaw_following(curves: dict[str, Curve], jaw: Curve, changed: Collection[int], duration: float) -> Curve:
    for first, last in _runs(changed):
        times = frames(round(first * _STRETCH, 2), min(duration, round((last + 1) * _STRETCH, 2)))
        sums = [max(0.0, min(1.0, sum(sample(curve, time) for curve in curves.values()))) for time in times]
        jaw = spliced(jaw, thinned(times, sums))
    return jaw


def _runs(stretches: Collection[int]) -> list[tuple[int, int]]:
    firsts = sorted(at for at in stretches if at - 1 not in stretches)
    return list(zip(firsts, sorted(at for at in stretches if at + 1 not in stretches), strict=True))
