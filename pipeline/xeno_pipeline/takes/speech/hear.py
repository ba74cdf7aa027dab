"""The phones of a take: from its words where the sound bears them out, and from the sound alone elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.ndimage import maximum_filter1d

from xeno_pipeline.takes.speech.align import Alignment, segments
from xeno_pipeline.takes.speech.cries import open_for_cries
from xeno_pipeline.takes.speech.fit import fit_words
from xeno_pipeline.takes.speech.mels import FRAME
from xeno_pipeline.takes.speech.odds import INDEX, IS_VOWEL, SILENCE, Float32s
from xeno_pipeline.takes.speech.spectrum import Spectrum
from xeno_pipeline.takes.words.lexicon import Choice, likeliest

_NEARBY, _HUSH, _HUSH_ODDS = 101, (15, 35), 4.0  # frames; dB under the voice; and how much likelier, at most
_AS_WRITTEN = 0.7  # odds added to the dictionary's vowel, against those that are heard


@dataclass(frozen=True)
class Hearing:
    """`odds` is shaped (frame, phone). `words` has a start, an end and the text of each word that was placed."""

    odds: Float32s
    words: list[tuple[float, float, str]] = field(default_factory=list)
    departs: bool = False


def hear(spectrum: Spectrum, heard: Float32s, line: Sequence[Choice]) -> Hearing:
    """`heard` is the lip model's odds."""
    heard = _hushed(heard, spectrum)
    by_ear = open_for_cries(heard, spectrum)
    if not any(word.ways for choice in line for reading in choice for word in reading):
        return Hearing(by_ear)
    words, fit = likeliest(line), fit_words(heard, line)
    if fit is None:
        return Hearing(by_ear, departs=bool(words))
    path, odds = fit.path, _as_spoken(fit.path, heard)
    odds = np.where((fit.doubted | (path.words < 0))[:, None], by_ear, odds)
    placed = [
        (round(start * FRAME, 2), round(end * FRAME, 2), path.said[path.words[start]].text)
        for start, end in segments(path.words)
        if path.words[start] >= 0 and fit.doubted[start:end].mean() < 0.5
    ]
    can_be_judged = bool(words) and all(word.ways for word in words)  # an unread word is not the actor's fault
    return Hearing(odds, placed, fit.departs and can_be_judged)


def _hushed(heard: Float32s, spectrum: Spectrum) -> Float32s:
    """With silence likelier wherever the sound is far under the voice of the second before it."""
    depth = maximum_filter1d(spectrum.level, _NEARBY, origin=_NEARBY // 2, mode="nearest") - spectrum.level
    odds = heard.copy()
    odds[:, SILENCE] *= np.interp(depth, _HUSH, [1, _HUSH_ODDS])
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _as_spoken(path: Alignment, heard: Float32s) -> Float32s:
    """The aligned phones, but with the sound having its say in each vowel, since they vary with accent and stress."""
    odds = np.eye(len(INDEX), dtype=np.float32)[path.phones]
    for start, end in segments(path.segments):
        if IS_VOWEL[path.phones[start]]:
            chances = heard[start:end].mean(axis=0) * IS_VOWEL + _AS_WRITTEN * odds[start]
            odds[start:end] = chances / chances.sum()
    return odds
