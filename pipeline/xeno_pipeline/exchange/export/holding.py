"""Steadies a run of 2D mouths: of all the runs in which each drawing is held long enough, the one most like it."""

import itertools

import numpy as np

Cue = tuple[int, int, str]  # start and end in hundredths of a second, and the shape
_SHAPES = "XABCDEFG"
_OPEN = [_SHAPES.index(shape) for shape in "BCDEF"]
# What it is worth to show each of these at its middle. A hundredth of a second of the right shape is worth 1.
_CLOSURE, _PARTING, _TEETH_ON_LIP, _VOWEL = 10_000, 300, 12, 3
_RUN_UP = 10  # hundredths. A short closure is lengthened backwards, so that the lips still part with the sound


def spans(shapes: str) -> list[Cue]:
    lengths = [(shape, len(list(run))) for shape, run in itertools.groupby(shapes)]
    ends = itertools.accumulate(length for _, length in lengths)
    return [(end - length, end, shape) for (shape, length), end in zip(lengths, ends, strict=True)]


def held(shapes: str, hold: int) -> str:
    """`shapes` has a letter for each hundredth of a second, and so has the result."""
    hold, worth = max(1, min(hold, len(shapes))), _worth(shapes)
    sums = np.vstack([np.zeros(len(_SHAPES)), worth.cumsum(0)])
    best = np.full(sums.shape, -np.inf)  # for each length and last shape, with every cue long enough
    best[0], is_new = 0, np.zeros(sums.shape, bool)
    for end in range(hold, len(sums)):
        longer = best[end - 1] + worth[end - 1]
        new = best[end - hold].max() + sums[end] - sums[end - hold]
        best[end], is_new[end] = np.maximum(longer, new), new >= longer
    backwards, end = list[str](), len(shapes)
    while end:
        shape, start = int(best[end].argmax()), end
        while not is_new[start, shape]:
            start -= 1
        backwards.append(_SHAPES[shape] * (end - start + hold))
        end = start - hold
    return "".join(reversed(backwards))


def _worth(shapes: str) -> np.ndarray:
    worth, found, shut = np.zeros((len(shapes), len(_SHAPES))), spans(shapes), _SHAPES.index("A")
    for start, end, shape in found:
        if (own := _SHAPES.index(shape)) in _OPEN:
            worth[start:end, _OPEN] = 0.3
        worth[start:end, own] = 1
        worth[(start + end) // 2, own] += {"A": _CLOSURE, "G": _TEETH_ON_LIP, "B": 0, "X": 0}.get(shape, _VOWEL)
    closures = [(start, end) for start, end, shape in found if shape == "A"]
    for start, _ in closures:
        worth[max(0, start - _RUN_UP) : start, shut] += 0.2
    for (_, opens), (shuts, _) in itertools.pairwise(closures):
        worth[(opens + shuts) // 2, np.arange(len(_SHAPES)) != shut] += _PARTING
    return worth
