"""A locale's own words and takes for the project's rows. The logic stays in lines/."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from xeno_voice.core.names import fold
from xeno_voice.errors import InputError
from xeno_voice.files.writing import is_litter
from xeno_voice.project.declaring import (
    NAME,
    TEXT,
    Column,
    Kind,
    Layout,
)
from xeno_voice.project.lines import Character, Line, listed_in, takes_for
from xeno_voice.project.take_lists import TakeLists
from xeno_voice.project.takes import TakeFolder
from xeno_voice.tables import values
from xeno_voice.tables.sheet import Row
from xeno_voice.tables.text import CodePage

log = logging.getLogger(__name__)
LAYOUT = Layout(
    "locales/LANGUAGE/lines/CHARACTER.csv",
    "Name",
    (
        Column("Name", NAME, "This is the Name of the row in `lines/` that is translated."),
        Column("Subtitle", TEXT, "These are the words that the player reads in this language."),
        Column("Spoken", TEXT, "The actor says these words, if they differ from the Subtitle."),
        Column(
            "Direction", TEXT, "This tells the actor how to say it. If it is empty, the original's Direction is used."
        ),
        Column(
            "Takes",
            Kind("file names, separated by |"),
            "These files in the locale's folder for the character are the row's takes. If the cell is empty, they "
            "have the names of the original's.",
        ),
    ),
)
COLUMNS = LAYOUT.titles


def language_tag(text: str) -> str:
    """As it is usually written: `pt-BR` for `PT_br`. Raises ValueError for what is no language code."""
    language, *rest = values.language(text).split("-")
    return "-".join(
        [language, *(part.upper() if len(part) == 2 else part.title() if len(part) == 4 else part for part in rest)]
    )


def ancestry(tag: str) -> list[str]:
    """`pt-BR`, then `pt`."""
    parts = tag.split("-")
    return ["-".join(parts[:count]) for count in range(len(parts), 0, -1)]


def are_akin(tag: str, other: str) -> bool:
    """Whether they are one language, as `pt-BR` and `pt-PT` are."""
    return tag.partition("-")[0] == other.partition("-")[0]


def versions(fallbacks: Iterable[Character]) -> Iterator[tuple[Line, ...]]:
    """For each row, its version in each language. `fallbacks` is one character in each of `Project.fallbacks`."""
    return zip(*(who.lines for who in fallbacks), strict=True)


def heard(rows: Sequence[Line]) -> Line:
    """Of a row's versions, the first that has a take, or else the project's own."""
    return next((row for row in rows[:-1] if row.playable), rows[-1])


def shown(rows: Sequence[Line]) -> Line:
    """Of a row's versions, the first that is translated, or else the project's own."""
    return next((row for row in rows[:-1] if row.is_translated), rows[-1])


def find_locales(folder: Path) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if path.is_dir() and not is_litter(path.name):
            try:
                other = found.setdefault(language_tag(path.name), path)
            except ValueError:
                log.warning("%s is not named by a language code such as ja or pt-BR, and is ignored", path)
                continue
            if other != path:
                raise InputError(path, f"the same language as {other.name}; keep one of the two")
    return found


@dataclass(frozen=True)
class Translation:
    """One character's table in a locale. `rows` are by folded Name, and the file need not exist."""

    table: Path
    rows: Mapping[str, Row]


def read_translation(table: Path, page: CodePage) -> Translation:
    rows: dict[str, Row] = {}
    for row in LAYOUT.read(table, page).rows() if table.exists() else ():
        if not row["Name"]:
            raise row.fault("a translation needs the Name of its row in lines/", "Name")
        if (other := rows.setdefault(fold(row["Name"]), row)) is not row:
            raise row.fault(f"'{row['Name']}' is already translated in row {other.number}", "Name")
    return Translation(table, rows)


def localised(
    original: Character, translation: Translation, takes: TakeFolder, folder: Path, kin: Character | None
) -> Character:
    """The character with the locale's words and takes.

    A row that the locale does not translate has the words of `kin`, the same character in a parent language, or
    else none: a take is never keyed to another language's words.
    """
    rows = [translation.rows.get(fold(line.name)) for line in original.lines]
    listed = [(listed_in(row) if row else ()) or line.listed for row, line in zip(rows, original.lines, strict=True)]
    names = {fold(line.name) for line in original.lines}
    unlisted = {fold(line.name) for line, own in zip(original.lines, listed, strict=True) if not own}
    lists = TakeLists((entry for entries in listed for entry in entries), unlisted)

    def line_in_locale(at: int, line: Line) -> Line:
        row, inherited = rows[at], kin.lines[at] if kin else None
        subtitle, spoken = (row["Subtitle"], row["Spoken"]) if row else ("", "")
        if inherited and not subtitle:
            subtitle, spoken = inherited.subtitle, spoken or inherited.spoken
        return replace(
            line,
            row=row.number if row else 0,
            subtitle=subtitle,
            spoken=spoken,
            direction=(row["Direction"] if row else "") or (inherited or line).direction,
            listed=listed[at],
            takes=takes_for(line.name, listed[at], takes, lists, names),
            original=line,
            is_translated=bool(row and row["Subtitle"]),
        )

    lines = [line_in_locale(at, line) for at, line in enumerate(original.lines)]
    return Character(original.name, translation.table, folder, takes, lists, lines)
