"""A sheet of file names and their words."""

import csv
import io
import re
from pathlib import Path

from xeno_pipeline.draft.names import place_in
from xeno_voice import InputError
from xeno_voice.core.names import squash
from xeno_voice.tables.sheet import Sheet, split_sheet, unguard
from xeno_voice.tables.text import CodePage, read_text

_NAMES = ("file", "filename", "files", "path", "recording", "audio", "take", "name", "id", "key")
_WORDS = ("subtitle", "text", "words", "translation", "transcript", "line", "dialogue", "sentence")
_TITLE_ROWS = 50


def read_words_sheet(path: Path, page: CodePage) -> list[tuple[str, str]]:
    """Each name, less its extension, with its words. A sheet of two columns needs no header."""
    sheet = (
        _workbook(path, page.language)
        if path.suffix.lower() == ".xlsx"
        else _text(path, read_text(path, page), page.language)
    )
    if sheet.header < 0:
        rows, (name, words) = list(enumerate(sheet.grid, 1)), (0, 1)
        if wide := next((number for number, cells in rows if any(map(str.strip, cells[2:]))), None):
            cause = "more than a name and its words; put quotes round the words, or title the columns File and Text"
            raise InputError(path, cause, f"row {wide}")
    else:
        rows, (name, words) = list(sheet.body()), _columns(sheet.grid[sheet.header], page.language) or (0, 1)
    filled = [(unguard(cells[name]), unguard(cells[words])) for _, cells in rows if len(cells) > max(name, words)]
    found = [(place_in(name), words) for name, words in filled if name]
    if not any(words for _, words in found):
        raise InputError(path, "holds no words; it should have a column of file names and one of text")
    return found


def _columns(cells: list[str], language: str) -> tuple[int, int] | None:
    """Those of the names and the words, if this is a header. The words may be titled by their language."""
    titles = list(map(squash, cells))
    name = next((titles.index(title) for title in _NAMES if title in titles), None)
    others = [at for at, title in enumerate(titles) if title and at != name]
    wanted = (titles.index(title) for title in (squash(language), *_WORDS) if title and title in titles)
    is_pair = (
        name == 0
        and titles[0] in ("file", "filename", "path", "name", "id")
        and len(others) == 1
        and cells[others[0]].strip().replace("-", "").isalpha()
    )
    words = next(wanted, others[0] if is_pair else None)
    return None if name is None or words is None else (name, words)


def _is_plain(sheet: Sheet) -> bool:
    """Whether its header is surely one, and not the row of a file that is called `name`, say."""
    has_rows_above = any(len(cells) > 1 and all(cells[:2]) for cells in sheet.grid[: sheet.header])
    return not has_rows_above or any(squash(cell) in _WORDS for cell in sheet.grid[sheet.header])


def _workbook(path: Path, language: str) -> Sheet:
    from xeno_voice.tables.workbook import read_grids  # slow to import

    grids = [grid for grid in read_grids(path).values() if grid]
    sheets = (Sheet(path, grid, at, {}) for grid in grids for at in range(min(len(grid), _TITLE_ROWS)))
    return next(
        (sheet for sheet in sheets if _columns(sheet.grid[sheet.header], language)),
        Sheet(path, next(iter(grids), []), -1, {}),
    )


def _text(path: Path, text: str, language: str) -> Sheet:
    text = text.removeprefix("\ufeff")
    sheet = split_sheet(path, text, lambda cells: len(cells) * bool(_columns(cells, language)))
    if sheet and _is_plain(sheet):
        return sheet
    mark = found[0] if (found := re.search(r"[\t|;,]", text)) else ","  # a file's name comes first, and has none
    if mark == "|":  # as speech tools write it, with quotes left as they are
        return Sheet(path, [line.split(mark) for line in text.splitlines()], -1, {})
    try:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=mark, skipinitialspace=True, strict=True)
        return Sheet(path, list(reader), -1, {})
    except csv.Error as error:
        raise InputError(path, f'write a quote inside text as "" ({error})', f"line {reader.line_num}") from error
