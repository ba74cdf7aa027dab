"""The tag by which a sound file proves that we wrote it, and that no byte of it has changed since.

The tag is the file's comment: `xeno-voice KIND SOURCE sealed HASH`. The hash is of the whole file with that hash left
as zeros. It does not depend on a decoder, and it holds when the file is moved or its keys are lost.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from xeno_voice.files.digests import LENGTH, digest, digest_file

_HEAD = 4096  # bytes; libsndfile puts a comment before the sound
_BLANK = "0" * LENGTH
_TAG = re.compile(rb"xeno-voice ([a-z]+)(?: ([0-9a-f]+))?(?: sealed ([0-9a-f]{%d}))?" % LENGTH)


@dataclass(frozen=True)
class Tag:
    """`source` is a hash of the sound that the file was made from. `intact` is None for a tag that has no seal."""

    kind: str
    source: str
    intact: bool | None


def comment(kind: str, source: str = "0") -> str:
    """To be written into the file, which is then sealed."""
    return f"xeno-voice {kind} {source} sealed {_BLANK}"


def sealed(data: bytes) -> bytes:
    """The checksum of an Ogg's page must be worked out again afterwards."""
    found = _TAG.search(data, 0, _HEAD)
    assert found
    head = _blanked(data[:_HEAD], found)
    return data[: found.start(3)] + digest(head + data[_HEAD:]).encode() + data[found.end(3) :]


def seal_wav(path: Path) -> None:
    """For a file that may be too large to hold in memory."""
    with path.open("r+b") as file:
        found = _TAG.search(file.read(_HEAD))
        assert found
        file.seek(found.start(3))
        file.write(digest_file(path).encode())


def kind_in(head: bytes) -> str | None:
    """What a file's first bytes say that it is, without checking the seal."""
    start = head.find(b"xeno-voice ", 0, _HEAD)
    return found[1].decode() if start >= 0 and (found := _TAG.match(head, start)) else None


def tag_of(path: Path) -> Tag | None:
    try:
        with path.open("rb") as file:
            found = _TAG.search(head := file.read(_HEAD))
        if found is None:
            return None
        intact = digest_file(path, _blanked(head, found)) == found[3].decode() if found[3] else None
    except OSError:
        return None
    return Tag(found[1].decode(), (found[2] or b"").decode(), intact)


def _blanked(head: bytes, tag: re.Match[bytes]) -> bytes:
    """Without the seal, or the Ogg checksum that covers it."""
    blank = bytearray(head)
    blank[tag.start(3) : tag.end(3)] = _BLANK.encode()
    if head.startswith(b"OggS"):
        page = head.rindex(b"OggS", 0, tag.start())
        blank[page + 22 : page + 26] = bytes(4)
    return bytes(blank)
