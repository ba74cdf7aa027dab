"""Decodes with FFmpeg's libraries, to the end of the stream. Slow to import, and not needed for a baked take."""

import io
from collections.abc import Generator, Iterator
from typing import BinaryIO

import av
import numpy as np
from numpy.typing import NDArray

from xeno_voice.audio.framing import Framing

Piece = tuple[NDArray[np.float64], int]  # frames by channels, and their rate
# A playlist or a concat script names other files and URLs, so only these formats are opened, and no protocol at all.
_SEALED = {"format_whitelist": "wav,w64,aiff,caf,flac,ogg,mp3,aac,mov,matroska,asf", "protocol_whitelist": "none"}
_EXACT_LENGTH = ("flac", "mov")  # formats whose stated length is never a guess
_SLACK = 0.1  # seconds of an encoder's delay and padding that a stated length may include


class Undecodable(Exception):
    """The stream could not be opened, or broke off."""


class _Part(io.RawIOBase):
    """`head` and then a range of a file, as a file."""

    def __init__(self, file: BinaryIO, part: range, head: bytes) -> None:
        self._file, self._part, self._head, self._at = file, part, head, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = max(0, offset + (0, self._at, len(self._head) + len(self._part))[whence])
        return self._at

    def read(self, size: int = -1) -> bytes:
        data, left = self._head[self._at :], self._part[max(0, self._at - len(self._head)) :]
        self._file.seek(left.start)
        if size < 0:
            data += self._file.read(len(left))
        else:
            data = data[:size] + self._file.read(len(left[: max(0, size - len(data))]))
        self._at += len(data)
        return data


def pieces(file: BinaryIO, framing: Framing) -> Generator[Piece]:
    try:
        for part in framing.parts:
            yield from _pieces(_Part(file, part, framing.head), framing)
    except av.FFmpegError as error:
        raise Undecodable from error


def _pieces(part: _Part, framing: Framing) -> Iterator[Piece]:
    is_wav = framing.container == "wav"
    options = _SEALED | ({"ignore_length": "1"} if is_wav and framing.open_ended else {})
    with av.open(part, "r", framing.container, container_options=options, metadata_errors="ignore") as container:
        if not container.streams.audio or (stream := container.streams.audio[0]).codec_context is None:
            raise Undecodable
        seconds = 0.0
        for packet in container.demux(stream):
            if packet.is_corrupt and not is_wav:  # a WAV of unknown size always ends in a short packet
                raise Undecodable
            if is_wav and 0 < packet.size < stream.codec_context.channels * stream.format.bytes and packet.is_corrupt:
                continue  # less than a frame: the byte that pads a chunk
            for frame in stream.decode(packet):
                seconds += frame.samples / frame.sample_rate
                yield _samples(frame), frame.sample_rate
        is_exact = container.format.name.startswith(_EXACT_LENGTH)
        if is_exact and seconds + _SLACK < (stream.duration or 0) * (stream.time_base or 0):
            raise Undecodable


def _samples(frame: av.AudioFrame) -> NDArray[np.float64]:
    raw = frame.to_ndarray()
    samples = (raw.T if frame.format.is_planar else raw.reshape(frame.samples, -1)).astype(np.float64)
    if raw.dtype.kind == "f":
        return samples
    samples /= 2.0 ** (8 * raw.itemsize - 1)
    return samples - 1 if raw.dtype.kind == "u" else samples
