"""The one network that both sizes of lip model are: two convolutions, residual blocks, and a head.

Its weights say the rest. A layer NAME is the matrix `NAME.weight`, shaped (outputs, inputs), with `NAME.bias`. One that
has three times as many inputs as it is given also sees the frame before and the frame after. A block has attention if
it has weights for it. Order in time comes from `position`, which is added, or from `slopes`, by which each head's
attention falls off with distance.
"""

from collections.abc import Mapping
from itertools import count, takewhile

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xeno_pipeline.takes.speech.odds import Float32s
from xeno_pipeline.takes.words.phones import PHONES

Weights = Mapping[str, Float32s]
HEAD_WIDTH = 64


def run(weights: Weights, mels: Float32s) -> Float32s:
    """From (frame, band) to the log odds, shaped (frame, phone). Inside, it takes two frames at a step."""
    stream = _silu(_layer(weights, "stem.1", _silu(_layer(weights, "stem.0", mels)), stride=2))
    if "position" in weights:
        stream += weights["position"][: len(stream)]
    for block in blocks(weights):
        if f"{block}.ask.weight" in weights:
            stream += _layer(weights, f"{block}.answer", _attend(weights, block, _normal(stream)))
        stream += _layer(weights, f"{block}.narrow", _silu(_layer(weights, f"{block}.widen", _normal(stream))))
    stream = _normal(stream) * weights.get("scale", np.float32(1))
    scores = _layer(weights, "head.1", _silu(_layer(weights, "head.0", stream))).reshape(-1, len(PHONES))[: len(mels)]
    scores -= scores.max(axis=1, keepdims=True)
    return np.asarray(scores - np.log(np.exp(scores).sum(axis=1, keepdims=True)))


def blocks(weights: Mapping[str, object]) -> list[str]:
    return list(takewhile(lambda name: f"{name}.widen.weight" in weights, (f"block.{n}" for n in count())))


def _layer(weights: Weights, name: str, given: Float32s, stride: int = 1) -> Float32s:
    matrix = weights[f"{name}.weight"]
    if matrix.shape[1] != given.shape[1]:
        wide = np.zeros((len(given) + 2, given.shape[1]), np.float32)
        wide[1:-1] = given
        given = np.concatenate((wide[:-2:stride], wide[1:-1:stride], wide[2::stride]), axis=1)
    result = given @ matrix.T
    result += weights[f"{name}.bias"]
    return result


def _attend(weights: Weights, block: str, given: Float32s) -> Float32s:
    queries, keys, values = _layer(weights, f"{block}.ask", given).reshape(len(given), 3, -1, HEAD_WIDTH).swapaxes(0, 1)
    scores = (queries * HEAD_WIDTH**-0.5).swapaxes(0, 1) @ keys.transpose(1, 2, 0)
    if "slopes" in weights:
        falls = weights["slopes"][:, None] * np.abs(np.arange(1 - len(given), len(given), dtype=np.float32))
        scores -= sliding_window_view(falls, len(given), axis=1)[:, ::-1]
    scores -= scores.max(axis=2, keepdims=True)
    np.exp(np.maximum(scores, -40, out=scores), out=scores)  # any less would slow to denormals
    mixed = scores @ values.swapaxes(0, 1) / scores.sum(axis=2, keepdims=True)
    return np.asarray(mixed.swapaxes(0, 1).reshape(len(given), -1))


def _normal(given: Float32s) -> Float32s:
    centred = given - given.mean(axis=1, keepdims=True)
    centred /= np.sqrt(np.einsum("ij,ij->i", centred, centred) / given.shape[1] + 1e-5)[:, None]
    return np.asarray(centred)


def _silu(given: Float32s) -> Float32s:
    """In place: x / (1 + exp(-x)), which is h + h tanh(h) for half of x."""
    given *= 0.5
    curve = np.tanh(given)
    curve += 1
    given *= curve
    return given
