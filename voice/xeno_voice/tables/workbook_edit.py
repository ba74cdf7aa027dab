"""Changes cells of a table in a workbook, and leaves every other part of the package as it is."""

import io
import re
from collections.abc import Mapping
from copy import copy
from zipfile import ZipFile

from openpyxl.utils import get_column_letter

from xeno_voice.errors import InputError
from xeno_voice.tables.formulas import Area, Formulas
from xeno_voice.tables.sheet import Sheet
from xeno_voice.tables.sheet_xml import Place, SheetXml, Value
from xeno_voice.tables.workbook import MAX_COLUMNS, MAX_ROWS, Workbook, as_text, part_of

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_LONGEST_TEXT = 32_767  # Excel's limit for a cell


def with_cells(sheet: Sheet, data: bytes, cells: Mapping[Place, Value]) -> tuple[bytes, list[str]]:
    """`data`, the workbook that `sheet` is in, with these cells changed; and the other sheets that it outdates."""
    if not cells:
        return data, []
    package = ZipFile(io.BytesIO(data))
    with Workbook(sheet.path, data).opened() as book:
        part, formulas = part_of(book[sheet.title]), Formulas(book, package)
    stale = formulas.resting_on(Area.cell(sheet.title, *place) for place in cells)
    forgotten = {place for area in stale if area.sheet == sheet.title for place in area.places()}
    # Excel calls a workbook damaged if this list names a cell that has no formula.
    lists_formulas = any(name.endswith("calcChain.xml") for name in package.namelist())
    try:
        xml = SheetXml(package.read(part))
        merged = [Area.of(sheet.title, reference) for reference in xml.merged()]
        for place, value in cells.items():
            is_switch = xml.holds_switch_formula(place) and (isinstance(value, bool) or not lists_formulas)
            _check_cell(sheet, place, value, [] if is_switch else formulas.results, merged)
            xml.put(place, value, as_formula=is_switch and lists_formulas)
        _check_results(sheet, forgotten)
        if stale:
            xml.forget_results(forgotten)
    except ValueError as error:
        raise _not_understood(sheet) from error

    wanted = _filled(sheet.grid) | {place: as_text(value) for place, value in cells.items()}
    for _ in range(2):  # a number in a cell that is formatted as a date reads as a date, so it goes in again as text
        new = _repacked(package, part, bytes(xml))
        read = _filled(Workbook(sheet.path, new).grids()[sheet.title])
        wrong = {place for place in {*wanted, *read} - forgotten if wanted.get(place, "") != read.get(place, "")}
        if not wrong:
            return new, sorted({area.sheet for area in stale if area.sheet and area.sheet != sheet.title})
        for place in wrong & cells.keys():
            xml.put(place, wanted[place])
    raise _not_understood(sheet)


def _check_cell(sheet: Sheet, place: Place, value: Value, results: list[Area], merged: list[Area]) -> None:
    here, text = Area.cell(sheet.title, *place), as_text(value)
    if place[0] > MAX_ROWS or place[1] > MAX_COLUMNS:
        raise _fault(sheet, place, f"is past the limit of {MAX_ROWS:,} rows and {MAX_COLUMNS} columns")
    if any(map(here.meets, results)):
        raise _fault(sheet, place, "holds a formula, which a new value would erase; change it in your spreadsheet")
    if any(here.meets(area) and place != (area.top, area.left) for area in merged):
        raise _fault(sheet, place, "is hidden in a merged cell; unmerge it in your spreadsheet")
    if found := _NOT_IN_XML.search(text):
        raise _fault(sheet, place, f"a workbook cannot hold the character U+{ord(found[0]):04X}")
    if len(text) > _LONGEST_TEXT:
        raise _fault(sheet, place, f"a cell holds at most {_LONGEST_TEXT:,} characters")


def _check_results(sheet: Sheet, stale: set[Place]) -> None:
    """A result that is part of the table would go on being read as it was."""
    for row, column in sorted(stale):
        if row > sheet.header and column - 1 in sheet.columns.values():
            cause = "holds a formula that may change with this edit; make the edit in your spreadsheet"
            raise _fault(sheet, (row, column), cause)


def _fault(sheet: Sheet, place: Place, cause: str) -> InputError:
    row, column = place
    name = next((name for name, index in sheet.columns.items() if index == column - 1), get_column_letter(column))
    return InputError(sheet.path, cause, f"row {row}, {name}")


def _not_understood(sheet: Sheet) -> InputError:
    return InputError(sheet.path, "is laid out in a way that cannot be edited safely; save it again in a spreadsheet")


def _filled(grid: list[list[str]]) -> dict[Place, str]:
    return {(row, column): text for row, cells in enumerate(grid, 1) for column, text in enumerate(cells, 1) if text}


def _repacked(package: ZipFile, name: str, content: bytes) -> bytes:
    out = io.BytesIO()
    with ZipFile(out, "w") as new:
        new.comment = package.comment
        for part in package.infolist():
            new.writestr(copy(part), content if part.filename == name else package.read(part))
    return out.getvalue()
