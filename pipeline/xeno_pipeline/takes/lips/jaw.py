"""How far the jaw is open in each frame. The track keeps it within what each viseme allows."""

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from xeno_pipeline.takes.audio.sound import Floats
from xeno_pipeline.takes.lips.poses import POSES
from xeno_pipeline.takes.lips.visemes import Mask
from xeno_pipeline.takes.speech.odds import Float32s
from xeno_pipeline.takes.speech.spectrum import Spectrum
from xeno_pipeline.takes.words.phones import PHONES

_EASE = 1.3  # frames; any slower and short vowels do not open
_SOFTEST = 0.8  # of its opening, for a syllable far quieter than the loudest
_LEAST_APART = 0.16  # what a murmur still leaves between the lips
_OPENINGS = np.array([POSES[phone].opening for phone in PHONES])


def jaw(odds: Float32s, resting: Mask, spectrum: Spectrum, loudness: float) -> Floats:
    """`loudness` is the recording's before it was levelled."""
    plain = gaussian_filter1d(odds @ _OPENINGS * ~resting, _EASE, mode="nearest")
    stress = np.interp(gaussian_filter1d(maximum_filter1d(spectrum.vowel_level, 9), 5), [-25, -3], [_SOFTEST, 1])
    spare = np.maximum(plain - _LEAST_APART, 0)
    return np.asarray(np.minimum(plain - spare + spare * stress * _effort(spectrum, loudness), 1))


def _effort(spectrum: Spectrum, loudness: float) -> float:
    """How wide this delivery opens the mouth, where ordinary speech is about 1.

    A raised voice has more of its power in the upper harmonics, at any level. The recording's own level counts for
    less, since it also depends on the microphone's gain.
    """
    brightness = np.median((spectrum.band_level(600, 4000) - spectrum.band_level(50, 600))[spectrum.is_loud])
    return float(
        np.interp(brightness, [-20, -6, 10], [0.7, 0.92, 1.1]) * np.interp(loudness, [-42, -24, -10], [0.8, 0.98, 1.08])
    )
