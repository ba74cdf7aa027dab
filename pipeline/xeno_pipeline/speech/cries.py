"""Grunts, screams and laughs, in which a model of speech hears noise, or a stammer of consonants."""

from functools import cache
from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d, grey_closing, maximum_filter1d, uniform_filter1d

from xeno_pipeline.audio.sound import Floats, power_db, runs
from xeno_pipeline.speech.features import BIN_HERTZ, Spectrum
from xeno_pipeline.speech.model import Float32s, model
from xeno_pipeline.words.phones import VOWELS

Span = tuple[int, int]
# The vowels that a throat holds: a man's first three formants, and how much of an excuse each needs. Harmonics that
# are far apart hide a scream's formants, and a scream is open.
_HELD = {
    "AA": ((780, 1250, 2600), 0.0),
    "AH": ((640, 1250, 2500), 0.3),
    "EH": ((560, 1820, 2500), 0.8),
    "IY": ((290, 2280, 2950), 1.2),
    "OW": ((490, 860, 2500), 0.8),
    "UW": ((320, 800, 2350), 1.2),
}
_TRACTS = (0.95, 1.05, 1.15, 1.27)  # formants against that man's
_HERTZ = np.geomspace(250, 3600, 40)
_BRIDGE = 150  # Hz on either side, to reach from harmonic to harmonic
_BANDWIDTH = 130  # Hz
_EASE = 12  # frames over which a held vowel may change
_BURST, _BURST_PEAK, _BURST_CORE = -20.0, -12.0, 12.0  # dB: a burst's edges, its least peak, and its open part
_SHORTEST_BURST = 4  # frames
_DIP, _SYLLABLE, _LONG = 6.0, 25, 45  # dB, frames, frames: speech seldom goes this long without such a dip
_PULSES, _PULSE, _PULSE_GAP, _SAME_VOWEL = 4, 25, 22, 5.2  # of a laugh: a count, frames, frames, dB
_STEADY = 24.0  # how far the broad shape of the spectrum moves in a tenth of a second; speech moves about twice this


def open_for_cries(odds: Float32s, spectrum: Spectrum) -> Float32s:
    """Give a vowel to each burst of voice that has none, and one steady vowel to each long cry."""
    level, vowels = spectrum.vowel_level, [model().index[vowel] for vowel in VOWELS]
    heard = odds[:, vowels].sum(axis=1)
    voice = (level > _BURST) & (spectrum.band_level(300, 3200) > spectrum.band_level(3200, 8000))
    spans, bursts = [], []
    for start, end in runs(voice):
        peak = level[start:end].max()
        core = start + np.flatnonzero(level[start:end] > peak - _BURST_CORE)
        if end - start >= _SHORTEST_BURST and peak > _BURST_PEAK:
            bursts.append((core[0], core[-1] + 1))
            if heard[core].mean() < 0.25:
                spans.append(bursts[-1])
    smooth = uniform_filter1d(level, 5, mode="nearest")
    unbroken = voice & (grey_closing(smooth, _SYLLABLE) - smooth < _DIP)
    spans += [
        (start, end) for start, end in runs(unbroken) if end - start >= _LONG and _is_steady(spectrum, start, end)
    ]
    if not spans and np.count_nonzero(heard > 0.5) < _SHORTEST_BURST:  # a hiss or a hum is still acted with the mouth
        spans = runs(level > -_BURST_CORE)
    odds = odds.copy()
    for start, end in spans:
        odds[start:end] = _held_vowel(spectrum.power[start:end])
    for pulses in _laughs(bursts, spectrum, odds):
        vowel = _held_vowel(np.concatenate([spectrum.power[start:end] for start, end in pulses])).mean(axis=0)
        odds[pulses[0][0] : pulses[-1][1]] = np.eye(odds.shape[1])[model().index["HH"]]
        for start, end in pulses:
            odds[start:end] = vowel
    return odds


def _laughs(bursts: list[Span], spectrum: Spectrum, odds: Float32s) -> list[list[Span]]:
    """Quick pulses of one vowel, unless the lips clearly close between them, as in "ba-ba-ba"."""
    outlines = [_outline(spectrum.power[start:end].mean(axis=0, dtype=np.float64)) for start, end in bursts]
    alike = [
        0 < following[0] - burst[1] < _PULSE_GAP and burst[1] - burst[0] < _PULSE and np.std(a - b) < _SAME_VOWEL
        for (burst, following), (a, b) in zip(pairwise(bursts), pairwise(outlines), strict=True)
    ]
    lips = odds[:, [model().index[phone] for phone in "PBM"]].sum(axis=1)
    found = [bursts[first : last + 1] for first, last in runs(np.array(alike, bool)) if last - first + 1 >= _PULSES]
    return [pulses for pulses in found if np.median([lips[a[1] : b[0]].max() for a, b in pairwise(pulses)]) < 0.7]


def _is_steady(spectrum: Spectrum, start: int, end: int) -> bool:
    shape = uniform_filter1d(spectrum.features[start:end, 1:6], 7, axis=0, mode="nearest")
    return bool(np.median(np.linalg.norm(shape[10:] - shape[:-10], axis=1)) < _STEADY)


def _held_vowel(power: Float32s) -> Float32s:
    """By the outline of the spectrum against each vowel's formants. The acoustic model knows only passing vowels."""
    smooth = gaussian_filter1d(power.astype(np.float64), _EASE, axis=0)
    misses = np.sqrt(np.square(_outline(smooth)[:, None, None] - _vowel_outlines()).mean(axis=-1)).min(axis=-1)
    misses += [excuse for _, excuse in _HELD.values()]
    chances = np.exp(2 * (misses.min(axis=1, keepdims=True) - misses))
    odds = np.zeros((len(power), len(model().phones)), np.float32)
    odds[:, [model().index[vowel] for vowel in _HELD]] = chances / chances.sum(axis=1, keepdims=True)
    return odds


def _outline(power: Floats) -> Floats:
    """In dB, without its overall level and slope, which belong to the voice and the microphone."""
    step = BIN_HERTZ[1]
    peaks = maximum_filter1d(power, 2 * round(_BRIDGE / step) + 1, axis=-1)
    outline = power_db(peaks[..., np.rint(_HERTZ / step).astype(int)])
    outline = np.maximum(outline, outline.max(axis=-1, keepdims=True) - 40)
    outline -= outline.mean(axis=-1, keepdims=True)
    slope = np.linspace(-1, 1, len(_HERTZ))
    return np.asarray(outline - (outline @ slope / (slope @ slope))[..., None] * slope)


@cache
def _vowel_outlines() -> Floats:
    """Shaped (vowel, tract, frequency)."""
    formants = (
        np.array([(*own, 3500) for own, _ in _HELD.values()])[:, None, :, None] * np.array(_TRACTS)[:, None, None]
    )
    resonances = formants**4 / ((formants**2 - BIN_HERTZ**2) ** 2 + (_BANDWIDTH * BIN_HERTZ) ** 2)
    return _outline(resonances.prod(axis=2))
