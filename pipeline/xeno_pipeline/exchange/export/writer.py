"""Writes an export's files. A ledger in the folder says which are ours, so that nothing else is ever replaced."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from xeno_voice.core.names import fold
from xeno_voice.errors import refuse
from xeno_voice.files.ownership import Ledger, Standing, digest_content, remove
from xeno_voice.files.writing import write_atomically

File = tuple[str, Callable[[], bytes]]  # a path in the export, and how to make what is in it


def write_export(files: Sequence[File], out: Path, form: str, *, prunes: bool = True) -> Iterator[str]:
    """Yields each file's name. What the last such export wrote and this one does not, such as a take that has since
    been rejected, is removed if nobody has changed it, unless `prunes` is off."""
    ledger = Ledger(out / f".xeno-voice-{form}.json")
    seen: dict[str, int] = {}
    faults = [
        f"two files would be called {name}" for i, (name, _) in enumerate(files) if seen.setdefault(fold(name), i) != i
    ]
    faults += [
        f"{out / name} is there already, and is not as an export left it; move it"
        for name, make in files
        if ledger.standing(name) is not Standing.FREE and not _says_the_same(out / name, make())
    ]
    refuse("exported", faults)
    try:
        for name in [name for name in ledger.entries if prunes and fold(name) not in seen]:
            if ledger.standing(name) is Standing.FREE:
                remove(out / name, Standing.FREE, "an export")
            del ledger.entries[name]
        for name, make in files:
            if not _says_the_same(out / name, data := make()):
                write_atomically(out / name, data)
            ledger.note(name, data)
            yield name
    finally:
        ledger.save()


def _says_the_same(path: Path, data: bytes) -> bool:
    return path.is_file() and digest_content(path.read_bytes()) == digest_content(data)
