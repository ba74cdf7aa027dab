"""The CMU Pronouncing Dictionary, from the copy in IPA that gruut's English data holds."""

import sqlite3
from bisect import bisect_left
from contextlib import closing
from functools import cache

from gruut_lang_en import get_lang_dir

Phones = tuple[str, ...]

_SIGNS = """ɑ AA æ AE ʌ AH ə AH ɔ AO aʊ AW aɪ AY ɛ EH ɚ ER eɪ EY ɪ IH i IY oʊ OW ɔɪ OY ʊ UH u UW θ TH ð DH ɡ G ŋ NG h HH
t͡ʃ CH d͡ʒ JH ʃ SH ʒ ZH ɹ R j Y""".split()  # noqa: SIM905 - the other consonants are their own capitals
_PHONES = dict(zip(_SIGNS[::2], _SIGNS[1::2], strict=True))


@cache
def _entries() -> list[bytes]:
    """The table has no index, and this is the quickest way to read it whole."""
    query = (
        "SELECT CAST(group_concat(word || ' ' || pron_order || ' ' || phonemes, char(10)) AS BLOB) FROM word_phonemes"
    )
    with closing(sqlite3.connect(get_lang_dir() / "lexicon.db")) as lexicon:
        return sorted(lexicon.execute(query).fetchone()[0].splitlines())


def look_up(word: str) -> list[Phones]:
    """The ways of saying a word in small letters, the likeliest first."""
    entries, key = _entries(), word.encode() + b" "
    first = bisect_left(entries, key)
    own = (entry.decode().split()[2:] for entry in entries[first : first + 10] if entry.startswith(key))
    return [*dict.fromkeys(tuple(_PHONES.get(s.strip("ˈˌ"), s.strip("ˈˌ").upper()) for s in signs) for signs in own)]
