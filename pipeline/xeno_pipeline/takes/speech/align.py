"""Lays known words over the sound: a Viterbi search through their phones, with a pause allowed after each word."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from xeno_pipeline.takes.speech.odds import INDEX, SILENCE, Float32s
from xeno_pipeline.takes.words.lexicon import Choice, Word

Integers = NDArray[np.intp]
STATES = 3  # of a phone, and so the fewest frames that it lasts
_CHUNK = 200  # frames between moves of the window
_WINDOW = 1440  # states searched at once: some 70 words, so that a monologue costs what a line does, by the second
_STRIDE = _WINDOW // 8
_IMPOSSIBLE = -1e9


@dataclass(frozen=True)
class Alignment:
    """For each frame: its phone, which of `said` it is in (-1 in a pause), and which phone of the line it is."""

    phones: Integers
    words: Integers
    segments: Integers
    said: list[Word]


class _Graph:
    """A unit is a phone or a pause. Each lists the units that it may follow, where -1 is the start of the take."""

    def __init__(self, line: Sequence[Choice]) -> None:
        self.phones: list[int] = []
        self.word_of: list[int] = []
        self.words: list[Word] = []
        self._sources: list[list[int]] = []
        ends = [-1, self._add(-1, SILENCE, [-1])]
        for choice in line:
            ends = [*dict.fromkeys(end for reading in choice for end in self._add_reading(reading, ends))]
        self.ends = [STATES * unit + STATES - 1 for unit in ends if unit >= 0]
        self.starts = [STATES * unit for unit, own in enumerate(self._sources) if -1 in own]

    def _add_reading(self, reading: Sequence[Word], ends: list[int]) -> list[int]:
        """Given the units that it may follow, returns those in which it may end."""
        for word in (word for word in reading if word.ways):
            self.words.append(word)
            ends = [self._add_way(way, ends) for way in word.ways]
            ends = [*ends, self._add(-1, SILENCE, ends)]
        return ends

    def _add_way(self, way: Sequence[str], sources: list[int]) -> int:
        for phone in way:
            sources = [self._add(len(self.words) - 1, INDEX[phone], sources)]
        return sources[0]

    def _add(self, word: int, phone: int, sources: list[int]) -> int:
        self.phones.append(phone)
        self.word_of.append(word)
        self._sources.append(sources)
        return len(self.phones) - 1

    def ways_in(self, low: int, high: int) -> Integers:
        """For a range of states, those that each may follow, shaped (way, state). Columns are padded with the state
        itself, and the first way is always to stay."""
        units = self._sources[low // STATES : high // STATES]
        states = np.arange(low, low + STATES * len(units))
        ways = np.tile(states, (1 + max(map(len, units)), 1))
        ways[1] -= states % STATES > 0
        for column, sources in enumerate(units):
            for row, unit in enumerate(sources, 1):
                if unit >= 0:
                    ways[row, STATES * column] = STATES * unit + STATES - 1
        return ways


def align(fits: Float32s, line: Sequence[Choice]) -> Alignment | None:
    """`fits` is the log likelihood of each phone, shaped (frame, phone). None if the words cannot fit."""
    fewest = sum(min(sum(min(map(len, w.ways), default=0) for w in reading) for reading in choice) for choice in line)
    if STATES * fewest > len(fits):
        return None
    graph = _Graph(line)
    phones = np.repeat(graph.phones, STATES)
    scores = np.full(len(phones), _IMPOSSIBLE)
    scores[graph.starts] = 0
    chunks, low = [], -1
    for start in range(0, len(fits), _CHUNK):
        best = int(scores.argmax()) if start else 0
        if (moved := max(0, min(len(phones) - _WINDOW, best // _STRIDE * _STRIDE - _WINDOW // 4))) != low:
            low, ways = moved, graph.ways_in(moved, moved + _WINDOW)
            scores[:low] = scores[low + _WINDOW :] = _IMPOSSIBLE
        window = scores[low : low + _WINDOW]
        emitted = fits[start : start + _CHUNK].astype(np.float64).take(phones[low : low + _WINDOW], axis=1)
        is_best = np.empty((len(emitted), *ways.shape), bool)
        for frame, emission in enumerate(emitted):
            options = scores.take(ways)
            np.maximum.reduce(options, out=window)
            np.equal(options, window, out=is_best[frame])
            window += emission
        chunks.append((low, ways, np.packbits(is_best, axis=2, bitorder="little")))
    state = max(graph.ends, key=lambda end: scores[end])
    if scores[state] < _IMPOSSIBLE / 2:
        return None
    path = []
    for low, ways, best_ways in reversed(chunks):
        for bits in best_ways[::-1]:
            path.append(state)
            byte, bit = divmod(state - low, 8)
            state = int(ways[(bits[:, byte] & 1 << bit).argmax(), state - low])
    units = np.array(path[::-1]) // STATES
    return Alignment(np.array(graph.phones)[units], np.array(graph.word_of)[units], units, graph.words)


def segments(labels: Integers) -> list[tuple[int, int]]:
    """The start and end of each stretch with one label."""
    return list(pairwise([0, *(np.flatnonzero(np.diff(labels)) + 1).tolist(), len(labels)]))
