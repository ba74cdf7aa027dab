"""The regions and markers that an editor has put on a recording: in the WAV itself, or in an Audacity label file."""

import io
import re
import struct
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from xeno_pipeline.takes.bake.listing import Listing
from xeno_voice import InputError
from xeno_voice.audio.chunks import read_at, walk
from xeno_voice.tables.text import CodePage, read_text

_LABEL = re.compile(r"(-?\d+(?:[.,]\d+)?)\t(-?\d+(?:[.,]\d+)?)(?:\t(.*))?")
_CUE = struct.Struct("<I16xI")  # its number and its frame
_LOOP = struct.Struct("<I4xII8x")  # its cue's number, its start and its end
_LOOP_COUNT_AT, _LOOPS_AT = 28, 36  # bytes into a smpl chunk
_MARKING_CHUNKS = (b"fmt ", b"cue ", b"smpl", b"ltxt", b"labl")
_CUES = re.compile(rb"cue .{16}data", re.DOTALL)
_TAIL = 2**20  # bytes at the end of a file, in which markers that could not be reached are looked for


@dataclass(frozen=True, order=True)
class Marker:
    """In seconds. One that is a point has no length."""

    start: float
    end: float
    label: str


def find_markers(recording: Path, labels: Path | None, page: CodePage) -> list[Marker]:
    """Those in `labels`; else in a label file of the recording's name; else its own."""
    if labels:
        return _in_labels(labels, read_text(labels, page))
    for path in Listing().with_stem(recording, (".txt",)):
        if _LABEL.match(text := read_text(path, page).lstrip("\ufeff\r\n")):  # and not a transcript
            return _in_labels(path, text)
    with recording.open("rb") as file:
        try:
            return _in_wav(_marking_chunks(file), page)
        except struct.error as error:
            raise InputError(recording, "has damaged markers; give --pause to cut it at its pauses") from error


def _in_labels(path: Path, text: str) -> list[Marker]:
    markers = []
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        if line.strip() and not line.startswith("\\"):  # which gives the label above a range of frequencies
            if not (found := _LABEL.fullmatch(line)):
                raise InputError(path, "a label is a start, an end and a name, with tabs between", f"line {number}")
            start, end = sorted(max(0.0, float(time.replace(",", "."))) for time in found.groups()[:2])
            markers.append(Marker(start, end, (found[3] or "").strip()))
    if not markers:
        raise InputError(path, "holds no labels")
    return sorted(markers)


def _marking_chunks(file: BinaryIO) -> dict[bytes, list[bytes]]:
    """Their contents by name, whether they are at the top or in a LIST. A file that is no WAV has none."""
    found: dict[bytes, list[bytes]] = defaultdict(list)
    if read_at(file, 0, 4) not in (b"RIFF", b"RF64", b"BW64"):
        return found
    size = file.seek(0, io.SEEK_END)
    for outer in walk(file, 12, size):
        end = min(outer.end, size)
        for chunk in walk(file, outer.start + 4, end) if outer.name.upper() == b"LIST" else [outer]:
            if chunk.name in _MARKING_CHUNKS:
                found[chunk.name].append(read_at(file, chunk.start, min(chunk.end, end) - chunk.start))
    if not found[b"cue "] and _CUES.search(read_at(file, max(0, size - _TAIL), _TAIL)):
        raise struct.error("a chunk before the markers has the wrong size")
    return found


def _in_wav(chunks: dict[bytes, list[bytes]], page: CodePage) -> list[Marker]:
    if not (cues := chunks[b"cue "]) or not (formats := chunks[b"fmt "]):
        return []
    rate = struct.unpack_from("<I", formats[0], 4)[0] or 1
    lengths = dict(struct.unpack_from("<II", data) for data in chunks[b"ltxt"])
    loop_ends = {(number, start): end for data in chunks[b"smpl"] for number, start, end in _loops(data)}
    named = [(data, 20) for data in chunks[b"ltxt"]] + [(data, 4) for data in chunks[b"labl"]]
    names = {struct.unpack_from("<I", data)[0]: name for data, at in named if (name := _text(data[at:], page))}
    markers = []
    for at in range(struct.unpack_from("<I", cues[0])[0]):
        number, start = _CUE.unpack_from(cues[0], 4 + at * _CUE.size)
        end = start + lengths[number] if lengths.get(number) else loop_ends.get((number, start), start)
        markers.append(Marker(start / rate, max(start, end) / rate, names.get(number, "")))
    return sorted(markers)


def _loops(sampler: bytes) -> list[tuple[int, ...]]:
    """REAPER writes a region as a loop that has the number and the start of its cue."""
    count = int.from_bytes(sampler[_LOOP_COUNT_AT : _LOOP_COUNT_AT + 4], "little")
    return [_LOOP.unpack_from(sampler, _LOOPS_AT + at * _LOOP.size) for at in range(count)]


def _text(data: bytes, page: CodePage) -> str:
    """The format names no encoding. Newer editors write UTF-8, and older ones the system's."""
    data = data.partition(b"\0")[0]
    try:
        return data.decode().strip()
    except UnicodeDecodeError:
        return data.decode(page.codec, errors="replace").strip()
