"""Which syllables are stressed, for the brows and the head, and when to blink."""

import random
from bisect import bisect_left
from dataclasses import replace
from operator import itemgetter
from statistics import median

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xeno_pipeline.takes.audio.sound import Floats, Sound, power_db
from xeno_voice.project.keys import Curve, Keys
from xeno_voice.project.track import VOWELS, Track

RATE, _WINDOW = 8000, 480  # Hz, and samples over which pitch is measured
_LOWEST, _HIGHEST = 65, 800  # Hz
_APERIODIC = 0.3
_SEMITONES, _DECIBELS, _DOUBLINGS = 3.0, 5.0, 1.5  # of pitch, level and length, that each count as one unit of stress
_STRESSED = 0.6
_STRESSES_APART, _BLINKS_APART = 0.55, 1.2  # seconds
_SHORTEST_PAUSE, _BLINK_END = 0.07, 0.05
_IN_A_PAUSE, _AT_THE_END = 0.85, 0.5  # the chance of a blink


def with_gestures(keys: Keys, sound: Sound) -> Keys:
    return replace(keys, stresses=stresses(keys.track, sound), blinks=blinks(keys.track))


def stresses(track: Track, sound: Sound) -> Curve:
    """The vowels that stand out from the take's others, by pitch, level and length. There is always the foremost."""
    spans = [(cue.time, track.end_of(at)) for at, cue in enumerate(track.cues) if cue.viseme in (*VOWELS, "RR")]
    if not spans:
        return []
    samples = np.pad(sound.at_rate(RATE).samples, _WINDOW)
    times = np.array([np.linspace(start, min(end, start + 0.3), 5)[1:4] for start, end in spans])
    starts = np.minimum(np.round(times * RATE).astype(int) + _WINDOW // 2, len(samples) - _WINDOW)
    windows = samples[starts[..., None] + np.arange(_WINDOW)]
    levels = power_db((windows**2).mean(axis=-1))
    tones = np.array([_middle(own) for own in 12 * np.log2(pitch(windows))])
    level, length = levels.max(axis=1), np.log2([max(end - start, 0.01) for start, end in spans])
    scores = np.clip(np.nan_to_num(tones - _middle(tones), nan=-_SEMITONES) / _SEMITONES, -1.5, 1.5)
    scores += (level - np.median(level)) / _DECIBELS + np.clip((length - np.median(length)) / _DOUBLINGS, -1, 0.7)
    found: Curve = []
    for at in np.argsort(-scores, kind="stable"):
        time = round(float(times[at, levels[at].argmax()]), 2)
        place = bisect_left(found, time, key=itemgetter(0))
        is_apart = all(abs(time - other) >= _STRESSES_APART for other, _ in found[max(0, place - 1) : place + 1])
        if not found or (scores[at] > _STRESSED and is_apart):
            found.insert(place, (time, round(float(np.interp(scores[at], [0, 2.5], [0.45, 1])), 2)))
    return found


def _middle(values: Floats) -> float:
    known = values[~np.isnan(values)].tolist()
    return float(median(known)) if known else float("nan")


def pitch(windows: Floats) -> Floats:
    """In Hz, by de Cheveigné and Kawahara's YIN, of each row of samples at 8 kHz. NaN for one that has none."""
    periods = np.arange(1, RATE // _LOWEST + 1)
    shifted = sliding_window_view(windows.astype(np.float64), windows.shape[-1] - len(periods), axis=-1)
    energy = np.vecdot(shifted, shifted)
    gaps = energy[..., :1] + energy[..., 1:] - 2 * np.vecdot(shifted[..., :1, :], shifted[..., 1:, :])
    gaps = np.maximum(gaps, 1e-20)
    gaps *= periods / np.cumsum(gaps, axis=-1)
    gaps[..., periods < RATE // _HIGHEST] = np.inf
    least = gaps.min(axis=-1, keepdims=True)
    is_dip = gaps <= np.concatenate([gaps[..., 1:], gaps[..., -1:]], axis=-1)
    first = np.argmax(is_dip & (gaps < least + 0.1), axis=-1)  # a multiple of the period fits as well as the period
    return np.where(least[..., 0] > _APERIODIC, np.nan, RATE / periods[first])


def blinks(track: Track) -> list[float]:
    """Early in pauses. The track is the seed, so a take always blinks alike and two takes do not."""
    dice, found = random.Random(repr([cue[:2] for cue in track.cues])), list[float]()
    for at, cue in enumerate(track.cues):
        room, is_last = track.end_of(at) - cue.time, at + 1 == len(track.cues)
        if at and cue.viseme == "sil" and room >= _SHORTEST_PAUSE:
            time = round(cue.time + min(room - _BLINK_END, 0.06 + 0.1 * dice.random()), 2)
            is_due = not found or time - found[-1] >= _BLINKS_APART
            if is_due and dice.random() < (_AT_THE_END if is_last else _IN_A_PAUSE):
                found.append(time)
    return found
