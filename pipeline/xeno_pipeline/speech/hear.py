"""The phones of a take: from its words where the sound bears them out, and from the sound alone elsewhere."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from xeno_pipeline.audio.sound import runs
from xeno_pipeline.speech.align import Alignment, align
from xeno_pipeline.speech.cries import open_for_cries
from xeno_pipeline.speech.features import FRAME, Spectrum
from xeno_pipeline.speech.listen import listen
from xeno_pipeline.speech.model import INSIDE, STATES, Float32s, model
from xeno_pipeline.words.lexicon import Word

Mask = NDArray[np.bool_]
# A frame is quiet if it is near the noise, or far under the voice within a second of it: a line may trail off softly.
_OVER_NOISE, _UNDER_VOICE, _NEARBY = 5.0, 33.0, 100
_QUIET_BONUS = 6.0  # log likelihood for a pause in such a frame; without it, words stretch into the silence
_AUDIBLE, _VOICED = -35.0, -18.0  # dB
_UNSCRIPTED = 6  # frames of voice in what the words call a pause
# Misfit is how much likelier the best senone is than the script's, in log likelihood a frame. The right words give 2 to
# 3 in read English, and about 5 when shouted or in another language; the wrong words give 9 and more.
_EVERY = 4  # frames between samples of it
_STRETCH = 40  # frames: a word or two
WRONG_LINE = {True: 7.2, False: 8.5}  # by whether it is English
_WRONG_STRETCH = {True: (5.5, 9.5), False: (7.5, 13.5)}  # over the line's median, and at most
_DOUBTED = 0.75  # once a line has departed, this share of the limit is enough to doubt a stretch
_SQUEEZED = 7  # phones in a row at the shortest possible length: words that were not said
_VARIES = {"AH": ("IH", "EH"), "AE": ("AA", "EH"), "AO": ("AA", "OW"), "UH": ("IH", "UW")}
_AS_WRITTEN = 2.0  # how much likelier the dictionary's own vowel is
_VOWELS_AT_ONCE = 100


@dataclass(frozen=True)
class Hearing:
    """`odds` is shaped (frame, phone). `words` has a start, an end and the text of each word that was placed."""

    odds: Float32s
    words: list[tuple[float, float, str]] = field(default_factory=list)
    departs: bool = False


def _quiet(spectrum: Spectrum) -> Float32s:
    floor = min(-22.0, uniform_filter1d(spectrum.level, 8, mode="nearest").min())
    depth = np.maximum(maximum_filter1d(spectrum.level, _NEARBY) - _UNDER_VOICE, floor + _OVER_NOISE) - spectrum.level
    return np.asarray(_QUIET_BONUS * np.clip(depth / 6, 0, 1), np.float32)


def fit_words(spectrum: Spectrum, words: Sequence[Word], *, english: bool) -> tuple[float, bool]:
    """The mean misfit of the words to the sound, and whether the sound departs from them anywhere."""
    quiet = _quiet(spectrum)
    path = align(spectrum.features, [word.ways for word in words if word.ways], quiet)
    if path is None:
        return math.inf, True
    misfit, doubted = _doubts(path, spectrum, quiet, english)
    return misfit, bool(doubted.any())


def hear(spectrum: Spectrum, words: Sequence[Word], *, english: bool) -> Hearing:
    quiet = _quiet(spectrum)

    def by_ear(spans: list[tuple[int, int]]) -> Float32s:
        odds = np.zeros((len(spectrum), len(model().phones)), np.float32)
        for start, end in spans:
            odds[start:end] = listen(spectrum.features[start:end], quiet[start:end], english=english)
        return open_for_cries(odds, spectrum)

    known = [word for word in words if word.ways]
    path = align(spectrum.features, [word.ways for word in known], quiet) if known else None
    if path is None:
        return Hearing(by_ear([(0, len(spectrum))]), departs=bool(known))
    _, doubted = _doubts(path, spectrum, quiet, english)
    departs = bool(doubted.any()) and len(known) == len(words)  # a word that cannot be read is not the actor's fault
    for start, end in runs((path.words < 0) & (quiet == 0) & (spectrum.vowel_level > _VOICED)):
        doubted[start:end] |= end - start >= _UNSCRIPTED
    odds = _as_spoken(path, spectrum)
    if doubted.any():
        odds[doubted] = by_ear(runs(maximum_filter1d(doubted, 2 * _STRETCH)))[doubted]
    placed = [
        (round(start * FRAME, 2), round(end * FRAME, 2), known[path.words[start]].text)
        for start, end in _segments(path.words)
        if path.words[start] >= 0 and doubted[start:end].mean() < 0.5
    ]
    return Hearing(odds, placed, departs)


def _as_spoken(path: Alignment, spectrum: Spectrum) -> Float32s:
    """The aligned phones, but with the sound deciding those vowels that vary with accent and stress."""
    index, silence = model().index, model().index["SIL"]
    odds = np.eye(len(index), dtype=np.float32)[path.phones]
    phones, rivals, senones = np.pad(path.phones, 1, constant_values=silence), [], []
    for start, end in _segments(path.segments):
        written = model().phones[phones[start + 1]]
        if written in _VARIES and phones[end + 1] != index["R"]:  # before r, accents agree
            own = [index[vowel] for vowel in (written, *_VARIES[written])]
            rivals.append((start, end, own))
            senones.append(model().triphones[INSIDE, own, phones[start], phones[end + 1], 1])
    for first in range(0, len(rivals), _VOWELS_AT_ONCE):
        batch = slice(first, first + _VOWELS_AT_ONCE)
        middles = [np.linspace(start, end - 1, 5)[1:4].round().astype(int) for start, end, _ in rivals[batch]]
        fits = model().log_likelihoods(
            spectrum.features[np.concatenate(middles)], np.concatenate(senones[batch]).astype(np.intp)
        )
        for number, (start, end, own) in enumerate(rivals[batch]):
            fit = fits[3 * number : 3 * number + 3, 3 * number : 3 * number + 3].mean(axis=0)
            chances = np.exp(fit - fit.max()) * [_AS_WRITTEN, 1, 1]
            odds[start:end, own] = chances / chances.sum()
    return odds


def _doubts(path: Alignment, spectrum: Spectrum, quiet: Float32s, english: bool) -> tuple[float, Mask]:
    """The mean misfit, and the frames in which the actor seems to have said something else."""
    audible = (quiet == 0) & (spectrum.level > _AUDIBLE)
    heard = np.flatnonzero(audible[::_EVERY])
    doubted = np.zeros(len(spectrum), bool)
    if not len(heard):
        return math.inf, doubted
    misfit = np.zeros(len(audible[::_EVERY]))
    sampled = spectrum.features[::_EVERY][heard]
    misfit[heard] = model().best_fit(sampled, range(len(model().phones))) - path.fit[::_EVERY][heard]
    if (mean := float(misfit[heard].mean())) > WRONG_LINE[english]:
        return mean, ~doubted
    stretches = uniform_filter1d(misfit, _STRETCH // _EVERY, mode="constant")
    margin, most = _WRONG_STRETCH[english]
    limit = min(most, float(np.median(misfit[heard])) + margin)
    if stretches.max() > limit:
        doubted = np.repeat(stretches > _DOUBTED * limit, _EVERY)[: len(doubted)]
    phones = _segments(path.segments)
    for first, last in runs(np.array([end - start <= STATES for start, end in phones])):
        if last - first >= _SQUEEZED:
            doubted[phones[first][0] : phones[last - 1][1]] = True
    return mean, np.asarray(maximum_filter1d(doubted, _STRETCH))


def _segments(labels: NDArray[np.intp]) -> list[tuple[int, int]]:
    edges = [0, *(np.flatnonzero(np.diff(labels)) + 1).tolist(), len(labels)]
    return list(pairwise(edges))
