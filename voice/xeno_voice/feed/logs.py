"""The text files that a narration writes."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from xeno_voice.errors import InputError
from xeno_voice.files.ownership import OutputFile
from xeno_voice.files.writing import writing_to
from xeno_voice.present.records import Record

_RECORD = rb'\{"t": [^,]+, "event": "(spoke|ended|dropped|saved)"'


def encode_record(record: Record, *, keys: bool = False, **more: object) -> str:
    """One line, all ASCII, so that no subtitle can be a terminal escape or a line break."""
    return json.dumps(record.as_dict(keys=keys) | more) + "\n"


@contextmanager
def open_log(path: Path, *, live: bool) -> Iterator[TextIO]:
    """`-` is standard output. A live feed cannot be played again, so its log is kept when the next one is written."""
    if str(path) == "-":
        yield sys.stdout
    elif path.exists() and not path.is_file():  # a pipe or a device
        with open_text(path, live=live) as file:
            yield file
    else:
        output = OutputFile(path, "a log", _RECORD)
        output.clear()
        with open_text(path, live=live) as file:
            yield file
        if not live:
            output.note_as_remakeable()


def check_unused(path: Path) -> None:
    """A recorded feed cannot be made again, and subtitles get corrected, so neither is ever replaced."""
    if path.is_file() and path.stat().st_size:
        raise InputError(path, "exists; choose another name, or delete it")


def open_text(path: Path, *, live: bool) -> TextIO:
    with writing_to(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.open("w", encoding="utf-8", newline="\n", buffering=1 if live else -1)
