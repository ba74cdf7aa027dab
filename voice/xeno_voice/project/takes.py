"""The takes in a character's folder. A take is opened only when its length is first wanted."""

import codecs
import logging
import os
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import msgspec

from xeno_voice.audio.files import BadAudio, duration_of
from xeno_voice.audio.headers import header_of
from xeno_voice.core.names import fold
from xeno_voice.errors import InputError
from xeno_voice.files.seal import kind_in
from xeno_voice.files.writing import is_litter
from xeno_voice.project.keys import SUFFIX as KEYS
from xeno_voice.project.keys import Keys, keys_of

log = logging.getLogger(__name__)
SUFFIXES = (".wav", ".flac", ".ogg", ".opus", ".mp3", ".aiff", ".aif")
REJECTED = ".rejected"
MAX_SECONDS = 600
_EXTENSIONS = {suffix[1:] for suffix in SUFFIXES} | {"m4a", "aac"}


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

    __slots__ = ("_measured", "_root", "has_keys", "name", "rejected")

    def __init__(self, root: Path, name: str, *, rejected: bool = False, has_keys: bool = True) -> None:
        self._root, self.name, self.rejected, self.has_keys = root, name, rejected, has_keys
        self._measured: tuple[float, bool, str] | None = None

    def __repr__(self) -> str:
        return f"Take({self.name!r})"

    @property
    def path(self) -> Path:
        return self._root / self.name

    @property
    def stem(self) -> str:
        return stem_of(self.name.rpartition("/")[2])

    @property
    def duration(self) -> float:
        """In seconds; 0 for a take that cannot be played, and `fault` then says why."""
        return (self._measured or self._measure())[0]

    @property
    def is_scratch(self) -> bool:
        """Synthesised, by the word of its keys or, without them, of its own tag."""
        return (self._measured or self._measure())[1]

    @property
    def fault(self) -> str:
        return (self._measured or self._measure())[2]

    def _measure(self) -> tuple[float, bool, str]:
        seconds, is_scratch, fault = 0.0, False, ""
        try:
            stated, size, head = header_of(f"{self._root}/{self.name}")
            if self.name.endswith(".ogg"):  # as every scratch take does
                origin = self.keyed_origin(size) if self.has_keys else None
                is_scratch = (origin or kind_in(head)) == "scratch"
            seconds = stated or duration_of(self.path, MAX_SECONDS)
            if seconds > MAX_SECONDS:
                fault = f"is longer than {MAX_SECONDS} s"
            elif seconds <= 0:
                fault = "holds no sound"
        except (BadAudio, OSError) as error:
            fault = f"is not audio that can be played: {error.strerror if isinstance(error, OSError) else error}"
        if fault:
            log.warning("%s %s", self.name, fault)
        self._measured = (0.0 if fault else seconds, is_scratch, fault)
        return self._measured

    def keyed_origin(self, size: int | None = None) -> str | None:
        """None unless its keys were baked for a file of its size."""
        try:
            with open(f"{self._root}/{stem_of(self.name)}{KEYS}", "rb", buffering=0) as file:  # noqa: PTH123 - quicker
                made = _decode_origin(file.readall().removeprefix(codecs.BOM_UTF8)).made
            return made.origin if made.take_bytes == (size or self.path.stat().st_size) else None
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
    return stem if dot and extension.lower() in _EXTENSIONS else name


def unnumbered(stem: str) -> str:
    """`back_slash` for `back_slash_2`; a stem with no number is given back."""
    name, _, number = stem.rpartition("_")
    return name if name and number.isdecimal() else stem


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
            forms: dict[str, list[Take]] = {}
            rejected = {fold(name.removesuffix(REJECTED)) for name in files if name.endswith(REJECTED)}
            keyed = {fold(name.removesuffix(KEYS)) for name in files if name.endswith(KEYS)}
            for name in sorted(files):
                if name.lower().endswith(SUFFIXES) and not is_litter(name):
                    stem, path = fold(name.rpartition(".")[0]), f"{prefix}/{name}"
                    take, state = known.get(path), (stem in rejected, stem in keyed)
                    if take is None or (take.rejected, take.has_keys) != state:
                        take = Take(root, path, rejected=state[0], has_keys=state[1])
                    forms.setdefault(stem, []).append(take)
            for stem, takes in forms.items():
                if len(takes) > 1:
                    takes.sort(key=_rank)
                    self.doubles += [(take, takes[0]) for take in takes[1:]]
                self.by_stem[stem].append(takes[0])
        for stem in self.by_stem:
            if (name := unnumbered(stem)) != stem:
                self._numbered[name].append(stem)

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
