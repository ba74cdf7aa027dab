"""The small model's lip scores under noise and effects: uv run benchmarks/lip_effects.py SPEECH

SPEECH is a folder of labelled English WAVs with their words, as lip_scores.py describes.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import soundfile
import soxr
from lip_scores import baked_takes, score
from scipy import signal

from xeno_pipeline.takes.audio.effects import with_effects
from xeno_pipeline.takes.audio.sound import Sound

# An effect returns the new sound, and where a moment of the old sound now falls.


def unmoved(time):
    return time


def under(voice, background, decibels):
    return background * voice.std() / background.std() * 10 ** (-decibels / 20)


def noise(voice, rate, chance):
    padded = np.pad(voice, 3 * rate)
    return padded + under(voice, chance.normal(size=len(padded)), 25), lambda time: time + 3


def chords(voice, rate, chance):
    """A major chord with four partials to a note, and another every second."""
    seconds = np.arange(len(voice)) / rate
    roots = 110 * 2 ** (chance.integers(12, size=int(seconds[-1]) + 1) / 12)
    phase = 2 * np.pi * np.cumsum(roots[seconds.astype(int)]) / rate
    music = sum(np.sin(phase * 2 ** (note / 12) * partial) / partial for note in (0, 4, 7) for partial in (1, 2, 3, 4))
    return voice + under(voice, music, 15), unmoved


def hall(voice, rate, chance):
    """The reverb is 6 dB under the voice, and falls by 60 dB in 1.5 s."""
    response = chance.normal(size=round(1.5 * rate)) * np.logspace(0, -3, round(1.5 * rate))
    response *= 0.5 / np.linalg.norm(response)
    response[0] = 1
    return signal.fftconvolve(voice, response), unmoved


def echo(voice, rate, chance):
    delay = round(0.3 * rate)
    return np.pad(voice, (0, delay)) + 0.4 * np.pad(voice, (delay, 0)), unmoved


def repeats(voice, rate, chance):
    """A delay of 120 to 450 ms that feeds back. Each of four repeats is 7 dB softer than the last, and duller."""
    delay = round(chance.uniform(0.12, 0.45) * rate)
    sound, repeat = np.pad(voice, (0, 4 * delay)), voice
    for start in range(delay, 5 * delay, delay):
        repeat = 0.45 * signal.lfilter(*signal.butter(1, 3000, fs=rate), repeat)
        sound[start : start + len(voice)] += repeat
    return sound, unmoved


def half_speed(voice, rate, chance):
    return soxr.resample(voice, rate, 2 * rate), lambda time: 2 * time


def lowered(voice, rate, chance):
    return with_effects(Sound(voice, rate), "pitch=-12").samples, unmoved


def write_with(effect, speech, folder):
    chance = np.random.default_rng(0)
    for path in sorted(speech.glob("*.wav")):
        voice, rate = soundfile.read(path)
        sound, moved = effect(voice, rate, chance)
        soundfile.write(folder / path.name, 0.5 * sound / np.abs(sound).max(), rate)
        shutil.copy(path.with_suffix(".txt"), folder)
        rows = [row.split("\t") for row in path.with_suffix(".tsv").read_text(encoding="utf-8").splitlines()]
        labels = [f"{moved(float(start))}\t{moved(float(end))}\t{name}" for start, end, name in rows]
        labels.append(f"{moved(float(rows[-1][1]))}\t{len(sound) / rate}\tpau")
        (folder / f"{path.stem}.tsv").write_text("\n".join(labels), encoding="utf-8")


for effect in (noise, chords, hall, echo, repeats, half_speed, lowered):
    with tempfile.TemporaryDirectory() as scratch:
        write_with(effect, Path(sys.argv[1]), Path(scratch))
        with_words, without = (score(baked_takes(Path(scratch), "small", language)) for language in ("en", None))
        print(f"{effect.__name__}: {with_words:.3f} with words, {without:.3f} without")
