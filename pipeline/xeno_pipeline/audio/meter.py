"""Loudness and true peak, by ITU-R BS.1770."""

import math
from functools import lru_cache

import numpy as np
import soxr
from scipy import fft, signal

from xeno_pipeline.audio.sound import Floats, Sound, by_blocks, power_db

_STEP, _STEPS_IN_BLOCK = 0.1, 4  # a block of 400 ms starts every 100 ms
_OFFSET = -0.691  # dB: takes off what the weighting adds at 1 kHz
_ABSOLUTE_GATE = -70.0  # LUFS
_RELATIVE_GATE = 0.1  # of the mean power: 10 LU under it
_PAD = 64
_RINGING = 2048  # samples from a block's edge
_SLIGHT = 0.005  # of the peak: 0.04 dB


def loudness(sound: Sound) -> float:
    """Integrated, in LUFS, over whole blocks only. A sound shorter than one block is measured as one."""
    powers = _block_powers(sound)
    powers = powers[power_db(powers) + _OFFSET > _ABSOLUTE_GATE]
    if not len(powers):
        return -math.inf
    return float(power_db(powers[powers > _RELATIVE_GATE * powers.mean()].mean())) + _OFFSET


def _block_powers(sound: Sound) -> Floats:
    squares = signal.sosfilt(_k_weighting(sound.rate), sound.samples)
    np.square(squares, out=squares)
    step = round(_STEP * sound.rate)
    if (count := len(squares) // step) < _STEPS_IN_BLOCK:
        return np.array([squares.mean()])
    steps = squares[: count * step].reshape(count, step).mean(axis=1)
    return np.convolve(steps, np.full(_STEPS_IN_BLOCK, 1 / _STEPS_IN_BLOCK), "valid")


@lru_cache(maxsize=8)
def _k_weighting(rate: int) -> Floats:
    """The standard tabulates its shelf and high-pass at 48 kHz. These are the analogue filters that give that table."""

    def section(hertz: float, q: float, high: float, middle: float, low: float) -> Floats:
        warped = 0.5 / math.tan(math.pi * hertz / rate)
        return np.concatenate(signal.bilinear([high, middle / q, low], [1, 1 / q, 1], warped))

    lift = 10 ** (3.99984385 / 20)
    shelf = section(1681.97445, 0.70717524, lift, lift**0.49966677, 1)
    high_pass = section(38.1354709, 0.50032704, 1.00499490, 0, 0)
    return np.array([shelf, high_pass])


def peaks(sound: Sound) -> Floats:
    """For each sample, the largest value that the wave takes on the way to the next."""
    return by_blocks(lambda samples: _peaks(samples, sound.rate), sound.samples, _RINGING)


def _peaks(samples: Floats, rate: int) -> Floats:
    factor, length = 4 if rate > 24_000 else 8, len(samples)
    padded = np.pad(samples, (_PAD, fft.next_fast_len(length + 2 * _PAD, real=True) - length - _PAD))
    fine = soxr.resample(padded := padded.astype(np.float32), rate, rate * factor)
    size = np.abs(fine)
    # That leaves out the top of the band, as many meters and players do. Others keep it, and a hiss peaks there.
    if np.abs(padded - fine[::factor]).max() > _SLIGHT * size.max():
        np.maximum(size, np.abs(signal.resample(padded, len(fine))), out=size)
    size = size[_PAD * factor : (_PAD + length) * factor]
    return np.asarray(np.maximum.reduce([size[phase::factor] for phase in range(factor)]), np.float64)


def true_peak(sound: Sound) -> float:
    """In dBTP."""
    return float(power_db(peaks(sound).max() ** 2))
