"""A PO file as a translator's tool saves it."""

import re
import tempfile
from pathlib import Path
from typing import Any

import polib

from xeno_voice import InputError, Project
from xeno_voice.project.locales import are_akin, language_tag
from xeno_voice.project.matching import ANOTHER_REGION, distance, script_of
from xeno_voice.tables.text import read_bytes

_SCRIPTS = {"latin": "Latn", "cyrillic": "Cyrl"}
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


def language_of(path: Path, catalogue: Any, project: Project) -> str:
    """From its header, else from its name. A name that says another language is not passed over.

    Translators' tools write a language in their own way, such as `sv_SE` for `sv`, and that starts no new locale.
    """
    stated = _stated_language(catalogue, project)
    named = _tag(path.stem) if re.fullmatch(r"[a-zA-Z]{2}([-_][A-Z0-9]\w{1,3})*", path.stem) else ""
    if stated and named and not are_akin(stated, named) and not _may_be_one(stated, named):
        raise InputError(path, f"its header says that it is in {stated}; say which language it is with --text")
    if not (tag := max(stated, named, key=len)):
        raise InputError(path, "its header has no Language; say which it is with --text")
    if tag in project.languages:
        return tag
    folder = _tag(path.absolute().parent.name)
    filed_as = folder if folder == tag else named or _tag(path.stem) or folder
    # To CLDR, pt alone is Brazil's, and to gettext it is Portugal's.
    if filed_as in project.languages and _may_be_one(tag, filed_as):
        if (tag, filed_as) == ("pt-BR", "pt"):
            raise InputError(path, "is named for pt, and its header says pt-BR; say which it is with --text")
        return filed_as
    return next((own for own in project.locales if "pt" not in (tag, own) and distance(tag, own) == 0), tag)


def _stated_language(catalogue: Any, project: Project) -> str:
    """Gettext has `sr_RS@latin` for `sr-Latn-RS`."""
    code, _, modifier = catalogue.metadata.get("Language", "").partition("@")
    as_written = _tag(f"{code}-{modifier}" if modifier else code)
    if modifier.lower() not in _SCRIPTS or as_written in project.locales:
        return as_written
    language, *region = _tag(code).split("-")
    return _tag("-".join([language, _SCRIPTS[modifier.lower()], *region]))


def _tag(text: str) -> str:
    try:
        return language_tag(text)
    except ValueError:
        return ""


def _may_be_one(tag: str, other: str) -> bool:
    """As `ar-SA` and `ar` may, or `nb` and `no`; but not `zh-TW` and `zh`, whose scripts differ."""
    return distance(tag, other) <= ANOTHER_REGION and script_of(tag) == script_of(other)
