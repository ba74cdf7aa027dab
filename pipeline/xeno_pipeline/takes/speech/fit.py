"""How well a line's words fit the sound, by one measure for every language."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d

from xeno_pipeline.takes.audio.sound import runs
from xeno_pipeline.takes.speech.align import Alignment, align, segments
from xeno_pipeline.takes.speech.odds import INDEX, IS_VOWEL, SILENCE, Float32s
from xeno_pipeline.takes.words.lexicon import Choice
from xeno_pipeline.takes.words.phones import PHONES

# Phones that pass for each other, from one accent or language to the next.
_ALIKE = """P B; T D; K G; F V; S Z; SH ZH CH JH; TH DH; TH F; DH D; M N NG; V W; R ER; L R; D R; W UW; Y IY; IY IH EY;
EH EY IH; EH AE; AA AH AE AY AW; AA AO; AO OW OY; OW UH UW; AH IH EH UH ER"""
_LIKENESS, _FLOOR = 0.15, 0.002  # the share of their odds that they lend each other, and the least odds of any phone
_AD_LIB = 3.5  # what a frame of speech costs in a pause, at most, so that it does not drag the words out of place
# A misfit is how much less likely the script's phones are than the model's own choice, as a share of how much less
# likely any phone at all would be. So it does not grow with how sure the model is, which varies by voice and language.
# The right words mostly give under 0.25, or up to 0.4 through a heavy effect. The wrong ones give more.
WRONG_LINE = 0.4
_STRETCH, _WRONG_STRETCH = 50, 0.66  # frames, about a word or two; and their misfit
_RUN, _WRONG_RUN = 8, 0.85  # phones, and their misfit: words that were not said take almost no time
_DOUBTED = 0.6  # once a line has departed, this share of a limit is enough to doubt a place
_LEAST_CHANCE = 3.0  # the least that a stretch is measured against, so that a murmur by itself is no departure
_UNSCRIPTED = 12  # frames of vowel in what the words call a pause


@dataclass(frozen=True)
class Fit:
    """`doubted` marks the frames in which the actor seems to have said something else."""

    path: Alignment
    misfit: float
    doubted: NDArray[np.bool_]

    @property
    def departs(self) -> bool:
        return bool(self.doubted.any())


@cache
def _likeness() -> Float32s:
    likeness = np.zeros((len(PHONES), len(PHONES)), np.float32)
    for group in _ALIKE.split(";"):
        members = [INDEX[phone] for phone in group.split()]
        likeness[np.ix_(members, members)] = _LIKENESS
    np.fill_diagonal(likeness, 1)
    return likeness


def fit_words(heard: Float32s, line: Sequence[Choice]) -> Fit | None:
    """None if there are too many words for the time."""
    fits = np.log(heard @ _likeness() + _FLOOR)
    fits -= fits.max(axis=1, keepdims=True)
    lenient = fits.copy()
    lenient[:, SILENCE] = np.maximum(fits[:, SILENCE], -_AD_LIB)
    if (path := align(lenient, line)) is None:
        return None
    gaps, chance = -fits[np.arange(len(fits)), path.phones], -fits.mean(axis=1)
    in_word = path.words >= 0
    if not in_word.any():
        return Fit(path, math.inf, ~in_word)
    counts = in_word | (heard[:, SILENCE] < 0.5)
    phones = [(start, end) for start, end in segments(path.segments) if in_word[start]]
    own, usual = (np.array([values[start:end].mean() for start, end in phones]) for values in (gaps, chance))
    by_time, by_phone = gaps[counts].sum() / chance[counts].sum(), own.sum() / (usual.sum() + usual.mean())
    if (misfit := float(by_time + by_phone) / 2) > WRONG_LINE:
        return Fit(path, misfit, np.ones(len(fits), bool))

    wrongness = _running(gaps * in_word, chance * in_word, _STRETCH) / _WRONG_STRETCH
    for (start, end), run in zip(phones, _running(own, usual, _RUN) / _WRONG_RUN, strict=True):
        wrongness[start:end] = np.maximum(wrongness[start:end], run)
    doubted = (wrongness > _DOUBTED) & (wrongness.max() > 1)
    vowel = heard @ IS_VOWEL > 0.5
    for start, end in runs(~in_word):
        doubted[start:end] |= np.count_nonzero(vowel[start:end]) >= _UNSCRIPTED
    return Fit(path, misfit, doubted)


def _running(gaps: Float32s, chance: Float32s, size: int) -> Float32s:
    means = [uniform_filter1d(values, size, mode="constant") for values in (gaps, chance)]
    return np.asarray(means[0] / np.maximum(means[1], _LEAST_CHANCE))
