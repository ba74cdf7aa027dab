"""Grunts, cries, hums and laughs in real voices: two periods of a spoken vowel or nasal, repeated at any pitch.

`cries` reaches pitches and vowels that no reader has. These have what its buzz lacks: the timbre of a real throat and
nose, by which a hum is told from an "oo".
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import click
import numpy as np
from scipy import signal

from lip_training.clips import Clip, Piece, joined
from xeno_pipeline.takes.audio.sound import Sound
from xeno_pipeline.takes.lips import gestures
from xeno_pipeline.takes.speech.mels import HOP, RATE
from xeno_pipeline.takes.speech.odds import INDEX, Float32s

_NASALS = ("M", "M", "N", "NG")
_VOWELS = ("AA", "AA", "AA", "AH", "AH", "AH", "AE", "EH", "EH", "ER", "AO", "OW", "OW", "UW", "IY", "IH")
_STEADY, _SURE = 6, 0.7  # frames of one phone that a voice is taken from, and its least odds in them
_TRIES = 2000
_SPEECH_AFTER = 130  # frames


@dataclass(frozen=True)
class _Voice:
    """`grains` are two glimpses of one phone in the clip, each two periods long. A held sound moves between them."""

    clip: Clip
    phone: str
    pitch: float
    grains: list[np.ndarray]


def make_hold(chance: np.random.Generator, speech: Sequence[Clip]) -> tuple[np.ndarray, Float32s]:
    """The samples and their odds."""
    make = (_cry, _grunt, _hum, _laugh)[chance.choice(4, p=[0.27, 0.33, 0.25, 0.15])]
    return _repeated(chance, _voice(chance, speech, _NASALS if make is _hum else _VOWELS), make)


def make_cackle(chance: np.random.Generator, speech: Sequence[Clip]) -> tuple[np.ndarray, Float32s]:
    """The samples and their odds."""
    return _repeated(chance, _voice(chance, speech, _VOWELS), _cackle)


def _repeated(
    chance: np.random.Generator, voice: _Voice, make: Callable[[np.random.Generator, _Voice], list[Piece]]
) -> tuple[np.ndarray, Float32s]:
    """With pauses between. Half the time the speaker then starts their sentence."""
    pieces: list[Piece] = []
    while sum(len(sound) for sound, _ in pieces) < 1.5 * RATE:
        pieces += [(np.zeros(chance.integers(25, 50) * HOP), "SIL"), *make(chance, voice)]
    pieces.append((np.zeros(chance.integers(5, 30) * HOP), "SIL"))
    samples, odds = joined(pieces)
    spoken = min(_SPEECH_AFTER, len(voice.clip.odds) - 1) if chance.random() < 0.5 else 0
    return np.append(samples, voice.clip.samples[: spoken * HOP]), np.concatenate([odds, voice.clip.odds[:spoken]])


def _voice(chance: np.random.Generator, speech: Sequence[Clip], phones: Sequence[str]) -> _Voice:
    for _ in range(_TRIES):
        clip, phone = speech[int(chance.integers(len(speech)))], str(chance.choice(phones))
        is_sure = clip.odds[:-1, INDEX[phone]] > _SURE
        if not len(starts := np.flatnonzero(np.convolve(is_sure, np.ones(_STEADY), "valid") == _STEADY)):
            continue
        steady = clip.samples[chance.choice(starts) * HOP :][: _STEADY * HOP].astype(float)
        steady -= steady.mean()
        if (pitch := float(gestures.pitch(Sound(steady, RATE).at_rate(gestures.RATE).samples))) > 80:
            period = round(RATE / pitch)
            crests = [at + int(steady[at : at + period].argmax()) for at in (period, len(steady) - 2 * period)]
            window = signal.get_window("hann", 2 * period)
            return _Voice(clip, phone, pitch, [steady[at - period : at + period] * window for at in crests])
    raise click.UsageError(f"the clips have too few steady sounds of {', '.join(dict.fromkeys(phones))}")


def _cry(chance: np.random.Generator, voice: _Voice) -> list[Piece]:
    frames, pitch = int(chance.integers(35, 200)), voice.pitch * chance.uniform(1, 2.4)
    sound = _raised(chance, _held(chance, voice, frames, pitch, chance.choice([0.003, 0.01, 0.04])))
    return [*_at_times(chance, _breath(chance, voice, 4, 14), "HH"), (sound, voice.phone)]


def _grunt(chance: np.random.Generator, voice: _Voice) -> list[Piece]:
    frames, pitch = int(chance.integers(8, 55)), voice.pitch * chance.uniform(0.6, 1.7)
    sound = _held(chance, voice, frames, pitch, chance.choice([0.02, 0.06, 0.15]))
    before, after = (_at_times(chance, _breath(chance, voice, 4, 16), "HH") for _ in range(2))
    return [*before, (_raised(chance, sound) if chance.random() < 0.5 else sound, voice.phone), *after]


def _hum(chance: np.random.Generator, voice: _Voice) -> list[Piece]:
    """Only the lips would tell its m from an n, and they are shut."""
    frames, pitch = int(chance.integers(22, 110)), voice.pitch * chance.uniform(0.85, 1.45)
    sound = _held(chance, voice, frames, pitch, chance.choice([0.003, 0.01]))
    return [*_at_times(chance, _breath(chance, voice, 4, 16), "M"), (sound, "M")]


def _laugh(chance: np.random.Generator, voice: _Voice) -> list[Piece]:
    pulse, gap, pitch = int(chance.integers(6, 15)), int(chance.integers(4, 14)), voice.pitch * chance.uniform(1, 2.2)
    pieces: list[Piece] = []
    for at in range(chance.integers(2, 7)):
        sound = _held(chance, voice, pulse + int(chance.integers(3)), pitch * 0.95**at, 0.02) * 0.9**at
        pieces += [(_breath(chance, voice, gap, gap + 4), "HH"), (sound, voice.phone)]
    return pieces


def _cackle(chance: np.random.Generator, voice: _Voice) -> list[Piece]:
    """A laugh with sharp pulses, and often a hush between them like that of a p. The last may be drawn out."""
    pulse, gap, pitch = chance.uniform(5, 15), chance.uniform(3, 13), voice.pitch * chance.uniform(1, 2.3)
    lengths = np.round(pulse * chance.uniform(0.75, 1.3, chance.integers(3, 10))).astype(int)
    lengths[-1] *= chance.choice([1, 2, 4])
    air, fall, edges = 10 ** chance.uniform(-1.3, 0.2), chance.uniform(0.8, 1), chance.uniform(0.15, 0.7)
    pieces: list[Piece] = []
    for at, frames in enumerate(lengths):
        sound = _held(chance, voice, frames + 12, pitch * fall ** (at / 4), 0.02)[3 * HOP :][: frames * HOP]
        hush = max(2, round(gap * chance.uniform(0.7, 1.3)))
        pieces.append((_breath(chance, voice, hush, hush + 1) * air * fall**at, "HH"))
        pieces.append((sound * signal.get_window(("tukey", edges), len(sound)) * fall**at, voice.phone))
    return pieces


def _at_times(chance: np.random.Generator, sound: np.ndarray, phone: str) -> list[Piece]:
    return [(sound, phone)] if chance.random() < 0.3 else []


def _held(chance: np.random.Generator, voice: _Voice, frames: int, pitch: float, roughness: float) -> np.ndarray:
    """`roughness` is how much each period differs from the next, as a share of its length."""
    way = np.linspace(0, 1, frames * HOP)
    tune = np.interp(way, np.linspace(0, 1, 4), chance.normal(0, chance.choice([0.03, 0.1, 0.2]), 4))
    cycles = np.cumsum(pitch * np.exp(tune)) / RATE
    counts = np.arange(int(cycles[-1]))
    times = np.interp(counts + chance.normal(0, roughness, len(counts)), cycles, np.arange(len(way)))
    pulses = np.zeros(len(way) + 1)
    sizes = np.exp(chance.normal(0, 3 * roughness, len(times)))
    np.add.at(pulses, times.astype(int), sizes * (1 - times % 1))
    np.add.at(pulses, times.astype(int) + 1, sizes * (times % 1))
    pulses = pulses[:-1] + _air(chance, len(way)) * pulses.std() * 10 ** chance.uniform(-2, -0.5)
    first, last = (signal.fftconvolve(pulses, grain, "same") for grain in voice.grains)
    sound = first * (1 - way) + last * way
    seconds = way * frames * HOP / RATE
    edges = np.minimum(seconds / chance.uniform(0.01, 0.06), seconds[::-1] / chance.uniform(0.02, 0.2))
    loudness = voice.grains[0].std() * chance.uniform(1.2, 3) / sound.std()
    return np.asarray(sound * loudness * np.minimum(edges, 1) * 10 ** (way * chance.uniform(-0.6, 0.15)))


def _raised(chance: np.random.Generator, sound: np.ndarray) -> np.ndarray:
    """Brighter and louder, as a raised voice is."""
    bright = signal.lfilter([1, -chance.uniform(0, 0.95)], [1], sound)
    return np.asarray(bright * sound.std() / bright.std() * chance.uniform(1, 2))


def _breath(chance: np.random.Generator, voice: _Voice, shortest: int, longest: int) -> np.ndarray:
    air = signal.fftconvolve(_air(chance, int(chance.integers(shortest, longest)) * HOP), voice.grains[0], "same")
    return np.asarray(air / air.std() * voice.grains[0].std() * 10 ** chance.uniform(-2, -0.5))


def _air(chance: np.random.Generator, length: int) -> np.ndarray:
    """Noise that is weak in the bass, where a grain is strong."""
    return np.diff(chance.standard_normal(length + 1))
