"""The pacing table: one rule a category, inherited down the category tree."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from xeno_voice.core.bank import PARTY_CHANNEL
from xeno_voice.core.names import ROOT, art_key, category_key, fold, parent_of, short_category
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
    "Wait": ("wait", values.seconds),
    "Channel": ("channel", fold),
}
COLUMNS = ("Category", *FIELDS, "Art")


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
    wait: float = 0
    channel: str = PARTY_CHANNEL
    art: str = ""

    @property
    def off(self) -> bool:
        return self.chance == 0 and self.ai_chance == 0


def rule_key(category: str, art: str | None = None) -> str:
    return f"{category_key(category)}|{art_key(art)}" if art else category_key(category)


class Rules:
    """`rows` are by `rule_key`."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self.rows: dict[str, Row] = {}
        for row in rows:
            if not row["Category"]:
                raise row.fault(f"empty; the row that covers every category is called {ROOT}", "Category")
            other = self.rows.setdefault(rule_key(row["Category"], row["Art"]), row)
            if other is not row:
                raise row.fault(
                    f"{' '.join(filter(None, (row['Category'], row['Art'])))} already has a rule in row {other.number}",
                    "Category",
                )
        self._rules: dict[str, Rule] = {}
        for key in sorted(self.rows, key=len):  # parents first
            row = self.rows[key]
            cells = {field: row.parse(column, parser) for column, (field, parser) in FIELDS.items() if row[column]}
            filled: dict[str, Any] = {"category": short_category(row["Category"]) or ROOT, "art": row["Art"], **cells}
            self._rules[key] = replace(self.find(row["Category"]) or Rule(ROOT), **filled)

    def find(self, category: str, art: str | None = None) -> Rule | None:
        """The category's own rule, else its nearest ancestor's. One for the art comes first."""
        key = category_key(category)
        while not (rule := self._rules.get(rule_key(key, art)) or self._rules.get(key)) and key:
            key = parent_of(key)
        return rule

    def row_of(self, rule: Rule) -> Row:
        return self.rows[rule_key(rule.category, rule.art)]

    def all(self) -> list[Rule]:
        """In the table's order."""
        return [self._rules[key] for key in self.rows]


def load_rules(path: Path, page: CodePage = ENGLISH) -> Rules:
    return Rules(read_sheet(path, COLUMNS, "Category", page).rows())
