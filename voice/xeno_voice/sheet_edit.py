"""Changes cells of a user's table, and leaves the rest of the file as they wrote it."""

import csv
import io
from collections.abc import Mapping
from dataclasses import replace

from xeno_voice.errors import InputError
from xeno_voice.files import write_atomically
from xeno_voice.sheet import Sheet, guard, unguard
from xeno_voice.text import read_bytes

Changes = Mapping[tuple[int, str], str]  # by row number and column; a number past the end is a new row


def edited(sheet: Sheet, changes: Changes) -> Sheet:
    """The table as it would be. A column that it lacks is added on the right."""
    grid, columns = [list(cells) for cells in sheet.grid], dict(sheet.columns)
    for (number, column), text in sorted(changes.items()):
        if column not in columns:
            columns[column] = max(len(cells) for cells in grid[sheet.header :])
            _put(grid[sheet.header], columns[column], column)
        grid += [[""] * len(grid[sheet.header]) for _ in range(number - len(grid))]
        _put(grid[number - 1], columns[column], guard(text.strip()))
    return replace(sheet, grid=grid, columns=columns)


def save(sheet: Sheet, changes: Changes, as_loaded: bytes) -> None:
    """`as_loaded` is the file's content when `sheet` was read from it. If it is no longer that, nothing is written."""
    data = (_encode_workbook if sheet.title else _encode)(sheet, edited(sheet, changes))
    if read_bytes(sheet.path) != as_loaded:
        raise InputError(sheet.path, "has changed on disk since it was loaded; reload it, and make the change again")
    write_atomically(sheet.path.resolve(), data)


def _put(cells: list[str], index: int, text: str) -> None:
    cells += [""] * (index + 1 - len(cells))
    cells[index] = text


def _encode_workbook(old: Sheet, new: Sheet) -> bytes:
    from xeno_voice.workbook import with_cells  # slow to import

    was = {(row, column): text for row, cells in enumerate(old.grid, 1) for column, text in enumerate(cells, 1)}
    now = {(row, column): text for row, cells in enumerate(new.grid, 1) for column, text in enumerate(cells, 1)}
    return with_cells(old.path, old.title, {at: unguard(text) for at, text in now.items() if text != was.get(at, "")})


def _encode(old: Sheet, new: Sheet) -> bytes:
    """Rows that have not changed keep their very text."""
    lines = io.StringIO(read_bytes(old.path).decode(old.encoding), newline="").readlines()
    ending = next((line[len(line.rstrip("\r\n")) :] for line in lines if line.endswith(("\r", "\n"))), "\n")
    reader, start, out = csv.reader(lines, delimiter=old.delimiter, skipinitialspace=True), 0, io.StringIO()
    for index, cells in enumerate(new.grid):
        next(reader, None)
        text, start = "".join(lines[start : reader.line_num]), reader.line_num
        if index < len(old.grid) and cells == old.grid[index]:
            out.write(text if text.endswith(("\r", "\n")) or index == len(new.grid) - 1 else text + ending)
        else:
            csv.writer(out, delimiter=old.delimiter, lineterminator=ending).writerow(cells)
    try:
        return out.getvalue().encode(old.encoding)
    except UnicodeEncodeError:
        return out.getvalue().encode("utf-8-sig")
