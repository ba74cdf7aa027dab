"""Other languages, by way of espeak-ng's IPA and the nearest English phones. Needs the `languages` extra."""

import ctypes
import re
import threading
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import accumulate, chain, groupby, pairwise
from pathlib import Path

from xeno_pipeline.takes.words.dictionary import Phones
from xeno_pipeline.takes.words.narrow import narrow_path

_SYNCHRONOUS, _DO_NOT_EXIT, _UTF8, _IPA = 2, 0x8000, 1, 2  # from speak_lib.h
# Where a language's code is not the name of a voice, or its regions have voices of their own, and whose each is.
_VOICES = {
    "es": {"es-ES": "es", "es-419": "es-419"},
    "pt": {"pt-PT": "pt", "pt-BR": "pt-br"},
    "zh": {"zh-CN": "cmn", "zh-TW": "cmn", "zh-HK": "yue", "zh-Hans-HK": "yue", "zh-Hans-MO": "yue"},
    "no": {"no": "nb"},
    "nn": {"nn": "nb"},
}
_NEAREST = {
    sign: phones.split()
    for phones, signs in {
        "AA": "a ɑ ä ɶ A", "AE": "æ", "AH": "ʌ ə ɐ ɜ ɘ ɤ", "AO": "ɔ ɒ", "EH": "e ɛ", "ER": "ɚ ɝ", "IH": "ɪ ɨ ᵻ ɯ",
        "IY": "i", "OW": "o ø oʊ əʊ", "UH": "ʊ œ ɵ ɞ ʏ", "UW": "u ʉ y", "AY": "aɪ", "AW": "aʊ", "EY": "eɪ",
        "OY": "ɔɪ ɔø ɔʏ",
        "P": "p", "B": "b ɓ β", "M": "m ɱ", "F": "f ɸ", "V": "v ʋ", "W": "w ʍ ɥ", "TH": "θ", "DH": "ð", "T": "t ʈ",
        "D": "d ɖ ɗ ɟ", "S": "s", "Z": "z ʑ", "SH": "ʃ ʂ ɕ S", "ZH": "ʒ ʐ Z", "CH": "tʃ tɕ tʂ c ʧ tS",
        "JH": "dʒ dʑ dʐ ʤ dZ",
        "N": "n ɳ ɲ ɴ", "NG": "ŋ N", "L": "l ɭ ɫ ʎ ɬ ɺ", "R": "r ɾ ɹ ɻ ɽ ʀ ʁ", "Y": "j ʝ", "K": "k q", "G": "ɡ g ɣ ɢ ɰ",
        "HH": "h x χ ç ɦ ħ X",
    }.items()
    for sign in signs.split()
}  # fmt: skip
# Where espeak-ng does not mean by a sign what the IPA does: y for a vowel that is not round, and ɜ for a third tone.
_OWN_SIGNS = {
    "ru": {"y": "ɨ", "ɵ": "o", 'u"': "u"},
    "pt": {"y": "i"},
    "vi": {"y": "ɨ", "ɜ": ""},
    "cmn": {"ɜ": "", "ts.h": "tʃ", "ts.": "tʃ", "s.": "ʃ", "i.": "ɨ", "i̪": "ɨ"},
    "yue": {"ɜ": "", "nɡ": "ŋ", "aa": "a", "oe": "œ", "eo": "ɵ", "z": "ts", "c": "ts"},
    "hak": {"ɜ": ""},
    "th": {"ɜ": ""},
    "my": {"ɜ": ""},
    "shn": {"ɜ": ""},
    "et": {"ɵ": "ɤ"},
}
_SIGN = re.compile("|".join(sorted(_NEAREST, key=len, reverse=True)))
_lock = threading.Lock()  # the library has one voice for the whole process
_selected: list[str] = []


@cache
def _library() -> ctypes.CDLL | None:
    try:
        import espeakng_loader
    except ImportError:
        return None
    library = ctypes.CDLL(espeakng_loader.get_library_path())
    library.espeak_TextToPhonemes.restype = ctypes.c_char_p
    data = narrow_path(Path(espeakng_loader.get_data_path()))
    started = library.espeak_Initialize(_SYNCHRONOUS, 0, bytes(data), _DO_NOT_EXIT)
    return library if started > 0 else None


def is_installed() -> bool:
    return _library() is not None


@cache
def voice_for(language: str) -> str | None:
    """espeak-ng's name for a language such as `es-mx` or `fr`, if it has one."""
    library = _library()
    with _lock:
        _selected.clear()
        for name in _names_for(language):
            if library and name.replace("-", "").isalnum() and library.espeak_SetVoiceByName(name.encode()) == 0:
                return name
    return None


def _names_for(language: str) -> list[str]:
    """The names to try: its own, its region's, that of the nearest region with a voice, and its language's."""
    from langcodes import Language  # slow to import, and English does without

    try:
        tag = Language.get(language)  # which also knows older codes: he for iw, and yue for zh-yue
    except ValueError:
        tag = Language.make(language.partition("-")[0])
    base = tag.language or ""
    names = [f"{base}-{tag.territory}".lower()] if tag.territory else []
    if voices := _VOICES.get(base):
        names.append(voices[min(voices, key=lambda own: tag.distance(Language.get(own)))])
    return [language, *names, base]


def pronounce(words: Sequence[str], voice: str) -> list[list[Phones]]:
    """The ways of saying each word of a phrase.

    The phrase is read whole, since words change each other: Czech "s" alone is the letter's name, and French links
    one word to the next. espeak-ng also joins and parts words as it reads, so the phrase's phones are shared out by
    laying them against those of each word alone.
    """
    alone = [tuple(chain(*_read(word, voice))) for word in words]
    together = _read(" ".join(words), voice)
    if len(together) != len(words) or any(abs(len(a) - len(b)) > 3 for a, b in zip(alone, together, strict=True)):
        together = _share(tuple(chain(*together)), alone)
    return [[way for way in dict.fromkeys(ways) if way] for ways in zip(together, alone, strict=True)]


def _share(phones: Phones, alone: list[Phones]) -> list[Phones]:
    expected, places = tuple(chain(*alone)), [0]
    for _, start, end, first, last in SequenceMatcher(None, expected, phones, autojunk=False).get_opcodes():
        places += [first + round((last - first) * (at + 1) / (end - start)) for at in range(end - start)]
    places[-1] = len(phones)
    return [phones[places[start] : places[end]] for start, end in pairwise(accumulate(map(len, alone), initial=0))]


def _read(phrase: str, voice: str) -> list[Phones]:
    """The phones of each word, as espeak-ng parts them."""
    library, text, clauses = _library(), ctypes.c_char_p(phrase.encode()), []
    assert library, "only a voice from voice_for can be given"
    with _lock:
        if _selected != [voice]:  # choosing a voice reads its files again
            library.espeak_SetVoiceByName(voice.encode())
            _selected[:] = [voice]
        while text.value:
            clauses.append((library.espeak_TextToPhonemes(ctypes.byref(text), _UTF8, _IPA) or b"").decode())
    ipa = re.sub(r"\([a-z-]+\)", "", " ".join(clauses))  # where it changes language for a foreign word
    for sign, meant in _OWN_SIGNS.get(voice.partition("-")[0], {}).items():
        ipa = ipa.replace(sign, meant)
    words = [_SIGN.findall(word) for word in unicodedata.normalize("NFD", ipa).replace("c\u0327", "ç").split()]
    return [tuple(phone for phone, _ in groupby(p for sign in word for p in _NEAREST[sign])) for word in words if word]
