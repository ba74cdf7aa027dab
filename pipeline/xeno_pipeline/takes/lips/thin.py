"""Thins a weight for every frame down to the keys that an animator would set."""

from functools import cache

import numpy as np

from xeno_pipeline.takes.audio.sound import Floats, runs
from xeno_pipeline.takes.speech.mels import FRAME
from xeno_voice.project.keys import SHAPES, Curve

MOST_A_SECOND = 25
TOLERANCE = 0.02  # of a fully open mouth: about a millimetre
_SHUT_TOLERANCE = 0.008  # five curves' errors add up, and lips that should meet must meet
_FEW = 100  # frames, up to which plain Python is quicker than NumPy
_SECOND = round(1 / FRAME)


def thin(weights: Floats) -> dict[str, Curve]:
    """`weights` is shaped (frame, 5), and starts and ends shut. The curves still sum to at most 1."""
    tolerance = np.where(weights.sum(axis=1) < 0.02, _SHUT_TOLERANCE, TOLERANCE)
    kept = [_choose(column, tolerance) for column in weights.T]
    frames = np.arange(len(weights))
    total = sum(np.interp(frames, keys, column[keys]) for keys, column in zip(kept, weights.T, strict=True) if keys)
    scale = 1 / max(1.0, float(np.max(total)))
    return {
        name: [(round(frame * FRAME, 2), int(column[frame] * scale * 1000) / 1000) for frame in keys]
        for name, keys, column in zip(SHAPES, kept, weights.T, strict=True)
    }


def _choose(values: Floats, tolerance: Floats) -> list[int]:
    moving = runs(values > _SHUT_TOLERANCE)
    if not moving or values.max() < TOLERANCE:
        return []
    first, last = moving[0][0] - 1, moving[-1][1]
    values[[first, last]] = 0
    heights, allowed = values.tolist(), tolerance.tolist()

    @cache
    def worst(start: int, end: int) -> tuple[float, int]:
        """The largest error of a straight line between two keys, in tolerances, and its frame."""
        if end - start > _FEW:
            line = np.linspace(heights[start], heights[end], end - start, endpoint=False)
            errors = np.abs(values[start:end] - line) / tolerance[start:end]
            return float(errors.max()), start + int(errors.argmax())
        base, slope, most, at = heights[start], (heights[end] - heights[start]) / (end - start), 0.0, start
        for frame in range(start + 1, end):
            if (error := abs(heights[frame] - base - slope * (frame - start)) / allowed[frame]) > most:
                most, at = error, frame
        return most, at

    keys, open_ends = [first], [last]
    while open_ends:  # put a key at the worst error until none shows
        error, frame = worst(keys[-1], open_ends[-1])
        if error <= 1:
            keys.append(open_ends.pop())
        else:
            open_ends.append(frame)

    def drop_one(among: range) -> None:
        """The key that is missed least goes, and its neighbours move to where they cover for it best."""
        del keys[gone := min(among, key=lambda i: worst(keys[i - 1], keys[i + 1])[0])]
        for i in range(max(1, gone - 1), min(gone + 1, len(keys) - 1)):
            places = range(max(keys[i - 1] + 1, keys[i] - 3), min(keys[i + 1], keys[i] + 4))
            keys[i] = min(places, key=lambda at: max(worst(keys[i - 1], at)[0], worst(at, keys[i + 1])[0]))

    at = 0
    while at + MOST_A_SECOND < len(keys):
        if keys[at + MOST_A_SECOND] - keys[at] < _SECOND:
            drop_one(range(at + 1, at + MOST_A_SECOND))
            at = max(0, at - MOST_A_SECOND)
        else:
            at += 1
    while len(keys) > max(3, MOST_A_SECOND * (len(values) - 1) * FRAME):
        drop_one(range(1, len(keys) - 1))
    return keys
