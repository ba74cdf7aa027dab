"""What an audio file's framing says of it: where its sounds are, and whether it is all there.

libsndfile and FFmpeg pass over a missing end in silence, and stop or stumble where two files were joined.
tests/pipeline/test_decoding.py shows what they do alone with each kind of file that is looked into here.
"""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from xeno_voice.audio.chunks import CHUNK_NAME, ByteOrder, read_at, walk

_SIZE_UNKNOWN = 1_999_000_000  # and above: what a program that could not go back leaves in a header
_SLACK = 8  # bytes by which writers miscount a chunk
_PADDING = 4096  # bytes of no chunk that may follow the samples without being samples
_TAGS = (b"ID3", b"TAG", b"APETAGEX")
_OGG_FIRST, _OGG_LAST = 2, 4  # a page's flags
_MPEG_RATES = (44_100, 48_000, 32_000)
_MPEG1_KBITS = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0)
_MPEG2_KBITS = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0)
_MP3_OR_TAG = re.compile(rb"ID3[\2-\4]\0|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]")
_OGG_PAGE = re.compile(rb"OggS\0")
_NOT_ZERO = re.compile(rb"[^\0]")
_SEARCH = 2**16  # bytes


@dataclass(frozen=True)
class Framing:
    """`parts` are the byte ranges that each hold one sound, in the FFmpeg format `container` if that is known.

    `open_ended` is for a file that does not say where its sound ends, and `runs_on` for one whose samples go past that.
    `head` is the start of a file that lacks some padding, with that put in. It goes before the one part.
    """

    parts: list[range]
    container: str | None = None
    cut_short: bool = False
    open_ended: bool = False
    runs_on: bool = False
    head: bytes = b""


def framing_of(file: BinaryIO) -> Framing:
    size, head = file.seek(0, io.SEEK_END), read_at(file, 0, 40)
    if head[:4] in (b"RIFF", b"RF64", b"BW64", b"RIFX") and head[8:12] == b"WAVE":
        return _chunks(file, size, "wav", b"data", "big" if head[:4] == b"RIFX" else "little")
    if head[:4] == b"FORM" and head[8:11] == b"AIF":
        return _chunks(file, size, "aiff", b"SSND", "big")
    if head[:4] == b"riff":
        return Framing([range(size)], "w64", size + _SLACK < int.from_bytes(head[16:24], "little") < 2**62)
    if head[:4] == b".snd":
        return Framing(
            [range(size)], cut_short=size < int.from_bytes(head[8:12]) + int.from_bytes(head[4:8]) < _SIZE_UNKNOWN
        )
    if head[:4] == b"OggS":
        return _ogg(file, size)
    if head[:4] == b"\x1aE\xdf\xa3":
        return _matroska(file, size)
    return _mp3(file, size) or Framing([range(size)])


def _find(file: BinaryIO, pattern: re.Pattern[bytes], start: int, size: int) -> Iterator[int]:
    for at in range(start, size, _SEARCH):
        yield from (at + found.start() for found in pattern.finditer(read_at(file, at, _SEARCH + 8)))


def _chunks(file: BinaryIO, size: int, container: str, samples: bytes, order: ByteOrder) -> Framing:
    mended, rest = b"", 0
    for name, start, end, lacks_padding, is_long in walk(file, 12, size, order, is_wav=container == "wav"):
        if not CHUNK_NAME.match(name):
            break
        if name == samples:
            parts = [range(rest, size)]
            if end - start >= _SIZE_UNKNOWN and not is_long:
                return Framing(parts, container, open_ended=end > size, head=mended)
            is_empty = end == start
            runs_on = size - end > (0 if is_empty else _PADDING) and _are_samples(file, end, size, order, is_empty)
            return Framing(parts, container, end > size + _SLACK, runs_on, runs_on, mended)
        if lacks_padding:
            mended, rest = mended + read_at(file, rest, end - rest) + b"\0", end
    return Framing([range(size)], container)


def _are_samples(file: BinaryIO, at: int, size: int, order: ByteOrder, is_empty: bool) -> bool:
    """Whether what follows the stated end is more sound, as when a recorder stopped before it mended its header."""
    after = read_at(file, at, 9)
    for head in (after, after[1:]):  # a chunk of odd length should be padded, and may not be
        is_chunk = CHUNK_NAME.match(head) and at + int.from_bytes(head[4:8], order) <= size
        if is_chunk or head.startswith(_TAGS):
            return False
    past_the_whole = int.from_bytes(read_at(file, 4, 4), order) <= at
    return is_empty or (past_the_whole and any(_find(file, _NOT_ZERO, at, size)))


def _ogg(file: BinaryIO, size: int) -> Framing:
    """RFC 3533. A chain's next link starts at a first page that follows other pages."""
    starts, at, flags, torn = [0], 0, _OGG_FIRST, False
    while at < size:
        head = read_at(file, at, 27 + 255)
        if not b"OggS".startswith(head[:4]):
            at = next(_find(file, _OGG_PAGE, at, size), size)
            continue
        if len(head) < 27:
            torn = True
            break
        if head[5] & _OGG_FIRST and not flags & _OGG_FIRST:
            starts.append(at)
        flags, lengths = head[5], head[27 : 27 + head[26]]
        at += 27 + head[26] + sum(lengths)
        torn = at > size or (lengths.endswith(b"\xff") and not flags & _OGG_LAST)
    return Framing(list(map(range, starts, [*starts[1:], size])), "ogg", torn, not flags & _OGG_LAST)


def _matroska(file: BinaryIO, size: int) -> Framing:
    """RFC 8794. A browser leaves the outer elements' sizes unknown, so those are entered and not stepped over."""
    at, open_ended = 0, False
    while at < size and (head := read_at(file, at, 16).ljust(16, b"\x80"))[0] >= 0x10:
        name = 9 - head[0].bit_length()
        width = 9 - head[name].bit_length()
        unknown = 2 ** (7 * width) - 1
        length = int.from_bytes(head[name : name + width]) & unknown
        at += name + width + (0 if length == unknown else length)
        open_ended |= length == unknown
        if head[:name] == b"\x18S\x80g" and length != unknown:  # the segment, which is all that there is
            break
    return Framing([range(size)], "matroska", at > size, open_ended)


def _mp3(file: BinaryIO, size: int) -> Framing | None:
    """A part is an unbroken run of frames, of which only the first may be a length header."""
    parts, cut_short, open_ended = [], False, False
    at = _past_tags(file, 0)
    if not _starts_mp3(file, at, size):
        if any(read_at(file, at, 4)):
            return None
        at = _next_mp3(file, at, min(size, at + _SEARCH), size)  # some taggers pad with zeros
    while at < size:
        start, count, claimed = at, 0, _claimed_frames(read_at(file, at, 64))
        while (length := _frame_length(head := read_at(file, at, 64))) and not (count and _claimed_frames(head)):
            at, count = at + length, count + 1
        torn = at > size or (0 < size - at < 4 and head[0] == 0xFF)
        cut_short |= torn or count < claimed
        open_ended |= not claimed or count > claimed + 1
        parts.append(range(start, min(at, size)))
        at = _next_mp3(file, at, size, size)
    return Framing(parts, "mp3", cut_short, open_ended) if parts else None


def _past_tags(file: BinaryIO, at: int) -> int:
    while (head := read_at(file, at, 10)).startswith(b"ID3") and len(head) == 10 and max(head[6:]) < 128:
        at += 10 + sum(byte << 7 * place for place, byte in enumerate(reversed(head[6:]))) + 10 * (head[5] >> 4 & 1)
    return at


def _next_mp3(file: BinaryIO, start: int, end: int, size: int) -> int:
    starts = (_past_tags(file, found) for found in _find(file, _MP3_OR_TAG, start, end))
    return next((at for at in starts if _starts_mp3(file, at, size)), size)


def _starts_mp3(file: BinaryIO, at: int, size: int) -> bool:
    """Three frames in a row, since a picture in a tag may hold what looks like one."""
    for count in range(3):
        if not (length := _frame_length(read_at(file, at, 4))):
            return count > 0 and at == size
        at += length
    return True


def _frame_length(head: bytes) -> int:
    """In bytes; 0 if this is no Layer III frame."""
    if len(head) < 4 or head[0] != 0xFF or head[1] & 0xE6 != 0xE2:
        return 0
    version, bitrate, rate, padded = head[1] >> 3 & 3, head[2] >> 4, head[2] >> 2 & 3, head[2] >> 1 & 1
    if version == 1 or rate == 3 or bitrate in (0, 15):
        return 0
    kbits = _MPEG1_KBITS[bitrate] if version == 3 else _MPEG2_KBITS[bitrate] * (1 if version == 2 else 2)
    return 144_000 * kbits // _MPEG_RATES[rate] + padded


def _claimed_frames(head: bytes) -> int:
    """By a Xing or Info header, which follows the frame's side information; 0 without one."""
    for at in (13, 21, 36):
        if head[at : at + 4] in (b"Xing", b"Info") and int.from_bytes(head[at + 4 : at + 8]) & 1:
            return int.from_bytes(head[at + 8 : at + 12])
    return 0
