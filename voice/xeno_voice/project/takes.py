"""The takes in a character's folder. A take is only opened when it is first wanted."""

import codecs
import logging
import os
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

import msgspec

from xeno_voice.audio.files import BadAudio, duration_of
from xeno_voice.core.names import fold
from xeno_voice.errors import InputError
from xeno_voice.files.seal import tag_of
from xeno_voice.files.writing import is_litter
from xeno_voice.project.keys import Keys, keys_of, keys_path

log = logging.getLogger(__name__)
SUFFIXES = (".wav", ".flac", ".ogg", ".opus", ".mp3", ".aiff", ".aif")
REJECTED = ".rejected"
MAX_SECONDS = 600
_NUMBERED = re.compile(r"(.+)_(\d+)")


class _Made(msgspec.Struct):
    origin: str
    take_bytes: int


class _Origin(msgspec.Struct):
    made: _Made


_decode_origin = msgspec.json.Decoder(_Origin, strict=False).decode


def rejection_path(take: Path) -> Path:
    """A take is rejected for as long as this file, whatever it holds, is beside it."""
    return take.with_name(take.stem + REJECTED)


class Take:
    """`name` is the take's path in the project, with forward slashes."""

    def __init__(self, root: Path, name: str, *, rejected: bool = False) -> None:
        self._root, self.name, self.rejected = root, name, rejected
        self.fault = ""

    def __repr__(self) -> str:
        return f"Take({self.name!r})"

    @property
    def path(self) -> Path:
        return self._root / self.name

    @property
    def stem(self) -> str:
        return stem_of(self.name.rpartition("/")[2])

    @cached_property
    def duration(self) -> float:
        """In seconds; 0 for a take that cannot be played, and `fault` then says why."""
        try:
            if 0 < (duration := duration_of(self.path, MAX_SECONDS)) <= MAX_SECONDS:
                return duration
            self.fault = f"is longer than {MAX_SECONDS} s" if duration else "holds no sound"
        except BadAudio as error:
            self.fault = f"is not audio that can be played: {error}"
        log.warning("%s %s", self.name, self.fault)
        return 0.0

    @cached_property
    def is_scratch(self) -> bool:
        """Synthesised, by the word of its keys or, without them, of its own tag."""
        if origin := self.keyed_origin():
            return origin == "scratch"
        return self.name.endswith(".ogg") and bool((tag := tag_of(self.path)) and tag.kind == "scratch" and tag.intact)

    def keyed_origin(self) -> str | None:
        """None unless its keys were baked for a file of its size."""
        try:
            made = _decode_origin(keys_path(self.path).read_bytes().removeprefix(codecs.BOM_UTF8)).made
            return made.origin if made.take_bytes == self.path.stat().st_size else None
        except (OSError, ValueError, RecursionError):
            return None

    @property
    def keys(self) -> Keys | None:
        """Read anew each time, so that a large project's keys do not gather in memory."""
        try:
            return keys_of(self.path)
        except InputError as error:
            log.warning("%s; the mouth will flap", error)
            return None


def stem_of(name: str) -> str:
    """A file's name less its audio extension. Other dots are part of the name."""
    stem, dot, extension = name.rpartition(".")
    return stem if dot and f".{extension.lower()}" in (*SUFFIXES, ".m4a", ".aac") else name


def unnumbered(stem: str) -> str:
    """`back_slash` for `back_slash_2`; a stem with no number is given back."""
    return match[1] if (match := _NUMBERED.fullmatch(stem)) else stem


class TakeFolder:
    """Every take in a folder and below it, found by stem without regard to case or Unicode form.

    Those in `known` are used again, with what has been read of them. `doubles` has each further file of a take's name,
    which never plays, with the one that does.
    """

    def __init__(self, root: Path, folder: Path, known: Mapping[str, Take]) -> None:
        self.by_stem: dict[str, list[Take]] = defaultdict(list)
        self.doubles: list[tuple[Take, Take]] = []
        self._depth = len(folder.relative_to(root).parts)
        self._numbered: dict[str, list[str]] = defaultdict(list)
        for parent, folders, files in os.walk(folder):
            folders[:] = sorted(name for name in folders if not is_litter(name))
            prefix = Path(parent).relative_to(root).as_posix()
            forms: dict[str, list[Take]] = defaultdict(list)
            rejected = {fold(name.removesuffix(REJECTED)) for name in files if name.endswith(REJECTED)}
            for name in sorted(files):
                if name.lower().endswith(SUFFIXES) and not is_litter(name):
                    stem = fold(stem_of(name))
                    take = known.get(f"{prefix}/{name}")
                    same = take and take.rejected == (stem in rejected)
                    forms[stem].append(
                        take if take and same else Take(root, f"{prefix}/{name}", rejected=stem in rejected)
                    )
            for stem, takes in forms.items():
                playing = takes[0] if len(takes) == 1 else min(takes, key=_rank)
                self.by_stem[stem].append(playing)
                self.doubles += [(take, playing) for take in takes if take is not playing]
        for stem in self.by_stem:
            if unnumbered(stem) != stem:
                self._numbered[unnumbered(stem)].append(stem)

    def all(self) -> list[Take]:
        return [take for takes in self.by_stem.values() for take in takes]

    def place_of(self, take: Take) -> str:
        """Its path in this folder, less the extension: `art/01`."""
        return stem_of(take.name.split("/", self._depth)[-1])

    def named(self, name: str, row_names: set[str]) -> list[Take]:
        """The takes called `name` or `name_<number>`, less those that are another row's exact name."""
        stems = [fold(name), *(stem for stem in self._numbered.get(fold(name), []) if stem not in row_names)]
        return [take for stem in stems for take in self.by_stem.get(stem, [])]


def _rank(take: Take) -> tuple[bool, bool, int]:
    """Of one name in several formats: a recording before a scratch take, then the file that has the keys, then WAV."""
    return take.is_scratch, take.keyed_origin() is None, SUFFIXES.index(take.path.suffix.lower())
