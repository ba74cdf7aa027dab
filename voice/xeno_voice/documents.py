"""TOML and JSON as people type and paste them."""

import re
import tomllib
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from xeno_voice.errors import InputError
from xeno_voice.text import read_text

T = TypeVar("T")
_FENCE = re.compile(r"\A(\s*)```\w*(.*)```\s*\Z", re.DOTALL)
_BLANKS = str.maketrans("\xa0\u202f\u3000", "   ")  # which French and Japanese keyboards type, and nobody can see


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_document(path).translate(_BLANKS))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = "write each line as name = value, with text in straight quotes and numbers such as 0.8"
        raise InputError(path, f"not valid TOML: {error}; {hint}") from error


def read_document(path: Path) -> str:
    """With plain line ends, and without a code fence round the whole. Lines keep their numbers."""
    return _FENCE.sub(r"\1\2", read_text(path).replace("\r\n", "\n").replace("\r", "\n"))


def parse_json(path: Path, text: str, kind: type[T], what: str) -> T:
    """`what` names the `kind`, for the error."""
    data = text.encode()
    try:
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        cause, _, byte = str(error).partition(" (byte ")
        line = data.count(b"\n", 0, int(byte[:-1])) + 1 if byte else None
        raise InputError(path, f"not {what}: {cause}", f"line {line}" if line else "") from error
