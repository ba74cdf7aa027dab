"""Other languages, by way of espeak-ng's IPA and the nearest English phones. Needs the `languages` extra."""

import ctypes
import re
import threading
from functools import cache
from pathlib import Path

from xeno_pipeline.narrow import narrow_path

_SYNCHRONOUS, _DO_NOT_EXIT, _UTF8, _IPA = 2, 0x8000, 1, 2  # from speak_lib.h
_ALIASES = {"zh": "cmn", "zh-cn": "cmn", "zh-tw": "cmn", "zh-hans": "cmn", "zh-hant": "cmn", "zh-hk": "yue", "no": "nb"}
_NEAREST = {
    sign: phones.split()
    for phones, signs in {
        "AA": "a ɑ ä ɶ", "AE": "æ", "AH": "ʌ ə ɐ ɜ ɘ ɤ", "AO": "ɔ ɒ", "EH": "e ɛ", "ER": "ɚ ɝ", "IH": "ɪ ɨ ᵻ",
        "IY": "i", "OW": "o ø oʊ əʊ", "UH": "ʊ ɯ œ ɵ ɞ ʏ", "UW": "u ʉ y", "AY": "aɪ", "AW": "aʊ", "EY": "eɪ",
        "OY": "ɔɪ ɔø ɔʏ",
        "P": "p", "B": "b ɓ", "M": "m ɱ", "F": "f ɸ", "V": "v ʋ β", "W": "w ʍ ɥ", "TH": "θ", "DH": "ð", "T": "t ʈ",
        "D": "d ɖ ɗ ɟ", "S": "s", "Z": "z ʑ", "SH": "ʃ ʂ ɕ", "ZH": "ʒ ʐ", "CH": "tʃ tɕ tʂ c ʧ", "JH": "dʒ dʑ dʐ ʤ",
        "N": "n ɳ ɲ ɴ", "NG": "ŋ", "L": "l ɭ ɫ ʎ ɬ ɺ", "R": "r ɾ ɹ ɻ ɽ ʀ ʁ", "Y": "j ʝ", "K": "k q", "G": "ɡ g ɣ ɢ ɰ",
        "HH": "h x χ ç ɦ ħ",
    }.items()
    for sign in signs.split()
}  # fmt: skip
_OWN_SIGNS = {"ru": {"y": ["IH"]}}  # espeak-ng writes ы with the sign of a rounded vowel
_SIGN = re.compile("|".join(sorted(_NEAREST, key=len, reverse=True)))
_lock = threading.Lock()  # the library has one voice for the whole process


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
    """espeak-ng's name for a language such as `pt-br` or `fr`, if it has one."""
    library, base = _library(), language.partition("-")[0]
    with _lock:
        for name in (_ALIASES.get(language, language), _ALIASES.get(base, base)):
            if library and name.replace("-", "").isalnum() and library.espeak_SetVoiceByName(name.encode()) == 0:
                return name
    return None


def pronounce(word: str, voice: str) -> list[tuple[str, ...]]:
    library, text, clauses = _library(), ctypes.c_char_p(word.encode()), []
    assert library, "only a voice from voice_for can be given"
    with _lock:
        library.espeak_SetVoiceByName(voice.encode())
        while text.value:
            clauses.append((library.espeak_TextToPhonemes(ctypes.byref(text), _UTF8, _IPA) or b"").decode())
    ipa = re.sub(r"\([a-z-]+\)", "", " ".join(clauses))  # where it changes language for a foreign word
    own = _OWN_SIGNS.get(voice, {})
    phones = [phone for sign in _SIGN.findall(ipa) for phone in own.get(sign, _NEAREST[sign])]
    return [tuple(phones)] if phones else []
