"""Writing files that are never seen half done."""

import codecs
import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from xeno_voice.errors import InputError

PARTIAL_SUFFIX = ".partial"


def is_litter(name: str) -> bool:
    """Hidden files, macOS resource forks and Office lock files."""
    return name.startswith((".", "~$")) or name == "__MACOSX"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a hidden path to write to, which becomes `path` in one step if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".xeno-{os.getpid()}-{secrets.token_hex(4)}{PARTIAL_SUFFIX}")
    try:
        yield partial
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(data)


def check_replaceable(path: Path, kind: str, opening: bytes) -> None:
    """Refuse an output that would land on anything but an earlier one, known by the pattern that it opens with."""
    if path.is_file():
        with path.open("rb") as old:
            if (start := old.read(400)) and not re.match(opening, start.removeprefix(codecs.BOM_UTF8)):
                raise InputError(path, f"exists, and is not {kind} that may be replaced; choose another name")


def fresh_path(wanted: Path, suffix: str | None = None) -> Path:
    """`wanted`, or the first of `name-2`, `name-3`, ... that does not exist."""
    suffix = wanted.suffix if suffix is None else suffix
    path, number = wanted, 1
    while os.path.lexists(path):
        number += 1
        path = wanted.with_name(f"{wanted.name.removesuffix(suffix)}-{number}{suffix}")
    return path
