"""A picture of a sound, in which a closure is a dark gap, a hiss is high and a vowel is bars."""

import base64
import io

import numpy as np
from PIL import Image

from xeno_pipeline.takes.audio.sound import Sound

_RATE, _WINDOW, _BINS = 16_000, 160, 512  # a 10 ms window shows formants rather than harmonics
_ROWS, _COLUMNS_A_SECOND, _MOST_COLUMNS = 128, 300, 8000
_RANGE = 62.0  # dB
_RAMP = np.array([(12, 14, 26), (44, 32, 96), (132, 48, 128), (228, 96, 84), (252, 190, 110), (255, 250, 220)])


def spectrogram(sound: Sound) -> str:
    """As a data URL. It goes up to 8 kHz, with more room for the low end."""
    samples = np.pad(np.diff(sound.at_rate(_RATE).samples, prepend=0), _WINDOW // 2)
    columns = int(np.clip(sound.duration * _COLUMNS_A_SECOND, 2, _MOST_COLUMNS))
    starts = np.linspace(0, len(samples) - _WINDOW, columns).astype(int)
    frames = samples[starts[:, None] + np.arange(_WINDOW)] * np.hanning(_WINDOW)
    rows = (np.linspace(1, 0, _ROWS) ** 1.5 * (_BINS // 2 - 2)).astype(int) + 1
    decibels = 20 * np.log10(np.abs(np.fft.rfft(frames, _BINS))[:, rows].T + 1e-9)
    heat = (decibels - max(decibels.max(), -100)) / _RANGE + 1
    colours = np.stack([np.interp(heat, np.linspace(0, 1, len(_RAMP)), channel) for channel in _RAMP.T], axis=-1)
    Image.fromarray(colours.astype(np.uint8)).save(file := io.BytesIO(), "JPEG", quality=70)
    return "data:image/jpeg;base64," + base64.b64encode(file.getvalue()).decode()
