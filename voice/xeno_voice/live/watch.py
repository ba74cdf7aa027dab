"""Notices what is saved in a project.

The system reports changes to the takes, of which there may be too many to look at. Its watch stays on the folders that
it began with, though, and does not see through links. So the few things directly in lines/ and rules/, a locale's
too, are also looked at several times a second, and the watch begins again when one of the folders has become another.
"""

import logging
import os
import stat
import threading
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import watchfiles

from xeno_voice.files.writing import is_litter
from xeno_voice.project.loading import child

log = logging.getLogger(__name__)
_QUIET_MS, _LATEST_MS = 150, 500  # a save is over when the files have been still this long; or, failing that, by then
_LOOK_MS = 250


@dataclass(frozen=True)
class _Survey:
    files: dict[str, tuple[int, ...]]  # each with what changes when it is saved
    folders: dict[Path, tuple[Path, int]]  # those that need a watch of their own, each with where and which it is


class Watch:
    """Gives the paths of each save, as the project knows them. A folder stands for everything in it."""

    def __init__(self, root: Path, stop: threading.Event) -> None:
        self._root, self._stop = root, stop
        self._seen = self._survey()

    def __iter__(self) -> Iterator[set[Path]]:
        saved: set[Path] = set()
        while not self._stop.is_set():
            folders = self._seen.folders
            with closing(self._reports(folders)) as reports:
                for reported in reports:
                    before, self._seen = self._seen, self._survey()
                    differing = {Path(path) for path, _ in before.files.items() ^ self._seen.files.items()}
                    saved |= reported | differing
                    # A folder that is made again can get its old number, so the report of its removal counts too.
                    replaced = {path for path, _ in folders.items() ^ self._seen.folders.items()}
                    if replaced := replaced | (reported & folders.keys()):
                        saved |= replaced
                        break  # they are read once the new watch has begun, so that nothing falls between
                    if saved and (reported or not differing):
                        yield saved
                        saved = set()

    def _reports(self, folders: dict[Path, tuple[Path, int]]) -> Generator[set[Path], None, None]:
        """What the system says has changed; or nothing, each time that it has been quiet for a while."""
        try:
            for changes in watchfiles.watch(
                *(real for real, _ in folders.values()),
                watch_filter=lambda _, path: not is_litter(Path(path).name),
                step=_QUIET_MS,
                debounce=_LATEST_MS,
                rust_timeout=_LOOK_MS,
                yield_on_timeout=True,
                stop_event=self._stop,
                raise_interrupt=False,
            ):
                # Windows also calls a folder modified whenever something in it is.
                paths = [Path(p) for change, p in changes if change.name != "modified" or not Path(p).is_dir()]
                yield {
                    folder / path.relative_to(real)
                    for path in paths
                    for folder, (real, _) in folders.items()
                    if path.is_relative_to(real)
                }
        except FileNotFoundError:  # one went while the watch was being set
            self._stop.wait(_LOOK_MS / 1000)
            yield set(folders)
        except (OSError, RuntimeError) as error:
            log.warning("saved takes will not be noticed, since the project cannot be watched: %s", error)
            while not self._stop.wait(_LOOK_MS / 1000):
                yield set()

    def _survey(self) -> _Survey:
        survey = _Survey({}, {})
        homes = [self._root]
        with suppress(OSError):
            homes += (path for path in child(self._root, "locales").iterdir() if not is_litter(path.name))
        for home, name in product(homes, ("lines", "rules")):
            with suppress(OSError), os.scandir(folder := child(home, name)) as entries:
                survey.folders[folder] = folder.resolve(), folder.stat().st_ino
                for entry in entries:
                    if is_litter(entry.name):
                        continue
                    with suppress(OSError):  # a link to nothing, or a file that has just gone
                        found = (path := Path(entry.path)).stat()
                        if not stat.S_ISDIR(found.st_mode):
                            survey.files[entry.path] = found.st_ino, found.st_size, found.st_mtime_ns
                        elif not os.path.samestat(found, path.lstat()):  # a link, or a junction
                            survey.folders[path] = path.resolve(), found.st_ino
        return survey
