"""Lets one process at a time work on a file or a folder."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from xeno_voice.errors import InputError
from xeno_voice.files.writing import writing_to


@contextmanager
def holding(path: Path, lock: Path, if_held: str) -> Iterator[None]:
    """Raises InputError at once, with the cause `if_held`, if another process holds `path`.

    The hold is the system's lock on the empty file `lock`. It ends with the process, though the file may stay.
    """
    from filelock import FileLock, Timeout  # slow to import

    with ExitStack() as stack:
        with writing_to(path):
            lock.parent.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(FileLock(lock, timeout=0))
            except Timeout as error:
                raise InputError(path, if_held) from error
        yield
