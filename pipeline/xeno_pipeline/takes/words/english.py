"""English pronunciations: the CMU dictionary where it has the word, and spelling rules where it has not."""

import re
import unicodedata

from xeno_pipeline.takes.words import numbers
from xeno_pipeline.takes.words.dictionary import Phones, look_up

_SHORT_FORMS = {
    "lv": "level", "lvl": "level", "vs": "versus|v s", "exp": "e x p|experience", "hp": "h p", "mp": "m p", "pm": "p m",
    "%": "percent", "&": "and", "+": "plus", "x": "x|times|ten", "etc": "et cetera",
    "ii": "two|the second", "iii": "three|the third", "iv": "four|the fourth|i v",
    "mt": "mount", "dr": "doctor|drive", "st": "saint|street",
    "sgt": "sergeant", "lt": "lieutenant", "capt": "captain", "cpt": "captain", "cmdr": "commander",
    "km": "kilometers|k m", "kg": "kilograms|kilos", "ft": "feet|foot|fort", "m": "m|meters|million",
}  # fmt: skip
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


def is_cry(word: str) -> bool:
    """A spelling of a noise, such as "Haaaah" or "Urgh", which says little about how it will be acted."""
    word = word.lower()
    stretched = bool(re.search(r"([a-z])\1\1", word))
    short = re.sub(r"(.)\1+", r"\1", word)
    is_noise = not look_up(word) or short.endswith(("h", "ha", "gh")) or short in ("ha", "ow", "hm", "m", "of")
    return bool(_CRY.fullmatch(short) and (stretched or is_noise) and word not in ("of", "off", "high", "rough"))


def expand(word: str) -> list[str]:
    """Numbers and short forms as the words that are most likely said for them."""
    return readings(word)[0].split()


def readings(word: str) -> list[str]:
    """What may be said for a word as `split_words` gives it, the likeliest first."""
    if re.fullmatch(numbers.PATTERN, word):
        return numbers.readings(word)
    if word.lower() in _SHORT_FORMS:
        return _SHORT_FORMS[word.lower()].split("|")
    if not (initials := re.fullmatch("([A-Z]{2,6})('?s)?", word)):
        return [word]
    letters = " ".join(initials[1]) + ("'s" if initials[2] else "")
    is_word = look_up(word.lower()) or is_cry(word) or (len(initials[1]) > 3 and re.search("[AEIOUY]", word))
    return [word, letters] if is_word else [letters, word]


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
