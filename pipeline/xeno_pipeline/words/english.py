"""English pronunciations: the CMU dictionary where it has the word, and spelling rules where it has not."""

import re
import unicodedata
from bisect import bisect_left
from functools import cache
from pathlib import Path

from pocketsphinx import get_model_path

Phones = tuple[str, ...]

_SHORT_FORMS = {"lv": "level", "lvl": "level", "vs": "versus", "exp": "e x p", "mt": "mount", "hp": "h p", "mp": "m p"}
_SHORT_FORMS |= {"%": "percent", "&": "and", "+": "plus", "ii": "two", "iii": "three", "iv": "four"}
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SCALES = ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred"))
_ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth", "nine": "ninth"}
_ORDINALS |= {"twelve": "twelfth"}
_CRY = re.compile(r"(?:[ghknrwy]{0,3}[aeiou]{1,2}[ghr]{0,3})?(?:h[aeiou])*|[ghkmnr]+|h?mph|of|tch|tsk|p[fh]+t?")

# The first pattern that matches at each letter gives its phones. Lips need the consonants and roughly the vowels.
_CONSONANT = "[bcdfghjklmnpqrstvwxz]"
_LONG = f"(?={_CONSONANT}es?$)"
_RULES = [
    (re.compile(pattern), tuple(phones.split()))
    for pattern, _, phones in (
        rule.strip().partition(">")
        for rule in rf"""
        tion>SH AH N; sion>ZH AH N; t?ch>CH; sch>SH; sh>SH; zh>ZH; ph>F; th>TH; wh>W; [ck]+h?(?<!c)>K; qu>K W; ng+>NG;
        ^kn>N; ^wr>R; mb$>M; dg>JH; igh>AY; ^gh>G; gh>G; c(?=[eiy])>S; c+>K; g(?=e$)>JH; ^x>Z; x>K S; ^y(?=[aeiou])>Y;
        (?<=[aeiou])y(?=[aou])>Y; a+r+(?![aeiouy])>AA R; or+(?![aeiouy])>AO R; [eiuy]r+(?![aeiouy])>ER;
        ee+|ea|ie>IY; oo+h*|ew|ue|uu+|ui>UW; oa|oe|ow$|oh>OW; ou|ow|ao>AW; o[iy]>OY; a[iye]|e[iy]>EY; a[uw]>AO;
        aa+h*|ah>AA; eh>EH; uh>AH; ii+>IY; a{_LONG}>EY; i{_LONG}>AY; o{_LONG}>OW; u{_LONG}>UW;
        (?<=[aeiouy]{_CONSONANT})e(?=s?$)>; (?<={_CONSONANT})le$>AH L; a(?={_CONSONANT}{{2}})>AE; a>AA; e>EH;
        [iy](?=$|[aeou])>IY; [iy]>IH; o>OW; u(?={_CONSONANT}{{2}}|{_CONSONANT}$)>AH; u>UW; b+>B; d+>D; f+>F; g+>G;
        h+>HH; j>JH; l+>L; m+>M; n+>N; p+>P; q>K; r+>R; s+>S; t+>T; v+>V; w+>W; z+>Z""".split(";")
    )
]


@cache
def _dictionary() -> list[bytes]:
    return sorted(Path(get_model_path("en-us/cmudict-en-us.dict")).read_bytes().splitlines())


def look_up(word: str) -> list[Phones]:
    entries, key = _dictionary(), word.encode()
    first = bisect_left(entries, key + b" ")
    own = [entry for entry in entries[first : first + 40] if entry.startswith((key + b" ", key + b"("))]
    return [tuple(entry.decode().split()[1:]) for entry in own]


def is_cry(word: str) -> bool:
    """A spelling of a noise, such as "Haaaah" or "Urgh", which says little about how it will be acted."""
    word = word.lower()
    stretched = bool(re.search(r"([a-z])\1\1", word))
    short = re.sub(r"(.)\1+", r"\1", word)
    is_noise = not look_up(word) or short.endswith(("h", "ha", "gh")) or short in ("ha", "ow", "hm", "m", "of")
    return bool(_CRY.fullmatch(short) and (stretched or is_noise) and word not in ("of", "off", "high", "rough"))


def expand(word: str) -> list[str]:
    """Numbers and short forms as the words that are said for them."""
    if number := re.fullmatch(r"([\d,]+)((?:[.,]\d+)*)(st|nd|rd|th)?", word):
        digits = number[1].replace(",", "")
        words = _number(int(digits)) if len(digits) <= 12 else [_SMALL[int(digit)] for digit in digits]
        words += [_SMALL[int(sign)] if sign.isdigit() else "point" for sign in number[2]]
        if number[3]:
            words[-1] = _ORDINALS.get(words[-1]) or re.sub("y$", "ie", words[-1]) + "th"
        return words
    if word.lower() in _SHORT_FORMS:
        return _SHORT_FORMS[word.lower()].split()
    is_initials = word.isupper() and len(word) <= 4 and not re.search("[AEIOUY]", word)
    return list(word) if is_initials and not look_up(word.lower()) and not is_cry(word) else [word]


def _number(value: int) -> list[str]:
    for size, name in _SCALES:
        if value >= size:
            return [*_number(value // size), name, *(_number(value % size) if value % size else [])]
    return [_SMALL[value]] if value < 20 else [_TENS[value // 10 - 2], *([_SMALL[value % 10]] if value % 10 else [])]


def pronounce(word: str) -> list[Phones]:
    """The ways in which the word may be said, the likeliest first; none if it has no Latin letters."""
    word = re.sub(r"[^a-z']", "", unicodedata.normalize("NFKD", word.casefold()))
    if word.endswith("in'") and (full := look_up(word[:-1] + "g")):
        return [(*way[:-1], "N") for way in full]
    word = word.strip("'")
    if not word:
        return []
    if found := look_up(word):
        return found
    if word.endswith("'s"):
        return [(*way, "Z") for way in pronounce(word[:-2])]
    doubled, single = re.sub(r"(.)\1{2,}", r"\1\1", word), re.sub(r"(.)\1{2,}", r"\1", word)
    if doubled != word and "aa" not in word and (found := look_up(single) + look_up(doubled)):
        return found  # "Nooo", "Kiiiill"
    return [*dict.fromkeys([*_compound(word), _spell(doubled.replace("'", ""))])]


def _compound(word: str) -> list[Phones]:
    for cut in range(len(word) - 4, 3, -1):
        if (head := look_up(word[:cut])) and (tail := look_up(word[cut:])):
            return [head[0] + tail[0]]
    return []


def _spell(word: str) -> Phones:
    phones: list[str] = []
    at = 0
    while at < len(word):
        found, sounds = next((found, sounds) for pattern, sounds in _RULES if (found := pattern.match(word, at)))
        phones += sounds
        at = found.end()
    return tuple(phones)
