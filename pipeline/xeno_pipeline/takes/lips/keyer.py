"""Keys for one take."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from xeno_pipeline.takes.lips.motion import animate
from xeno_pipeline.takes.lips.tracking import tracked
from xeno_pipeline.takes.speech.hear import hear
from xeno_pipeline.takes.speech.mels import FRAME
from xeno_pipeline.takes.speech.model import Heard
from xeno_pipeline.takes.speech.spectrum import Spectrum
from xeno_pipeline.takes.words.english import is_cry
from xeno_pipeline.takes.words.lexicon import Unreadable, likeliest, read_line
from xeno_voice.project.keys import Keys


class Doubt(StrEnum):
    """Why the keys may not follow the words. A bake reports each as the flag of the same name."""

    OFF_SCRIPT = "off_script"
    NO_LANGUAGE = "no_language"
    UNREAD_WORD = "unread_word"


@dataclass(frozen=True)
class Keyed:
    keys: Keys
    by: str  # "words", "sound", or "words and sound"
    flags: list[Doubt]


def key_take(heard: Heard, text: str, *, loudness: float, language: str, own: Mapping[str, str]) -> Keyed:
    """`loudness` is the recording's before it was levelled, and `own` is the project's pronunciations."""
    spectrum, flags = heard.spectrum, []
    try:
        line = read_line(text, language, own)
    except Unreadable:
        line, flags = [], [Doubt.NO_LANGUAGE]
    words = likeliest(line)
    if not all(word.ways for word in words):
        flags.append(Doubt.UNREAD_WORD)
    hearing = hear(spectrum, heard.odds, line)
    if hearing.departs and not all(is_cry(word.text) for word in words):
        flags.append(Doubt.OFF_SCRIPT)
    weights, visemes = animate(hearing.odds, spectrum, _effort(spectrum, loudness))
    sequence = [(round(frame * FRAME, 2), name) for frame, name in visemes]
    if sequence[-1][1] != "sil":
        sequence.append((round((len(spectrum) - 1) * FRAME, 2), "sil"))
    keys = tracked(Keys(round(spectrum.duration, 6), 0.0, sequence, {}, {"words": hearing.words}), weights)
    return Keyed(keys, "sound" if not hearing.words else "words and sound" if hearing.departs else "words", flags)


def _effort(spectrum: Spectrum, loudness: float) -> float:
    """How wide this delivery opens the mouth, where ordinary speech is about 1.

    A raised voice has more of its power in the upper harmonics, at any level. The recording's own level counts for
    less, since it also depends on the microphone's gain.
    """
    brightness = np.median((spectrum.band_level(600, 4000) - spectrum.band_level(50, 600))[spectrum.is_loud])
    return float(
        np.interp(brightness, [-20, -6, 10], [0.7, 0.92, 1.1]) * np.interp(loudness, [-42, -24, -10], [0.8, 0.98, 1.08])
    )
