"""The pacing table: one rule a category, inherited down the category tree."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from xeno_voice.core.names import ROOT, category_key, short_category
from xeno_voice.tables import values
from xeno_voice.tables.sheet import Row, read_sheet
from xeno_voice.tables.text import ENGLISH, CodePage

# Column -> the Rule's field and its parser.
FIELDS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "Priority": ("priority", values.Number(-1e6, 1e6)),
    "Chance": ("chance", values.fraction),
    "AI Chance": ("ai_chance", values.fraction),
    "Scale With Party Size": ("scale_with_party_size", values.switch),
    "Speaker Cooldown": ("speaker_cooldown", values.seconds),
    "Category Cooldown": ("category_cooldown", values.seconds),
    "Overlaps": ("overlaps", values.switch),
    "Volume": ("volume", values.decibels),
}
COLUMNS = ("Category", *FIELDS)


@dataclass(frozen=True)
class Rule:
    """A rule with every cell filled. `category` names the row it stands on; the defaults are for cells that no
    parent fills."""

    category: str
    priority: float = 0
    chance: float = 1
    ai_chance: float = 1
    scale_with_party_size: bool = False
    speaker_cooldown: float = 0
    category_cooldown: float = 0
    overlaps: bool = False
    volume: float = 0

    @property
    def off(self) -> bool:
        return self.chance == 0 and self.ai_chance == 0


class Rules:
    def __init__(self, rows: Iterable[Row]) -> None:
        self.rows: dict[str, Row] = {}
        for row in rows:
            if not row["Category"]:
                raise row.fault(f"empty; the row that covers every category is called {ROOT}", "Category")
            other = self.rows.setdefault(category_key(row["Category"]), row)
            if other is not row:
                raise row.fault(f"{row['Category']} already has a rule in row {other.number}", "Category")
        self._rules: dict[str, Rule] = {}
        for key in sorted(self.rows, key=len):  # parents first
            row = self.rows[key]
            cells = {field: row.parse(column, parser) for column, (field, parser) in FIELDS.items() if row[column]}
            filled: dict[str, Any] = {"category": short_category(row["Category"]) or ROOT, **cells}
            self._rules[key] = replace(self.find(key) or Rule(ROOT), **filled)

    def find(self, category: str) -> Rule | None:
        """The category's own rule, else its nearest ancestor's."""
        key = category_key(category)
        while key and key not in self._rules:
            key = key.rpartition(".")[0]
        return self._rules.get(key)

    def row_of(self, rule: Rule) -> Row:
        return self.rows[category_key(rule.category)]

    def all(self) -> list[Rule]:
        """In the table's order."""
        return [self._rules[key] for key in self.rows]


def load_rules(path: Path, page: CodePage = ENGLISH) -> Rules:
    return Rules(read_sheet(path, COLUMNS, "Category", page).rows())
