"""Changes cells in the text of a CSV file. Every other character stays, spaces and quotes included."""

import csv
import io
import re
from collections.abc import Mapping

from xeno_voice.tables.sheet import Sheet


def with_cells(sheet: Sheet, text: str, cells: Mapping[tuple[int, int], str]) -> str:
    """`text`, which `sheet` was read from, with these cells changed, by row and column from 1."""
    start, end = int(text.startswith("\ufeff")), len(text.rstrip("\x1a"))  # a byte-order mark, and DOS's end of file
    rows = _rows(text[start:end], sheet.delimiter)
    ending = next((own for _, own in (rows[sheet.header], *rows) if own), "\n")
    if more := max(0, max((number for number, _ in cells), default=0) - len(rows)):
        rows[-1] = (rows[-1][0], rows[-1][1] or ending)
        rows += [(sheet.delimiter * (len(sheet.grid[sheet.header]) - 1), ending)] * more
    for (number, column), new in cells.items():
        row, own = rows[number - 1]
        typed = _cells(row, sheet.delimiter)
        typed += [""] * (column - len(typed))
        typed[column - 1] = _retyped(typed[column - 1], new, sheet.delimiter)
        rows[number - 1] = (sheet.delimiter.join(typed), own)
    return text[:start] + "".join(row + own for row, own in rows) + text[end:]


def _rows(text: str, delimiter: str) -> list[tuple[str, str]]:
    """Each row as it was typed, and its line end."""
    lines, rows, start = io.StringIO(text, newline="").readlines(), [], 0
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    for _ in reader:
        whole, start = "".join(lines[start : reader.line_num]), reader.line_num
        row = whole.rstrip("\r\n")
        rows.append((row, whole[len(row) :]))
    return rows


def _cells(row: str, delimiter: str) -> list[str]:
    mark = re.escape(delimiter)
    return re.findall(rf'( *(?:"[^"]*")+|[^{mark}]*){mark}', row + delimiter)


def _retyped(old: str, new: str, delimiter: str) -> str:
    """With the old cell's quotes, and the spaces that line it up with its neighbours."""
    inner = old.strip(" ")
    before = old[: len(old) - len(old.lstrip(" "))]
    if inner.startswith('"') or any(mark in new for mark in (delimiter, '"', "\r", "\n")):
        return before + '"' + new.replace('"', '""') + '"'  # nothing may follow a closing quote
    return before + new + old[len(before) + len(inner) :]
