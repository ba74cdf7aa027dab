"""A line's words with the ways in which each may be said, in any language."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from xeno_pipeline.takes.words import english, espeak, japanese, numbers
from xeno_pipeline.takes.words.dictionary import Phones
from xeno_pipeline.takes.words.own import is_phones, split_own
from xeno_pipeline.takes.words.script import passages, split_words
from xeno_voice.tables.values import is_english

_LONGEST_WORD = 200
_LONGEST_PHRASE = 40  # words
_HUM = re.compile("h+m+|m{2,}|mm?h+m+|х+м+|м{2,}", re.IGNORECASE)
_PHRASE_END = re.compile(r"[.,:](?!\d)|[!?;…—。、\n]")


@dataclass(frozen=True)
class Word:
    """`ways` is empty for a word that cannot be read."""

    text: str
    ways: tuple[Phones, ...]


Reading = tuple[Word, ...]
Choice = tuple[Reading, ...]  # what may be said at one place in a line, the likeliest first; most have one word


class Unreadable(Exception):
    """The line's language needs an extra that is not installed."""


def read_line(text: str, language: str, own: Mapping[str, str]) -> list[Choice]:
    """`text` is as a writer types it. `own` respells words, or gives their phones."""
    line: list[Choice] = []
    for passage in passages(text):
        if len(passage) == 1:
            line += _read_own(passage[0], language, own)
            continue
        readings: list[Reading] = []
        for wording in passage:
            try:
                choices = _read_own(wording, language, own)
            except Unreadable:
                if wording == passage[0]:
                    raise
                continue
            found = [*choices[0]] if len(choices) == 1 else [likeliest(choices)]
            readings += [each for each in found if wording == passage[0] or all(word.ways for word in each)]
        line += [tuple(dict.fromkeys(readings))] if any(readings) else []
    return line


def likeliest(line: Sequence[Choice]) -> Reading:
    return tuple(word for choice in line for word in choice[0])


def _read_own(text: str, language: str, own: Mapping[str, str]) -> list[Choice]:
    line: list[Choice] = []
    for piece, said in split_own(text, own):
        if said is None:
            line += _read(piece, language)
            continue
        if is_phones(said):
            phones = tuple(re.sub(r"\d", "", said.strip("/")).split())
        else:
            phones = tuple(p for word in likeliest(_read(said, language)) if word.ways for p in word.ways[0])
        line.append(((_word(piece, [phones]),),))
    return line


def _word(text: str, ways: Sequence[Phones]) -> Word:
    return Word(text, (("M",), ("HH", "M")) if _HUM.fullmatch(text) else tuple(filter(None, ways)))


def _read(text: str, language: str) -> list[Choice]:
    if not (written := split_words(text)):
        return []
    if is_english(language):
        return [
            tuple(tuple(_word(word, english.pronounce(word)) for word in each.split()) for each in readings)
            for readings in (english.readings(word[:_LONGEST_WORD]) for word in written)
        ]
    if language.partition("-")[0] == "ja":
        if not japanese.can_read(text):
            raise Unreadable
        words = [_word(w, japanese.pronounce(said) or english.pronounce(said)) for w, said in japanese.readings(text)]
    elif voice := espeak.voice_for(language):
        words = [word for phrase in _PHRASE_END.split(text) for word in _read_phrase(split_words(phrase), voice)]
    else:
        raise Unreadable
    return [((word,),) for word in words]


def _read_phrase(written: list[str], voice: str) -> list[Word]:
    words: list[Word] = []
    for _, group in groupby(enumerate(written), lambda at: (at[0] // _LONGEST_PHRASE, bool(_HUM.fullmatch(at[1])))):
        phrase = [word[:_LONGEST_WORD] for _, word in group]
        words += map(_word, phrase, espeak.pronounce([_for_espeak(word) for word in phrase], voice))
    return words


def _for_espeak(word: str) -> str:
    """It would spell out a drawn-out word, and read "$5" in the order in which it is written."""
    word = re.sub(r"([^\W\d])\1{2,}", r"\1", word, flags=re.IGNORECASE) if not word.isupper() or len(word) > 4 else word
    return f"{word[1:]} {word[0]}" if word[0] in numbers.CURRENCIES else word
