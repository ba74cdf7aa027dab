"""Changes to cells of the rules: the round numbers that they take, their size, and the table that they give."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from xeno_pipeline.pace.tally import Asked
from xeno_pipeline.pace.wishes import Lock
from xeno_voice import Project
from xeno_voice.core.bank import rule_key
from xeno_voice.core.names import ROOT
from xeno_voice.project.rules import COLUMNS, FIELDS, LAYOUT, NUMBERS_AND_SWITCHES, Rule, Rules
from xeno_voice.tables import sheet_edit
from xeno_voice.tables.sheet import Row
from xeno_voice.tables.text import read_bytes

SCALE = "Scale With Party Size"
_CHANCES = (0.01, 0.02, *(step / 20 for step in range(1, 21)))  # never 0, which would turn a category off
_COOLDOWNS = (0, 1, 2, 3, 5, 8, 10, 15, 20, 25, 30, 40, 45, 60, 75, 90, 120, 150, 180, 240, 300, 360, 480, 600)
_COOLDOWNS_LONG = (*_COOLDOWNS, 900, 1200, 1800, 3600)
ROUND: dict[str, Sequence[float]] = {
    "Chance": _CHANCES,
    "AI Chance": _CHANCES,
    SCALE: (0, 1),
    "Speaker Cooldown": _COOLDOWNS_LONG,
    "Category Cooldown": _COOLDOWNS_LONG,
    "Wait": (0, 0.3, 1, 2, 3, 4),
    "Priority": range(0, 205, 5),
}


class Cell(NamedTuple):
    rule: Asked
    column: str


Changes = Mapping[Cell, float]


class Edit(NamedTuple):
    """`before` is the value that was in force, whether the cell's own or inherited."""

    rule: Asked
    row: int
    is_new_row: bool
    column: str
    before: str
    after: str


def value_of(rules: Rules, cell: Cell) -> float:
    if cell.column == "Wait":
        return rules.wait_for(*cell.rule)
    return float(getattr(rules.find(*cell.rule) or Rule(ROOT), FIELDS[cell.column][0]))


def as_text(column: str, value: float) -> str:
    return str(bool(value)).lower() if column == SCALE else f"{value:g}"


def round_up(column: str, value: float) -> float:
    return next((step for step in ROUND[column] if step >= value), value)


def between(column: str, start: float, end: float) -> list[float]:
    """The round numbers on the way from one to the other, and neither of the two."""
    return sorted((step for step in ROUND[column] if min(start, end) < step < max(start, end)), reverse=start > end)


def applied(rules: Rules, changes: Changes) -> Rules:
    rows = dict(rules.rows)
    for (rule, column), value in changes.items():
        row = rows.get(rule_key(*rule)) or Row(Path(), 0, {"Category": rule.category, "Art": rule.art})
        rows[rule_key(*rule)] = replace(row, cells=row.cells | {column: as_text(column, value)})
    return Rules(rows.values())


@dataclass(frozen=True)
class Leeway:
    """What may change. Without `waits`, a Wait may only fall."""

    locks: Sequence[Lock] = ()
    priorities: bool = False
    waits: bool = False

    def allows(self, rules: Rules, changes: Changes) -> bool:
        for cell, value in changes.items():
            if cell.column == "Priority" and not self.priorities:
                return False
            if cell.column == "Wait" and not self.waits and value > value_of(rules, cell):
                return False
        after = applied(rules, changes) if self.locks else rules
        for key, column in self.locks:  # a locked cell also keeps a value that it inherits
            category, _, art = (key or "").partition("|")
            own = [Cell(Asked(category, art), name) for name in ROUND if column in (None, name)]
            if key is None and any(cell.column == column for cell in changes):
                return False
            if key is not None and any(value_of(rules, cell) != value_of(after, cell) for cell in own):
                return False
        return True


class RulesFile:
    """The project's table as it is on disk now. If the file changes after this, it is not saved over."""

    def __init__(self, project: Project) -> None:
        self._bytes = read_bytes(project.rules_path)
        self._sheet = LAYOUT.read(project.rules_path, project.config.code_page)
        self._rules = Rules(self._sheet.rows())

    def edits(self, changes: Changes) -> list[Edit]:
        numbers = {key: row.number for key, row in self._rules.rows.items()}
        last, edits = len(self._sheet.grid), []
        for cell, value in sorted(changes.items()):
            number = numbers.setdefault(rule_key(*cell.rule), max(last, *numbers.values(), 0) + 1)
            before, after = (as_text(cell.column, each) for each in (value_of(self._rules, cell), value))
            edits.append(Edit(cell.rule, number, number > last, cell.column, before, after))
        return sorted(edits, key=lambda edit: (edit.row, COLUMNS.index(edit.column)))

    def cells(self, changes: Changes) -> sheet_edit.Changes:
        """As `sheet_edit` takes them, with a decimal comma if the table has those."""
        numbers = (row[column] for row in self._rules.rows.values() for column in FIELDS)
        point = "," if any(re.search(r"\d,\d", text) for text in numbers) else "."
        cells = {}
        for edit in self.edits(changes):
            cells[edit.row, edit.column] = edit.after.replace(".", point)
            if edit.is_new_row:
                cells |= {
                    (edit.row, name): text for name, text in zip(("Category", "Art"), edit.rule, strict=True) if text
                }
        return cells

    def save(self, changes: Changes) -> None:
        sheet_edit.save(self._sheet, self.cells(changes), self._bytes, NUMBERS_AND_SWITCHES)

    def copy(self, changes: Changes) -> bytes:
        """The file as it would be."""
        with TemporaryDirectory() as folder:
            (path := Path(folder, self._sheet.path.name)).write_bytes(self._bytes)
            sheet_edit.save(replace(self._sheet, path=path), self.cells(changes), self._bytes, NUMBERS_AND_SWITCHES)
            return path.read_bytes()
