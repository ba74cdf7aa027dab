"""Sound that is not speech, made up for the model to learn to ignore: noise, chords and drums."""

import librosa
import numpy as np

from xeno_pipeline.takes.speech.mels import HOP, RATE, WINDOW, filters
from xeno_pipeline.takes.speech.odds import Float32s

SECONDS = 8
_LENGTH = SECONDS * RATE
_CHORDS = ((0, 4, 7), (0, 3, 7), (0, 7, 12), (0, 4, 7, 11), (0, 3, 7, 10), (0, 5, 7), (0,), (-12, 0, 4, 7))


def power_of(samples: Float32s) -> Float32s:
    """Shaped (frame, bin)."""
    spectrum = librosa.stft(samples, n_fft=WINDOW, hop_length=HOP).T
    return np.asarray(spectrum.real**2 + spectrum.imag**2)


def noise(chance: np.random.Generator) -> Float32s:
    """The mel bands of hiss, rumble or something between, at times with a mains hum, gusts or knocks."""
    spectrum = np.fft.rfft(chance.standard_normal(_LENGTH))
    samples = np.fft.irfft(spectrum * (np.arange(len(spectrum)) + 30 * SECONDS) ** -chance.uniform(-0.1, 1.1))
    samples /= samples.std()
    if chance.random() < 0.2:
        mains = chance.choice([50, 60])
        samples += sum(chance.random() * librosa.tone(mains * n, sr=RATE, length=_LENGTH) for n in range(1, 7))
    if chance.random() < 0.25:
        samples *= np.exp(np.interp(np.linspace(0, 15, _LENGTH), range(16), chance.normal(0, 0.6, 16)))
    if chance.random() < 0.25:
        samples += _knocks(chance, chance.uniform(0, SECONDS, 8)) * 12
    return _bands(samples)


def music(chance: np.random.Generator) -> Float32s:
    """The mel bands of held or struck chords, at times over a beat."""
    samples, length = np.zeros(_LENGTH), round(RATE * np.exp(chance.uniform(np.log(0.25), np.log(4))))
    partials = np.arange(1, chance.choice([2, 4, 7, 12]))
    timbre = partials ** -chance.uniform(0.7, 2) * chance.uniform(0.4, 1, len(partials))
    seconds = np.arange(length) / RATE
    edges = np.minimum(seconds, seconds[::-1]) / chance.choice([0.005, 0.03, 0.2])
    envelope = np.exp(-seconds * chance.choice([0, 0, 1, 4])) * np.minimum(1, edges)
    phase, key = (2 * np.pi * seconds).astype(np.float32), chance.integers(42, 66)
    for start in range(0, _LENGTH, length):
        notes = librosa.midi_to_hz(key + chance.integers(8) + np.array(_CHORDS[chance.integers(len(_CHORDS))]))
        hertz = np.outer(notes, partials).astype(np.float32)
        chord = (timbre * (hertz < RATE / 2)).ravel() @ np.sin(hertz.reshape(-1, 1) * phase)
        samples[start : start + length] = (chord * envelope)[: _LENGTH - start]
    if chance.random() < 0.3:
        samples += _knocks(chance, np.arange(0, SECONDS, chance.uniform(0.2, 0.6))) * samples.std() * 3
    return _bands(samples)


def _knocks(chance: np.random.Generator, times: np.ndarray) -> np.ndarray:
    knock = chance.standard_normal(RATE // 5) * np.exp(-np.arange(RATE // 5) / chance.uniform(15, 500))
    return librosa.clicks(times=times, sr=RATE, click=knock, length=_LENGTH)


def _bands(samples: np.ndarray) -> Float32s:
    return power_of(samples.astype(np.float32)) @ filters()
