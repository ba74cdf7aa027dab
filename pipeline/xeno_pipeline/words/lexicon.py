"""A line's words with the ways in which each may be said, in any language."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from xeno_pipeline.words import english, espeak, japanese
from xeno_pipeline.words.own import is_phones, split_own
from xeno_pipeline.words.script import split_words
from xeno_voice.tables.values import is_english

_LONGEST_WORD = 200


@dataclass(frozen=True)
class Word:
    """`ways` is empty for a word that cannot be read."""

    text: str
    ways: tuple[tuple[str, ...], ...]


class Unreadable(Exception):
    """The line's language needs an extra that is not installed."""


def read_words(text: str, language: str, own: Mapping[str, str]) -> list[Word]:
    """`text` is as `spoken_text` gives it. `own` respells words, or gives their phones."""
    words = []
    for piece, said in split_own(text, own):
        if said is None:
            words += _read(piece, language)
        elif is_phones(said):
            words.append(Word(piece, (tuple(re.sub(r"\d", "", said.strip("/")).split()),)))
        else:
            words.append(Word(piece, (tuple(p for word in _read(said, language) if word.ways for p in word.ways[0]),)))
    return [Word(word.text, tuple(filter(None, word.ways))) for word in words]


def _read(text: str, language: str) -> list[Word]:
    if is_english(language):
        spelt = [word for written in split_words(text) for word in english.expand(written[:_LONGEST_WORD])]
        return [Word(word, tuple(english.pronounce(word))) for word in spelt]
    if language.partition("-")[0] == "ja":
        if not japanese.can_read(text):
            raise Unreadable
        readings = japanese.readings(text)
        return [Word(word, tuple(japanese.pronounce(said) or english.pronounce(said))) for word, said in readings]
    voice = espeak.voice_for(language)
    if voice is None:
        raise Unreadable
    return [Word(word, tuple(espeak.pronounce(word[:_LONGEST_WORD], voice))) for word in split_words(text)]
