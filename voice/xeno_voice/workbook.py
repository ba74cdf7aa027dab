"""Excel workbooks, as grids of text."""

import io
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import openpyxl

from xeno_voice.errors import InputError
from xeno_voice.text import MAX_TEXT_BYTES, read_bytes

MAX_ROWS, MAX_COLUMNS = 200_000, 100
_MOST_UNPACKED = 4 * MAX_TEXT_BYTES


@contextmanager
def _opened(path: Path, **options: bool) -> Iterator[Any]:
    data = io.BytesIO(read_bytes(path))
    try:
        if sum(part.file_size for part in zipfile.ZipFile(data).infolist()) > _MOST_UNPACKED:
            raise InputError(path, f"unpacks to more than the limit of {_MOST_UNPACKED // 2**20} MB")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about features of the workbook that are not read
            yield openpyxl.load_workbook(data, **options)
    except InputError:
        raise
    except Exception as error:  # a damaged workbook fails in the zip, the XML or the library, in many ways
        raise InputError(path, "not a workbook that can be read; is it saved whole, and without a password?") from error


def read_grids(path: Path) -> dict[str, list[list[str]]]:
    """Each visible sheet by name. A formula gives its last result; one that was never worked out gives its text."""
    with _opened(path, read_only=True, data_only=True) as results, _opened(path, read_only=True) as typed:
        return {
            sheet.title: [
                list(map(_text, *rows))
                for rows in zip(_rows(path, sheet), _rows(path, typed[sheet.title]), strict=True)
            ]
            for sheet in results.worksheets
            if sheet.sheet_state == "visible"
        }


def _rows(path: Path, sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # which some programs write wrongly
    for number, row in enumerate(sheet.iter_rows()):
        if number < MAX_ROWS:
            yield row[:MAX_COLUMNS]
        elif any(cell.value is not None for cell in row):
            raise InputError(path, f"has more than the limit of {MAX_ROWS:,} rows")


def _text(result: Any, typed: Any) -> str:
    value = result.value
    if value is None and result.data_type != "str":  # "str" is a formula whose result is empty text
        value = typed.value
    if isinstance(value, float):
        return f"{value:.12g}"
    return "" if value is None else str(value).replace("_x000D_", "")


def with_cells(path: Path, title: str, cells: Mapping[tuple[int, int], str]) -> bytes:
    """The workbook with some cells changed, by row and column from 1."""
    with _opened(path) as book:
        sheet, out = book[title], io.BytesIO()
        if any(cell.data_type == "f" for row in sheet.iter_rows() for cell in row):
            raise InputError(path, "has formulas, whose results only a spreadsheet can work out again; edit it there")
        for (row, column), text in cells.items():
            cell = sheet.cell(row, column)
            cell.value = text or None
            with suppress(ValueError):
                cell.value = float(text) if text[-1:].isdigit() else cell.value
            if isinstance(cell.value, str):
                cell.data_type = "s"  # never a formula
        book.save(out)
    return out.getvalue()
