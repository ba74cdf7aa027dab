"""Loudness and true peak, by ITU-R BS.1770."""

import math
from functools import lru_cache, reduce

import numpy as np
import soxr
from numpy.typing import NDArray
from scipy import fft

from xeno_pipeline.takes.audio.sound import Floats, Sound, by_blocks, in_blocks, power_db

_STEP, _STEPS_IN_BLOCK = 0.1, 4  # a block of 400 ms starts every 100 ms
_STEPS_AT_ONCE = 50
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
    step, sums = round(_STEP * sound.rate), []
    for start in range(0, len(sound.samples), _STEPS_AT_ONCE * step):
        lead = min(start, step)  # the weighting rings for far less than a step
        piece = sound.samples[start - lead : start + _STEPS_AT_ONCE * step]
        size = fft.next_fast_len(len(piece) + step, real=True)
        weighted = fft.irfft(fft.rfft(piece, size) * _k_weighting(sound.rate, size), size)[lead : len(piece)]
        sums.append(np.add.reduceat(np.square(weighted, dtype=np.float64), np.arange(0, len(weighted), step)))
    steps = np.concatenate(sums)
    if (count := len(sound.samples) // step) < _STEPS_IN_BLOCK:
        return np.array([steps.sum() / len(sound.samples)])
    return np.convolve(steps[:count] / step, np.full(_STEPS_IN_BLOCK, 1 / _STEPS_IN_BLOCK), "valid")


@lru_cache(maxsize=4)
def _k_weighting(rate: int, size: int) -> NDArray[np.complex64]:
    """The standard tabulates its shelf and high-pass at 48 kHz. These are the analogue filters that give that table.

    They are applied to the spectrum, since importing `scipy.signal` would take a sixth of a short bake.
    """
    warped = 1j * np.tan(np.pi * fft.rfftfreq(size))

    def section(hertz: float, q: float, high: float, middle: float, low: float) -> NDArray[np.complex128]:
        s = warped / math.tan(math.pi * hertz / rate)
        return np.asarray(((high * s + middle / q) * s + low) / ((s + 1 / q) * s + 1))

    lift = 10 ** (3.99984385 / 20)
    shelf = section(1681.97445, 0.70717524, lift, lift**0.49966677, 1)
    high_pass = section(38.1354709, 0.50032704, 1.00499490, 0, 0)
    return (shelf * high_pass).astype(np.complex64)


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
        spectrum = fft.rfft(padded) * np.float32(factor)
        spectrum[-1] /= 2 - len(padded) % 2  # half the rate is one bin here, and two at a higher rate
        np.maximum(size, np.abs(fft.irfft(spectrum, len(fine))), out=size)
    size = size[_PAD * factor : (_PAD + length) * factor]
    return np.asarray(reduce(np.maximum, (size[phase::factor] for phase in range(factor))))


def true_peak(sound: Sound) -> float:
    """In dBTP."""
    pieces = in_blocks(lambda samples: _peaks(samples, sound.rate), sound.samples, _RINGING)
    return float(power_db(max(float(piece.max()) for _, piece in pieces) ** 2))
