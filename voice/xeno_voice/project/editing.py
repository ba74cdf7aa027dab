"""Adds to a character's table, in the project or in a locale. It need not exist yet."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from xeno_voice.files.locking import turn_at, write_if_unchanged
from xeno_voice.files.writing import check_unlocked
from xeno_voice.project import lines, locales
from xeno_voice.project.loading import Project, load_project
from xeno_voice.tables import sheet_edit
from xeno_voice.tables.sheet import encode_sheet
from xeno_voice.tables.text import read_bytes

_NEW_COLUMNS = ("Name", "Category", "Art", "Addressee", "Reply", "Takes", "Expression", "Subtitle", "Direction")


@contextmanager
def editing(project: Project) -> Iterator[Project]:
    """Waits until no other command is editing the tables, and loads them again. Others wait until the block ends."""
    with turn_at(project.root):
        current = load_project(project.root)
        yield current.in_locale(project.language) if project.original else current


class TableEdit:
    def __init__(self, project: Project, path: Path) -> None:
        self._path, self._changes = path, dict[tuple[int, str], str]()
        self._usual = locales.COLUMNS if project.original else _NEW_COLUMNS  # those that a new table always has
        layout = locales.LAYOUT if project.original else lines.LAYOUT
        self._as_loaded = read_bytes(path) if path.exists() else b""
        self._sheet = layout.read(path, project.config.code_page) if path.exists() else None
        grid = self._sheet.grid if self._sheet else []
        self._last = max((number for number, cells in enumerate(grid, 1) if any(cells)), default=0)

    def change(self, number: int, cells: Mapping[str, str]) -> None:
        self._changes |= {(number, column): text for column, text in cells.items() if text}

    def add(self, cells: Mapping[str, str]) -> None:
        self._last += 1
        self.change(self._last, cells)

    def list_takes(self, line: lines.Line, entries: tuple[str, ...]) -> None:
        if line.row:
            self.change(line.row, {"Takes": "|".join(entries)})
        else:  # a row that this locale has not translated
            self.add({"Name": line.name, "Takes": "|".join(entries)})

    def check(self) -> None:
        """Raise what `save` would."""
        if self._changes and self._sheet:
            check_unlocked(self._path)
            sheet_edit.check(self._sheet, self._changes, self._as_loaded)

    def save(self) -> None:
        if self._changes and self._sheet:
            sheet_edit.save(self._sheet, self._changes, self._as_loaded)
        elif self._changes:
            titles = list(dict.fromkeys([*self._usual, *(title for _, title in self._changes)]))
            numbers = range(1, self._last + 1)
            rows = ([self._changes.get((number, title), "") for title in titles] for number in numbers)
            write_if_unchanged(self._path, encode_sheet([titles, *rows]), None)
