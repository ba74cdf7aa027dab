"""Writes an export whole, or leaves the old one. A ledger says which files are ours; no other is ever replaced.

All that is new or changed is first written to a hidden folder, so a failure or a kill changes nothing. Then the files
that go are moved out, the ledger is changed, and the new ones are moved in. So the folder never holds files of two
exports, and its ledger is true at every step. Where the system allows, even those moves happen out of sight.
"""

import json
import os
import shutil
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from xeno_pipeline.exchange.export import stand_in
from xeno_voice.core.names import fold
from xeno_voice.errors import refuse
from xeno_voice.files.locking import holding, lock_for
from xeno_voice.files.ownership import Ledger, Standing, digest_content
from xeno_voice.files.writing import check_unlocked, patiently, writing_to

File = tuple[str, Callable[[], bytes]]  # a path in the export, and how to make what is in it
_WORK = ".xeno-voice-work"


def ledger_name(form: str) -> str:
    return f".xeno-voice-{form}.json"


def write_export(
    files: Sequence[File], out: Path, form: str, *, prunes: bool = True, spared: Collection[str] = ()
) -> Iterator[str]:
    """Yields each file's name as it is made. The folder changes only after the last.

    A file that names others, as a bank does, must come after them in `files`, so that it goes first and comes last.
    What the last such export wrote and this one does not, such as a take that has since been rejected, is removed if
    nobody has changed it, unless it is `spared` or `prunes` is off.
    """
    seen: dict[str, int] = {}
    twins = [name for at, (name, _) in enumerate(files) if seen.setdefault(fold(name), at) != at]
    refuse("exported", [f"two files would be called {name}" for name in twins])
    with holding(out, lock_for(out, "export"), "is being written by another export; wait for that to end"):
        _clear_up(out)
        try:
            change = _Change(out, form)
            if prunes:
                change.drop_all_but({*spared, *(name for name, _ in files)})
            for name, make in files:
                change.add(name, make())
                yield name
            change.carry_out()
        finally:
            _clear_up(out)


def _clear_up(out: Path) -> None:
    shutil.rmtree(out / _WORK, ignore_errors=True)
    stand_in.clear_up(out)


class _Move(NamedTuple):
    name: str  # of the file in the export
    source: str
    target: str
    backup: str = ""  # a copy of what is at the target


def _move_all_or_none(moves: list[_Move], folder: Path, out: Path) -> None:
    """`folder` is where `out` is at present. On Windows, a file that is open cannot be moved."""
    try:
        for name, source, target, _ in moves:
            with writing_to(out / name):
                (folder / target).parent.mkdir(parents=True, exist_ok=True)
                patiently(partial(os.replace, folder / source, folder / target))
    except BaseException:
        for _, source, target, backup in reversed(moves):
            was_made = (folder / target).exists() and not (folder / source).exists()
            if was_made and backup:
                patiently(partial(os.replace, folder / backup, folder / target))
            elif was_made:
                patiently(partial(os.replace, folder / target, folder / source))
        raise


class _Change:
    """From the export that is in a folder to the next. Every name is relative to that folder."""

    def __init__(self, out: Path, form: str) -> None:
        self._out, self._ledger_name = out, ledger_name(form)
        self._ledger = Ledger(out / self._ledger_name)
        self._entries = dict(self._ledger.entries)
        self._dropped: dict[str, str] = {}  # by their folded names
        self._staged: dict[str, str] = {}  # where each new or changed file waits

    def drop_all_but(self, names: set[str]) -> None:
        for name in [name for name in self._entries if name not in names]:
            del self._entries[name]
            self._dropped[fold(name)] = name

    def add(self, name: str, data: bytes) -> None:
        path, digest = self._out / name, digest_content(data)
        self._entries[name] = digest
        if self._is_respelt(name) or not (path.is_file() and digest_content(path.read_bytes()) == digest):
            self._staged[name] = self._stage(name, data, f"new-{len(self._staged)}")

    def carry_out(self) -> None:
        going, ledger = self._going(), self._ledger_moves()
        moves = [
            *(_Move(name, name, f"{_WORK}/old-{at}") for at, name in enumerate(going)),
            *ledger,
            *(_Move(name, staged, name) for name, staged in self._staged.items()),
        ]
        if moves:
            most_files = 1000 + 5 * (len(self._entries) + len(self._dropped))  # or it is a whole game's folder
            with stand_in.out_of_sight(self._out, most_files) as folder:
                _move_all_or_none(moves, folder, self._out)

    def _going(self) -> list[str]:
        """Raises VoiceError if a file that is not ours is in the way."""
        out, standing = self._out, self._ledger.standing
        replaced = [name for name in self._staged if (out / name).exists() and not self._is_respelt(name)]
        theirs = [out / name for name in replaced if standing(name) is not Standing.FREE]
        refuse("exported", [f"{path} is there already, and is not as an export left it; move it" for path in theirs])
        dropped = [name for name in self._dropped.values() if (out / name).exists() and standing(name) is Standing.FREE]
        for name in replaced + dropped:
            check_unlocked(out / name)
        return replaced[::-1] + dropped

    def _ledger_moves(self) -> list[_Move]:
        """It is replaced in one step, since without it nothing would be known as ours."""
        name, path = self._ledger_name, self._out / self._ledger_name
        if self._entries == self._ledger.entries:
            return []
        check_unlocked(path)
        new = self._stage(name, json.dumps(self._entries, indent=0).encode(), "new-ledger")
        return [_Move(name, new, name, self._stage(name, path.read_bytes(), "old-ledger") if path.exists() else "")]

    def _is_respelt(self, name: str) -> bool:
        """Where letter case does not count, the file that is found under a new name may be one of ours that goes."""
        old, path = self._dropped.get(fold(name)), self._out / name
        if old is None or not (path.exists() and (self._out / old).exists()):
            return False
        return path.samefile(self._out / old) and self._ledger.standing(old) is Standing.FREE

    def _stage(self, name: str, data: bytes, under: str) -> str:
        path, staged = self._out / name, f"{_WORK}/{under}"
        with writing_to(path):
            (self._out / _WORK).mkdir(parents=True, exist_ok=True)
            (self._out / staged).write_bytes(data)
            if path.is_file():
                shutil.copymode(path, self._out / staged)
        return staged
