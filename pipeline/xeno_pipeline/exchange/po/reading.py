"""A PO file as a translator's tool saves it."""

import re
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import polib

from xeno_voice import InputError
from xeno_voice.project.locales import language_tag
from xeno_voice.tables.text import read_bytes

# polib takes a string's last character for its closing quote, and so would shorten one that lacks it.
_SOUND_LINE = re.compile(r'#.*|(msg\w+(\[\d+\])?\s+)?"(?:[^"\\]|\\.)*+"|')


def read_catalogue(path: Path) -> Any:
    data, encoding = read_bytes(path), polib.detect_encoding(str(path))
    try:
        lines = re.split(r"\r\n?|\n", data.decode(encoding).removeprefix("\ufeff"))
    except (UnicodeError, LookupError) as error:
        raise InputError(path, f"is not in {encoding}, as its header should say; save it as UTF-8") from error
    for number, line in enumerate(lines, 1):
        if not _SOUND_LINE.fullmatch(line.strip()):
            raise InputError(
                path, 'not a line of a PO file; text goes in quotes, with \\" for a quote', f"line {number}"
            )
    while lines and not re.match(r'\s*(#~\s+)?(msg|")', lines[-1]):  # polib drops an entry that a comment follows
        lines.pop()
    with tempfile.TemporaryDirectory() as folder:  # given text, polib would also end lines at U+2028
        (copy := Path(folder, "copy.po")).write_text("\n".join(lines), encoding="utf-8")
        try:
            catalogue = polib.pofile(str(copy), encoding="utf-8")
        except OSError as error:
            place = re.search(r"\((line \d+)\)", str(error))
            raise InputError(path, "is not a sound PO file", place[1] if place else "") from error
    if not len(catalogue):
        raise InputError(path, "has no entries")
    return catalogue


def language_of(path: Path, catalogue: Any) -> str:
    """From its header, else from its name. A name that says another language is not passed over."""
    stated = named = ""
    with suppress(ValueError):
        stated = language_tag(catalogue.metadata.get("Language", "").replace("@", "-"))
    if re.fullmatch(r"[a-zA-Z]{2}([-_][A-Z0-9]\w{1,3})*", path.stem):
        with suppress(ValueError):
            named = language_tag(path.stem)
    if stated and named and stated.partition("-")[0] != named.partition("-")[0]:
        raise InputError(path, f"its header says that it is in {stated}; say which language it is with --text")
    if not (stated or named):
        raise InputError(path, "its header has no Language; say which it is with --text")
    return max(stated, named, key=len)
