"""From the odds of each phone to the viseme in each frame. The track fades them into each other."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import binary_erosion, gaussian_filter1d

from xeno_pipeline.takes.audio.sound import Floats, runs
from xeno_pipeline.takes.lips.poses import POSES
from xeno_pipeline.takes.speech.odds import INDEX, IS_VOWEL, SILENCE, Float32s, odds_of
from xeno_pipeline.takes.words.phones import PHONES
from xeno_voice.project.track import VISEMES, VOWELS

Mask = NDArray[np.bool_]
Names = NDArray[np.str_]
# All lengths are in frames of 10 ms.
_GLIDE_FROM, _LONGEST_GLIDE = 0.55, 20  # of a diphthong's length; and in a drawn-out cry, from its end
_EASE = 1.6
_LIPS_MEET = 0.18  # odds of p, b or m. Low, because a closure that is missed shows, and one too many hardly does
_SEALED = 5.0  # dB over the quietest moment of a p or b; louder than that is its burst
_PAUSE = 16  # anything shorter is the hush of a t or k

_ONLY = dict(zip(VISEMES, np.eye(len(VISEMES)), strict=True))
_VISEME_OF_PHONE = np.array([(1 - p.ah) * _ONLY[p.viseme] + p.ah * _ONLY["aa"] for p in map(POSES.__getitem__, PHONES)])
_VOWELS = [VISEMES.index(name) for name in VOWELS]
# How much each phone's odds count. "Uh" takes the shape of its neighbours, and rounding is hard to hear in a room.
_OWN_SAY = {"AH": 1.0, "OW": 4.5, "UH": 4.5, "UW": 4.5}
_SAY = np.array([_OWN_SAY.get(phone, 3.0 if IS_VOWEL[INDEX[phone]] else 1.0) for phone in PHONES])


def with_glides(odds: Float32s) -> Float32s:
    """Hand the end of each diphthong to the vowel that it moves toward."""
    posed = odds.copy()
    for phone, pose in POSES.items():
        for start, end in runs(odds[:, INDEX[phone]] > 0.3) if pose.glides else ():
            late = max(start + round(_GLIDE_FROM * (end - start)), end - _LONGEST_GLIDE)
            moved = odds[late:end, INDEX[phone]] * np.linspace(0.2, 0.9, end - late)
            posed[late:end, INDEX[phone]] -= moved
            posed[late:end, INDEX[pose.glides]] += moved
    return posed


def visemes(odds: Float32s, level: Floats) -> Names:
    """`level` is in dB. The last frame is always at rest."""
    names, closed = _likeliest(odds), _closures(odds, level)
    names[_pauses(odds)] = "sil"
    names[closed] = "PP"
    _steady(names)
    _part_at_bursts(names, closed)
    names[-1] = "sil"
    return names


def _likeliest(odds: Float32s) -> Names:
    """The vowels pool their odds against each consonant, since the model may be sure only that it hears a vowel."""
    chances = gaussian_filter1d((odds * _SAY) @ _VISEME_OF_PHONE, _EASE, axis=0, mode="nearest")
    vowels = chances[:, _VOWELS]
    chances[:, _VOWELS] = vowels.sum(axis=1, keepdims=True) * np.eye(len(VOWELS))[vowels.argmax(axis=1)]
    chances[:, VISEMES.index("sil")] = 0
    return np.asarray(np.take(VISEMES, chances.argmax(axis=1)))


def _closures(odds: Float32s, level: Floats) -> Mask:
    """The frames in which the lips are together: the middle of an m, and the quiet part of a p or b, which ends before
    its burst. One that is only suspected is a touch."""
    together = odds_of(odds, ("P", "B", "M"))
    closed = np.asarray(binary_erosion(odds[:, INDEX["M"]] > 0.5, border_value=1))
    for start, end in runs(odds_of(odds, ("P", "B")) > 0.5):
        first = max(0, start - 2)  # after a pause, the lips are together before anything is heard
        hushed = first + np.flatnonzero(level[first:end] <= level[first:end].min() + _SEALED)
        closed[hushed[0] : hushed[-1] + 1] = True
    for start, end in runs(together > _LIPS_MEET):
        if closed[start:end].sum() < 2:  # or a frame at 60 Hz may step over it
            likeliest = start + np.flatnonzero(together[start:end] == together[start:end].max())
            quietest = likeliest[level[likeliest].argmin()]
            closed[max(0, quietest - 1) : max(2, quietest + 1)] = True
    return closed


def _pauses(odds: Float32s) -> Mask:
    resting = np.zeros(len(odds), bool)
    for start, end in runs(odds[:, SILENCE] > 0.5):
        resting[start:end] = end - start >= _PAUSE or start == 0 or end == len(odds)
    return resting


def _steady(names: Names) -> None:
    """A viseme of one frame is a flicker, so the one before it goes on."""
    for frame in np.flatnonzero((names[1:-1] != names[:-2]) & (names[1:-1] != names[2:])):
        names[frame + 1] = names[frame]


def _part_at_bursts(names: Names, closed: Mask) -> None:
    """The lips are together for only a part of a p or b. The rest of it belongs to its neighbours."""
    for start, end in runs(names == "PP"):
        if len(shut := start + np.flatnonzero(closed[start:end])) >= 2:
            names[start : shut[0]] = names[max(0, start - 1)]
            names[shut[-1] + 1 : end] = names[min(end, len(names) - 1)]
