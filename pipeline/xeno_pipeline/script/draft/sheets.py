"""Finds the table in a script's file: its separator, its header, and which of a workbook's sheets are meant."""

import re
from pathlib import Path

from xeno_pipeline.script.draft.columns import Wanted, first, titles_in
from xeno_pipeline.script.draft.titles import SPEECH, Holds, read_title
from xeno_pipeline.takes.deliveries import place_in
from xeno_voice import InputError
from xeno_voice.core.names import squash
from xeno_voice.tables.sheet import Sheet, find_header, split_rows, split_sheet
from xeno_voice.tables.text import CodePage, read_text

NO_HEADER = -1  # a Sheet's `header`, where no row is known to be one


def read_sheets(path: Path, page: CodePage, wanted: Wanted) -> list[Sheet]:
    if path.suffix.lower() == ".xlsx":
        return _workbook(path, wanted)
    return [_text(path, read_text(path, page), wanted)]


def pairs_in(sheet: Sheet) -> list[list[str]]:
    """The names and words of a sheet with no known header.

    If every row but the first names an audio file, the first may be a header in an unknown language, and is refused.
    """
    if wide := next((number for number, cells in enumerate(sheet.grid, 1) if any(map(str.strip, cells[2:]))), None):
        cause = "more than a name and its words; put quotes round the words, or title the columns File and Text"
        raise InputError(sheet.path, cause, f"row {wide}")
    rows = [cells for cells in sheet.grid if len(cells) > 1 and cells[0].strip()]
    without_extension = [cells for cells in rows if place_in(cells[0].strip()) == cells[0].strip()]
    is_odd_one_out = len(rows) > 2 and without_extension == rows[:1]
    if is_odd_one_out and all(cell.replace(" ", "").isalpha() for cell in rows[0][:2]):
        cause = f"'{rows[0][0]}' may be a title or a file; title the columns File and Text, or give it its extension"
        raise InputError(sheet.path, cause, "row 1")
    return rows


def _has_sure_header(sheet: Sheet, wanted: Wanted) -> bool:
    """Below rows of data, what looks like a header may be the row of a file that is called `name`."""
    if not any(len(cells) > 1 and all(cells[:2]) for cells in sheet.grid[: sheet.header]):
        return True
    titles = [read_title(at, cell, wanted.languages) for at, cell in enumerate(sheet.grid[sheet.header])]
    words = first(titles, *SPEECH)
    return bool(words and first(titles, Holds.FILE, Holds.KEY) and (len(titles) > 2 or len(words.text) > 3))


def _likeness(cells: list[str], wanted: Wanted) -> int:
    return sum(title.holds is not Holds.OTHER for title in titles_in(cells, wanted))


def _workbook(path: Path, wanted: Wanted) -> list[Sheet]:
    """Sheets that have a header are preferred, then those named after the member, then after the language."""
    from xeno_voice.tables.workbook import read_grids  # slow to import

    sheets = [_with_header(path, title, grid, wanted) for title, grid in read_grids(path).items() if grid]
    sheets = [sheet for sheet in sheets if sheet.header != NO_HEADER] or sheets
    sheets = [sheet for sheet in sheets if squash(sheet.title) == squash(wanted.member)] or sheets
    tags = wanted.among({wanted.language_in(sheet.title) for sheet in sheets})
    sheets = [sheet for sheet in sheets if wanted.language_in(sheet.title) in tags] or sheets
    others = {*map(squash, wanted.cast)} - {squash(wanted.member)}
    is_anothers = any(squash(sheet.title) in others for sheet in sheets)
    if (len(sheets) > 1 or is_anothers) and not all(_names_characters(sheet, wanted) for sheet in sheets):
        titles = ", ".join(f"'{sheet.title}'" for sheet in sheets)
        remedy = f"name the one to read {wanted.member} or {wanted.language}, or give each a Character column"
        raise InputError(path, f"no sheet is plainly {wanted.member}'s, among {titles}; {remedy}")
    return sheets


def _with_header(path: Path, title: str, grid: list[list[str]], wanted: Wanted) -> Sheet:
    score, header = find_header(grid, lambda cells: _likeness(cells, wanted))
    sheet = Sheet(path, grid, header, {}, title=title)
    return sheet if score and _has_sure_header(sheet, wanted) else Sheet(path, grid, NO_HEADER, {}, title=title)


def _names_characters(sheet: Sheet, wanted: Wanted) -> bool:
    titles = titles_in(sheet.grid[sheet.header], wanted) if sheet.header != NO_HEADER else []
    return first(titles, Holds.CHARACTER, Holds.PERSON) is not None


def _text(path: Path, text: str, wanted: Wanted) -> Sheet:
    text = text.removeprefix("\ufeff")
    sheet = split_sheet(path, text, lambda cells: _likeness(cells, wanted))
    if sheet and _has_sure_header(sheet, wanted):
        return sheet
    mark = found[0] if (found := re.search(r"[\t|;,]", text)) else ","  # a file's name comes first, and has none
    if mark == "|":  # as speech tools write it, with quotes left as they are
        return Sheet(path, [line.split(mark) for line in text.splitlines()], NO_HEADER, {})
    return Sheet(path, list(split_rows(path, text, mark)), NO_HEADER, {})
