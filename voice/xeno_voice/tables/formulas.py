"""Which of a workbook's formulas rest on which cells. None is ever worked out here.

openpyxl only cuts a formula into tokens. Without this, an edit would leave an old result to be read as a rule.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any
from zipfile import ZipFile

from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils import range_boundaries
from openpyxl.worksheet.table import Table
from openpyxl.xml.functions import fromstring

from xeno_voice.tables.workbook import part_of

_FAR = 2**21  # past the last row and column
_RANGE = re.compile(r"[A-Z]{1,3}\d+(:[A-Z]{1,3}\d+)?|[A-Z]{1,3}:[A-Z]{1,3}|\d+:\d+", re.IGNORECASE)
_FINDS_ITS_OWN_CELLS = re.compile(r"\b(INDIRECT|OFFSET)\(|:", re.IGNORECASE)


@dataclass(frozen=True)
class Area:
    """Its edges are part of it."""

    sheet: str | None = None  # None is every sheet
    left: int = 1
    top: int = 1
    right: int = _FAR
    bottom: int = _FAR

    @classmethod
    def of(cls, sheet: str | None, reference: str) -> "Area":
        left, top, right, bottom = range_boundaries(reference)
        columns, rows = (left or 1, right or _FAR), (top or 1, bottom or _FAR)
        return cls(sheet, min(columns), min(rows), max(columns), max(rows))

    @classmethod
    def cell(cls, sheet: str, row: int, column: int) -> "Area":
        return cls(sheet, column, row, column, row)

    def meets(self, other: "Area") -> bool:
        return (
            self.top <= other.bottom
            and other.top <= self.bottom
            and self.left <= other.right
            and other.left <= self.right
            and (self.sheet == other.sheet or None in (self.sheet, other.sheet))
        )

    def places(self) -> Iterator[tuple[int, int]]:
        return product(range(self.top, self.bottom + 1), range(self.left, self.right + 1))


class Formulas:
    """`results` holds the area that each formula fills: one cell, or several for an array."""

    def __init__(self, book: Any, package: ZipFile) -> None:
        self._book = book
        self._tables = {
            table.displayName.casefold(): (Area.of(sheet.title, table.ref), table)
            for sheet in book.worksheets
            for table in _tables(sheet, package)
        }
        self._inputs: dict[Area, list[Area]] = {}
        for sheet in book.worksheets:
            for cell in (cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f"):
                if isinstance(text := cell.value, str):
                    result = Area.cell(sheet.title, cell.row, cell.column)
                else:
                    result, text = Area.of(sheet.title, text.ref or cell.coordinate), getattr(text, "text", None)
                self._inputs[result] = list(self._read(text, result, ())) if text else [Area()]
        self.results = list(self._inputs)

    def resting_on(self, changed: Iterable[Area]) -> list[Area]:
        """The results that may change with these cells, at first hand or through other formulas."""
        found: list[Area] = []
        waiting, known = dict(self._inputs), list(changed)
        cells = {(area.sheet, area.top, area.left) for area in known}
        while True:  # in the sheet's order, so that a formula filled down a column takes one pass
            count = len(found)
            for result, inputs in list(waiting.items()):
                if any(_touches(area, known, cells) for area in inputs):
                    del waiting[result]
                    found.append(result)
                    known.append(result)
                    cells.update(_cells(result))
            if len(found) == count:
                return found

    def _read(self, formula: str, at: Area, through: tuple[str, ...]) -> Iterator[Area]:
        """What a formula reads. Where that cannot be told, it may read anything."""
        try:
            tokens = Tokenizer(formula).items
        except (TokenizerError, IndexError):
            yield Area()
            return
        for token in tokens:
            if token.type == Token.OPERAND and token.subtype == Token.RANGE:
                yield from self._resolve(token.value, at, through)
            elif token.type == Token.FUNC and token.subtype == Token.OPEN:
                if _FINDS_ITS_OWN_CELLS.search(token.value):
                    yield Area()
                yield from self._named(token.value[:-1], at.sheet, at, through) or ()  # a named LAMBDA

    def _resolve(self, operand: str, at: Area, through: tuple[str, ...]) -> Iterable[Area]:
        name, _, columns = operand.partition("[")
        if name.casefold() in self._tables:
            return [_in_table(*self._tables[name.casefold()], f"[{columns}", at)]
        if re.match(r"'?\[\d+\]|_xlpm\.", operand):  # another workbook, or a name that LET gives
            return []
        title, _, reference = operand.rpartition("!")
        title = title.removeprefix("'").removesuffix("'").replace("''", "'").casefold()
        titles = (own for own in self._book.sheetnames if own.casefold() == title)
        sheet = next(titles, None) if title else at.sheet  # None for a run of sheets, such as Jan:Mar
        if not _RANGE.fullmatch(plain := reference.replace("$", "")):
            named = self._named(reference, sheet, at, through)
            return [Area()] if named is None else named
        if through and re.search(r"(?<![$A-Z])[A-Z]|(?<![$\d])\d", reference.upper()):
            return [Area(sheet)]  # in a name, a reference with no $ moves with the cell that uses it
        return [Area.of(sheet, plain)]

    def _named(self, name: str, sheet: str | None, at: Area, through: tuple[str, ...]) -> list[Area] | None:
        if (key := name.casefold()) in through:
            return []
        for scope in (self._book[sheet], self._book) if sheet else (self._book,):
            for own, defined in getattr(scope, "defined_names", {}).items():
                if own.casefold() == key:
                    return list(self._read(f"={defined.value}", at, (*through, key)))
        return None


def _touches(area: Area, known: list[Area], cells: set[tuple[str | None, int, int]]) -> bool:
    if area.sheet and (area.right - area.left + 1) * (area.bottom - area.top + 1) < len(known):
        return not cells.isdisjoint(_cells(area))
    return any(map(area.meets, known))


def _cells(area: Area) -> Iterator[tuple[str | None, int, int]]:
    return ((area.sheet, *place) for place in area.places())


def _tables(sheet: Any, package: ZipFile) -> Iterator[Any]:
    if (links := get_rels_path(part_of(sheet))) in package.namelist():
        for link in get_dependents(package, links):
            if link.Type.endswith("/table"):
                yield Table.from_tree(fromstring(package.read(link.target)))


def _in_table(area: Area, table: Any, selector: str, at: Area) -> Area:
    """For a reference such as Rules[[#This Row],[Chance]]."""
    words = [word.casefold() for word in re.findall(r"\[([^\[\]]*)\]", selector)]
    named = [index for index, column in enumerate(table.tableColumns, area.left) if column.name.casefold() in words]
    if named and len(named) == sum(not word.startswith("#") for word in words):
        area = replace(area, left=min(named), right=max(named))
    return replace(area, top=at.top, bottom=at.bottom) if "#this row" in words else area
