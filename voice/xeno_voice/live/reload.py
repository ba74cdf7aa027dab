"""Loads a project again whenever one of its files is saved."""

import logging
import os
import threading
from collections.abc import Callable
from pathlib import Path

import watchfiles

from xeno_voice.errors import InputError, VoiceError
from xeno_voice.files import is_litter
from xeno_voice.keys import SUFFIX
from xeno_voice.names import fold
from xeno_voice.project import Project, child, load_project
from xeno_voice.takes import Take, stem_of
from xeno_voice.text import read_bytes

log = logging.getLogger(__name__)
_QUIET_MS, _LATEST_MS = 150, 500  # a save is over when the files have been still this long; or, failing that, by then


class Reloader:
    """The work is done on its own thread. `poll` gives a project that has been loaded since it was last asked."""

    def __init__(self, project: Project, report: Callable[[str], None]) -> None:
        self._project, self._report = project, report
        self._texts = _texts(project)
        self._loaded: list[Project] = []
        self._changed: set[Path] = set()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._watch)
        self._thread.start()

    def poll(self) -> Project | None:
        return self._loaded.pop(0) if self._loaded else None

    def close(self) -> None:
        self._stop.set()
        self._thread.join()

    def _watch(self) -> None:
        folders = [child(self._project.root, name).resolve() for name in ("lines", "rules")]
        try:
            for changes in watchfiles.watch(
                *folders,
                watch_filter=lambda _, path: not is_litter(Path(path).name),
                step=_QUIET_MS,
                debounce=_LATEST_MS,
                stop_event=self._stop,
                raise_interrupt=False,
            ):
                added = [path for change, path in changes if change is watchfiles.Change.added]
                moved_in = {Path(top, name) for path in added for top, _, names in os.walk(path) for name in names}
                self.reload({Path(path) for _, path in changes} | moved_in)
        except (OSError, RuntimeError) as error:
            log.warning("saved files will not be noticed, since the project cannot be watched: %s", error)

    def reload(self, paths: set[Path]) -> None:
        """A project that cannot be loaded is reported, and the last good one stays."""
        self._changed |= paths
        names = {fold(name) for path in self._changed for name in (*path.parts, path.stem)}
        stems = {stem_of(path.name.removesuffix(SUFFIX)) for path in self._changed}
        cast = self._project.cast
        untouched = [character for key, character in cast.items() if key not in names]
        takes = [take for key in names & cast.keys() for take in cast[key].takes.all()]
        try:
            for path, before in self._texts.items():
                if path.exists() and _is_half_written(before, read_bytes(path)):
                    raise InputError(path, "looks half written, since it stops short in the middle of a line")
            takes = [take for take in takes if take.stem not in stems or self._is_broken(take)]
            project = load_project(self._project.root, characters=untouched, takes=takes)
            self._texts = _texts(project)
        except (VoiceError, OSError) as error:
            self._report(f"{error}; the last good version stays in force")
            return
        self._project, self._changed = project, set()
        self._loaded.append(project)
        self._report(f"Reloaded {', '.join(sorted({path.name for path in paths})[:4])}{', ...' * (len(paths) > 4)}")

    def _is_broken(self, take: Take) -> bool:
        """The file is there and no longer plays. Its old sound is still in memory, if it fitted."""
        return take.path.exists() and not Take(self._project.root, take.name).duration


def _texts(project: Project) -> dict[Path, bytes]:
    paths = [
        project.rules_path,
        child(project.rules_path.parent, "config.toml"),
        *(c.table for c in project.cast.values()),
    ]
    return {path: read_bytes(path) for path in paths if path.exists() and path.suffix.lower() != ".xlsx"}


def _is_half_written(before: bytes, now: bytes) -> bool:
    """A text that was cut short can still be valid. Its last line has lost its end, which the whole one had."""
    if (
        len(now) >= len(before.rstrip())
        or now.rstrip(b"\0").endswith((b"\n", b"\r"))
        or not before.rstrip(b"\0").endswith(b"\n")
    ):
        return False
    last, previous = now.rpartition(b"\n")[2], before.splitlines()
    return not now or (last not in previous and any(line.startswith(last) for line in previous))
