"""What a lip model gives: for each frame, the odds of each of PHONES, in their order. SIL is all that is not speech."""

import numpy as np
from numpy.typing import NDArray

from xeno_pipeline.takes.words.phones import PHONES, VOWELS

Float32s = NDArray[np.float32]

INDEX = {phone: number for number, phone in enumerate(PHONES)}
SILENCE = INDEX["SIL"]
IS_VOWEL = np.isin(PHONES, VOWELS).astype(np.float32)
ONLY = np.eye(len(PHONES), dtype=np.float32)  # row `n` is the odds when phone `n` is certain


def odds_of(odds: Float32s, phones: tuple[str, ...]) -> Float32s:
    """For each frame, the odds that it is any of these phones."""
    return np.asarray(odds[:, [INDEX[phone] for phone in phones]].sum(axis=1))
