"""A take's spectrum every 10 ms."""

from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft
from scipy.ndimage import uniform_filter1d

from xeno_pipeline.takes.audio.sound import Floats, Sound, power_db
from xeno_pipeline.takes.speech.echo import echo_in
from xeno_pipeline.takes.speech.mels import BIN_HERTZ, HOP, RATE, WINDOW
from xeno_pipeline.takes.speech.odds import Float32s

_HANN = np.hanning(WINDOW + 1)[:-1].astype(np.float32)
_CHUNK = 2000  # frames transformed at once
_ECHO_LEFT = 0.3  # the share of an echo's power that may outlast its removal
_LEAST_DRY = 0.65  # of a take's power; with less, the voice may be repeating itself, as in a held note
_LOUD = -12.0  # dB under the loudest frame
_PERIODS, _PITCHED = slice(RATE // 700, RATE // 80), 0.3  # in samples; and a correlation


class Spectrum:
    """Frame `i` is centred `i` hundredths of a second into the take. `level` is in dB under the loudest frame."""

    def __init__(self, sound: Sound) -> None:
        self.duration, samples = sound.duration, sound.at_rate(RATE).samples.astype(np.float32, copy=False)
        self.power = _dry_power(samples)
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
    def is_loud(self) -> NDArray[np.bool_]:
        """The frames that carry the voice. There is always one."""
        return self.vowel_level > _LOUD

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


def _dry_power(samples: Floats) -> Float32s:
    """Less any echo. That is never found exactly, and the model would hear even a faint trace of it as speech.

    So whatever is far softer than the echo goes with it, and nothing may come out louder than it went in.
    """
    power = _power(samples)
    if (echo := echo_in(samples)) is None:
        return power
    dry = _power(samples - echo)
    is_surely_echo = dry.sum() > _LEAST_DRY * power.sum()
    return np.clip(dry - _ECHO_LEFT * _power(echo), 0, power) if is_surely_echo else dry


def _power(samples: Floats) -> Float32s:
    frames = sliding_window_view(np.pad(samples, WINDOW // 2), WINDOW)[::HOP]
    power = np.empty((len(frames), len(BIN_HERTZ)), np.float32)
    for start in range(0, len(frames), _CHUNK):
        bins = fft.rfft(frames[start : start + _CHUNK] * _HANN)
        power[start : start + _CHUNK] = bins.real**2 + bins.imag**2
    return power
