"""Turns read speech into what a game's takes are like: other voices, drawn-out words, rooms, effects and backgrounds.

The labels stay those of the dry voice, so the model learns to take an echo or a chord for silence.
"""

from collections.abc import Sequence
from functools import cache

import librosa
import numpy as np
from scipy import fft, signal

from lip_training import backgrounds
from lip_training.clips import Clip
from xeno_pipeline.takes.speech.mels import BANDS, BIN_HERTZ, HOP, RATE, filters, log_mels
from xeno_pipeline.takes.speech.odds import INDEX, SILENCE, Float32s
from xeno_pipeline.takes.words.phones import PHONES, VOWELS

_VOWELS = [INDEX[vowel] for vowel in VOWELS]
_HELD = np.isin(np.arange(len(PHONES)), [*_VOWELS, INDEX["M"]])
_MARGIN = 150  # frames of silence put round each clip
_ENVELOPE = 28  # cepstral coefficients that belong to the mouth, and not to the pitch


class Examples:
    def __init__(self, clips: Sequence[Clip], variety: int) -> None:
        """`variety` is how many noises and how many pieces of music to make."""
        self._clips = clips
        self._lengths = np.array([len(clip.odds) for clip in clips])
        chance = np.random.default_rng(0)
        self._noises = [backgrounds.noise(chance) for _ in range(variety)]
        self._music = [backgrounds.music(chance) for _ in range(variety)]

    def batch(self, chance: np.random.Generator, count: int, frames: int) -> tuple[Float32s, Float32s]:
        """Log mels and the odds to learn, each shaped (example, frame, ...)."""
        shares = np.minimum(self._lengths, 700) * np.minimum(self._lengths / frames, 1) ** 3
        chosen = chance.choice(len(shares), count, p=shares / shares.sum())
        mels, odds = zip(*(self._example(chance, self._clips[at], frames) for at in chosen), strict=True)
        return np.stack(mels), np.stack(odds)

    def _example(self, chance: np.random.Generator, clip: Clip, frames: int) -> tuple[Float32s, Float32s]:
        odds = np.pad(clip.odds.astype(np.float32), ((_MARGIN, _MARGIN + frames * 3), (0, 0)))
        odds[:_MARGIN, SILENCE] = odds[_MARGIN + len(clip.odds) :, SILENCE] = 1
        speed, wet = _speed(chance), chance.random() < 0.27
        times = _times(chance, odds, frames, speed, roomy=wet or chance.random() < 0.15)
        first, last = max(0, int(times[0]) - (30 if wet else 2)), int(times[-1]) + 4
        samples = _with_margins(chance, clip, first, last)
        if speed != 1:
            samples = librosa.resample(samples, orig_sr=round(RATE * speed), target_sr=RATE, res_type="soxr_lq")
        if chance.random() < 0.1:
            samples = np.tanh(samples * chance.uniform(2, 10))
        if wet:
            samples = _echo(chance, samples) if chance.random() < 0.4 else _reverb(chance, samples)
        power = backgrounds.power_of(samples)
        if chance.random() < 0.25:
            power = np.exp(np.log(power + 1e-9) @ _pitch_change(int(chance.integers(-6, 14))))
        bands = _at(power @ filters(), (times - first) / speed) * _tone(chance)
        if not wet and chance.random() < 0.15:  # a line that trails off, or swells
            fade = np.interp(np.arange(frames), [chance.uniform(0, frames / 2), frames], [0, chance.uniform(1, 3.5)])
            bands *= 10 ** -fade[:: -1 if chance.random() < 0.25 else 1, None].astype(np.float32)
        odds = _at(odds, times)
        voice = max(float(bands.sum(axis=1)[odds[:, SILENCE] < 0.5].sum()), 1) / max(1, (odds[:, SILENCE] < 0.5).sum())
        if not wet and chance.random() < 0.15:  # a studio's silence
            near = np.convolve(1 - odds[:, SILENCE], np.hanning(11), "same")
            bands *= np.clip(near, 0.03, 1)[:, None] ** 2
        for bank, share, least, most in ((self._noises, 0.45, 10, 45), (self._music, 0.14, 9, 28)):
            if chance.random() < share:
                other = bank[chance.integers(len(bank))]
                other = other[chance.integers(len(other) - frames) :][:frames] * _tone(chance)
                bands += other * (voice / other.sum(axis=1).mean() * 10 ** (-chance.uniform(least, most) / 10))
        louder_elsewhere = 10 ** chance.uniform(-0.2, 1.2 if chance.random() < 0.3 else 0.3)
        return log_mels(bands, float(bands.max()) * louder_elsewhere), odds


def _between(chance: np.random.Generator, least: float, most: float) -> float:
    return float(np.exp(chance.uniform(np.log(least), np.log(most))))


def _speed(chance: np.random.Generator) -> float:
    """Playing faster raises the pitch and the formants alike. Now and then it goes as far as an octave either way."""
    least, most = ((1, 1), (0.85, 1.25), (0.48, 0.8), (1.25, 2.05))[chance.choice(4, p=[0.2, 0.69, 0.06, 0.05])]
    return round(_between(chance, least, most) * 40) / 40


def _times(chance: np.random.Generator, odds: Float32s, frames: int, speed: float, *, roomy: bool) -> np.ndarray:
    """The moment of the clip that each frame of the example shows. Starts and ends of speech get more than their share,
    since a bark is little else."""
    phones = odds.argmax(axis=1)
    lasts = np.full(len(odds), 1 / speed)
    if chance.random() < 0.55:
        lasts[:] = _between(chance, 0.8, 1.6)
    said = np.flatnonzero(phones != SILENCE) if (phones != SILENCE).any() else np.array([_MARGIN])
    anchor = int(chance.choice([said[0], said[-1], chance.choice(said)], p=[0.3, 0.2, 0.5]))
    if chance.random() < 0.3:
        steady = _HELD[phones] & (phones == np.roll(phones, 1)) & (phones == np.roll(phones, -1))
        lasts[steady] *= chance.uniform(1, 2.5)
        if chance.random() < 0.35 and steady.any():  # a word that is cried out, or a hum
            segments = np.cumsum(phones != np.roll(phones, 1))
            nearest = np.flatnonzero(steady)[np.abs(np.flatnonzero(steady) - anchor).argmin()]
            lasts[steady & (segments == segments[nearest])] *= chance.uniform(2, 7)
    clock = np.cumsum(lasts) - lasts
    room = chance.uniform(1, min(frames / 2, 120) if roomy else min(frames / 4, 25))
    earliest = clock[said[0]] - room
    start = clock[anchor] - (room if anchor == said[0] else frames - room if anchor == said[-1] else frames / 2)
    start = max(earliest, min(start, clock[said[-1]] + room - frames))
    return np.asarray(np.interp(round(start) + np.arange(frames), clock, np.arange(len(odds))))


def _with_margins(chance: np.random.Generator, clip: Clip, first: int, last: int) -> Float32s:
    samples = np.zeros((last - first) * HOP, np.float32)
    start = (first - _MARGIN) * HOP
    own = clip.samples[max(0, start) : max(0, start + len(samples))]
    samples[max(0, -start) :][: len(own)] = own / np.float32(2**15)
    return samples * np.float32(chance.choice([-1, 1]))


def _at(values: Float32s, times: np.ndarray) -> Float32s:
    times = np.clip(times, 0, len(values) - 1.001)
    before = times.astype(int)
    way = (times - before).astype(np.float32)[:, None]
    return np.asarray(values[before] * (1 - way) + values[before + 1] * way)


def _reverb(chance: np.random.Generator, samples: Float32s) -> Float32s:
    length = round(RATE * _between(chance, 0.2, 2.0))  # to fall by 60 dB
    response = chance.standard_normal(length, np.float32) * np.logspace(0, -3, length, dtype=np.float32)
    response[: chance.integers(16, 500)] = 0
    response *= 10 ** (-chance.uniform(-2, 12) / 20) / np.linalg.norm(response)
    response[0] = 1
    return np.asarray(signal.fftconvolve(samples, response[: length * 3 // 4])[: len(samples)])


def _echo(chance: np.random.Generator, samples: Float32s) -> Float32s:
    delay, gain, echoed = round(RATE * chance.uniform(0.12, 0.45)), chance.uniform(0.15, 0.55), samples.copy()
    for repeat in range(1, chance.choice([2, 4])):
        echoed[delay * repeat :] += gain**repeat * samples[: -delay * repeat]
    return echoed


@cache
def _pitch_change(semitones: int) -> Float32s:
    """A matrix that moves the harmonics of a log spectrum and leaves its formants, as raising the voice does."""
    same = np.eye(len(BIN_HERTZ))
    envelope = fft.idct(fft.dct(same, 1) * (np.arange(len(same)) < _ENVELOPE), 1)
    harmonics = [np.interp(BIN_HERTZ / 2 ** (semitones / 12), BIN_HERTZ, row, right=0) for row in same - envelope]
    return np.asarray(envelope + harmonics, np.float32)


def _tone(chance: np.random.Generator) -> Float32s:
    """A gain for each band: some other microphone, a brighter or duller voice, or a radio."""
    way = np.linspace(0, 1, BANDS)
    decibels = np.interp(way, np.linspace(0, 1, 7), chance.normal(0, 3, 7)) + way * chance.normal(0, 5)
    if chance.random() < 0.15:
        decibels -= np.clip((way - chance.uniform(0.72, 0.97)) * 500, 0, 50)
    if chance.random() < 0.2:
        decibels -= np.clip(chance.uniform(0.04, 0.18) - way, 0, 1) * 150
    return np.asarray(10 ** (decibels / 10), np.float32)
