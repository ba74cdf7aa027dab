"""Excel workbooks, as grids of text."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import openpyxl

from xeno_voice.errors import InputError
from xeno_voice.tables.sheet_xml import last_row, without_blanks
from xeno_voice.tables.text import MAX_TEXT_BYTES, read_bytes

Gather = Callable[[Iterable[list[str]]], list[list[str]]]
MAX_ROWS, MAX_COLUMNS = 200_000, 100
_MOST_UNPACKED = 4 * MAX_TEXT_BYTES
_ESCAPE = re.compile(r"_x000D_|(_)x005F_(?=x[0-9A-Fa-f]{4}_)")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about features of the workbook that are not read
            yield
    except InputError:
        raise
    except Exception as error:  # a damaged workbook fails in the zip, the XML or the library, in many ways
        raise InputError(path, "not a workbook that can be read; is it saved whole, and without a password?") from error


class Workbook:
    """`data` is the file's content, and `path` names it in errors."""

    def __init__(self, path: Path, data: bytes) -> None:
        self._path, self._slim = path, io.BytesIO()
        self._last_rows: dict[str, int] = {}
        with _reading(path), zipfile.ZipFile(io.BytesIO(data)) as package, zipfile.ZipFile(self._slim, "w") as slim:
            if sum(part.file_size for part in package.infolist()) > _MOST_UNPACKED:
                raise InputError(path, f"unpacks to more than the limit of {_MOST_UNPACKED // 2**20} MB")
            for name in package.namelist():
                if "/media/" not in name:
                    slim.writestr(name, xml := without_blanks(package.read(name)))
                    self._last_rows[name] = last_row(xml)

    @contextmanager
    def opened(self, *, results: bool = False) -> Iterator[Any]:
        """openpyxl's view of it, with the formulas or with their results."""
        with _reading(self._path):
            book = openpyxl.load_workbook(self._slim, read_only=True, data_only=results, keep_links=False)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # which some programs write wrongly
            yield book

    def grids(self, gather: Gather = list) -> dict[str, list[list[str]]]:
        """Each visible sheet by name. A formula gives its last result; one that was never worked out gives its text.

        `gather` makes the list of a sheet's rows, and need not read them all.
        """
        with self.opened(results=True) as results, self.opened() as typed:
            return {
                sheet.title: gather(
                    list(map(_text, *rows))
                    for rows in zip(self._rows(sheet), self._rows(typed[sheet.title]), strict=True)
                )
                for sheet in results.worksheets
                if sheet.sheet_state == "visible"
            }

    def _rows(self, sheet: Any) -> Iterator[tuple[Any, ...]]:
        too_long = InputError(self._path, f"has more than the limit of {MAX_ROWS:,} rows")
        if self._last_rows.get(part_of(sheet), 0) > MAX_ROWS:
            raise too_long
        for number, row in enumerate(sheet.iter_rows()):
            if number < MAX_ROWS:
                yield row[:MAX_COLUMNS]
            elif any(cell.value is not None for cell in row):
                raise too_long


def read_grids(path: Path, gather: Gather = list) -> dict[str, list[list[str]]]:
    return Workbook(path, read_bytes(path)).grids(gather)


def part_of(sheet: Any) -> str:
    """The name, in the package, of a sheet of an opened workbook."""
    return str(sheet._worksheet_path)


def as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.12g}"
    return "" if value is None else str(value)


def _text(result: Any, typed: Any) -> str:
    value = result.value
    if value is None and result.data_type != "str":  # "str" is a formula whose result is empty text
        value = getattr(typed.value, "text", typed.value)  # an array formula is an object
    return _ESCAPE.sub(r"\1", text) if "_x" in (text := as_text(value)) else text
