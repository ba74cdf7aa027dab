"""Keys for one take."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from xeno_pipeline.takes.lips.jaw import jaw
from xeno_pipeline.takes.lips.tracking import tracked
from xeno_pipeline.takes.lips.visemes import visemes, with_glides
from xeno_pipeline.takes.speech.hear import hear
from xeno_pipeline.takes.speech.model import Heard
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
    odds, bare = with_glides(hearing.odds), Keys(round(spectrum.duration, 6), 0.0, [], {}, {"words": hearing.words})
    names = visemes(odds, spectrum.level)
    keys = tracked(bare, names, jaw(odds, names == "sil", spectrum, loudness))
    return Keyed(keys, "sound" if not hearing.words else "words and sound" if hearing.departs else "words", flags)
