"""Reading users' text files."""

from pathlib import Path

import chardet

from xeno_voice.errors import InputError

MAX_TEXT_BYTES = 64 * 2**20
# What editors and spreadsheets save. A short list, because a wrong guess among many code pages is silent.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251", "cp932"]


def read_bytes(path: Path) -> bytes:
    """The content of a table, config or transcript, refused at once if it is far too large to be one."""
    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise InputError(path, f"larger than the limit of {MAX_TEXT_BYTES // 2**20} MB")
        return path.read_bytes()
    except OSError as error:
        raise InputError(path, f"cannot be read ({error.strerror})") from error


def encoding_of(data: bytes) -> str:
    return chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"] or "utf-8"


def read_text(path: Path) -> str:
    data = read_bytes(path)
    try:
        return data.decode(encoding_of(data))
    except UnicodeError as error:
        raise InputError(path, "not text that can be read; save it as UTF-8") from error
