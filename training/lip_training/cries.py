"""Made-up cries, sung notes, hums and laughs, which read speech lacks: a buzz at any pitch, through a still mouth.

Half the mouths are measured on labelled speech, and half are drawn from a table of formants.
"""

from collections.abc import Sequence

import librosa
import numpy as np
from scipy import signal

from lip_training.clips import Clip, Piece, joined
from xeno_pipeline.takes.speech.mels import HOP, RATE
from xeno_pipeline.takes.speech.odds import INDEX, Float32s

_FORMANTS = {  # a man's, in Hz
    "AA": (780, 1230, 2600),
    "AH": (640, 1300, 2500),
    "EH": (550, 1820, 2500),
    "IY": (290, 2250, 2950),
    "OW": (470, 850, 2500),
    "UW": (320, 760, 2350),
    "M": (250, 1100, 2200),
    "N": (250, 1450, 2400),
}
_CRIED = ("AA", "AA", "AH", "EH", "IY", "OW", "OW", "UW")


def make_cries(chance: np.random.Generator, speech: Sequence[Clip]) -> tuple[np.ndarray, Float32s]:
    """Some seconds of one voice's cries with pauses between them, and their odds."""
    pieces: list[Piece] = [(np.zeros(30 * HOP), "SIL")]
    pitch = np.exp(chance.uniform(np.log(85), np.log(480)))
    while sum(len(samples) for samples, _ in pieces) < 3.5 * RATE:
        gain, cry = 10 ** chance.uniform(-0.35, 0), _cry(chance, speech, pitch * chance.uniform(0.85, 1.2))
        pieces += [(samples * gain, phone) for samples, phone in cry]
        pieces.append((np.zeros(chance.integers(20, 60) * HOP), "SIL"))
    return joined(pieces)


def _cry(chance: np.random.Generator, speech: Sequence[Clip], pitch: float) -> list[Piece]:
    kind = chance.choice(["held", "hum", "laugh"], p=[0.66, 0.22, 0.12])
    phone = "M" if kind == "hum" else str(chance.choice(_CRIED))
    mouth = _mouth(chance, speech, phone, pitch)

    def breath(frames: int) -> np.ndarray:
        air = signal.lfilter([1, -0.8], mouth, chance.standard_normal(frames * HOP))
        return np.asarray(air / air.std() * 10 ** chance.uniform(-2, -0.9))

    if kind == "laugh":
        pulse, gap = int(chance.integers(7, 16)), int(chance.integers(5, 14))
        pulses = [_voice(chance, mouth, pulse, pitch * 0.96**at) for at in range(int(chance.integers(3, 7)))]
        return [piece for samples in pulses for piece in ((breath(gap), "HH"), (samples, phone))]
    frames = round(np.exp(chance.uniform(np.log(30 if kind == "hum" else 10), np.log(220))))
    before: list[Piece] = []
    if chance.random() < 0.25:
        before = [(breath(int(chance.integers(4, 14))), "M" if kind == "hum" else "HH")]
    elif kind == "held" and chance.random() < 0.2:
        before = [(0.4 * _voice(chance, _mouth(chance, speech, "N", pitch), int(chance.integers(6, 15)), pitch), "N")]
    return [*before, (_voice(chance, mouth, frames, pitch), phone)]


def _mouth(chance: np.random.Generator, speech: Sequence[Clip], phone: str, pitch: float) -> np.ndarray:
    """The denominator of a filter."""
    for _ in range(20 if chance.random() < 0.5 else 0):
        clip = speech[int(chance.integers(len(speech)))]
        sure = clip.odds[:, INDEX[phone]] > 0.8
        if len(middles := np.flatnonzero(sure[:-4] & sure[2:-2] & sure[4:])):
            start = chance.choice(middles) * HOP
            moment = librosa.effects.preemphasis(clip.samples[start : start + 4 * HOP].astype(float))
            poles = librosa.lpc(moment * np.hanning(len(moment)) + chance.normal(0, 0.5, len(moment)), order=18)
            return np.asarray(poles * 0.993 ** np.arange(len(poles)))
    hertz = np.array([*_FORMANTS[phone], 3500, 4500])[: chance.integers(3, 6)]
    hertz = hertz * chance.uniform(0.95, 1.1 + pitch / 2500) * chance.normal(1, 0.05, len(hertz))
    poles = np.exp((2j * np.pi * hertz - np.pi * chance.uniform(60, 170, len(hertz))) / RATE)
    muffled = [chance.uniform(0.85, 0.95)] * chance.integers(1, 3) if phone in ("M", "N") else []
    return np.asarray(np.poly([*poles, *poles.conj(), *muffled]).real)


def _voice(chance: np.random.Generator, mouth: np.ndarray, frames: int, pitch: float) -> np.ndarray:
    seconds = np.arange(4 * frames * HOP) / (4 * RATE)  # at a higher rate, so that the buzz does not alias
    way = seconds / seconds[-1]
    drift = np.interp(way, np.linspace(0, 1, 4), chance.normal(0, chance.choice([0.005, 0.05, 0.15]), 4))
    vibrato = chance.uniform(0, 0.06) * np.sin(2 * np.pi * chance.uniform(4.5, 7) * seconds)
    rough = np.interp(way, np.linspace(0, 1, 2 * frames), chance.normal(0, chance.choice([0, 0.005, 0.03]), 2 * frames))
    saw = np.cumsum(pitch * np.exp(drift + vibrato + rough)) / (4 * RATE) % 1 - 0.5
    buzz = np.diff(librosa.resample(saw, orig_sr=4 * RATE, target_sr=RATE, res_type="soxr_lq"), prepend=0)
    buzz += chance.standard_normal(len(buzz)) * buzz.std() * 10 ** chance.uniform(-3, -0.4)
    sound = signal.lfilter([1], np.convolve(mouth, [1, -chance.uniform(0, 0.9)]), buzz)
    edges = np.minimum(seconds / chance.uniform(0.01, 0.04), seconds[::-1] / chance.uniform(0.015, 0.08))[::4]
    sound *= np.minimum(edges, 1) * 10 ** (way[::4] * chance.uniform(-0.6, 0.1))
    return np.asarray(sound / sound.std())
