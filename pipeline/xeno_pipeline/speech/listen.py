"""The odds of each phone in each frame, with no words to go on.

A forward-backward pass over all phones, in which a phone's first third depends on the phone before, its last third on
the one after, and PocketSphinx's phone trigrams say what tends to follow what.
"""

from functools import cache

import numpy as np
from pocketsphinx import Config, LogMath, NGramModel

from xeno_pipeline.narrow import narrow_path
from xeno_pipeline.speech.model import STATES, Float32s, model, model_file

_TRUST = 0.35  # frames overlap and share their deltas, so each is far less than independent evidence
_STAY = 0.6
_ENGLISH_ORDER, _OTHER_ORDER = 1.0, 0.15  # how far English's habits of phone order are believed
_CHUNK, _OVERLAP = 600, 40  # frames
_NEVER = 1e-12


@cache
def _mixtures() -> list[Float32s]:
    """For each phone, how each of its states is mixed from its senones: shaped (third × neighbour, senone)."""
    count, mixtures = len(model().phones), []
    neighbours = np.arange(count)
    for phone, own in enumerate(model().senones_of):
        rows = np.searchsorted(own, model().triphones[:, phone])  # place, left, right, third
        states = np.empty_like(rows)
        states[..., 0] = neighbours[:, None]
        states[..., 1] = count + neighbours[:, None]
        states[..., 2] = 2 * count + neighbours
        tally = np.bincount((states * len(own) + rows).ravel(), minlength=STATES * count * len(own))
        mixtures.append((tally.reshape(-1, len(own)) / (4 * count)).astype(np.float32))
    return mixtures


@cache
def _next_phone(belief: float) -> Float32s:
    """The chance of each phone given the two before it, shaped (this, last, next)."""
    phones, logs = model().phones, LogMath()
    trigrams = NGramModel(Config(loglevel="FATAL"), logs, str(narrow_path(model_file("en-us-phone.lm.bin"))))
    stored = [[[trigrams.prob([following, this, last]) for following in phones] for last in phones] for this in phones]
    chances = np.exp(np.array(stored) * logs.log_to_ln(1) * belief)
    return np.asarray(chances / chances.sum(axis=2, keepdims=True), np.float32)


def listen(features: Float32s, quiet: Float32s, *, english: bool) -> Float32s:
    """Shaped (frame, phone). `quiet` is added to the log likelihood of silence in each frame."""
    following = _next_phone(_ENGLISH_ORDER if english else _OTHER_ORDER)
    pieces = []
    for start in range(0, len(features), _CHUNK):
        wider = slice(max(0, start - _OVERLAP), start + _CHUNK + _OVERLAP)
        odds = _forward_backward(_emissions(features[wider], quiet[wider]), following)
        pieces.append(odds[start - wider.start :][:_CHUNK])
    return np.concatenate(pieces)


def _emissions(features: Float32s, quiet: Float32s) -> Float32s:
    """Shaped (frame, third, phone, neighbour)."""
    count = len(model().phones)
    logs = np.empty((len(features), STATES, count, count), np.float32)
    for phone, (likelihoods, scale) in enumerate(model().score(features, range(count))):
        own = np.log(likelihoods.T @ _mixtures()[phone].T) + scale[:, None]
        logs[:, :, phone] = own.reshape(-1, STATES, count)
    logs[:, :, model().index["SIL"]] += quiet[:, None, None]
    logs -= logs.max(axis=(1, 2, 3), keepdims=True)
    logs *= _TRUST
    return np.exp(np.maximum(logs, np.log(_NEVER), out=logs), out=logs)


def _forward_backward(emissions: Float32s, following: Float32s) -> Float32s:
    silence, move = model().index["SIL"], (1 - _STAY) / _STAY
    forward = np.empty_like(emissions)
    state = np.zeros_like(emissions[0])
    state[:, silence, silence] = state[0, :, silence] = 1
    for frame, emission in enumerate(emissions):
        now = forward[frame]
        now[0], now[1], now[2] = state[2].T, state[0], (state[1][:, None] @ following)[:, 0]
        now *= move
        now += state
        now *= emission
        now /= now.sum()
        state = np.maximum(now, _NEVER * _NEVER, out=now)
    state, before = np.ones_like(state), np.empty_like(state)
    for frame in range(len(emissions) - 1, -1, -1):
        forward[frame] *= state
        state *= emissions[frame]
        before[0], before[1], before[2] = state[1], (following @ state[2][:, :, None])[:, :, 0], state[0].T
        before *= move
        state += before
        state /= state.max()
        np.maximum(state, _NEVER, out=state)
    odds = forward.sum(axis=(1, 3))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
