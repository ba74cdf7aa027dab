"""A take as the acoustic model hears it: mel cepstra every 10 ms, made as its feat.params describes."""

from functools import cache, cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft
from scipy.ndimage import uniform_filter1d

from xeno_pipeline.audio.sound import Floats, Sound, power_db
from xeno_pipeline.speech.model import WIDTH, Float32s, model
from xeno_pipeline.words.phones import VOWELS

RATE, HOP = 16_000, 160
FRAME = HOP / RATE
_WINDOW, _FFT, _BANDS, _LOWEST, _HIGHEST, _LIFTER, _EMPHASIS = 410, 512, 25, 130, 6800, 22, 0.97
BIN_HERTZ = np.fft.rfftfreq(_FFT, 1 / RATE)
_UNEMPHASISED = 1 / np.abs(1 - _EMPHASIS * np.exp(-2j * np.pi * BIN_HERTZ / RATE)) ** 2
_COSINES = fft.dct(np.eye(_BANDS), norm="ortho")[:, :WIDTH] * (
    1 + _LIFTER / 2 * np.sin(np.pi * np.arange(WIDTH) / _LIFTER)
)
_RANGE = 75.0  # dB under the loudest at which digital silence is filled in, since the model never heard any
_NOISE_SHARE, _LEAST_GAIN = 2.5, 0.1  # of spectral subtraction
_SPEECH_RANGE = 30.0  # dB under the loudest frame
_PAUSES = 4.0  # how far the pauses of ordinary recordings pull down the mean of the first cepstrum
# The model expects each recording's mean spectrum to be taken away. In a bark that mean is the vowel itself, so it is
# mixed with that of a usual voice, which counts as this many frames.
_USUAL = np.array([0, 3, -2, 6, -4, -2, -7, -2, -2, -2, -2, -1, 0])
_USUAL_FRAMES = 40
_WARPS = (0.93, 1.0, 1.1, 1.21, 1.34)  # from a large man's formants to a child's
_WARP_FRAMES = 24
_WARP_DOUBT = 12.0  # log likelihood by which the farthest warp must win, so that one odd vowel does not pick it


class Spectrum:
    """Frame `i` is centred `i` hundredths of a second into the take. `level` is in dB under the loudest frame."""

    def __init__(self, sound: Sound) -> None:
        samples = sound.at_rate(RATE).samples
        emphasised = np.pad(samples - _EMPHASIS * np.concatenate(([0], samples[:-1])), _WINDOW // 2)
        frames = sliding_window_view(emphasised.astype(np.float32), _WINDOW)[::HOP]
        self.power = np.abs(fft.rfft(frames * np.hamming(_WINDOW).astype(np.float32), _FFT)) ** 2
        self.level = self.band_level(150, RATE)
        self.level -= self.level.max()

    def __len__(self) -> int:
        return len(self.power)

    def band_level(self, low: float, high: float) -> Floats:
        """The level between two frequencies in each frame, in dB."""
        weights = _UNEMPHASISED * (low <= BIN_HERTZ) * (high > BIN_HERTZ)
        return power_db((self.power @ weights.astype(np.float32)).astype(np.float64))

    @cached_property
    def vowel_level(self) -> Floats:
        """Where the first two formants are, in dB under the loudest frame."""
        level = uniform_filter1d(self.band_level(300, 3200), 3, mode="nearest")
        return np.asarray(level - level.max())

    @cached_property
    def features(self) -> Float32s:
        """Shaped (frame, 39), with the frequency axis warped to suit the size of the speaker's vocal tract."""
        loud = np.flatnonzero(self.vowel_level > -15)
        sample = loud[np.linspace(0, len(loud) - 1, min(_WARP_FRAMES * (1 + len(self) // 2000), len(loud))).astype(int)]
        warped = [self._features(warp) for warp in _WARPS]
        vowels = [model().index[vowel] for vowel in VOWELS]
        fits = model().best_fit(np.concatenate([features[sample] for features in warped]), vowels)
        doubt = _WARP_DOUBT * np.abs(np.log(_WARPS) / np.log(_WARPS[-1]))
        return warped[int((fits.reshape(len(_WARPS), -1).sum(axis=1) - doubt).argmax())]

    def _features(self, warp: float) -> Float32s:
        bands = self.power @ _filters(warp)
        if len(bands) > 100:  # in less than a second there may be no quiet moment to learn the noise from
            smooth = uniform_filter1d(bands, 5, axis=0, mode="nearest") + 1e-20
            noise = np.partition(smooth[3:-3], len(bands) // 33, axis=0)[len(bands) // 33]
            noise = np.minimum(noise, 0.1 * smooth.mean(axis=0))  # a held note is not noise
            gain = np.maximum(1 - _NOISE_SHARE * noise / smooth, _LEAST_GAIN)
            bands = bands * uniform_filter1d(gain, 5, axis=1, mode="nearest")
        cepstra = np.log(bands + bands.max() * 10 ** (-_RANGE / 10)) @ _COSINES
        speech = cepstra[self.level > -_SPEECH_RANGE]
        own = speech.mean(axis=0)
        evidence = min(len(speech), 20 * int(np.diff(self.vowel_level > -10).sum()))  # a held vowel counts once
        mean = own + (_USUAL - own) * _USUAL_FRAMES / (_USUAL_FRAMES + evidence)
        mean[0] = own[0] - _PAUSES
        padded = np.pad(cepstra - mean, ((3, 3), (0, 0)), mode="edge")
        slopes = padded[4:] - padded[:-4]
        return np.hstack((padded[3:-3], slopes[1:-1], slopes[2:] - slopes[:-2])).astype(np.float32)


@cache
def _filters(warp: float) -> Float32s:
    """Triangles of equal area, evenly spaced in mels. The top edge is warped less, so that it stays under 8 kHz."""
    mels = np.linspace(np.log1p(_LOWEST / 700), np.log1p(_HIGHEST / 700), _BANDS + 2)
    edges = np.interp(700 * np.expm1(mels), [0, 4500, _HIGHEST], [0, 4500 * warp, min(7800, _HIGHEST * warp)])
    triangles = [np.interp(BIN_HERTZ, edges[i : i + 3], [0, 2 / (edges[i + 2] - edges[i]), 0]) for i in range(_BANDS)]
    return np.array(triangles, np.float32).T
