"""Makes many changes to a folder seem one, on systems that can exchange two folders in a single step.

A stand-in, made of hard links to the folder's files, takes its name while it is changed. The folder itself then comes
back, so that an engine which watches it, or a terminal which is in it, notices only the files that have changed.
"""

import ctypes
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

_AT_FDCWD, _EXCHANGE = -100, 2


@contextmanager
def out_of_sight(folder: Path, most_files: int) -> Iterator[Path]:
    """Gives the path at which to change the folder. That is its own, if it can have no stand-in."""
    folder = folder.resolve()
    hidden, own = _hidden(folder), folder.stat()
    linked: set[int] = set()
    try:
        with suppress(OSError):  # no hard links or no exchange on this disk, or no leave to write beside the folder
            if _suits(folder, most_files):
                shutil.copytree(folder, hidden, symlinks=True, copy_function=os.link)
                linked = {path.lstat().st_ino for path in hidden.rglob("*")}
                _exchange(folder, hidden)
        yield folder if os.path.samestat(folder.stat(), own) else hidden
    finally:
        if not os.path.samestat(folder.stat(), own):
            _exchange(folder, hidden)
            _bring_over(hidden, folder, linked)
        clear_up(folder)


def clear_up(folder: Path) -> None:
    """After a kill, the stand-in stays on as the folder, and what was being changed is left beside it."""
    shutil.rmtree(_hidden(folder.resolve()), ignore_errors=True)


def _hidden(folder: Path) -> Path:
    return folder.parent / f".{folder.name}.xeno-stand-in"


def _suits(folder: Path, most_files: int) -> bool:
    if sys.platform not in ("linux", "darwin") or Path.cwd().is_relative_to(folder):
        return False
    return next(islice(folder.rglob("*"), most_files, None), None) is None


def _exchange(one: Path, other: Path) -> None:
    libc = ctypes.CDLL(None)
    if hasattr(libc, "renameat2"):
        failed = libc.renameat2(_AT_FDCWD, bytes(one), _AT_FDCWD, bytes(other), _EXCHANGE)
    else:
        failed = not hasattr(libc, "renamex_np") or libc.renamex_np(bytes(one), bytes(other), _EXCHANGE)
    if failed:
        raise OSError(f"{one} cannot be exchanged with {other}")


def _bring_over(stand_in: Path, folder: Path, linked: set[int]) -> None:
    """What another program saved in the stand-in while it had the folder's name."""
    for path in list(stand_in.rglob("*")):
        if not path.is_dir() and path.lstat().st_ino not in linked:
            place = folder / path.relative_to(stand_in)
            place.parent.mkdir(parents=True, exist_ok=True)
            path.replace(place)
