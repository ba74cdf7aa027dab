"""The track that a bake writes, from the mouth's weights in each frame, and the `vrm` curves that follow from it."""

from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from xeno_pipeline.takes.audio.sound import Floats, runs
from xeno_pipeline.takes.lips.thin import thin
from xeno_voice.project.curves import thinned
from xeno_voice.project.fitting import JAW_TOLERANCE, VISEME_OF_SHAPE, fitted_track
from xeno_voice.project.keys import SHAPES, Keys
from xeno_voice.project.rig import shipped_rig
from xeno_voice.project.track import VOWELS

_FRAME = 0.01  # seconds; other lengths are in frames
_SHORTEST_GLIDE = 4
_SHUT, _TRACE = 0.03, 0.012
_LIP_TRAVEL = 4
_JAW_KEPT = 0.55  # of its opening on either side, while the lips are together


def tracked(keys: Keys, weights: Floats) -> Keys:
    """`keys` has the visemes that were heard, and `weights` is shaped (frame, 5)."""
    opening, times = weights.sum(axis=1), np.round(np.arange(len(weights)) * _FRAME, 2).tolist()
    labels = np.full(len(weights), "sil", "<U3")
    for (start, name), (end, _) in pairwise([*keys.visemes, (len(weights) * _FRAME, "")]):
        labels[round(start / _FRAME) : round(end / _FRAME)] = name
    _follow_glides(labels, weights)
    _part_at_bursts(labels, opening)
    visemes = [(times[at], str(name)) for at, name in enumerate(labels) if not at or name != labels[at - 1]]
    jaw = thinned(times, _under_closures(labels, opening).tolist(), JAW_TOLERANCE)
    track, rig = fitted_track(keys.duration, visemes, [], jaw, {}), shipped_rig("vrm")
    mouths = (rig.mix(track.poses(time), {}) for time in times)  # gestures do not reach the mouth
    derived = np.array([[mouth[shape] for shape in SHAPES] for mouth in mouths])
    derived[derived < _TRACE] = derived[[0, -1]] = 0
    return replace(keys.holding(track), curves=thin(derived))


def _follow_glides(labels: np.ndarray, weights: Floats) -> None:
    """A diphthong is heard as one phone, and seen as two visemes."""
    strongest = weights.argmax(axis=1)
    for start, end in runs(np.isin(labels, VOWELS)):
        for shape, frames in groupby(range(start, end), strongest.__getitem__):
            if len(held := list(frames)) >= _SHORTEST_GLIDE:
                is_ending = end - held[-1] <= _SHORTEST_GLIDE and labels[end - 1] == labels[held[-1]]
                last = end if is_ending else held[-1] + 1
                labels[held[0] : last] = VISEME_OF_SHAPE[SHAPES[shape]]


def _part_at_bursts(labels: np.ndarray, opening: Floats) -> None:
    """The lips are together for only a part of a p or b. The rest of it belongs to its neighbours."""
    for start, end in runs(labels == "PP"):
        if len(shut := start + np.flatnonzero(opening[start:end] < _SHUT)) >= 2:
            labels[start : shut[0]] = labels[max(0, start - 1)]
            labels[shut[-1] + 1 : end] = labels[min(end, len(labels) - 1)]


def _under_closures(labels: np.ndarray, opening: Floats) -> Floats:
    """Lips close without waiting for the jaw, which only dips between two open sounds."""
    jaw = opening.copy()
    for start, end in runs(labels == "PP"):
        first, last = max(0, start - _LIP_TRAVEL), min(len(jaw) - 1, end - 1 + _LIP_TRAVEL)
        dip = _JAW_KEPT * (opening[first] + opening[last]) / 2
        bridge = np.interp(range(first, last + 1), [first, start, end - 1, last], [jaw[first], dip, dip, jaw[last]])
        jaw[first : last + 1] = np.maximum(jaw[first : last + 1], bridge)
    return jaw
