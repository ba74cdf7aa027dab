"""The pacing table: one rule a category, inherited down the category tree."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from xeno_voice.core.bank import PARTY_CHANNEL, rule_among, rule_key
from xeno_voice.core.names import ROOT, fold, is_within, short_category
from xeno_voice.project.declaring import (
    CATEGORY,
    DECIBELS,
    FRACTION,
    NAME,
    SECONDS,
    SWITCH,
    Kind,
    Layout,
    column,
    number,
)
from xeno_voice.tables.sheet import Row
from xeno_voice.tables.text import ENGLISH, CodePage

TALK = "Field.Talk"
TALK_WAIT = 60.0  # seconds


@dataclass(frozen=True)
class Rule:
    """A row with every cell filled. An empty cell takes the parent's value, and the default if no parent has one."""

    category: str = column(
        "Category",
        "",
        CATEGORY,
        "The rule covers this category and all those under it. `XenoCore.Voice` covers every category.",
    )
    priority: float = column(
        "Priority", 0, number(-1e6, 1e6), "A line cuts in on one of lower priority, and gives way to any other."
    )
    chance: float = column("Chance", 1, FRACTION, "The leader has this chance of speaking when asked.")
    ai_chance: float = column(
        "AI Chance",
        1,
        FRACTION,
        "Anyone but the leader has this chance of speaking. If both chances are 0, the category is off.",
    )
    scale_with_party_size: bool = column(
        "Scale With Party Size",
        False,
        SWITCH,
        "If this is true, AI Chance falls as the party grows past `reference_party_size`.",
    )
    speaker_cooldown: float = column(
        "Speaker Cooldown", 0, SECONDS, "One speaker does not begin the category again for this long."
    )
    category_cooldown: float = column(
        "Category Cooldown", 0, SECONDS, "Nobody begins the category again for this long."
    )
    overlaps: bool = column(
        "Overlaps",
        False,
        SWITCH,
        "If this is true, the line plays over other speakers and leaves no gap, as a grunt should.",
    )
    volume: float = column("Volume", 0, DECIBELS, "This gain is added to each line's own Volume.")
    wait: float = column(
        "Wait",
        0,
        SECONDS,
        "A request that meets another line or a gap may wait this long for its turn. `Field.Talk` waits for 60 "
        "seconds unless it is given a Wait.",
        may_be_resembled=True,
    )
    channel: str = column(
        "Channel",
        PARTY_CHANNEL,
        Kind("a name", fold),
        "Lines compete only with those of the same channel.",
        may_be_resembled=True,
    )
    art: str = column(
        "Art",
        "",
        NAME,
        "The rule is for this art alone, which has cooldowns of its own. Its empty cells take the values of its "
        "category's rule.",
    )

    @property
    def off(self) -> bool:
        return self.chance == 0 and self.ai_chance == 0


LAYOUT = Layout.of(Rule, "rules/rules.csv", key="Category")
COLUMNS = LAYOUT.titles
# The columns that are inherited, each with its field and its parser.
FIELDS = {it.title: (it.field, it.kind.read) for it in LAYOUT.columns if it.field not in ("category", "art")}
NUMBERS_AND_SWITCHES = {title: parser for title, (_, parser) in FIELDS.items() if title != "Channel"}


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
            filled = LAYOUT.fields_in(row)
            filled["category"] = short_category(row["Category"]) or ROOT
            self._rules[key] = replace(self.find(row["Category"]) or Rule(ROOT), **filled)

    def find(self, category: str, art: str | None = None) -> Rule | None:
        """The one that the core would use, in the table's own units."""
        return rule_among(self._rules, category, art)

    def wait_for(self, category: str, art: str | None = None) -> float:
        """The player has stopped to talk, so a Field.Talk that is given no Wait has a long one."""
        if not (rule := self.find(category, art)):
            return 0.0
        if rule.wait or not is_within(category, TALK):
            return float(rule.wait)
        given = (row["Category"] for row in self.rows.values() if row["Wait"])
        return 0.0 if any(is_within(category, own) and is_within(own, TALK) for own in given) else TALK_WAIT

    def row_of(self, rule: Rule) -> Row:
        return self.rows[rule_key(rule.category, rule.art)]

    def all(self) -> list[Rule]:
        """In the table's order."""
        return [self._rules[key] for key in self.rows]


def load_rules(path: Path, page: CodePage = ENGLISH) -> Rules:
    return Rules(LAYOUT.read(path, page).rows())
