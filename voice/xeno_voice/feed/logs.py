"""The text files that a narration writes."""

import json
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TextIO

from xeno_voice.files.ownership import OutputFile, Standing, check_way
from xeno_voice.files.writing import writing_to
from xeno_voice.present.records import Record
from xeno_voice.project import upgrade

# A file that may not be replaced is refused when this is made, and nothing is touched until it is entered.
Opening = AbstractContextManager[TextIO]


def encode_record(record: Record, *, keys: bool = False, **more: object) -> str:
    """One line, all ASCII, so that no subtitle can be a terminal escape or a line break."""
    return json.dumps(record.as_dict(keys=keys) | more) + "\n"


def open_log(path: Path, *, live: bool) -> Opening:
    """`-` is standard output."""
    return nullcontext(sys.stdout) if str(path) == "-" else _output(path, "a log", upgrade.LOG_OPENING, live=live)


def open_subtitles(path: Path, *, live: bool) -> Opening:
    return _output(path, "a subtitle file", b"", live=live)


def open_recording(path: Path) -> Opening:
    """Nothing tells one from a game's own feed, so none is ever replaced."""
    check_way(path, Standing.FOREIGN if path.is_file() and path.stat().st_size else Standing.FREE, "a file")
    return _written(path, None, live=True)


def _output(path: Path, kind: str, opening: bytes, *, live: bool) -> Opening:
    is_pipe_or_device = path.exists() and not path.is_file()
    return _written(path, None if is_pipe_or_device else OutputFile(path, kind, opening), live=live)


@contextmanager
def _written(path: Path, output: OutputFile | None, *, live: bool) -> Iterator[TextIO]:
    """A live feed cannot be played again, so what was written from it is kept when the next run writes there."""
    if output:
        output.clear()
    with writing_to(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("w", encoding="utf-8", newline="\n", buffering=1 if live else -1)
    with file:
        yield file
    if output:
        output.note(remakeable=not live)
