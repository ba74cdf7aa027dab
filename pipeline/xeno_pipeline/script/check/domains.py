"""The values that each fact can take: those of the runtime's own, and those that rules/facts.csv declares."""

import re
from dataclasses import dataclass
from pathlib import Path

from xeno_voice import Project
from xeno_voice.core.names import fact_key, fold
from xeno_voice.core.units import ONE, millionths
from xeno_voice.core.values import LARGEST, comparable, value_of
from xeno_voice.project.declaring import NAME, TEXT, Column, Kind, Layout
from xeno_voice.project.story_clauses import excel_switch
from xeno_voice.tables import values
from xeno_voice.tables.sheet import Row, find_sheets

LAYOUT = Layout(
    "rules/facts.csv",
    "Fact",
    (
        Column(
            "Fact",
            NAME,
            "Rows may test and set this fact. Declaring `speaker.mood` also declares `to.mood` and `enemy.mood`.",
        ),
        Column(
            "Values",
            Kind("words, numbers and ranges"),
            "The fact may hold these values, as in `swamp, ruins` or `1..9`. You may also write `switch`, `number` or "
            "`word`.",
            default="any",
        ),
        Column("Meaning", TEXT, "This is a note for the people who write lines.", may_be_resembled=True),
    ),
)
ROLES = ("speaker", "to", "enemy")
Plain = int | str  # a value as it is compared
_MOST = LARGEST * ONE
_NUMBER = values.Number(-LARGEST, LARGEST, (("%", 0.01),))
_END = r"[-+]?\d+(?:\.\d+)?\s*%?"
_RANGE = re.compile(rf"({_END})?\s*(?:\.{{2,3}}|…)\s*({_END})?|({_END})\s*(?:[-–]|to)\s*({_END})")
_DECIMAL_COMMAS = re.compile(r"(?:[-+]?\d+(?:,\d+)?\s*(?:;\s*|$)){2,}")  # 0,5; 0,25


@dataclass(frozen=True)
class Domain:
    """Any fact may also be unset, which is 0. `step` is the distance between its numbers."""

    text: str
    ranges: tuple[tuple[int, int], ...] = ()
    words: frozenset[str] | None = frozenset()  # None for any word
    step: int = 1

    def __contains__(self, value: Plain) -> bool:
        if isinstance(value, str):
            return self.words is None or value in self.words
        return value == 0 or (value % self.step == 0 and any(low <= value <= high for low, high in self.ranges))


ANYTHING = Domain("anything", ((-_MOST, _MOST),), None)
HEALTH = Domain("from 0 to 1", ((0, ONE),))
UNSET = Domain("not set")
SWITCH = Domain("true or false", ((ONE, ONE),))
COUNT = Domain("a whole number from 0 up", ((0, _MOST),), step=ONE)
_ANY_NUMBER = Domain("a number", ANYTHING.ranges)
_NAMED = {"switch": SWITCH, "number": _ANY_NUMBER, "word": Domain("a word", words=None), "any": ANYTHING}
KEPT = {
    **{f"{role}.hp": HEALTH for role in ROLES},
    **{f"{role}.level": _ANY_NUMBER for role in ROLES},
    **{f"{role}.kind": ANYTHING for role in ROLES},
    **dict.fromkeys(("enemies", "party.size", "wins", "wipes"), COUNT),
    "in_battle": SWITCH,
    **dict.fromkeys(
        ("fight.seconds", "quiet.seconds", "event.speaker_distance"), Domain("a number from 0 up", ((0, _MOST),))
    ),
    **dict.fromkeys(("event.id", "event.target"), ANYTHING),
    "event.streak": COUNT,
}


@dataclass(frozen=True)
class Declared:
    row: Row
    domain: Domain


def spellings(fact: str) -> list[str]:
    """An actor's own fact is the same one whether they speak, are spoken to or are the enemy."""
    role, _, name = fact.partition(".")
    return [f"{other}.{name}" for other in ROLES] if role in ROLES and name else [fact]


def facts_table(project: Project) -> Path | None:
    return find_sheets(project.rules_path.parent).get("facts")


def load_declared(project: Project) -> dict[str, Declared] | None:
    """None without rules/facts.csv; and while no row uses a fact, when a file of that name may be anything."""
    path = facts_table(project)
    uses_facts = any(line.story and (line.story.condition or line.story.remember) for line in project.lines)
    if not path or not (uses_facts or any(trigger.condition for trigger in project.triggers.asking)):
        return None
    declared: dict[str, Declared] = {}
    for row in LAYOUT.read(path, project.config.code_page).rows():
        if not row["Fact"]:
            raise row.fault("empty; name the fact, such as zone", "Fact")
        own = Declared(row, row.parse("Values", parse_domain) or ANYTHING)
        if (other := declared.setdefault(fact_key(row["Fact"]), own)) is not own:
            raise row.fault(f"{row['Fact']} is already declared in row {other.row.number}", "Fact")
    return declared


def parse_domain(text: str) -> Domain:
    """Such as `swamp, ruins`, `1..9`, `0..` or `true, false`."""
    if named := _NAMED.get(fold(text)):
        return named
    ranges, words = [], set()
    listed = re.sub(r"(?<=\d),(?=\d)", ".", text) if _DECIMAL_COMMAS.fullmatch(text) else text
    for item in filter(None, (item.strip().strip("\"'“”‘’") for item in re.split(r"[,;|\n]", listed))):
        if excel_switch(item):
            ranges.append((ONE, ONE))
        if found := _RANGE.fullmatch(item):
            first, last = found[1] or found[3], found[2] or found[4]
            low, high = millionths(_NUMBER(first)) if first else -_MOST, millionths(_NUMBER(last)) if last else _MOST
            if low > high:
                raise ValueError(f"'{item}' runs backwards; put the lower number first")
            ranges.append((low, high))
        elif ".." in item:
            raise ValueError(f"'{item}' should be a range of numbers, such as 1..9")
        elif isinstance(value := comparable(value_of(_NUMBER(item) if re.fullmatch(_END, item) else item)), str):
            words.add(value)
        else:
            ranges.append((value, value))
    return Domain(text, tuple(ranges), frozenset(words))


def domain_of(fact: str, declared: dict[str, Declared] | None) -> Domain | None:
    """None for a fact that is neither the runtime's nor declared."""
    names = [fact, *spellings(fact)]
    if len(names) > 2 and fact not in KEPT:
        names.append(fact.partition(".")[2])
    own = next((declared[name].domain for name in names if declared and name in declared), None)
    kept = KEPT.get(fact) or {"party": SWITCH, "said": COUNT}.get(fact.partition(".")[0] if "." in fact else "")
    return kept if kept is HEALTH or (kept and own is ANYTHING) else own or kept
