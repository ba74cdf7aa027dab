"""PocketSphinx's English acoustic model, read into arrays.

Its decoder gives one best path or none. Lip sync wants the odds of every phone in every frame, for any voice and any
language, so the model's own files are scored here instead. Their layouts are in PocketSphinx's bin_mdef.c, ms_gauden.c
and ptm_mgau.c: each phone has a codebook of Gaussians for each of three feature streams, and each senone (one third of
a phone, in some contexts) is a weighting of its phone's codebooks.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pocketsphinx import get_model_path

Float32s = NDArray[np.float32]
STREAMS, GAUSSIANS, WIDTH, STATES = 3, 128, 13, 3
INSIDE, BEGIN, END, ALONE = range(4)  # a phone's place in its word
_WEIGHT_STEP = 1024 * np.log(1.0001)  # weights are stored as negative logarithms in this unit
_VARIANCE_FLOOR = 1e-4
_UNLIKELY = -28.0  # log density under a frame's best, past which a float32 would slow to denormals


def model_file(name: str) -> Path:
    return Path(get_model_path(f"en-us/{name}"))


class Model:
    def __init__(self) -> None:
        self._read_phones(model_file("en-us/mdef").read_bytes())
        means, variances = (self._read_gaussians(model_file(f"en-us/{name}")) for name in ("means", "variances"))
        precision = 1 / np.maximum(variances, _VARIANCE_FLOOR)
        constant = 0.5 * (np.log(precision) - means**2 * precision).sum(axis=-1, keepdims=True)
        # A log density is linear in [x², x, 1]. Shaped (stream, phone, gaussian, term).
        terms = np.concatenate((-0.5 * precision, means * precision, constant), axis=-1)
        terms[(variances < _VARIANCE_FLOOR).any(axis=-1)] = [0] * 2 * WIDTH + [-1e4]  # never trained, so never near
        self._terms = np.ascontiguousarray(terms.transpose(1, 0, 2, 3), np.float32)
        stored = model_file("en-us/sendump").read_bytes()[-STREAMS * GAUSSIANS * len(self.phone_of) :]
        steps = np.frombuffer(stored, np.uint8).reshape(STREAMS, GAUSSIANS, -1)
        weights = np.exp(-_WEIGHT_STEP * np.arange(256)).astype(np.float32)
        self.senones_of = [np.flatnonzero(self.phone_of == phone) for phone in range(len(self.phones))]
        self._weights = [np.ascontiguousarray(weights[steps[:, :, own]].transpose(0, 2, 1)) for own in self.senones_of]

    def _read_phones(self, data: bytes) -> None:
        at = 12 + int.from_bytes(data[8:12], "little")
        count, total, _, _, senones, _, sequences, _, nodes, _ = np.frombuffer(data, "<i4", 10, at).tolist()
        names = data[at + 40 : at + 2000].split(b"\0")[:count]
        at += 40 + -(-sum(len(name) + 1 for name in names) // 4) * 4 + 8 * nodes
        entries = np.frombuffer(data, [("sequence", "<i4"), ("matrix", "<i4"), ("context", "u1", 4)], total, at)
        states = np.frombuffer(data, "<u2", sequences * STATES, at + entries.nbytes + 4).reshape(-1, STATES)
        states = states[entries["sequence"]]
        self.phones = [name.decode() for name in names]
        self.index = {name: number for number, name in enumerate(self.phones)}
        place, phone, left, right = entries["context"][count:].T
        # Senones by (place in the word, phone, left, right). Where the model lacks one, any place will do, and
        # failing that the phone out of context.
        self.triphones = np.empty((4, count, count, count, STATES), np.uint16)
        self.triphones[:] = states[:count, None, None]
        self.triphones[:, phone, left, right] = states[count:]
        self.triphones[place, phone, left, right] = states[count:]
        self.phone_of = np.zeros(senones, np.intp)
        self.phone_of[states] = np.concatenate((np.arange(count), phone))[:, None]

    def _read_gaussians(self, path: Path) -> NDArray[np.float64]:
        size = len(self.phones) * STREAMS * GAUSSIANS * WIDTH
        values = np.frombuffer(path.read_bytes()[-4 * (size + 1) : -4], "<f4")  # a checksum follows
        return values.reshape(-1, STREAMS, GAUSSIANS, WIDTH).astype(np.float64)

    def score(self, features: Float32s, phones: Iterable[int]) -> Iterator[tuple[Float32s, Float32s]]:
        """For each phone, its senones' likelihoods, shaped (senone, frame), and the log of each frame's scale."""
        powers = _powers(features)
        for phone in phones:
            yield self._score(powers, phone, self._weights[phone])

    def log_likelihoods(self, features: Float32s, senones: NDArray[np.intp]) -> Float32s:
        """Shaped (frame, senone)."""
        powers, owners = _powers(features), self.phone_of[senones]
        fits = np.empty((len(senones), len(features)), np.float32)
        for phone in set(owners.tolist()):
            rows = np.searchsorted(self.senones_of[phone], senones[owners == phone])
            likelihoods, scale = self._score(powers, phone, self._weights[phone][:, rows])
            fits[owners == phone] = np.log(likelihoods) + scale
        return fits.T

    def best_fit(self, features: Float32s, phones: Iterable[int]) -> Float32s:
        """For each frame, the log likelihood of whichever of the phones' senones suits it best."""
        scored = self.score(features, phones)
        return np.asarray(np.max([np.log(likelihoods.max(axis=0)) + scale for likelihoods, scale in scored], axis=0))

    def _score(self, powers: Float32s, phone: int, weights: Float32s) -> tuple[Float32s, Float32s]:
        densities = self._terms[:, phone] @ powers
        top = densities.max(axis=1, keepdims=True)
        densities -= top
        mixed = weights @ np.exp(np.maximum(densities, _UNLIKELY, out=densities), out=densities)
        return mixed[0] * mixed[1] * mixed[2], top.sum(axis=0)[0]


def _powers(features: Float32s) -> Float32s:
    """From (frame, 39) to (stream, term, frame)."""
    streams = features.T.reshape(STREAMS, WIDTH, -1)
    return np.concatenate((streams**2, streams, np.ones_like(streams[:, :1])), axis=1)


@cache
def model() -> Model:
    return Model()
