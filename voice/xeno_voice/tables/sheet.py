"""A spreadsheet as people save it, read into rows that know their place in the file."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar, cast

from xeno_voice.core.names import fold, squash
from xeno_voice.errors import InputError
from xeno_voice.files.writing import is_litter
from xeno_voice.suggestions import nearest
from xeno_voice.tables.text import ENGLISH, CodePage, decode_text, read_bytes
from xeno_voice.tables.values import Number

T = TypeVar("T")
Likeness = Callable[[list[str]], int]  # how much a row looks like the header; 0 if it is not
SUFFIXES = (".csv", ".tsv", ".xlsx")
_NOT_READ = (".xls", ".ods", ".numbers", ".xlsm")
_DELIMITERS = ",;\t|"
_TITLE_ROWS = 50  # how far down the header may be
_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")  # a StringIO would hold the text again, at four bytes a letter
_GUARD = re.compile(r"^'(?='*[=+\-@])")
_DECIMAL_COMMA = re.compile(r"\s*[-+−]?(?![1-9]\d{0,2},\d{3}(?!\d))[\d.]*,\d+\s*[a-zA-Z%]{0,7}\s*")  # not 1,200
_THREE_PLACES = re.compile(r"\d[.,]\d{3}")
_UNIT = re.compile(r"\s*[(\[].*[)\]]\s*$")  # "Speaker Cooldown (s)"


@dataclass(frozen=True)
class Row:
    path: Path
    number: int
    cells: dict[str, str]
    sheet: "Sheet | None" = field(default=None, compare=False, repr=False)

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def parse(self, column: str, parser: Callable[[str], T]) -> T | None:
        """The cell's value, or None if it is empty."""
        try:
            return self.read(self[column], parser) if self[column] else None
        except ValueError as error:
            raise self.fault(str(error), column) from error

    def read(self, text: str, parser: Callable[[str], T]) -> T:
        """A number is read in the light of how its table writes the others."""
        if isinstance(parser, Number) and _THREE_PLACES.search(text) and self.sheet and self.sheet.has_decimal_commas:
            return cast(T, replace(parser, among_decimal_commas=True)(text))
        return parser(text)

    def fault(self, cause: str, column: str = "") -> InputError:
        return InputError(self.path, cause, f"row {self.number}, {column}" if column else f"row {self.number}")


@dataclass(frozen=True)
class Sheet:
    """Every cell of the file, and where in it the known columns are."""

    path: Path
    grid: list[list[str]]
    header: int
    columns: dict[str, int]
    delimiter: str = ""
    title: str = ""  # of a workbook's sheet
    encoding: str = "utf-8"  # the codec that read a text file; with it, a byte-order mark is the text's first character
    page: CodePage = ENGLISH  # how it is read when it is not Unicode

    @cached_property
    def has_decimal_commas(self) -> bool:
        """Excel separates by semicolons where the comma is the decimal sign. A workbook holds numbers as numbers."""
        known = self.columns.values() or range(len(self.grid[self.header]))  # and not the user's own notes
        cells = (cells[at] for cells in self.grid[self.header + 1 :] for at in known if at < len(cells))
        return self.delimiter == ";" or (not self.title and any(map(_DECIMAL_COMMA.fullmatch, cells)))

    def body(self) -> Iterator[tuple[int, list[str]]]:
        """The number and the cells of each row that holds data."""
        titles = self.grid[self.header]
        body = list(enumerate(self.grid[self.header + 1 :], start=self.header + 2))
        body = [(number, cells) for number, cells in body if _holds_data(cells) and cells != titles]
        # A separator after every row is harmless; one row longer than the rest has had a cell split in two.
        width = max(len(titles), min((len(cells) for _, cells in body), default=0))
        for number, cells in body:
            spilt = cells[len(titles) - 1 :] if len(cells) > width else cells[len(titles) :]
            if self.delimiter and any(cell.strip() for cell in spilt):
                cause = f"more cells than the header has; put quotes round text that holds '{self.delimiter}'"
                raise InputError(self.path, cause, f"row {number}")
            yield number, cells

    def other_titles(self) -> list[str]:
        """Of the columns that are not read."""
        titles = enumerate(self.grid[self.header])
        return [title.strip() for index, title in titles if title.strip() and index not in self.columns.values()]

    def rows(self) -> Iterator[Row]:
        for number, cells in self.body():
            known = {name: unguard(cells[index]) for name, index in self.columns.items() if index < len(cells)}
            if any(known.values()):
                yield Row(self.path, number, known, self)


def find_sheets(folder: Path) -> dict[str, Path]:
    """The tables in a folder by folded name. One table in two forms is an error."""
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() in SUFFIXES and not is_litter(path.name) and path.is_file():
            other = found.setdefault(fold(path.stem), path)
            if other != path:
                raise InputError(path, f"the same table as {other.name}; keep one of the two")
    for path in folder.iterdir():
        if path.suffix.lower() in _NOT_READ and not is_litter(path.name) and fold(path.stem) not in found:
            raise InputError(path, "is in a form that is not read; save it as .xlsx or .csv")
    return found


def read_sheet(
    path: Path,
    columns: Sequence[str],
    key: str,
    page: CodePage = ENGLISH,
    *,
    most_rows: int | None = None,
    resembled: Collection[str] = (),
) -> Sheet:
    """Read a table whose header is the row, near the top, that has the column `key` and most of `columns`.

    One that is well past `most_rows` is refused before the rest of it is read. The exact count is for the caller.
    A title that is very like one of `columns` is refused as a slip, unless that column is among `resembled`.
    """
    if path.suffix.lower() == ".xlsx":
        return _read_workbook(path, columns, key, most_rows, resembled)
    text, encoding = decode_text(path, read_bytes(path), page)
    sheet = split_sheet(path, text, _likeness(columns, key), most_rows)
    if sheet is None:
        raise _no_header(path, columns, key)
    placed = _place_columns(path, sheet.header, sheet.grid[sheet.header], columns, resembled)
    return replace(sheet, columns=placed, encoding=encoding, page=page)


def split_sheet(path: Path, text: str, likeness: Likeness, most_rows: int | None = None) -> Sheet | None:
    """Cut text into cells at the separator that gives the likeliest header. Its columns are not yet placed."""
    headers = {delimiter: find_header(_top_rows(text, delimiter), likeness) for delimiter in _DELIMITERS}
    delimiter = max(headers, key=lambda candidate: headers[candidate][0])
    score, header = headers[delimiter]
    if not score:
        return None
    grid = _up_to(most_rows, split_rows(path, text, delimiter, header))
    _check_length(path, grid, most_rows)
    return Sheet(path, grid, header, {}, delimiter)


def _up_to(most_rows: int | None, rows: Iterable[list[str]]) -> list[list[str]]:
    """All the rows, or else just enough of them for `_check_length` to refuse."""
    if most_rows is None:
        return list(rows)
    grid, count = [], 0
    for cells in rows:
        grid.append(cells)
        count += _is_entry(cells)
        if count > most_rows + _TITLE_ROWS:
            break
    return grid


def _check_length(path: Path, grid: list[list[str]], most_rows: int | None) -> None:
    if most_rows is not None and sum(map(_is_entry, grid)) > most_rows + _TITLE_ROWS:
        raise InputError(path, f"has more than {most_rows:,} rows")


def _is_entry(cells: list[str]) -> bool:
    """A cell on its own may be a note."""
    return _holds_data(cells) and sum(bool(cell.strip()) for cell in cells) > 1


def _read_workbook(
    path: Path, columns: Sequence[str], key: str, most_rows: int | None, resembled: Collection[str]
) -> Sheet:
    """The one sheet that has such a header; or, of several, the one that is called as the file is."""
    from xeno_voice.tables.workbook import read_grids  # slow to import

    grids = read_grids(path, partial(_up_to, most_rows))
    headers = {title: find_header(grid, _likeness(columns, key)) for title, grid in grids.items()}
    titles = [title for title, (score, _) in headers.items() if score]
    titles = [title for title in titles if headers[title][0] > 1] or titles
    titles = [title for title in titles if fold(title) == fold(path.stem)] or titles
    if not titles:
        raise _no_header(path, columns, key)
    if len(titles) > 1:
        raise InputError(path, f"the sheets {' and '.join(titles)} both hold a table; name the one to use {path.stem}")
    grid, header = grids[titles[0]], headers[titles[0]][1]
    _check_length(path, grid, most_rows)
    return Sheet(path, grid, header, _place_columns(path, header, grid[header], columns, resembled), title=titles[0])


def _no_header(path: Path, columns: Sequence[str], key: str) -> InputError:
    article = "an" if key[0] in "AEIOU" else "a"
    return InputError(path, f"no header row with {article} {key} column; the columns are {', '.join(columns)}")


def encode_sheet(rows: Iterable[Sequence[object]]) -> bytes:
    """CSV that Excel opens with its accents, and in which no text is taken for a formula."""
    text = io.StringIO()
    csv.writer(text).writerows([guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def guard(text: str) -> str:
    """With the apostrophe that keeps a spreadsheet from running it, which reading takes off again."""
    is_number = re.fullmatch(r"\s*[-+]?\d+([.,]\d+)?\s*", text)
    return f"'{text.strip()}" if re.match(r"\s*'*[=+\-@]", text) and not is_number else text


@lru_cache(maxsize=1024)
def _title_key(title: str) -> str:
    return squash(_UNIT.sub("", title))


def _top_rows(text: str, delimiter: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text[:65_536], newline=""), delimiter=delimiter, skipinitialspace=True)
    return list(islice(reader, _TITLE_ROWS))


def _likeness(columns: Sequence[str], key: str) -> Likeness:
    wanted = {squash(column) for column in columns}

    def count(cells: list[str]) -> int:
        found = set(map(_title_key, cells))
        return len(wanted & found) if squash(key) in found else 0

    return count


def find_header(rows: list[list[str]], likeness: Likeness) -> tuple[int, int]:
    """The score and the index of the likeliest row near the top."""
    scores = list(map(likeness, rows[:_TITLE_ROWS]))
    return (max(scores), scores.index(max(scores))) if scores else (0, 0)


def split_rows(path: Path, text: str, delimiter: str, header: int = 0) -> Iterator[list[str]]:
    source, count = (line[0] for line in _LINE.finditer(text.rstrip("\x1a"))), 0
    titles = islice(csv.reader(source, delimiter=delimiter, skipinitialspace=True), header)  # may have stray quotes
    try:
        for cells in chain(titles, csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)):
            count += 1
            yield cells
    except csv.Error as error:
        cause = f'a quote is not closed, or text follows a closing one; write a quote inside text as "" ({error})'
        raise InputError(path, cause, f"row {count + 1}") from error


def _place_columns(
    path: Path, header: int, titles: list[str], columns: Sequence[str], resembled: Collection[str]
) -> dict[str, int]:
    by_key = {squash(column): column for column in columns}
    placed: dict[str, int] = {}
    for index, title in enumerate(titles):
        column = by_key.get(_title_key(title))
        if column and placed.setdefault(column, index) != index:
            raise InputError(path, f"two columns are called {column}", f"row {header + 1}")
    missing = [column for column in columns if column not in placed and column not in resembled]
    for index, title in enumerate(titles):
        if index not in placed.values() and (close := nearest(_title_key(title), missing, cutoff=0.88)):
            cause = f"the column '{title.strip()}' looks like {close[0]}; rename it to that, or to something unlike it"
            raise InputError(path, cause, f"row {header + 1}")
    return placed


def _holds_data(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    return bool(filled) and not (cells[0].startswith("# ") or (len(filled) == 1 and filled[0].startswith("#")))


def unguard(cell: str) -> str:
    text = cell.strip().replace("\r\n", "\n")
    return _GUARD.sub("", text) if text.startswith("'") else text
