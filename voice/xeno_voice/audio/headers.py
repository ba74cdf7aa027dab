"""The length that an ordinary WAV, FLAC or Ogg states, which a bank needs for every take.

libsndfile gives the same, but takes several times as long over a WAV or a FLAC, and forty times over an Ogg.
"""

import io
import os
import struct

from xeno_voice.audio.chunks import walk

_WHOLE = 2**16  # bytes; most takes are read in one call
_LARGEST_OGG = 2**20  # whose pages are all looked at
_READ_ONLY = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_UNCOMPRESSED = (1, 3, 0xFFFE)  # a WAV's kinds: whole numbers, floats, and either of those in the longer header
_OGG_FIRST, _OGG_LAST = b"OggS\0\2", 4  # a stream's first page; the flag of its last


def header_of(path: str) -> tuple[float | None, int, bytes]:
    """Its seconds, or None where only opening it properly can tell; its size; and its first bytes."""
    file = os.open(path, _READ_ONLY)
    try:
        data = os.read(file, wanted := _WHOLE if path.endswith((".ogg", ".opus")) else 4096)
        size = os.fstat(file).st_size if len(data) == wanted else len(data)
        if data.startswith(b"OggS") and len(data) < size <= _LARGEST_OGG:
            data += os.read(file, size - len(data))
    finally:
        os.close(file)
    try:
        read = _READERS.get(data[:4])
        return read(data, size) if read else None, size, data
    except (struct.error, ZeroDivisionError, IndexError):
        return None, size, data


def _wav(data: bytes, size: int) -> float | None:
    kind = rate = frame = 0
    for chunk in walk(io.BytesIO(data), 12, len(data)):
        if chunk.name == b"fmt ":
            kind, _, rate, _, frame = struct.unpack_from("<HHIIH", data, chunk.start)
        elif chunk.name == b"data":
            is_whole = struct.unpack_from("<I", data, 4)[0] + 8 == size >= chunk.end > chunk.start
            return (chunk.end - chunk.start) // frame / rate if is_whole and kind in _UNCOMPRESSED else None
    return None


def _flac(data: bytes, size: int) -> float | None:
    (bits,) = struct.unpack_from(">Q", data, 18)
    return int(bits & (2**36 - 1)) / int(bits >> 44) or None


def _ogg(data: bytes, size: int) -> float | None:
    last = data.rfind(b"OggS\0")
    flags, position, serial, _, _, segments = struct.unpack_from("<BqIIIB", data, last + 5)
    end = last + 27 + segments + sum(data[last + 27 : last + 27 + segments])
    is_one_stream = data[14:18] == serial.to_bytes(4, "little") and data.rfind(_OGG_FIRST) == 0
    if not (end == size and flags & _OGG_LAST and is_one_stream and position > 0):
        return None
    if data.startswith(b"\1vorbis", 28):
        return int(position) / int(struct.unpack_from("<I", data, 40)[0])
    return int(position - struct.unpack_from("<H", data, 38)[0]) / 48_000 if data.startswith(b"OpusHead", 28) else None


_READERS = {b"RIFF": _wav, b"fLaC": _flac, b"OggS": _ogg}
