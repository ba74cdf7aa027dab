"""Japanese. Kana are read directly; kanji need Janome, from the `languages` extra, to give their readings."""

import re
import unicodedata
from functools import cache
from typing import Any

_VOWELS = {"A": "AA", "I": "IY", "U": "UH", "E": "EH", "O": "OW"}
# By Unicode's names for the kana, which spell し as SI and ふ as HU.
_ONSETS = {
    "SI": "SH",
    "TI": "CH",
    "TU": "T S",
    "HU": "F",
    "ZI": "JH",
    "DI": "JH",
    "DU": "Z",
    "WO": "",
    "H": "HH",
    "R": "L",
}
_DIGITS = ("", "イチ", "ニ", "サン", "ヨン", "ゴ", "ロク", "ナナ", "ハチ", "キュー")
_SCALES = ((10**8, "オク"), (10**4, "マン"), (1000, "セン"), (100, "ヒャク"), (10, "ジュー"))
_KANJI = re.compile("[\u3005\u3400-\u9fff]")


@cache
def _tokenizer() -> Any:
    try:
        from janome.tokenizer import Tokenizer
    except ImportError:
        return None
    return Tokenizer()


def can_read(text: str) -> bool:
    return not _KANJI.search(text) or _tokenizer() is not None


def readings(text: str) -> list[tuple[str, str]]:
    """Each word as written and as said, in kana; a word in another script is given back as it is."""
    words: list[tuple[str, str]] = []
    for written, said in _tokens(text):
        if written.isdecimal() and len(written) <= 12:
            said = _number(int(written)) or "ゼロ"
        if words and said[0] in "ーァィゥェォャュョッぁぃぅぇぉゃゅょっ":
            written, said = words[-1][0] + written, words.pop()[1] + said
        words.append((written, said))
    return words


def _tokens(text: str) -> list[tuple[str, str]]:
    if _tokenizer() is None:
        return [(word, word) for word in re.findall(r"\d+|[a-zA-Z']+|[^\W\da-zA-Z]+", text)]
    tokens = [token for token in _tokenizer().tokenize(text) if re.search(r"\w", token.surface)]
    return [(token.surface, token.surface if token.phonetic == "*" else token.phonetic) for token in tokens]


def _number(value: int) -> str:
    for size, name in _SCALES:
        if value >= size:
            return (_number(value // size) if value // size > 1 or size > 1000 else "") + name + _number(value % size)
    return _DIGITS[value]


def pronounce(kana: str) -> list[tuple[str, ...]]:
    phones: list[str] = []
    for sign in kana:
        name = re.fullmatch(r"(?:HIRAGANA|KATAKANA) LETTER (SMALL )?(\w+)", unicodedata.name(sign, ""))
        if name is None or (name[1] and name[2] == "TU"):
            continue  # ー and っ only lengthen their neighbours
        syllable = name[2]
        if syllable == "N":
            phones.append("N")
            continue
        onset = _ONSETS.get(syllable, _ONSETS.get(syllable[:-1], syllable[:-1])).split()
        if name[1] and phones and phones[-1] in _VOWELS.values():  # キャ, ファ: it takes the place of the vowel before
            replaced = phones.pop()
            if not onset and replaced == "UH" and syllable[-1] != "U" and phones[-1:] != ["F"]:
                onset = ["W"]
        if phones[-1:] == ["N"] and onset[:1] in (["P"], ["B"], ["M"]):
            phones[-1] = "M"  # ん closes the lips before these
        lengthens = phones[-1:] == [_VOWELS[syllable[-1]]] or (syllable == "U" and phones[-1:] == ["OW"])
        if onset or not lengthens:
            phones += [*onset, _VOWELS[syllable[-1]]]
    if not phones:
        return []
    whispered = re.sub(r"\b(K|S|SH|CH|F|HH|P) (?:IY|UH)(?= (?:K|S|SH|CH|T|F|HH|P)\b|$)", r"\1", " ".join(phones))
    return list(dict.fromkeys([tuple(phones), tuple(whispered.split())]))
