"""Turns a model's plain reading into a character's delivery."""

import librosa
import numpy as np
import soxr
from scipy import fft
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from xeno_pipeline.takes.audio.sound import Floats, Sound, power_db, running_level, runs
from xeno_pipeline.takes.synth.delivery import Delivery

_FFT, _HOP = 1024, 128
_BRIDGE = 130  # Hz: half the gap between a high voice's harmonics
_MOST_CHANGE = 18.0  # dB, so that a gap in the spectrum is not raised into a whistle
_TREMOR_HZ = 7.0
_OVERSAMPLE = 8
_ROLL_OFF = (8000, 10_000)  # Hz: a model's s can be a shriek above this, which is all peak and no voice
_SPREAD, _SPREAD_TO = 0.009, 4000  # seconds, about one period of a low voice; and Hz


def shape(sound: Sound, delivery: Delivery, *, pitch: float, formant: float) -> Sound:
    """Playing faster raises the pitch with no artefacts, and the formants with it; they are then moved to where they
    belong. The sound comes out shorter by as much as its pitch goes up."""
    samples = _play_faster(sound, pitch, delivery.fall)
    spectrum = librosa.stft(np.pad(samples, _FFT), n_fft=_FFT, hop_length=_HOP)
    hertz = fft.rfftfreq(_FFT, 1 / sound.rate)
    bridge = round(_BRIDGE / hertz[1])
    outline = gaussian_filter1d(
        power_db(maximum_filter1d(np.abs(spectrum) ** 2, 2 * bridge + 1, axis=0)), bridge / 2, axis=0
    )
    moved = outline[
        np.minimum(np.rint(np.arange(len(hertz)) * 2 ** ((pitch - formant) / 12)), len(hertz) - 1).astype(int)
    ]
    tilt = delivery.brightness * np.interp(hertz, [250, 1500, 4000, 8000], [0, 1, 1, 0])[:, None]
    spectrum = spectrum * 10 ** ((np.clip(moved - outline, -_MOST_CHANGE, _MOST_CHANGE) + tilt) / 20)
    if delivery.breath:
        noise = librosa.stft(
            np.random.default_rng(len(samples)).normal(size=len(samples) + 2 * _FFT), n_fft=_FFT, hop_length=_HOP
        )
        breath = (
            noise
            / np.abs(noise).mean()
            * 10 ** ((moved + tilt) / 20)
            * np.interp(hertz, [200, 900], [0.03, 0.5])[:, None]
        )
        spectrum = spectrum * (1 - delivery.breath) + breath * delivery.breath
    spectrum *= np.interp(hertz, _ROLL_OFF, [1, 0])[:, None]
    shaped = _disperse(librosa.istft(spectrum, hop_length=_HOP), sound.rate)
    shaped *= 1 + delivery.tremor * np.sin(2 * np.pi * _TREMOR_HZ * np.arange(len(shaped)) / sound.rate)
    return Sound(0.5 * shaped / max(1e-9, np.abs(shaped).max()), sound.rate)


def _disperse(samples: Floats, rate: int) -> Floats:
    """Delay the higher harmonics a little. A model's low voice is all spikes, which no limiter could bring to level."""
    delays = _SPREAD * np.minimum(1, fft.rfftfreq(len(samples), 1 / rate) / _SPREAD_TO) ** 0.5
    return np.asarray(
        fft.irfft(fft.rfft(samples) * np.exp(-2j * np.pi * np.cumsum(delays) * rate / len(samples)), len(samples))
    )


def _play_faster(sound: Sound, pitch: float, fall: float) -> Floats:
    fine = soxr.resample(sound.samples, sound.rate, sound.rate * _OVERSAMPLE)
    length = round(len(sound.samples) / 2 ** (pitch / 12))
    speeds = _OVERSAMPLE * 2 ** (np.linspace(pitch + fall / 2, pitch - fall / 2, length) / 12)
    return np.asarray(np.interp(np.cumsum(speeds), np.arange(len(fine)), fine, right=0))


def as_grunt(sound: Sound, seconds: float) -> Sound:
    """The loudest syllable alone, hit hard and dying away. A model of read speech lingers over it."""
    level = running_level(sound.samples, sound.rate // 50)
    peak = int(level.argmax())
    start, end = next(run for run in runs(level > level[peak] - 22) if run[0] <= peak < run[1])
    start = max(start - sound.rate // 30, peak - round(0.5 * seconds * sound.rate), 0)
    samples = sound.samples[start : min(end + sound.rate // 20, start + round(seconds * sound.rate))]
    envelope = np.interp(np.linspace(0, 1, len(samples)), [0, 0.06, 0.55, 1], [0, 1, 1, 0])
    return Sound(np.pad(samples * envelope**2, sound.rate // 20), sound.rate)
