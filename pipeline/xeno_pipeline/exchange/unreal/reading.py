"""A DataTable as Unreal exports it, in CSV or JSON, as one of our tables."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xeno_pipeline.exchange.unreal.names import row_name
from xeno_pipeline.exchange.unreal.text import as_name, as_text, as_value, field_key
from xeno_pipeline.takes.names import is_safe
from xeno_voice import InputError
from xeno_voice.core.names import ROOT, fold, short_category, squash
from xeno_voice.project import lines, rules
from xeno_voice.project.rules import FIELDS, Rule, Rules
from xeno_voice.project.story import read_story
from xeno_voice.project.takes import stem_of, unnumbered
from xeno_voice.tables import values
from xeno_voice.tables.documents import parse_json, read_document
from xeno_voice.tables.sheet import Row, split_sheet, unguard
from xeno_voice.tables.text import ENGLISH, CodePage, read_bytes

_STORY_NUMBERS = {it.title: it.kind.read for it in lines.LAYOUT.columns if it.title in ("Cooldown", "Weight")}
_PREFIX = re.compile(r"^(DT_)?(XenoCore_)?(Voice(Lines)?_|Lines_|VO_)?", re.IGNORECASE)


@dataclass(frozen=True)
class ImportedTable:
    """`character` is None for the rules."""

    source: Path
    character: str | None
    rows: list[Row]

    def grid(self) -> list[list[str]]:
        columns: tuple[str, ...] = lines.COLUMNS if self.character else rules.COLUMNS
        optional = ("Spoken", *lines.STORY_COLUMNS) if self.character else ("Wait", "Channel", "Art")
        columns = tuple(name for name in columns if name not in optional or any(row[name] for row in self.rows))
        return [list(columns), *([row[column] for column in columns] for row in self.rows)]


@dataclass(frozen=True)
class _Entry:
    """One row of the engine's, by field key."""

    place: Row
    name: str
    fields: dict[str, Any]

    def get(self, field: str, convert: Callable[[Any], Any] = as_name) -> Any:
        try:
            return convert(self.fields.get(squash(field)))
        except ValueError as error:
            raise self.place.fault(str(error), field) from error

    def number(self, field: str, parser: Callable[[str], Any]) -> str:
        def shown(value: Any) -> str:
            return "" if value in (None, "") else _show(self.place.read(str(value), parser))

        return str(self.get(field, shown))


def character_of(path: Path) -> str:
    return _PREFIX.sub("", path.stem) or path.stem


def is_data_table(path: Path) -> bool:
    """For a file found in a folder, where there are CurveTables too."""
    if path.suffix.lower() not in (".csv", ".json"):
        return False
    return b"category" in read_bytes(path)[:4000].replace(b"\0", b"").lower()  # in any encoding


def read_table(
    path: Path, cast: Collection[str], character: str | None = None, page: CodePage = ENGLISH
) -> ImportedTable:
    entries = _entries(path, page)
    fields = {key for entry in entries for key in entry.fields}
    if "priority" in fields and not fields & {"takes", "subtitle"}:
        return ImportedTable(path, None, _rule_rows(entries))
    if "category" not in fields:
        raise InputError(path, "is not a table of voice lines or rules: it has no rows with a Category or a Priority")
    name = character or entries[0].get("SourceCharacter", as_text) or character_of(path)
    if not is_safe(name):
        raise InputError(path, f"'{name}' cannot be a character's name; give one with --as")
    rows, seen = [_line_row(entry, cast) for entry in entries], dict[str, Row]()
    for row in rows:
        if not row["Name"] or not (row["Category"] or "sourcename" in fields):  # our own export may hold drafts
            raise row.fault("a line needs a row name and a Category")
        if (other := seen.setdefault(fold(row["Name"]), row)) is not row:
            raise row.fault(f"'{row['Name']}' is already the name of row {other.number}")
    return ImportedTable(path, name, rows)


def _entries(path: Path, page: CodePage) -> list[_Entry]:
    text = read_document(path, page)
    if path.suffix.lower() == ".json" or text.lstrip().startswith(("[", "{")):
        records = parse_json(path, text, list[dict[str, Any]], "a JSON array of rows")
        keyed = [
            (number, {field_key(key): value for key, value in record.items()})
            for number, record in enumerate(records, 1)
        ]
        return [_Entry(Row(path, number, {}), str(fields.get("name", "")), fields) for number, fields in keyed]
    sheet = split_sheet(path, text, _likeness)
    if sheet is None:
        return []
    header = list(map(field_key, sheet.grid[sheet.header]))
    column = next((index for index, key in enumerate(header) if key in ("", "name", "rowname")), 0)  # --- has no key
    return [
        _Entry(
            Row(path, number, {}, sheet),
            "".join(cells[column : column + 1]).strip(),
            dict(zip(header, cells, strict=False)),
        )
        for number, cells in sheet.body()
    ]


def _likeness(cells: list[str]) -> int:
    return len(cells) if {"category", "priority"} & set(map(field_key, cells)) else 0


def _show(value: float | bool | str) -> str:
    """The engine's floats are single, so 0.8 may come as 0.800000011920929."""
    return str(value).lower() if isinstance(value, bool | str) else f"{value:.7g}"


def _rule_rows(entries: list[_Entry]) -> list[Row]:
    def row_of(entry: _Entry) -> Row:
        cells = {column: entry.number(column, parser) for column, (_, parser) in FIELDS.items() if column != "Channel"}
        cells |= {"Channel": unguard(entry.get("Channel")), "Art": _art(entry)}
        return Row(
            entry.place.path,
            entry.place.number,
            {"Category": short_category(entry.get("Category") or entry.name) or ROOT, **cells},
        )

    rows = list(map(row_of, entries))
    filled = Rules(rows)
    for entry, row in zip(entries, rows, strict=True):  # what was inherited is so again, unless it was edited there
        parent = (filled.find(row["Category"].rpartition(".")[0]) if row["Category"] != ROOT else None) or Rule(ROOT)
        if row["Art"]:
            parent = filled.find(row["Category"]) or parent
        inherited = entry.get("SourceInherited", as_text).split()
        for column, (field, _) in FIELDS.items():
            if column.replace(" ", "") in inherited and fold(row[column]) == _show(getattr(parent, field)):
                row.cells[column] = ""
    return rows


def _line_row(entry: _Entry, cast: Collection[str]) -> Row:
    source_name, expression = entry.get("SourceName", as_text), unguard(entry.get("Expression"))
    name = source_name if source_name and fold(row_name(source_name)) == fold(entry.name) else entry.name
    volume = entry.number("Volume", values.decibels)
    cells = {
        "Name": name,
        "Category": short_category(entry.get("Category")),
        "Art": _art(entry),
        "Addressee": _ally(unguard(entry.get("Addressee")), cast),
        "Reply": short_category(entry.get("Reply")),
        "Takes": _takes_cell(entry, name),
        "Expression": expression,
        "Expression Weight": entry.number("ExpressionWeight", values.fraction) if expression else "",
        "Subtitle": entry.get("Subtitle", as_text),
        "Spoken": entry.get("Spoken", as_text),
        "Direction": entry.get("Direction", as_text),
        "Volume": "" if volume == "0" else volume,
    }
    row = Row(entry.place.path, entry.place.number, cells | _story_cells(entry, cast))
    read_story(row)  # so that a table which would not load is not written
    if row["Reply From"] and not row["Reply"]:
        raise row.fault("says who answers, but Reply does not say in which category", "ReplyFrom")
    return row


def _story_cells(entry: _Entry, cast: Collection[str]) -> dict[str, str]:
    cells = {
        "Condition": unguard(entry.get("Condition", as_text)),
        "Remember": unguard(entry.get("Remember", as_text)),
        "Reply From": _ally(unguard(entry.get("ReplyFrom")), cast),
    }
    for column, usual in (("Once", ""), ("Cooldown", "0"), ("Weight", "1")):
        held = entry.get(column) if column == "Once" else entry.number(column, _STORY_NUMBERS[column])
        typed = entry.get(f"Source{column}", as_text)  # as it was typed, unless it was edited in the engine
        is_same = _meaning(entry, column, typed or usual) == _meaning(entry, column, held or usual)
        cells[column] = typed if is_same else held
    return cells


def _meaning(entry: _Entry, column: str, text: str) -> str:
    row = Row(entry.place.path, entry.place.number, {column: text})
    if column in _STORY_NUMBERS:
        return _show(row.parse(column, _STORY_NUMBERS[column]) or 0)
    return story.once if (story := read_story(row)) else ""


def _art(entry: _Entry) -> str:
    name = unguard(entry.get("Art"))
    return re.sub(r"(?i)^DA_(XenoCore_)?(Art_)?", "", name) if "/" in str(entry.fields.get("art")) else name


def _ally(name: str, cast: Collection[str]) -> str:
    """A member's definition is an asset or a tag that ends in their name, such as DA_XenoCore_Member_Mira."""
    ending = [own for own in cast if re.search(rf"(?:^|[_.]){re.escape(fold(own))}(?:_c)?$", fold(name))]
    if ending and fold(name) not in map(fold, ending):
        return max(ending, key=len)
    return re.split(r"[_.]", name.removesuffix("_C"))[-1] if re.match(r"(DA|BP?|XenoCore)[_.]", name) else name


def _takes_cell(entry: _Entry, name: str) -> str:
    files = entry.get("Takes", _take_names)
    if squash("SourceTakes") in entry.fields:  # our own export: the cell as it was, if it still covers them
        cell, stems = entry.get("SourceTakes", as_text), {fold(stem_of(file)) for file in files}
        listed = {fold(stem_of(own)).rpartition("/")[2] for own in cell.split("|")}
        if stems <= listed if cell else all(fold(name) in (stem, unnumbered(stem)) for stem in stems):
            return str(cell)
    return "|".join(files)


def _take_names(value: Any) -> list[str]:
    takes = as_value(value) or []
    return list(filter(None, map(_take_name, takes if isinstance(takes, list) else [takes])))


def _take_name(take: Any) -> str:
    take = as_value(take)
    if not isinstance(take, dict):
        return as_name(take)
    fields = {field_key(key): value for key, value in take.items()}
    sound = as_name(next((value for key, value in fields.items() if re.search("sound|wave|audio", key)), take))
    sound = sound or next((as_name(value) for value in take.values() if "/" in str(value)), "")
    source = str(fields.get("sourcefile", ""))
    return source if source and squash(sound).endswith(squash(stem_of(source))) else sound
