"""Where a line starts and ends, among sounds that are too loud for a trim by level to drop.

The lip model knows speech, but not every grunt or sigh. So nothing goes for the model's sake alone: it must also be a
steady background, or a breath that has a pause after it.
"""

import math
from dataclasses import replace

import numpy as np
from scipy.ndimage import uniform_filter1d

from xeno_pipeline.takes.audio.sound import Floats, Sound, runs
from xeno_pipeline.takes.audio.trim import Trim, cut, find_voice
from xeno_pipeline.takes.speech.mels import FRAME
from xeno_pipeline.takes.speech.model import Heard, Model
from xeno_pipeline.takes.speech.odds import SILENCE, Float32s
from xeno_pipeline.takes.speech.spectrum import Spectrum

# Lengths are in frames of 10 ms, and levels in dB under the loudest.
_SPEECH = 0.5  # the model's odds
_ALWAYS_VOICE, _AUDIBLE = -10.0, -45.0
_SHORTEST_LEAD, _SHORTEST_TAIL = 50, 80  # of background; anything shorter may be part of the line
_STEADY, _OVER_BACKGROUND = 3.0, 5.0  # dB
_HIDDEN_START, _HIDDEN_END = 4, 12  # of a soft sound that the background may cover
_PAUSE = 18
_LATE = 50


def trim_to_voice(
    sound: Sound, model: Model, *, lead: float, tail: float, noises_wanted: bool
) -> tuple[Trim, Heard, bool]:
    """The samples to keep, how the model hears them, and whether the line still starts late in them.

    With `noises_wanted`, a breath before the line is taken to be acted.
    """
    trim = rough = find_voice(sound, lead=lead, tail=tail)
    heard = model.listen(cut(sound, rough))
    start, end, is_late = _edges(heard.spectrum, heard.odds, noises_wanted)
    if start is not None:
        trim = replace(trim, start=rough.start + round(max(0, start - math.ceil(lead / FRAME)) * FRAME * sound.rate))
    if end is not None:
        trim = replace(trim, end=min(rough.end, rough.start + round((end * FRAME + tail) * sound.rate)))
    if trim != rough:
        spectrum = Spectrum(cut(sound, trim))
        odds = heard.odds[round((trim.start - rough.start) / sound.rate / FRAME) :][: len(spectrum)]
        heard = Heard(spectrum, np.pad(odds, ((0, len(spectrum) - len(odds)), (0, 0)), mode="edge"))
    return trim, heard, is_late


def _edges(spectrum: Spectrum, odds: Float32s, noises_wanted: bool) -> tuple[int | None, int | None, bool]:
    """The first frame and the last, or None where all the sound on that side belongs to the line."""
    level = uniform_filter1d(spectrum.level, 5, mode="nearest")
    speech = runs(odds[:, SILENCE] < 1 - _SPEECH)
    voice = speech + runs(spectrum.level > _ALWAYS_VOICE)
    first, last = min(start for start, _ in voice), max(end for _, end in voice)
    lead, tail = _background(level[:first], _SHORTEST_LEAD), _background(level[last:][::-1], _SHORTEST_TAIL)

    sounds = [*runs(level[:first] > max(_AUDIBLE, lead + _OVER_BACKGROUND)), (first, last)]
    breaths = 0
    for at, (start, end) in enumerate(sounds[:-1] if speech and not noises_wanted else []):
        if spectrum.is_pitched(start, end):
            break
        breaths = at + 1 if sounds[at + 1][0] - end >= _PAUSE else breaths
    begin = sounds[breaths][0]
    ending = last + max((end for _, end in runs(level[last:] > max(_AUDIBLE, tail + _OVER_BACKGROUND))), default=0)
    onset = next((start for start, end in speech if odds[start:end].max(axis=1).mean() > _SPEECH), 0)
    is_late = not noises_wanted and onset - begin > _LATE and not spectrum.is_pitched(begin, onset)
    return (
        begin - _HIDDEN_START if breaths or lead > _AUDIBLE else None,
        ending + _HIDDEN_END if tail > _AUDIBLE else None,
        is_late,
    )


def _background(level: Floats, shortest: int) -> float:
    """The level of what goes on from the edge of a take up to the voice, if it is steady: an echo dies away."""
    if len(level) < shortest:
        return -np.inf
    outer, inner = np.array_split(level[: len(level) * 3 // 4], 2)
    is_steady = abs(np.median(outer) - np.median(inner)) < _STEADY
    return float(np.median(level)) if is_steady else -np.inf
