"""Finds where in a long recording a piece was cut from, by its samples."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

from xeno_pipeline.takes.audio.sound import BLOCK, Floats, Sound
from xeno_pipeline.takes.split.pauses import Span, excerpt

_FULL_SCALE = 2**23  # of a piece, which has 24 bits
_ROUNDING = 4  # by which a step from one sample to the next may differ between the piece and the recording
_PROBE = 8  # steps
_ALIKE = 0.9  # correlation


def locate(sound: Sound, paths: Iterable[Path]) -> dict[Path, Span]:
    """Those that hold a stretch of it, sample for sample. It takes one pass, however many they are.

    Each is looked for by its steepest step, which few other places share. Steps do not depend on the DC offset that
    decoding takes out, so a piece is still found when the recording has been shortened or added to.
    """
    probes = defaultdict(list)
    for path in paths:
        if len(steps := _steps(_samples(path, sound.rate))) > _PROBE:
            at = int(np.abs(steps[:-_PROBE]).argmax())
            for size in range(abs(steps[at]) - _ROUNDING, abs(steps[at]) + _ROUNDING + 1):
                probes[size].append((path, at, steps[at : at + _PROBE].copy()))
    sizes, found = [size for size in probes if size > 2 * _ROUNDING], dict[Path, Span]()
    is_wanted = np.zeros(max(sizes, default=0) + 2, np.bool_)
    is_wanted[sizes] = True
    for block in range(0, len(sound.samples) if sizes else 0, BLOCK):
        steps = _steps(sound.samples[block : block + BLOCK + _PROBE])
        for hit in np.flatnonzero(is_wanted.take(np.abs(steps[:BLOCK]), mode="clip")).tolist():
            for path, at, probe in probes[abs(steps[hit])]:
                if path not in found and block + hit >= at and _agree(steps[hit : hit + _PROBE], probe):
                    own, start = _samples(path, sound.rate), block + hit - at
                    if _agree(_steps(sound.samples[start : start + len(own)]), _steps(own)):
                        found[path] = (start / sound.rate, (start + len(own)) / sound.rate)
    return found


def resembles(sound: Sound, span: Span, path: Path) -> bool:
    """Whether the piece is that stretch, but for its level, dither or light cleaning."""
    own, there = _samples(path, sound.rate), excerpt(sound, span).samples
    if len(own) != len(there):
        return False
    return bool(own @ there > _ALIKE * np.linalg.norm(own) * np.linalg.norm(there))


def _samples(path: Path, rate: int) -> Floats:
    """Empty for a file that is not in a piece's form."""
    try:
        with path.open("rb") as file, soundfile.SoundFile(file) as sound:
            if (sound.format, sound.subtype, sound.channels, sound.samplerate) == ("WAV", "PCM_24", 1, rate):
                return np.asarray(sound.read(dtype="float32"))
    except (OSError, soundfile.SoundFileError):
        pass
    return np.zeros(0, np.float32)


def _steps(samples: Floats) -> NDArray[np.int64]:
    return np.rint(np.diff(samples) * _FULL_SCALE).astype(np.int64)


def _agree(one: NDArray[np.int64], other: NDArray[np.int64]) -> bool:
    return len(one) == len(other) and bool(np.abs(one - other).max() <= _ROUNDING)
