"""Labelled clips, as `label` writes them and `train` reads them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from xeno_pipeline.takes.speech.mels import HOP
from xeno_pipeline.takes.speech.odds import INDEX, ONLY, Float32s

_FULL_SCALE = 32_000
Piece = tuple[np.ndarray, str]  # a whole number of frames of sound, and their phone


@dataclass(frozen=True)
class Clip:
    """16 kHz samples, and the odds of each phone every 10 ms."""

    samples: NDArray[np.int16]
    odds: NDArray[np.float16]


def joined(pieces: Sequence[Piece]) -> tuple[np.ndarray, Float32s]:
    """The samples and their odds."""
    phones = [INDEX[phone] for samples, phone in pieces for _ in range(len(samples) // HOP)]
    return np.concatenate([samples for samples, _ in pieces]), ONLY[phones]


def write_clip(path: Path, samples: NDArray[np.floating], odds: NDArray[np.floating]) -> None:
    scaled = samples * (_FULL_SCALE / max(float(np.abs(samples).max()), 1e-9))
    with (unfinished := path.with_suffix(".part")).open("wb") as file:
        np.savez(file, samples=scaled.astype(np.int16), odds=odds.astype(np.float16))
    unfinished.replace(path)


def read_clips(folder: Path) -> list[Clip]:
    clips = []
    for path in sorted(folder.rglob("*.npz")):
        with np.load(path) as stored:
            clips.append(Clip(stored["samples"], stored["odds"]))
    return clips
