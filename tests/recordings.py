"""Recordings for the pipeline's tests, and meters that are independent of the pipeline's own."""

from pathlib import Path

import numpy as np
import pyloudnorm
import soundfile
from scipy import fft, signal

from xeno_pipeline.takes.bake import run
from xeno_pipeline.takes.bake.plan import plan_folders
from xeno_pipeline.takes.bake.settings import Settings
from xeno_voice.project.keys import keys_path, load_keys

RATE = 16_000
WORDS = {
    "push": "Push!",
    "go": "Go!",
    "fire": "Fire!",
    "take_two": "Take two.",
    "bababa": "Bah bah bah.",
    "map": "Maybe we should look at the map before we move.",
    "sword": "Keep your sword up and stay behind me.",
}


def phrase(name):
    """Without the silence round it."""
    samples, _ = soundfile.read(Path(__file__).parent / f"data/{name}.flac")
    heard = np.flatnonzero(np.abs(samples) > 0.01 * np.abs(samples).max())
    return samples[heard[0] : heard[-1] + 1]


def silence(seconds):
    return np.zeros(round(seconds * RATE))


def noise(seconds, db, seed=0):
    return np.random.default_rng(seed).normal(0, 10 ** (db / 20), round(seconds * RATE))


def vowel(seconds, formants=(800, 1250, 2700), pitch=140, wobble=0.0):
    """A buzz through a vocal tract."""
    times = np.arange(round(seconds * RATE)) / RATE
    phase = np.cumsum(pitch * (1 + wobble * np.sin(2 * np.pi * 6 * times))) / RATE
    sound = sum(np.sin(2 * np.pi * k * phase) / k for k in range(1, int(7000 / pitch)))
    for hertz in formants:
        radius = np.exp(-np.pi * 110 / RATE)
        sound = signal.lfilter([1], [1, -2 * radius * np.cos(2 * np.pi * hertz / RATE), radius**2], sound)
    sound = np.diff(sound, prepend=0) * np.minimum(1, np.minimum(times, times[::-1]) / 0.02)
    return 0.5 * sound / np.abs(sound).max()


def save(path, *pieces, words=None, rate=RATE, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, np.concatenate(pieces), rate, **options)
    if words is not None:
        path.with_suffix(".txt").write_text(words, encoding="utf-8")
    return path


def bake(source, out, **settings):
    """Results by the take's stem."""
    return {
        result.job.take.stem: result
        for result in run.bake(plan_folders([source], out, Settings(**settings)), workers=1)
    }


def bake_one(folder, *pieces, words=None, **settings):
    """The result and keys of one recording made of the pieces."""
    result = bake(save(folder / "raw/take.wav", *pieces, words=words), folder / "out", **settings)["take"]
    assert result.status == "baked", result.cause
    return result, load_keys(keys_path(result.job.take))


def lufs(samples, rate=RATE):
    """pyloudnorm would count an incomplete last block, which the standard drops."""
    block, step = min(0.4, (len(samples) - 1) / rate), round(0.1 * rate)
    whole = samples[: max(len(samples) // step * step, round(0.4 * rate)) + 1] if block == 0.4 else samples
    return pyloudnorm.Meter(rate, block_size=block).integrated_loudness(whole)


def at_loudness(samples, target):
    return samples * 10 ** ((target - lufs(samples)) / 20)


def assert_on_level(path, target=-16, ceiling=-1, tolerance=0.3):
    samples, rate = soundfile.read(path)
    assert samples.ndim == 1
    assert abs(lufs(samples, rate) - target) <= tolerance
    length = fft.next_fast_len(len(samples) + 128, real=True)  # one with a large prime factor takes many times as long
    padded = np.pad(samples.astype(np.float32), (64, length - len(samples) - 64))
    assert 20 * np.log10(np.abs(signal.resample(padded, 8 * length)).max()) <= ceiling + 0.1


def opening(keys, start=0.0, end=None):
    """The mouth's opening every 10 ms, between two times on the recording's clock."""
    end = keys.trim_start + keys.duration if end is None else end
    return np.array([sum(keys.weights(time - keys.trim_start).values()) for time in np.arange(start, end, 0.01)])
