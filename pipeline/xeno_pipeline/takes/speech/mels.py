"""Sound as the lip model is given it: Whisper's 80 log mels every 10 ms, whatever the recording's level."""

from functools import cache

import numpy as np

from xeno_pipeline.takes.speech.odds import Float32s

RATE, HOP, WINDOW, BANDS = 16_000, 160, 400, 80
FRAME = HOP / RATE
BIN_HERTZ = np.fft.rfftfreq(WINDOW, 1 / RATE)
_RANGE = 7.0  # bels under the loudest, past which everything is the same silence
_LOUDEST = 1.3  # bels: where the loudest band of an ordinary recording falls for Whisper


@cache
def filters() -> Float32s:
    """Shaped (bin, band). Triangles of equal area on Slaney's scale, which is linear up to 1 kHz."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / step, BANDS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))
    triangles = [np.interp(BIN_HERTZ, edges[i : i + 3], [0, 2 / (edges[i + 2] - edges[i]), 0]) for i in range(BANDS)]
    return np.array(triangles, np.float32).T


def log_mels(bands: Float32s, loudest: float) -> Float32s:
    """From the power in each band. `loudest` is the power that counts as the top of the scale."""
    bels = np.log10(np.maximum(bands / np.float32(max(loudest, 1e-20)), np.float32(10**-_RANGE)))
    return np.asarray((bels + (_LOUDEST + 4)) / 4, np.float32)
