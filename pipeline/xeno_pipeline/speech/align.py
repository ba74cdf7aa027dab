"""Lays known words over the sound: a Viterbi search through their phones, with a pause allowed after each word."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from xeno_pipeline.speech.model import ALONE, BEGIN, END, INSIDE, STATES, Float32s, model

Pronunciations = Sequence[Sequence[str]]
Integers = NDArray[np.intp]
_CHUNK = 300  # frames scored at once
_WINDOW = 900  # states searched at once: some 40 words, so that a monologue costs what a line does, by the second
_PAUSE_COST = 6.0
_VARIANT_COST = 2.0
_STEP_COST = 1.0
_IMPOSSIBLE = -1e9


@dataclass(frozen=True)
class Alignment:
    """For each frame: its phone, its word (-1 in a pause), which phone of the line it is, and its log likelihood."""

    phones: Integers
    words: Integers
    segments: Integers
    fit: Float32s


class _Graph:
    """Three states a phone. A phone's first state is entered from the last states that `sources` lists for it."""

    def __init__(self, words: Sequence[Pronunciations]) -> None:
        index = model().index
        self._silence = silence = index["SIL"]
        self._senones: list[list[int]] = []
        self._sources: list[list[int]] = []
        self._costs: list[float] = []
        self.words: list[int] = []
        spelt = [[[index[phone] for phone in way] for way in word] for word in words]
        lefts = {silence: [self._add(-1, (INSIDE, silence, silence, silence), [], 0.0)]}
        for number, ways in enumerate(spelt):
            after = spelt[number + 1][0][0] if number + 1 < len(spelt) else silence
            joined: list[int] = []
            parted: list[int] = []
            for rank, phones in enumerate(ways):
                ends = self._add_word(number, phones, lefts, after, _VARIANT_COST * bool(rank))
                joined += ends[after]
                parted += ends[silence]
            pause = self._add(-1, (INSIDE, silence, silence, silence), parted, _PAUSE_COST)
            lefts = {ways[0][-1]: joined, silence: [pause]}
        self.ends = [STATES * unit + STATES - 1 for units in lefts.values() for unit in units]
        self.starts = [STATES * unit for unit, sources in enumerate(self._sources) if unit == 0 or 0 in sources]
        self.senones = np.array(self._senones).ravel()
        # Each state's ways in, padded with itself. The first is always to stay.
        size, width = len(self.senones), 1 + max(map(len, self._sources))
        self.ways = np.repeat(np.arange(size)[None], width, axis=0)
        self.ways[1] -= np.arange(size) % STATES > 0
        for unit, sources in enumerate(self._sources):
            self.ways[1 : 1 + len(sources), STATES * unit] = [STATES * source + STATES - 1 for source in sources]
        entry = np.zeros(size)
        entry[::STATES] = self._costs
        self.costs = (self.ways != np.arange(size)) * (entry + _STEP_COST)

    def _add_word(
        self, word: int, phones: list[int], lefts: dict[int, list[int]], after: int, cost: float
    ) -> dict[int, list[int]]:
        """Its first and last phones come in two forms: against the neighbouring word, and against a pause."""
        ends: dict[int, list[int]] = {}
        for at, phone in enumerate(phones):
            last = at == len(phones) - 1
            place = (ALONE if last else BEGIN) if at == 0 else (END if last else INSIDE)
            ends = {
                right: [self._add(word, (place, phone, left, right), units, cost) for left, units in lefts.items()]
                for right in dict.fromkeys([after, self._silence] if last else [phones[at + 1]])
            }
            lefts, cost = {phone: next(iter(ends.values()))}, 0.0
        return ends

    def _add(self, word: int, triphone: tuple[int, int, int, int], sources: list[int], cost: float) -> int:
        self._senones.append(model().triphones[triphone].tolist())
        self._sources.append(sources)
        self._costs.append(cost)
        self.words.append(word)
        return len(self.words) - 1


def align(features: Float32s, words: Sequence[Pronunciations], quiet: Float32s) -> Alignment | None:
    """None if the words cannot fit. `quiet` is added to the log likelihood of a pause in each frame."""
    if STATES * sum(min(map(len, word)) for word in words) > len(features):
        return None
    graph = _Graph(words)
    size, pauses = len(graph.senones), np.repeat(np.array(graph.words) < 0, STATES)
    scores = np.full(size, _IMPOSSIBLE)
    scores[graph.starts] = 0
    chunks = []
    for start in range(0, len(features), _CHUNK):
        low = max(0, min(size - _WINDOW, int(scores.argmax()) - _WINDOW // 4))
        window = slice(low, low + _WINDOW)
        senones, columns = np.unique(graph.senones[window], return_inverse=True)
        fits = model().log_likelihoods(features[start : start + _CHUNK], senones)
        emitted = fits[:, columns] + quiet[start : start + _CHUNK, None] * pauses[window]
        ways, costs = graph.ways[:, window], graph.costs[:, window]
        choices = np.empty(emitted.shape, np.uint8)
        scores[:low] = _IMPOSSIBLE
        for frame, emission in enumerate(emitted):
            options = scores[ways] - costs
            choices[frame] = options.argmax(axis=0)
            scores[window] = options.max(axis=0) + emission
        chunks.append((low, choices, fits, columns))
    state = max(graph.ends, key=lambda end: scores[end])
    if scores[state] < _IMPOSSIBLE / 2:
        return None
    path, fit = [], []
    for low, choices, fits, columns in reversed(chunks):
        for frame in range(len(choices) - 1, -1, -1):
            if not 0 <= state - low < len(columns):
                return None
            path.append(state)
            fit.append(fits[frame, columns[state - low]])
            state = graph.ways[choices[frame, state - low], state]
    states = np.array(path[::-1])
    phones, units = model().phone_of[graph.senones[states]], states // STATES
    return Alignment(phones, np.array(graph.words)[units], units, np.array(fit[::-1], np.float32))
