"""Draws parts of a take's `vrm` curves, or of its jaw, again. The rest stays as it is."""

from collections.abc import Callable, Iterable

from xeno_voice.project.curves import Curve, frames, sample, spliced, thinned
from xeno_voice.project.rig import shipped_rig
from xeno_voice.project.track import Track

Span = tuple[float, float]  # its start and end, in seconds
SEAM = 0.04  # seconds at each end of a span, over which old and new are blended


def spans_where(holds: Callable[[float], bool], duration: float) -> list[Span]:
    """The parts of a take in which something holds, each widened by a seam."""
    spans: list[Span] = []
    for time in filter(holds, frames(0.0, duration)):
        start, end = max(0.0, round(time - SEAM, 2)), min(duration, round(time + SEAM, 2))
        if spans and start <= spans[-1][1]:
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def redrawn_curves(curves: dict[str, Curve], track: Track, spans: Iterable[Span]) -> dict[str, Curve]:
    rig, curves = shipped_rig("vrm"), dict(curves)
    for start, end in spans:
        times = frames(start, end)
        derived = [rig.weights(track, time) for time in times]
        shares = [
            min(1.0, (time - start) / SEAM if start else 1.0, (end - time) / SEAM if end < track.duration else 1.0)
            for time in times
        ]
        for shape, curve in curves.items():
            values = [
                share * weights[shape] + (1 - share) * sample(curve, time)
                for time, share, weights in zip(times, shares, derived, strict=True)
            ]
            curves[shape] = spliced(curve, thinned(times, values))
    return curves


def redrawn_jaw(jaw: Curve, opening: Callable[[float], float], spans: Iterable[Span]) -> Curve:
    for start, end in spans:
        times = frames(start, end)
        jaw = spliced(jaw, thinned(times, [opening(time) for time in times]))
    return jaw
