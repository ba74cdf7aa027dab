"""A WAV's chunks. One of odd size should be followed by a byte of padding, and many programs leave that out."""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO

from xeno_voice.audio.framing import is_padding

_CUES = re.compile(rb"cue .{16}data", re.DOTALL)
_TAIL = 2**20  # bytes at the end of a file, in which markers that could not be reached are looked for
_SEE_DS64 = 0xFFFFFFFF  # the size of an RF64's samples


class BadChunks(Exception):
    """The file has markers, but a chunk before them has the wrong size."""


def read_chunks(file: BinaryIO, names: tuple[bytes, ...]) -> dict[bytes, list[bytes]]:
    """The contents of the chunks that have these names, at the top or in a LIST. A file that is no WAV has none."""
    found: dict[bytes, list[bytes]] = {name: [] for name in names}
    if _read(file, 0, 4) not in (b"RIFF", b"RF64", b"BW64"):
        return found
    size, has_cues = file.seek(0, io.SEEK_END), False
    for name, start, end in _walk(file, 12, size):
        has_cues |= name == b"cue "
        for inner, first, last in _walk(file, start + 4, end) if name.upper() == b"LIST" else [(name, start, end)]:
            if inner in found:
                found[inner].append(_read(file, first, last - first))
    if not has_cues and _CUES.search(_read(file, max(0, size - _TAIL), _TAIL)):
        raise BadChunks
    return found


def _walk(file: BinaryIO, at: int, end: int) -> Iterator[tuple[bytes, int, int]]:
    """Each chunk's name, and where its content starts and ends."""
    long_size = 0
    while at + 8 <= end and any(head := _read(file, at, 8)):
        name, size, start = head[:4], int.from_bytes(head[4:], "little"), at + 8
        if name == b"ds64":
            long_size = int.from_bytes(_read(file, start + 8, 8), "little")
        elif name == b"data" and size == _SEE_DS64 and long_size:
            size = long_size
        at = start + size
        yield name, start, min(at, end)
        if size % 2 and is_padding(_read(file, at, 5)):
            at += 1


def _read(file: BinaryIO, at: int, count: int) -> bytes:
    file.seek(at)
    return file.read(count)
