"""Which syllables are stressed, for the brows and the head, and when to blink."""

import random
from dataclasses import replace

import numpy as np

from xeno_pipeline.takes.audio.sound import Floats, Sound, power_db
from xeno_voice.project.keys import Curve, Keys
from xeno_voice.project.track import VOWELS, Track

_RATE, _WINDOW = 8000, 480  # Hz, and samples over which pitch is measured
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
    samples = np.pad(sound.at_rate(_RATE).samples, _WINDOW)
    times = np.array([np.linspace(start, min(end, start + 0.3), 5)[1:4] for start, end in spans])
    starts = np.minimum(np.round(times * _RATE).astype(int) + _WINDOW // 2, len(samples) - _WINDOW)
    windows = samples[starts[..., None] + np.arange(_WINDOW)]
    levels = power_db((windows**2).mean(axis=-1))
    tones = np.array([_middle(12 * np.log2([pitch(window) for window in own])) for own in windows])
    level, length = levels.max(axis=1), np.log2([max(end - start, 0.01) for start, end in spans])
    scores = np.clip(np.nan_to_num(tones - _middle(tones), nan=-_SEMITONES) / _SEMITONES, -1.5, 1.5)
    scores += (level - np.median(level)) / _DECIBELS + np.clip((length - np.median(length)) / _DOUBLINGS, -1, 0.7)
    found: Curve = []
    for at in np.argsort(-scores, kind="stable"):
        time = round(float(times[at, levels[at].argmax()]), 2)
        if not found or (scores[at] > _STRESSED and all(abs(time - other) >= _STRESSES_APART for other, _ in found)):
            found.append((time, round(float(np.interp(scores[at], [0, 2.5], [0.45, 1])), 2)))
    return sorted(found)


def _middle(values: Floats) -> float:
    known = values[~np.isnan(values)]
    return float(np.median(known)) if len(known) else float("nan")


def pitch(window: Floats) -> float:
    """In Hz, by de Cheveigné and Kawahara's YIN, of samples at 8 kHz. NaN if they have none."""
    longest = _RATE // _LOWEST
    shifted = np.lib.stride_tricks.sliding_window_view(window, len(window) - longest)
    gaps = ((shifted[1:] - shifted[0]) ** 2).sum(axis=1) + 1e-20
    gaps *= np.arange(1, longest + 1) / np.cumsum(gaps)
    gaps[: _RATE // _HIGHEST - 1] = np.inf
    if gaps.min() > _APERIODIC:
        return float("nan")
    at = int(np.argmax(gaps < gaps.min() + 0.1))  # a multiple of the period fits as well as the period does
    while at + 1 < longest and gaps[at + 1] < gaps[at]:
        at += 1
    return _RATE / (at + 1)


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
