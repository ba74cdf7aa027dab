"""Our weights on disk: a NumPy archive, with each matrix in bytes and a scale for each of its rows."""

from pathlib import Path
from typing import Any

import numpy as np

from xeno_pipeline.takes.speech.network import Weights
from xeno_pipeline.takes.speech.odds import Float32s

_STEPS = ":steps"


def read_weights(path: Path) -> dict[str, Float32s]:
    with np.load(path) as stored:
        return {
            name: stored[name] * stored[name + _STEPS] if name + _STEPS in stored.files else stored[name]
            for name in stored.files
            if not name.endswith(_STEPS)
        }


def write_weights(path: Path, weights: Weights) -> None:
    stored: dict[str, Any] = dict(weights)
    for name, values in weights.items():
        if values.ndim == 2:
            steps = np.maximum(np.abs(values).max(axis=1, keepdims=True), 1e-12) / 127
            stored[name], stored[name + _STEPS] = np.rint(values / steps).astype(np.int8), steps
    with path.open("wb") as file:
        np.savez(file, **stored)
