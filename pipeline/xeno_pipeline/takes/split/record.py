"""Which files in a folder were cut from a session, and what has been done to them since."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec.structs import replace

from xeno_pipeline.takes.audio.sound import Sound
from xeno_pipeline.takes.names import is_safe_place
from xeno_pipeline.takes.split.locating import locate, resembles
from xeno_pipeline.takes.split.pauses import Span, as_wav, excerpt
from xeno_voice.core.names import fold
from xeno_voice.files.digests import digest, digest_file, digest_value
from xeno_voice.files.ownership import Standing, judge
from xeno_voice.files.writing import write_atomically

FILE = ".xeno-voice-pieces.json"


@dataclass(frozen=True)
class Session:
    path: Path
    sound: Sound

    @cached_property
    def digest(self) -> str:
        """Of its samples, so that it is the same under another name or with other markers."""
        return digest(self.sound.samples.data)

    def piece(self, span: Span) -> bytes:
        return as_wav(excerpt(self.sound, span))


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    """A piece as it was written. `file` is its path from the record's folder."""

    file: str
    digest: str
    span: Span
    sound: str  # the session's samples
    place: str  # the way to the session, as a hash, since a path may name a person
    row: str = ""
    listed: bool = False  # it was put in the row's Takes cell
    moved: bool = False  # someone else gave it this name
    member: str = ""  # for whom the session was split


@dataclass(frozen=True)
class Earlier:
    """A piece that an earlier split made. One that is in no record is known only by its samples."""

    path: Path
    entry: Entry
    is_changed: bool = False
    is_recorded: bool = True
    is_rejected: bool = False  # its take is, and cutting it again would lift that

    @property
    def standing(self) -> Standing:
        """A piece is a recording, so it is never thrown away."""
        return judge(
            ours=True, unchanged=not (self.is_changed or self.entry.moved or self.is_rejected), remakeable=False
        )


class Record:
    """`files` are all the recordings that could be pieces. Nothing else outside `folder` is acted on."""

    def __init__(self, folder: Path, session: Session, files: list[Path], member: str) -> None:
        self.path, self._session, self._member = folder / FILE, session, fold(member)
        self._place = digest_value(fold(_way(folder, session.path)))
        self._files: dict[str, list[Path]] = defaultdict(list)  # a piece may have a pickup beside it
        for path in sorted(files, key=lambda path: path.suffix.lower() != ".wav"):
            self._files[_key(_way(folder, path))].append(path)
        try:
            entries = msgspec.json.decode(self.path.read_bytes(), type=list[Entry])
        except (FileNotFoundError, msgspec.DecodeError):
            entries = []
        spans = self._spans_in_session([entry for entry in entries if entry.member == self._member])
        self.own = [replace(entry, span=span) for entry, span in spans.items()]
        self._others = [entry for entry in entries if entry not in spans]

    def entry(self, path: Path, data_digest: str, span: Span, row: str = "", *, listed: bool = False) -> Entry:
        way = _way(self.path.parent, path)
        return Entry(way, data_digest, span, self._session.digest, self._place, row, listed, member=self._member)

    def _spans_in_session(self, entries: list[Entry]) -> dict[Entry, Span]:
        """When the file at the session's path has other samples, its pieces are those that can still be found in it."""
        sound = self._session.sound
        spans = {entry: entry.span for entry in entries if entry.sound == self._session.digest}
        unsure = (entry for entry in entries if entry.place == self._place and entry not in spans)
        paths = {entry: found[0] for entry in unsure if (found := self._files.get(_key(entry.file)))}
        spans |= {entry: entry.span for entry, path in paths.items() if resembles(sound, entry.span, path)}
        located = locate(sound, (path for entry, path in paths.items() if entry not in spans))
        return spans | {entry: located[path] for entry, path in paths.items() if path in located}

    def earlier(self, today: dict[str, Span]) -> Iterator[Earlier]:
        """`today` has the digest of each piece that is about to be filed."""
        known = {_key(entry.file) for entry in (*self.own, *self._others)}
        strangers = {
            path: digest_file(path) for key, paths in self._files.items() if key not in known for path in paths
        }
        renamed = set(strangers.values())
        for entry in self.own:
            if paths := self._files.get(_key(entry.file)):
                yield Earlier(paths[0], entry, is_changed=len(paths) > 1 or digest_file(paths[0]) != entry.digest)
            elif is_safe_place(entry.file) and not entry.moved and entry.digest not in renamed:
                yield Earlier(self.path.parent / entry.file, entry)  # it is gone, but its take may not be
        written = {entry.digest: entry for entry in self.own}
        found = locate(self._session.sound, (p for p, held in strangers.items() if held not in today))
        for path, held in strangers.items():
            span = today.get(held) or found.get(path)
            if first := written.get(held):
                yield Earlier(path, replace(self.entry(path, held, first.span, first.row), moved=True))
            elif span and digest(self._session.piece(span)) == held:
                has_pickup = len(self._files[_key(_way(self.path.parent, path))]) > 1
                yield Earlier(path, self.entry(path, held, span), is_changed=has_pickup, is_recorded=False)

    def save(self, own: list[Entry]) -> None:
        keys = {_key(entry.file) for entry in own}
        entries = [entry for entry in self._others if _key(entry.file) not in keys]
        entries += [replace(entry, sound=self._session.digest, place=self._place) for entry in own]
        rows = (msgspec.json.encode(entry) for entry in sorted(entries, key=lambda entry: entry.file))
        write_atomically(self.path, b"[\n" + b",\n".join(rows) + b"\n]\n")


def _way(folder: Path, path: Path) -> str:
    here, there = folder.resolve(), path.resolve()
    return (Path(os.path.relpath(there, here)) if here.drive == there.drive else there).as_posix()


def _key(file: str) -> str:
    """The same in any format, since a pickup in another takes a piece's place too."""
    return fold(file.rpartition(".")[0])
