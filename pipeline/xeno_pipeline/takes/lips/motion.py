"""From the odds of each phone to the five mouth weights in each frame.

How far the mouth is open and what shape it has are worked out apart, as a jaw and lips move apart. The opening is then
closed over, for p, b and m and in pauses, after all smoothing, so that nothing can blur a closure away.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import binary_erosion, distance_transform_cdt, gaussian_filter1d, maximum_filter1d

from xeno_pipeline.takes.audio.sound import Floats, runs
from xeno_pipeline.takes.lips.poses import POSES
from xeno_pipeline.takes.speech.odds import INDEX, Float32s, odds_of
from xeno_pipeline.takes.speech.spectrum import Spectrum
from xeno_pipeline.takes.words.phones import PHONES
from xeno_voice.project.fitting import VISEME_OF_SHAPE
from xeno_voice.project.keys import SHAPES, VISEMES

Mask = NDArray[np.bool_]
# All lengths are in frames of 10 ms.
_JAW_EASE = 1.3  # any slower and short vowels do not open
_LIP_EASE = 2.0
_ROUNDING_LEAD, _ROUNDING_PULL = 8, 0.35  # lips round through the consonants before a round vowel
_GLIDE_FROM = 0.55  # of a diphthong's length
_LIPS_MEET = 0.18  # odds of p, b or m. Low, because a closure that is missed shows, and one too many hardly does
_LIKELY = 0.5  # of the highest such odds, for a frame to be where they touch
_SEALED = 5.0  # dB over the quietest moment of a p, b or m; louder than that is its burst
_LIP_TRAVEL = 4  # between shut and fully open
_PAUSE, _PAUSE_TRAVEL = 16, 7  # anything shorter is the hush of a t or k
_SOFTEST = 0.8  # of its opening, for a syllable far quieter than the loudest
_LEAST_APART = 0.16  # what a murmur still leaves between the lips
_OF_SHAPE = [VISEMES.index(VISEME_OF_SHAPE[name]) for name in SHAPES]
_VOWEL_LEAD = 3.0  # on a consonant's odds: a vowel shapes the mouth a little before and after it is heard
_WIDEST = 0.97


def animate(odds: Float32s, spectrum: Spectrum, effort: float) -> tuple[Floats, list[tuple[int, str]]]:
    """The weights, shaped (frame, 5), and the frame at which each viseme begins. `effort` scales the opening."""
    closed, resting = closures(odds, spectrum.level), pauses(odds)
    posed = glide(odds)
    jaw = np.minimum(opening(posed, spectrum.vowel_level, effort), _open_from(closed)) * _settle(resting)
    shapes = shape(posed)
    return shapes * jaw[:, None], visemes(odds, shapes, closed, resting)


@cache
def _tables() -> tuple[Floats, Floats, Floats]:
    """By phone: the opening, the shape weighted by its hold, and the viseme."""
    poses = [POSES[phone] for phone in PHONES]
    return (
        np.array([pose.opening for pose in poses]),
        np.array([[pose.hold * pose.shape.get(name, 0) for name in SHAPES] for pose in poses]),
        np.array([[pose.viseme == name for name in VISEMES] for pose in poses], float),
    )


def _odds_of(odds: Float32s, viseme: str) -> Floats:
    return np.asarray(odds @ _tables()[2][:, VISEMES.index(viseme)])


def glide(odds: Float32s) -> Floats:
    """Hand the end of each diphthong to the vowel that it moves toward."""
    posed = odds.astype(np.float64)
    for phone, pose in POSES.items():
        for start, end in runs(odds[:, INDEX[phone]] > 0.3) if pose.glides else ():
            late = max(start + round(_GLIDE_FROM * (end - start)), end - 20)  # a drawn-out cry glides only at its end
            moved = odds[late:end, INDEX[phone]] * np.linspace(0.2, 0.9, end - late)
            posed[late:end, INDEX[phone]] -= moved
            posed[late:end, INDEX[pose.glides]] += moved
    return posed


def opening(posed: Floats, vowel_level: Floats, effort: float) -> Floats:
    stress = np.interp(gaussian_filter1d(maximum_filter1d(vowel_level, 9), 5), [-25, -3], [_SOFTEST, 1])
    plain = gaussian_filter1d(posed @ _tables()[0], _JAW_EASE, mode="nearest")
    spare = np.maximum(plain - _LEAST_APART, 0)
    return np.asarray(np.minimum(plain - spare + spare * stress * effort, _WIDEST))


def shape(posed: Floats) -> Floats:
    """Each frame's mix of the five shapes, summing to 1."""
    pulls = gaussian_filter1d(posed @ _tables()[1], _LIP_EASE, axis=0, mode="nearest")
    for rounded in (SHAPES.index("ou"), SHAPES.index("oh")):
        ahead = np.pad(pulls[:, rounded], (0, _ROUNDING_LEAD))
        early = [
            ahead[lead : lead + len(pulls)] * (1 - lead / (_ROUNDING_LEAD + 1)) for lead in range(_ROUNDING_LEAD + 1)
        ]
        pulls[:, rounded] = np.maximum(pulls[:, rounded], _ROUNDING_PULL * np.max(early, axis=0))
    mix = pulls / pulls.sum(axis=1, keepdims=True)
    mix = np.maximum(mix - 0.08, 0)  # traces of other shapes only muddy a face
    mix = gaussian_filter1d(mix / mix.sum(axis=1, keepdims=True), 1.2, axis=0, mode="nearest")
    return np.asarray(mix)


def closures(odds: Float32s, level: Floats) -> Mask:
    """The frames in which the lips are together: all of an m, and the quiet part of a p or b, which ends before its
    burst. One that is only suspected is a touch."""
    together = _odds_of(odds, "PP")
    closed = np.asarray(binary_erosion(odds[:, INDEX["M"]] > 0.5, border_value=1))
    for start, end in runs(odds_of(odds, ("P", "B")) > 0.5):
        first = max(0, start - 2)  # after a pause, the lips are together before anything is heard
        hushed = first + np.flatnonzero(level[first:end] <= level[first:end].min() + _SEALED)
        closed[min(start + 2, hushed[0]) : hushed[-1] + 1] = True
    for start, end in runs(together > _LIPS_MEET):
        if closed[start:end].sum() < 2:  # or a frame at 60 Hz may step over it
            likely = start + np.flatnonzero(together[start:end] >= _LIKELY * together[start:end].max())
            quietest = likely[level[likely].argmin()]
            closed[max(0, quietest - 1) : quietest + 1] = True
    return closed


def pauses(odds: Float32s) -> Mask:
    resting = np.zeros(len(odds), bool)
    for start, end in runs(_odds_of(odds, "sil") > 0.5):
        resting[start:end] = end - start >= _PAUSE or start == 0 or end == len(odds)
    return resting


def _open_from(shut: Mask) -> Floats:
    """0 where the lips are together and at both ends of the take, easing to 1 on either side."""
    apart = ~shut
    apart[[0, -1]] = False
    return _ease(distance_transform_cdt(apart) / _LIP_TRAVEL)


def _settle(resting: Mask) -> Floats:
    """1 during speech, easing to 0 inside each pause: a mouth opens before it speaks, and closes after."""
    return np.zeros(len(resting)) if resting.all() else _ease(1 - distance_transform_cdt(resting) / _PAUSE_TRAVEL)


def _ease(way: Floats) -> Floats:
    way = np.clip(way, 0, 1)
    return np.asarray(way * way * (3 - 2 * way))


def visemes(odds: Float32s, shapes: Floats, closed: Mask, resting: Mask) -> list[tuple[int, str]]:
    """The vowels pool their odds against each consonant, and the strongest of `shapes` says which of them it is."""
    chances = gaussian_filter1d(odds @ _tables()[2], 1.0, axis=0, mode="nearest")
    vowel = chances[:, _OF_SHAPE].sum(axis=1) * _VOWEL_LEAD
    chances[:, _OF_SHAPE] = vowel[:, None] * np.eye(len(SHAPES))[shapes.argmax(axis=1)]
    chances[:, VISEMES.index("sil")] = 5.0 * resting
    chances[:, VISEMES.index("PP")] += 6.0 * closed
    labels = chances.argmax(axis=1).tolist()
    sequence: list[tuple[int, str]] = []
    for frame, label in enumerate(labels):
        lasts = labels[frame : frame + 2] == [label] * 2  # a viseme of one frame is a flicker
        if not sequence or (lasts and VISEMES[label] != sequence[-1][1]):
            sequence.append((frame, VISEMES[label]))
    return sequence
