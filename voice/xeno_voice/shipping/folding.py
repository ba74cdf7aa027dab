"""Python's own Unicode data as a bank's FOLD section, so that the native library folds names as `core.names` does."""

import struct
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import groupby

DECOMPOSITION, CASE_FOLDING, COMBINING_CLASS, COMPOSITION, ALPHANUMERIC = range(5)
_CHARACTERS = range(0x80, 0x40000)  # the higher planes have no letters or marks that fold
_HANGUL = range(0xAC00, 0xD7A4)  # it composes by arithmetic


@cache
def folding_tables() -> bytes:
    rows = sorted(_rows(), key=lambda row: row[:2])
    return b"".join(struct.pack("<III", table << 24 | code, first, second) for table, code, first, second in rows)


def _rows() -> Iterator[tuple[int, int, int, int]]:
    for code in range(0x41, 0x5B):
        yield CASE_FOLDING, code, code + 32, 0
    for code, character in zip(_CHARACTERS, map(chr, _CHARACTERS), strict=True):
        if (folded := character.casefold()) != character:
            yield from ((CASE_FOLDING, code, ord(part), 0) for part in folded)
        if rank := unicodedata.combining(character):
            yield COMBINING_CLASS, code, rank, 0
        if (parts := unicodedata.decomposition(character)) and code not in _HANGUL:
            yield from ((DECOMPOSITION, code, ord(part), 0) for part in unicodedata.normalize("NFKD", character))
            if not parts.startswith("<") and unicodedata.is_normalized("NFC", character):
                first, second = (int(part, 16) for part in parts.split())
                yield COMPOSITION, first, second, code
    for is_alphanumeric, run in groupby(map(chr, _CHARACTERS), str.isalnum):
        if is_alphanumeric:
            letters = list(run)
            yield ALPHANUMERIC, ord(letters[-1]), ord(letters[0]), 0
