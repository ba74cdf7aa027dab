"""Loudness and true peak, by ITU-R BS.1770."""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft

from xeno_pipeline.takes.audio.sound import Floats, Sound, by_blocks, in_blocks, power_db

_STEP, _STEPS_IN_BLOCK = 0.1, 4  # a block of 400 ms starts every 100 ms
_STEPS_IN_ROW, _ROWS = 2, 32  # how much is filtered at once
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
    step = round(_STEP * sound.rate)
    weighted = (_weighted(sound, start, step) for start in range(0, len(sound.samples), _ROWS * _STEPS_IN_ROW * step))
    steps = np.concatenate([np.add.reduceat(np.square(each), np.arange(0, len(each), step)) for each in weighted])
    if (count := len(sound.samples) // step) < _STEPS_IN_BLOCK:
        return np.array([steps.sum() / len(sound.samples)])
    return np.convolve(steps[:count] / step, np.full(_STEPS_IN_BLOCK, 1 / _STEPS_IN_BLOCK), "valid")


def _weighted(sound: Sound, start: int, step: int) -> Floats:
    """A piece of the sound, filtered in rows, which the FFT takes several at a time.

    Each row has a step of what came before it, since the weighting rings for far less than that.
    """
    row, lead = _STEPS_IN_ROW * step, min(start, step)
    piece = sound.samples[start - lead : start + _ROWS * row]
    rows = sliding_window_view(np.pad(piece, (step - lead, (lead - len(piece)) % row)), step + row)[::row]
    size = fft.next_fast_len(step + row, real=True)
    filtered = fft.irfft(fft.rfft(rows, size) * _k_weighting(sound.rate, size), size)
    return np.asarray(filtered[:, step : step + row], np.float64).ravel()[: len(piece) - lead]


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
    fine = soxr.resample(padded := padded.astype(np.float32), rate, rate * factor).reshape(-1, factor).T
    size = np.abs(fine, order="C").max(axis=0)
    # That leaves out the top of the band, as many meters and players do. Others keep it, and a hiss peaks there.
    if np.abs(padded - fine[0]).max() > _SLIGHT * size.max():
        np.maximum(size, np.abs(_between(padded, factor)).max(axis=0), out=size)
    return np.asarray(size[_PAD : _PAD + length])


def _between(samples: Floats, factor: int) -> Floats:
    """The wave with its whole band, shaped (phase, sample): row `n` is `n / factor` of the way to the next sample."""
    spectra = np.empty((factor, len(samples) // 2 + 1), np.complex64)
    angles = (2 * np.pi / factor * fft.rfftfreq(len(samples))).astype(np.float32)
    spectra[0], turn = fft.rfft(samples), np.cos(angles) + 1j * np.sin(angles)
    for earlier, later in pairwise(spectra):
        np.multiply(earlier, turn, out=later)
    return np.asarray(fft.irfft(spectra, len(samples)))


def true_peak(sound: Sound) -> float:
    """In dBTP."""
    pieces = in_blocks(lambda samples: _peaks(samples, sound.rate), sound.samples, _RINGING)
    return float(power_db(max(float(piece.max()) for _, piece in pieces) ** 2))
