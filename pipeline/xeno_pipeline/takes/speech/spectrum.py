"""A take's spectrum every 10 ms."""

from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft
from scipy.ndimage import uniform_filter1d

from xeno_pipeline.takes.audio.sound import Floats, Sound, power_db
from xeno_pipeline.takes.speech.echo import without_echo
from xeno_pipeline.takes.speech.mels import BIN_HERTZ, HOP, RATE, WINDOW

_HANN = np.hanning(WINDOW + 1)[:-1].astype(np.float32)
_CHUNK = 2000  # frames transformed at once
_PERIODS, _PITCHED = slice(RATE // 700, RATE // 80), 0.3  # in samples; and a correlation


class Spectrum:
    """Frame `i` is centred `i` hundredths of a second into the take. `level` is in dB under the loudest frame."""

    def __init__(self, sound: Sound) -> None:
        self.duration, samples = sound.duration, sound.at_rate(RATE).samples.astype(np.float32, copy=False)
        frames = sliding_window_view(np.pad(without_echo(samples), WINDOW // 2), WINDOW)[::HOP]
        self.power = np.empty((len(frames), len(BIN_HERTZ)), np.float32)
        for start in range(0, len(frames), _CHUNK):
            bins = fft.rfft(frames[start : start + _CHUNK] * _HANN)
            self.power[start : start + _CHUNK] = bins.real**2 + bins.imag**2
        self.level = self.band_level(150, RATE)
        self.level -= self.level.max()

    def __len__(self) -> int:
        return len(self.power)

    def band_level(self, low: float, high: float) -> Floats:
        """The level between two frequencies in each frame, in dB."""
        within = (low <= BIN_HERTZ) & (high > BIN_HERTZ)
        return power_db((self.power @ within.astype(np.float32)).astype(np.float64))

    @cached_property
    def vowel_level(self) -> Floats:
        """Where the first two formants are, in dB under the loudest frame."""
        level = uniform_filter1d(self.band_level(300, 3200), 3, mode="nearest")
        return np.asarray(level - level.max())

    @property
    def centre(self) -> float:
        """The frequency, in Hz, that has as many octaves of the take's power above it as below."""
        return float(np.exp(np.average(np.log(BIN_HERTZ[2:]), weights=self.power[:, 2:].sum(axis=0) + 1e-20)))

    def is_pitched(self, start: int, end: int) -> bool:
        """Whether the louder part of a stretch repeats itself as a voice does, and a breath does not."""
        level = self.level[start:end]
        size = np.sqrt(self.power[start:end][level > level.max() - 10]) * (BIN_HERTZ > 100) * (BIN_HERTZ < 2500)
        ripple = size - uniform_filter1d(size, 13, axis=1)
        alike = fft.irfft(ripple)[:, _PERIODS].max(axis=1) / (fft.irfft(size)[:, 0] + 1e-12)
        return bool(np.percentile(alike, 65) > _PITCHED)
