"""The phones of a take: from its words where the sound bears them out, and from the sound alone elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from xeno_pipeline.takes.speech.align import Alignment, segments
from xeno_pipeline.takes.speech.fit import fit_words
from xeno_pipeline.takes.speech.mels import FRAME
from xeno_pipeline.takes.speech.odds import INDEX, IS_VOWEL, ONLY, Float32s
from xeno_pipeline.takes.speech.spectrum import Spectrum
from xeno_pipeline.takes.words.lexicon import Choice, likeliest

_SHORTEST_VOWEL = 4  # frames
_NASALS = [INDEX[phone] for phone in ("M", "N", "NG")]
_AS_WRITTEN = 0.7  # odds added to the dictionary's vowel, against those that are heard


@dataclass(frozen=True)
class Hearing:
    """`odds` is shaped (frame, phone). `words` has a start, an end and the text of each word that was placed."""

    odds: Float32s
    words: list[tuple[float, float, str]] = field(default_factory=list)
    departs: bool = False


def hear(spectrum: Spectrum, heard: Float32s, line: Sequence[Choice]) -> Hearing:
    """`heard` is the lip model's odds."""
    by_ear = _acted(heard, spectrum)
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


def _acted(heard: Float32s, spectrum: Spectrum) -> Float32s:
    """A take in which no vowel is heard is a hum if it is a voiced nasal. Any other opens the mouth."""
    phones = heard.argmax(axis=1)
    if IS_VOWEL[phones].sum() >= _SHORTEST_VOWEL:
        return heard
    is_hum = np.isin(phones[spectrum.is_loud], _NASALS).mean() > 0.5 and spectrum.is_pitched(0, len(spectrum))
    return np.where(spectrum.is_loud[:, None], ONLY[INDEX["M" if is_hum else "AH"]], heard)


def _as_spoken(path: Alignment, heard: Float32s) -> Float32s:
    """The aligned phones, but with the sound having its say in each vowel, since they vary with accent and stress."""
    odds = ONLY[path.phones]
    for start, end in segments(path.segments):
        if IS_VOWEL[path.phones[start]]:
            chances = heard[start:end].mean(axis=0) * IS_VOWEL + _AS_WRITTEN * odds[start]
            odds[start:end] = chances / chances.sum()
    return odds
