"""The file in which `narrate --state` keeps facts and memory from one run to the next."""

import json
from pathlib import Path
from typing import Any

import msgspec

from xeno_voice.core import saving
from xeno_voice.core.state import new_state
from xeno_voice.errors import InputError
from xeno_voice.files.writing import write_atomically
from xeno_voice.tables.text import read_text


def read_state(path: Path) -> dict[str, Any] | None:
    """None if there is no such file. One with fields of its own is some other program's, whatever its `version`."""
    if not path.exists():
        return None
    try:
        if not path.is_file():
            raise ValueError("not a file")
        state: dict[str, Any] = msgspec.json.decode(read_text(path))
        saving.read(state)
        if foreign := state.keys() - saving.save(new_state(0)).keys():
            raise ValueError(f"not a saved state, which has no field '{min(foreign)[:40]}'")
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise InputError(path, f"{error}. It is left as it is; choose another name, or delete it") from error
    return state


def write_state(path: Path, state: dict[str, Any]) -> None:
    read_state(path)  # something else may have been put there since
    write_atomically(path.resolve(), f"{json.dumps(state)}\n".encode())
